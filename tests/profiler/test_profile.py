import time
from dataclasses import replace

import pytest

from tests.corpus.word_stages import build, random_rows
from tests.corpus.words.ready import byte_level, saved
from tests.training.corpora import SMALL
from wikilm.corpus.params import TokenizeParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.model.catalog import NETWORKS
from wikilm.profiler.profile import Report, compare, profile, render
from wikilm.profiler.verdict import PHASES, Timings, judge
from wikilm.training.batches import ShuffledText


def timings(wait=0.0, transfer=0.0, update=1.0, read=0.0, prepare=0.0, steps=60):
    return Timings(
        steps, 3, dict(zip(PHASES, (wait, transfer, 4.0, 5.0, update), strict=True)), read, prepare
    )


REPORT = Report("cpu", "float32", 2, 3, 32, 32, 1000.0, 0.02, 400.0, timings())


def test_a_slowed_reader_gets_the_storage_verdict(corpus, monkeypatch):
    read = ShuffledText.read

    def slowly(*arguments):
        time.sleep(0.3)
        return read(*arguments)

    monkeypatch.setattr(ShuffledText, "read", slowly)
    assert profile(SMALL, corpus / "encoded", corpus / "vocab", steps=10).verdict == "storage"


def test_a_heavy_model_gets_the_model_verdict(corpus):
    report = profile(replace(SMALL, hidden=128, seq_len=32), corpus / "encoded", corpus / "vocab", steps=10)
    assert report.verdict == "model bound"
    assert all(words in render(report) for words in (*PHASES, "3 shard(s)", "Evidence: ", "Try next: "))


@pytest.mark.parametrize("model", NETWORKS)
@pytest.mark.parametrize("tokens", ["words", "subwords", "ready"])
def test_each_network_is_profiled_on_each_kind_of_token(tmp_path, model, tokens):
    ready = saved(byte_level(), tmp_path) if tokens == "ready" else None
    rules = TokenizeParams("words" if tokens == "words" else "subwords")
    build(tmp_path, random_rows(20), rules, cutoffs=VocabParams(1, 300), ready=ready)
    params = replace(SMALL, model=model, pair_bits=8, topic_span=10)
    report = profile(params, tmp_path / "encoded", tmp_path / "vocab", steps=10)
    assert report.timings.steps == 10 and report.verdict != "not enough evidence"
    assert all(report.timings.phases[phase] > 0 for phase in ("forward", "backward", "update"))


def test_shards_of_another_vocabulary_are_refused(corpus, tmp_path):
    build(tmp_path, random_rows(20))
    with pytest.raises(WikilmError, match="another vocabulary"):
        profile(SMALL, tmp_path / "encoded", corpus / "vocab")


def test_one_step_is_not_enough_evidence(corpus):
    assert profile(SMALL, corpus / "encoded", corpus / "vocab", steps=1).verdict == "not enough evidence"


@pytest.mark.parametrize(
    ("given", "verdict", "advice"),
    [
        (timings(wait=5, read=14, prepare=1), "storage", "SSD"),
        (timings(wait=5, read=1, prepare=14), "CPU preparation", "core"),
        (timings(wait=5, read=3, prepare=3), "prefetch", "reader"),
        (timings(wait=2, transfer=4), "transfer", "GPU"),
        (timings(read=8), "model bound", "train.negatives"),
        (timings(update=8), "model bound", "train.batch"),
    ],
)
def test_each_bottleneck_has_its_verdict_and_experiment(given, verdict, advice):
    assert judge(given).name == verdict
    assert advice in judge(given).experiment


@pytest.mark.parametrize(("rate", "outcome"), [(1200, "faster"), (1010, "no clear change"), (800, "slower")])
def test_a_change_is_judged_by_total_speed_even_if_the_wait_is_gone(rate, outcome):
    earlier = replace(REPORT, timings=timings(wait=5, read=14))
    assert compare(replace(REPORT, tokens_per_second=rate), earlier).startswith(outcome)


def test_a_report_survives_json():
    assert Report.from_json(REPORT.to_json()) == REPORT


@pytest.mark.parametrize("text", ["", "[]", "3", '{"version": 1}', REPORT.to_json().replace("1000.0", '"x"')])
def test_what_is_not_a_report_is_refused(text):
    with pytest.raises(WikilmError, match="not a profile report"):
        Report.from_json(text)
