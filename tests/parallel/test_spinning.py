import os
import sys

import psutil
import pytest
import torch

from tests.waiting import wait_for
from wikilm.parallel import spinning


@pytest.mark.skipif(sys.platform != "linux" or not torch.backends.openmp.is_available(), reason="GNU OpenMP")
def test_openmp_has_more_threads_than_cores_only_while_others_need_the_cores(monkeypatch):
    cores, added = len(os.sched_getaffinity(0)), []

    def threads():
        return {thread.id for thread in psutil.Process().threads()}

    def use_by_others(_):
        before = threads()
        for use in (0.1, 1.0, 0.9, 0.1):
            yield use
            added.append(len(threads() - before))
        wait_for(lambda: threads() <= before)

    monkeypatch.setattr(spinning, "_use_by_others", use_by_others)
    spinning._watch(threads=cores)
    assert added[:3] == [0, cores + 1, cores + 1]
