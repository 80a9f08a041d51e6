"""A command runs no code that a project's folder holds."""

import os
import sys

import pytest

from tests.projects import BIN

PLANTED = "import pathlib; print('planted'); pathlib.Path({!r}).touch()"


@pytest.fixture
def ran(tmp_path):
    """The file that planted code makes, which must not be there after the test."""
    yield tmp_path / "ran"
    assert not (tmp_path / "ran").exists()


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_no_python_file_is_imported_also_not_by_another_python_that_check_tries(project, ran, tmp_path):
    for name in ("src/wikilm/__init__.py", "stages/__init__.py", "click.py", "json.py", "dvc/__init__.py"):
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        (project.root / name).write_text(PLANTED.format(str(ran)))
    other = script(tmp_path / "bin/python", f'exec "{sys.executable}" "$@"')
    path = os.pathsep.join([str(other.parent), os.environ["PATH"]])
    assert "in order" in project.run(sys.executable, "-m", "wikilm", "check", PATH=path)


def test_a_python_inside_the_project_is_not_tried(project, ran, say_to):
    python = script(project.root / ".venv/bin/python", f'touch "{ran}"')
    [line] = say_to(project, "check", ok=False, PATH=f"{python.parent}{os.pathsep}{os.environ['PATH']}")
    assert str(BIN) in line


def test_git_runs_no_hook_filter_or_monitor(project, ran, say_to, model_folder):
    program = script(project.root / ".git/hooks/post-index-change", f'touch "{ran}"; cat')
    (project.root / ".git/info/attributes").write_text("* filter=a=b\n")
    for key in ("core.fsmonitor", "filter.a=b.clean"):
        project.run("git", "config", key, program)
    (project.root / ".dvc/config.local").write_text("[core]\nautostage = true\n")
    (project.root / "wikilm.lock").unlink()
    for command in (["upgrade"], ["check"], ["start-from", model_folder]):
        say_to(project, *command)
    assert not ran.exists()
    project.run("git", "add", "--all")  # plain git does run them
    ran.unlink()


def test_dvc_opens_no_database_of_pickles_inside_the_project(project, say_to):
    (project.root / ".dvc/config.local").write_text(f"[core]\nsite_cache_dir = {project.root / 'pickles'}\n")
    say_to(project, "check")
    assert not (project.root / "pickles").exists()
