from types import SimpleNamespace

import psutil
import pytest
import torch

from wikilm.model import cores

CPU = torch.device("cpu")


@pytest.mark.parametrize(("others", "free"), [(0, 4), (0.2, 4), (0.5, 3), (1, 3), (2.1, 2), (4, 1)])
def test_a_core_counts_as_taken_once_another_program_uses_a_good_part_of_it(monkeypatch, others, free):
    now = 0.0
    monkeypatch.setattr(
        cores, "time", SimpleNamespace(monotonic=lambda: now, process_time=lambda: (4 - others) * now)
    )
    monkeypatch.setattr(cores, "_our_cores", lambda: {0, 1, 2, 3})  # of eight, all busy
    monkeypatch.setattr(psutil, "cpu_times", lambda percpu: [SimpleNamespace(user=now, system=0)] * 8)
    free_cores = cores.FreeCores()
    assert free_cores() is None
    now = 2.0
    assert free_cores() == free


@pytest.mark.parametrize(
    ("free", "fixed", "calls"), [(3, "", [3, 4]), (4, "", []), (None, "", []), (1, "4", [])]
)
def test_threads_are_given_up_for_a_while_unless_their_number_is_fixed(monkeypatch, free, fixed, calls):
    made = []
    monkeypatch.setenv("OMP_NUM_THREADS", fixed)
    monkeypatch.setattr(cores, "free_cores", lambda: free)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 4)
    monkeypatch.setattr(torch, "set_num_threads", made.append)
    with cores.fair_threads(CPU):
        assert made == calls[:1]
    assert made == calls
