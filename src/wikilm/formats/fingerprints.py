"""What identifies an article, and the record of those that a model was trained on.

An article's fingerprint is eight hashes, one for each band of its MinHash signature. Equal texts share all
eight under any tokenizer. Texts that differ in a line or two share some, and other texts share none.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wikilm.formats.checksums import manifest_fields, read_array, write_array
from wikilm.formats.files import read_manifest, write_manifest

FORMAT, VERSION = "fingerprints", 1
HASHES = "hashes.npy"
BANDS = 8
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"bands").digest(32), "<u8") | 1


def title_hash(title: str) -> int:
    return int.from_bytes(hashlib.blake2b(title.encode(), digest_size=8).digest())


def fingerprints_of(signatures: np.ndarray) -> np.ndarray:
    """[articles, BANDS] of uint64, from [articles, 128] of uint16."""
    return signatures.view("<u8").reshape(len(signatures), BANDS, -1) @ _MULTIPLIERS


@dataclass(frozen=True, eq=False)
class TrainedOn:
    """The articles that a model and its ancestors were trained on."""

    hashes: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64), repr=False)  # sorted
    complete: bool = False  # false if one of them was made by wikilm 0.1, which kept no record

    def includes(self, fingerprints: np.ndarray) -> np.ndarray:
        """One answer for one article's fingerprint, or one for each row of several."""
        matches = self.hashes.searchsorted(fingerprints, "right") > self.hashes.searchsorted(fingerprints)
        return np.asarray(matches.any(axis=-1))

    def extended(self, fingerprints: Iterable[np.ndarray]) -> "TrainedOn":
        """With these articles too. Those from older shards have empty fingerprints."""
        added = list(fingerprints)
        hashes = np.concatenate([self.hashes, *(rows.ravel() for rows in added)])
        hashes.sort()
        first = np.append(True, hashes[1:] != hashes[:-1])[: len(hashes)]
        return TrainedOn(hashes[first], self.complete and all(rows.shape[1] for rows in added))

    def save(self, folder: Path) -> None:
        if len(self.hashes):
            checksum = write_array(folder / HASHES, self.hashes)
            write_manifest(folder, FORMAT, VERSION, checksum=checksum, complete=self.complete)

    @classmethod
    def load(cls, folder: Path) -> "TrainedOn":
        """Where there is no record, nothing is known."""
        if not folder.exists():
            return cls()
        manifest = read_manifest(folder, FORMAT, VERSION)
        with manifest_fields(folder):
            return cls(np.asarray(read_array(folder / HASHES, manifest["checksum"])), manifest["complete"])
