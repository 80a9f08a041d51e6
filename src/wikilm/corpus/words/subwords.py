"""A tokenizer of the `tokenizers` library, learnt or ready: text to its ids, and what its file says."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from wikilm.errors import WikilmError

if TYPE_CHECKING:
    import tokenizers

END_OF_TEXT = "<|endoftext|>"
LARGEST_FILE = 100_000_000  # bytes; that of a quarter of a million tokens has a third of this
# What end-of-text tokens are called, the surest first. The brackets around a name do not matter.
_END_NAMES = ("end.?of.?text", "eos", "end.?of.?(sentence|sequence|document|article)", "/s", "eo[td]", "sep")
_OTHER_NAMES = "unk.*|pad.*|mask|cls|bos|sos|s|(start|begin).*"
_CANNOT_ENCODE = "the tokenizer cannot encode the text", "fix the text, or use another tokenizer"
# Between them, these hold every byte that the UTF-8 of a visible character can.
_TRIAL_CODES = (
    *range(0x21, 0x7F),
    *range(0xA1, 0x140),
    *range(0x145, 0x1000, 0x40),
    *range(0x1505, 0xE000, 0x1000),
)
_TRIAL = "".join(map(chr, _TRIAL_CODES)) + "！🍵"


@dataclass(frozen=True)
class Pieces:
    """The token rules of text that is cut into pieces, for which subwords are yet to be learnt."""

    mode: ClassVar[str] = "subwords"
    lowercase: ClassVar[bool] = False
    language: ClassVar[None] = None


@dataclass(frozen=True)
class Subwords(Pieces):
    """The text of a `tokenizer.json`, which is all that must travel to a worker."""

    source: str = field(repr=False)
    end_id: int

    @classmethod
    def read(cls, path: Path, name: str | None = None) -> "Subwords":
        """Check a ready tokenizer, and find its end-of-text token. Errors call it `name`."""
        name = name or str(path)
        if not path.is_file():
            raise WikilmError(f"{name} is not a file; give a tokenizer.json")
        if path.stat().st_size > LARGEST_FILE:
            raise WikilmError(f"{name} is over {LARGEST_FILE // 10**6} MB; give a tokenizer.json")
        encoding = json.detect_encoding(path.read_bytes())
        with _library_errors(f"{name} does not open as a tokenizer", "give a whole tokenizer.json"):
            source = _without_training_options(path.read_text(encoding))
            tokenizer = _opened(source)
        with _library_errors(f"{name} cannot encode every text", "give one with bytes or an unknown token"):
            tokenizer.encode(_TRIAL + "\t\n", add_special_tokens=False)
        if dropped := _dropped_characters(source):
            raise WikilmError(
                f"{name} drops {dropped}, as it has no token for them; "
                "give one with all 256 bytes, byte fallback or an unknown token"
            )
        if _size(source) > 2 * tokenizer.get_vocab_size():
            raise WikilmError(f"{name} leaves most of its ids unused; give one whose ids count up from 0")
        if (end_id := _end_of_text(tokenizer)) is None:
            raise WikilmError(
                f"{name} has no end-of-text token to put after each article; "
                f"add a special token such as {END_OF_TEXT} or </s> to it"
            )
        return cls(source, end_id)

    @property
    def size(self) -> int:
        return _size(self.source)

    @property
    def end_token(self) -> str:
        return str(_opened(self.source).id_to_token(self.end_id))

    def tokens(self) -> list[str]:
        """As the file spells them, by id."""
        token_of = _opened(self.source).id_to_token
        return [token_of(number) or f"<unused {number}>" for number in range(self.size)]

    @property
    def unknown_id(self) -> int | None:
        model = _settings(self.source)["model"]
        token = model.get("unk_token")
        return _opened(self.source).token_to_id(token) if token else model.get("unk_id")

    def textless_ids(self) -> list[int]:
        """Those that stand for no text: the end, the unknown token, other special ones and unused ids."""
        tokenizer = _opened(self.source)
        unused = (number for number in range(self.size) if tokenizer.id_to_token(number) is None)
        unknown = [] if self.unknown_id is None else [self.unknown_id]
        return sorted({self.end_id, *unknown, *_specials(tokenizer).values(), *unused})

    @property
    def is_byte_level(self) -> bool:
        """Whether each character of a token stands for a byte."""
        decoder = _settings(self.source)["decoder"] or {"type": None}
        return [step["type"] for step in decoder.get("decoders", [decoder])] == ["ByteLevel"]

    @property
    def works_on_pieces(self) -> bool:
        """Whether a text's ids are sure to be those of its pieces, because it cuts wherever GPT-2 does."""
        settings = _settings(self.source)
        first = settings["pre_tokenizer"] or {"type": None}
        steps = [step for step in first.get("pretokenizers", [first]) if step["type"] != "Digits"]
        return (
            settings["normalizer"] is None
            and all(token["special"] for token in settings["added_tokens"])
            and [(step["type"], step.get("add_prefix_space"), step.get("use_regex", True)) for step in steps]
            == [("ByteLevel", False, True)]
        )

    @property
    def added_ids(self) -> set[int]:
        """Those of tokens that were added after training. The file spells them as they are, not as bytes."""
        tokenizer = _opened(self.source)
        added = tokenizer.get_added_tokens_decoder()
        return {number for number in added if tokenizer.model.id_to_token(number) is None}

    def encode(self, texts: list[str]) -> list[list[int]]:
        """The ids of each text. A special token's name in a text is text, so it never ends an article."""
        with _library_errors(*_CANNOT_ENCODE):
            encodings = _opened(self.source).encode_batch_fast(texts, add_special_tokens=False)
        found = [encoding.ids for encoding in encodings]
        return [
            self.locate(text)[0] if self.end_id in ids else ids
            for text, ids in zip(texts, found, strict=True)
        ]

    def locate(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids of a text, and where each starts and stops. The bytes of one character share its span."""
        with _library_errors(*_CANNOT_ENCODE):
            encoding = _opened(self.source).encode(text, add_special_tokens=False)
        # Some models, such as Unigram, find the end token in a text as they find any other.
        ids = [self.unknown_id if number == self.end_id else number for number in encoding.ids]
        kept = [
            (n, span) for n, span in zip(ids, encoding.offsets, strict=True) if n not in (None, self.end_id)
        ]
        return [number for number, _ in kept], [span for _, span in kept]

    def encode_continuation(self, text: str) -> list[int]:
        """The ids of a text that follows other text, and so lacks the space that some put at the start."""
        for anchor in () if self.works_on_pieces else "\n.":
            before, whole = self.encode([anchor, anchor + text])
            if before and whole[: len(before)] == before:
                return whole[len(before) :]
        return self.encode([text])[0]

    def decode(self, ids: list[int]) -> str:
        return _opened(self.source).decode(ids, skip_special_tokens=False)


def library() -> Any:
    try:
        import tokenizers
    except ImportError as error:
        raise WikilmError("subwords need the tokenizers library; run `pip install tokenizers`") from error
    return tokenizers


@lru_cache(maxsize=2)
def _opened(source: str) -> "tokenizers.Tokenizer":
    tokenizer = library().Tokenizer.from_str(source)
    tokenizer.encode_special_tokens = True
    return tokenizer


@lru_cache(maxsize=2)
def _size(source: str) -> int:
    return max(_opened(source).get_vocab().values(), default=0) + 1


@lru_cache(maxsize=2)
def _settings(source: str) -> dict[str, Any]:
    """The file without its long lists."""
    settings = dict.fromkeys(["normalizer", "pre_tokenizer", "decoder"]) | json.loads(source)
    model = {key: value for key, value in settings["model"].items() if key not in ("vocab", "merges")}
    return {"added_tokens": [], **settings, "model": model}


def _without_training_options(source: str) -> str:
    """Truncation, padding and dropout would cut articles short, fill them up or make their ids random."""
    tokenizer = _opened(source)
    if not (tokenizer.truncation or tokenizer.padding or getattr(tokenizer.model, "dropout", None)):
        return source
    settings = json.loads(source) | {"truncation": None, "padding": None}
    settings["model"].pop("dropout", None)
    return json.dumps(settings, ensure_ascii=False)


def _dropped_characters(source: str) -> str:
    """Name some characters that vanish. BPE without an unknown token passes silently over what it lacks."""
    probe = library().Tokenizer.from_str(source)
    if getattr(probe.model, "unk_token", "") is None:
        probe.model.unk_token = "\0absent"  # so that it fails instead

    def is_kept(character: str) -> bool:
        is_optional = not (character.isalnum() or character.isascii())  # an accent, which BERT strips
        try:
            return bool(probe.encode(character, add_special_tokens=False).ids) or is_optional
        except Exception:
            return False

    dropped = [each for each in "茶чü" + _TRIAL if each.isprintable() and not is_kept(each)]
    return f"characters such as {' '.join(dict.fromkeys(dropped[:8]))}" if dropped else ""


def _specials(tokenizer: "tokenizers.Tokenizer") -> dict[str, int]:
    added = sorted(tokenizer.get_added_tokens_decoder().items())
    return {token.content: number for number, token in added if token.special}


def _end_of_text(tokenizer: "tokenizers.Tokenizer") -> int | None:
    """A special token with a usual name, or a plain one with such a name, or else the only one left."""
    specials = _specials(tokenizer)

    def called(name: str) -> list[int]:
        return [specials[token] for token in specials if re.fullmatch(rf"\W*({name})\W*", token, re.I)]

    plain = map(tokenizer.token_to_id, (END_OF_TEXT, "<eos>", "</s>", "[EOS]"))
    left = set(specials.values()) - set(called(_OTHER_NAMES))
    candidates = [*(number for name in _END_NAMES for number in called(name)), *plain]
    return next((n for n in candidates if n is not None), left.pop() if len(left) == 1 else None)


@contextmanager
def _library_errors(problem: str, fix: str) -> Iterator[None]:
    """The library raises a bare Exception, and a panic of its compiled code is not even that."""
    try:
        yield
    except (WikilmError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        raise WikilmError(f"{problem} ({' '.join(str(error).split())[:150]}); {fix}") from error
