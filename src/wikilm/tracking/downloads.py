"""A model folder out of DVC's cache or MLflow. This only reads, and runs no code that was logged."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mlflow.artifacts import download_artifacts
from mlflow.entities import Run
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.files import read_json
from wikilm.formats.missing_params import WHEN_MISSING
from wikilm.inference.language_model import LanguageModel
from wikilm.model.catalog import LARGEST
from wikilm.model.fitting import with_counts
from wikilm.model.mixture import Model
from wikilm.model.origin import Origin
from wikilm.model.store import WEIGHTS, network_with, save_model
from wikilm.ngrams.table import NgramTable
from wikilm.pipeline.paths import COUNTS, find_project
from wikilm.progress import say
from wikilm.tracking.packaging import NAME, logged_model
from wikilm.tracking.revisions import Revisions
from wikilm.tracking.store import Store, existing_client, existing_store, explained, tracking_uri
from wikilm.tracking.uploads import CHECKPOINTS, COUNTS_ADDRESS, ORIGIN, VOCABULARY, transfer_timeout
from wikilm.training.checkpoints import read_weights
from wikilm.training.params import TrainParams

FIX = "look the run or model up in `wikilm ui`"
ATTEMPTS = 3  # a running run may replace a checkpoint while we fetch it


def download(name: str, folder: Path) -> Path | None:
    """Fetch the model into `folder`, if anything has this name. The caller restores the MLFLOW_ variables."""
    os.environ["MLFLOW_TRACKING_URI"] = tracking_uri()  # all that a models:/ URI goes by
    with explained(f"cannot fetch {name}", FIX), transfer_timeout():
        if name.startswith(("runs:/", "models:/")):
            return _from_mlflow(name, folder)
        if (root := find_project()) and (revisions := Revisions(root)).find(name):
            return revisions.restore_model(name, folder)
        if re.fullmatch("[0-9a-f]{32}", name):
            return _from_mlflow(f"runs:/{name}", folder)
        if (store := existing_store()) and (run := store.named(name)):
            return _from_mlflow(f"runs:/{run.info.run_id}", folder)
    return None


def _from_mlflow(uri: str, folder: Path) -> Path:
    if not (client := existing_client()):
        raise WikilmError(
            f"cannot fetch {uri}, since there is no MLflow store at {tracking_uri()}; "
            "cd into the project that trained it, or set MLFLOW_TRACKING_URI"
        )
    source = uri
    if whole_run := re.fullmatch(f"runs:/([^/]+)(/{NAME})?/?", uri):
        run = client.get_run(whole_run[1])
        if not (logged := logged_model(client, run)):
            return _from_checkpoint(Store(client, run.info.experiment_id), run, folder)
        source = f"models:/{logged.model_id}"
    download_artifacts(source, dst_path=str(folder), tracking_uri=client.tracking_uri)
    if not (weights := next(folder.rglob(WEIGHTS), None)):
        raise WikilmError(f"{uri} holds no wikilm model; {FIX}")
    return _fetch_counts(weights.parent)


def _fetch_counts(folder: Path) -> Path:
    """Fetch the table that the folder shares with others, if it has only its address."""
    if (address := folder / COUNTS_ADDRESS).exists():
        download_artifacts(address.read_text("utf-8") + "/", dst_path=str(folder / COUNTS.name))
        address.unlink()
    return folder


def checkpoint_model(weights: Mapping[str, Tensor], origin: Origin, vocabulary: Vocabulary) -> LanguageModel:
    config = TrainParams(**WHEN_MISSING["train"] | origin.params).network(len(vocabulary), vocabulary.end_id)
    if config.layers > LARGEST["layers"]:
        raise WikilmError(f"{ORIGIN} names {config.layers:,} layers, and the limit is {LARGEST['layers']}")
    return LanguageModel(network_with(config, weights), vocabulary)


def _from_checkpoint(store: Store, run: Run, folder: Path) -> Path:
    checkpoint = _best_checkpoint(store, run, folder)
    files = store.files(run.info.artifact_uri)
    for entry in files.list_artifacts(CHECKPOINTS):
        if Path(entry.path).name not in ("best", "last"):
            files.download_artifacts(entry.path, str(folder))
    origin, vocabulary = Origin(**read_json(folder / ORIGIN)), Vocabulary.load(folder / VOCABULARY)
    with safe_open(checkpoint, "pt") as file:
        whole = file.metadata()  # version 0.1 sent the optimizer's state too
    weights = read_weights(checkpoint) if whole else load_file(checkpoint)
    model: Model = checkpoint_model(weights, origin, vocabulary)
    counts = _fetch_counts(folder / CHECKPOINTS) / COUNTS.name
    if counts.exists() and (table := NgramTable.open(counts)):
        model = with_counts(model, table, articles=[])  # with the gate that it has before it is fitted
    step = int(checkpoint.stem.removeprefix("step-"))
    save_model(model, folder / NAME, replace(origin, key=f"{origin.key}@{step}"))
    say(f"note: {run.info.run_name} has no finished model, so this is its best checkpoint, of step {step:,}")
    return folder / NAME


def _best_checkpoint(store: Store, run: Run, folder: Path, attempts: int = ATTEMPTS) -> Path:
    files = store.files(run.info.artifact_uri)
    names = [file.path for file in files.list_artifacts(f"{CHECKPOINTS}/best")]
    if not names:
        raise WikilmError(
            f"the run {run.info.run_name} holds neither a model nor a checkpoint, which comes with the first "
            "validation; wait for that, or run `wikilm sync` where it trained"
        )
    try:
        return Path(files.download_artifacts(max(names), str(folder)))
    except Exception:
        if attempts == 1:
            raise
        return _best_checkpoint(store, run, folder, attempts - 1)
