"""What a key meant when version 0.1 found it missing from params.yaml or from a stored run.

Stored data is read through this table and never through today's defaults, so it must not change.
"""

from typing import Any

WHEN_MISSING: dict[str, dict[str, Any]] = {
    "ingest": {
        "source": "examples/sample-wiki.xml",
        "max_articles": None,
        "allow_truncated": False,
        "encoding": "auto",
        "text_field": None,
        "unwrap": False,
    },
    "filter": {
        "duplicates": "keep",
        "min_words": 0,
        "exclude_titles": None,
    },
    "tokenize": {
        "mode": "words",
        "lowercase": False,
        "language": "auto",
    },
    "split": {
        "valid": 0.05,
        "test": 0.05,
    },
    "vocab": {
        "min_count": 3,
        "max_words": 50000,
    },
    "train": {
        "model": "lstm",
        "hidden": 256,
        "embedding": 128,
        "layers": 1,
        "copy_window": 0,
        "copy_train_window": 512,
        "pair_bits": 0,
        "topic_span": 0,
        "dropout": 0.1,
        "input_dropout": 0.1,
        "word_dropout": 0.0,
        "weight_dropout": 0.0,
        "batch": 32,
        "seq_len": 32,
        "accumulate": 1,
        "epochs": 3,
        "max_steps": None,
        "lr": 0.015,
        "embedding_lr_scale": 2.0,
        "parent_lr_scale": 0.1,
        "warmup_steps": 30,
        "cooldown": 1.0,
        "weight_decay": 0.1,
        "embedding_decay": 0.1,
        "clip": 1.0,
        "loss": "sampled",
        "negatives": 512,
        "precision": "auto",
        "seed": 0,
        "log_every": 20,
        "eval_every": None,
        "eval_tokens": 20000,
        "patience": None,
        "keep_checkpoints": 2,
    },
    "evaluate": {
        "max_tokens": 1000000,
        "cache_states": 3000,
    },
    "sample": {
        "prompts": ["The river", "It is the largest", "In the"],
        "words": 50,
        "temperature": 0.8,
        "seed": 0,
    },
}
