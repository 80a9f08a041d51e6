"""A stage stops in good order on SIGTERM, and when the DVC that started it is gone."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

SECONDS_BETWEEN_CHECKS = 0.1


def find_dvc() -> psutil.Process | None:
    """The DVC process that runs this stage, if one does.

    It need not be our parent: bash hands its process over to the stage, but dash and cmd.exe stay between.
    DVC sets DVC_STAGE for what it starts, so it is the nearest ancestor without that.
    """
    if "DVC_STAGE" in os.environ:
        with suppress(psutil.Error):
            ancestor = psutil.Process().parent()
            while ancestor and "DVC_STAGE" in ancestor.environ():
                ancestor = ancestor.parent()
            return ancestor
    return None


@contextmanager
def stopping_with(dvc: psutil.Process | None) -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, and so the end of DVC, after which nobody would keep the result."""
    if dvc and not is_running(dvc):
        raise KeyboardInterrupt
    before = signal.signal(signal.SIGTERM, _interrupt)
    try:
        if dvc:
            threading.Thread(target=_watch, args=(dvc,), daemon=True).start()
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def is_running(process: psutil.Process) -> bool:
    """Unlike psutil's, this is false for a process that has ended but that nobody has waited for."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _watch(dvc: psutil.Process) -> None:
    while is_running(dvc):
        time.sleep(SECONDS_BETWEEN_CHECKS)
    signal.raise_signal(signal.SIGTERM)


def _interrupt(*_: object) -> None:
    # A scheduler signals DVC and the stage at once. The second request must not cut the clean-up short.
    if not isinstance(sys.exception(), KeyboardInterrupt):
        raise KeyboardInterrupt
