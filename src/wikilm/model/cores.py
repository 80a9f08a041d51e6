"""Make way for other busy programs.

Torch's threads wait for each other hundreds of times a step. When one shares its core, all wait for its
turn there, which is far slower than doing without it.
"""

import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import torch

SECONDS_BETWEEN_LOOKS = 0.5
SLIGHT_USE = 0.35  # of a core; a busy program that shares one with a thread of ours still gets a half


class FreeCores:
    """How many of our cores other programs left alone, between the last two looks."""

    def __init__(self) -> None:
        self._free: int | None = None
        self._looked, self._others = time.monotonic(), _seconds_of_others()

    def __call__(self) -> int | None:
        if (seconds := time.monotonic() - self._looked) >= SECONDS_BETWEEN_LOOKS:
            before, self._looked, self._others = self._others, time.monotonic(), _seconds_of_others()
            if before is not None and self._others is not None:
                self._free = max(
                    len(_our_cores()) - math.ceil((self._others - before) / seconds - SLIGHT_USE), 1
                )
        return self._free


def _our_cores() -> set[int]:
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set(range(os.cpu_count() or 1))


def _seconds_of_others() -> float | None:
    """All that our cores have worked, less this process's part."""
    with suppress(ImportError, OSError):  # a bare image may lack it
        import psutil

        ours = _our_cores()
        cores = (times for number, times in enumerate(psutil.cpu_times(percpu=True)) if number in ours)
        return sum(core.user + core.system for core in cores) - time.process_time()
    return None


free_cores = FreeCores()


@contextmanager
def fair_threads(device: torch.device) -> Iterator[None]:
    """Use no more threads than there are free cores, unless OMP_NUM_THREADS fixes their number."""
    usual = torch.get_num_threads()
    free = None if device.type != "cpu" or os.environ.get("OMP_NUM_THREADS") else free_cores()
    if free is None or free >= usual:
        yield
        return
    torch.set_num_threads(free)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
