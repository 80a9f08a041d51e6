"""One training step, the same on every device: fixed shapes on a GPU, and no wait for the host."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.model.catalog import NetworkConfig
from wikilm.model.copying import Memory
from wikilm.model.device import keep_freed_memory
from wikilm.model.network import Masks, Network, build_network
from wikilm.training.batches import PADDING
from wikilm.training.hardware import (
    CudaGraph,
    World,
    choose_dtype,
    mixed_precision,
    wants_cuda_graph,
)
from wikilm.training.loss import LossKernels, Negatives, TrainingLoss
from wikilm.training.optimizer import Adam, RowRMSprop, WhitenedMomentum, dense_optimizer, merge_ids
from wikilm.training.params import TrainParams

FP16_SCALE = 1024.0  # lifts small gradients into the range of fp16
PAIR_LR_SCALE = 0.5  # of the words' learning rate; most pairs are seen once, and would overshoot


def network_config(params: TrainParams, vocabulary: Vocabulary) -> NetworkConfig:
    return params.network(len(vocabulary), vocabulary.end_id)


def unigram_logs(vocabulary: Vocabulary) -> np.ndarray:
    smoothed = vocabulary.counts + 0.5
    return np.log(smoothed / smoothed.sum())


def new_network(params: TrainParams, vocabulary: Vocabulary) -> Network:
    """A network that starts as the unigram model, with the same weights on every device and rank."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(params.seed)
        network = build_network(network_config(params, vocabulary))
    network.bias.detach().copy_(torch.from_numpy(unigram_logs(vocabulary)))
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
class _Touched:
    """The rows of some tables that a step touches, and their gradients."""

    rows: Tensor  # [rows]
    positions: Tensor  # among those, of each id that the step uses
    gradients: dict[str, Tensor]  # by table: [rows, width]


class Trainer:
    """The network and all else that a step changes."""

    def __init__(
        self,
        params: TrainParams,
        vocabulary: Vocabulary,
        world: World,
        graph: bool = True,
        compiled: bool = True,
    ) -> None:
        """With `graph`, the step is a CUDA graph wherever it can be one.

        Without `compiled`, a CPU takes the step as a GPU does.
        """
        device = world.device
        if device.type == "cuda" and device.index is not None:
            torch.cuda.set_device(device)  # streams and graphs are made on the current one
        self.network = new_network(params, vocabulary).to(device)
        self.loss = torch.zeros((), device=device)  # summed over this rank's tokens, until it is cleared
        self.dtype = choose_dtype(params.precision, device)
        self.lap: Callable[[str], None] = lambda phase: None  # the profiler's hook: this phase has ended
        self._kernels, row_optimizer = LossKernels(), RowRMSprop
        if compiled := compiled and device.type == "cpu":
            from wikilm.training import kernels  # numba is slow to import

            self._kernels, row_optimizer = kernels.LOSS_KERNELS, kernels.CompiledRowRMSprop
            keep_freed_memory()
        self._fixed_shapes = not compiled

        self._params, self._world = params, world
        self._parts = world.share(params.streams, params.accumulate)
        self._head = replace(self.network.head, window=params.trained_window)
        self._state = self.network.initial_state(params.streams)
        self._memory = self._new_memory()
        self._dropout = DropoutMasks(params, self.network)
        drawn = len(vocabulary) if params.loss == "full" else params.negatives
        self._negatives = Negatives(vocabulary.counts, drawn, device)
        self._ids = torch.zeros(params.seq_len + 1, params.streams, dtype=torch.int64, device=device)
        self._lr = torch.zeros((), device=device)
        self._scale = FP16_SCALE if self.dtype == torch.float16 else 1.0

        self._dense = dict(self.network.named_parameters())
        decays = {"embedding.weight": params.embedding_decay, "bias": 0.0, "pairs": params.embedding_decay}
        tables = {name: self._dense.pop(name).detach() for name in decays if name in self._dense}
        self._tables = {name: table.view(len(table), -1) for name, table in tables.items()}
        self._row_optimizers = {
            name: row_optimizer(table, decays[name]) for name, table in self._tables.items()
        }
        self._dense_optimizers = [
            dense_optimizer(weight.detach(), params.weight_decay) for weight in self._dense.values()
        ]
        sizes = [weight.numel() for weight in self._dense.values()]
        self._flat_gradient = torch.zeros(sum(sizes), device=device)
        self._gradients = list(map(Tensor.view_as, self._flat_gradient.split(sizes), self._dense.values()))
        self._graph = CudaGraph() if graph and wants_cuda_graph(world) else None

    def widen(self) -> None:
        """Let the copy head look further back from now on."""
        if self._head.window < (window := self._params.last_trained_window):
            self._head, narrow = replace(self._head, window=window), self._memory
            self._memory = self._new_memory()
            for name, tensor in narrow.items():
                self._memory[name][:, -tensor.shape[1] :] = tensor
            self._graph = self._graph and CudaGraph()

    def _new_memory(self) -> Memory:
        memory = self._head.new_memory(self._params.streams, self._head.window)
        if memory and not self._fixed_shapes:  # the compiled copy head takes its products in this type
            memory["keys"] = memory["keys"].to(self.dtype)
        return memory

    def step(self, ids: Tensor, step: int, lr: float) -> None:
        """Learn from ids [seq_len + 1, streams]. The seed and `step` fix every random draw."""
        draws = random.Random(f"{self._params.seed} {step}")
        self._negatives.draw(draws.random())
        self._dropout.draw(draws.getrandbits(63))
        self._ids.copy_(ids)
        self._lr.fill_(lr)
        with mixed_precision(self._world.device, self.dtype):
            if self._graph:
                self._graph.run(self._learn)
            else:
                self._learn()
        for optimizer, gradient in zip(self._dense_optimizers, self._gradients, strict=True):
            if isinstance(optimizer, WhitenedMomentum):
                optimizer.refresh_whitener(gradient, step)
        self.lap("update")

    def _learn(self) -> None:
        ids = self._ids.clamp(min=0)
        touched = [self._touch(torch.cat([ids.flatten(), self._negatives.ids]), "embedding.weight", "bias")]
        if self.network.pairs is not None:
            touched.append(self._touch(self.network.pair_ids(ids[:-1], self._state["previous"]), "pairs"))
            self._state["previous"].copy_(ids[-2])  # of all streams, whichever rank reads them
        self._flat_gradient.zero_()
        for streams in self._parts:
            self._add_gradients(streams, ids[:, streams].contiguous(), *touched)
        # Every rank knows all the step's words, so the touched rows are all that they need exchange.
        gradients = [
            self._flat_gradient,
            *(gradient for part in touched for gradient in part.gradients.values()),
        ]
        self._world.all_reduce(gradients)
        if self.dtype == torch.float16:
            for gradient in gradients:
                gradient.nan_to_num_(0, 0, 0).div_(self._scale)  # zero the gradients that are not finite
        self._update(touched)

    def _touch(self, ids: Tensor, *tables: str) -> _Touched:
        rows, positions = merge_ids(ids.flatten(), self._fixed_shapes)
        gradients = {name: self._lr.new_zeros(len(rows), self._tables[name].shape[1]) for name in tables}
        return _Touched(rows, positions.view_as(ids), gradients)

    def _add_gradients(
        self, streams: slice, ids: Tensor, words: _Touched, pairs: _Touched | None = None
    ) -> None:
        inputs = embedding(ids[:-1], self._head.table).requires_grad_()
        pair_inputs = (
            embedding(pairs.rows[pairs.positions[:, streams]], self._tables["pairs"]) if pairs else None
        )
        state, memory = ({name: kept[name][streams] for name in kept} for kept in (self._state, self._memory))
        outputs, state = self.network.read(
            ids[:-1], inputs, pair_inputs, state, self._dropout.of(streams), self.dtype
        )
        loss = TrainingLoss(
            self._head, outputs.detach(), ids, self._negatives, memory, self.dtype, self._kernels
        )
        real = (self._ids[1:, streams] != PADDING).flatten()
        self.loss += (loss.losses * real).sum()
        self.lap("forward")

        head = loss.gradients(real * (self._scale / self._params.step_tokens))
        of_inputs, *of_dense = torch.autograd.grad(
            outputs, [inputs, *self._dense.values()], head.features.view_as(outputs)
        )
        for total, gradient in zip(self._gradients, of_dense, strict=True):
            total += gradient
        of_tokens, of_negatives = words.positions.split([self._ids.numel(), len(self._negatives.ids)])
        positions = of_tokens.view_as(self._ids)[:, streams]
        vectors, biases = words.gradients["embedding.weight"], words.gradients["bias"][:, 0]
        vectors.index_add_(0, positions[:-1].flatten(), of_inputs.flatten(0, 1))
        vectors.index_add_(0, positions[1:].flatten(), head.target_vectors)
        vectors.index_add_(0, of_negatives, head.negative_vectors)
        biases.index_add_(0, positions[1:].flatten(), head.target_biases)
        biases.index_add_(0, of_negatives, head.negative_biases)
        if pairs:  # a pair's vector is added to its word's, and so has the same gradient
            total = pairs.gradients["pairs"]
            total.index_add_(
                0, pairs.positions[:, streams].flatten(), of_inputs.flatten(0, 1)[:, : total.shape[1]]
            )
        for kept, new in ((self._state, state), (self._memory, memory)):
            for name, tensor in new.items():
                kept[name][streams] = tensor.detach()
        self.lap("backward")

    def _update(self, touched: list[_Touched]) -> None:
        row_lr = self._lr * self._params.embedding_lr_scale
        for part in touched:
            first = torch.searchsorted(part.rows, part.rows) if self._fixed_shapes else slice(None)
            for name, gradient in part.gradients.items():
                self._row_optimizers[name].step(
                    part.rows, gradient[first], row_lr * PAIR_LR_SCALE if name == "pairs" else row_lr
                )

        norm = torch.linalg.vector_norm(self._flat_gradient)
        self._flat_gradient *= (self._params.clip / norm).clamp_(max=1)
        for optimizer, gradient in zip(self._dense_optimizers, self._gradients, strict=True):
            optimizer.step(gradient, self._lr)

    def snapshot(self) -> dict[str, Tensor]:
        """All that a resumed run needs, the same on every rank. All ranks must call this together."""
        shared = self._stream_state()
        mine = slice(self._parts[0].start, self._parts[-1].stop) if self._parts else slice(0)
        for name, tensor in shared.items():
            shared[name] = torch.zeros_like(
                tensor, dtype=torch.float32 if tensor.is_floating_point() else None
            )
            shared[name][mine] = tensor[mine]
        shared["loss"] = self.loss.clone()
        for tensor in shared.values():  # one by one, since ids must not become floats
            self._world.all_reduce([tensor])
        return self._weights_and_optimizers() | shared

    def restore(self, snapshot: Mapping[str, Tensor]) -> None:
        for name, tensor in (self._weights_and_optimizers() | self._stream_state()).items():
            tensor.copy_(snapshot[name].view_as(tensor))  # a stored state may have a leading axis of one
        if self._world.is_main:
            self.loss.copy_(snapshot["loss"])

    def _weights_and_optimizers(self) -> dict[str, Tensor]:
        optimizers: dict[str, RowRMSprop | Adam | WhitenedMomentum] = {
            **self._row_optimizers,
            **dict(zip(self._dense, self._dense_optimizers, strict=True)),
        }
        tensors = {f"network.{name}": tensor for name, tensor in self.network.state_dict().items()}
        for name, optimizer in optimizers.items():
            tensors |= {f"optimizer.{name}.{key}": tensor for key, tensor in optimizer.state.items()}
        return tensors

    def _stream_state(self) -> dict[str, Tensor]:
        return {f"carried.{name}": tensor for name, tensor in (self._state | self._memory).items()}
