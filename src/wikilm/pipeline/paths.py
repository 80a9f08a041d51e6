"""Where things lie in a project, relative to its root."""

import os
from itertools import count
from pathlib import Path

from wikilm.errors import WikilmError

PARAMS = Path("params.yaml")
PIPELINE = Path("dvc.yaml")
DVC_LOCK = Path("dvc.lock")  # what each stage last ran with
CODE_LOCK = Path("wikilm.lock")  # the installed code that the project is bound to; a clone has none

RAW = Path("data/raw")
ARTICLES = Path("data/articles")
TOKENS = Path("data/tokens")
VOCAB = Path("data/vocab")
ENCODED = Path("data/encoded")
COUNTS = Path("data/counts")
MODEL = Path("model")

PARENT = Path("pinned/parent")  # the model to fine-tune, if it has its manifest
PINNED_TOKENIZER = Path("pinned/tokenizer/tokenizer.json")

METRICS = Path("metrics")
HISTORY = METRICS / "history.csv"
VALIDATION = METRICS / "validation.csv"  # the rows of the history that have one; DVC plots a gap as zero
COVERAGE = METRICS / "coverage.csv"
FREQUENCY = METRICS / "frequency.csv"

SAMPLES = Path("reports/samples.json")
SAMPLES_PAGE = Path("reports/samples.md")
PASSAGE = Path("reports/passage.json")
ARTICLE_SCORES = Path("reports/articles.parquet")  # of the test split
VALID_SCORES = Path("reports/validation.parquet")
REPORT = Path("reports/report.html")
PLOTS = Path("reports/plots")

STATE = Path(".wikilm")  # unfinished work, which neither git nor DVC tracks


def metrics_of(stage: str) -> Path:
    return METRICS / f"{stage}.json"


def unused_path(path: Path) -> Path:
    """This path, or if that is taken, the first that is free with a number after it."""
    numbered = (path.with_name(f"{path.name}-{number}") if number > 1 else path for number in count(1))
    return next(path for path in numbered if not path.exists())


def find_project() -> Path | None:
    """The project that the working directory lies in."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / PIPELINE).is_file() and (folder / "stages").is_dir():
            return folder
    return None


def project() -> Path:
    if root := find_project():
        return root
    raise WikilmError(
        "this folder is not in a wikilm project; cd into one, or make one with `wikilm init DIR`"
    )


def home() -> Path:
    """The real project, even from inside the temporary copy in which DVC runs an experiment."""
    return Path(os.environ.get("DVC_ROOT") or find_project() or Path.cwd())
