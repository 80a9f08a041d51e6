import re
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

from wikilm.errors import WikilmError
from wikilm.pipeline.defaults import params_file, params_page
from wikilm.pipeline.params import BLOCKS, FIELDS, read_params, read_yaml, set_params

ROOT = Path(__file__).parents[2]
SMALL = "".join(f"{block}: {{}}\n" for block in BLOCKS)


def params_with(tmp_path, block, line):
    path = tmp_path / "params.yaml"
    path.write_text(SMALL.replace(f"{block}: {{}}", f"{block}:\n  {line}"), encoding="utf-8")
    return path


def test_a_key_that_is_left_out_has_the_value_of_a_new_project(tmp_path):
    (tmp_path / "new.yaml").write_text(params_file())
    (tmp_path / "bare.yaml").write_text(SMALL)
    assert read_params(tmp_path / "bare.yaml") == read_params(tmp_path / "new.yaml")
    assert read_params(tmp_path / "bare.yaml")["train"].copy_window == 16384
    assert len(re.findall(r"^  \w+:.* # \S", params_file(), re.MULTILINE)) == len(FIELDS)


def test_the_checkouts_params_and_their_page_are_up_to_date():
    assert (ROOT / "docs/params.md").read_text() == params_page(), "run `make params`"
    keys = [f"{block}.{name}" for block, values in read_yaml(ROOT / "params.yaml").items() for name in values]
    assert keys == list(FIELDS), "run `make params`"


def test_no_key_has_a_name_that_dvcs_run_cache_ignores():
    assert not {field.name for kind in BLOCKS.values() for field in fields(kind)} & {"size", "nfiles"}


@pytest.mark.parametrize(
    ("block", "line", "message"),
    [
        ("train", "hiden: 5", "unknown key train.hiden; did you mean train.hidden?"),
        ("train", "min_count: 5", "did you mean vocab.min_count?"),
        ("train", "hidden: big", 'train.hidden is "big", but it must be a valid integer'),
        ("train", "hidden: '512'", "train.hidden"),
        ("train", "hidden: true", "train.hidden"),
        ("train", "hidden: 25.5", "train.hidden"),
        ("train", "hidden:", "train.hidden is null"),
        ("train", "hidden: 0", "train.hidden is 0, but it must be greater than or equal to 1"),
        ("train", "dropout: 1", "train.dropout"),
        ("train", "lr: .nan", "train.lr"),
        ("train", "lr: .inf", "train.lr"),
        ("train", "lr: 0,01", "train.lr"),
        ("train", "loss: nce", "'sampled' or 'full'"),
        ("train", "{epochs: null, max_steps: null}", "train.epochs and train.max_steps"),
        ("split", "{valid: 0.5, test: 0.5}", "split.valid and split.test"),
        ("filter", "duplicates: true", "'keep', 'exact' or 'near'"),
        ("filter", "exclude_titles: (film", "filter.exclude_titles is not a regular expression"),
        ("filter", "exclude_titles: ''", "every title matches"),
        ("tokenize", "lowercase: no", "tokenize.lowercase"),
        ("ingest", "source: 2026-01-01", "ingest.source"),
        ("ingest", "source: ''", "ingest.source"),
        ("sample", "prompts: The river", "sample.prompts"),
        ("sample", "prompts: [1984]", "sample.prompts"),
        ("sample", "prompts: []", "sample.prompts"),
        ("vocab", "min_count: 1\n  min_count: 2", "line 7: found duplicate key"),
        ("vocab", "min_count: 1\n\tmax_words: 9", "line 7"),
        ("vocab", "min_count: 1\ntrian: {}", "unknown key trian; did you mean train?"),
        ("vocab", "min_count: 1\nmax_words: 9", "did you mean vocab.max_words?"),
        ("vocab", f"min_count: {10**20}", "it must be less"),
        ("vocab", "", "the block vocab is missing"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, block, line, message):
    with pytest.raises(WikilmError, match=re.escape(message)) as caught:
        read_params(params_with(tmp_path, block, line))
    assert re.fullmatch(r".*params\.yaml[:,] .*", str(caught.value))


def aliases(levels, width):
    steps = (f"&a{level + 1} [{', '.join([f'*a{level}'] * width)}]" for level in range(levels))
    return f"[&a0 word, {', '.join(steps)}]"


@pytest.mark.parametrize(
    ("prompts", "message"),
    [
        pytest.param(aliases(12, 9), "sample.prompts", id="gigabytes of aliases"),
        pytest.param(f"[&a {'w' * 9000}, {'*a, ' * 900}]", "passes the limit of 256 KiB", id="long aliases"),
        pytest.param("&self [*self]", "sample.prompts", id="endless"),
        pytest.param("[" * 1000 + "]" * 1000, "nested too deeply", id="deep"),
        pytest.param(f"[{'word, ' * 50_000}]", "larger than the limit of 256 KiB", id="large"),
        pytest.param(f"[-0x{'f' * 5000}]", "sample.prompts", id="number"),
    ],
)
def test_a_file_past_a_limit_is_refused(tmp_path, prompts, message):
    with pytest.raises(WikilmError, match=message):
        read_params(params_with(tmp_path, "sample", f"prompts: {prompts}"))


def test_an_alias_shares_a_value(tmp_path):
    path = params_with(tmp_path, "train", "&shared {seed: 7}")
    path.write_text(path.read_text().replace("sample: {}", "sample: {<<: *shared, words: 3}"))
    assert read_params(path)["sample"].seed == 7


def test_all_mistakes_are_reported_at_once(tmp_path):
    with pytest.raises(WikilmError) as caught:
        read_params(params_with(tmp_path, "train", "hiden: 5\n  lr: -1"))
    assert len(str(caught.value).splitlines()) == 2


def test_values_are_read_as_dvc_reads_them(tmp_path):
    assert read_params(params_with(tmp_path, "train", "lr: 1e-05"))["train"].lr == 0.00001
    assert read_params(params_with(tmp_path, "tokenize", "language: no"))["tokenize"].language == "no"
    assert read_params(params_with(tmp_path, "vocab", "max_words: 10_000"))["vocab"].max_words == 10000


def test_a_file_saved_on_windows_reads_the_same_or_says_how_to_save_it(tmp_path):
    path = params_with(tmp_path, "sample", "prompts: [café]")
    text = path.read_text(encoding="utf-8")
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_params(path)["sample"].prompts == ("café",)
    for encoding in ("utf-16", "cp1252"):
        path.write_text(text, encoding=encoding)
        with pytest.raises(WikilmError, match="not UTF-8"):
            read_params(path)


def test_setting_a_value_changes_its_line_alone_and_a_bad_one_changes_nothing(tmp_path):
    path = Path(shutil.copy(ROOT / "params.yaml", tmp_path))
    before = path.read_text()
    with pytest.raises(WikilmError):
        set_params(path, {"train.hidden": 0})
    assert path.read_text() == before

    set_params(path, {"ingest.source": "my: #1 dump"})
    [(old, new)] = [
        pair
        for pair in zip(before.split("\n"), path.read_text().split("\n"), strict=True)
        if len(set(pair)) > 1
    ]
    assert new.endswith(old.partition(" # ")[2])
    assert read_params(path)["ingest"].source == "my: #1 dump"
