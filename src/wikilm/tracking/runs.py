"""The start and the end of a training run, whether it is live or rebuilt from outputs."""

import json
from collections.abc import Mapping
from pathlib import Path

from mlflow.entities import Dataset, DatasetInput, InputTag, Param, Run
from mlflow.exceptions import MlflowException

from wikilm.formats.files import read_csv, read_json
from wikilm.model.origin import Origin
from wikilm.pipeline.freshness import Blocks
from wikilm.pipeline.paths import HISTORY, MODEL, metrics_of
from wikilm.tracking.packaging import log_model, logged_model
from wikilm.tracking.provenance import code_tags
from wikilm.tracking.results import flattened
from wikilm.tracking.store import KEY_TAG, Store

MADE_BY = "ingest", "filter", "tokenize", "split", "vocab", "train"  # the blocks that decide the model
# Validation during training reads a part of the split, so its curve is kept apart from the exact figure.
CURVES = {"loss": "loss", "learning_rate": "learning_rate", "valid_perplexity": "valid_perplexity_curve"}


def create_run(store: Store, origin: Origin, params: Blocks, tags: Mapping[str, str]) -> Run:
    keys = {KEY_TAG: origin.key, "wikilm.data_key": origin.data, "wikilm.code_key": origin.code}
    if origin.parent:
        keys["wikilm.parent"] = origin.parent
        if parent := store.find(origin.parent.partition("@")[0]):
            keys["wikilm.parent_run"] = f"{parent.info.run_name} (runs:/{parent.info.run_id})"
    tags = {**keys, **code_tags(), "mlflow.source.name": "stages/train.py", **tags}
    run = store.client.create_run(store.experiment, tags=tags, run_name=tags.get("dvc.exp_name"))

    made_by = flattened({**params, "train": origin.params}, *MADE_BY)
    store.client.log_batch(run.info.run_id, params=[Param(name, value) for name, value in made_by.items()])
    source = params["ingest"]["source"]
    sizes = json.dumps(_figures("ingest", "vocab", "encode"))
    dataset = Dataset(Path(source).name, origin.data, "local", json.dumps({"uri": source}), profile=sizes)
    inputs = [DatasetInput(dataset, [InputTag("mlflow.data.context", "train")])]
    try:
        store.client.log_inputs(run.info.run_id, inputs)
    except MlflowException:  # the jobs of a sweep can collide in adding a dataset; now it is there
        store.client.log_inputs(run.info.run_id, inputs)
    return run


def complete_run(store: Store, run_id: str) -> None:
    """Log whatever the run lacks of the train stage's outputs, and mark it finished."""
    run, history = store.client.get_run(run_id), read_csv(HISTORY)
    for column, name in CURVES.items():
        logged = {point.step for point in store.client.get_metric_history(run_id, name)}
        missing = (row for row in history if column in row and row["step"] not in logged)
        store.log_points(run_id, ((name, row[column], int(row["step"])) for row in missing))
    store.log_figures(run, _figures("train"))
    if not logged_model(store.client, run):
        log_model(store, run, MODEL)
    if run.info.status != "FINISHED":
        store.client.set_terminated(run_id, "FINISHED")


def _figures(*stages: str) -> dict[str, float]:
    files = filter(Path.exists, map(metrics_of, stages))
    return {
        name: value
        for file in files
        for name, value in read_json(file).items()
        if isinstance(value, int | float)
    }
