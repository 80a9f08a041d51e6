"""The script that MLflow runs to load a logged model."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc.model import PythonModel, PythonModelContext


class Generator(PythonModel):
    """Continues each prompt, as `wikilm generate` does."""

    def load_context(self, context: PythonModelContext) -> None:
        if "wikilm" not in sys.modules:
            self.code = tempfile.TemporaryDirectory()
            shutil.unpack_archive(context.artifacts["code"], self.code.name)
            sys.path.insert(0, self.code.name)
        from wikilm.model.store import load_model

        self.model = load_model(Path(context.artifacts["model"]))

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> list[str]:
        from wikilm.errors import WikilmError

        options = {**params, "top_k": params["top_k"] or None}
        prompts = model_input["prompt"].explode().fillna("")  # MLflow puts a dict's list into one cell
        try:
            return [self.model.generate(prompt, **options) for prompt in prompts]
        except WikilmError as error:
            raise mlflow.MlflowException.invalid_parameter_value(str(error)) from error


mlflow.models.set_model(Generator())
