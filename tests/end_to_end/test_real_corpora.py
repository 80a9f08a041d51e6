"""The default params on real Wikipedia. Training is cut short, which only makes the bar harder to clear."""

import tarfile

import pytest

from tests.projects import Project
from wikilm.pipeline.params import BLOCKS

pytestmark = pytest.mark.slow


@pytest.fixture
def brief(tmp_path):
    short = {"train__max_steps": 200, "train__eval_tokens": 5000, "evaluate__max_tokens": 20_000}
    return Project.create(tmp_path / "project", train__hidden=BLOCKS["train"]().hidden, **short)


def evaluated(project, setting):
    project.run("dvc", "exp", "run", "evaluate", "-S", setting)
    return project.metrics("evaluate")


def test_the_english_dump_beats_the_unigram_model_and_a_tiny_vocabulary_gains_no_bits(brief, real_data):
    whole = evaluated(brief, f"ingest.source={real_data}/dumps/enwiki-pages-articles1.xml-p10p30302.bz2")
    assert whole["test_perplexity"] <= 0.7 * whole["test_unigram_perplexity"]

    tiny = evaluated(brief, "vocab.max_words=300")
    assert tiny["test_perplexity"] < whole["test_perplexity"]
    assert tiny["test_bits_per_byte"] >= whole["test_bits_per_byte"]


def test_a_folder_of_text_files_beats_the_unigram_model(brief, real_data, tmp_path):
    with tarfile.open(real_data / "articles-txt.tar.xz") as archive:
        archive.extractall(tmp_path / "texts", filter="data")
    metrics = evaluated(brief, f"ingest.source={tmp_path}/texts")
    assert metrics["test_perplexity"] <= 0.7 * metrics["test_unigram_perplexity"]
