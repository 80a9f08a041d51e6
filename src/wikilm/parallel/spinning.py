"""Stop OpenMP's threads from spinning while other programs need the cores.

Torch's threads wait for each other hundreds of times a step. If one has lost its core, the others spin until
it is back, and a run takes ten times as long. Using fewer threads could change the result's bytes. But GNU
OpenMP sleeps in place of spinning when it has more threads than there are cores, so we give it idle ones.
"""

import ctypes
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

SECONDS_BETWEEN_CHECKS = 0.5
SLIGHT_USE = 0.35  # of a core; a busy program that shares one with a thread of ours still gets a half


@cache
def share_cores(threads: int) -> None:
    """Watch the machine from now on, for a process that computes on this many threads."""
    if sys.platform == "linux" and threads > 1:
        threading.Thread(target=_watch, args=(threads,), daemon=True).start()


def _watch(threads: int) -> None:
    with suppress(ImportError, OSError):  # a bare image may lack psutil, and torch may use another OpenMP
        openmp, cores = ctypes.CDLL("libgomp.so.1", os.RTLD_NOLOAD), os.sched_getaffinity(0)
        crowded = (use > len(cores) - threads + SLIGHT_USE for use in _use_by_others(cores))

        def idle_while_crowded() -> None:
            """OpenMP keeps the threads of a parallel region until the thread that started it ends."""
            openmp.GOMP_parallel(ctypes.CDLL(None).getpid, None, len(cores) + 1, 0)
            all(crowded)

        while any(crowded):
            (owner := threading.Thread(target=idle_while_crowded, daemon=True)).start()
            owner.join()


def _use_by_others(cores: set[int]) -> Iterator[float]:
    """Every so often, how many of these cores other processes have kept busy."""
    import psutil

    def seconds() -> float:
        times = (core for number, core in enumerate(psutil.cpu_times(percpu=True)) if number in cores)
        return sum(core.user + core.nice + core.system for core in times) - time.process_time()

    while True:
        before, started = seconds(), time.monotonic()
        time.sleep(SECONDS_BETWEEN_CHECKS)
        yield (seconds() - before) / (time.monotonic() - started)
