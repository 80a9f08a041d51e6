"""Named sets of params. A recipe's file holds the values that differ from the defaults."""

from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.pipeline.params import FIELDS, read_yaml, set_params
from wikilm.pipeline.paths import PARAMS

BUNDLED = Path(__file__).parents[1] / "recipes"
DEFAULT = "default"


def describe_recipes(root: Path) -> dict[str, str]:
    """Each recipe's name, and the comment on its first line."""
    lines = {name: file.read_text("utf-8-sig").partition("\n")[0] for name, file in _files(root).items()}
    return {DEFAULT: "The defaults"} | {name: line.lstrip("# ") for name, line in lines.items()}


def apply_recipe(root: Path, name: str) -> None:
    if name not in (known := describe_recipes(root)):
        raise WikilmError(
            f"there is no recipe {name}; choose from {', '.join(known)}, "
            "or let `wikilm plan --minutes N` fit the params to your corpus"
        )
    values = {key: field.default for key, field in FIELDS.items()}
    if path := _files(root).get(name):
        for block, given in read_yaml(path).items():
            if not isinstance(given, dict):
                raise WikilmError(f"{path}: {block} is not a block; lay the file out like {PARAMS}")
            values |= {f"{block}.{key}": value for key, value in given.items()}
    del values["ingest.source"]
    set_params(root / PARAMS, values, blame=path)


def _files(root: Path) -> dict[str, Path]:
    """The package's recipes, and those in the project's `recipes/`, which win."""
    files = {file.stem: file for folder in (BUNDLED, root / "recipes") for file in folder.glob("*.yaml")}
    return dict(sorted(files.items()))
