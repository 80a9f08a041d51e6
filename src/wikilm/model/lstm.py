"""A stack of LSTMs."""

import warnings

import torch
from torch import Tensor, nn

from wikilm.model.network import Dropout, Masks, Network, State, drop

LONGEST_MEMORY = 100  # words, at the start of training

# cuDNN must copy masked or rounded weights into one buffer, and would say so.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


class LSTM(Network):
    def new_layers(self) -> tuple[nn.ModuleList, int]:
        config = self.config
        # One module a layer: MPS miscomputes dropout inside a stack, and cuDNN's fastest kernel takes one.
        widths = [config.embedding] + [config.hidden] * (config.layers - 1)
        return nn.ModuleList(_new_layer(width, config.hidden) for width in widths), config.hidden

    def new_state(self, batch: int) -> State:
        names = (f"{number}.{part}" for number in range(self.config.layers) for part in "hc")
        return {name: self.bias.new_zeros(batch, self.config.hidden) for name in names}

    def dropouts(self, time: int, batch: int) -> dict[str, Dropout]:
        hidden, layers, masks = self.config.hidden, self.config.layers, super().dropouts(time, batch)
        masks |= {f"{n}.output": Dropout("dropout", (batch, hidden)) for n in range(layers - 1)}
        recurrent = Dropout("weight_dropout", (4 * hidden, hidden), shared=True)
        return masks | {f"{n}.recurrent": recurrent for n in range(layers)}

    def run_layers(
        self, x: Tensor, starts: Tensor, state: State, masks: Masks, dtype: torch.dtype
    ) -> tuple[Tensor, State]:
        after: State = {}
        for n, layer in enumerate(self.layers):
            # Calling the module could neither mask its recurrent weights nor choose their type.
            input_weight, recurrent_weight, *biases = layer.parameters()
            weights = input_weight, drop(recurrent_weight, masks.get(f"{n}.recurrent")), *biases
            y, h, c = torch.lstm(
                x.to(dtype),
                [state[f"{n}.{part}"][None].to(dtype).contiguous() for part in "hc"],
                [weight.to(dtype) for weight in weights],
                has_biases=True,
                num_layers=1,
                dropout=0.0,
                train=torch.is_grad_enabled(),
                bidirectional=False,
                batch_first=False,
            )
            after |= {f"{n}.h": h[0].to(x.dtype), f"{n}.c": c[0].to(x.dtype)}
            x = drop(y.to(x.dtype), masks.get(f"{n}.output"))
        return x, after


def _new_layer(inputs: int, hidden: int) -> nn.LSTM:
    """Chrono initialisation: a quarter of the units start with a long memory, which is slow to learn."""
    layer = nn.LSTM(inputs, hidden)
    input_gate, forget_gate, _, _ = layer.get_parameter("bias_ih_l0").detach().chunk(4)
    spans = torch.empty(hidden // 4).uniform_(1, LONGEST_MEMORY).log()
    forget_gate[: len(spans)] += spans
    input_gate[: len(spans)] -= spans
    return layer
