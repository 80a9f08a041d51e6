"""Make `.venv` with pip in it, or say why this machine cannot have the pinned packages.

The Makefile runs this file before anything is installed, and perhaps with a Python that is too old.
"""

import platform
import re
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
PROCESSORS = {"Linux": ("x86_64", "aarch64"), "Darwin": ("arm64",), "Windows": ("AMD64",)}
ENVIRONMENT = Path(".venv")
ELSEWHERE = "or use examples/notebook.ipynb on Colab or Kaggle"


def python_problem() -> str:
    if OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        return ""
    oldest, newest, ours = (
        f"{each[0]}.{each[1]}" for each in (OLDEST_PYTHON, NEWEST_PYTHON, sys.version_info)
    )
    return (
        f"wikilm needs Python {oldest} to {newest}, not {ours}; name one, as in `make PYTHON=python{newest}`"
    )


def machine_problem() -> str:
    """Why PyPI has no torch for this machine, and what to do."""
    system, processor = platform.system(), platform.machine()
    if system == "Darwin" and processor == "x86_64":
        return f"torch has no build for Intel Macs; on Apple silicon install an arm64 Python, {ELSEWHERE}"
    if processor not in PROCESSORS.get(system, ()):
        return f"torch has no build for {system} on {processor}; work on another machine, {ELSEWHERE}"
    if system == "Darwin" and _numbers(platform.mac_ver()[0]) < [14]:
        return f"torch needs macOS 14 or later, and this is {platform.mac_ver()[0]}; upgrade it, {ELSEWHERE}"
    library, version = platform.libc_ver()
    if system == "Linux" and (library != "glibc" or _numbers(version) < [2, 28]):
        found = version if library == "glibc" else "none"
        return (
            f"torch needs glibc 2.28 or later, and this Linux has {found}; "
            f"work in a container of Debian or Ubuntu (clusters offer Apptainer), {ELSEWHERE}"
        )
    return ""


def make_environment() -> str:
    """Python's own way to get pip is `ensurepip`, which Colab and Debian leave out. Then we borrow theirs."""
    python = ENVIRONMENT / "bin" / "python"
    if _works(python, "-m", "pip", "--version"):
        return ""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", str(ENVIRONMENT)], check=False)
    if _works(python, "-m", "ensurepip", "--default-pip"):
        return ""
    if not _works(sys.executable, "-m", "pip", "--python", python, "--version"):
        return (
            "this Python has neither ensurepip nor pip 22.3 or later; "
            "on Debian or Ubuntu run `sudo apt install python3-venv`"
        )
    borrowed = [sys.executable, "-m", "pip", "--python", str(python), "install", "--quiet", "pip"]
    return "pip could not be installed; fix what it says above" if subprocess.call(borrowed) else ""


def _numbers(version: str) -> "list[int]":
    return [int(number) for number in re.findall(r"\d+", version)]


def _works(*command: object) -> bool:
    try:
        return not subprocess.call(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
        )
    except OSError:
        return False


if __name__ == "__main__":
    has_torch = any(ENVIRONMENT.glob("lib/*/site-packages/torch"))  # a user may have built their own
    problem = python_problem() or ("" if has_torch else machine_problem()) or make_environment()
    sys.exit(f"error: {problem}" if problem else 0)
