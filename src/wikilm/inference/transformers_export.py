"""Writing a folder that the transformers library opens. This needs no transformers itself."""

import shutil
from pathlib import Path

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.files import MANIFEST, remove, write_json, write_text
from wikilm.model.store import read_model

STORED, CODE, CONFIG, TOKENIZER_CONFIG = FILES = (
    "stored",
    "modeling_wikilm.py",
    "config.json",
    "tokenizer_config.json",
)
# transformers copies a folder's code to its cache, and wants the classes to be defined there.
SOURCE = '''"""This model needs the wikilm package."""

from wikilm.inference.transformers_classes import CausalLM, Config, Tokenizer


class WikilmConfig(Config):
    pass


class WikilmForCausalLM(CausalLM):
    config_class = WikilmConfig


class WikilmTokenizer(Tokenizer):
    pass
'''


def byte_tokens(vocabulary: Vocabulary) -> list[str]:
    """The tokens that spell an unknown word. Their ids follow the vocabulary's."""
    return [] if vocabulary.unknown_id is None else [f"<byte {byte:02x}>" for byte in range(256)]


def export_transformers(model_folder: Path, folder: Path) -> None:
    source, target = model_folder.resolve(), folder.resolve()
    if (
        target.is_relative_to(source)
        or source.is_relative_to(target / STORED)
        or (target / MANIFEST).exists()
    ):
        raise WikilmError(f"exporting into {folder} would change a stored model; choose another folder")
    vocabulary = read_model(model_folder).vocabulary
    ends = ("bos_token", "eos_token", "pad_token")
    remove(*(folder / name for name in FILES))
    shutil.copytree(model_folder, folder / STORED, copy_function=shutil.copyfile)  # DVC's files are read-only
    write_text(folder / CODE, SOURCE)
    write_json(
        folder / TOKENIZER_CONFIG,
        {"auto_map": {"AutoTokenizer": ["modeling_wikilm.WikilmTokenizer", None]}}
        | dict.fromkeys(ends, vocabulary.tokens[vocabulary.end_id]),
    )
    write_json(
        folder / CONFIG,
        {
            "model_type": "wikilm",
            "architectures": ["WikilmForCausalLM"],
            "auto_map": {
                "AutoConfig": "modeling_wikilm.WikilmConfig",
                "AutoModelForCausalLM": "modeling_wikilm.WikilmForCausalLM",
            },
            "vocab_size": len(vocabulary) + len(byte_tokens(vocabulary)),
        }
        | {f"{name}_id": vocabulary.end_id for name in ends},
    )
