"""One registered model in MLflow: its versions, their evidence, and the alias of the best."""

import hashlib
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from wikilm.errors import WikilmError
from wikilm.formats.files import MANIFEST, digest_file
from wikilm.model.origin import read_origin
from wikilm.tracking.packaging import log_model
from wikilm.tracking.store import KEY_TAG, Store

ALIAS, DIGEST_TAG = "champion", "wikilm.digest"
LOCK_SECONDS = 120  # after which the holder of the lock is taken for dead; it needs a few


class Registry:
    def __init__(self, store: Store, name: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,200}", name):
            raise WikilmError(f"--name is {name}; use letters, digits, dots, hyphens and underscores")
        self._store, self._client, self._name = store, store.client, name

    def champion(self) -> int | None:
        with _unless("RESOURCE_DOES_NOT_EXIST"):
            if version := self._client.get_registered_model(self._name).aliases.get(ALIAS):
                return int(version)
        return None

    def enter(
        self,
        folder: Path,
        run: Run | None,
        pages: Mapping[str, bytes],
        evidence: Mapping[str, Any],
        champion: int | None,
        wins: bool,
    ) -> int | None:
        """Give the model's version, which is created if it has none, and move the alias to it if it wins.

        If `champion` no longer holds the alias, nothing is changed and None is returned.
        """
        digest, key = _digest(folder), read_origin(folder).key
        tags = {f"wikilm.{name}": str(value) for name, value in evidence.items() if value is not None}
        logged = None if self._find(digest, key) else log_model(self._store, run, folder, pages)
        with self._lock():
            version = self._find(digest, key)
            if logged and (version or self.champion() != champion):
                self._client.delete_logged_model(logged.model_id)
            if self.champion() != champion:
                return None
            if logged and not version:
                with _unless("RESOURCE_ALREADY_EXISTS"):
                    self._client.create_registered_model(self._name)
                version = int(
                    self._client.create_model_version(
                        self._name,
                        logged.artifact_location,
                        logged.source_run_id or None,
                        tags | {DIGEST_TAG: digest, KEY_TAG: key},
                        model_id=logged.model_id,
                    ).version
                )
            elif wins and version != champion:  # its old evidence was against another champion
                for name in map("wikilm.{}".format, evidence):
                    self._client.set_model_version_tag(self._name, str(version), name, tags.get(name, ""))
            if wins:
                self._client.set_registered_model_alias(self._name, ALIAS, str(version))
        return version

    def _find(self, digest: str, key: str) -> int | None:
        """A version that was registered by hand has no digest, and is known by its run."""
        for version in self._client.search_model_versions(f"name = '{self._name}'"):
            if version.tags.get(DIGEST_TAG) == digest:
                return int(version.version)
            if DIGEST_TAG not in version.tags and version.run_id:
                with _unless("RESOURCE_DOES_NOT_EXIST"):
                    if self._client.get_run(version.run_id).data.tags.get(KEY_TAG) == key:
                        return int(version.version)
        return None

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """MLflow cannot move an alias on a condition, but of all callers only one can create a name."""
        lock, holder, since = f"{self._name}-promoting", None, 0.0
        while True:
            with _unless("RESOURCE_ALREADY_EXISTS"):
                self._client.create_registered_model(lock, description="A lock that `wikilm promote` holds.")
                break
            with _unless("RESOURCE_DOES_NOT_EXIST"):
                found = self._client.get_registered_model(lock)
                if found.latest_versions:
                    raise WikilmError(f"the registered model {lock} is in the way; choose another --name")
                if found.creation_timestamp != holder:
                    holder, since = found.creation_timestamp, time.monotonic()
                elif time.monotonic() - since > LOCK_SECONDS:
                    self._client.delete_registered_model(lock)
            time.sleep(0.2)
        try:
            yield
        finally:
            with suppress(MlflowException):
                self._client.delete_registered_model(lock)


@contextmanager
def _unless(code: str) -> Iterator[None]:
    try:
        yield
    except MlflowException as error:
        if error.error_code != code:
            raise


def _digest(folder: Path) -> str:
    """Of all that the model is, without the manifest, which says how it came to be."""
    files = sorted(path for path in folder.rglob("[!.]*") if path.is_file() and path != folder / MANIFEST)
    return hashlib.sha256(" ".join(map(digest_file, files)).encode()).hexdigest()[:32]
