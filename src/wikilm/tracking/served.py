"""The script that MLflow runs to load a logged model."""

import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel, PythonModelContext


class Served(PythonModel):
    """Gives one answer for each prompt. The param `task` names the model's method."""

    def load_context(self, context: PythonModelContext) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        if "wikilm" not in sys.modules:
            shutil.unpack_archive(context.artifacts["code"], self.scratch.name)
            sys.path.insert(0, self.scratch.name)
        from wikilm.model.store import load_model

        folder = Path(context.artifacts["model"])
        if (address := folder / "counts.txt").exists():  # of the table that an experiment's runs share
            folder = shutil.copytree(folder, Path(self.scratch.name, "model"))
            mlflow.artifacts.download_artifacts(
                address.read_text("utf-8") + "/", dst_path=str(folder / "counts")
            )
        self.model = load_model(folder)

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> list[Any]:
        from wikilm.errors import WikilmError

        prompts = model_input["prompt"].explode().fillna("").tolist()  # MLflow puts a dict's list in one cell
        options = {**params, "top_k": params["top_k"] or None}
        try:
            match options.pop("task"):
                case "generate":
                    return [self.model.generate(prompt, **options) for prompt in prompts]
                case "score":
                    return list(map(asdict, self.model.score(prompts)))
                case "surprisal":
                    words: list[list[Any]] = [[] for _ in prompts]
                    for row in self.model.surprisal(prompts).to_pylist():
                        words[row.pop("item")].append(row)
                    return words
                case "next_words":
                    return [self.model.next_words(prompt, options["top_k"] or 10) for prompt in prompts]
            raise WikilmError(f"task is {params['task']}; give generate, score, surprisal or next_words")
        except WikilmError as error:
            raise mlflow.MlflowException.invalid_parameter_value(str(error)) from error


mlflow.models.set_model(Served())
