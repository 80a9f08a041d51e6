"""The one error that users are meant to read, and how a program ends on it."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130

_FIXES = {
    errno.ENOSPC: "free some space and run again",
    errno.EDQUOT: "free some space and run again",
    errno.EFBIG: "lift the limit on file size, or use another disk, and run again",
    errno.EROFS: "work in a folder that you can write to",
    errno.EACCES: "change the permissions, or work in a folder of your own",
    errno.EPERM: "change the permissions, or work in a folder of your own",
    errno.ENOENT: "check the path, or put the file back and run again",
}
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"}


class WikilmError(Exception):
    """An error that the user can fix. Its message names the file or key, the cause and the fix."""


def printable(text: str) -> str:
    """Spell out control characters, as in `\\x1b`, which a terminal would obey. Tabs and line ends stay."""
    return text.replace("\r\n", "\n").translate(_CONTROLS)


def describe(error: OSError) -> str:
    """Word an error of the file system like any other of ours."""
    place = f"{error.filename}: " if error.filename else ""
    fix = _FIXES.get(error.errno or 0, "fix that and run again")
    return f"{place}{error.strerror or error}; {fix}"


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End the program with one line, not a traceback, unless the error is a bug."""
    try:
        yield
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        raise
    except WikilmError as error:
        sys.exit(f"error: {printable(str(error))}")
    except OSError as error:
        sys.exit(f"error: {printable(describe(error))}")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
