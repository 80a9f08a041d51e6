"""What a run records about how it came to be: params, code, libraries and hardware."""

import os
import platform
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import psutil
import torch

from wikilm.pipeline.freshness import Blocks, Snapshot

LIBRARIES = ("torch", "numpy", "pyarrow", "numba", "mlflow", "dvc")


def params_as_run(current: Blocks) -> Blocks:
    """The params that made the outputs at hand, with the defaults of those that were not written down."""
    recorded = Snapshot.of().params_as_run()
    return {block: values | recorded.get(block, {}) for block, values in current.items()}


def code_tags() -> dict[str, str]:
    tags = {"dvc.exp_name": os.environ.get("DVC_EXP_NAME", "")}
    with suppress(OSError):
        head = subprocess.run(["git", "rev-parse", "--verify", "-q", "HEAD"], capture_output=True, text=True)
        tags["mlflow.source.git.commit"] = os.environ.get("DVC_EXP_BASELINE_REV") or head.stdout.strip()
    return {name: value for name, value in tags.items() if value}


def machine_tags(device: torch.device) -> dict[str, str]:
    return {
        "version.python": platform.python_version(),
        **{f"version.{library}": version(library) for library in LIBRARIES},
        "hardware.system": platform.platform(),
        "hardware.cpu": _processor(),
        "hardware.threads": str(torch.get_num_threads()),
        "hardware.processes": os.environ.get("WIKILM_PROCESSES", "1"),
        "hardware.memory_gb": f"{psutil.virtual_memory().total / 2**30:.0f}",
        "hardware.device": torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
    }


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
