import subprocess
import sys

SCRIPT = """
import pkgutil, sys
from importlib.machinery import PathFinder
absent = "dvc mlflow pydantic ruamel requests psutil pandas matplotlib indexed_bzip2 dask distributed"
import torch, numba
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *where: None if name in absent.split() else find(name, *where)
for name in absent.split():
    sys.modules.pop(name, None)
sys.modules["fcntl"] = None  # it may be built in
for package in ("corpus", "model", "training", "evaluation"):
    folders = pkgutil.resolve_name(f"wikilm.{package}").__path__
    for module in pkgutil.walk_packages(folders, f"wikilm.{package}."):
        __import__(module.name)
import wikilm
model = wikilm.load(sys.argv[1])
print(*model.surprisal(model.generate("The river"))["word"])
"""


def test_the_library_imports_writes_and_scores_with_only_a_cluster_images_packages(model_folder):
    result = subprocess.run([sys.executable, "-c", SCRIPT, model_folder], capture_output=True, text=True)
    assert result.stdout.startswith("The river"), result.stderr
