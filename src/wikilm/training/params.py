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
    model: str = "lstm"
    """lstm or transformer

    In a clone you can add a network of your own.
    """
    hidden: int = limited(192, ge=1, le=LARGEST["hidden"])
    """units in each LSTM layer, or in each feed-forward layer of a Transformer"""
    embedding: int | None = limited(96, ge=1, le=LARGEST["embedding"])
    """width of a word's vector, and of a Transformer; null follows hidden"""
    layers: int | None = limited(None, ge=1, le=LARGEST["layers"])
    """null: one for an LSTM, two for a Transformer"""
    copy_window: int = limited(16384, ge=0, le=LARGEST["copy_window"])
    """earlier tokens of the article that the model may copy from; 0 is off"""
    copy_train_window: int = limited(512, ge=1, le=LARGEST["copy_window"])
    """the copy window during training; its last tenth looks eight times as far

    This sets how much time copying adds to a step.
    """
    pair_bits: int = limited(18, ge=0, le=LARGEST["pairs"].bit_length() - 1)
    """word pairs get up to 2 ** this vectors of their own; 0 is off"""
    topic_span: int = limited(100, ge=0, le=LARGEST["topic"])
    """tokens over which the model averages the article's words; 0 is off"""
    dropout: float = limited(0.0, ge=0, lt=1)
    """share of each layer's outputs dropped

    One mask serves a whole sequence.
    """
    input_dropout: float = limited(0.05, ge=0, lt=1)
    """share of the word vectors' entries dropped"""
    word_dropout: float = limited(0.0, ge=0, lt=1)
    """share of the input words dropped whole"""
    weight_dropout: float = limited(0.0, ge=0, lt=1)
    """share of the recurrent weights dropped"""

    batch: int = limited(32, ge=1, le=1 << 20)
    """streams of text read side by side"""
    seq_len: int = limited(32, ge=1, le=1 << 16)
    """tokens that a step reads from each stream"""
    accumulate: int = limited(1, ge=1, le=1 << 16)
    """batches in one step: a larger batch in the same memory"""
    epochs: float | None = limited(3, gt=0, le=10**6)
    """passes over the text; null leaves it to max_steps

    It may be a fraction.
    """
    max_steps: int | None = limited(None, ge=1, le=MOST)
    """stop after this many steps; null leaves it to epochs"""
    finish_from: int | None = limited(None, ge=1, le=MOST)
    """cut the run short: cool down quickly from this step; `wikilm finish` sets it"""

    lr: float = limited(0.012, gt=0, le=LARGEST_RATE)
    """peak learning rate; it warms up, then falls to zero"""
    embedding_lr_scale: float = limited(3.0, gt=0, le=LARGEST_RATE)
    """the word vectors learn at lr times this"""
    parent_lr_scale: float = limited(0.1, gt=0, le=LARGEST_RATE)
    """when fine-tuning a pinned model, lr is multiplied by this"""
    warmup_steps: int = limited(30, ge=0, le=MOST)
    """steps until the peak; a tenth of the run at most"""
    cooldown: float = limited(0.6, gt=0, le=1)
    """share of the run, at its end, in which the learning rate falls"""
    weight_decay: float = limited(0.1, ge=0, le=LARGEST_RATE)
    """pull of the layers' weights towards zero"""
    embedding_decay: float = limited(0.1, ge=0, le=LARGEST_RATE)
    """the same for the word vectors that a step touches"""
    clip: float = limited(1.0, gt=0, le=1e30)
    """limit on the norm of the layers' gradient"""
    loss: Literal["sampled", "full"] = "sampled"
    """sampled, or full: the exact softmax, many times slower"""
    negatives: int = limited(1024, ge=1, le=MOST)
    """words that the sampled loss compares each target with

    More is better and slower.
    """
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    """auto, fp32, bf16 or fp16

    `auto` is fp16 on CUDA, bf16 on a CPU that has it, and otherwise fp32.
    """
    seed: int = limited(0, ge=0, lt=2**63)
    """fixes the first weights, the order of the text and the dropout"""

    log_every: int = limited(20, ge=1, le=MOST)
    """steps between points of the loss curve"""
    eval_every: int | None = limited(None, ge=1, le=MOST)
    """steps between validations; null: an epoch, 2,000 at most

    Each validation also saves a checkpoint. With null, a short run has three validations at least.
    """
    eval_tokens: int | None = limited(20_000, ge=1, le=MOST)
    """tokens in the fixed sample of valid that training scores; null scores all"""
    patience: int | None = limited(None, ge=1, le=MOST)
    """stop after this many validations with no gain; null never"""
    keep_checkpoints: int = limited(2, ge=1, le=MOST)
    """the latest checkpoints kept, beside the best and those that another length can resume from"""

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
        """The window of the last steps, which teach it enough about distant tokens for any window."""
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
