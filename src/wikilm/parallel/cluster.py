"""Workers on a `dask.distributed` cluster that shares our file system."""

import logging
import pickle
import time
import uuid
import warnings
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from wikilm.errors import WikilmError
from wikilm.progress import say

SECONDS_TO_CONNECT = 10
SECONDS_TO_REPLY = 30
SECONDS_WITHOUT_WORKERS = 60  # long enough for a batch system to start or replace them
SECONDS_BETWEEN_NOTICES = 60
SECONDS_FOR_A_SHARD = 1800  # one takes seconds, or a few minutes at the most


class Cluster:
    def __init__(self, address: str) -> None:
        import asyncio

        try:
            import distributed
        except ImportError as error:
            raise WikilmError(
                "WIKILM_SCHEDULER needs Dask; `pip install 'dask[distributed]'`, or unset it"
            ) from error
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)  # we word the errors ourselves
        warnings.filterwarnings("ignore", "Sending large graph")  # a batch of pages may pass its 10 MB
        self._address = address
        try:
            distributed.comm.get_address_host_port(address)
        except (ValueError, NotImplementedError) as error:
            raise self._error("that is no address", "write it as tcp://HOST:PORT, or unset it") from error
        try:
            asyncio.run(asyncio.wait_for(_greet(address), SECONDS_TO_CONNECT))
            self._client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except Exception as error:  # whatever else listens there can cause any error
            raise self._error("no Dask scheduler answers there", "start one, or unset it") from error
        self.size = 1
        self._counted = self._seen_workers = time.monotonic()
        self._count_workers()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # the scheduler may be frozen
            self._client.close(timeout=SECONDS_TO_CONNECT)

    def submit(self, call: bytes) -> Any:
        # A nested function travels by value, so the scheduler needs no wikilm.
        def answer(call: bytes) -> bytes | str:
            try:
                run = pickle.loads(call)
            except (ImportError, AttributeError) as error:
                return str(error)
            return run()

        if self._client.status != "running":
            raise self._lost()
        return self._client.submit(answer, call, key=f"wikilm-{uuid.uuid4().hex}")

    def wait(self, future: Any) -> bytes:
        from distributed import KilledWorker

        started = noticed = time.monotonic()
        while True:
            if time.monotonic() - self._counted >= 1:
                self._count_workers()
            try:
                reply = future.result(timeout=1)
            except TimeoutError:
                if time.monotonic() - noticed >= SECONDS_BETWEEN_NOTICES:
                    noticed = time.monotonic()
                    self._notice_delay(future, noticed - started)
                continue
            except KilledWorker as error:
                raise self._error("workers keep dying on the same shard", "give them more memory") from error
            except (CancelledError, OSError) as error:
                raise self._lost() from error
            if isinstance(reply, str):
                raise self._error(
                    f"a worker lacks this version of wikilm ({reply})",
                    "start the workers in this project's environment",
                )
            return reply

    def _count_workers(self) -> None:
        """A worker that is short of memory pauses, and starts no task until it has less in use."""
        threads, now = sum(self._ask("ncores_running").values()), time.monotonic()
        if threads:
            self._seen_workers = now
        elif self._seen_workers == self._counted:
            why = "that are paused for lack of memory, at" if self._ask("ncores") else "to join"
            say(f"waiting for Dask workers {why} {self._address}")
        elif now - self._seen_workers > SECONDS_WITHOUT_WORKERS:
            if self._ask("ncores"):
                raise self._error(
                    f"every worker has been paused for lack of memory for {SECONDS_WITHOUT_WORKERS} s",
                    "restart them with a higher --memory-limit and run again; finished shards are kept",
                )
            raise self._error(
                f"the cluster has had no workers for {SECONDS_WITHOUT_WORKERS} s",
                f"start some with `dask worker {self._address}` and run again",
            )
        self.size, self._counted = max(threads, 1), now

    def _notice_delay(self, future: Any, seconds: float) -> None:
        holders = [worker for worker, keys in self._ask("processing").items() if future.key in keys]
        if holders:
            cause = f"the worker {holders[0]} has not finished one shard in {seconds:.0f} s"
        else:
            cause = f"no worker has been free to take the next shard in {seconds:.0f} s"
        if seconds >= SECONDS_FOR_A_SHARD:
            raise self._error(cause, "restart the workers and run again; finished shards are kept")
        say(f"warning: {cause}; if a worker hangs, end it, and Dask gives its shards to another")

    def _ask(self, question: str) -> dict[str, Any]:
        """The scheduler's answer for each worker."""
        client = self._client
        if client.status != "running":
            raise self._lost()
        try:
            return client.sync(getattr(client.scheduler, question), callback_timeout=SECONDS_TO_REPLY)
        except (CancelledError, OSError) as error:
            raise self._lost() from error

    def _lost(self) -> WikilmError:
        return self._error("the scheduler went away", "start it and run again; finished shards are kept")

    def _error(self, cause: str, fix: str) -> WikilmError:
        return WikilmError(f"WIKILM_SCHEDULER={self._address}: {cause}; {fix}")


async def _greet(address: str) -> None:
    """A client would wait for ever, whatever its timeout, on a port that is open but silent."""
    import distributed

    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as scheduler:
        await scheduler.ncores()
