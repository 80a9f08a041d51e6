import shutil

import pytest

from tests.training.corpora import write_corpus
from wikilm.tracking.store import connect


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Made once, since that takes seconds."""
    folder = tmp_path_factory.mktemp("database")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DVC_ROOT", str(folder))
        connect()
    return folder / "mlflow.db"


@pytest.fixture
def store(empty_database, tmp_path, monkeypatch):
    """A store with no runs. The working directory holds it, and a small encoded corpus."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WIKILM_DEVICE", "cpu")
    shutil.copy(empty_database, tmp_path)
    write_corpus(tmp_path / "data")
    return connect()
