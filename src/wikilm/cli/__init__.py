"""The `wikilm` command."""

import os
import sys


def main() -> None:
    """Run a command. It imports nothing from the folder that it runs in, and neither do its children."""
    if sys.path[0] == os.getcwd():  # noqa: PTH109
        del sys.path[0]  # `python -m wikilm` put it there
    os.environ["PYTHONSAFEPATH"] = "1"
    from wikilm.cli.commands import wikilm

    wikilm(prog_name="wikilm")
