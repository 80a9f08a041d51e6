"""Small sources for the tests of ingest, and a way to run it on them."""

import random
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from wikilm.corpus.ingest import ingest
from wikilm.corpus.params import IngestParams
from wikilm.formats import articles

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">
  <siteinfo>
    <namespaces><namespace key="0" /><namespace key="1">Talk</namespace></namespaces>
  </siteinfo>
"""


def page(title, text, *, number=1, ns=0, extra=""):
    return f"""  <page>
    <title>{escape(title)}</title>
    <ns>{ns}</ns>
    <id>{number}</id>{extra}
    <revision>
      <id>900</id>
      <contributor><id>901</id></contributor>
      <text xml:space="preserve">{escape(text)}</text>
    </revision>
  </page>
"""


def dump(*pages, language="en"):
    return HEADER.format(language=language) + "".join(pages) + "</mediawiki>\n"


def sentences(count, words=150):
    """Distinct texts that cleaning leaves alone and that compress about as well as prose."""
    chance = random.Random(0)
    known = ["".join(chance.choices("abcdefghijé", k=6)) for _ in range(3000)]
    return [f"Text {number} {' '.join(chance.choices(known, k=words))}." for number in range(count)]


def dump_of(texts):
    return dump(*(page(f"Page {number}", text, number=number) for number, text in enumerate(texts)))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def stored_bytes(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@dataclass
class Ingested:
    metrics: dict
    rows: list[dict]
    manifest: dict
    files: dict[str, bytes]

    def column(self, name):
        return [row[name] for row in self.rows]


def run_ingest(source, scratch=None, **params):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "articles")
        metrics = ingest(IngestParams(str(source), **params), out, scratch or Path(folder, "scratch"))
        rows = [row for path in articles.shard_paths(out) for row in articles.read_shard(path).to_pylist()]
        return Ingested(metrics, rows, articles.read_manifest(out), stored_bytes(out))
