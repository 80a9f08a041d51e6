"""From a Wikipedia dump to a trained language model.

>>> model = wikilm.load("model")
>>> model.generate("The river", words=20)
>>> model.score("The river flows into the sea.").perplexity
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wikilm.errors import WikilmError
    from wikilm.inference.generation import Sampling
    from wikilm.inference.language_model import LanguageModel, Score
    from wikilm.loading import load
    from wikilm.profiler.auditing import audit
    from wikilm.torch_dataset import dataset

__all__ = ["LanguageModel", "Sampling", "Score", "WikilmError", "audit", "dataset", "load"]

_MODULES = {
    "LanguageModel": "wikilm.inference.language_model",
    "Sampling": "wikilm.inference.generation",
    "Score": "wikilm.inference.language_model",
    "WikilmError": "wikilm.errors",
    "audit": "wikilm.profiler.auditing",
    "dataset": "wikilm.torch_dataset",
    "load": "wikilm.loading",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the corpus stages and `wikilm --help` never wait for torch."""
    if name not in _MODULES:
        raise AttributeError(f"module 'wikilm' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
