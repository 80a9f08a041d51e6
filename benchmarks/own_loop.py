"""What `wikilm.audit` adds to a step of a user's loop, and what it says of readers whose cost is known."""

import time
from collections.abc import Callable, Iterable, Iterator

import wikilm

STEP = 0.005  # seconds
ROUNDS = 2


def compute(seconds: float) -> None:
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def reader(spend: Callable[[float], None], seconds: float, batches: int) -> Iterator[float]:
    """Each batch is the time that it took to make."""
    for _ in range(batches):
        began = time.perf_counter()
        spend(seconds)
        yield time.perf_counter() - began


def timed(loader: Iterable[float]) -> float:
    """Seconds that the loop spends outside its reader and its steps, whose own jitter would hide them."""
    started, inside = time.perf_counter(), 0.0
    for reading in loader:
        began = time.perf_counter()
        compute(STEP)
        inside += reading + time.perf_counter() - began
    return time.perf_counter() - started - inside


def main() -> None:
    batches = 200
    loops = {
        "no work": (compute, 0.0),
        "sleeps 2 ms": (time.sleep, 0.002),
        "computes 2 ms": (compute, 0.002),
    }
    print("| reader, before a step of 5 ms | verdict | wait share | µs added | share of the step |")
    print("| --- | --- | --- | --- | --- |")
    for name, (spend, seconds) in loops.items():
        bare, audited = [], []
        for _ in range(ROUNDS):
            bare.append(timed(reader(spend, seconds, batches)))
            audited.append(timed(loader := wikilm.audit(reader(spend, seconds, batches))))
        added, report = (min(audited) - min(bare)) / batches, loader.report()
        cost = f"{added * 1e6:.0f} | {added / STEP:.2%}"
        print(f"| {name} | {report.verdict} | {report.wait_share:.1%} | {cost} |")


if __name__ == "__main__":
    main()
