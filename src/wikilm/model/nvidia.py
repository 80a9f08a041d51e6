"""Why torch cannot use an NVIDIA card that is there, and which build of torch can."""

import re
import shutil
import subprocess
import warnings
from dataclasses import dataclass

import torch

OLDEST_DRIVER = {"12": 525, "13": 580}  # for each major version of CUDA
# torch's builds, the newest first: the version of CUDA, and the compute capabilities that it has code for.
BUILDS = {"13.0": (7.5, 12.9), "12.6": (5.0, 9.0)}


@dataclass(frozen=True)
class Card:
    name: str
    driver: int | None
    capability: float | None


def has_driver() -> bool:
    return shutil.which("nvidia-smi") is not None


def why_unseen() -> str | None:
    """Why torch sees no card on a machine with NVIDIA's driver, where the build is to blame."""
    card = _first_card()
    if not torch.backends.cuda.is_built():
        return f"this torch is CPU-only; {_cure(card)}"
    needed = OLDEST_DRIVER.get((torch.version.cuda or "").partition(".")[0], 0)
    if card.driver and card.driver < needed:
        return (
            f"this torch is built for CUDA {torch.version.cuda}, which needs driver {needed}, "
            f"and the {card.name} has driver {card.driver}; {_cure(card)}"
        )
    return None


def why_unfit(index: int) -> str | None:
    """Why a card that torch sees would fail with "no kernel image"."""
    if not torch.version.cuda:  # AMD's cards go by the name cuda too
        return None
    with warnings.catch_warnings(action="ignore"):  # torch says the same, at length
        major, minor = torch.cuda.get_device_capability(index)
    code = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    # Machine code (sm) runs on the later cards of its own generation, and PTX (compute) on all later ones.
    if not code or any(
        (int(generation), int(model)) <= (major, minor) and (kind == "compute" or int(generation) == major)
        for kind, generation, model in code
    ):
        return None
    card = Card(torch.cuda.get_device_name(index), _first_card().driver, major + minor / 10)
    return f"this torch has no code for the {card.name} (compute capability {major}.{minor}); {_cure(card)}"


def _cure(card: Card) -> str:
    fitting = [cuda for cuda, (low, high) in BUILDS.items() if low <= (card.capability or low) <= high]
    if not fitting:
        return "use another card, since no build of a recent torch supports this one"
    drivers = {cuda: OLDEST_DRIVER[cuda.partition(".")[0]] for cuda in fitting}
    cuda = next((cuda for cuda in fitting if drivers[cuda] <= (card.driver or drivers[cuda])), fitting[-1])
    update = (
        f"update the driver to {drivers[cuda]} or later, and "
        if 0 < (card.driver or 0) < drivers[cuda]
        else ""
    )
    build, version = f"cu{cuda.replace('.', '')}", torch.__version__.partition("+")[0]
    return (
        f"{update}install a CUDA build that fits: "
        f"`pip install torch=={version}+{build} --index-url https://download.pytorch.org/whl/{build}`"
    )


def _first_card() -> Card:
    name, driver, capability = _ask("name"), _ask("driver_version"), _ask("compute_cap")
    return Card(
        name or "card",
        int(driver.partition(".")[0]) if re.fullmatch(r"\d+(\.\d+)*", driver) else None,
        float(capability) if re.fullmatch(r"\d+\.\d", capability) else None,
    )


def _ask(field: str) -> str:
    """One field a call, since an old driver refuses the whole query if it does not know one."""
    command = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader"]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return answer.stdout.partition("\n")[0].strip()
