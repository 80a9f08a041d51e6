"""params.yaml: checked strictly and whole, and edited without losing its comments."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import Field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pydantic
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.error import MarkedYAMLError

from wikilm.corpus.filtering.params import FilterParams
from wikilm.corpus.ingest.params import IngestParams
from wikilm.corpus.tokens.params import SplitParams, TokenizeParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.evaluation.params import EvaluateParams
from wikilm.pipeline.yaml_limits import bounded_text
from wikilm.report.params import SampleParams
from wikilm.storage.files import write_text
from wikilm.training.params import TrainParams

BLOCKS: dict[str, Any] = {
    "ingest": IngestParams,
    "filter": FilterParams,
    "tokenize": TokenizeParams,
    "split": SplitParams,
    "vocab": VocabParams,
    "train": TrainParams,
    "evaluate": EvaluateParams,
    "sample": SampleParams,
}
OPTIONAL_BLOCKS = ("filter",)  # an older project's file lacks these
FIELDS: dict[str, Field] = {
    f"{block}.{field.name}": field for block, kind in BLOCKS.items() for field in fields(kind)
}
_STRICT = pydantic.ConfigDict(strict=True, allow_inf_nan=False, extra="forbid")


def read_params(path: Path) -> dict[str, Any]:
    """Each block as its dataclass. A key that is left out has its default."""
    return _checked(read_yaml(path), path)


def require_all_blocks(path: Path) -> None:
    """The stages can do without an optional block, but DVC refuses to run one that lists it."""
    document = read_yaml(path)
    if missing := [name for name in OPTIONAL_BLOCKS if name not in document]:
        first = fields(BLOCKS[missing[0]])[0]
        raise WikilmError(
            f"{path}: the block {missing[0]} is missing, and DVC needs each block that dvc.yaml lists; "
            f"add the line `{missing[0]}: {{{first.name}: {first.default}}}`, which changes no result"
        )


def set_params(path: Path, values: Mapping[str, Any], blame: Path | None = None) -> None:
    """Change dotted keys such as `train.hidden`. Bad values change nothing; their error names `blame`."""
    document = read_yaml(path)
    for key, value in values.items():
        block, name = key.split(".", 1)
        if not isinstance(document.get(block), dict):
            document[block] = {}
        if name not in document[block] or _plain(document[block][name]) != _plain(value):
            document[block][name] = _plain(value)
    _checked(document, blame or path)
    text = io.StringIO()
    _yaml().dump(document, text)
    write_text(path, text.getvalue())


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a file of blocks as YAML 1.2, as DVC does."""
    try:
        document = _yaml().load(bounded_text(path))
    except UnicodeDecodeError as error:
        raise WikilmError(f"{path} is not UTF-8, the one encoding that DVC reads; save it so") from error
    except MarkedYAMLError as error:
        problem = " ".join(str(error.problem).split())
        raise WikilmError(
            f"{path}, line {error.problem_mark.line + 1}: {problem}; "
            "write each `key: value` once, indented with spaces, and put odd text in single quotes"
        ) from error
    except (YAMLError, ValueError) as error:
        raise WikilmError(f"{path}: {str(error).splitlines()[0]}; mend it, or save it as UTF-8") from error
    if not isinstance(document, dict):
        raise WikilmError(f"{path} holds no blocks of params; restore it with `git restore {path.name}`")
    return document


def _yaml() -> YAML:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    yaml.representer.add_representer(
        type(None), lambda representer, _: representer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def _plain(value: Any) -> Any:
    """The value without the subclasses in which ruamel keeps its spelling."""
    return json.loads(json.dumps(value, default=lambda other: {"not a param": str(other)}))


def _checked(document: dict[str, Any], path: Path) -> dict[str, Any]:
    faults = [_unknown(str(name), [*BLOCKS, *FIELDS]) for name in document if name not in BLOCKS]
    blocks = {}
    for name in BLOCKS:
        try:
            blocks[name] = _block(name, document.get(name, {} if name in OPTIONAL_BLOCKS else None))
        except WikilmError as error:
            faults += str(error).splitlines()
    if faults:
        raise WikilmError("\n".join(f"{path}: {fault}" for fault in faults))
    return blocks


def _block(block: str, given: Any) -> Any:
    if not isinstance(given, dict):
        raise WikilmError(
            f"the block {block} is missing or has no keys; write `{block}:` and indent its keys"
        )
    given = {str(name): value for name, value in given.items()}
    kind: Any = BLOCKS[block] | None  # a bare dataclass takes no config
    try:
        return pydantic.TypeAdapter(kind, config=_STRICT).validate_json(json.dumps(_plain(given)))
    except pydantic.ValidationError as error:
        messages = {str(fault["loc"][0]): fault["msg"] for fault in reversed(error.errors())}
        faults = (
            _fault(f"{block}.{name}", given[name], messages[name]) for name in given if name in messages
        )
        raise WikilmError("\n".join(faults)) from error


def _fault(key: str, value: Any, message: str) -> str:
    if key not in FIELDS:
        return _unknown(key, FIELDS)
    wanted = message.partition("should ")[2].replace("a valid array", "a [list]") or "be plain text"
    shown = json.dumps(value, default=str, ensure_ascii=False)
    return f"{key} is {shown}, but it must {wanted} (the default is {json.dumps(FIELDS[key].default)})"


def _unknown(key: str, known: Iterable[str]) -> str:
    if key in FIELDS:
        return f"{key} stands outside its block; write its last part, indented, under `{key.split('.')[0]}:`"
    known = list(known)
    moved = [other for other in known if other.split(".")[-1] == key.split(".")[-1]]
    close = moved or get_close_matches(key, known, n=1, cutoff=0.75)
    return f"unknown key {key}; " + (
        f"did you mean {close[0]}?" if close else "docs/params.md lists all keys"
    )
