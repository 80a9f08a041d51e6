import os
import shutil

import pytest
from filelock import FileLock

from tests.projects import Project


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """One project that has run the whole pipeline, shared by all test processes. Do not change it."""
    base = tmp_path_factory.getbasetemp()
    root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "mon modèle"
    with FileLock(root.with_suffix(".lock")):
        if not root.exists():
            project = Project.create(root)
            project.run("dvc", "repro")
            project.commit()
    return Project(root)


@pytest.fixture
def trained(reference, tmp_path):
    """A copy of the reference, to change."""
    return Project(shutil.copytree(reference.root, tmp_path / "copy"))
