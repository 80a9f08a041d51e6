"""Where a step runs: the processes that share it, number types, threads, memory, and CUDA graphs."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, distributed

from wikilm.errors import WikilmError
from wikilm.model.device import choose_device, fp32_precision
from wikilm.parallel.container import container_limits
from wikilm.training.params import TrainParams
from wikilm.training.sizes import memory_fix

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
EAGER_STEPS = 3  # before a capture, so that cuDNN and the allocator have settled


@dataclass(frozen=True)
class World:
    """This process among those that train together. When it is alone, an exchange does nothing."""

    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        """Whether this is the one process that logs and writes."""
        return self.rank == 0

    def all_reduce(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its sum over the ranks, in one exchange that gives all the same bits."""
        if self.size > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            distributed.all_reduce(flat)
            for tensor, total in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
                tensor.copy_(total.view_as(tensor))

    def total(self, *numbers: float) -> list[float]:
        """The sum of each number over the ranks."""
        if self.size == 1:
            return list(numbers)
        totals = torch.tensor(numbers, dtype=torch.float64, device=self.device)
        distributed.all_reduce(totals)
        return totals.tolist()

    def share(self, streams: int, parts: int) -> list[slice]:
        """The streams of this rank, cut into at most `parts` batches."""
        start, stop = streams * self.rank // self.size, streams * (self.rank + 1) // self.size
        cuts = sorted({start + (stop - start) * part // parts for part in range(parts + 1)})
        return [slice(*ends) for ends in pairwise(cuts)]


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """The type of the large matrix products. Weights, sums and the optimiser always stay in fp32."""
    if precision == "auto":
        if device.type == "cuda" and torch.cuda.get_device_capability(device) >= (7, 0):
            return torch.float16  # cuDNN's persistent LSTM kernel takes no other
        return torch.bfloat16 if device.type == "cpu" and cpu_has_bf16() else torch.float32
    if precision == "fp16" and device.type == "cpu":
        raise WikilmError("train.precision is fp16, which is for GPUs; on a CPU use auto, fp32 or bf16")
    return DTYPES[precision]


def cpu_has_bf16() -> bool:
    """Whether the processor multiplies bf16 itself; emulated, it is slower than fp32."""
    has_instructions = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return (
        has_instructions()
        and torch.backends.mkldnn.is_available()
        and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


@contextmanager
def mixed_precision(device: torch.device, dtype: torch.dtype) -> Iterator[None]:
    """Unless `dtype` is fp32, let the products that stay in fp32 round their inputs where that is faster."""
    backends: Any = torch.backends
    on_cpu = backends.mkldnn.matmul
    before = on_cpu.fp32_precision
    if device.type == "cpu" and dtype == torch.bfloat16:
        on_cpu.fp32_precision = "bf16"
    try:
        with fp32_precision(device, "ieee" if dtype == torch.float32 else "tf32"):
            yield
    finally:
        on_cpu.fp32_precision = before


def gpu_bytes(device: torch.device) -> int | None:
    return torch.cuda.get_device_properties(device).total_memory if device.type == "cuda" else None


def single_process() -> World:
    fit_threads()
    return World(choose_device())


def fit_threads() -> None:
    """Keep within a container's limits. Torch counts the host's cores, and too many threads make it crawl."""
    allowed = min(container_limits(), default=torch.get_num_threads())
    if allowed < torch.get_num_threads() and not os.environ.get("OMP_NUM_THREADS"):
        torch.set_num_threads(allowed)


def synchronize(device: torch.device) -> None:
    """Wait for a GPU to finish what it was given; a clock read before that times only the asking."""
    if device.type in ("cuda", "mps"):
        torch.get_device_module(device).synchronize()


def peak_memory_mb(device: torch.device) -> float:
    """The most that the GPU has held, or on a CPU the process."""
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device) / 1e6
    if device.type == "mps":
        return torch.mps.driver_allocated_memory() / 1e6
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    status = Path("/proc/self/status")  # on Linux getrusage would count the parent's peak too
    if status.exists() and (peak := re.search(r"VmHWM:\s*(\d+) kB", status.read_text())):
        return int(peak[1]) * 1024 / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


@contextmanager
def memory_advice(params: TrainParams, words: int) -> Iterator[None]:
    """Turn running out of memory into advice on what to lower."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        signs = "out of memory", "can't allocate memory", "not enough memory", "alloc_failed", "bad_alloc"
        if not isinstance(error, MemoryError) and not any(sign in str(error).lower() for sign in signs):
            raise
        raise WikilmError(f"training ran out of memory; {memory_fix(params, words)}") from error


def wants_cuda_graph(world: World) -> bool:
    """Graphs serve a single process: capturing the ranks' exchange has not been tried."""
    value = os.environ.get("WIKILM_CUDA_GRAPH", "").strip()
    if value not in ("", "0", "1"):
        raise WikilmError(f"WIKILM_CUDA_GRAPH={value} is neither 0 nor 1; set it to 0 or unset it")
    return value != "0" and world.device.type == "cuda" and world.size == 1


class CudaGraph:
    """Replays a function of fixed shapes and addresses with one launch, in place of thousands.

    It does not keep the function, whose owner keeps it. With that cycle, the garbage collector could free an
    old graph during a capture, and so abort it.
    """

    def __init__(self) -> None:
        self._calls = 0
        self._graph, self._stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def run(self, work: Callable[[], None]) -> None:
        self._calls += 1
        if self._calls <= EAGER_STEPS:
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                work()
            torch.cuda.current_stream().wait_stream(self._stream)
            return
        if self._calls == EAGER_STEPS + 1:
            # Local to this thread, since the reader pins memory meanwhile. A capture runs nothing.
            with torch.cuda.graph(self._graph, stream=self._stream, capture_error_mode="thread_local"):
                work()
        self._graph.replay()
