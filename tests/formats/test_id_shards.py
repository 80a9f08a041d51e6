import json

import numpy as np
import pyarrow as pa
import pytest

from tests.corpus.word_stages import flip_a_byte
from wikilm.errors import WikilmError
from wikilm.formats import id_shards
from wikilm.formats.id_shards import Split, write_encoded

ARTICLES = [[3, 4, 5, 2], [6, 2], [7, 8, 2], [2]]


@pytest.fixture
def encoded(tmp_path):
    write_encoded(tmp_path, {"valid": ARTICLES}, articles_per_shard=2)
    return tmp_path


def test_a_split_is_its_shards_in_order_and_they_cannot_be_written_to(encoded):
    split = Split.open(encoded, "valid")
    assert [shard.load().tolist() for shard in split.shards] == [[3, 4, 5, 2, 6, 2], [7, 8, 2, 2]]
    assert split.tokens == 10
    assert not split.shards[0].load().flags.writeable


@pytest.mark.parametrize(("max_tokens", "count"), [(None, 4), (1, 1), (5, 1), (6, 2), (8, 2), (9, 3)])
def test_a_limit_on_tokens_gives_whole_articles_and_at_least_one(encoded, max_tokens, count):
    articles = Split.open(encoded, "valid").articles(max_tokens)
    assert [article.ids.tolist() for article in articles] == ARTICLES[:count]


def test_offsets_past_32_bits_are_right(tmp_path, monkeypatch):
    ends = [2**32 + 5, 2**32 + 7]
    articles = pa.table([["long", "short"], ends, ends, [[], []]], schema=id_shards.ARTICLES)
    entry = id_shards.write_shard(tmp_path, "train", "0", np.zeros(1, np.uint8), articles)
    id_shards.finish(tmp_path, {"train": [entry | {"tokens": ends[-1]}] * 2})
    monkeypatch.setattr(
        id_shards, "read_array", lambda *_: np.broadcast_to(np.uint8(2), 2**33)
    )  # takes no room
    split = Split.open(tmp_path, "train")
    assert split.tokens == 2**33 + 14
    assert [(len(a.ids), a.bytes) for a in split.articles(2**32 + 7)] == [(ends[0], ends[0]), (2, ends[1])]


@pytest.mark.parametrize("file", ["valid/00001.npy", "articles/valid-00001.parquet"])
@pytest.mark.parametrize(
    "harm", [flip_a_byte, lambda path: path.write_bytes(path.read_bytes()[:-2]), lambda path: path.unlink()]
)
def test_a_changed_shortened_or_missing_file_is_named(encoded, file, harm):
    harm(encoded / file)
    with pytest.raises(WikilmError, match=f"{(encoded / file).name} is (damaged|missing)"):
        list(Split.open(encoded, "valid").articles())


@pytest.mark.parametrize(("change", "message"), [({"version": 2}, "upgrade"), ({"splits": 1}, "is damaged")])
def test_a_newer_or_damaged_manifest_is_refused(encoded, change, message):
    manifest = encoded / "_manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(WikilmError, match=message):
        Split.open(encoded, "valid")
