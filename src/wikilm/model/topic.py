"""What the article is about: a moving average of its rarer words' vectors.

Added to the features, it makes likelier the words that are like those, and that copying cannot offer.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

RARE = -8.0  # a word whose bias, about the log of its frequency, is this low counts by half
FIRST_GAIN = 0.2
MIX_SCALE = 0.1  # the average changes slowly and so repeats its gradient; this slows its matrix down


class Topic(nn.Module):
    def __init__(self, width: int, embedding: int, span: int) -> None:
        super().__init__()
        self._keep = 1 - 1 / span
        self.gain = nn.Parameter(torch.full([embedding], FIRST_GAIN))
        self.mix = nn.Parameter(torch.zeros(embedding, embedding))
        self.gate = nn.Parameter(torch.zeros(width))

    def forward(
        self, outputs: Tensor, words: Tensor, biases: Tensor, starts: Tensor, before: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to add to the features [time, batch, embedding], and the average at the last time."""
        added = torch.cat([before[None], words * ((RARE - biases).sigmoid() * (1 - self._keep))[..., None]])
        articles = torch.cat([torch.zeros_like(starts[:1]), starts]).cumsum(dim=0).T  # [batch, 1 + time]
        times = torch.arange(len(added), dtype=added.dtype, device=added.device)
        fading = (self._keep ** (times[:, None] - times).clamp_(min=0)).tril_()[1:]
        weights = fading * (articles[:, 1:, None] == articles[:, None])
        averages = (weights @ added.transpose(0, 1)).transpose(0, 1)

        topics = layer_norm(averages, averages.shape[-1:], eps=1e-4)
        shift = topics @ (self.mix.T * MIX_SCALE + self.gain.diag())
        return shift * (2 * (outputs @ (self.gate / 3)).sigmoid())[..., None], averages[-1]
