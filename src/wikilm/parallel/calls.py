"""A task's trip to a worker and back, as bytes, and the check that both ends run the same code."""

import hashlib
import pickle
import socket
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wikilm.errors import WikilmError

PACKAGE = Path(__file__).parents[2]


def code_digest() -> str:
    """Sum up the files that a corpus task can run."""
    files = [file for folder in ("formats", "corpus") for file in (PACKAGE / folder).rglob("[!.]*.py")]
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PACKAGE).as_posix() for path in files):
        digest.update(name.encode() + (PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


# Taken on import: a worker that outlives an edit still runs the code that it loaded.
LOADED_CODE = code_digest()


def pack(task: Callable[[Any], Any], item: Any) -> bytes:
    return LOADED_CODE.encode() + pickle.dumps((task, item))


def answer(call: bytes, before: Callable[[], None] = lambda: None) -> bytes:
    """Run a packed call in a worker, after its imports and `before`. An error goes back as a value."""
    try:
        if not call.startswith(LOADED_CODE.encode()):
            raise WikilmError(
                f"a worker on {socket.gethostname()} loaded other code than this stage, from {PACKAGE}; "
                "run again, after restarting any Dask workers with this project's src on PYTHONPATH"
            )
        task, item = pickle.loads(memoryview(call)[len(LOADED_CODE) :])
        before()
        return pickle.dumps((task(item), None))
    except MemoryError:
        return pickle.dumps((None, WikilmError("a worker ran out of memory; lower WIKILM_WORKERS")))
    except (WikilmError, OSError) as error:
        return pickle.dumps((None, error))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


def unpack(reply: bytes) -> Any:
    result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result
