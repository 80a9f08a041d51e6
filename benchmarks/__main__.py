"""Run the benchmarks that need no trained project and no GPU. Keep the machine otherwise idle."""

import subprocess
import sys

from benchmarks.options import data_parser


def main() -> None:
    data = ["--data", str(data_parser(__doc__).parse_args().data)]
    runs = [
        ["ingest", *data, "--megabytes", "200", "--rounds", "2"],
        ["prose", *data],
        ["tokenize", *data],
        ["startup"],
        ["scale", *data],
        ["duplicates", *data],
        ["training", *data],
        ["shared_machine", *data],
        ["own_loop"],
        ["inference"],
        ["recipes", *data, "wikitext2-quick", "wikitext2"],
        ["plan", *data],
    ]
    for name, *arguments in runs:
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
            sys.exit(f"benchmarks.{name} failed")


if __name__ == "__main__":
    main()
