"""Commands that look at runs: their results, their record in MLflow and their speed."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import click

from wikilm.errors import WikilmError
from wikilm.pipeline.paths import ENCODED, MODEL, PARAMS, REPORT, SAMPLES, VOCAB, metrics_of, project
from wikilm.runtime.progress import say

NEXT_STEPS = f"""
What to try next (first `source .venv/bin/activate`, if you installed with make):
  wikilm generate "The river"        write with the model; `wikilm chat` takes turns
  dvc exp run -S train.hidden=512    try another model; only what changed is rerun
  wikilm ui                          compare the runs; {REPORT.as_posix()} shows this one
  make run WIKI=simplewiki           train on a real Wikipedia"""


@click.command()
@click.option("--strict", is_flag=True, help="Fail unless the model beats the unigram model.")
def summary(strict: bool) -> None:
    """Print the last run's perplexity and a sample.

    \b
    Example:
      wikilm summary --strict
    """
    from wikilm.report.samples import read_samples
    from wikilm.storage.files import read_json

    os.chdir(project())
    if not (metrics_of("evaluate").exists() and SAMPLES.exists()):
        raise WikilmError("there are no results yet; run `dvc repro`, or `dvc pull` to get a teammate's")
    metrics = read_json(metrics_of("evaluate"))
    ours, unigram = metrics["test_perplexity"], metrics["test_unigram_perplexity"]
    click.echo(f"Test perplexity: {ours:,.1f} (unigram model: {unigram:,.1f}; lower is better)")
    click.echo(f"Sample: {read_samples(SAMPLES)[0].text.strip()}")
    if not strict:
        click.echo(NEXT_STEPS)
    elif not ours < unigram:
        raise WikilmError(
            "the model does not beat the unigram model; check the last change to code or params"
        )


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=5000, help="The port on this machine.")
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def ui(port: int, browser: bool) -> None:
    """Open MLflow's UI on the project's runs.

    \b
    Example:
      wikilm ui --port 5001
    """
    import webbrowser

    from wikilm.model.origin import read_origin
    from wikilm.tracking.address import is_server, tracking_uri, without_password
    from wikilm.tracking.runs import mark_dead_runs
    from wikilm.tracking.store import connect
    from wikilm.tracking.ui import run_page, runs_page, serving

    os.chdir(project())
    store = connect()
    mark_dead_runs(store)

    def show(address: str) -> None:
        page = address + runs_page(store)
        click.echo(page)
        with suppress(WikilmError):  # there may be no model yet
            if run := store.find(read_origin(MODEL).key):
                say(f"The model here is from {run.info.run_name}: {address}{run_page(run)}")
        if browser:
            webbrowser.open(page)

    if is_server(tracking_uri()):
        show(without_password(tracking_uri()).rstrip("/"))
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(port) as (address, server):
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

    from wikilm.pipeline.config import read_params
    from wikilm.tracking.sync import sync as sync_run

    os.chdir(project())
    run = sync_run({name: asdict(block) for name, block in read_params(PARAMS).items()})
    click.echo(f"The model's run is {run.info.run_name} (runs:/{run.info.run_id}), and it is up to date.")


@click.command()
@click.option("--steps", type=click.IntRange(1), default=60, help="Training steps to time.")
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
    from wikilm.pipeline.config import read_params
    from wikilm.profiler import profile as profiler
    from wikilm.storage.files import write_text

    root = project()
    earlier = profiler.Report.from_json(against.read_bytes()) if against else None
    report = profiler.profile(read_params(root / PARAMS)["train"], root / ENCODED, root / VOCAB, steps)
    click.echo(profiler.render(report, earlier))
    if out:
        write_text(out, report.to_json())
