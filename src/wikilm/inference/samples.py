"""The model's continuations of the prompts, stored for programs and for people."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wikilm.corpus.words.specials import END_PARAGRAPH
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import printable
from wikilm.formats.files import read_json, write_json, write_text
from wikilm.formats.id_shards import EncodedArticle, Split
from wikilm.inference.params import SampleParams
from wikilm.progress import say

if TYPE_CHECKING:
    from wikilm.inference.language_model import LanguageModel


@dataclass(frozen=True)
class Sample:
    prompt: str
    text: str  # the prompt and what the model added


def continue_prompts(model: "LanguageModel", prompts: Sequence[str], params: SampleParams) -> list[Sample]:
    return [
        Sample(prompt, model.generate(prompt, params.words, params.temperature, seed=params.seed + number))
        for number, prompt in enumerate(prompts)
    ]


def warn_of_unknown_words(model: "LanguageModel", prompts: Sequence[str]) -> None:
    if unknown := model.unknown_words("\n".join(prompts)):
        say(
            f"warning: sample.prompts has words that the model does not know: {' '.join(unknown[:20])}; "
            "write prompts in the corpus's language, or set it to null to take openings of its articles"
        )


def write_samples(samples: list[Sample], data: Path, page: Path) -> None:
    write_json(data, [asdict(sample) for sample in samples])
    sections = (f"## Sample {number}\n\n{_fenced(sample.text)}\n" for number, sample in enumerate(samples, 1))
    write_text(page, "\n".join(["# Samples\n", *sections]))


def read_samples(data: Path) -> list[Sample]:
    return [Sample(**fields) for fields in read_json(data)]


def _fenced(text: str) -> str:
    """A block that no prompt can break out of, to be read as Markdown or HTML."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text.rstrip())}\n{fence}"


CANDIDATES = 200
PROMPTS, PROMPT_TOKENS, PROMPT_WORDS = 3, 16, 6
PASSAGE_TOKENS = 250


def opening_prompts(valid: Split, vocabulary: Vocabulary) -> list[str]:
    """The first few words of the articles whose beginnings the model can read best."""
    prompts: dict[str, None] = {}
    for article in _best_known(valid, vocabulary, PROMPT_TOKENS):
        line = opening(article, vocabulary, PROMPT_TOKENS).partition("\n")[0]
        prompts[" ".join(line.split(" ")[:PROMPT_WORDS])] = None
        if len(prompts) == PROMPTS:
            break
    return list(prompts)


def opening_passage(valid: Split, vocabulary: Vocabulary) -> tuple[str, str]:
    """An article's title, and its first paragraphs."""
    article = _best_known(valid, vocabulary, PASSAGE_TOKENS)[0]
    return article.title, opening(article, vocabulary, PASSAGE_TOKENS)


def _best_known(valid: Split, vocabulary: Vocabulary, tokens: int) -> list[EncodedArticle]:
    """The first articles, by how many of their first `tokens` are there and are known."""
    return sorted(
        islice(valid.articles(), CANDIDATES),
        key=lambda article: -np.count_nonzero(article.ids[:tokens] != vocabulary.unknown_id),
    )


def opening(article: EncodedArticle, vocabulary: Vocabulary, tokens: int) -> str:
    ids = article.ids[:-1][:tokens].tolist()
    if not vocabulary.has_words:
        return vocabulary.detokenize(ids).strip()
    # Text that came with <unk> in it has more of those than there are words to put back.
    whole = np.count_nonzero(article.ids == vocabulary.unknown_id) == len(article.unknown)
    unknown = iter(article.unknown)
    words = [next(unknown) if whole and n == vocabulary.unknown_id else vocabulary.tokens[n] for n in ids]
    if vocabulary.tokenizer.mode == "whitespace":  # where "sea." would be another word than "sea"
        return " ".join(words).replace(END_PARAGRAPH, "\n").replace(" \n", "\n").replace("\n ", "\n").strip()
    return "".join(map(vocabulary.tokenizer.joiner().add, words)).strip()
