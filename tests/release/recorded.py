"""What release 4356a1c gave, beside the files that it stored."""

import json
from pathlib import Path

FIXTURES = Path(__file__).parent.parent / "fixtures/4356a1c"
ROUNDING = 1e-4  # processors add in different orders


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


EXPECTED = read_json(FIXTURES / "expected.json")
