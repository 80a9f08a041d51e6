from dataclasses import asdict
from pathlib import Path

import pytest

from benchmarks.recipes import read_recipe
from tests.training.corpora import job_on, run
from wikilm.training.params import TrainParams

RECIPES = sorted(Path(__file__).parents[2].glob("src/wikilm/recipes/*.yaml"))


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda path: path.stem)
def test_each_recipe_learns_when_shrunk(corpus, tmp_path, recipe):
    params = TrainParams(**read_recipe(recipe.stem)["train"])
    shrunk = {"hidden": 24, "embedding": 16, "batch": 16, "seq_len": 8, "epochs": None, "max_steps": 40}
    trained = run(job_on(corpus, tmp_path, **asdict(params) | shrunk | {"eval_every": 20, "copy_window": 64}))
    halfway, last = (row["valid_perplexity"] for row in trained.history if row["valid_perplexity"])
    assert last < halfway
