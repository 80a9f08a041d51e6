"""One rank of a run on several processes. `launch` has torchrun start it with a job file and a step."""

import json
import os
import sys
import threading
import time
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from torch import distributed

from wikilm.errors import WikilmError, describe
from wikilm.model.device import choose_device
from wikilm.training.hardware import World, memory_advice
from wikilm.training.job import Job
from wikilm.training.launch import MARK, STOP_FILE, stop_requests
from wikilm.training.step import Trainer
from wikilm.training.train import run_loop

HEARTBEAT_SECONDS = 0.5
PEER_TIMEOUT = timedelta(minutes=10)  # for a rank that hangs; one that dies is noticed at once


def main(job_file: Path, start: int) -> None:
    with stop_requests(always_wait=True) as stop:
        try:
            job = Job.load(job_file)
            threading.Thread(target=_watch, args=(job, stop), daemon=True).start()
            world = _join()
            with memory_advice(job.params, len(job.vocabulary)):
                trainer = run_loop(job, world, start, lambda event: _send(**asdict(event)), stop)
                _check_agreement(trainer, world)
        except (WikilmError, OSError) as error:
            _send(error=describe(error) if isinstance(error, OSError) else str(error))
            os._exit(1)  # an orderly exit would wait for the other ranks
        if world.is_main:
            _send(finished=True)
        distributed.destroy_process_group()


def _join() -> World:
    if "RANK" not in os.environ:
        raise WikilmError("WIKILM_LAUNCHER gave its processes no RANK; end it with torchrun and its options")
    device = choose_device()
    if device.type == "cuda":
        local, gpus = int(os.environ["LOCAL_RANK"]), torch.cuda.device_count()
        if local >= gpus:
            raise WikilmError(
                f"a node has more training processes than GPUs ({gpus}); lower WIKILM_PROCESSES"
            )
        device = torch.device("cuda", local)
        torch.cuda.set_device(device)
    elif device.type == "mps":
        raise WikilmError(
            "processes cannot share an Apple GPU; unset WIKILM_PROCESSES, or set WIKILM_DEVICE=cpu"
        )
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=PEER_TIMEOUT)
    return World(device, distributed.get_rank(), distributed.get_world_size())


def _check_agreement(trainer: Trainer, world: World) -> None:
    """Ranks exchange gradients and never weights, so different machines could drift apart unnoticed."""
    gap = 0.0
    for weight in trainer.network.state_dict().values():
        reference = weight.clone()
        distributed.broadcast(reference, src=0)
        gap = max(gap, (reference - weight).abs().max().item())
    if gap:
        _send(
            warning=f"rank {world.rank}'s weights differ from rank 0's by {gap:.1e}; use identical machines"
        )


def _watch(job: Job, stop: threading.Event) -> None:
    """Pass on a request to stop, and never outlive the launcher or the process that reads our output."""
    parent = os.getppid()
    while os.getppid() == parent:
        _send()
        if (job.scratch / STOP_FILE).exists():
            stop.set()
        time.sleep(HEARTBEAT_SECONDS)
    os._exit(1)


def _send(**message: Any) -> None:
    try:
        os.write(sys.stdout.fileno(), f"{MARK}{json.dumps(message, default=str)}\n".encode())
    except OSError:
        os._exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
