"""The beginnings of validation articles: prompts in the corpus's language, and a passage to shade."""

from itertools import islice

import numpy as np

from wikilm.corpus.dataset.shards import EncodedArticle, Split
from wikilm.corpus.dataset.vocabulary import Vocabulary
from wikilm.corpus.words.specials import END_PARAGRAPH

CANDIDATES = 200
PROMPTS, PROMPT_TOKENS, PROMPT_WORDS = 3, 16, 6
PASSAGE_TOKENS = 250


def opening_prompts(valid: Split, vocabulary: Vocabulary) -> list[str]:
    """The first few words of the articles whose beginnings the model can read best."""
    prompts: dict[str, None] = {}
    for article in _best_known(valid, vocabulary, PROMPT_TOKENS):
        line = _opening(article, vocabulary, PROMPT_TOKENS).partition("\n")[0]
        prompts[" ".join(line.split(" ")[:PROMPT_WORDS])] = None
        if len(prompts) == PROMPTS:
            break
    return list(prompts)


def opening_passage(valid: Split, vocabulary: Vocabulary) -> tuple[str, str]:
    """An article's title, and its first paragraphs."""
    article = _best_known(valid, vocabulary, PASSAGE_TOKENS)[0]
    return article.title, _opening(article, vocabulary, PASSAGE_TOKENS)


def _best_known(valid: Split, vocabulary: Vocabulary, tokens: int) -> list[EncodedArticle]:
    """The first articles, by how many of their first `tokens` are there and are known."""
    return sorted(
        islice(valid.articles(), CANDIDATES),
        key=lambda article: -np.count_nonzero(article.ids[:tokens] != vocabulary.unknown_id),
    )


def _opening(article: EncodedArticle, vocabulary: Vocabulary, tokens: int) -> str:
    ids = article.ids[:-1][:tokens].tolist()
    if not vocabulary.has_words:
        return "".join(map(vocabulary.speller().add, ids)).strip()
    # Text that came with <unk> in it has more of those than there are words to put back.
    whole = np.count_nonzero(article.ids == vocabulary.unknown_id) == len(article.unknown)
    unknown = iter(article.unknown)
    words = [next(unknown) if whole and n == vocabulary.unknown_id else vocabulary.tokens[n] for n in ids]
    if vocabulary.tokenizer.mode == "whitespace":  # where "sea." would be another word than "sea"
        return " ".join(words).replace(f" {END_PARAGRAPH}", "\n").strip()
    return "".join(map(vocabulary.tokenizer.joiner().add, words)).strip()
