import json

import numpy as np
import pyarrow as pa
import pytest

from tests.corpus.word_stages import flip_a_byte
from wikilm.errors import WikilmError
from wikilm.formats import id_shards
from wikilm.formats.id_shards import EncodedArticle, Split, write_encoded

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


@pytest.mark.parametrize("max_tokens", range(1, 12))
def test_a_sample_is_whole_articles_in_order_and_leaves_out_none_that_fits(encoded, max_tokens):
    sample = [article.ids.tolist() for article in Split.open(encoded, "valid").articles(max_tokens)]
    room = max_tokens - sum(map(len, sample))
    assert sample == [ids for ids in ARTICLES if ids in sample]
    assert room >= 0 and all(len(ids) > room for ids in ARTICLES if ids not in sample)


def test_an_article_is_cut_to_the_limit_if_none_fits(tmp_path):
    article = EncodedArticle("Long", np.array([3, 0, 4, 0, 0, 5, 6, 2]), 80, ["x", "y", "z"])
    write_encoded(tmp_path, {"valid": [article]})
    (cut,) = Split.open(tmp_path, "valid").articles(4)
    assert (cut.ids.tolist(), cut.bytes, cut.unknown) == ([3, 0, 4, 0], 40, ["x", "y"])


def test_the_reserve_and_the_rest_divide_the_articles_between_them(tmp_path):
    articles = [[number] * (1 + number % 9) + [2] for number in range(3, 403)]
    write_encoded(tmp_path, {"train": articles}, articles_per_shard=30)
    whole = Split.open(tmp_path, "train")
    rest, reserved = whole.reserve()
    held = [article.ids.tolist() for article in reserved.articles()]
    assert whole.tokens / 20 - 2 <= reserved.tokens == sum(map(len, held)) <= whole.tokens / 20
    others = [ids for ids in articles if ids not in held]
    assert [article.ids.tolist() for article in rest.articles()] == others
    assert np.array_equal(np.concatenate([shard.load() for shard in rest.shards]), np.concatenate(others))


def test_offsets_past_32_bits_are_right(tmp_path, monkeypatch):
    ends = [2**32 + 5, 2**32 + 7]
    articles = pa.table(
        [["long", "short"], ends, ends, [[], []], [[], []], [False] * 2], schema=id_shards.ARTICLES
    )
    entry = id_shards.write_shard(tmp_path, "train", "0", np.zeros(1, np.uint8), articles)
    id_shards.finish(tmp_path, {"train": [entry | {"tokens": ends[-1]}] * 2})
    monkeypatch.setattr(
        id_shards, "read_array", lambda *_: np.broadcast_to(np.uint8(2), 2**33)
    )  # takes no room
    split = Split.open(tmp_path, "train")
    assert split.tokens == 2**33 + 14
    assert [(len(a.ids), a.bytes) for a in split.shards[0].articles()] == [(ends[0], ends[0]), (2, ends[1])]


@pytest.mark.parametrize("file", ["valid/00001.npy", "articles/valid-00001.parquet"])
@pytest.mark.parametrize(
    "harm", [flip_a_byte, lambda path: path.write_bytes(path.read_bytes()[:-2]), lambda path: path.unlink()]
)
def test_a_changed_shortened_or_missing_file_is_named(encoded, file, harm):
    harm(encoded / file)
    with pytest.raises(WikilmError, match=f"{(encoded / file).name} is (damaged|missing)"):
        list(Split.open(encoded, "valid").articles())


@pytest.mark.parametrize(("change", "message"), [({"version": 3}, "upgrade"), ({"splits": 1}, "is damaged")])
def test_a_newer_or_damaged_manifest_is_refused(encoded, change, message):
    manifest = encoded / "_manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(WikilmError, match=message):
        Split.open(encoded, "valid")
