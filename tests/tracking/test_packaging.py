import os
import subprocess
import sys
from pathlib import Path
from urllib.request import url2pathname

import pytest

from tests.corpus.word_stages import build
from tests.model.toys import ORIGIN
from wikilm.corpus.params import TokenizeParams
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.inference.language_model import LanguageModel
from wikilm.model.catalog import NetworkConfig
from wikilm.model.network import build_network
from wikilm.model.store import save_model
from wikilm.tracking.packaging import log_model

PREDICT = """
import sys, mlflow, pandas
model = mlflow.pyfunc.load_model(sys.argv[1])
print(ascii(model.predict(pandas.DataFrame({"prompt": ["The café"]}), params={"words": 9})))
print(ascii(model.predict({"prompt": ["The café", "The"]}, params={"words": 9})))
"""


@pytest.mark.slow
def test_a_transformer_of_subwords_runs_from_its_logged_code_and_asks_for_tokenizers(store, tmp_path):
    rows = [
        {"id": name, "title": name, "text": "The café", "split": name} for name in ("train", "valid", "test")
    ]
    (folder := tmp_path / "subwords").mkdir()
    build(folder, rows, TokenizeParams("subwords"))
    vocabulary = Vocabulary.load(folder / "vocab")
    config = NetworkConfig(
        len(vocabulary), 8, 8, model="transformer", copy_window=8, end_id=vocabulary.end_id
    )
    model = LanguageModel(build_network(config).eval(), vocabulary)
    save_model(model, Path("model"), ORIGIN)
    logged = log_model(store, None, Path("model"))

    package = Path(url2pathname(logged.artifact_location.removeprefix("file://")))
    assert "tokenizers==" in (package / "requirements.txt").read_text()
    (tmp_path / "hidden/wikilm").mkdir(parents=True)
    (tmp_path / "hidden/wikilm/__init__.py").write_text("raise ImportError")
    env = os.environ | {"PYTHONPATH": str(tmp_path / "hidden")}
    written = subprocess.check_output([sys.executable, "-c", PREDICT, package], env=env, text=True)
    expected = [model.generate(prompt, 9) for prompt in ("The café", "The")]
    assert written.splitlines() == [ascii(expected[:1]), ascii(expected)]
