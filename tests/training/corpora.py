"""Small encoded corpora with something to learn, and params that train on them in moments."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.torch import save

from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH, UNKNOWN
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID, Vocabulary
from wikilm.formats.id_shards import write_encoded
from wikilm.training.job import Job
from wikilm.training.params import TrainParams
from wikilm.training.train import TrainingResult, train

WORDS = 60
SMALL = TrainParams(
    hidden=16,
    embedding=None,
    layers=1,
    copy_window=0,
    pair_bits=0,
    topic_span=0,
    batch=4,
    seq_len=8,
    dropout=0.1,
    input_dropout=0.1,
    word_dropout=0.05,
    weight_dropout=0.1,
    lr=0.015,
    embedding_lr_scale=2.0,
    negatives=20,
    precision="fp32",
    epochs=None,
    max_steps=30,
    log_every=5,
    eval_every=10,
)
COPYING = {"copy_window": 30, "copy_train_window": 12, "pair_bits": 6, "topic_span": 10}
KINDS = {"lstm": {}, "copying lstm": COPYING, "copying transformer": {"model": "transformer", **COPYING}}


def articles(number: int, length: int, words: int, seed: int) -> list[list[int]]:
    """Each word is followed by one of the next two, so the best possible perplexity is about 2."""
    rng = np.random.default_rng(seed)
    walks = rng.integers(words, size=(number, 1)) + rng.integers(1, 3, (number, length)).cumsum(axis=1)
    return [[*walk, END_ARTICLE_ID] for walk in (3 + walks % (words - 3)).tolist()]


def write_corpus(folder: Path, number: int = 40, length: int = 50, words: int = WORDS, seed: int = 0) -> None:
    splits = {"train": articles(number, length, words, seed), "valid": articles(5, length, words, seed + 1)}
    write_encoded(folder / "encoded", splits, articles_per_shard=16, dtype=np.min_scalar_type(words - 1).type)
    vocabulary_of(np.bincount(np.concatenate(splits["train"]), minlength=words)).save(folder / "vocab")


def vocabulary_of(counts: np.ndarray) -> Vocabulary:
    tokens = [UNKNOWN, END_PARAGRAPH, END_ARTICLE, *(f"w{n}" for n in range(3, len(counts)))]
    return Vocabulary(tokens, counts, Tokenizer("words", False, "en"))


def job_on(corpus: Path, scratch: Path, **changes) -> Job:
    scratch.mkdir(exist_ok=True)
    return Job(replace(SMALL, **changes), corpus / "encoded", corpus / "vocab", scratch)


def run(job: Job, listen=lambda event: None) -> TrainingResult:
    return train(job.params, job.encoded, job.vocab, job.scratch, listen, job.parent, job.code, job.reserve)


def weight_bytes(trained: TrainingResult) -> bytes:
    return save(trained.network.state_dict())
