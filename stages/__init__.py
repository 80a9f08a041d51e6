"""One script for each stage of dvc.yaml, run as `python -m stages.NAME`."""

import gc
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

if sys.argv[0] == "-m":  # a stage is starting
    gc.disable()  # until `run`: collecting takes a quarter of the time of importing torch and MLflow

# DVC runs an experiment in a copy of the project. It, and every process that it starts, must use
# the copy's code and not the installed one.
_SOURCE = str(Path(__file__).resolve().parent.parent / "src")
sys.path.insert(0, _SOURCE)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_SOURCE, os.environ.get("PYTHONPATH")]))

from wikilm.pipeline.stage import Stage, code_of, run_stage  # noqa: E402
from wikilm.pipeline.stopping import find_dvc  # noqa: E402

__all__ = ["Stage", "run"]

# DVC and the code are looked up now, before a stage spends seconds on its imports.
_code = None
with suppress(OSError, KeyError):  # started in another way or place, which `run` deals with
    _code = code_of(sys.orig_argv[-1].removeprefix("stages."))
run = partial(run_stage, dvc=find_dvc(), code=_code)
