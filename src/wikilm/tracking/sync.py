"""Rebuild a model's MLflow run from the pipeline's outputs."""

from dataclasses import replace

from mlflow.entities import Run

from wikilm.errors import WikilmError
from wikilm.model.origin import read_origin
from wikilm.model.store import load_model
from wikilm.pipeline.freshness import Blocks, Snapshot
from wikilm.pipeline.paths import HISTORY, MODEL
from wikilm.progress import say
from wikilm.tracking.outbox import send_leftovers
from wikilm.tracking.processes import mark_dead_runs
from wikilm.tracking.provenance import params_as_run
from wikilm.tracking.results import ARTIFACTS, log_results
from wikilm.tracking.runs import complete_run, create_run
from wikilm.tracking.store import connect, existing_store, explained

AGAIN = "run `wikilm sync` again"


def sync(current: Blocks) -> tuple[Run, list[str]]:
    """Find or make the model's run, and add what it lacks. Also gives the stages that have no results."""
    if not (MODEL.exists() and HISTORY.exists()):
        with explained("cannot send what is waiting", AGAIN):
            if store := existing_store():
                mark_dead_runs(store)
                send_leftovers(store)
        raise WikilmError(
            f"{MODEL} or {HISTORY} is missing, so there is no run to log; run `dvc pull` or `dvc repro`"
        )
    load_model(MODEL)  # a damaged model is not to be logged
    origin, params, store = read_origin(MODEL), params_as_run(current), connect()
    snapshot, lacking = Snapshot.of(), []
    # Results belong to the model if they were made from it, whatever has changed before it since.
    snapshot = replace(snapshot, params=snapshot.params_as_run(), frozen={"train"})
    with explained("cannot log the run", AGAIN):
        mark_dead_runs(store)
        run = store.find(origin.key) or create_run(store, origin, params, {"wikilm.rebuilt": "true"})
        complete_run(store, run.info.run_id)
        for stage, paths in ARTIFACTS.items():
            if stage in snapshot.locked and not snapshot.changes(stage) and paths[0].exists():
                log_results(store, run, stage, params)
            else:
                say(f"warning: {stage} has no results for this model yet; run `dvc repro`")
                lacking.append(stage)
        send_leftovers(store)
    return run, lacking
