"""Find the tokenizer.json that a user means: a file, one in a folder, or one on the Hugging Face hub."""

import os
import re
from pathlib import Path

from wikilm.errors import WikilmError

FILE = "tokenizer.json"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)


def find_tokenizer(source: str) -> Path:
    path = Path(source).expanduser()
    if path.is_dir():
        if found := [file for file in (path / FILE, path / "vocab" / FILE) if file.is_file()]:
            return found[0]
        raise WikilmError(f"the folder {source} holds no {FILE}; give the file, or a model of subwords")
    if path.exists():
        return path
    if path.suffix.lower() == ".json" or not _HUB_NAME.fullmatch(source):  # a mistyped path is not sent out
        raise WikilmError(f"{source} does not exist; give a {FILE}, or a name such as openai-community/gpt2")
    return _download(source)


def _download(name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # these are read on import
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(name, FILE))
    except errors.GatedRepoError as error:
        raise WikilmError(f"{name} is gated; accept its terms on the hub, and run `hf auth login`") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise WikilmError(
            f"{name} is neither a file here nor a public model on the Hugging Face hub; check the name"
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        raise WikilmError(f"{name} on the hub has no {FILE}; choose a model that has one") from error
    except Exception as error:  # the library passes on whatever its HTTP client raises
        cause = " ".join(str(error.__cause__ or error).split()).split(". ")[0]
        raise WikilmError(
            f"{name} is not a file here, and the Hugging Face hub did not give it ({cause}); "
            f"check the name and the network, or download its {FILE} and give that"
        ) from error
