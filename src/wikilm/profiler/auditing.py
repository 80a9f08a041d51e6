"""`wikilm.audit`: whether somebody else's training loop waits for its data, and for what."""

import multiprocessing
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any, Generic, TypeVar

import psutil

from wikilm.profiler.verdict import (
    FEWEST_STEPS,
    MODEL_BOUND,
    NOTABLE_SHARE,
    PREFETCH,
    PREPARATION,
    STORAGE,
    UNSURE,
    Verdict,
)

T = TypeVar("T")

TALLY_EVERY = 16  # steps; a step leaves the caches cold, so the sums are cheaper in bulk


def audit(loader: Iterable[T]) -> "Audit[T]":
    """Wrap any iterable of batches. Loop over the result in its place, and then print its `report()`."""
    return Audit(loader)


@dataclass(frozen=True, repr=False)
class AuditReport:
    device: str
    workers: int  # that the loader says it has
    steps: int
    waiting: float  # seconds in all, as are the next two
    restarting: float  # the part of the waiting that came at the start of a later pass
    computing: float
    busy_share: float  # of its time, in which the busiest reader worked and did not sleep

    @property
    def wait_share(self) -> float:
        return self.waiting / (self.waiting + self.computing) if self.waiting else 0.0

    @property
    def verdict(self) -> str:
        return self._judge().name

    @property
    def evidence(self) -> str:
        return self._judge().evidence

    @property
    def experiment(self) -> str:
        return self._judge().experiment

    def __repr__(self) -> str:
        return f"Measured: {self.steps:,} steps on {self.device}\n{self._judge()}"

    def _judge(self) -> Verdict:
        if self.steps < FEWEST_STEPS:
            enough = 4 * FEWEST_STEPS + self.workers
            return Verdict(UNSURE, f"only {self.steps} step(s) were timed", f"run at least {enough} batches")
        waiting, computing = (seconds / self.steps * 1e3 for seconds in (self.waiting, self.computing))
        waits = (
            f"the loop waits for data {self.wait_share:.1%} of the time, "
            f"{waiting:.2f} ms for each {computing:.2f} ms of computing"
        )
        if self.wait_share < NOTABLE_SHARE:
            return Verdict(MODEL_BOUND, waits, "leave the loader alone, and time the parts of the step")
        if self.workers and self.restarting > self.waiting / 2:
            evidence = f"{waits}; {self.restarting / self.waiting:.0%} of that is at the start of a pass"
            return Verdict(PREFETCH, evidence, "keep the workers between passes: persistent_workers=True")
        more = f"raise num_workers from {self.workers}" if self.workers else "read ahead, with num_workers=2"
        if self.busy_share < 0.5:
            evidence = f"{waits}; the reader sleeps {1 - self.busy_share:.0%} of its time, as on a slow disk"
            return Verdict(STORAGE, evidence, f"put the data on a local SSD, or {more}")
        evidence = f"{waits}; the reader computes {self.busy_share:.0%} of its time"
        return Verdict(PREPARATION, evidence, f"prepare the data once, before training, or {more}")


class Audit(Generic[T]):
    """Stands in for a loader, over any number of passes. The time between passes is not counted."""

    def __init__(self, loader: Iterable[T]) -> None:
        self._loader, self._workers = loader, getattr(loader, "num_workers", 0)
        self._clock: HostClock | None = None  # chosen after the warm-up, when the loop has taken its device
        self._pending: deque[tuple[Any, Any, Any, bool]] = deque()  # steps that a GPU may not have reached
        self._steps, self._waiting, self._restarting, self._computing = 0, 0.0, 0.0, 0.0
        self._readers = _Readers()

    def __len__(self) -> int:
        return len(self._loader)  # type: ignore[arg-type]

    def __bool__(self) -> bool:
        return bool(self._loader)

    def __getattr__(self, name: str) -> Any:
        """The loader's own attributes, such as `dataset` and `sampler`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._loader, name)

    def __iter__(self) -> Iterator[T]:
        batches = chain(self._loader)  # lazy, so that starting the workers is part of the first fetch
        numbers, starting = count(), max(self._workers, 1)
        if not self._clock:  # the first batch of each worker, and the first step, are slow only once
            for number, batch in zip(numbers, batches, strict=False):
                yield batch
                if number + 1 == starting:
                    break
            self._clock = choose_clock()
        clock, readers = self._clock, self._readers
        readers.start_pass()
        asked = clock.mark()
        for number in numbers:
            free, working = readers.free_time(), time.thread_time()
            try:
                batch = next(batches)
            except StopIteration:
                return
            readers.own.working += time.thread_time() - working
            readers.own.free += readers.free_time() - free
            got = clock.mark()
            yield batch
            self._pending.append((asked, got, asked := clock.mark(), number < starting))
            if number < TALLY_EVERY or number % TALLY_EVERY == 0:
                self._tally(clock, wait=False)
                if number + 1 >= starting and self._waiting > self._computing * NOTABLE_SHARE / 2:
                    readers.sample(number)
                asked = clock.mark()

    def report(self) -> AuditReport:
        """The verdict on the steps so far."""
        clock = self._clock or HostClock()
        self._tally(clock, wait=True)
        times = self._waiting, self._restarting, self._computing
        return AuditReport(clock.device, self._workers, self._steps, *times, self._readers.busy_share())

    def _tally(self, clock: "HostClock", wait: bool) -> None:
        while self._pending and clock.has_passed(self._pending[0][2], wait):
            asked, got, done, restart = self._pending.popleft()
            waited = clock.seconds(asked, got)
            self._steps += 1
            self._waiting += waited
            self._restarting += waited * restart
            self._computing += clock.seconds(got, done)


class _Readers:
    """How busy the possible makers of the batches are: the loop's thread, other threads and processes."""

    def __init__(self) -> None:
        self.own = CpuTime(0, 0)  # during the fetches
        self.free_time: Callable[[], float] = time.perf_counter  # cheaper, and as good unless cores are short
        self._began = time.perf_counter(), free_time()
        self._workers = (0.0, 0.0)  # the longest time for which they were watched, and their busy share in it
        self.start_pass()

    def start_pass(self) -> None:
        self._first: dict[int, CpuTime] = {}
        self._next_sample, self._gap = 0, 2

    def sample(self, number: int) -> None:
        """Read the other threads' and processes' CPU times. That is slow, so the gap doubles each time."""
        if number < self._next_sample:
            return
        self._next_sample, self._gap = number + self._gap, 2 * self._gap
        started, free = self._began
        crowded = free_time() - free < 0.9 * (time.perf_counter() - started)
        self.free_time = free_time if crowded else time.perf_counter
        watched, threads, processes = 0.0, 0.0, 0.0
        for task, is_thread, now in workers_cpu_times():
            spent = now - self._first.setdefault(task, now)
            watched = max(watched, spent.free)
            if is_thread:
                threads += spent.busy_share  # they take turns at one interpreter
            else:
                processes = max(processes, spent.busy_share)
        self._workers = max(self._workers, (watched, max(threads, processes)))

    def busy_share(self) -> float:
        return min(max(self.own.busy_share, self._workers[1]), 1)


class HostClock:
    device = "cpu"

    def mark(self) -> Any:
        return time.perf_counter()

    def has_passed(self, mark: Any, wait: bool) -> bool:
        return True

    def seconds(self, start: Any, end: Any) -> float:
        return end - start


class CudaClock(HostClock):
    """Marks are events in the GPU's queue, which it passes when it has done all the work before them.

    So the time between two marks around a fetch is how long the GPU stood idle, and nothing waits for it.
    """

    def __init__(self, cuda: Any, index: int) -> None:
        self._cuda, self._stream, self.device = cuda, cuda.current_stream(index), f"cuda:{index}"

    def mark(self) -> Any:
        event = self._cuda.Event(enable_timing=True)
        event.record(self._stream)
        return event

    def has_passed(self, mark: Any, wait: bool) -> bool:
        if wait:
            mark.synchronize()
        return mark.query()

    def seconds(self, start: Any, end: Any) -> float:
        return start.elapsed_time(end) / 1000


def choose_clock() -> HostClock:
    """The clock of the GPU on which this process holds the most memory, if it uses one."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda and cuda.is_initialized():
        index = max(range(cuda.device_count()), key=cuda.memory_allocated)
        if cuda.memory_allocated(index):
            return CudaClock(cuda, index)
    return HostClock()


@dataclass(slots=True)
class CpuTime:
    """Two running clocks of a thread or process, or the difference between two readings of them."""

    working: float  # seconds on a core
    free: float  # seconds in which it worked or slept, but did not queue for a core

    def __sub__(self, other: "CpuTime") -> "CpuTime":
        return CpuTime(self.working - other.working, self.free - other.free)

    @property
    def busy_share(self) -> float:
        return self.working / self.free if self.free > 0 else 0.0


def workers_cpu_times() -> Iterator[tuple[int, bool, CpuTime]]:
    """For each worker process and each other Python thread: its id, whether it is a thread, and its times.

    Other threads are left out, since torch's own spin for a while after each step.
    """
    threads = {thread.native_id for thread in threading.enumerate()} - {threading.get_native_id()}
    for thread in psutil.Process().threads() if threads else []:
        if thread.id in threads:
            yield thread.id, True, CpuTime(thread.user_time + thread.system_time, free_time(thread.id))
    for child in multiprocessing.active_children():
        with suppress(psutil.Error):  # it has just ended
            process = psutil.Process(child.pid)
            times = process.cpu_times()
            yield process.pid, False, CpuTime(times.user + times.system, free_time(process.pid))


def free_time(task: int | None = None) -> float:
    """A clock that stops while a thread or process queues for a core; by default this thread.

    Only Linux tells of that. Elsewhere, a busy reader on a crowded machine can pass for a sleeping one.
    """
    queued = 0
    with suppress(OSError):
        queued = int(Path(f"/proc/{task or threading.get_native_id()}/schedstat").read_bytes().split()[1])
    return time.perf_counter() - queued / 1e9
