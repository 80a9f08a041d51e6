"""The sample of the model's version 2 must still open. Never remake it; add a folder for a new version."""

from pathlib import Path

import pytest

import wikilm

V2 = Path(__file__).parent.parent / "fixtures/v2"
TEXT = "The river flows into the sea.\nThe river is long."


@pytest.mark.parametrize(("name", "perplexity"), [("lstm", 70.84431), ("transformer", 144.21076)])
def test_version_2_of_a_model_gives_the_perplexity_that_it_gave_when_it_was_stored(name, perplexity):
    assert wikilm.load(V2 / name).score(TEXT, article=True).perplexity == pytest.approx(perplexity, rel=1e-4)
