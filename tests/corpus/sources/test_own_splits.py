import pytest

from tests.corpus.dumps import run_ingest, write
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources.listing import list_source
from wikilm.errors import WikilmError

ANIMALS = ["Cat.txt", "Dog.txt", "Emu.txt"]


def listed(folder, *names):
    for name in names:
        write(folder / name, "Text.")
    return {file.name: file.split for file in list_source(IngestParams(str(folder))).files}


@pytest.mark.parametrize(
    "names",
    [
        ["wiki.train.tokens.xz", "wiki.valid.tokens.xz", "wiki.test.tokens.xz"],
        ["train.txt", "dev.txt", "TEST.txt"],
        ["Train.csv", "Validation.csv", "Test.csv"],
        ["Training data.txt", "Dev set.txt", "Test set.txt"],
        ["train_big.txt", "valid.txt", "test.txt.gz"],
        ["data/train-0000-0a1b2c3d4e.parquet", "data/validation-0000.parquet", "data/test-0000.parquet"],
        ["train/Test cricket.txt", "val/Train.txt", "test/c.txt"],
        ["test run/train.txt", "test run/valid.txt", "test run/test.txt"],
    ],
)
def test_a_folder_of_splits_keeps_them(tmp_path, names):
    assert listed(tmp_path, "README", *names) == dict(zip(names, ["train", "valid", "test"], strict=True))


@pytest.mark.parametrize(
    "names",
    [
        ["train-00000-of-00002.parquet", "train-00001-of-00002.parquet"],
        ["Train.txt", "Test.txt", "Cat.txt"],
        ["Train.txt", "Test cricket.txt", "Val Kilmer.txt", *ANIMALS],
        ["Train.txt", "Test_cricket.txt", "Val_Kilmer.txt", "Cat.txt"],
        ["train.txt", "test_cricket.txt", "val_kilmer.txt", "cat.txt"],
        ["Train.txt", "Test.txt", "Validation.txt", "Fox.txt", *ANIMALS],
        ["train.txt", "test.txt", *(f"{letter}.txt" for letter in "abcdefg")],
        ["Train station.txt", "Contest.txt"],
    ],
)
def test_names_that_only_resemble_splits_give_none(tmp_path, names):
    assert listed(tmp_path, *names) == dict.fromkeys(names)


@pytest.mark.parametrize("stray", ["notes.md", "notes.txt", "prepare.py", "train.py", "sources.md"])
def test_notes_beside_splits_are_left_out_and_all_is_said(tmp_path, capsys, stray):
    assert listed(tmp_path, "train.txt", "test.txt", stray) == {"train.txt": "train", "test.txt": "test"}
    assert run_ingest(tmp_path).metrics["skipped"] == {"outside_splits": 1}
    said = capsys.readouterr().err
    assert "the train split is train.txt" in said
    assert "the valid split is drawn from train" in said
    assert f"left out, being in no split: {stray}" in said


def test_a_stray_file_beside_all_three_splits_is_left_out(tmp_path):
    assert len(listed(tmp_path, "train.txt", "valid.txt", "test.txt", "Test cricket.txt", "more.txt")) == 3
    assert list_source(IngestParams(str(tmp_path))).skipped == {"outside_splits": 2}


@pytest.mark.parametrize(
    "names",
    [
        ["train.txt", "test.txt", "more.txt"],
        ["corpus.txt", "valid.txt", "test.txt"],
        ["Train.txt", "Test.txt", "Validation.txt", "Cat.txt"],
        ["Train.txt", "Test cricket.txt", "Val Kilmer.txt"],
    ],
)
def test_names_that_could_be_either_are_refused(tmp_path, names):
    with pytest.raises(WikilmError, match=r"unclear whether these are its splits: .*est.*rename"):
        listed(tmp_path, *names)


def test_max_articles_takes_the_training_split_first(tmp_path):
    listed(tmp_path, "test.txt", "train.txt", "valid.txt")
    assert run_ingest(tmp_path, max_articles=1).column("split") == ["train"]
