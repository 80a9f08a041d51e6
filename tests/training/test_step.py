import gc
import weakref
from dataclasses import replace
from itertools import product
from unittest.mock import MagicMock

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from torch.utils._python_dispatch import TorchDispatchMode

from tests.model.toys import obvious_distribution
from tests.training.corpora import COPYING, KINDS, SMALL, WORDS, vocabulary_of
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID
from wikilm.errors import WikilmError
from wikilm.training import hardware
from wikilm.training.batches import PADDING
from wikilm.training.hardware import World
from wikilm.training.loss import SOFTMAX_WEIGHT
from wikilm.training.step import DropoutMasks, Trainer, new_network

CPU = torch.device("cpu")
VOCABULARY = vocabulary_of(1000 // np.arange(1, WORDS + 1))
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
UNDROPPED = replace(SMALL, dropout=0, input_dropout=0, word_dropout=0, weight_dropout=0)


def batch(params, step=0):
    shape = params.seq_len + 1, params.streams
    return torch.randint(WORDS, shape, generator=torch.Generator().manual_seed(step))


def after_steps(params, compiled=True):
    trainer = Trainer(params, VOCABULARY, World(CPU), compiled=compiled)
    for step in range(4):
        trainer.step(batch(params, step), step, 0.01)
    return {name: tensor for name, tensor in trainer.snapshot().items() if "optimizer" not in name}


@each_kind
def test_accumulation_equals_the_larger_batch(kind):
    whole = replace(SMALL, batch=6, layers=2, **kind)
    parts = replace(whole, batch=2, accumulate=3)
    torch.testing.assert_close(after_steps(parts), after_steps(whole), atol=5e-4, rtol=1e-4)


@each_kind
def test_the_compiled_step_gives_what_a_gpus_step_gives(kind):
    params = replace(SMALL, **kind)
    torch.testing.assert_close(after_steps(params), after_steps(params, compiled=False), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("compiled", [False, True])
def test_the_copy_heads_loss_and_gradient_are_autograds_place_by_place(compiled):
    params = replace(UNDROPPED, loss="full", embedding=8, clip=1e9, **COPYING)
    trainer = Trainer(params, VOCABULARY, World(CPU), compiled=compiled)
    network, text = trainer.network, torch.cat([batch(params, step) for step in range(3)])[:25] % 3 + 3
    text[0], text[11, 1], text[20, 2] = END_ARTICLE_ID, END_ARTICLE_ID, END_ARTICLE_ID
    network.cues.bias.data[-1] = 8  # the sentinel, so that both parts of the mixture count
    for step in range(2):
        trainer.step(text[8 * step :][:9], step, lr=0)
    trainer.loss.zero_()
    before = {name: tensor.clone() for name, tensor in trainer.snapshot().items()}
    trainer.step(text[16:], 2, lr=0)

    earlier, state = network(text[:16], network.initial_state(4))
    outputs = torch.cat(
        [earlier.detach(), network(text[16:24], {n: s.detach() for n, s in state.items()})[0]]
    )
    loss = 0
    for stream, now in product(range(4), range(16, 24)):
        *read, target = text[: now + 2, stream].tolist()
        loss -= obvious_distribution(network, outputs[:, stream].double(), read, window=12)[target].log()
    logits = outputs[16:, :, :8] @ network.embedding.weight.T + network.bias
    softmax_loss = cross_entropy(logits.flatten(0, 1), text[17:].flatten(), reduction="sum")
    ((loss + SOFTMAX_WEIGHT * softmax_loss) / 32).backward()

    torch.testing.assert_close(trainer.loss, loss.detach().float())
    after = trainer.snapshot()
    for name, weight in network.named_parameters():
        if (mean := f"optimizer.{name}.mean") in after:
            torch.testing.assert_close((after[mean] - 0.9 * before[mean]) * 10, weight.grad)
    square = after["optimizer.pairs.square"] - 0.99 * before["optimizer.pairs.square"]
    touched = network.pairs.grad.any(dim=1)
    wanted = network.pairs.grad.square().mean(dim=1)
    torch.testing.assert_close(square[touched] * 100, wanted[touched], rtol=1e-3, atol=0)


def test_the_full_loss_and_its_gradient_are_autograds_with_padding_left_out():
    params = replace(UNDROPPED, loss="full", embedding=8, clip=1e9)
    trainer, ids = Trainer(params, VOCABULARY, World(CPU)), batch(params)
    ids[5:, -1] = PADDING
    network = trainer.network
    features, _ = network(ids[:-1].clamp(min=0), network.initial_state(4))
    logits = features @ network.embedding.weight.T + network.bias
    loss = cross_entropy(logits.flatten(0, 1), ids[1:].flatten(), ignore_index=PADDING, reduction="sum")
    (loss / 32).backward()
    table, before = network.embedding.weight, network.embedding.weight.detach().clone()

    trainer.step(ids, 0, lr=0.01)

    torch.testing.assert_close(trainer.loss, loss.detach())
    # A row's first update is its gradient at unit size, and momentum starts as a tenth of the gradient.
    lr = 0.01 * params.embedding_lr_scale
    direction = table.grad / table.grad.square().mean(dim=1, keepdim=True).sqrt()
    torch.testing.assert_close(table.detach(), before * (1 - lr * params.embedding_decay) - lr * direction)
    for name, weight in network.named_parameters():
        if name not in ("embedding.weight", "bias"):
            torch.testing.assert_close(trainer.snapshot()[f"optimizer.{name}.mean"] * 10, weight.grad)


def test_the_gradient_is_clipped():
    trainer = Trainer(replace(SMALL, clip=1e-3), VOCABULARY, World(CPU))
    trainer.step(batch(SMALL), 0, lr=0.01)
    means = [tensor.flatten() for name, tensor in trainer.snapshot().items() if name.endswith(".mean")]
    assert (torch.cat(means) * 10).norm() == pytest.approx(1e-3, rel=1e-4)


def test_rows_that_a_step_does_not_touch_stay_as_they_are():
    trainer = Trainer(SMALL, vocabulary_of(np.ones(5000)), World(CPU))
    before = trainer.network.embedding.weight.detach().clone()
    trainer.step(batch(SMALL), 0, lr=0.01)
    assert 20 <= (trainer.network.embedding.weight != before).any(dim=1).sum() <= 36 + 20


@pytest.mark.parametrize("name", ["dropout", "input_dropout", "word_dropout", "weight_dropout"])
def test_each_dropout_has_an_effect(name):
    assert after_steps(replace(UNDROPPED, **{name: 0.5}))["loss"] != after_steps(UNDROPPED)["loss"]


def test_a_mask_drops_its_share_and_keeps_the_mean():
    params = replace(UNDROPPED, dropout=0.25, batch=1000)
    dropout = DropoutMasks(params, new_network(params, VOCABULARY))
    dropout.draw(seed=1)
    mask = dropout.of(slice(None))["features"]
    assert (mask == 0).float().mean() == pytest.approx(0.25, abs=0.02)
    assert mask.mean() == pytest.approx(1, abs=0.02)


class Operations(TorchDispatchMode):
    """Notes each operation with the shapes and devices of its tensors."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        tensors = [argument for argument in args if isinstance(argument, torch.Tensor)]
        self.seen.append((operation, [(tensor.shape, tensor.device.type) for tensor in tensors]))
        return operation(*args, **(kwargs or {}))


@pytest.mark.parametrize(
    ("loss", "precision", "kind"),
    [
        ("sampled", "fp16", "lstm"),
        ("full", "fp32", "copying lstm"),
        ("sampled", "fp16", "copying transformer"),
    ],
)
def test_on_the_meta_device_the_step_never_waits_for_the_host_and_repeats_itself(loss, precision, kind):
    """Meta tensors hold no values, so whatever would fetch one from a GPU raises here."""
    params = replace(
        SMALL, loss=loss, precision=precision, seq_len=2, accumulate=2, embedding=8, **KINDS[kind]
    )
    trainer = Trainer(params, VOCABULARY, World(torch.device("meta")))
    ids, traces = batch(params).to("meta"), []
    for step in (20, 21, 22):  # the first also refreshes the optimiser's whitening
        with Operations() as operations:
            trainer.step(ids, step, lr=0.01)
        traces.append(operations.seen)
    assert traces[1] == traces[2]
    assert {device for _, tensors in traces[0] for shape, device in tensors if shape} == {"meta"}
    with pytest.raises((RuntimeError, NotImplementedError)):
        trainer.loss.item()


def test_a_cuda_graph_is_freed_with_its_trainer_and_never_by_the_collector(monkeypatch):
    for name in ("CUDAGraph", "Stream", "stream", "current_stream", "graph"):
        monkeypatch.setattr(torch.cuda, name, MagicMock())
    monkeypatch.setattr("wikilm.training.step.wants_cuda_graph", lambda world: True)
    trainer = Trainer(SMALL, VOCABULARY, World(CPU))
    for step in range(5):
        trainer.step(batch(SMALL), step, lr=0.01)
    assert torch.cuda.CUDAGraph().replay.call_count == 2
    alive = weakref.ref(trainer)
    gc.disable()
    try:
        del trainer
        assert alive() is None
    finally:
        gc.enable()


@each_kind
def test_bf16_stays_close_to_fp32(kind):
    low, high = (after_steps(replace(SMALL, precision=name, **kind))["loss"] for name in ("bf16", "fp32"))
    assert low != high
    assert low.item() == pytest.approx(high.item(), rel=0.01)


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_auto_takes_bf16_only_where_the_processor_has_it(monkeypatch, native, dtype):
    monkeypatch.setattr(hardware, "cpu_has_bf16", lambda: native)
    assert hardware.choose_dtype("auto", CPU) == dtype


@pytest.mark.parametrize(("limits", "asked", "threads"), [([8, 2], "", [2]), ([], "", []), ([2], "64", [])])
def test_threads_keep_within_a_containers_limit_unless_asked(monkeypatch, limits, asked, threads):
    chosen = []
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    monkeypatch.setattr(hardware, "container_limits", lambda: limits)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", chosen.append)
    hardware.fit_threads()
    assert chosen == threads


def test_fp16_on_a_cpu_is_refused():
    with pytest.raises(WikilmError, match=r"train\.precision"):
        hardware.choose_dtype("fp16", CPU)


@pytest.mark.parametrize(("streams", "size", "parts"), [(32, 2, 1), (12, 5, 3), (2, 4, 2)])
def test_the_ranks_shares_hold_each_stream_once(streams, size, parts):
    shares = [share for rank in range(size) for share in World(CPU, rank, size).share(streams, parts)]
    assert [stream for share in shares for stream in range(streams)[share]] == list(range(streams))
    assert all(share.stop > share.start for share in shares)
