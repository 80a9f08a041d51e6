import subprocess
import sys

# Importing a name that maps to None fails.
SCRIPT = """
import pkgutil, sys
absent = "dvc mlflow pydantic ruamel requests psutil pandas matplotlib indexed_bzip2 dask distributed fcntl"
import torch, numba
sys.modules.update(dict.fromkeys(absent.split()))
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
