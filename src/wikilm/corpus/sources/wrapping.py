"""Hard-wrapped text, such as Project Gutenberg's: tell it, and join its lines into their paragraphs."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from wikilm.corpus.sources.decoding import HEAD, LONGEST_LINE

WIDEST = 160  # characters in a wrapped line
ADVICE = (
    "looks hard-wrapped, so the model would learn its line breaks; set ingest.unwrap to true to join them"
)

_SENTENCE_END = re.compile(r"[.!?:。！？…][\"'”’»」)\]]*$")
_BROKEN_WORD = re.compile(r"\w(-|--|—)$")


def looks_wrapped(text: str) -> bool:
    """Whether many of its first lines are of one length, and stop in the middle of a sentence."""
    lines = text[:HEAD].split("\n")
    if len(lines) < 6 or not 30 <= (width := _width(lines)) <= WIDEST:
        return False
    broken = sum(_breaks_off(line, after) and len(line) > 0.8 * width for line, after in pairwise(lines))
    return broken >= max(4, 0.4 * sum(1 for line in lines if line.strip()))


def unwrap(lines: Iterable[str]) -> Iterator[str]:
    """Join each full line with the next. Blank lines stay, and so do short ones, such as verse and lists."""
    lines, sample, size = iter(lines), [], 0
    while size < HEAD and (line := next(lines, None)) is not None:
        sample.append(line)
        size += len(line) + 1
    width = _width(sample)
    if width > WIDEST or not any(_breaks_off(line, after) for line, after in pairwise(sample)):
        yield from chain(sample, lines)
        return
    gaps = sum(bool(after.strip()) and not line.strip() for line, after in pairwise(sample))
    spaced = 50 * gaps >= len(sample)  # blank lines set its paragraphs apart
    paragraph: list[str] = []
    size = 0
    for line, after in pairwise(chain(sample, lines, [""])):
        part = line.lstrip() if paragraph else line
        if size < LONGEST_LINE and _goes_on(line.rstrip(), after, width, spaced):
            paragraph.append(part.rstrip() + _joint(line.rstrip(), after.lstrip()))
            size += len(line)
        else:
            yield "".join([*paragraph, part])
            paragraph, size = [], 0


def _width(lines: list[str]) -> int:
    """The length that nearly all lines keep within; a long address may stick out."""
    lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def _breaks_off(line: str, after: str) -> bool:
    return bool(line.strip() and after.strip()) and not _SENTENCE_END.search(line.rstrip()[-8:])


def _goes_on(line: str, after: str, width: int, spaced: bool) -> bool:
    """A line is full if the next word would not have fitted. People who wrap by hand stop a little short."""
    if not line or not after.strip() or len(line) > WIDEST:
        return False
    reach = len(line) + 1 + len(after.split(maxsplit=1)[0])
    if spaced or _breaks_off(line, after):
        return reach > 0.75 * width
    indented = len(after) - len(after.lstrip()) > len(line) - len(line.lstrip())
    return reach > width and not indented  # with no blank lines, only these tell where a paragraph ends


def _joint(line: str, after: str) -> str:
    unspaced = all(unicodedata.east_asian_width(letter) in "WF" for letter in (line[-1], after[0]))
    korean = "가" <= after[0] <= "힣"
    return "" if _BROKEN_WORD.search(line[-3:]) or (unspaced and not korean) else " "
