"""The token rules of every kind, and how a folder of tokens or a vocabulary keeps those that made it."""

import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wikilm.corpus.words.subwords import Pieces, Subwords
from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.formats.checksums import check, manifest_fields
from wikilm.formats.files import write_text

TOKENIZER_FILE = "tokenizer.json"

Rules = Tokenizer | Pieces | Subwords


def describe(rules: Rules) -> dict[str, Any]:
    """The `tokenizer` field of a manifest. A vocabulary's key covers it, so version 1 stays unnamed."""
    if isinstance(rules, Tokenizer):
        return {name: value for name, value in asdict(rules).items() if (name, value) != ("version", 1)}
    if isinstance(rules, Subwords):
        return {"mode": rules.mode, "end_id": rules.end_id, "checksum": zlib.crc32(rules.source.encode())}
    return {"mode": rules.mode}


def write_rules(folder: Path, rules: Rules) -> dict[str, Any]:
    if isinstance(rules, Subwords):
        write_text(folder / TOKENIZER_FILE, rules.source)
    return describe(rules)


def read_rules(folder: Path, manifest: dict[str, Any]) -> Rules:
    with manifest_fields(folder):
        stored = manifest["tokenizer"]
        if stored["mode"] != Pieces.mode:
            return Tokenizer(**{"version": 1, **stored})
        if "checksum" not in stored:
            return Pieces()
        check(folder / TOKENIZER_FILE, stored["checksum"])
        return Subwords((folder / TOKENIZER_FILE).read_bytes().decode(), stored["end_id"])
