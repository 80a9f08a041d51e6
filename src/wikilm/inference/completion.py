"""What may come next: the likeliest tokens, or the likeliest words that start with some typed letters."""

from collections import defaultdict

import numpy as np
import regex

from wikilm.inference.items import encode_item
from wikilm.inference.windows import distributions, starts_of
from wikilm.model.mixture import Model

BEAM = 32  # unfinished words that are followed at once
LONGEST_ENDING = 8  # subwords after the prefix
_GOES_ON = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def next_words(model: Model, text: str, top: int | None, prefix: str) -> list[tuple[str, float]]:
    vocabulary, item = model.vocabulary, encode_item(model.vocabulary, text)
    context, prefix = item.context + item.ids, vocabulary.restyle(prefix)
    texts = [vocabulary.text_of(token) for token in range(len(vocabulary))]
    if not prefix:
        found = list(zip(texts, _after(model, [context])[0].tolist(), strict=True))
    elif vocabulary.has_words:
        found = _words_with(model, context, texts, prefix)
    else:
        found = _beam_search(model, context, f" {prefix}" if item.ids else prefix)
    return sorted(found, key=lambda pair: -pair[1])[:top]


def _after(model: Model, sequences: list[list[int]]) -> np.ndarray:
    """The probabilities [sequences, words] of the token after each."""
    starts = starts_of(sequences)
    return distributions(model, sequences, np.isin(range(starts[-1]), starts - 1)).double().softmax(1).numpy()


def _words_with(model: Model, context: list[int], texts: list[str], prefix: str) -> list[tuple[str, float]]:
    (prefix,), special = model.vocabulary.tokenizer.fold([prefix]), set(model.vocabulary.special_ids)
    fitting = [token for token, word in enumerate(texts) if word.startswith(prefix) and token not in special]
    probabilities = _after(model, [context])[0, fitting]
    shares = (probabilities / probabilities.sum()).tolist()
    return [(texts[token], share) for token, share in zip(fitting, shares, strict=True)]


def _beam_search(model: Model, context: list[int], prefix: str) -> list[tuple[str, float]]:
    """Whole words from subwords, each with its probability given the prefix.

    The prefix may end inside a subword, so each start of it is tried with every subword that covers the rest.
    """
    vocabulary, letter = model.vocabulary, model.vocabulary.ids_of("a")
    length, special = len(vocabulary.detokenize(letter)), set(vocabulary.special_ids)
    added = [
        "" if n in special else vocabulary.detokenize([*letter, n])[length:] for n in range(len(vocabulary))
    ]
    endings = np.flatnonzero([bool(_GOES_ON.fullmatch(text)) for text in added])

    starts = [prefix[:cut] for cut in range(len(prefix) + 1) if prefix[:cut] != " "]
    paths = [vocabulary.ids_of(start, continued=prefix[0] == " ") if start else [] for start in starts]
    beam: list[tuple[float, list[int], str]] = []
    for start, path in zip(starts, paths, strict=True):
        steps = _after(model, [context + path[:taken] for taken in range(len(path) + 1)])
        reached, rest = steps[range(len(path)), path].prod(), prefix[len(start) :]
        if not rest:
            beam.append((reached, path, start))
            continue
        covering = [n for n, text in enumerate(added) if text.startswith(rest) and text != rest]
        beam += [(reached * steps[-1, n], [*path, n], start + added[n]) for n in covering]

    total = sum(probability for probability, _, _ in beam)
    words: dict[str, float] = defaultdict(float)
    for _ in range(LONGEST_ENDING):
        beam, longer = sorted(beam, reverse=True)[:BEAM], []
        following = _after(model, [context + path for _, path, _ in beam])[:, endings]
        for (probability, path, text), row in zip(beam, following, strict=True):
            words[text.strip()] += float(probability * (1 - row.sum()) / total)
            for best in np.argsort(-row)[:BEAM]:
                longer.append(
                    (probability * row[best], [*path, int(endings[best])], text + added[endings[best]])
                )
        beam = longer
    return list(words.items())
