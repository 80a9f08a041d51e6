"""Which device runs the network, and why torch cannot use an NVIDIA card that is there."""

import ctypes
import os
import platform
import re
import shutil
import subprocess
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch

from wikilm.errors import WikilmError
from wikilm.parallel.spinning import share_cores
from wikilm.progress import say

OLDEST_DRIVER = {"12": 525, "13": 580}  # for each major version of CUDA
# torch's builds, the newest first: the version of CUDA, and the compute capabilities that it has code for.
BUILDS = {"13.0": (7.5, 12.9), "12.6": (5.0, 9.0)}
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h

_say_once = cache(say)


def choose_device() -> torch.device:
    """The device that WIKILM_DEVICE names, or else an NVIDIA GPU, or else the CPU.

    Apple's GPU has to be named: it keeps a graph for every shape, and each generated token has a new one.
    """
    share_cores(torch.get_num_threads())
    name = os.environ.get("WIKILM_DEVICE", "").strip().lower() or "auto"
    if name == "auto":
        return _default_device()
    if not re.fullmatch(r"cpu|mps|cuda(:(0|[1-9][0-9]?))?", name):
        raise WikilmError(f"WIKILM_DEVICE={name} is not a device; use auto, cpu, cuda, cuda:N or mps")
    device = torch.device(name)
    if reason := _why_unusable(device):
        raise WikilmError(f"WIKILM_DEVICE={name}, but {reason}, or set WIKILM_DEVICE=cpu")
    return device


@contextmanager
def fp32_precision(device: torch.device, precision: str) -> Iterator[None]:
    """On CUDA, compute fp32 products in full ("ieee"), or with the digits of fp16 ("tf32")."""
    backends: Any = torch.backends
    # On some versions of torch, a module of the same name hides the switch `backends.cudnn.rnn`.
    switches = [backends._FP32Precision("cuda", op) for op in ("matmul", "rnn") if device.type == "cuda"]
    before = [(switch, switch.fp32_precision) for switch in switches if switch.fp32_precision != precision]
    for switch, _ in before:
        switch.fp32_precision = precision
    try:
        yield
    finally:
        for switch, value in before:
            switch.fp32_precision = value


def _default_device() -> torch.device:
    seen = torch.cuda.is_available()
    if seen and not _why_unsupported(0):
        return torch.device("cuda")
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if seen or (_has_driver() and not hidden):
        reason = _why_unusable(torch.device("cuda"))
        _say_once(f"warning: the CPU is used and not the NVIDIA GPU, since {reason}")
    return torch.device("cpu")


def _why_unusable(device: torch.device) -> str | None:
    """Why this device cannot be used, and the fix."""
    if device.type == "mps" and not torch.backends.mps.is_available():
        return "this machine has no Apple GPU that torch can use; run on a Mac with Apple silicon"
    if device.type != "cuda":
        return None
    if not torch.cuda.is_available():
        if _has_driver() and (reason := _why_invisible()):
            return reason
        if not torch.backends.cuda.is_built():
            return "no NVIDIA GPU was found and this torch is CPU-only; run on a machine with a GPU"
        return "no NVIDIA GPU was found; check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
    if (device.index or 0) >= (count := torch.cuda.device_count()):
        return f"the last GPU here is cuda:{count - 1}; name one that exists"
    return _why_unsupported(device.index or 0)


@dataclass(frozen=True)
class _Card:
    name: str
    driver: int | None
    capability: float | None


def _has_driver() -> bool:
    return shutil.which("nvidia-smi") is not None


def _why_invisible() -> str | None:
    """Why torch sees no card on a machine with NVIDIA's driver, where the build is to blame."""
    card = _first_card()
    if not torch.backends.cuda.is_built():
        return f"this torch is CPU-only; {_advice(card)}"
    needed = OLDEST_DRIVER.get((torch.version.cuda or "").partition(".")[0], 0)
    if card.driver and card.driver < needed:
        return (
            f"this torch is built for CUDA {torch.version.cuda}, which needs driver {needed}, "
            f"and the {card.name} has driver {card.driver}; {_advice(card)}"
        )
    return None


def _why_unsupported(index: int) -> str | None:
    """Why a card that torch sees would fail with "no kernel image"."""
    if not torch.version.cuda:  # AMD's cards go by the name cuda too
        return None
    with warnings.catch_warnings(action="ignore"):  # torch says the same, at length
        major, minor = torch.cuda.get_device_capability(index)
    code = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    # Machine code (sm) runs on the later cards of its own generation, and PTX (compute) on all later ones.
    if not code or any(
        (int(generation), int(model)) <= (major, minor) and (kind == "compute" or int(generation) == major)
        for kind, generation, model in code
    ):
        return None
    card = _Card(torch.cuda.get_device_name(index), _first_card().driver, major + minor / 10)
    return f"this torch has no code for the {card.name} (compute capability {major}.{minor}); {_advice(card)}"


def _advice(card: _Card) -> str:
    fitting = [cuda for cuda, (low, high) in BUILDS.items() if low <= (card.capability or low) <= high]
    if not fitting:
        return "use another card, since no build of a recent torch supports this one"
    drivers = {cuda: OLDEST_DRIVER[cuda.partition(".")[0]] for cuda in fitting}
    cuda = next((cuda for cuda in fitting if drivers[cuda] <= (card.driver or drivers[cuda])), fitting[-1])
    update = (
        f"update the driver to {drivers[cuda]} or later, and "
        if 0 < (card.driver or 0) < drivers[cuda]
        else ""
    )
    build, version = f"cu{cuda.replace('.', '')}", torch.__version__.partition("+")[0]
    return (
        f"{update}install a CUDA build that fits: "
        f"`pip install torch=={version}+{build} --index-url https://download.pytorch.org/whl/{build}`"
    )


def _first_card() -> _Card:
    name, driver, capability = _query("name"), _query("driver_version"), _query("compute_cap")
    return _Card(
        name or "card",
        int(driver.partition(".")[0]) if re.fullmatch(r"\d+(\.\d+)*", driver) else None,
        float(capability) if re.fullmatch(r"\d+\.\d", capability) else None,
    )


def _query(field: str) -> str:
    """One field a call, since an old driver refuses the whole query if it does not know one."""
    command = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader"]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return answer.stdout.partition("\n")[0].strip()


@cache
def keep_freed_memory() -> None:
    """glibc would return large tensors to the system, and the next ones would fault their pages in."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 1 << 25)  # its largest
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 1 << 30)
