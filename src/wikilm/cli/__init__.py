"""The `wikilm` command."""

import sys
from importlib import import_module
from pathlib import Path

from wikilm.pipeline.paths import find_project


def main() -> None:
    """Run the command line of the project that the user is in, whose code they may have edited."""
    root = find_project()
    package = root / "src" / "wikilm" if root else None
    if package and package.is_dir() and not package.samefile(Path(__file__).parent.parent):
        sys.path.insert(0, str(package.parent))
        for name in [name for name in sys.modules if name.partition(".")[0] == "wikilm"]:
            del sys.modules[name]
        import_module("wikilm.cli").main()
    else:
        from wikilm.cli.commands import wikilm

        wikilm(prog_name="wikilm")
