"""The command that writes a project's corpus or a model for other tools."""

from collections.abc import Iterable
from pathlib import Path

import click

from wikilm.cli.corpus import enter_project
from wikilm.cli.models import model_option, open_model
from wikilm.errors import WikilmError, printable
from wikilm.pipeline.paths import ARTICLES, COUNTS, ENCODED, PARAMS, TOKENS, VOCAB, project

CORPUS_FORMATS = "jsonl", "parquet", "text", "plain"


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--format", "form", type=click.Choice([*CORPUS_FORMATS, "arpa", "transformers"]), default="jsonl"
)
@model_option
@click.option("--force", is_flag=True, help="Replace files that are in DIR already.")
def export(folder: Path, form: str, source: str | None, force: bool) -> None:
    """Write the corpus or a model into DIR, for other tools.

    \b
    jsonl, parquet  the text of train, valid and test, after the filters
    text            the same, with a <doc> line before each article
    plain           the same, as prose alone
    arpa            the n-gram counts, as model.arpa
    transformers    the model, for AutoModelForCausalLM and AutoTokenizer

    \b
    Example:
      wikilm export ../my-corpus --format parquet
    """
    if form == "transformers":
        _export_model(folder, source, force)
    elif form == "arpa":
        _export_counts(folder / "model.arpa", source, force)
    elif source:
        raise click.UsageError(f"--format {form} writes the project's corpus, so it takes no --model")
    else:
        _export_corpus(folder, form, force)


def _export_corpus(folder: Path, form: str, force: bool) -> None:
    from wikilm.corpus import export as exporting
    from wikilm.pipeline.params import read_params

    paths, out = exporting.export_paths(folder, form), folder.absolute()
    _refuse_to_replace(paths.values(), force)
    enter_project()
    params = read_params(PARAMS)
    texts = exporting.split_texts(ARTICLES, TOKENS, VOCAB, ENCODED, params["filter"], params["split"])
    for name, count in exporting.export(texts, ARTICLES, out, form).items():
        click.echo(printable(f"{paths[name]}: {count:,} article{'' if count == 1 else 's'}"))


def _export_counts(path: Path, source: str | None, force: bool) -> None:
    """Those of a model, or else the project's, which are there before any training."""
    from wikilm.corpus.words.vocabulary import Vocabulary
    from wikilm.ngrams.arpa import write_arpa
    from wikilm.ngrams.table import NgramTable

    _refuse_to_replace([path], force)
    if source:
        model = open_model(source).model
        table, vocabulary = model.counts, model.vocabulary
    elif (project() / COUNTS).exists():
        table, vocabulary = NgramTable.open(project() / COUNTS), Vocabulary.load(project() / VOCAB)
    else:
        raise WikilmError("there are no counts yet; run `dvc repro count`, or name a model with --model")
    if not table:
        raise WikilmError(
            f"{source or COUNTS} has no counts; set count.order to 4, and run `dvc repro count`"
        )
    click.echo(printable(f"{path}: {write_arpa(table, vocabulary, path):,} n-grams"))


def _export_model(folder: Path, source: str | None, force: bool) -> None:
    from wikilm.inference.transformers_export import FILES, export_transformers
    from wikilm.loading import WORKSPACE, model_folder

    _refuse_to_replace((folder / name for name in FILES), force)
    with model_folder(source or WORKSPACE) as stored:
        export_transformers(stored, folder)
    click.echo(printable(f"{folder}: open it with trust_remote_code=True, where wikilm is installed"))


def _refuse_to_replace(paths: Iterable[Path], force: bool) -> None:
    if not force and (taken := [path for path in paths if path.exists()]):
        raise WikilmError(f"{taken[0]} exists; choose another folder, or add --force to replace it")
