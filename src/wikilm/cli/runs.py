"""Commands that look at runs: their results, their record in MLflow and their speed."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from wikilm.cli.models import warn_if_moved_on
from wikilm.errors import WikilmError, printable
from wikilm.model.origin import Origin, read_origin
from wikilm.pipeline.paths import (
    ARTICLE_SCORES,
    ENCODED,
    MODEL,
    PARAMS,
    SAMPLES,
    VOCAB,
    metrics_of,
    project,
)
from wikilm.progress import say


@click.command()
@click.option(
    "--strict", is_flag=True, help="Fail unless the results are current and beat the unigram model."
)
def summary(strict: bool) -> None:
    """Print the last run's perplexity and a sample.

    \b
    Example:
      wikilm summary --strict
    """
    from wikilm.evaluation.summary import next_steps, problems, summary_lines, warnings
    from wikilm.inference.samples import read_samples
    from wikilm.pipeline.freshness import in_brief, workspace_changes

    os.chdir(root := project())
    if not ((evaluate := _metrics("evaluate")) and SAMPLES.exists()):
        raise WikilmError("there are no results yet; run `dvc repro`, or `dvc pull` to get a teammate's")
    key = _evaluated_model()
    changes = workspace_changes(root, "evaluate", "sample")
    if not changes and key != _model_key():
        changes.append("train has run again since evaluate did")
    moved_on = f"the workspace has moved on since these results ({in_brief(changes)}); run `dvc repro`"
    if strict and changes:
        raise WikilmError("\n".join([moved_on, *problems(evaluate)]))

    # What the corpus stages last wrote may be about another corpus than the metrics are.
    encode, source = ({}, None) if changes else (_metrics("encode"), _metrics("ingest").get("source"))
    sample = read_samples(SAMPLES)[0]
    lines = [f"{'AN EARLIER MODEL' if changes else 'Model'}: {_named(key, source)}"]
    click.echo(printable("\n".join([*lines, *summary_lines(evaluate, encode, sample)])))
    if strict and problems(evaluate):
        raise WikilmError(problems(evaluate)[0])
    for warning in [*warnings(evaluate, encode), *([moved_on] if changes else [])]:
        say(f"warning: {warning}")
    if not (strict or changes):
        click.echo(printable(next_steps(sample)))


def _metrics(stage: str) -> dict[str, Any]:
    from wikilm.formats.files import read_json

    return read_json(metrics_of(stage)) if metrics_of(stage).exists() else {}


def _origin() -> Origin | None:
    return read_origin(MODEL) if MODEL.exists() else None


def _model_key() -> str | None:
    return origin.key if (origin := _origin()) else None


def _evaluated_model() -> str | None:
    from wikilm.evaluation.scores import read_scores

    return (ARTICLE_SCORES.exists() and read_scores(ARTICLE_SCORES).model) or _model_key()


def _named(key: str | None, source: str | None) -> str:
    """A model by its key, its corpus and its MLflow run, as far as they are known."""
    from wikilm.tracking.store import existing_store, explained

    run = None
    with suppress(WikilmError), explained("cannot find the run"):  # the metrics need no server
        run = store.find(key) if key and (store := existing_store()) else None
    source = run.data.params.get("ingest.source", source) if run else source
    parent = origin.parent if (origin := _origin()) and origin.key == key else None
    parent = run.data.tags.get("wikilm.parent_run", parent) if run else parent
    parts = [
        key or "unknown",
        source and f"trained on {source}",
        parent and f"from the parent {parent}",
        f"in the run {run.info.run_name} (runs:/{run.info.run_id})" if run else None,
    ]
    return ", ".join(filter(None, parts))


@click.command()
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=5000,
    help="If the default is in use, a free one is taken.",
)
@click.option(
    "--host", "hosts", metavar="NAME", multiple=True, help="Also answer to this name, as behind a proxy."
)
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def ui(port: int, hosts: tuple[str, ...], browser: bool) -> None:
    """Open MLflow's UI on the project's runs.

    \b
    Example:
      wikilm ui --port 5001
      wikilm ui --host hub.example.org
    """
    import webbrowser

    from wikilm.tracking.store import (
        connect,
        explained,
        is_databricks,
        is_http,
        tracking_uri,
        without_password,
    )
    from wikilm.tracking.ui import choose_port, run_page, runs_page, serving

    os.chdir(project())
    if is_databricks(tracking_uri()):
        raise WikilmError("Databricks has the UI of its own runs; open Experiments in your workspace")
    store = connect()
    with suppress(WikilmError), explained("cannot mark runs"):  # a team's server may let us read and no more
        store.mark_dead_runs()

    def show(address: str) -> None:
        page = address + runs_page(store)
        click.echo(page)
        with suppress(WikilmError):  # there may be no model yet
            if run := store.find(read_origin(MODEL).key):
                say(f"The model here is from {run.info.run_name}: {address}{run_page(run)}")
                warn_if_moved_on(Path())
        if browser:
            webbrowser.open(page)

    if is_http(tracking_uri()):
        show(without_password(tracking_uri()).rstrip("/"))
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    given = click.get_current_context().get_parameter_source("port") != ParameterSource.DEFAULT
    with suppress(KeyboardInterrupt), serving(choose_port(port, insist=given), hosts) as (address, server):
        show(address)
        say("Ctrl-C stops the UI.")
        if server.wait():
            raise WikilmError("MLflow's UI has stopped; see its message above, and run `wikilm ui` again")


@click.command()
def sync() -> None:
    """Find the model's MLflow run, and rebuild whatever is missing of it.

    Use it after `dvc pull`, or after the MLflow server was down. It is safe to repeat.

    \b
    Example:
      wikilm sync
    """
    from dataclasses import asdict

    from wikilm.pipeline.params import read_params
    from wikilm.tracking.runs import sync as sync_run

    os.chdir(project())
    run, lacking = sync_run({name: asdict(block) for name, block in read_params(PARAMS).items()})
    state = f"but it lacks the results of {', '.join(lacking)}" if lacking else "and it is up to date"
    if warn_if_moved_on(Path()) and not lacking:
        state = "and it holds all that is known of that model"
    click.echo(printable(f"The model's run is {run.info.run_name} (runs:/{run.info.run_id}), {state}."))


@click.command()
@click.option("--steps", type=click.IntRange(1, 100_000), default=60, help="Training steps to time.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Save the report here, as JSON.")
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Judge a change against a report saved earlier.",
)
def profile(steps: int, out: Path | None, against: Path | None) -> None:
    """Train briefly, and say where the time goes and what to try next.

    \b
    Example:
      wikilm profile --out before.json
      wikilm profile --against before.json
    """
    from wikilm.formats.files import write_text
    from wikilm.pipeline.params import read_params
    from wikilm.profiler import profile as profiler

    root = project()
    earlier = profiler.Report.from_json(against.read_bytes()) if against else None
    report = profiler.profile(read_params(root / PARAMS)["train"], root / ENCODED, root / VOCAB, steps)
    click.echo(profiler.render(report, earlier))
    if out:
        write_text(out, report.to_json())
