"""Named sets of params. A recipe's file holds the values that differ from the recipe `default`."""

from pathlib import Path

from wikilm.errors import WikilmError
from wikilm.pipeline.config import FIELDS, read_yaml, set_params
from wikilm.pipeline.paths import PARAMS


def describe_recipes(root: Path) -> dict[str, str]:
    """Each recipe's name, and the comment on its first line."""
    files = sorted(root.glob("recipes/*.yaml"), key=lambda file: file.stem)
    return {file.stem: file.read_text(encoding="utf-8-sig").partition("\n")[0].lstrip("# ") for file in files}


def apply_recipe(root: Path, name: str) -> None:
    if name not in (known := describe_recipes(root)):
        raise WikilmError(f"there is no recipe {name}; choose from {', '.join(known)}")
    values = {key: field.default for key, field in FIELDS.items()}
    for path in (root / "recipes" / f"{each}.yaml" for each in ("default", name) if each in known):
        for block, given in read_yaml(path).items():
            if not isinstance(given, dict):
                raise WikilmError(f"{path}: {block} is not a block; lay the file out like {PARAMS}")
            values |= {f"{block}.{key}": value for key, value in given.items()}
    del values["ingest.source"]
    set_params(root / PARAMS, values, blame=path)
