"""Learn subwords from the counts of pieces, by byte-pair encoding (BPE), without reading the text again."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.tokens.params import VocabParams
from wikilm.corpus.tokens.pieces import share_cores
from wikilm.corpus.words.subwords import END_OF_TEXT, Subwords, library
from wikilm.errors import WikilmError

FEWEST_TOKENS = 257  # a token for each byte, and the end of a text
# The library learns from text, not from counts, and holds all its distinct words. So it gets a sample.
SAMPLE_BYTES, SAMPLE_DISTINCT_BYTES = 32 << 20, 8 << 20
LONGEST_PIECE = 256  # characters that are learnt from, since a piece takes time by the square of its length
REPEATS_AT_ONCE = 1000


def check_size(params: VocabParams) -> None:
    if params.max_words is not None and params.max_words < FEWEST_TOKENS:
        raise WikilmError(
            f"vocab.max_words is {params.max_words}, but subwords need a token for each byte and one for "
            f"an article's end; set it to {FEWEST_TOKENS} or more, such as 8000"
        )


def learn(pieces: Callable[[], Iterable[pa.RecordBatch]], params: VocabParams) -> Subwords:
    """`pieces()` streams the `token` and `count` of each distinct piece, in the same order each time."""
    tokenizers = library()
    share_cores()
    text_bytes = distinct_bytes = 1
    for batch in pieces():
        sizes = pc.binary_length(batch["token"]).to_numpy()
        text_bytes += int(sizes @ batch["count"].to_numpy())
        distinct_bytes += int(sizes.sum())
    share = min(1, SAMPLE_BYTES / text_bytes, SAMPLE_DISTINCT_BYTES / distinct_bytes)

    byte_level = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=min(params.max_words or math.inf, FEWEST_TOKENS + min(distinct_bytes, SAMPLE_BYTES // 8)),
        min_frequency=math.ceil(params.min_count * share),
        special_tokens=[END_OF_TEXT],
        initial_alphabet=byte_level.alphabet(),
        show_progress=False,
    )

    def lines() -> Iterator[str]:
        """Each piece goes through GPT-2's pattern once, and its repeats through a cheaper split."""
        for piece, repeats in _systematic_sample(pieces(), share):
            line = "".join(f"{word} " for word, _ in byte_level.pre_tokenize_str(piece[:LONGEST_PIECE]))
            for done in range(0, repeats, REPEATS_AT_ONCE):
                yield line * min(repeats - done, REPEATS_AT_ONCE)

    learner = tokenizers.Tokenizer(tokenizers.models.BPE())
    learner.pre_tokenizer = tokenizers.pre_tokenizers.CharDelimiterSplit(" ")
    learner.train_from_iterator(lines(), trainer)

    # The end token stays in the model but is no "added token", so the library finds it in no text either.
    tokenizer = tokenizers.Tokenizer(learner.model)
    tokenizer.pre_tokenizer, tokenizer.decoder = byte_level, tokenizers.decoders.ByteLevel()
    return Subwords(tokenizer.to_str(), tokenizer.token_to_id(END_OF_TEXT))


def _systematic_sample(batches: Iterable[pa.RecordBatch], share: float) -> Iterator[tuple[str, int]]:
    """Take that share of all occurrences, at even steps, and give each piece with how many of its own."""
    passed = 0
    for batch in batches:
        totals = np.cumsum([passed, *batch["count"].to_pylist()])
        repeats, passed = np.diff((totals * share).astype(np.int64)), int(totals[-1])
        taken = repeats > 0
        yield from zip(batch["token"].filter(taken).to_pylist(), repeats[taken].tolist(), strict=True)
