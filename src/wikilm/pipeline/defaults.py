"""params.yaml and the params page, written from the dataclasses that hold the one set of defaults.

`python -m wikilm.pipeline.defaults` rewrites both files in a checkout.
"""

import ast
import inspect
import json
import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from wikilm.formats.files import write_text
from wikilm.pipeline.params import BLOCKS, FIELDS, LARGEST_FILE
from wikilm.pipeline.paths import PARAMS

PAGE = Path("docs/params.md")
FILE_HEADER = "# Every choice that changes a result. `wikilm check` checks them.\n"
PAGE_HEADER = f"""# Params

<!-- Written by `make params` from the params.py files. -->

`params.yaml` holds every choice that changes a result. Edit it, or change a key for one experiment with
`dvc exp run -S train.hidden=512`. A key that you leave out has its default. `wikilm recipe NAME` sets all
keys but `ingest.source` at once, and `wikilm recipe default` restores the defaults.

Every stage checks the whole file first, as `wikilm check` does, and names the limit of a value that is out
of range. The file is YAML 1.2 in UTF-8, of {LARGEST_FILE >> 10} KiB at most: `1e-5` is a number, `no` is
text, and an empty value is `null`. Where a run happens is never a param:
[environment variables](training.md) say that.
"""


def params_file(values: Mapping[str, Any] | None = None) -> str:
    """A whole params.yaml: the defaults, but for `values`, which has dotted keys."""
    lines = [FILE_HEADER]
    for block in BLOCKS:
        keys = [key for key in FIELDS if key.startswith(f"{block}.")]
        settings = (param_line(key, (values or {}).get(key, FIELDS[key].default)) for key in keys)
        lines += [f"{block}:", *settings, ""]
    return "\n".join(lines)


def param_line(key: str, value: Any) -> str:
    setting = f"  {key.partition('.')[2]}: {_spelled(value)}"
    return f"{setting:<27} # {comment(key)}"


def comment(key: str) -> str:
    return _descriptions()[key].partition("\n")[0]


def params_page() -> str:
    lines = [PAGE_HEADER, "| key | default | meaning |", "| --- | --- | --- |"]
    for key, field in FIELDS.items():
        first, _, rest = _descriptions()[key].partition("\n")
        meaning = " ".join([f"{first[0].upper()}{first[1:]}.", *rest.split()])
        lines.append(f"| `{key}` | `{_spelled(field.default)}` | {meaning} |")
    return "\n".join([*lines, ""])


@cache
def _descriptions() -> dict[str, str]:
    """The string that follows each field. Its first line is the comment in params.yaml."""
    found = {}
    for block, kind in BLOCKS.items():
        (definition,) = ast.parse(inspect.getsource(kind)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[f"{block}.{name}"] = text
    return found


def _spelled(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    is_word = re.fullmatch(r'"(?!(?:true|false|null)")[a-z][\w./-]*"', text)
    return value if is_word else text


if __name__ == "__main__":
    write_text(PARAMS, params_file())
    write_text(PAGE, params_page())
