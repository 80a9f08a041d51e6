"""Scores of the same articles for every candidate: the stored ones if they agree, and otherwise new ones."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from wikilm.comparison.candidates import Candidate
from wikilm.corpus.export import split_texts
from wikilm.corpus.words.vocabulary import Vocabulary, word_counts
from wikilm.errors import WikilmError
from wikilm.evaluation.intervals import FEWEST
from wikilm.evaluation.scores import ArticleScore, Scores
from wikilm.formats.id_shards import EncodedArticle, Split
from wikilm.model.spelling import Spelling
from wikilm.pipeline.params import read_params
from wikilm.pipeline.paths import ARTICLES, ENCODED, PARAMS, TOKENS, VOCAB
from wikilm.progress import progress

FEWEST_TOKENS = 100_000  # scored anew, however low evaluate.max_tokens is
UNSCORABLE = "it cannot be scored anew"

Key = tuple[str, int, int]  # an article's title, its bytes, and how many such came before it
ByKey = dict[Key, ArticleScore]
Article = TypeVar("Article", ArticleScore, EncodedArticle)


def align(candidates: list[Candidate]) -> bool:
    """Leave each candidate with scores of the same articles, or with none and a note that says why.

    Returns whether these are today's validation articles, in place of the stored ones.
    """
    stored = [_by_key(each.scores) for each in candidates]
    if _agree(candidates, stored):
        _keep_shared(candidates, stored)
        return False
    try:
        validation = _Validation()
    except (WikilmError, OSError) as error:
        text = next((each.scores.text for each in candidates if each.scores), None)
        alike = (each.scores and each.scores.text == text for each in candidates)
        why_not = f"{UNSCORABLE} ({error})"
        _keep_shared(candidates, [own if same else why_not for own, same in zip(stored, alike, strict=True)])
        return False
    shared = _keep_shared(candidates, list(map(validation.score, candidates)))
    for candidate, held_out in zip(candidates, stored, strict=True):
        if candidate.scores and not candidate.recorded and (unsure := len(shared - held_out.keys())):
            candidate.notes.append(
                f"it does not record all that it trained on, so it may have seen {unsure:,} of "
                f"these {len(shared):,} articles, which would favour it"
            )
    return True


def _agree(candidates: list[Candidate], stored: list[ByKey]) -> bool:
    """Whether the stored scores are of one split, and share all of their articles or enough of them."""
    if not all(stored) or len({each.scores.text for each in candidates if each.scores}) > 1:
        return False
    return len(set.intersection(*map(set, stored))) >= min(FEWEST, max(map(len, stored)))


def _keep_shared(candidates: list[Candidate], scored: Iterable[ByKey | str]) -> set[Key]:
    """One that would leave the others too few articles stays out. A string says why one has no scores."""
    shared: set[Key] = set()
    kept: list[tuple[Candidate, Scores, ByKey]] = []
    for candidate, articles in zip(candidates, scored, strict=True):
        scores, candidate.scores = candidate.scores or Scores([]), None
        if isinstance(articles, str):
            candidate.notes.append(articles)
            continue
        left = shared & articles.keys() if kept else set(articles)
        if not left or (len(candidates) > 2 and len(left) < min(FEWEST, len(shared))):
            candidate.notes.append(
                f"too few validation articles ({len(left)}) are new both to it and to the others"
            )
            continue
        shared = left
        kept.append((candidate, scores, articles))
    for candidate, scores, articles in kept:
        candidate.scores = replace(scores, articles=[articles[key] for key in sorted(shared)])
    return shared


class _Validation:
    """Today's validation articles, as text that any model can read."""

    def __init__(self) -> None:
        self._params, self._split = read_params(PARAMS), Split.open(ENCODED, "valid")
        self._vocabulary = Vocabulary.load(VOCAB)
        limit = self._params["evaluate"].max_tokens
        self._sample = _keyed(self._split.articles(limit and max(limit, FEWEST_TOKENS)))

    def score(self, candidate: Candidate) -> ByKey | str:
        """The scores of the articles that it has not trained on."""
        stored = _by_key(candidate.scores)
        same_corpus = candidate.scores and candidate.scores.vocabulary == self._vocabulary.key
        if same_corpus and stored.keys() >= self._sample.keys():
            return {key: stored[key] for key in self._sample}
        try:
            return self._score_anew(candidate)
        except WikilmError as error:
            return f"{UNSCORABLE} ({error})"

    def _score_anew(self, candidate: Candidate) -> ByKey:
        from wikilm.evaluation.perplexity import score_split  # these two wait for torch
        from wikilm.model.store import read_model

        model = read_model(candidate.folder())
        vocabulary, articles = model.vocabulary, {}
        candidate.scores = Scores([], vocabulary=vocabulary.key)
        candidate.params["tokenize.lowercase"] = vocabulary.tokenizer.lowercase
        candidate.recorded = vocabulary.trained_on.complete
        for key, text in self._texts.items():
            article = self._sample[key]
            candidate.recorded &= article.fingerprint.size > 0
            if not vocabulary.trained_on.includes(article.fingerprint):
                words = vocabulary.tokenizer.split(text) if vocabulary.has_words else []
                ids = np.array([*vocabulary.ids_of(text), vocabulary.end_id])
                articles[key] = replace(article, ids=ids, unknown=[w for w in words if w not in vocabulary])
        tokens = sum(len(article.ids) for article in articles.values())
        with progress(f"scoring {candidate.name}", tokens, "tokens") as advance:
            scored = score_split(model, articles.values(), self._spelling(vocabulary), advance)
        return dict(zip(articles, scored.articles, strict=True))

    @cached_property
    def _texts(self) -> dict[Key, str]:
        blocks = self._params["filter"], self._params["split"]
        tables = split_texts(ARTICLES, TOKENS, VOCAB, ENCODED, *blocks, only="valid")
        texts = (text for _, table in tables for text in table["text"].to_pylist())
        keys = {(*key[:2], article.fingerprint.tobytes()): key for key, article in self._sample.items()}
        return {
            key: text
            for article, text in zip(self._split.articles(), texts, strict=True)
            if (key := keys.get((article.title, article.bytes, article.fingerprint.tobytes())))
        }

    def _spelling(self, vocabulary: Vocabulary) -> Spelling | None:
        """Models with today's kind of words all pay the same for an unknown one, as `evaluate` charges it."""
        if not vocabulary.has_words:
            return None
        if vocabulary.tokenizer != self._vocabulary.tokenizer:
            return Spelling([vocabulary.tokens])
        return Spelling(batch["token"].to_pylist() for batch in word_counts(VOCAB))


def _by_key(scores: Scores | None) -> ByKey:
    return _keyed(scores.articles if scores else [])


def _keyed(articles: Iterable[Article]) -> dict[Key, Article]:
    keyed, seen = {}, Counter[tuple[str, int]]()
    for article in articles:
        keyed[article.title, article.bytes, seen[article.title, article.bytes]] = article
        seen[article.title, article.bytes] += 1
    return keyed
