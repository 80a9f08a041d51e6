"""Which device runs the network."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from wikilm.errors import WikilmError
from wikilm.runtime.progress import say

_REINSTALL = "install a CUDA build of torch (see https://pytorch.org/get-started)"


def choose_device() -> torch.device:
    """The device that WIKILM_DEVICE names, or else the fastest one there is."""
    name = os.environ.get("WIKILM_DEVICE", "").strip().lower() or "auto"
    if name == "auto":
        return _fastest()
    if not re.fullmatch(r"cpu|mps|cuda(:(0|[1-9][0-9]?))?", name):
        raise WikilmError(f"WIKILM_DEVICE={name} is not a device; use auto, cpu, cuda, cuda:N or mps")
    device = torch.device(name)
    if fault := _fault(device):
        raise WikilmError(f"WIKILM_DEVICE={name}, but {fault}, or set WIKILM_DEVICE=cpu")
    return device


@contextmanager
def fp32_precision(device: torch.device, precision: str) -> Iterator[None]:
    """On CUDA, compute fp32 products in full ("ieee"), or with the digits of fp16 ("tf32")."""
    backends: Any = torch.backends
    switches = [backends.cuda.matmul, backends.cudnn.rnn] if device.type == "cuda" else []
    before = [(switch, switch.fp32_precision) for switch in switches if switch.fp32_precision != precision]
    for switch, _ in before:
        switch.fp32_precision = precision
    try:
        yield
    finally:
        for switch, value in before:
            switch.fp32_precision = value


def _fastest() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    if torch.backends.mps.is_available():
        return torch.device("mps")
    if _has_nvidia_driver() and not torch.backends.cuda.is_built():
        say(f"warning: this machine has an NVIDIA driver but a CPU-only torch; to use its GPU, {_REINSTALL}")
    return torch.device("cpu")


def _fault(device: torch.device) -> str | None:
    """Why this device cannot be used, and the cure."""
    if device.type == "mps" and not torch.backends.mps.is_available():
        return "this machine has no Apple GPU that torch can use; run on a Mac with Apple silicon"
    if device.type != "cuda":
        return None
    if not torch.backends.cuda.is_built():
        if _has_nvidia_driver():
            return f"this torch is CPU-only; {_REINSTALL}"
        return "no NVIDIA GPU was found and this torch is CPU-only; run on a machine with a GPU"
    count = torch.cuda.device_count()
    if count == 0:
        return "no NVIDIA GPU was found; check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
    if (device.index or 0) >= count:
        return f"the last GPU here is cuda:{count - 1}; name one that exists"
    return None


def _has_nvidia_driver() -> bool:
    return shutil.which("nvidia-smi") is not None
