"""What a run holds: its params, curves and model, and the results of the stages after training."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlflow.entities import Dataset, DatasetInput, InputTag, LoggedModelOutput, Param, Run, RunTag
from mlflow.exceptions import MlflowException

from wikilm.errors import WikilmError
from wikilm.formats.files import read_csv, read_json
from wikilm.model.origin import Origin, read_origin
from wikilm.model.store import read_model
from wikilm.pipeline import paths
from wikilm.pipeline.freshness import Blocks, Snapshot
from wikilm.pipeline.git import git
from wikilm.pipeline.paths import HISTORY, MODEL, metrics_of
from wikilm.progress import say
from wikilm.tracking.packaging import log_model, logged_model
from wikilm.tracking.store import (
    COMMIT_TAG,
    KEY_TAG,
    Store,
    connect,
    existing_store,
    explained,
    optional,
    without_home,
)
from wikilm.tracking.uploads import send_leftovers, upload_copies

# The stages after training. Their params can change while the model stays, so they are logged as tags.
RESULTS = {
    "evaluate": [paths.ARTICLE_SCORES, paths.VALID_SCORES],
    "sample": [paths.SAMPLES_PAGE],
    "report": [paths.REPORT, paths.PLOTS],
}
# Validation during training reads a part of the split, so its curve is kept apart from the exact metric.
CURVES = {"loss": "loss", "learning_rate": "learning_rate", "valid_perplexity": "valid_perplexity_curve"}


def create_run(store: Store, origin: Origin, params: Blocks, tags: Mapping[str, str]) -> Run:
    keys = {KEY_TAG: origin.key, "wikilm.data_key": origin.data, "wikilm.code_key": origin.code}
    if origin.parent:
        keys["wikilm.parent"] = origin.parent
        if parent := store.find(origin.parent.partition("@")[0]):
            keys["wikilm.parent_run"] = f"{parent.info.run_name} (runs:/{parent.info.run_id})"
    tags = {**keys, **git_tags(), "mlflow.source.name": "stages/train.py", **tags}
    run = store.client.create_run(store.experiment, tags=tags, run_name=tags.get("dvc.exp_name"))

    made_by = _flattened({**params, "train": origin.params}, *(params.keys() - RESULTS.keys()))
    store.client.log_batch(run.info.run_id, params=[Param(name, value) for name, value in made_by.items()])
    source = without_home(params["ingest"]["source"])
    sizes = json.dumps(_metrics("ingest", "vocab", "encode"))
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
    store.log_metrics(run, _metrics("train"))
    if not logged_model(store.client, run):
        store.client.log_outputs(run_id, [LoggedModelOutput(log_model(store, run, MODEL).model_id, step=0)])
    if run.info.status != "FINISHED":
        store.client.set_terminated(run_id, "FINISHED")


def add_to_run(stage: str, params: Blocks) -> None:
    """Log a stage's outputs to the run that trained the model."""
    with optional(f"the results of {stage}"):
        store = connect()
        if not (run := store.find(read_origin(MODEL).key)):
            raise WikilmError("the run that trained this model is not in this store")
        _log_results(store, run, stage, params)


def sync(current: Blocks) -> tuple[Run, list[str]]:
    """Find or create the model's run, and add what it lacks. Also gives the stages that have no results."""
    with explained("cannot log the run", "run `wikilm sync` again"):
        if store := existing_store():
            store.mark_dead_runs()
            send_leftovers(store)
        if not (MODEL.exists() and HISTORY.exists()):
            raise WikilmError(
                f"{MODEL} or {HISTORY} is missing, so there is no run to log; run `dvc pull` or `dvc repro`"
            )
        read_model(MODEL)  # a damaged model is not to be logged
        origin, params, store = read_origin(MODEL), params_as_run(current), connect()
        run = store.find(origin.key) or create_run(store, origin, params, {"wikilm.rebuilt": "true"})
        complete_run(store, run.info.run_id)

        # Results belong to the model if they were made from it, whatever has changed before it since.
        snapshot, lacking = replace(Snapshot.of().as_run(), frozen={"train"}), []
        for stage, outputs in RESULTS.items():
            if stage in snapshot.locked and not snapshot.changes(stage) and outputs[0].exists():
                _log_results(store, run, stage, params)
            else:
                say(f"warning: {stage} has no results for this model yet; run `dvc repro`")
                lacking.append(stage)
    return run, lacking


def params_as_run(current: Blocks) -> Blocks:
    """The params that made the outputs at hand, with the defaults of those that were not written down."""
    recorded = Snapshot.of().params_as_run()
    return {block: values | recorded.get(block, {}) for block, values in current.items()}


def git_tags() -> dict[str, str]:
    tags = {"dvc.exp_name": os.environ.get("DVC_EXP_NAME", "")}
    with suppress(WikilmError):  # a stage can run where there is no git
        head = git(Path(), "rev-parse", "--verify", "--quiet", "HEAD").stdout.strip()
        tags[COMMIT_TAG] = os.environ.get("DVC_EXP_BASELINE_REV") or head
    return {name: value for name, value in tags.items() if value}


def _log_results(store: Store, run: Run, stage: str, params: Blocks) -> None:
    store.client.log_batch(run.info.run_id, tags=[RunTag(*tag) for tag in _flattened(params, stage).items()])
    store.log_metrics(run, _metrics(stage))
    upload_copies(store.files(run.info.artifact_uri), filter(Path.exists, RESULTS[stage]))


def _flattened(params: Mapping[str, Any], *blocks: str) -> dict[str, str]:
    """Dotted keys, and values spelt as in params.yaml."""
    return {
        f"{block}.{name}": without_home(value)
        if isinstance(value, str)
        else json.dumps(value, ensure_ascii=False)
        for block in blocks
        for name, value in params.get(block, {}).items()
    }


def _metrics(*stages: str) -> dict[str, float]:
    files = filter(Path.exists, map(metrics_of, stages))
    metrics = {name: value for file in files for name, value in read_json(file).items()}
    return {name: value for name, value in metrics.items() if isinstance(value, int | float)}
