import pytest

from tests.corpus.dumps import run_ingest, write
from wikilm.corpus.sources import chunks


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setenv("WIKILM_WORKERS", "1")
    monkeypatch.delenv("WIKILM_SCHEDULER", raising=False)


@pytest.fixture
def small_chunks(monkeypatch):
    """Make a source of some hundred kilobytes count as large."""
    monkeypatch.setattr(chunks, "CHUNK", 60_000)


@pytest.fixture
def ingested(tmp_path):
    """Ingest one file with this content."""
    return lambda content, name="data", **params: run_ingest(write(tmp_path / name, content), **params)
