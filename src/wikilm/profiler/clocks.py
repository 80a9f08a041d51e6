"""Clocks for a loop that is not ours: when its device ran dry, and whether its readers work or sleep."""

import multiprocessing
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil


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


def clock_of_the_loop() -> HostClock:
    """That of the GPU on which this process holds the most memory, if it uses one."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda and cuda.is_initialized():
        index = max(range(cuda.device_count()), key=cuda.memory_allocated)
        if cuda.memory_allocated(index):
            return CudaClock(cuda, index)
    return HostClock()


@dataclass(slots=True)
class Effort:
    """Two running clocks of a thread or process, or the difference between two readings of them."""

    working: float  # seconds on a core
    free: float  # seconds in which it worked or slept, but did not queue for a core

    def __sub__(self, other: "Effort") -> "Effort":
        return Effort(self.working - other.working, self.free - other.free)

    @property
    def busy_share(self) -> float:
        return self.working / self.free if self.free > 0 else 0.0


def helpers_efforts() -> Iterator[tuple[int, bool, Effort]]:
    """For each worker process and each other Python thread: its id, whether it is a thread, and its effort.

    Other threads are left out, since torch's own spin for a while after each step.
    """
    threads = {thread.native_id for thread in threading.enumerate()} - {threading.get_native_id()}
    for thread in psutil.Process().threads() if threads else []:
        if thread.id in threads:
            yield thread.id, True, Effort(thread.user_time + thread.system_time, free_time(thread.id))
    for child in multiprocessing.active_children():
        with suppress(psutil.Error):  # it has just ended
            process = psutil.Process(child.pid)
            times = process.cpu_times()
            yield process.pid, False, Effort(times.user + times.system, free_time(process.pid))


def free_time(task: int | None = None) -> float:
    """A clock that stops while a thread or process queues for a core; by default this thread.

    Only Linux tells of that. Elsewhere, a busy reader on a crowded machine can pass for a sleeping one.
    """
    queued = 0
    with suppress(OSError):
        queued = int(Path(f"/proc/{task or threading.get_native_id()}/schedstat").read_bytes().split()[1])
    return time.perf_counter() - queued / 1e9
