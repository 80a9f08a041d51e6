"""What `make` does before and around the install."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from wikilm.pipeline import installing

ROOT = Path(__file__).parents[2]
needs_make = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


@pytest.mark.parametrize(
    ("system", "processor", "version", "problem"),
    [
        ("Linux", "x86_64", "2.28", ""),
        ("Linux", "aarch64", "2.100", ""),
        ("Darwin", "arm64", "14.0", ""),
        ("Windows", "AMD64", "", ""),
        ("Linux", "x86_64", "2.17", "glibc 2.28 or later, and this Linux has 2.17; work in a container"),
        ("Linux", "x86_64", "", "this Linux has none"),
        ("Linux", "armv7l", "2.36", "no build for Linux on armv7l"),
        ("Darwin", "x86_64", "15.1", "no build for Intel Macs"),
        ("Darwin", "arm64", "13.6.1", "macOS 14 or later, and this is 13.6.1; upgrade"),
    ],
)
def test_a_machine_for_which_torch_has_no_wheel_is_told_so(monkeypatch, system, processor, version, problem):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: processor)
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, (), ""))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc" if version else "", version))
    assert problem in installing.machine_problem() if problem else not installing.machine_problem()


@pytest.mark.parametrize("minor", range(9, 17))
def test_make_takes_the_pythons_that_the_package_claims(monkeypatch, minor):
    from packaging.specifiers import SpecifierSet

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    claimed = f"3.{minor}" in SpecifierSet(project["requires-python"])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor, 0))
        problem = installing.python_problem()
    assert claimed == (not problem)


def make_environment(tmp_path, absent, **env):
    for name in absent:
        (tmp_path / f"{name}.py").write_text("raise SystemExit(1)")
    command = [sys.executable, installing.__file__]
    env = os.environ | {"PYTHONPATH": str(tmp_path)} | env
    return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)


@pytest.mark.slow
def test_without_ensurepip_the_environment_gets_pip_from_the_pip_that_there_is(tmp_path):
    wheels = Path(pytest.importorskip("ensurepip").__file__).with_name("_bundled")
    if not wheels.is_dir():
        pytest.skip("this Python has no wheel of pip to stand in for PyPI")
    made = make_environment(tmp_path, ["ensurepip"], PIP_NO_INDEX="1", PIP_FIND_LINKS=str(wheels))
    assert made.returncode == 0, made.stderr
    assert any(tmp_path.glob(".venv/lib/*/site-packages/pip"))


def test_without_any_pip_the_package_to_install_is_named(tmp_path):
    [line] = make_environment(tmp_path, ["ensurepip", "pip"]).stderr.splitlines()
    assert "apt install python3-venv" in line


@needs_make
@pytest.mark.parametrize("variable", ["SOURCE", "WIKI"])
@pytest.mark.parametrize(
    "name",
    ["a$b.txt", "$(shell touch ran).txt", "`touch ran` $$(x) ${y}", '-it\'s "a" #1; b\\c*=d.txt', "$("],
)
def test_a_name_given_to_make_is_only_a_name(tmp_path, variable, name):
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for program in ("wikilm", "dvc"):
        (tmp_path / ".venv/bin" / program).write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
        (tmp_path / ".venv/bin" / program).chmod(0o755)
    command = ["make", "--silent", "--old-file=.venv/.ready", "run", f"{variable}={name}"]
    made = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert made.stdout.splitlines()[1:3] == ["--", name], made.stderr
    assert not (tmp_path / "ran").exists()
