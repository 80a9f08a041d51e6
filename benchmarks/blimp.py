"""Accuracy on BLiMP's 67,000 minimal pairs (Warstadt et al. 2020), and the time that `wikilm pairs` takes.

Give BLiMP's JSON Lines files or an archive of them, and a model.
"""

import argparse
import json
import resource
import subprocess
import sys
import time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--model", default="model")
    options = parser.parse_args()
    columns = ["--good", "sentence_good", "--bad", "sentence_bad", "--group", "linguistics_term"]
    command = [sys.executable, "-m", "wikilm", "pairs", *options.files, *columns, "--model", options.model]

    started = time.perf_counter()
    result = json.loads(subprocess.run([*command, "--json"], check=True, stdout=subprocess.PIPE).stdout)
    seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)

    print("| phenomenon | pairs | accuracy | 95% interval | with an unknown word |\n" + "| --- " * 5 + "|")
    for name, row in [*sorted(result["groups"].items()), ("all", result)]:
        interval = f"{row['accuracy_low']:.1%} to {row['accuracy_high']:.1%}"
        print(f"| {name} | {row['pairs']:,} | {row['accuracy']:.1%} | {interval} | {row['unknown']:,} |")
    print(f"\n{seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU s, {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
