"""The release's params.yaml runs through today's stages, and gives what it gave then."""

import json
import sys

import pytest
import yaml
from safetensors.torch import load_file

from tests.projects import Project
from tests.release.recorded import (
    EXPECTED,
    FIXTURES,
    TINY,
    assert_holds,
    assert_same_files,
    assert_same_weights,
    read_json,
)

pytestmark = pytest.mark.slow

STAGES = ["ingest", "tokenize", "vocab", "encode", "train", "evaluate", "sample", "report"]


def assert_same_manifests(root, released):
    """Sizes and checksums may change with the libraries that write the files."""
    for folder in ("data/tokens", "data/vocab", "model/vocab"):
        found, then = (read_json(each / folder / "_manifest.json") for each in (root, released))
        assert_holds(found["tokenizer"], then["tokenizer"])
    assert read_json(root / "data/articles/_manifest.json")["language"] == "en"
    assert_holds(read_json(root / "model/_manifest.json")["origin"]["params"], TINY["train"])


def assert_same_run(client):
    (run,) = client.search_runs([client.get_experiment_by_name("renamed").experiment_id])
    then = EXPECTED["run"]
    assert run.info.status == "FINISHED"
    assert_holds(run.data.params, then["params"])
    assert set(then["metrics"]) <= set(run.data.metrics)
    assert set(then["tags"]) <= set(run.data.tags)
    folders = {path.rpartition("/")[0] for path in then["artifacts"]}
    artifacts = {each.path for folder in folders for each in client.list_artifacts(run.info.run_id, folder)}
    assert set(then["artifacts"]) <= artifacts


def test_the_eight_stages_run_one_by_one_and_give_the_released_results(tmp_path, released):
    project = Project.create(tmp_path / "project")
    root = project.root
    (root / "params.yaml").write_text(yaml.safe_dump(TINY))
    (root / "wiki.xml").write_bytes((FIXTURES / "wiki.xml").read_bytes())

    for stage in STAGES:
        project.run(sys.executable, "-m", f"stages.{stage}", MLFLOW_EXPERIMENT_NAME="renamed")
        assert [path for path in EXPECTED["outputs"][stage] if not (root / path).exists()] == []

    # With one test article the release gave an interval of no width, which was wrong.
    then, now = read_json(released / "metrics/evaluate.json"), project.metrics("evaluate")
    assert (
        now["test_perplexity_low"]
        < then.pop("test_perplexity_low")
        == then.pop("test_perplexity_high")
        < now["test_perplexity_high"]
    )
    (released / "metrics/evaluate.json").write_text(json.dumps(then))
    for folder in ("data/articles", "data/vocab", "data/encoded", "model/vocab", "metrics", "reports"):
        assert_same_files(root / folder, released / folder)
    assert_same_manifests(root, released)
    assert_holds(read_json(root / "model/config.json"), read_json(released / "model/config.json"))
    assert_same_weights(*(load_file(each / "model/model.safetensors") for each in (root, released)))
    assert set(EXPECTED["plots"]) <= {path.name for path in (root / "reports/plots").iterdir()}
    assert_same_run(project.mlflow())
