"""Local worker processes that are replaced when killed, and never outlive their parent.

The standard pools and loky's share one pipe among their workers, and hang if one is killed halfway
through its reply. Here each worker has its own pipe, and a thread in the parent that talks to it.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, ClassVar

from wikilm.errors import WikilmError
from wikilm.parallel.imports import spare_arrow_pandas
from wikilm.progress import say

ATTEMPTS = 3
# What a worker starts with, unless the user has set it.
ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # or importing NumPy starts a thread for each core, in each worker
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # huge pages speed up the random reads of bz2 and hash tables
}


class Processes:
    """Runs pickled calls. After a job that ended well the workers stay, which spares the next their start."""

    _idle: ClassVar[list["Processes"]] = []

    @classmethod
    def reuse(cls, size: int) -> "Processes":
        while cls._idle:
            if (pool := cls._idle.pop()).size == size:
                return pool
            pool._close()
        return cls(size)

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, tuple[BaseProcess, Any]] = {}  # each thread's process and pipe
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self._close()
        else:
            self._idle.append(self)

    def submit(self, call: bytes) -> Future[bytes]:
        return self._threads.submit(self._ask, call)

    def wait(self, future: Future[bytes]) -> bytes:
        return future.result()

    def _close(self) -> None:
        with self._lock:
            self._closed = True
            for process, _ in self._workers.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process, pipe in self._workers.values():
            process.join()
            pipe.close()

    def _ask(self, call: bytes) -> bytes:
        for attempt in range(ATTEMPTS):
            process, pipe = self._own_worker(retry=attempt > 0)
            with suppress(EOFError, OSError):
                pipe.send_bytes(call)
                return pipe.recv_bytes()
            with self._lock:
                process.kill()
                process.join()
                pipe.close()
                del self._workers[threading.get_ident()]
        raise WikilmError(
            f"a worker died {ATTEMPTS} times on the same shard (exit code {process.exitcode}); "
            "if memory ran out, lower WIKILM_WORKERS and run again"
        )

    def _own_worker(self, retry: bool) -> tuple[BaseProcess, Any]:
        with self._lock:
            if self._closed:
                raise WikilmError("the workers were stopped; run again")
            if retry:
                say("a worker died; starting another on its shard")
            if threading.get_ident() not in self._workers:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                _start(process)
                theirs.close()
                self._workers[threading.get_ident()] = process, ours
            return self._workers[threading.get_ident()]


def _start(process: BaseProcess) -> None:
    if hasattr(signal, "pthread_sigmask"):  # the worker inherits the mask, so Ctrl-C cannot spoil its start
        resource_tracker.ensure_running()  # or `start` would, and that clears the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    added = {name: value for name, value in ENVIRONMENT.items() if name not in os.environ}
    os.environ.update(added)  # multiprocessing has no other way to pass them
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")  # or it imports ours
    try:
        process.start()
    finally:
        sys.modules["__main__"] = script
        for name in added:
            del os.environ[name]


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    spare_arrow_pandas()
    with suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(pickle.loads(pipe.recv_bytes())())


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
