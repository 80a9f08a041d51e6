"""numba's decorator, with its cache where that can be kept beside the code."""

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        folder = Path(inspect.getfile(function)).with_name("__pycache__")
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
        # Where it cannot write there, numba would turn to the user's home.
        can_cache = folder.is_dir() and os.access(folder, os.W_OK)
        return numba.njit(nogil=True, cache=can_cache, **options)(function)

    return decorate
