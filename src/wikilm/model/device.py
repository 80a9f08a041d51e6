"""Which device runs the network."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch

from wikilm.errors import WikilmError
from wikilm.model import nvidia
from wikilm.progress import say

_say_once = cache(say)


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
    seen = torch.cuda.is_available()
    if seen and not nvidia.why_unfit(0):
        return torch.device("cuda")
    if torch.backends.mps.is_available():
        return torch.device("mps")
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if seen or (nvidia.has_driver() and not hidden):
        _say_once(f"warning: the CPU is used and not the NVIDIA GPU, since {_fault(torch.device('cuda'))}")
    return torch.device("cpu")


def _fault(device: torch.device) -> str | None:
    """Why this device cannot be used, and the cure."""
    if device.type == "mps" and not torch.backends.mps.is_available():
        return "this machine has no Apple GPU that torch can use; run on a Mac with Apple silicon"
    if device.type != "cuda":
        return None
    if not torch.cuda.is_available():
        if nvidia.has_driver() and (fault := nvidia.why_unseen()):
            return fault
        if not torch.backends.cuda.is_built():
            return "no NVIDIA GPU was found and this torch is CPU-only; run on a machine with a GPU"
        return "no NVIDIA GPU was found; check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
    if (device.index or 0) >= (count := torch.cuda.device_count()):
        return f"the last GPU here is cuda:{count - 1}; name one that exists"
    return nvidia.why_unfit(device.index or 0)
