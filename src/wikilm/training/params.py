"""The `train` block of params.yaml."""

from dataclasses import dataclass
from typing import Literal

from wikilm.errors import WikilmError
from wikilm.limits import limited
from wikilm.model.catalog import DEFAULT_LAYERS, LARGEST, NETWORKS, NetworkConfig

MOST = 10**12  # of steps or tokens
LARGEST_RATE = 1e6  # far past any rate that learns, and short of what overflows


@dataclass(frozen=True)
class TrainParams:
    """params.yaml and docs/params.md say what each means."""

    model: str = "lstm"
    hidden: int = limited(256, ge=1, le=LARGEST["hidden"])
    embedding: int | None = limited(128, ge=1, le=LARGEST["embedding"])
    layers: int | None = limited(1, ge=1, le=LARGEST["layers"])
    copy_window: int = limited(0, ge=0, le=LARGEST["copy_window"])
    copy_train_window: int = limited(512, ge=1, le=LARGEST["copy_window"])
    pair_bits: int = limited(0, ge=0, le=LARGEST["pairs"].bit_length() - 1)
    topic_span: int = limited(0, ge=0, le=LARGEST["topic"])
    dropout: float = limited(0.1, ge=0, lt=1)
    input_dropout: float = limited(0.1, ge=0, lt=1)
    word_dropout: float = limited(0.0, ge=0, lt=1)
    weight_dropout: float = limited(0.0, ge=0, lt=1)

    batch: int = limited(32, ge=1, le=1 << 20)
    seq_len: int = limited(32, ge=1, le=1 << 16)
    accumulate: int = limited(1, ge=1, le=1 << 16)
    epochs: float | None = limited(3, gt=0, le=10**6)
    max_steps: int | None = limited(None, ge=1, le=MOST)

    lr: float = limited(0.015, gt=0, le=LARGEST_RATE)
    embedding_lr_scale: float = limited(2.0, gt=0, le=LARGEST_RATE)
    parent_lr_scale: float = limited(0.1, gt=0, le=LARGEST_RATE)
    warmup_steps: int = limited(30, ge=0, le=MOST)
    cooldown: float = limited(1.0, gt=0, le=1)
    weight_decay: float = limited(0.1, ge=0, le=LARGEST_RATE)
    embedding_decay: float = limited(0.1, ge=0, le=LARGEST_RATE)
    clip: float = limited(1.0, gt=0, le=1e30)
    loss: Literal["sampled", "full"] = "sampled"
    negatives: int = limited(512, ge=1, le=MOST)
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    seed: int = limited(0, ge=0, lt=2**63)

    log_every: int = limited(20, ge=1, le=MOST)
    eval_every: int | None = limited(None, ge=1, le=MOST)
    eval_tokens: int | None = limited(20_000, ge=1, le=MOST)
    patience: int | None = limited(None, ge=1, le=MOST)
    keep_checkpoints: int = limited(2, ge=1, le=MOST)

    def __post_init__(self) -> None:
        if self.model not in NETWORKS:
            raise WikilmError(f"train.model is {self.model!r}, but it must be one of {', '.join(NETWORKS)}")
        if self.epochs is None and self.max_steps is None:
            raise WikilmError(
                "train.epochs and train.max_steps are both null, so training never ends; set one"
            )

    @property
    def streams(self) -> int:
        return self.batch * self.accumulate

    @property
    def step_tokens(self) -> int:
        return self.streams * self.seq_len

    @property
    def trained_window(self) -> int:
        return min(self.copy_window, self.copy_train_window)

    @property
    def last_trained_window(self) -> int:
        """Near its end training looks further, which teaches it enough of far places for any window."""
        return min(self.copy_window, 8 * self.copy_train_window)

    def network(self, words: int, end_id: int = NetworkConfig.end_id) -> NetworkConfig:
        return NetworkConfig(
            words=words,
            hidden=self.hidden,
            embedding=self.embedding or self.hidden,
            layers=self.layers or DEFAULT_LAYERS.get(self.model, 1),
            model=self.model,
            copy_window=self.copy_window,
            pairs=self.pair_rows(words),
            topic=self.topic_span,
            end_id=end_id,
        )

    def pair_rows(self, words: int) -> int:
        """A power of two. A small vocabulary has few pairs, and gets a small table."""
        return self.pair_bits and 1 << min(self.pair_bits, words.bit_length() + 2)
