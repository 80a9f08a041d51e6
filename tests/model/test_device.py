import re
from types import ModuleType

import pytest
import torch

from wikilm.errors import WikilmError
from wikilm.model import device
from wikilm.model.device import choose_device, fp32_precision

CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]
SMI = """#!/bin/sh
case $1 in
  --query-gpu=name) echo Card;;
  --query-gpu=driver_version) echo {driver}.65.06;;
  --query-gpu=compute_cap) echo {capability[0]}.{capability[1]};;
esac
"""


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def pretend(asked="", gpus=0, cuda_build=False, driver=None, capability=(8, 9), apple=False):
        cuda_build |= gpus > 0
        monkeypatch.setenv("WIKILM_DEVICE", asked)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(torch.version, "cuda", "13.0" if cuda_build else None)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: CUDA_13)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda _: "Card")
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: capability)
        monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: cuda_build)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
        device._say_once.cache_clear()
        if driver:
            (tmp_path / "nvidia-smi").write_text(SMI.format(driver=driver, capability=capability))
            (tmp_path / "nvidia-smi").chmod(0o755)

    return pretend


@pytest.mark.parametrize(
    ("facts", "chosen"),
    [
        ({}, "cpu"),
        ({"gpus": 2}, "cuda"),
        ({"apple": True}, "cpu"),
        ({"apple": True, "asked": "mps"}, "mps"),
        ({"gpus": 2, "asked": " CPU "}, "cpu"),
        ({"gpus": 2, "asked": "cuda:1"}, "cuda:1"),
    ],
)
def test_an_nvidia_gpu_or_the_cpu_is_chosen_unless_a_device_is_named(machine, facts, chosen):
    machine(**facts)
    assert choose_device() == torch.device(chosen)


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"asked": "gpu"}, "not a device"),
        ({"asked": "cuda"}, "no NVIDIA GPU"),
        ({"asked": "cuda", "cuda_build": True}, "CUDA_VISIBLE_DEVICES"),
        ({"asked": "cuda", "driver": 580}, "CPU-only; install a CUDA build"),
        ({"asked": "cuda:2", "gpus": 2}, "last GPU here is cuda:1"),
        ({"asked": "mps"}, "no Apple GPU"),
    ],
)
def test_a_device_that_is_not_there_gets_its_cause(machine, facts, cause):
    machine(**facts)
    with pytest.raises(WikilmError, match=f"WIKILM_DEVICE.*{cause}"):
        choose_device()


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"driver": 580}, r"CPU-only; install a CUDA build.*\+cu130 "),
        ({"driver": 550, "cuda_build": True}, r"needs driver 580, and the Card has driver 550; .*\+cu126 "),
        ({"driver": 470, "cuda_build": True}, r"update the driver to 525 or later, and install.*\+cu126 "),
        ({"driver": 570, "cuda_build": True, "capability": (12, 0)}, r"update the driver to 580.*\+cu130 "),
        ({"driver": 580, "gpus": 1, "capability": (7, 0)}, r"compute capability 7\.0\); install.*\+cu126 "),
        ({"driver": 580, "gpus": 1, "capability": (3, 7)}, "use another card"),
        ({"driver": 580, "cuda_build": True}, "check `nvidia-smi`"),
    ],
)
def test_a_card_that_torch_cannot_use_gets_its_cause_and_the_build_that_works(
    machine, capsys, facts, message
):
    machine(**facts)
    assert choose_device().type == choose_device().type == "cpu"
    [warning] = capsys.readouterr().err.splitlines()
    assert re.search(message, warning)
    machine(asked="cuda", **facts)
    with pytest.raises(WikilmError, match=message):
        choose_device()


def test_the_precision_of_cudnn_is_set_even_where_a_module_hides_its_switch(monkeypatch):
    switch = torch.backends.cudnn.rnn
    monkeypatch.setattr(torch.backends.cudnn, "rnn", ModuleType("rnn"))
    with fp32_precision(torch.device("cuda"), "ieee"):
        assert switch.fp32_precision == torch.backends.cuda.matmul.fp32_precision == "ieee"
    assert switch.fp32_precision == "tf32"
