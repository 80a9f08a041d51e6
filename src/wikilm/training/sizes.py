"""Whether a training fits in memory, estimated before any is taken. This imports no torch."""

import os
from contextlib import suppress
from dataclasses import replace

from wikilm.errors import WikilmError
from wikilm.model.catalog import PAIR_WIDTH
from wikilm.parallel.container import memory_limits
from wikilm.training.params import TrainParams

GPU_COPY_TENSORS = 9  # of [batch, time, window], which autograd holds at once for the copy head
SIZES = (
    "hidden",
    "embedding",
    "layers",
    "batch",
    "seq_len",
    "accumulate",
    "negatives",
    "loss",
    "pair_bits",
    "copy_train_window",
)


def needed_bytes(params: TrainParams, words: int, gpu: bool = False) -> int:
    """On the low side, so that nothing that would fit is refused."""
    config = params.network(words)
    hidden, embedding, layers = config.hidden, config.embedding, config.layers
    tables = words * embedding + config.pairs * min(PAIR_WIDTH, embedding)
    matrices = layers * (2 * hidden**2 + 2 * hidden * embedding)
    scored = words if params.loss == "full" else min(params.negatives, words)
    positions = params.last_trained_window and params.last_trained_window + params.seq_len
    of_a_token = (
        layers * 2 * hidden + 4 * embedding + 2 * scored + positions * (GPU_COPY_TENSORS if gpu else 1)
    )
    of_a_stream = 8 * params.seq_len + layers * hidden + 32 * params.last_trained_window
    numbers = 2 * tables + 4 * matrices + params.batch * params.seq_len * of_a_token
    return 4 * (numbers + params.streams * of_a_stream)


def memory_fix(params: TrainParams, words: int) -> str:
    """Name the size that costs the most beyond its default."""
    default = TrainParams()
    needs = {name: needed_bytes(replace(params, **{name: getattr(default, name)}), words) for name in SIZES}
    name = min(needs, key=needs.__getitem__)
    if name == "batch" or needs[name] >= needed_bytes(params, words):
        return (
            f"halve train.batch ({params.batch:,}) and double train.accumulate, which keeps the checkpoints; "
            "or lower vocab.max_words"
        )
    if name == "loss":
        return "set train.loss to sampled"
    return f"lower train.{name} ({getattr(params, name):,})"


def check_memory(params: TrainParams, words: int, gpu_bytes: int | None = None) -> None:
    """Without a GPU's bytes, the limit is this machine's memory."""
    available, needed = gpu_bytes or machine_bytes(), needed_bytes(params, words, bool(gpu_bytes))
    if available and needed > available:
        raise WikilmError(
            f"training needs at least {needed / 1e9:,.1f} GB of memory, and has {available / 1e9:,.1f} GB; "
            + memory_fix(params, words)
        )


def machine_bytes() -> int | None:
    limits = list(memory_limits())
    with suppress(ImportError):  # Windows has neither, and is left to find out by trying
        import resource

        limits += [
            os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
            resource.getrlimit(resource.RLIMIT_AS)[0],
        ]
    return min((limit for limit in limits if limit > 0), default=None)
