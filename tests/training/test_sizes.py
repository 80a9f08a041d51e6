import pytest

from wikilm.errors import WikilmError
from wikilm.training.params import TrainParams
from wikilm.training.sizes import check_memory, needed_bytes

LAPTOP = 8 * 10**9


@pytest.mark.parametrize(
    ("changes", "culprit"),
    [
        ({"hidden": 60_000}, "lower train.hidden"),
        ({"embedding": 60_000}, "lower train.embedding"),
        ({"batch": 10**6, "hidden": 512}, "halve train.batch"),
        ({"seq_len": 60_000, "batch": 64}, "lower train.seq_len"),
        ({"accumulate": 60_000, "copy_window": 512}, "lower train.accumulate"),
        ({"loss": "full", "batch": 1024, "copy_window": 0}, "train.loss to sampled"),
    ],
)
def test_a_training_that_cannot_fit_is_refused_by_the_name_of_its_largest_size(changes, culprit):
    with pytest.raises(WikilmError, match=rf"and has 8\.0 GB; .*{culprit}"):
        check_memory(TrainParams(**changes), 50_000, LAPTOP)


def test_a_gpu_needs_nine_tensors_the_size_of_the_widest_copy_window():
    params = TrainParams(batch=512, seq_len=128)  # 1.1 GB each
    assert needed_bytes(params, 50_000) < LAPTOP
    with pytest.raises(WikilmError, match=r"at least 11\.\d GB.*halve train\.batch"):
        check_memory(params, 50_000, LAPTOP)


def test_one_that_took_600_mb_passes_in_as_much():
    assert needed_bytes(TrainParams(), 33_278) < 600 * 10**6
