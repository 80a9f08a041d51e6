import pytest

from wikilm.errors import WikilmError
from wikilm.pipeline.config import BLOCKS, read_params


def params_with(tmp_path, **blocks):
    path = tmp_path / "params.yaml"
    path.write_text("".join(f"{name}: {blocks.get(name, '{}')}\n" for name in BLOCKS))
    return path


def aliases(levels, width):
    steps = (f"&a{level + 1} [{', '.join([f'*a{level}'] * width)}]" for level in range(levels))
    return f"[&a0 word, {', '.join(steps)}]"


@pytest.mark.parametrize(
    ("prompts", "message"),
    [
        pytest.param(aliases(12, 9), "line 8: with its aliases it passes the limit of 256 KiB", id="wide"),
        pytest.param(aliases(2000, 1), "nested deeper than the limit of 16", id="deep through aliases"),
        pytest.param("&self [*self]", r"\*self names no finished value", id="endless"),
        pytest.param("[" * 3000 + "]" * 3000, "nested deeper than the limit of 16", id="deep"),
        pytest.param(f"[{'word, ' * 50_000}]", "larger than the limit of 256 KiB", id="large"),
        pytest.param(f"[-0x{'f' * 5000}]", "a number is too long", id="number"),
    ],
)
def test_a_file_past_a_limit_is_refused(tmp_path, prompts, message):
    with pytest.raises(WikilmError, match=message):
        read_params(params_with(tmp_path, sample=f"{{prompts: {prompts}}}"))


def test_an_alias_still_shares_a_value(tmp_path):
    params = read_params(params_with(tmp_path, train="&shared {seed: 7}", sample="{<<: *shared, words: 3}"))
    assert (params["train"].seed, params["sample"].seed) == (7, 7)


def test_every_number_has_an_upper_limit(tmp_path):
    with pytest.raises(WikilmError, match=r"vocab\.min_count is 10+, but it must be less"):
        read_params(params_with(tmp_path, vocab=f"{{min_count: {10**20}}}"))
