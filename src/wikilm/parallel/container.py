"""How many workers or threads a container leaves room for; the host's count of cores does not tell."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

WORKER_MEMORY = 400 << 20  # bytes to allow for each


def container_limits(root: Path = Path("/")) -> Iterator[int]:
    """The numbers of workers that the CPU and memory limits of our cgroups, v1 or v2, leave room for."""
    for folder in _cgroups(root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = (int(word) for name in names for word in (folder / name).read_text().split())
                if quota > 0:
                    yield math.ceil(quota / period)
    yield from (max(1, limit // WORKER_MEMORY) for limit in memory_limits(root))


def memory_limits(root: Path = Path("/")) -> Iterator[int]:
    """The bytes that each of our cgroups allows."""
    for folder in _cgroups(root):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                yield int((folder / name).read_text())


def _cgroups(root: Path) -> Iterator[Path]:
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            own = Path(group.lstrip("/"))
            for level in (own, *own.parents):  # a parent's limit binds its children
                yield root / "sys/fs/cgroup" / controllers / level
