"""One training step, the same on every device: fixed shapes on a GPU, and no wait for the host."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from wikilm.model.lstm import LSTM
from wikilm.model.network import Masks, Network, NetworkConfig
from wikilm.model.softmax import Negatives, SampledSoftmax, Words
from wikilm.training.batches import PADDING
from wikilm.training.distributed import Ranks
from wikilm.training.hardware import CudaGraph, choose_dtype, tensor_cores
from wikilm.training.optimizer import Adam, RowRMSprop, WhitenedMomentum, merge_ids
from wikilm.training.params import TrainParams

FP16_SCALE = 1024.0  # lifts small gradients into the range of fp16


def new_network(params: TrainParams, counts: np.ndarray) -> Network:
    """A network that starts as the unigram model, with the same weights on every device and rank."""
    config = NetworkConfig(len(counts), params.hidden, params.embedding or params.hidden, params.layers)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(params.seed)
        network = LSTM(config)
    smoothed = counts + 0.5
    network.bias.detach().copy_(torch.from_numpy(np.log(smoothed / smoothed.sum())))
    return network


class DropoutMasks:
    """Masks for all the streams at once, so that how a step is cut up does not change what it drops.

    They are redrawn in place, since a CUDA graph reads fixed addresses.
    """

    def __init__(self, params: TrainParams, network: Network) -> None:
        self._generator = torch.Generator("cpu" if network.device.type == "meta" else network.device)
        self._masks = {
            name: (torch.ones(wanted.shape, device=network.device), rate, wanted.shared)
            for name, wanted in network.dropouts(params.seq_len, params.streams).items()
            if (rate := getattr(params, wanted.rate))
        }

    def draw(self, seed: int) -> None:
        self._generator.manual_seed(seed)
        for mask, rate, _ in self._masks.values():
            mask.uniform_(generator=self._generator).ge_(rate).div_(1 - rate)

    def of(self, streams: slice) -> Masks:
        return {
            name: mask if shared else mask[..., streams, :] for name, (mask, _, shared) in self._masks.items()
        }


@dataclass(frozen=True)
class _RowGradients:
    """The gradient of the rows that a step touches, and where each word of the step adds its part."""

    rows: Tensor  # [rows]
    vectors: Tensor  # [rows, embedding]
    biases: Tensor  # [rows]
    token_places: Tensor  # [seq_len + 1, streams]
    negative_places: Tensor  # [negatives]


class Trainer:
    """The network and all else that a step changes."""

    def __init__(self, params: TrainParams, counts: np.ndarray, ranks: Ranks, graph: bool = False) -> None:
        device = ranks.device
        if device.type == "cuda" and device.index is not None:
            torch.cuda.set_device(device)  # streams and graphs are made on the current one
        self.network = new_network(params, counts).to(device)
        self.loss = torch.zeros((), device=device)  # summed over this rank's tokens, until it is cleared
        self.dtype = choose_dtype(params.precision, device)
        self.fixed_shapes = device.type != "cpu"
        self.lap: Callable[[str], None] = lambda phase: None  # the profiler's hook: this phase has ended

        self._params, self._ranks = params, ranks
        self._parts = ranks.share(params.streams, params.accumulate)
        self._carried = self.network.initial_state(params.streams)
        self._dropout = DropoutMasks(params, self.network)
        drawn = len(counts) if params.loss == "full" else params.negatives
        self._negatives = Negatives(counts, drawn, device)
        self._ids = torch.zeros(params.seq_len + 1, params.streams, dtype=torch.int64, device=device)
        self._lr = torch.zeros((), device=device)
        self._scale = FP16_SCALE if self.dtype == torch.float16 else 1.0

        self._table, self._bias = self.network.embedding.weight.detach(), self.network.bias.detach()
        self._table_optimizer = RowRMSprop(self._table, params.embedding_decay)
        self._bias_optimizer = RowRMSprop(self._bias[:, None], decay=0.0)
        tied = "embedding.weight", "bias"
        self._dense = {name: weight for name, weight in self.network.named_parameters() if name not in tied}
        self._dense_optimizers = [
            WhitenedMomentum(weight.detach(), params.weight_decay)
            if weight.dim() == 2
            else Adam(weight.detach())
            for weight in self._dense.values()
        ]
        sizes = [weight.numel() for weight in self._dense.values()]
        self._flat_gradient = torch.zeros(sum(sizes), device=device)
        self._gradients = list(map(Tensor.view_as, self._flat_gradient.split(sizes), self._dense.values()))
        self._run = CudaGraph(self._learn) if graph else self._learn

    def step(self, ids: Tensor, step: int, lr: float) -> None:
        """Learn from ids [seq_len + 1, streams]. The seed and `step` fix every random draw."""
        chance = random.Random(f"{self._params.seed} {step}")
        self._negatives.draw(chance.random())
        self._dropout.draw(chance.getrandbits(63))
        self._ids.copy_(ids)
        self._lr.fill_(lr)
        with tensor_cores(allowed=self.dtype != torch.float32):
            self._run()
        for optimizer, gradient in zip(self._dense_optimizers, self._gradients, strict=True):
            if isinstance(optimizer, WhitenedMomentum):
                optimizer.observe(gradient, step)
        self.lap("update")

    def _learn(self) -> None:
        ids = self._ids.clamp(min=0)
        rows, places = merge_ids(torch.cat([ids.flatten(), self._negatives.ids]), self.fixed_shapes)
        gradients = _RowGradients(
            rows=rows,
            vectors=self._table.new_zeros(len(rows), self._table.shape[1]),
            biases=self._table.new_zeros(len(rows)),
            token_places=places[: ids.numel()].view_as(ids),
            negative_places=places[ids.numel() :],
        )
        self._flat_gradient.zero_()
        negatives = self.network.head.words(self._negatives.ids, self._negatives)
        for streams in self._parts:
            self._add_gradients(streams, ids[:, streams].contiguous(), negatives, gradients)
        # Every rank knows all the step's words, so the touched rows are all that they need exchange.
        self._ranks.add_up([self._flat_gradient, gradients.vectors, gradients.biases])
        self._update(gradients)

    def _add_gradients(self, streams: slice, ids: Tensor, negatives: Words, into: _RowGradients) -> None:
        batch = ids.shape[1]
        words = self.network.head.words(ids.flatten(), self._negatives)
        targets = Words(words.ids[batch:], words.vectors[batch:], words.biases[batch:])
        inputs = words.vectors[:-batch].view(-1, batch, self._table.shape[1]).detach().requires_grad_()
        state = {name: tensor[streams] for name, tensor in self._carried.items()}
        features, state = self.network.read(inputs, state, self._dropout.of(streams), self.dtype)
        softmax = SampledSoftmax(features.detach().flatten(0, 1), targets, negatives, self.dtype)
        real = (self._ids[1:, streams] != PADDING).flatten()
        self.loss += (softmax.losses * real).sum()
        self.lap("forward")

        head = softmax.gradients(real * (self._scale / self._params.step_tokens))
        of_inputs, *of_dense = torch.autograd.grad(
            features, [inputs, *self._dense.values()], head.features.view_as(features)
        )
        for total, gradient in zip(self._gradients, of_dense, strict=True):
            total += gradient
        places = into.token_places[:, streams].flatten()
        into.vectors.index_add_(0, places[:-batch], of_inputs.flatten(0, 1))
        into.vectors.index_add_(0, places[batch:], head.target_vectors)
        into.vectors.index_add_(0, into.negative_places, head.negative_vectors)
        into.biases.index_add_(0, places[batch:], head.target_biases)
        into.biases.index_add_(0, into.negative_places, head.negative_biases)
        for name, tensor in state.items():
            self._carried[name][streams] = tensor.detach()
        self.lap("backward")

    def _update(self, gradients: _RowGradients) -> None:
        rows, vectors, biases = gradients.rows, gradients.vectors, gradients.biases[:, None]
        if self.dtype == torch.float16:
            for gradient in (self._flat_gradient, vectors, biases):
                gradient.nan_to_num_(0, 0, 0).div_(self._scale)  # what overflowed sits this step out
        if self.fixed_shapes:
            first = torch.searchsorted(rows, rows)
            vectors, biases = vectors.index_select(0, first), biases.index_select(0, first)
        row_lr = self._lr * self._params.embedding_lr_scale
        self._table_optimizer.step(rows, vectors, row_lr)
        self._bias_optimizer.step(rows, biases, row_lr)

        norm = torch.linalg.vector_norm(self._flat_gradient)
        self._flat_gradient *= (self._params.clip / norm).clamp_(max=1)
        for optimizer, gradient in zip(self._dense_optimizers, self._gradients, strict=True):
            optimizer.step(gradient, self._lr)

    def snapshot(self) -> dict[str, Tensor]:
        """All that a resumed run needs, the same on every rank. All ranks must call this together."""
        shared = self._of_streams()
        mine = slice(self._parts[0].start, self._parts[-1].stop) if self._parts else slice(0)
        for name, tensor in shared.items():
            shared[name] = torch.zeros_like(tensor)
            shared[name][mine] = tensor[mine]
        shared["loss"] = self.loss.clone()
        self._ranks.add_up(list(shared.values()))
        return self._learnt() | shared

    def restore(self, snapshot: Mapping[str, Tensor]) -> None:
        for name, tensor in (self._learnt() | self._of_streams()).items():
            tensor.copy_(snapshot[name].view_as(tensor))  # a stored state may have a leading axis of one
        if self._ranks.leads:
            self.loss.copy_(snapshot["loss"])

    def _learnt(self) -> dict[str, Tensor]:
        optimizers: dict[str, RowRMSprop | Adam | WhitenedMomentum] = {
            "embedding.weight": self._table_optimizer,
            "bias": self._bias_optimizer,
            **dict(zip(self._dense, self._dense_optimizers, strict=True)),
        }
        tensors = {f"network.{name}": tensor for name, tensor in self.network.state_dict().items()}
        for name, optimizer in optimizers.items():
            tensors |= {f"optimizer.{name}.{key}": tensor for key, tensor in optimizer.state.items()}
        return tensors

    def _of_streams(self) -> dict[str, Tensor]:
        return {f"carried.{name}": tensor for name, tensor in self._carried.items()}
