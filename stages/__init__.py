"""One script for each stage of dvc.yaml, run as `python -m stages.NAME`."""

import os
import sys
from pathlib import Path

# A clone of wikilm has no wikilm.lock, and runs its own source. That holds for the temporary copy in which
# DVC runs an experiment too, and for every process that a stage starts.
_ROOT = Path(__file__).resolve().parent.parent
if not (_ROOT / "wikilm.lock").exists():
    sys.path.insert(0, str(_ROOT / "src"))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.path[0], os.environ.get("PYTHONPATH")]))

from wikilm.pipeline.stage import Stage, prepare_stage  # noqa: E402

__all__ = ["Stage", "run"]

run = prepare_stage()
