"""The expected counts are those published with the files."""

import lzma
import tarfile

import pytest

from tests.corpus.dumps import run_ingest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "pages", "articles", "language"),
    [
        ("dumps/enwiki-pages-articles1.xml-p10p30302.bz2", 206, 106, "en"),
        ("dumps/enwiki-schema-0.11.xml.bz2", 70, 6, None),
        ("dumps/bgwiki-utf16.xml.bz2", 3, 1, "bg"),
        ("dumps/enwiktionary-multistream.xml.bz2", 300, 274, "en"),
        ("dumps/itwiki.xml.gz", 747, 608, "it"),
        ("dumps/jawiki-cut.xml.xz", 238, 189, "ja"),
        ("dumps/ukwiki-cut.xml.xz", 532, 512, "uk"),
        ("dumps/mrwiki-cut.xml.xz", 1820, 949, "mr"),
        ("rendered/enwiki-2025.xml.bz2", 197, 197, "en"),
        ("articles.parquet", 1000, 1000, None),
    ],
)
def test_every_page_of_a_real_source_is_kept_or_counted(real_data, name, pages, articles, language):
    result = run_ingest(real_data / name, allow_truncated="-cut" in name)
    kept, skipped = result.metrics["articles"], result.metrics["skipped"]
    assert kept + sum(skipped.values()) == pages
    assert kept + skipped.get("empty", 0) == articles
    assert (len(result.rows), result.manifest["language"]) == (kept, language)


def test_a_real_folder_of_text_files_gives_an_article_a_file(real_data, tmp_path):
    with tarfile.open(real_data / "articles-txt.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    assert run_ingest(tmp_path).metrics == {"articles": 1000, "skipped": {}}


def test_wikitext_2_passes_through_byte_for_byte(real_data):
    rows = run_ingest(real_data / "wikitext-2").rows
    for split, articles in {"train": 600, "valid": 60, "test": 60}.items():
        texts = [row["text"] + "\n" for row in rows if row["split"] == split]
        original = lzma.decompress((real_data / f"wikitext-2/wiki.{split}.tokens.xz").read_bytes())
        assert (len(texts), "".join(texts).encode()) == (articles, original)
