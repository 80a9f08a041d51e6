"""HTTP by the dump server's rules: say who you are, use one connection, and wait when told to."""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import IncompleteRead
from importlib import metadata
from typing import TypeVar
from urllib.parse import quote

import requests
import urllib3

from wikilm.errors import WikilmError
from wikilm.progress import say

T = TypeVar("T")

TIMEOUT = (15, 60)  # seconds to connect, and seconds of silence
# For tries in a row that bring nothing new. The waits double up to five minutes, and come to 38 in all.
RETRIES = urllib3.Retry(
    16, backoff_factor=0.5, backoff_max=300, status_forcelist=(408, 429, 500, 502, 503, 504)
)
TRIES_TO_REACH = 3  # a server that has never answered is more likely misspelt than busy
WAIT_WHEN_LIMITED = 5  # seconds more, after a 429 that names no time
LONGEST_WAIT = 600
LARGEST_TEXT = 64 << 20  # bytes of a listing or a status file
CHUNK = 1 << 20

ABSENT = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
BROKE_OFF = "the connection broke off"


class Unusable(WikilmError):
    """The server withholds a file, or has it wrong. Another dump of the same wiki may still do."""


class TryAgain(Exception):
    """An error that may pass. `wait` is the server's Retry-After, in seconds."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Client:
    """Makes one request at a time, and repeats those that fail for a passing reason."""

    def __init__(self, session: requests.Session) -> None:
        # Byte ranges count in the bytes that are sent, so those must be the file's own.
        session.headers.update({"User-Agent": user_agent(), "Accept-Encoding": "identity"})
        self._session = session
        self._reached = False

    def text(self, url: str) -> str | None:
        """Read a listing or a status file, or give None if there is none."""
        return self.retry(url, lambda: self._text(url))

    def _text(self, url: str) -> str | None:
        with self.get(url) as response:
            if not response.ok and response.status_code not in ABSENT:
                raise http_error(url, response)
            body = bytearray()
            for chunk in chunks(response):  # read an error's page too: that keeps the connection open
                body += chunk
                if len(body) > LARGEST_TEXT:
                    raise Unusable(f"{url} is too large for a list of files; check --mirror")
            return body.decode("utf-8-sig", errors="replace") if response.ok else None

    @contextmanager
    def get(self, url: str, start: int = 0) -> Iterator[requests.Response]:
        """Ask once for the bytes from `start` on. Errors of the network become TryAgain."""
        headers = {"Range": f"bytes={start}-"} if start else {}
        try:
            with self._session.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
                self._reached = True
                if RETRIES.is_retry("GET", response.status_code):
                    raise TryAgain(_status(response), _retry_after(response))
                yield response
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise TryAgain(_cause(error)) from error

    def retry(self, url: str, attempt: Callable[[], T], reached: Callable[[], int] = lambda: 0) -> T:
        """Repeat `attempt` while it raises TryAgain. A try that takes `reached` further is no failure."""
        retries, furthest = RETRIES, reached()
        while True:
            try:
                return attempt()
            except TryAgain as error:
                if reached() > furthest:
                    retries, furthest = RETRIES, reached()
                self._give_up_if_due(url, error, retries)
                retries = retries.increment()
                wait = error.wait + retries.get_backoff_time()
                if self._reached:
                    say(f"{url}: {error}; trying again in {wait:g} s")
                time.sleep(wait)

    def _give_up_if_due(self, url: str, error: TryAgain, retries: urllib3.Retry) -> None:
        later = "run again later, which resumes the download, or use another server with --mirror"
        failures = len(retries.history) + 1
        if not self._reached and failures >= TRIES_TO_REACH:
            raise WikilmError(f"cannot reach {url} ({error}); check the network, any proxy and --mirror")
        if not retries.total:
            raise WikilmError(f"{url} failed {failures} times in a row ({error}); {later}")
        if error.wait > LONGEST_WAIT:
            raise WikilmError(f"{url}: {error} and asks to wait {error.wait / 60:.0f} minutes; {later}")


def chunks(response: requests.Response) -> Iterator[bytes]:
    """Give the body as it arrives. `iter_content` would lose its last, unfilled chunk to a broken line."""
    while chunk := response.raw.read1(CHUNK, decode_content=True):
        yield chunk


def http_error(url: str, response: requests.Response) -> Unusable:
    fix = "check --mirror, or try another"
    if response.status_code == HTTPStatus.FORBIDDEN:
        fix = "set WIKILM_CONTACT to your e-mail address, as Wikimedia asks, or try another --mirror"
    return Unusable(f"{url}: {_status(response)}; {fix}")


def contact() -> str:
    return quote(os.environ.get("WIKILM_CONTACT", "").strip(), safe=" @:/+;,<>?=&#%")


def user_agent() -> str:
    """Follow Wikimedia's form: name/version (contact) library/version."""
    try:
        version = metadata.version("wikilm")
    except metadata.PackageNotFoundError:  # run from a source folder
        version = "0"
    about = contact() or "fetches dumps to train language models"
    return f"wikilm/{version} ({about}) requests/{requests.__version__}"


def _status(response: requests.Response) -> str:
    return f"the server answered {response.status_code} {response.reason}".strip()


def _retry_after(response: requests.Response) -> float:
    try:
        return RETRIES.parse_retry_after(response.headers["Retry-After"])
    except (KeyError, ValueError, urllib3.exceptions.InvalidHeader):
        return WAIT_WHEN_LIMITED if response.status_code == HTTPStatus.TOO_MANY_REQUESTS else 0


def _cause(error: BaseException) -> str:
    """Find the few words that matter under the layers of requests and urllib3."""
    while inner := error.__cause__ or error.__context__:
        if isinstance(inner, IncompleteRead):
            return BROKE_OFF
        error = inner
    cause = getattr(error, "strerror", None) or " ".join(str(error).split()) or type(error).__name__
    return re.sub(r"[^\s'\"]*@", "", cause)  # the address of a proxy may hold a password
