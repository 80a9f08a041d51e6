"""What sending checkpoints to MLflow costs training: its time, as a share of the training's.

That is the loss of speed if the two share a core. The store is a local one, so its own work is counted too.
Run this in a project that has encoded its corpus. It trains with those params, and keeps nothing.
"""

import argparse
import os
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path
from unittest.mock import patch

from wikilm.model.origin import Origin
from wikilm.pipeline.params import read_params
from wikilm.pipeline.paths import ENCODED, PARAMS, VOCAB, project
from wikilm.tracking.live import live_run
from wikilm.tracking.uploads import Outbox
from wikilm.training.job import Event, Saved
from wikilm.training.train import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--every", type=int, default=100, help="steps between checkpoints")
    options, root = parser.parse_args(), project()
    blocks = read_params(root / PARAMS)
    params = replace(
        blocks["train"], epochs=None, max_steps=options.steps, eval_every=options.every, eval_tokens=1
    )
    sends: list[float] = []
    listening: list[float] = []
    sizes: list[int] = []
    send = Outbox.send

    def counted_send(outbox: Outbox) -> None:
        before = time.perf_counter()
        send(outbox)
        sends.append(time.perf_counter() - before)

    os.environ.pop("MLFLOW_TRACKING_URI", None)
    with tempfile.TemporaryDirectory() as folder, patch.object(Outbox, "send", counted_send):
        os.environ["DVC_ROOT"] = folder  # where the store and the outbox go
        os.chdir(root)
        origin, scratch = Origin("benchmark", "", "", asdict(params)), Path(folder)
        with live_run(origin, {name: asdict(block) for name, block in blocks.items()}, scratch) as tracker:

            def listen(event: Event) -> None:
                before = time.perf_counter()
                tracker.listen(event)
                listening.append(time.perf_counter() - before)
                if isinstance(event, Saved):
                    sizes.append(event.last.stat().st_size)

            started = time.perf_counter()
            train(params, ENCODED, VOCAB, scratch, listen)
            seconds, sent = time.perf_counter() - started, list(sends)
            tracker.abandon("KILLED")
    print(f"{seconds:.0f} s of training wrote {len(sizes)} checkpoints of {sizes[-1] / 1e6:.0f} MB")
    print(f"sending took {sum(sent):.2f} s; training waited {sum(listening):.3f} s for the tracker")
    print(f"cost: {(sum(sent) + sum(listening)) / seconds:.2%} of the training's time")


if __name__ == "__main__":
    main()
