"""params.yaml: checked strictly and whole, and edited without losing its comments."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import Field, fields
from difflib import get_close_matches
from pathlib import Path
from textwrap import shorten
from typing import Any

import pydantic
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.error import MarkedYAMLError

from wikilm.corpus.params import FilterParams, IngestParams, SplitParams, TokenizeParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.evaluation.params import EvaluateParams
from wikilm.formats.files import write_text
from wikilm.inference.params import SampleParams
from wikilm.ngrams.params import CountParams
from wikilm.training.params import TrainParams

BLOCKS: dict[str, Any] = {
    "ingest": IngestParams,
    "filter": FilterParams,
    "tokenize": TokenizeParams,
    "split": SplitParams,
    "vocab": VocabParams,
    "count": CountParams,
    "train": TrainParams,
    "evaluate": EvaluateParams,
    "sample": SampleParams,
}
FIELDS: dict[str, Field] = {
    f"{block}.{field.name}": field for block, kind in BLOCKS.items() for field in fields(kind)
}
NOT_A_PARAM = {"not a": "plain value"}
LARGEST_FILE = 256 << 10  # bytes
_STRICT = pydantic.ConfigDict(strict=True, allow_inf_nan=False, extra="forbid")


def read_params(path: Path) -> dict[str, Any]:
    """Each block as its dataclass. A key that is left out has its default."""
    return _checked(read_yaml(path), path)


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
    if path.stat().st_size > LARGEST_FILE:
        raise WikilmError(
            f"{path} is larger than the limit of {LARGEST_FILE >> 10} KiB; keep only params in it"
        )
    try:
        document = _yaml().load(path.read_text("utf-8-sig"))
    except RecursionError as error:
        raise WikilmError(
            f"{path}: its values are nested too deeply; write blocks of `key: value`"
        ) from error
    except UnicodeDecodeError as error:
        raise WikilmError(f"{path} is not UTF-8, the one encoding that DVC reads; save it so") from error
    except MarkedYAMLError as error:
        problem = " ".join(str(error.problem).split())
        raise WikilmError(
            f"{path}, line {error.problem_mark.line + 1}: {problem}; "
            "write each `key: value` once, indented with spaces, and put odd text in single quotes"
        ) from error
    except (YAMLError, ValueError) as error:
        raise WikilmError(f"{path}: {str(error).splitlines()[0]}; fix it, or save it as UTF-8") from error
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


def _plain(value: Any, in_list: bool = False) -> Any:
    """A scalar or a list of scalars, without ruamel's subclasses. No param nests, so no alias is expanded."""
    if isinstance(value, list | tuple) and not in_list:
        return [_plain(item, in_list=True) for item in value]
    if isinstance(value, int) and value.bit_length() > 128:
        return NOT_A_PARAM
    if isinstance(value, str):
        return str(value)
    return json.loads(json.dumps(value)) if isinstance(value, int | float | None) else NOT_A_PARAM


def _checked(document: dict[str, Any], path: Path) -> dict[str, Any]:
    errors = [_unknown(str(name), [*BLOCKS, *FIELDS]) for name in document if name not in BLOCKS]
    blocks = {}
    for name in BLOCKS:
        try:
            blocks[name] = _block(name, document.get(name))
        except WikilmError as error:
            errors += str(error).splitlines()
    if errors:
        raise WikilmError("\n".join(f"{path}: {problem}" for problem in errors))
    return blocks


def _block(block: str, given: Any) -> Any:
    if not isinstance(given, dict):
        raise WikilmError(
            f"the block {block} is missing or has no keys; write `{block}: {{}}`, or run `wikilm upgrade`"
        )
    given = {str(name): _plain(value) for name, value in given.items()}
    lists = [value if isinstance(value, list) else [value] for value in given.values()]
    if sum(len(item) for items in lists for item in items if isinstance(item, str)) > LARGEST_FILE:
        raise WikilmError(
            f"with its aliases, {block} passes the limit of {LARGEST_FILE >> 10} KiB; use fewer"
        )
    kind: Any = BLOCKS[block] | None  # a bare dataclass takes no config
    try:
        return pydantic.TypeAdapter(kind, config=_STRICT).validate_json(json.dumps(given))
    except pydantic.ValidationError as error:
        messages = {str(problem["loc"][0]): problem["msg"] for problem in reversed(error.errors())}
        errors = (
            _invalid(f"{block}.{name}", given[name], messages[name]) for name in given if name in messages
        )
        raise WikilmError("\n".join(errors)) from error


def _invalid(key: str, value: Any, message: str) -> str:
    if key not in FIELDS:
        return _unknown(key, FIELDS)
    wanted = message.partition("should ")[2].replace("a valid array", "a [list]") or "be plain text"
    shown = "no plain value" if value is NOT_A_PARAM else shorten(json.dumps(value, ensure_ascii=False), 200)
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
