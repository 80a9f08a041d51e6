"""One script for each stage of dvc.yaml, run as `python -m stages.NAME`."""

import os
import sys
from functools import partial
from pathlib import Path

# DVC runs an experiment in a copy of the project. It, and every process that it starts, must use
# the copy's code and not the installed one.
_SOURCE = str(Path(__file__).resolve().parent.parent / "src")
sys.path.insert(0, _SOURCE)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_SOURCE, os.environ.get("PYTHONPATH")]))

from wikilm.pipeline.fingerprint import digests  # noqa: E402
from wikilm.pipeline.stage import CODE, Stage, run_stage  # noqa: E402
from wikilm.pipeline.stopping import find_dvc  # noqa: E402

__all__ = ["Stage", "run"]

# Both are looked up now, before a stage spends seconds on its imports.
run = partial(run_stage, dvc=find_dvc(), code=digests(CODE))
