"""What the stages after training add to its run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlflow.entities import Run, RunTag

from wikilm.errors import WikilmError
from wikilm.formats.files import read_json
from wikilm.model.origin import read_origin
from wikilm.pipeline.paths import ARTICLE_SCORES, MODEL, PLOTS, REPORT, SAMPLES_PAGE, VALID_SCORES, metrics_of
from wikilm.tracking.store import Store, connect, optional
from wikilm.tracking.uploads import upload_copies

ARTIFACTS = {"evaluate": [ARTICLE_SCORES, VALID_SCORES], "sample": [SAMPLES_PAGE], "report": [REPORT, PLOTS]}


def add_to_run(stage: str, params: Mapping[str, Any]) -> None:
    """Log a stage's outputs to the run that trained the model."""
    with optional(f"the results of {stage}"):
        store = connect()
        if not (run := store.find(read_origin(MODEL).key)):
            raise WikilmError("the run that trained this model is not in this store")
        log_results(store, run, stage, params)


def log_results(store: Store, run: Run, stage: str, params: Mapping[str, Any]) -> None:
    # As tags: a logged param can never change, and these may while the model stays the same.
    tags = [RunTag(name, value) for name, value in flattened(params, stage).items()]
    store.client.log_batch(run.info.run_id, tags=tags)
    if metrics_of(stage).exists():
        store.log_figures(run, read_json(metrics_of(stage)))
    upload_copies(store.files(run.info.artifact_uri), filter(Path.exists, ARTIFACTS[stage]))


def flattened(params: Mapping[str, Any], *blocks: str) -> dict[str, str]:
    """Dotted keys, and values spelt as in params.yaml."""
    return {
        f"{block}.{name}": value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for block in blocks
        for name, value in params.get(block, {}).items()
    }
