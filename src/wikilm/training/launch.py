"""Training on several processes, seen from the one that starts them.

The ranks speak through their standard output, which torchrun, srun and ssh all pass on. It still works
on a full disk, and its closing tells a rank that nobody is listening any more.
"""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import torch

from wikilm.errors import WikilmError
from wikilm.progress import say
from wikilm.training.job import Estimated, Job, Logged, LoopListener, Saved

MARK = "@wikilm "  # precedes each message of a rank
JOB_FILE, STOP_FILE = "job.json", "stop"
SECONDS_TO_CHECKPOINT = 120
SECONDS_TO_EXIT = 10


@contextmanager
def stop_requests(always_wait: bool = False) -> Iterator[threading.Event]:
    """Make Ctrl-C and SIGTERM set an event, so that training can stop between steps.

    A second Ctrl-C does not wait, unless `always_wait` is set: a launcher repeats each signal to its ranks.
    """
    stop, received = threading.Event(), set[int]()
    if threading.current_thread() is not threading.main_thread():
        yield stop
        return

    def request(number: int, _: object) -> None:
        if number == signal.SIGINT and number in received and not always_wait:
            raise KeyboardInterrupt
        received.add(number)
        stop.set()

    before = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def launcher() -> list[str]:
    """The command that starts the ranks; empty if this process trains alone."""
    processes = os.environ.get("WIKILM_PROCESSES", "").strip() or "1"
    if not processes.isdecimal() or int(processes) < 1:
        raise WikilmError(f"WIKILM_PROCESSES={processes} is not a number of processes; set it to 1 or more")
    if given := os.environ.get("WIKILM_LAUNCHER", "").strip():
        try:
            return shlex.split(given, posix=os.name != "nt")
        except ValueError as error:
            raise WikilmError(f"WIKILM_LAUNCHER is not a command ({error}); fix its quotes") from error
    if int(processes) == 1:
        return []
    # torchrun's TCP stores ask for libuv, which torch lacks on Windows. The ranks' own store does not.
    on_loopback = ["--rdzv-backend=c10d", "--rdzv-conf=store_type=file", "--local-addr=127.0.0.1"]
    return [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={int(processes)}", *on_loopback]


def run_ranks(job: Job, command: list[str], start: int, listen: LoopListener, stop: threading.Event) -> None:
    """Run the loop on ranks, and pass on what they report."""
    job.save(job.scratch / JOB_FILE)
    (job.scratch / STOP_FILE).unlink(missing_ok=True)
    arguments = ["-m", "wikilm.training.rank", str((job.scratch / JOB_FILE).resolve()), str(start)]
    try:
        process = subprocess.Popen(
            [*command, *arguments],
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # Ctrl-C is for us to handle: a launcher would cut the checkpoint short
        )
    except OSError as error:
        raise WikilmError(
            f"WIKILM_LAUNCHER: cannot run {command[0]} ({error.strerror}); check PATH"
        ) from error
    assert process.stdout
    threading.Thread(target=_relay, args=(stop, process, job.scratch / STOP_FILE), daemon=True).start()
    output: deque[str] = deque(maxlen=200)
    try:
        finished = _follow(process.stdout, listen, output)
    finally:
        process.stdout.close()  # at which any rank that is left ends itself
        _reap(process, SECONDS_TO_EXIT)
    if not finished and not stop.is_set():
        raise _early_exit(process.returncode, output)


def _environment() -> dict[str, str]:
    """Ours, with this very code first on the path, whatever else is installed."""
    source = str(Path(__file__).resolve().parents[2])
    environment = dict(os.environ)
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [source, os.environ.get("PYTHONPATH")]))
    environment.setdefault("TORCH_ELASTIC_SHUTDOWN_TIMEOUT", str(SECONDS_TO_CHECKPOINT))  # after a signal
    if processes := os.environ.get("WIKILM_PROCESSES", "").strip():
        environment.setdefault("PET_NPROC_PER_NODE", processes)  # torchrun's default for that option
    if not os.environ.get("WIKILM_LAUNCHER", "").strip():
        environment["TORCH_DISABLE_SHARE_RDZV_TCP_STORE"] = "1"
        environment.setdefault("OMP_NUM_THREADS", str(max(torch.get_num_threads() // int(processes), 1)))
        environment.setdefault("GLOO_SOCKET_IFNAME", {"linux": "lo", "darwin": "lo0"}.get(sys.platform, ""))
    return environment


def _follow(lines: Iterable[str], listen: LoopListener, output: deque[str]) -> bool:
    """Read the ranks' output to its end, and say whether they left the loop in good order."""
    finished = False
    for line in lines:
        if MARK not in line:
            output.append(line.rstrip())
            continue
        match json.loads(line.partition(MARK)[2]):
            case {"step": step, "metrics": metrics}:
                listen(Logged(step, metrics))
            case {"step": step, "best": best, "last": last}:
                listen(Saved(step, Path(best), Path(last)))
            case {"step": step, "seconds": seconds}:
                listen(Estimated(step, seconds))
            case {"warning": message}:
                say(f"warning: {message}")
            case {"error": message}:
                raise WikilmError(message)
            case {"finished": True}:
                finished = True
    return finished


def _relay(stop: threading.Event, process: subprocess.Popen[str], stop_file: Path) -> None:
    """Pass a request to stop on to the ranks. Ranks that still wait for each other will never act on it."""
    while not stop.wait(0.2):
        if process.poll() is not None:
            return
    with suppress(OSError):
        stop_file.touch()
    _reap(process, SECONDS_TO_CHECKPOINT)


def _reap(process: subprocess.Popen[str], seconds_to_wait: float) -> None:
    """Wait for the launcher, and if it lingers end it with all that it started."""
    for seconds, name in ((seconds_to_wait, "SIGTERM"), (SECONDS_TO_EXIT, "SIGKILL")):
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
            return
        if sys.platform == "win32":
            process.kill()
        else:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.Signals[name])
    process.wait()


def _early_exit(status: int, lines: Iterable[str]) -> WikilmError:
    output = "\n".join(lines)
    fix = "run again to resume from the last checkpoint"
    if re.search(r"exitcode\s*: -9\b", output):
        return WikilmError(f"a training process (rank) was killed, perhaps for lack of memory; {fix}")
    say(output)
    return WikilmError(
        f"a training process (rank) or its launcher ended early (status {status}); see above, and {fix}"
    )
