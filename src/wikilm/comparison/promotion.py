"""`wikilm promote`: register a model, and give it the alias if it beats the model that holds it."""

from dataclasses import asdict, dataclass
from pathlib import Path

from wikilm.comparison import views
from wikilm.comparison.alignment import UNSCORABLE
from wikilm.comparison.candidates import DONE, Candidate, Finder
from wikilm.comparison.verdicts import ANOTHER_SEED, BETTER, MORE_ARTICLES, NOT_COMPARABLE, Row, judge
from wikilm.errors import WikilmError
from wikilm.evaluation.summary import counted
from wikilm.loading import WORKSPACE
from wikilm.model.store import read_model
from wikilm.pipeline.paths import MODEL, REPORT
from wikilm.tracking.registry import ALIAS, Registry
from wikilm.tracking.store import connect, explained


@dataclass
class Outcome:
    """As `wikilm promote --json` prints it. The ratio is the model's to the champion's that it met."""

    promoted: bool
    version: int = 0
    against: int | None = None  # that champion's version
    verdict: str = "the first"
    articles: int | None = None
    measure: str | None = None
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    notes: str | None = None
    message: str = ""


def promote(root: Path, source: str, name: str, force: bool) -> tuple[Outcome, list[Row]]:
    source = WORKSPACE if Path(source).resolve() == (root / MODEL).resolve() else source
    registry = Registry(connect(), name)
    while True:
        with Finder(root) as finder, explained(f"cannot promote {source}"):
            challenger, champion = _finished(finder.named(source)), registry.champion()
            rows = judge([finder.named(f"models:/{name}/{champion}"), challenger]) if champion else []
            outcome = _outcome(rows, champion)
            outcome.promoted |= force

            folder, run = challenger.folder(), challenger.run
            pages = {"comparison.html": views.as_html(rows).encode()} if rows else {}
            if report := challenger.report or (run and finder.artifact(run, REPORT.name)):
                pages[REPORT.name] = report.read_bytes()
            evidence = asdict(outcome) | {"commit": challenger.commit, "forced": force}
            del evidence["version"], evidence["message"]
            if version := registry.enter(folder, run, pages, evidence, champion, outcome.promoted):
                outcome.version, outcome.promoted = version, outcome.promoted and version != champion
                outcome.message = _message(outcome, name)
                return outcome, rows
        # Another promotion has moved the alias meanwhile, so the model has a new champion to beat.


def _finished(candidate: Candidate) -> Candidate:
    if candidate.state != DONE:
        state = "; ".join([candidate.state, *candidate.notes])
        raise WikilmError(f"{candidate.name} is no finished, current model ({state}); run `dvc repro` first")
    if "@" in (candidate.key or ""):
        raise WikilmError(f"{candidate.name} is a checkpoint of an unfinished run; let its training finish")
    read_model(candidate.folder())  # a damaged model is not to be served
    return candidate


def _outcome(rows: list[Row], champion: int | None) -> Outcome:
    if not rows:
        return Outcome(promoted=True)
    (holder, row), notes = rows, " ".join(views.notes(rows))
    if not (holder.valid_articles and row.valid_articles):
        articles = None if UNSCORABLE in notes else 0
        return Outcome(False, against=champion, verdict=NOT_COMPARABLE, articles=articles, notes=notes)
    # Another seed of the same params is a better model if the articles show it, whatever luck made it so.
    verdict = BETTER if row.verdict == ANOTHER_SEED and (row.ratio_high or 1) < 1 else row.verdict
    interval = row.ratio, row.ratio_low, row.ratio_high
    return Outcome(verdict == BETTER, 0, champion, verdict, row.valid_articles, row.measure, *interval, notes)


def _message(outcome: Outcome, name: str) -> str:
    registered, holder = f"The model is version {outcome.version} of {name}", f"version {outcome.against}"
    if outcome.promoted:
        return f"{registered}, and is now the {ALIAS}: models:/{name}@{ALIAS}"
    if outcome.version == outcome.against:
        return f"{registered}, which is the {ALIAS} already."
    if outcome.ratio_low is None and outcome.articles is not None:
        return (
            f"{registered}. The {ALIAS} stays {holder}, since the two could be compared on only "
            f"{counted(outcome.articles, 'article')}. To get more, {MORE_ARTICLES}."
        )
    return (
        f"{registered}. The {ALIAS} stays {holder}, since it is not shown to be better ({outcome.verdict})."
    )
