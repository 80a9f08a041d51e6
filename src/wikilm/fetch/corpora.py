"""From the name of a corpus to the folder that holds it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import requests

from wikilm.errors import WikilmError
from wikilm.fetch import dumps
from wikilm.fetch.client import Client
from wikilm.fetch.download import Release, RemoteFile
from wikilm.fetch.folders import begun, gather
from wikilm.fetch.names import dump_date, mirror_url, wiki_name

# WikiText-2 (Merity et al. 2016), as the repository pytorch/examples holds it.
COMMIT = "d5678bc8ac0cdd79dbd5e44d4130271018bcec4e"
WIKITEXT = f"https://raw.githubusercontent.com/pytorch/examples/{COMMIT}/word_language_model/data/wikitext-2"
WIKITEXT_FILES = {  # name: SHA-256, bytes
    "train.txt": ("9e9fa1ad55b1c2c95b08e37dd8e653f638fac2c6de904b79e813611eefbc985f", 10_797_148),
    "valid.txt": ("f0737ed31fc1329026e95cb8b98e19c2a182c39c240ab909dc31abf2f8af58e8", 1_121_681),
    "test.txt": ("d790b833ef8cf03a90db7bf1271b7520b83c45ce07ba3c1a9699df81e239eca0", 1_256_449),
}


def fetch(
    name: str,
    raw: Path,
    partial: Path,
    date: str | None = None,
    parts: int | None = None,
    mirror: str | None = None,
) -> Path:
    """Download a wiki's dump or `wikitext-2`, and return the folder under `raw` that holds just its files.

    Unfinished downloads stay in `partial`, and the next call goes on from them.
    """
    server = None if mirror is None else mirror_url(mirror)
    if re.fullmatch(r"wikitext[-_ ]?2", name.strip().lower()):
        if date is not None or parts is not None:
            raise WikilmError("wikitext-2 has no dates or parts; leave out --date and --parts")
        base = server or WIKITEXT
        files = (
            RemoteFile(file, f"{base}/{file}", "sha256", *facts) for file, facts in WIKITEXT_FILES.items()
        )
        with _only_client(partial) as client:
            return gather(client, Release("wikitext-2", tuple(files)), None, raw, partial)

    wiki, day = wiki_name(name), dump_date(date)
    if parts is not None and parts < 1:
        raise WikilmError(f"--parts {parts} leaves nothing to download; give 1 or more")
    with _only_client(partial) as client:
        forms = dumps.Catalogue(client, server or dumps.HOME, wiki).find(day)
        # A better form of the same dump may have been finished since the last call: stay with the first.
        release = next((form for form in forms if begun(form, raw, partial)), forms[0])
        return gather(client, release, parts, raw, partial)


@contextmanager
def _only_client(partial: Path) -> Iterator[Client]:
    """Keep a second fetch from writing the same files, and from opening a second connection."""
    partial.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(partial / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise WikilmError(f"another `wikilm fetch` is downloading into {partial}; wait for it") from None
    with lock, requests.Session() as session:
        yield Client(session)
