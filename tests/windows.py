"""A stand-in for Windows' rules: a file that is read-only, open or mapped is not deleted or replaced."""

import errno
import os
import stat
from contextlib import contextmanager, suppress
from unittest.mock import patch

import psutil


@contextmanager
def windows_files():
    unlink, replace = os.unlink, os.replace

    def guarded_unlink(path, *, dir_fd=None):
        _require_free(path, dir_fd)
        unlink(path, dir_fd=dir_fd)

    def guarded_replace(source, target):
        _require_free(target)
        replace(source, target)

    with patch.multiple(os, unlink=guarded_unlink, remove=guarded_unlink, replace=guarded_replace):
        yield


def _require_free(path, folder=None):
    with suppress(FileNotFoundError):
        facts = os.stat(path, dir_fd=folder, follow_symlinks=False)
        if not facts.st_mode & stat.S_IWUSR or any(os.path.samestat(facts, held) for held in _in_use()):
            raise PermissionError(errno.EACCES, "Access is denied", os.fspath(path))


def _in_use():
    process = psutil.Process()
    for file in [*process.open_files(), *getattr(process, "memory_maps", list)()]:
        with suppress(OSError):
            yield os.stat(file.path)  # noqa: PTH116
