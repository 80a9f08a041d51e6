"""Follows docs/model.md, in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPT = """
from pathlib import Path
import wikilm
from tests.model.toys import ORIGIN
from tests.training.corpora import COPYING, job_on, run, write_corpus
from wikilm.model.store import save_model

write_corpus(Path())
job = job_on(Path(), Path("run"), model="gru", hidden=32, layers=2, batch=16, max_steps=100, **COPYING)
save_model(wikilm.LanguageModel(run(job).network, job.vocabulary), Path("model"), ORIGIN)
model = wikilm.load("model")
print(type(model.network).__name__, model.score(model.generate("w9", 60, temperature=0.5)).perplexity)
"""


def test_the_pages_gru_trains_is_stored_and_writes(tmp_path):
    page = (ROOT / "docs/model.md").read_text(encoding="utf-8").partition("## Your own network")[2]
    file, catalog = (tmp_path / name for name in re.findall(r"`(src/\S+)`", page))
    code, line = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    shutil.copytree(ROOT / "src", tmp_path / "src")
    file.write_text(code)
    catalog.write_text(catalog.read_text().replace("NETWORKS = {\n", "NETWORKS = {\n" + line))

    path = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "src"), str(ROOT)]), "WIKILM_DEVICE": "cpu"}
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=os.environ | path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    name, perplexity = result.stdout.split()
    assert name == "GRU"
    assert float(perplexity) < 15  # of 60 words
