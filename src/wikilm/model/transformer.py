"""A small decoder: pre-norm blocks, rotary positions, and attention over a sliding window.

The keys and values of the last CONTEXT tokens are its state. So one cache serves training (as in
Transformer-XL), scoring and generation, and how a text is cut into steps changes no output.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, relu, rms_norm, scaled_dot_product_attention

from wikilm.model.network import Dropout, Masks, Network, State, drop

CONTEXT = 32  # earlier tokens that each layer attends to; the copy head reaches further
HEAD_WIDTH = 32
ROTARY_BASE = 1000


class Transformer(Network):
    """Its width is `embedding`, and `hidden` is that of each feed-forward layer."""

    def new_layers(self) -> tuple[nn.ModuleList, int]:
        width = self.config.embedding
        return nn.ModuleList(Block(width, self.config.hidden) for _ in range(self.config.layers)), width

    def new_state(self, batch: int) -> State:
        shape = batch, 2, _heads(self.config.embedding), CONTEXT, HEAD_WIDTH
        caches = {f"{n}.cache": self.bias.new_zeros(shape) for n in range(self.config.layers)}
        return caches | {"reach": self.bias.new_zeros(batch, dtype=torch.int64)}  # cached tokens that count

    def dropouts(self, time: int, batch: int) -> dict[str, Dropout]:
        output = Dropout("dropout", (batch, self.config.embedding))
        return super().dropouts(time, batch) | {f"{n}.output": output for n in range(self.config.layers)}

    def run_layers(
        self, x: Tensor, starts: Tensor, state: State, masks: Masks, dtype: torch.dtype
    ) -> tuple[Tensor, State]:
        positions = torch.arange(CONTEXT + len(x), device=x.device)
        now = positions[CONTEXT:, None]
        first = torch.where(starts, now, CONTEXT - state["reach"]).cummax(dim=0).values  # of each article
        reach = (now - first).clamp_(max=CONTEXT)  # [time, batch]
        distances = now - positions
        visible = (distances >= 0) & (distances <= reach.T[:, None, :, None])  # [batch, 1, time, positions]
        speeds = ROTARY_BASE ** -torch.linspace(0, 1, HEAD_WIDTH // 2, device=x.device)
        angles = (positions[:, None] * speeds).repeat(1, 2)
        rotation = (
            angles.cos(),
            angles.sin() * (torch.arange(HEAD_WIDTH, device=x.device) - HEAD_WIDTH / 2 + 0.5).sign(),
        )

        after = {"reach": (reach[-1] + 1).clamp_(max=CONTEXT)}
        x = _norm(x)
        for n, block in enumerate(self.layers):
            cache, mask = state[f"{n}.cache"], masks.get(f"{n}.output")
            x, after[f"{n}.cache"] = block(x, cache, visible, rotation, mask, dtype)
        return _norm(x) * 0.3, after


class Block(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        inner = _heads(width) * HEAD_WIDTH
        self.qkv = nn.Linear(width, 3 * inner, bias=False)
        self.mix = nn.Linear(inner, width, bias=False)
        self.up = nn.Linear(width, hidden, bias=False)
        self.down = nn.Linear(hidden, width, bias=False)
        for output in (self.mix, self.down):  # so that a new block passes its input on
            nn.init.zeros_(output.weight)

    def forward(
        self,
        x: Tensor,
        cache: Tensor,
        visible: Tensor,
        rotation: tuple[Tensor, Tensor],
        mask: Tensor | None,
        dtype: torch.dtype,
    ) -> tuple[Tensor, Tensor]:
        def apply(layer: nn.Linear, inputs: Tensor) -> Tensor:
            return linear(inputs.to(dtype), layer.weight.to(dtype)).to(x.dtype)

        # [batch, 3, heads, time, HEAD_WIDTH]
        new = apply(self.qkv, _norm(x)).unflatten(-1, (3, -1, HEAD_WIDTH)).permute(1, 2, 3, 0, 4)
        queries, new = new.split([1, 2], dim=1)
        cache = torch.cat([cache, new], dim=3)  # not yet rotated, so that no position grows without end
        keys, values = cache.unbind(dim=1)
        parts = _rotate(queries.squeeze(1), *rotation), _rotate(keys, *rotation), values
        queries, keys, values = (part.to(dtype) for part in parts)
        attended = scaled_dot_product_attention(queries, keys, values, attn_mask=visible)
        x = x + drop(apply(self.mix, attended.permute(2, 0, 1, 3).flatten(2)), mask)
        x = x + drop(apply(self.down, relu(apply(self.up, _norm(x))).square()), mask)
        return x, cache[..., -CONTEXT:, :]


def _heads(width: int) -> int:
    return -(-width // HEAD_WIDTH)


def _norm(x: Tensor) -> Tensor:
    return rms_norm(x, x.shape[-1:], eps=1e-6)


def _rotate(x: Tensor, cosines: Tensor, sines: Tensor) -> Tensor:
    """Rotary embedding of the last positions: entries i and i + HEAD_WIDTH / 2 rotate together."""
    time = x.shape[-2]
    return x * cosines[-time:] + x.roll(HEAD_WIDTH // 2, dims=-1) * sines[-time:]
