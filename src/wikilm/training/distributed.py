"""This process's place among those that train together. Alone, every exchange does nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, distributed


@dataclass(frozen=True)
class Ranks:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one process that logs and writes."""
        return self.rank == 0

    def add_up(self, tensors: Sequence[Tensor]) -> None:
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
