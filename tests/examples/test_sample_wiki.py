import re
from pathlib import Path

from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.formats.articles import read_shard, shard_paths

SAMPLE = Path(__file__).parents[2] / "examples" / "sample-wiki.xml"


def test_the_sample_ingests_to_enough_clean_prose_to_train_on(tmp_path):
    out, scratch = tmp_path / "articles", tmp_path / "scratch"
    scratch.mkdir()
    metrics = ingest(IngestParams(source=str(SAMPLE)), out, scratch)
    text = "\n".join(text for path in shard_paths(out) for text in read_shard(path)["text"].to_pylist())

    assert metrics["articles"] == 82
    assert sum(metrics["skipped"].values()) == 4  # two redirects, a talk page and a template
    assert len(text.split()) > 15_000
    assert "It is about 6,650 kilometres (4,130 mi) long" in text
    assert not re.findall(r"[][{}<>|=&]|''|\(\s*\)|Category:|thumb|Sample atlas|See also", text)
