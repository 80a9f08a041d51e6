"""Models and checkpoints from earlier releases must still open. Never remake these; add a new version's.

Version 1 was trained for 150 steps on the encoded sample beside it. The figures are those it gave then.
"""

from pathlib import Path

import pytest
import torch

import wikilm
from wikilm.model.origin import read_origin
from wikilm.training.checkpoints import Checkpoints
from wikilm.training.distributed import Ranks
from wikilm.training.params import TrainParams
from wikilm.training.step import Trainer

V1 = Path(__file__).parent.parent / "fixtures/v1"
FINGERPRINT = "8ad0f328d7359a7e07df5748edbf1d8c3d878b9eb996134358770797659206c7"


def test_a_version_1_model_still_gives_its_perplexity():
    model = wikilm.load(V1 / "model")
    assert model.vocabulary.tokens[3:] == [".", "is", "a"]
    assert model.score("A river is wet.\nTea is a drink.").perplexity == pytest.approx(3.21632, rel=1e-4)


def test_a_version_1_checkpoint_still_fills_a_trainer():
    checkpoint = Checkpoints(V1 / "checkpoints", FINGERPRINT, keep=1).load(150)
    assert (checkpoint.record.step, checkpoint.record.tokens, len(checkpoint.record.history)) == (
        150,
        2025,
        3,
    )

    model, params = wikilm.load(V1 / "model"), TrainParams(**read_origin(V1 / "model").params)
    trainer = Trainer(params, model.vocabulary.counts, Ranks(torch.device("cpu")))
    trainer.restore(checkpoint.tensors)
    torch.testing.assert_close(trainer.snapshot(), dict(checkpoint.tensors), rtol=0, atol=0)
    torch.testing.assert_close(trainer.network.state_dict(), model.network.cpu().state_dict(), rtol=0, atol=0)
