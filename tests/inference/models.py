"""Untrained models that copy, with each kind of vocabulary."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch

from tests.corpus.words import ready
from tests.model.toys import EVERYTHING, toy_model, toy_network
from tests.ngrams.tables import some_articles, table_of
from wikilm.corpus.words.subwords import Subwords
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import SubwordVocabulary
from wikilm.inference.language_model import LanguageModel
from wikilm.model.mixture import Gate
from wikilm.model.scoring import Reader

SUBWORDS = {"bytes": ready.byte_level, "word pieces": ready.word_piece, "unigram": ready.unigram}
KINDS = ["words", "counts", "whitespace", *SUBWORDS]
SCRATCH = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # lasts as long as the cached models


@cache
def model_with(kind):
    if kind == "counts":
        model = model_with("words")
        articles = some_articles(words=len(model.vocabulary))
        counts = table_of(Path(SCRATCH.name), articles, model.vocabulary)
        return LanguageModel(model.network, model.vocabulary, counts, Gate())
    if kind not in SUBWORDS:
        model = toy_model(**EVERYTHING)
        return LanguageModel(model.network, replace(model.vocabulary, tokenizer=Tokenizer(kind, False, "en")))
    rules = Subwords.read(ready.saved(SUBWORDS[kind](), Path(SCRATCH.name)))
    vocabulary = SubwordVocabulary(rules.tokens(), np.ones(rules.size, dtype=np.int64), rules)
    return LanguageModel(toy_network(rules.size, end_id=rules.end_id, **EVERYTHING), vocabulary)


def probabilities_after(model, ids):
    """Of the next token, by reading these ids alone."""
    reading = Reader(model).read(torch.tensor(ids)[:, None])
    return reading.log_probabilities(torch.tensor([len(ids) - 1]))[0].double().exp().numpy()
