"""Choosing what a project starts from: its source, a model to fine-tune, and a ready tokenizer."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from wikilm.errors import WikilmError
from wikilm.formats.files import remove, write_text
from wikilm.model.origin import read_origin
from wikilm.pipeline.git import git_add, one_line, open_dvc, require_git
from wikilm.pipeline.params import read_params, set_params
from wikilm.pipeline.paths import PARAMS, PARENT, PINNED_TOKENIZER, STATE
from wikilm.pipeline.pins import PARENT_POINTER, Blocks, contradictions, value_of
from wikilm.pipeline.source import require_apart_from_outputs

FILE = "tokenizer.json"
HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)


@dataclass(frozen=True)
class Pinned:
    description: str
    changes: list[str]  # of params, a sentence each


def use_source(root: Path, path: Path) -> str:
    """Set `ingest.source`: relative inside the project, so that it holds in a clone, and absolute outside."""
    if not path.exists():
        raise WikilmError(
            f"the source {path} does not exist; check the path, or run `wikilm fetch simplewiki`"
        )
    path, root = path.resolve(), root.resolve()
    if root.is_relative_to(path):
        raise WikilmError(f"{path} holds the project itself; give a folder that holds only the corpus")
    source = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    if source != source.encode(errors="replace").decode():
        raise WikilmError(f"the name of {path} is not UTF-8, so {PARAMS} cannot hold it; rename it")
    require_apart_from_outputs(root, source)
    set_params(root / PARAMS, {"ingest.source": source})
    return source


def track(root: Path, folder: Path) -> None:
    """Put a folder under DVC, which lets queued experiments and `dvc push` see it."""
    with open_dvc(root) as repo:
        repo.add(str(folder))
    git_add(root, folder.with_name(f"{folder.name}.dvc"), folder.with_name(".gitignore"))


def pin_parent(root: Path, folder: Path) -> Pinned:
    """Copy a model into the project, under DVC, and set the params that would contradict it."""
    from wikilm.model.store import read_model, save_model  # unpinning need not wait for torch

    blocks = _ready(root)
    if folder.is_file():
        raise WikilmError(f"{folder} is a file, and a model is a folder; give one such as model/")
    model, origin = read_model(folder), read_origin(folder)
    with _temporary_folder(root) as draft:  # the model may be the pinned one, which is about to be moved
        save_model(model, draft / PARENT.name, origin)  # and so none of the folder's stray files
        with _replacing(root, PARENT, PARENT_POINTER):
            (draft / PARENT.name).rename(root / PARENT)
            changes = _fit_params(root, blocks)
            track(root, root / PARENT)
    description = f"the model {origin.key} ({model.network.config.model}, {len(model.vocabulary):,} tokens)"
    return Pinned(description, changes)


def pin_tokenizer(root: Path, file: Path, name: str) -> Pinned:
    """Copy a tokenizer.json into the project, under git. `name` is what the user called it."""
    from wikilm.corpus.words.subwords import Subwords

    blocks, subwords = _ready(root), Subwords.read(file, name)
    with _replacing(root, PINNED_TOKENIZER.parent):
        write_text(root / PINNED_TOKENIZER, subwords.source)
        changes = _fit_params(root, blocks)
    return Pinned(f"{name} ({subwords.size:,} tokens; {subwords.end_token} ends an article)", changes)


def unpin_parent(root: Path) -> bool:
    """Whether there was a pin. DVC's cache keeps the weights, for the commits that name them."""
    return _unpin(root, PARENT, PARENT_POINTER)


def unpin_tokenizer(root: Path) -> bool:
    return _unpin(root, PINNED_TOKENIZER.parent)


def _unpin(root: Path, *paths: Path) -> bool:
    if not any((root / path).exists() for path in paths):
        return False
    require_git(root)
    with _replacing(root, *paths):
        return True


def _ready(root: Path) -> Blocks:
    require_git(root)
    return read_params(root / PARAMS)


def _fit_params(root: Path, blocks: Blocks) -> list[str]:
    if values := contradictions(blocks, root):
        set_params(root / PARAMS, values)
    return [
        f"{key} is now {json.dumps(value)} (it was {json.dumps(value_of(blocks, key))})."
        for key, value in values.items()
    ]


@contextmanager
def _replacing(root: Path, *paths: Path) -> Iterator[None]:
    """Clear these paths for the block to fill. If it fails, they and the params are put back."""
    params, cleared = (root / PARAMS).read_bytes(), []
    with _temporary_folder(root) as aside:
        try:
            for path in paths:
                (root / path).parent.mkdir(exist_ok=True)
                with suppress(FileNotFoundError):
                    (root / path).rename(aside / path.name)
                cleared.append(path)
            yield
            git_add(root, PARENT.parent)
        except BaseException:
            for path in cleared:
                remove(root / path)
                with suppress(FileNotFoundError):
                    (aside / path.name).rename(root / path)
            if (root / PARAMS).read_bytes() != params:
                (root / PARAMS).write_bytes(params)
            raise


@contextmanager
def _temporary_folder(root: Path) -> Iterator[Path]:
    """On the project's own disk, so that files move in and out of it at once."""
    (root / STATE).mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix="pinning-", dir=root / STATE))
    try:
        yield folder
    finally:
        remove(folder)


def find_tokenizer(source: str) -> Path:
    path = Path(source).expanduser()
    if path.is_dir():
        if found := [file for file in (path / FILE, path / "vocab" / FILE) if file.is_file()]:
            return found[0]
        raise WikilmError(f"the folder {source} holds no {FILE}; give the file, or a model of subwords")
    if path.exists():
        return path
    if path.suffix.lower() == ".json" or not HUB_NAME.fullmatch(source):  # a mistyped path is not sent out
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
        cause = one_line(str(error.__cause__ or error)).split(". ")[0]
        raise WikilmError(
            f"{name} is not a file here, and the Hugging Face hub did not give it ({cause}); "
            f"check the name and the network, or download its {FILE} and give that"
        ) from error
