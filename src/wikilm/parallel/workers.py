"""Run a task on many items, in local processes or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from wikilm.errors import WikilmError
from wikilm.parallel.container import container_limits

if TYPE_CHECKING:
    from wikilm.parallel.cluster import Cluster
    from wikilm.parallel.processes import Processes

T = TypeVar("T")
R = TypeVar("R")

CALLS_PER_WORKER = 3  # queued ahead, so that one slow item does not idle the other workers


class Idle(list["Processes | Cluster"]):
    """Holds the workers of a finished `run_tasks` for the next one, which spares them a second start."""

    def close(self) -> None:
        while self:
            self.pop().close()


def run_tasks(
    task: Callable[[T], R], items: Iterable[T], idle: Idle | None = None
) -> Generator[R, None, None]:
    """Yield `task(item)` for each item, in order, drawing only a few items ahead.

    The task and the items must pickle, and paths in them must be absolute. A task may run twice, if its
    worker is killed. Close the generator to stop the workers early.
    """
    count, items = worker_count(), iter(items)
    if address := os.environ.get("WIKILM_SCHEDULER", "").strip():
        from wikilm.parallel.cluster import Cluster

        yield from _run_in(idle.pop() if idle else Cluster(address), task, items, idle)
        return
    first = list(islice(items, min(count, 2)))
    alone = len(first) < 2
    items = chain(iter(first), items)
    del first  # items can be large
    if alone:
        yield from map(task, items)
    else:
        from wikilm.parallel.processes import Processes

        yield from _run_in(idle.pop() if idle else Processes(count), task, items, idle)


def _run_in(
    pool: "Processes | Cluster", task: Callable[[T], R], items: Iterator[T], idle: Idle | None
) -> Iterator[R]:
    from wikilm.parallel import calls  # which reads the code, so work on threads is spared it

    pending: deque[Any] = deque()
    with ExitStack() as cleanup:
        cleanup.callback(pool.close)
        for item in items:
            pending.append(pool.submit(calls.pack(task, item)))
            while pending and (pending[0].done() or len(pending) >= CALLS_PER_WORKER * pool.size):
                yield calls.unpack(pool.wait(pending.popleft()))
        while pending:
            yield calls.unpack(pool.wait(pending.popleft()))
        if idle is not None:
            idle.append(pool)
            cleanup.pop_all()


def worker_count() -> int:
    """WIKILM_WORKERS, or else the cores that this process may use."""
    asked = os.environ.get("WIKILM_WORKERS", "").strip()
    if not asked:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return min([cores, *container_limits()])
    if not asked.isdecimal() or int(asked) < 1:
        raise WikilmError(f"WIKILM_WORKERS is {asked!r}; set it to a whole number from 1 up, or unset it")
    return int(asked)


# A process takes as long to start as a dozen shards take to tokenize, and loads its own copy of each
# library. That pays only where threads would be many enough to queue for the GIL, and the job is long.
MOST_THREADS = 4
ITEMS_PER_PROCESS = 12


def run_compiled(task: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
    """Like `run_tasks`, but on threads where neither a cluster is named nor processes would pay."""
    count = worker_count()
    processes_pay = count > MOST_THREADS and len(items) >= ITEMS_PER_PROCESS * count
    if os.environ.get("WIKILM_SCHEDULER", "").strip() or processes_pay or min(count, len(items)) <= 1:
        yield from run_tasks(task, items)
        return
    pool = ThreadPoolExecutor(count)
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(task, item))
            if len(pending) > count + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
