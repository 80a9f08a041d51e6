import hashlib
import lzma

import pytest

from tests.fetch.contents import held
from tests.fetch.server import Drop
from wikilm.errors import WikilmError
from wikilm.fetch import corpora

TEXTS = {f"{split}.txt": f" = {split} = \n".encode() for split in ("train", "valid", "test")}


@pytest.mark.parametrize("name", ["wikitext-2", "WikiText2"])
def test_the_three_files_come_from_the_mirror_and_only_once(server, fetch, raw, monkeypatch, name):
    sums = {file: (hashlib.sha256(text).hexdigest(), len(text)) for file, text in TEXTS.items()}
    monkeypatch.setattr(corpora, "WIKITEXT_FILES", sums)
    server.files |= TEXTS
    assert fetch(name) == fetch(name) == raw / "wikitext-2"
    assert held(raw / "wikitext-2") == TEXTS
    assert len(server.requests) == 3


def test_other_text_under_the_same_names_is_refused(server, fetch):
    server.files |= TEXTS
    with pytest.raises(WikilmError, match=r"train.txt does not match its sha256 checksum"):
        fetch("wikitext-2")


@pytest.mark.parametrize("options", [{"date": "20261201"}, {"parts": 1}])
def test_it_has_no_dates_and_no_parts(fetch, options):
    with pytest.raises(WikilmError, match="leave out --date and --parts"):
        fetch("wikitext-2", **options)


@pytest.mark.slow
def test_the_real_files_match_the_pinned_sums(server, fetch, real_data):
    for split in ("train", "valid", "test"):
        packed = real_data / "wikitext-2" / f"wiki.{split}.tokens.xz"
        server.files[f"{split}.txt"] = lzma.decompress(packed.read_bytes())
    server.fail("train.txt", Drop(after=3_000_000))
    assert held(fetch("wikitext-2")) == server.files
