"""What release 4356a1c gave, and ways to compare with it that leave room for new keys and columns."""

import csv
import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
import yaml

FIXTURES = Path(__file__).parent.parent / "fixtures/4356a1c"
ROUNDING = 1e-4  # processors add in different orders


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [
            {name: float(cell) if cell else None for name, cell in row.items()}
            for row in csv.DictReader(file)
        ]


EXPECTED = read_json(FIXTURES / "expected.json")
DEFAULTS = yaml.safe_load((FIXTURES / "params.yaml").read_bytes())
_CHANGES = yaml.safe_load((FIXTURES / "tiny.yaml").read_bytes())
TINY = {block: values | _CHANGES.get(block, {}) for block, values in DEFAULTS.items()}


def assert_holds(found, released, tolerance=ROUNDING):
    """Each released key is there with its value, at any depth. Fractions may differ by rounding."""
    if isinstance(released, dict):
        assert released.keys() <= found.keys()
        for key, value in released.items():
            assert_holds(found[key], value, tolerance)
    elif isinstance(released, list):
        for item, value in zip(found, released, strict=True):
            assert_holds(item, value, tolerance)
    else:
        assert found == (pytest.approx(released, rel=tolerance) if isinstance(released, float) else released)


def assert_same_files(folder, released):
    """Each released table, array and JSON file has its twin in `folder`, with the same values."""
    files = [path for path in released.rglob("*.*") if path.name != "_manifest.json"]
    assert files
    for path in files:
        assert_holds(_values(folder / path.relative_to(released)), _values(path))


def _values(path):
    if path.suffix == ".npy":
        ids = np.load(path)
        return {"type": ids.dtype.str, "ids": ids.tolist()}
    if path.suffix == ".parquet":
        rows = pq.read_table(path).to_pylist()
        return sorted(rows, key=lambda row: row["token"]) if path.name == "counts.parquet" else rows
    return read_csv(path) if path.suffix == ".csv" else read_json(path)


def assert_same_weights(found, released, tolerance=ROUNDING):
    torch.testing.assert_close(dict(found), released, rtol=0, atol=tolerance, check_device=False)
