"""Run a task on many items: in threads, in local processes or on a Dask cluster."""

import hashlib
import os
import pickle
import socket
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from wikilm.errors import WikilmError
from wikilm.parallel.cluster import Cluster
from wikilm.parallel.container import container_limits
from wikilm.parallel.processes import Processes

T = TypeVar("T")
R = TypeVar("R")

PACKAGE = Path(__file__).parents[1]
CALLS_PER_WORKER = 3  # queued ahead, so that one slow item does not idle the other workers
# A process takes as long to start as a dozen shards take to tokenize, and loads its own copy of each
# library. That pays only where threads would be many enough to queue for the GIL, and the job is long.
MOST_THREADS = 4
ITEMS_PER_PROCESS = 12


def worker_count() -> int:
    """WIKILM_WORKERS, or else the cores that this process may use."""
    asked = os.environ.get("WIKILM_WORKERS", "").strip()
    if not asked:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return min([cores, *container_limits()])
    if not asked.isdecimal() or int(asked) < 1:
        raise WikilmError(f"WIKILM_WORKERS is {asked!r}; set it to a whole number from 1 up, or unset it")
    return int(asked)


def run_tasks(task: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """Yield `task(item)` for each item, in order, taking only a few items ahead.

    The task and the items must pickle, and paths in them must be absolute. A task may run twice, if a
    worker is killed. Close the generator to stop the workers early.
    """
    count, items = worker_count(), iter(items)
    if address := _scheduler():
        yield from _run_in(Cluster(address), task, items)
        return
    first = list(islice(items, min(count, 2)))
    alone = len(first) < 2
    items = chain(iter(first), items)
    del first  # items can be large
    yield from map(task, items) if alone else _run_in(Processes.reuse(count), task, items)


def run_compiled(task: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
    """Like `run_tasks`, for a task that releases the GIL: on threads, unless processes would be faster."""
    count = worker_count()
    processes_pay = count > MOST_THREADS and len(items) >= ITEMS_PER_PROCESS * count
    if _scheduler() or processes_pay or min(count, len(items)) <= 1:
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


def _scheduler() -> str:
    return os.environ.get("WIKILM_SCHEDULER", "").strip()


def _run_in(pool: Processes | Cluster, task: Callable[[T], R], items: Iterator[T]) -> Iterator[R]:
    pending: deque[Any] = deque()
    with pool:
        for item in items:
            call = partial(_answer, LOADED_CODE, pickle.dumps((task, item)))
            pending.append(pool.submit(pickle.dumps(call)))
            while pending and (pending[0].done() or len(pending) >= CALLS_PER_WORKER * pool.size):
                yield _result(pool.wait(pending.popleft()))
        while pending:
            yield _result(pool.wait(pending.popleft()))


def _code_digest() -> str:
    """A digest of the installed files that a task can run."""
    files = (
        file for folder in ("formats", "corpus", "ngrams") for file in (PACKAGE / folder).rglob("[!.]*.py")
    )
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PACKAGE).as_posix() for path in files):
        digest.update(name.encode() + (PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


# Taken on import: a worker that outlives an edit still runs the code that it loaded.
LOADED_CODE = _code_digest()


def _answer(code: str, call: bytes) -> bytes:
    """Run a task in a worker. Its error goes back as a value, so that none is taken for a lost connection."""
    try:
        if code != LOADED_CODE:
            raise WikilmError(
                f"a worker on {socket.gethostname()} loaded other code than this stage, from {PACKAGE}; "
                "restart any Dask workers in this project's environment, and run again"
            )
        task, item = pickle.loads(call)
        return pickle.dumps((task(item), None))
    except MemoryError:
        return pickle.dumps((None, WikilmError("a worker ran out of memory; lower WIKILM_WORKERS")))
    except (WikilmError, OSError) as error:
        return pickle.dumps((None, error))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def _result(reply: bytes) -> Any:
    result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result
