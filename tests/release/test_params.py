"""A key that is missing from params.yaml means what it meant in the release."""

import pytest
import yaml

from tests.release.recorded import DEFAULTS, FIXTURES
from wikilm.pipeline.params import read_params


def released_values(path):
    params = read_params(path)
    values = {block: {key: getattr(params[block], key) for key in keys} for block, keys in DEFAULTS.items()}
    values["sample"]["prompts"] = list(values["sample"]["prompts"])
    return values


def test_the_released_file_is_read_as_it_is():
    assert released_values(FIXTURES / "params.yaml") == DEFAULTS


@pytest.mark.parametrize("kept", [0, -1])
def test_a_missing_key_has_its_released_value(tmp_path, kept):
    """The release wants a key in each block, so the first one stays, and then the last."""
    blocks = {block: dict([list(values.items())[kept]]) for block, values in DEFAULTS.items()}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(blocks))
    assert released_values(tmp_path / "params.yaml") == DEFAULTS
