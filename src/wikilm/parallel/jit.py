"""numba's decorator, with its cache where that can be kept beside the code."""

import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numba

# numba imports scipy.linalg only to see that it is there, which measured 0.3 s in every process. Let it find
# none. Only np.convolve in a kernel would be slower for it.
if (_BLAS := "scipy.linalg.cython_blas") not in sys.modules:
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    import_module("numba.np.arraymath")
    del sys.modules[_BLAS]


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        folder = Path(inspect.getfile(function)).with_name("__pycache__")
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
        # Where it cannot write there, numba would turn to the user's home.
        can_cache = folder.is_dir() and os.access(folder, os.W_OK)
        return numba.njit(nogil=True, cache=can_cache, **options)(function)

    return decorate
