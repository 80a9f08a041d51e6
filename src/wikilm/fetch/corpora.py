"""From the name that a user types to the folder that holds that corpus."""

import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import requests

from wikilm.errors import WikilmError
from wikilm.fetch import dumps
from wikilm.fetch.client import Client, contact
from wikilm.fetch.download import Release, RemoteFile, fetch_release, is_started
from wikilm.progress import say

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

    Unfinished downloads stay in `partial`, and the next call resumes them.
    """
    server, login = (None, None) if mirror is None else mirror_url(mirror)
    if re.fullmatch(r"wikitext[-_ ]?2", name.strip().lower()):
        if date is not None or parts is not None:
            raise WikilmError("wikitext-2 has no dates or parts; leave out --date and --parts")
        base = server or WIKITEXT
        files = (
            RemoteFile(file, f"{base}/{file}", "sha256", *facts) for file, facts in WIKITEXT_FILES.items()
        )
        with _only_client(partial, login) as client:
            return fetch_release(client, Release("wikitext-2", tuple(files)), None, raw, partial)

    wiki, day = wiki_name(name), dump_date(date)
    if parts is not None and parts < 1:
        raise WikilmError(f"--parts {parts} leaves nothing to download; give 1 or more")
    if server is None and not contact():
        say("Wikimedia asks for a contact with each download: set WIKILM_CONTACT to your e-mail address")
    with _only_client(partial, login) as client:
        forms = dumps.Catalogue(client, server or dumps.HOME, wiki).find(day)
        # A better form of the same dump may have been finished since the last call: stay with the first.
        release = next((form for form in forms if is_started(form, raw, partial)), forms[0])
        return fetch_release(client, release, parts, raw, partial)


@contextmanager
def _only_client(partial: Path, login: tuple[str, str] | None) -> Iterator[Client]:
    """Keep a second fetch from writing the same files, and from opening a second connection."""
    partial.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(partial / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise WikilmError(f"another `wikilm fetch` is downloading into {partial}; wait for it") from None
    with lock, requests.Session() as session:
        session.auth = requests.auth.HTTPBasicAuth(*(part.encode() for part in login)) if login else None
        yield Client(session)


# How the name of a wiki ends; a bare language code means its Wikipedia.
PROJECTS = (
    "wiki",
    "wikibooks",
    "wikimedia",
    "wikinews",
    "wikiquote",
    "wikisource",
    "wikiversity",
    "wikivoyage",
    "wiktionary",
)

# Wikipedias whose dumps go by an older code than their language's.
OLDER_CODES = {
    "be_tarask": "be_x_old",
    "gsw": "als",
    "lzh": "zh_classical",
    "nan": "zh_min_nan",
    "nb": "no",
    "rup": "roa_rup",
    "sgs": "bat_smg",
    "vro": "fiu_vro",
    "yue": "zh_yue",
}


def wiki_name(typed: str) -> str:
    """Turn `simple`, `zh-min-nan` or `de.wikivoyage.org` into simplewiki, zh_min_nanwiki, dewikivoyage."""
    name = typed.strip().lower().replace("-", "_")
    if site := re.fullmatch(r"(?:https?://)?(\w+)\.(wik[a-z]+)\.org/?", name):
        name = site[1] + ("wiki" if site[2] in ("wikipedia", "wikimedia") else site[2])
    if not re.fullmatch(r"[a-z][a-z0-9_]+", name):
        raise WikilmError(f"{typed!r} is not the name of a wiki; give one such as simplewiki, or wikitext-2")
    if not name.endswith(PROJECTS):
        name += "wiki"
    code = name.removesuffix("wiki")
    return f"{OLDER_CODES[code]}wiki" if code in OLDER_CODES else name


def dump_date(typed: str | None) -> datetime.date | None:
    """Read a date as either layout of the server spells it; None stands for the newest."""
    if typed is None or typed.strip().lower() == "latest":
        return None
    try:
        return datetime.date.fromisoformat(typed.strip())
    except ValueError:
        raise WikilmError(f"--date {typed!r} is not a date; write it as YYYYMMDD or YYYY-MM-DD") from None


def mirror_url(typed: str) -> tuple[str, tuple[str, str] | None]:
    """Give the address without its user and password, which must not reach a message, and those two."""
    problem = WikilmError(
        "--mirror is not a folder's address; write it as https://HOST/FOLDER, "
        "and any /, ? or # in a password as %2F, %3F or %23"
    )
    parts = re.fullmatch(r"(?i)(https?://)(?:[^\s/?#]*@)?([^\s?#@]+)", typed.strip().rstrip("/"))
    if not parts:
        raise problem
    try:
        requests.Request("GET", url := parts[1] + parts[2]).prepare()
    except requests.RequestException:
        raise problem from None
    login = requests.utils.get_auth_from_url(parts[0])
    return url, login if any(login) else None
