"""`pytest tests/training/test_gpu.py` on a machine with a CUDA device; it needs no DVC or MLflow."""

import sys

import numpy as np
import pytest
import torch

from tests.model.toys import SHAPES, alone, obvious_scores, toy_model, toy_network
from tests.training.corpora import KINDS, job_on, run
from tests.training.test_train import run_until
from wikilm.errors import WikilmError
from wikilm.evaluation.cache import Cache
from wikilm.model.scoring import article_losses, score_windows
from wikilm.profiler.profile import profile
from wikilm.training.hardware import World
from wikilm.training.step import Trainer

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device"),
]
# Devices draw their masks differently, so only a run without dropout is the same on both.
UNDROPPED = {"dropout": 0, "input_dropout": 0, "word_dropout": 0, "weight_dropout": 0}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@pytest.fixture(autouse=True)
def on_the_gpu(alone_on_the_cpu, monkeypatch):
    monkeypatch.setenv("WIKILM_DEVICE", "cuda")


def losses(trained):
    return [row["loss"] for row in trained.history]


@each_kind
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.005), ("fp16", 0.02), ("bf16", 0.03)])
def test_the_loss_is_the_cpus(corpus, tmp_path, monkeypatch, precision, tolerance, kind):
    on_gpu = run(job_on(corpus, tmp_path / "gpu", precision=precision, layers=2, **UNDROPPED, **kind))
    monkeypatch.setenv("WIKILM_DEVICE", "cpu")
    on_cpu = run(job_on(corpus, tmp_path / "cpu", layers=2, **UNDROPPED, **kind))
    assert losses(on_gpu) == pytest.approx(losses(on_cpu), rel=tolerance)


@each_kind
@pytest.mark.parametrize("precision", ["fp32", "fp16", "bf16"])
def test_a_cuda_graph_trains_as_the_eager_step_does(corpus, tmp_path, monkeypatch, precision, kind):
    monkeypatch.setenv("WIKILM_CUDA_GRAPH", "0")
    eager = run(job_on(corpus, tmp_path / "eager", precision=precision, accumulate=2, **kind))
    monkeypatch.delenv("WIKILM_CUDA_GRAPH")
    graphed = run(job_on(corpus, tmp_path / "graph", precision=precision, accumulate=2, **kind))
    assert losses(graphed) == pytest.approx(losses(eager), rel=0.005)


@pytest.mark.parametrize("graph", ["0", "1"])
def test_a_resumed_run_goes_on_as_an_unbroken_one(corpus, tmp_path, monkeypatch, graph):
    monkeypatch.setenv("WIKILM_CUDA_GRAPH", graph)
    job = job_on(corpus, tmp_path / "broken")
    run_until(job, 15)
    assert losses(run(job)) == pytest.approx(losses(run(job_on(corpus, tmp_path / "whole"))), rel=0.005)


@each_kind
def test_a_step_never_waits_for_the_host(corpus, tmp_path, kind):
    job = job_on(corpus, tmp_path, precision="auto", **kind)
    trainer = Trainer(job.params, job.vocabulary, World(torch.device("cuda")), graph=False)
    ids = torch.randint(60, (9, 4), device="cuda")
    trainer.step(ids, 0, lr=0.01)
    torch.cuda.set_sync_debug_mode("error")
    try:
        trainer.step(ids, 1, lr=0.01)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert trainer.loss.isfinite()


def test_a_rank_under_torchrun_and_nccl_trains_as_one_process_does(corpus, tmp_path, monkeypatch):
    alone = run(job_on(corpus, tmp_path / "alone"))
    on_loopback = "--rdzv-backend=c10d --rdzv-endpoint=127.0.0.1:0 --local-addr=127.0.0.1"
    monkeypatch.setenv("WIKILM_LAUNCHER", f"'{sys.executable}' -m torch.distributed.run {on_loopback}")
    monkeypatch.setenv("WIKILM_PROCESSES", str(min(torch.cuda.device_count(), 2)))
    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "lo")
    assert losses(run(job_on(corpus, tmp_path / "ranks"))) == pytest.approx(losses(alone), rel=0.005)


def test_a_batch_too_large_for_the_gpu_gets_advice(corpus, tmp_path):
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e9 / torch.cuda.get_device_properties().total_memory)
    try:
        with pytest.raises(WikilmError, match=r"out of memory; halve train.batch \(4,096\)"):
            run(job_on(corpus, tmp_path, batch=4096, seq_len=128, hidden=512))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def test_the_profile_blames_a_heavy_model(corpus, tmp_path):
    job = job_on(corpus, tmp_path, hidden=1024, layers=2, batch=16, seq_len=32)
    report = profile(job.params, job.encoded, job.vocab)
    assert (report.device, report.verdict) == ("cuda", "model bound")


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_scores_equal_the_slow_way_on_the_cpu(shape):
    articles = [np.random.default_rng(length).integers(3, 5000, size=length) for length in (3, 600, 257)]
    expected = [obvious_scores(toy_network(5000, layers=2, **shape), ids)[0] for ids in articles]
    scored = list(article_losses(alone(toy_network(5000, layers=2, **shape).cuda()), articles))
    assert np.concatenate(scored) == pytest.approx(np.concatenate(expected), abs=1e-3)


def test_the_cache_gives_the_cpus_loss():
    def loss(device):
        cache = Cache(100, weights=[0.2])
        for window in score_windows(
            alone(toy_network(30).to(device)), [np.arange(600) % 30, np.arange(50) % 7]
        ):
            cache.add(window)
        return cache.loss

    assert loss("cuda") == pytest.approx(loss("cpu"), rel=1e-4)


def test_a_seed_writes_the_cpus_text():
    model = toy_model()
    on_cpu = model.generate("The river", words=20)
    model.network.cuda()
    assert model.generate("The river", words=20) == on_cpu
