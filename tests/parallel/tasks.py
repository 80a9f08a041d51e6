"""Tasks for the tests of workers, which must be able to import them, and ways to watch processes."""

import os
import time
from pathlib import Path

import psutil

from wikilm.errors import WikilmError

ROOT = Path(__file__).parents[2]
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT)])}


def square_and_process(number):
    return number * number, os.getpid()


def die_once(marker):
    if not marker.exists():
        marker.touch()
        psutil.Process().kill()
    return marker.name


def die(_):
    psutil.Process().kill()


def refuse_or_sleep(refuse):
    if refuse:
        raise WikilmError("a.txt is odd; fix it")
    time.sleep(600)


def report_and_sleep(folder):
    (Path(folder) / str(os.getpid())).touch()
    time.sleep(600)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
