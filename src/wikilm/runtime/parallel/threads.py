"""Run tasks that spend their time outside the GIL, in compiled code, NumPy or Arrow."""

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from wikilm.runtime.parallel.workers import run_tasks, worker_count

T = TypeVar("T")
R = TypeVar("R")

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
