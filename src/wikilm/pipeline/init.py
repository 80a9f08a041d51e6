"""`wikilm init`: the few files of a new project. Its code stays in the installed package."""

import io
from pathlib import Path

from ruamel.yaml import YAML

from wikilm.errors import WikilmError
from wikilm.formats.files import remove, write_text
from wikilm.pipeline.defaults import params_file
from wikilm.pipeline.git import SET_IDENTITY, git, has_identity, one_line
from wikilm.pipeline.lock import LIBRARY, TEMPLATE, Lock, text_digest
from wikilm.pipeline.paths import CODE_LOCK, PARAMS, PIPELINE
from wikilm.progress import say

# pyproject.toml packs these into the wheel, with dvc.yaml and stages/.
SETTINGS = (
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "pinned/.gitignore",
)
SAMPLE = "examples/sample-wiki.xml"
CLONE_ONLY = "\n# Only a clone of wikilm needs the rest."  # a project gets a file up to this line
PIPELINE_HEADER = f"""\
# The stages, each with its params, outputs and inputs. Their code is the installed wikilm's: {CODE_LOCK}
# holds a digest of it for each stage, so after `wikilm upgrade` only those with new code run again.

"""


def create_project(folder: Path) -> None:
    if folder.exists() and any(entry.name not in (".git", ".venv") for entry in folder.iterdir()):
        raise WikilmError(f"{folder} is not empty; give the name of a new folder")
    git(Path.cwd(), "--version")
    files = template_files()
    lock = Lock.of_installed_code({name: text_digest(text.encode()) for name, text in files.items()})
    files |= {PARAMS.name: params_file(), CODE_LOCK.name: lock.text(), SAMPLE: _read(SAMPLE)}

    ours = {folder / name.partition("/")[0] for name in [*files, ".git"]} if folder.exists() else {folder}
    ours = {path for path in ours if not path.exists()}
    try:
        for name, text in files.items():
            write_text(folder / name, text)
        _run_git(folder, "init")
        _run_git(folder, "add", "--force", "--", *files)
        if has_identity(folder):
            _run_git(folder, "commit", "--no-gpg-sign", "--message", "Start a wikilm project")
        else:
            say(f"warning: git does not know who you are; run {SET_IDENTITY}, then `git commit` in {folder}")
    except BaseException:
        remove(*ours)  # or the next attempt would find a folder that is not empty
        raise


def template_files() -> dict[str, str]:
    """The files that `init` writes and `upgrade` renews, by their paths in a project."""
    scripts = sorted(file.relative_to(TEMPLATE).as_posix() for file in TEMPLATE.glob("stages/[!.]*.py"))
    files = {name: _read(name).partition(CLONE_ONLY)[0] for name in (*SETTINGS, *scripts)}
    readme = Path(__file__).with_name("project-readme.md").read_text(encoding="utf-8")
    return files | {PIPELINE.name: _pipeline(), "README.md": readme}


def _pipeline() -> str:
    """The clone's dvc.yaml, with each stage's digest in place of its source files."""
    yaml, text = YAML(), io.StringIO()
    yaml.width, yaml.preserve_quotes = 120, True
    yaml.indent(sequence=4, offset=2)
    pipeline = yaml.load(_read(PIPELINE.name).partition("\n\n")[2])  # without the clone's header
    for name, stage in pipeline["stages"].items():
        for dep in [dep for dep in stage["deps"] if dep.startswith(LIBRARY)]:
            stage["deps"].remove(dep)
        stage["params"].extend(yaml.load(f"[{CODE_LOCK}: [stages.{name}]]"))
    yaml.dump(pipeline, text)
    return PIPELINE_HEADER + "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def _read(name: str) -> str:
    return (TEMPLATE / name).read_text(encoding="utf-8")


def _run_git(folder: Path, *arguments: str) -> None:
    if (result := git(folder, *arguments)).returncode:
        raise WikilmError(f"`git {arguments[0]}` failed ({one_line(result.stderr)}); fix that and try again")
