import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import torch
from torch.utils.data import DataLoader

import wikilm
from tests.profiler.loops import Reader, compute

KINDS = [(time.sleep, "storage"), (compute, "CPU preparation")]


def report_of(loader, step=lambda: None, passes=1):
    audited = wikilm.audit(loader)
    for _ in range(passes):
        for _ in audited:
            step()
    return audited.report()


@pytest.mark.parametrize(("spend", "verdict"), KINDS)
def test_a_reader_that_sleeps_is_told_from_one_that_computes(spend, verdict):
    report = report_of(Reader(spend, 0.005), lambda: time.sleep(0.001))
    assert (report.verdict, report.steps) == (verdict, 23)
    assert report.wait_share > 0.2
    assert all(part in str(report) for part in (f"Verdict: {verdict}", "Evidence: ", "num_workers=2"))


@pytest.mark.parametrize(("spend", "verdict"), KINDS)
@pytest.mark.parametrize("start", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_so_are_workers_although_the_loop_itself_sleeps_for_both(spend, verdict, start):
    report = report_of(DataLoader(Reader(spend, 0.02), num_workers=1, multiprocessing_context=start))
    assert report.verdict == verdict
    assert "raise num_workers from 1" in report.experiment


@pytest.mark.parametrize(("spend", "verdict"), KINDS)
def test_so_is_a_thread_that_reads_ahead(spend, verdict):
    reader = Reader(spend, 0.02)
    with ThreadPoolExecutor(1) as pool:
        assert report_of(pool.map(reader.__getitem__, range(24))).verdict == verdict


def test_a_heavy_step_is_model_bound_however_slow_the_first_batch_and_the_time_between_passes():
    def batches():
        time.sleep(0.2)
        yield from range(12)

    audited = wikilm.audit(batches())
    for _ in audited:
        time.sleep(0.06)
    time.sleep(0.3)
    assert list(audited) == []
    assert (audited.report().verdict, audited.report().steps) == ("model bound", 11)


def test_workers_that_start_anew_for_each_short_pass_get_the_prefetch_verdict():
    loader = DataLoader(range(4), num_workers=1, worker_init_fn=lambda _: time.sleep(0.15))
    loader.multiprocessing_context = "fork"
    report = report_of(loader, passes=4)
    assert report.verdict == "prefetch"
    assert "persistent_workers" in report.experiment


@pytest.mark.parametrize("batches", [0, 1, 10])
def test_a_few_steps_are_not_enough_evidence(batches):
    assert report_of(range(batches)).verdict == "not enough evidence"


def test_it_stands_in_for_the_loader_also_after_a_break_or_an_error():
    loader = DataLoader(range(6), batch_size=2)
    audited = wikilm.audit(loader)
    assert (len(audited), audited.sampler) == (3, loader.sampler)
    assert next(iter(audited)).tolist() == [0, 1]
    assert [batch.tolist() for batch in audited] == [[0, 1], [2, 3], [4, 5]]
    stream = wikilm.audit(number for number in range(3))
    assert (next(iter(stream)), list(stream)) == (0, [1, 2])
    with pytest.raises(ZeroDivisionError):
        list(wikilm.audit(1 / number for number in (2, 1, 0)))


class StandInGPU:
    """The host's time, and a queue of work that launches return from at once. The loop uses GPU 1."""

    def __init__(self):
        self.now = self.free_at = 0.0
        self.synchronized = 0

    def read(self, seconds):
        self.now += seconds

    def launch(self, seconds):
        self.free_at = max(self.free_at, self.now) + seconds

    def install(self, monkeypatch):
        for name, value in {
            "is_initialized": lambda: True,
            "device_count": lambda: 2,
            "memory_allocated": lambda index: index,
            "current_stream": lambda index: index,
            "Event": self.event,
        }.items():
            monkeypatch.setattr(torch.cuda, name, value)

    def event(self, enable_timing):
        def record(stream):
            assert (stream, enable_timing) == (1, True)
            event.time = max(self.now, self.free_at)

        def synchronize():
            self.now, self.synchronized = max(self.now, event.time), self.synchronized + 1

        def elapsed_time(end):
            assert end.query(), "CUDA refuses to time an event that it has not reached"
            return (end.time - event.time) * 1000

        event = SimpleNamespace(record=record, synchronize=synchronize, elapsed_time=elapsed_time)
        event.query = lambda: event.time <= self.now
        return event


@pytest.mark.parametrize(("reading", "share"), [(4, 0), (20, 0.5)])
def test_on_a_gpu_only_the_time_that_it_stands_idle_is_waiting(monkeypatch, reading, share):
    """The host spends all its time in the reader, but a step of 10 hides that much of it."""
    gpu = StandInGPU()
    gpu.install(monkeypatch)
    audited = wikilm.audit(Reader(gpu.read, reading))
    for _ in audited:
        gpu.launch(10)
    assert gpu.synchronized == 0
    report = audited.report()
    assert (report.device, report.steps, report.wait_share) == ("cuda:1", 23, pytest.approx(share))


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize(("reading", "verdict"), [(0.002, "model bound"), (0.1, "storage")])
def test_a_real_gpu_hides_a_reader_that_is_faster_than_its_step(reading, verdict):
    held = torch.zeros(1, device="cuda")
    report = report_of(Reader(time.sleep, reading), lambda: torch.cuda._sleep(40_000_000))  # about 20 ms
    assert (report.device, report.verdict) == (str(held.device), verdict)
