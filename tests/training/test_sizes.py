import pytest

from wikilm.errors import WikilmError
from wikilm.training.params import TrainParams
from wikilm.training.sizes import check_memory

LAPTOP = 8 * 10**9


@pytest.mark.parametrize(
    ("changes", "culprit"),
    [
        ({"hidden": 60_000}, "lower train.hidden"),
        ({"embedding": 60_000}, "lower train.embedding"),
        ({"batch": 10**6, "hidden": 512}, "lower train.batch"),
        ({"seq_len": 60_000, "batch": 64}, "lower train.seq_len"),
        ({"accumulate": 60_000, "copy_window": 512}, "lower train.accumulate"),
        ({"loss": "full", "batch": 1024, "copy_window": 0}, "train.loss to sampled"),
    ],
)
def test_a_training_that_cannot_fit_is_refused_by_the_name_of_its_largest_size(changes, culprit):
    with pytest.raises(WikilmError, match=rf"and has 8\.0 GB; .*{culprit}"):
        check_memory(TrainParams(**changes), 50_000, LAPTOP)


def test_one_that_took_600_mb_passes_in_as_much():
    assert check_memory(TrainParams(), 33_278, 600 * 10**6) is None
