"""Rebuild a model's MLflow run from the pipeline's outputs."""

from typing import Any

from mlflow.entities import Run

from wikilm.errors import WikilmError
from wikilm.model.origin import read_origin
from wikilm.model.store import load_model
from wikilm.pipeline.paths import HISTORY, MODEL
from wikilm.runtime.progress import say
from wikilm.tracking.outbox import send_leftovers
from wikilm.tracking.provenance import Blocks, locked_stages, params_as_run
from wikilm.tracking.results import ARTIFACTS, log_results
from wikilm.tracking.runs import complete_run, create_run, mark_dead_runs
from wikilm.tracking.store import connect, explained


def sync(current: Blocks) -> Run:
    """Find or make the run of the model at hand, and add whatever it lacks."""
    if not (MODEL.exists() and HISTORY.exists()):
        raise WikilmError(
            f"{MODEL} or {HISTORY} is missing, so there is no run to log; run `dvc pull` or `dvc repro`"
        )
    load_model(MODEL)  # a damaged model is not to be logged
    origin, params, store = read_origin(MODEL), params_as_run(current), connect()
    with explained("cannot log the run", "run `wikilm sync` again"):
        mark_dead_runs(store)
        run = store.find(origin.key) or create_run(store, origin, params, {"wikilm.rebuilt": "true"})
        complete_run(store, run.info.run_id)
        stages = locked_stages()
        for stage, paths in ARTIFACTS.items():
            if _is_current(stage, stages) and all(path.exists() for path in paths):
                log_results(store, run, stage, params)
            else:
                say(f"warning: {stage} has no results for this model yet; run `dvc repro`")
        send_leftovers(store)
        return run


def _is_current(name: str, stages: dict[str, Any]) -> bool:
    """Whether the stage last ran on what the stages before it last made."""
    made = {out["path"]: out["md5"] for stage in stages.values() for out in stage.get("outs", [])}
    return name in stages and all(
        made.get(dep["path"], dep["md5"]) == dep["md5"] for dep in stages[name]["deps"]
    )
