"""Articles from lines of text: plain or hard-wrapped files, WikiText, and WikiExtractor's <doc> form."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from wikilm.corpus.sources.decoding import HEAD, LONGEST_LINE
from wikilm.corpus.sources.pages import (
    CUT_SHORT,
    LONGEST_PAGE,
    Damaged,
    Page,
    Skipped,
    SourceFile,
    language_of_address,
)

LONGEST_ARTICLE = 1 << 20  # characters; a longer file is taken for many documents
DOCUMENT = 8 << 10  # the length at which such a file's document looks for a paragraph end
PASSAGE = 4 << 10  # of a line that stands for many documents; short, so that each split gets its share
LONGEST_DOC_LINE = 16 << 10

_TITLE_LINE = re.compile(r" ?= ([^=\s].*?) = ?")
_DOC_LINE = re.compile(r'\s*<doc ((?:\w+="[^"]*" +)*?)title="(.*?)"((?: +\w+="[^"]*")*) *>\s*')
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_ESCAPED = re.compile(r"&(?:amp|lt|gt|quot);")


def read_text(lines: Iterable[str], file: SourceFile, longest: int) -> Iterator[Page]:
    """Give one article, or documents if there are more than `longest` characters.

    In a split, the blank lines at a document's edges stay.
    """
    lines = unwrap(lines) if file.params.unwrap else iter(lines)
    start, size, filled = [], 0, 0
    while (
        (size <= longest or filled < 3)
        and size < 4 * LONGEST_LINE
        and (line := next(lines, None)) is not None
    ):
        start.append(line)
        size, filled = size + len(line) + 1, filled + bool(line.strip())
    documents = [start] if size <= longest else _documents(chain(start, lines), file.feeds_splits, filled < 3)
    for number, document in enumerate(documents, 1):
        title, text = file.name if size <= longest else f"{file.name}#{number}", "\n".join(document)
        wrapped = number <= 3 and not file.params.unwrap and looks_wrapped(text)
        yield Page(title, title, text if file.split else trim(text), advice=UNWRAP_ADVICE * wrapped)


def trim(text: str) -> str:
    """Drop the blank lines at both ends."""
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    stop = text.find("\n", len(text.rstrip()))
    return text[start : stop if stop >= 0 else None]


def _documents(lines: Iterable[str], feeds_splits: bool, few_lines: bool) -> Iterator[list[str]]:
    """A paragraph ends at a blank line, or with a line that is too long for wrapped text.

    A line that stands for a whole corpus is cut into passages, or the splits could not get their shares.
    """
    document: list[str] = []
    size, has_blanks, broken = 0, False, False
    for line in lines:
        is_rest, broken = broken, len(line) > LONGEST_LINE - PASSAGE  # by `split_lines`
        if feeds_splits and (few_lines or broken or is_rest) and len(line) > PASSAGE:
            *passages, line = _passages(line)
            for passage in passages:
                yield [*document, passage]
                document, size, has_blanks = [], 0, False
        elif size >= DOCUMENT and (line.strip() or size >= LONGEST_ARTICLE):
            last = len(document[-1].strip())
            if not 0 < last <= WIDEST or not has_blanks or size >= 4 * DOCUMENT:
                yield document
                document, size, has_blanks = [], 0, False
        document.append(line)
        size, has_blanks = size + len(line) + 1, has_blanks or not line.strip()
    yield document


def _passages(line: str) -> Iterator[str]:
    """Cut after a sentence, or failing that after a word."""
    at, line = 0, line.rstrip(" ")
    while len(line) - at > PASSAGE:
        ends = (line.rfind(mark, at + PASSAGE // 2, at + PASSAGE) + len(mark) for mark in (". ", "。", " "))
        stop = next((end for end in ends if end > at + PASSAGE // 2), at + PASSAGE)
        yield line[at:stop].removesuffix(" ")
        at = stop
    yield line[at:]


def is_wikitext_corpus(opening: str) -> bool:
    return bool(_TITLE_LINE.fullmatch(trim(opening).partition("\n")[0]))


def read_wikitext_corpus(lines: Iterable[str], name: str) -> Iterator[Page]:
    """Cut WikiText (Merity et al.) at its title lines, and leave each line as it is.

    A title has a blank line on both sides. Formulas and the keys of tables give lines that look like
    titles but have none.
    """
    article: list[str] = []
    title, size, number, spaced = None, 0, 1, True
    for before, line, after in _neighbours(lines):
        heading = _TITLE_LINE.fullmatch(line)
        if heading and title is None:
            title, spaced = heading[1], not after.strip()  # some copies have lost their blank lines
        elif (heading and not (spaced and (before + after).strip())) or size > LONGEST_PAGE // 2:
            yield Page(f"{name}#{number}", title or name, "\n".join(article))
            article, size, number, title = [], 0, number + 1, heading[1] if heading else title
        article.append(line)
        size += len(line) + 1
    yield Page(f"{name}#{number}", title or name, "\n".join(article))


def _neighbours(lines: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    before, line = "", None
    for after in chain(lines, [""]):
        if line is not None:
            yield before, line, after
        before, line = line or "", after


def is_extracted(opening: str) -> bool:
    return bool(_doc_tag(opening.lstrip().partition("\n")[0]))


def _doc_tag(line: str) -> re.Match[str] | None:
    return _DOC_LINE.fullmatch(line) if len(line) <= LONGEST_DOC_LINE else None


def as_doc(title: str, text: str, language: str | None = None) -> str:
    """Write an article in the <doc> form. The count of its lines lets the text stand just as it is."""
    title, code = (html.escape(each).replace("\n", "&#10;") for each in (title, language or ""))
    lines = text.count("\n") + 1
    return f'<doc title="{title}" lang="{code}" lines="{lines}">\n{text}\n</doc>\n'


def read_extracted(lines: Iterable[str]) -> Iterator[Page | Skipped]:
    """Read WikiExtractor's <doc> form, which is not reliably XML, by its lines."""
    lines = (line.removesuffix("\n") for line in lines)
    for line in lines:
        if not line.strip():
            continue
        if not (tag := _doc_tag(line)):
            raise Damaged(f"is cut short or corrupt (a <doc> line should stand at {line[:40]!r})")
        title: str = tag[2]
        attributes: dict[str, str] = dict(_ATTRIBUTE.findall(tag[1] + tag[3]))
        counted = int(count) if re.fullmatch("[0-9]{1,9}", count := attributes.get("lines", "")) else 0
        if (text := _body(lines, title, counted)) is None:
            yield Skipped("too_long")
        elif counted:
            yield Page(html.unescape(title), html.unescape(title), text, attributes.get("lang") or None)
        else:
            yield extracted_page(attributes.get("id", title), title, text, attributes.get("url", ""))


def _body(lines: Iterator[str], title: str, counted: int) -> str | None:
    """The lines up to </doc>, or None if they are too long. The first `counted` may hold anything."""
    body: list[str] = []
    size = 0
    for number, line in enumerate(lines):
        if number >= counted and line.strip() == "</doc>":
            return "\n".join(body) if size <= LONGEST_PAGE + 1 else None
        if counted and number >= counted:
            raise Damaged(
                f"does not have the {counted} lines that {title!r} counts", "correct its <doc> line"
            )
        if not counted and line.startswith("<doc ") and _doc_tag(line):
            raise Damaged(f"is corrupt ({title!r} has no </doc>)")
        if (size := size + len(line) + 1) <= LONGEST_PAGE + 1:
            body.append(line)
    raise Damaged(CUT_SHORT)


def extracted_page(id_: str, title: str, text: str, address: str) -> Page:
    """Undo what WikiExtractor adds, in either of its forms: the title again, and HTML's escapes."""
    title, text = (_ESCAPED.sub(lambda found: html.unescape(found[0]), each) for each in (title, text))
    lines = [line for line in text.split("\n") if line.strip()]
    if lines and lines[0].strip() == title.strip():
        del lines[0]
    return Page(id_, title, "\n".join(lines), language_of_address(address))


WIDEST = 160  # characters in a wrapped line
UNWRAP_ADVICE = (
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
        if size < LONGEST_LINE and _is_full(line.rstrip(), after, width, spaced):
            paragraph.append(part.rstrip() + _separator(line.rstrip(), after.lstrip()))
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


def _is_full(line: str, after: str, width: int, spaced: bool) -> bool:
    """A line is full if the next word would not have fitted. People who wrap by hand stop a little short."""
    if not line or not after.strip() or len(line) > WIDEST:
        return False
    reach = len(line) + 1 + len(after.split(maxsplit=1)[0])
    if spaced or _breaks_off(line, after):
        return reach > 0.75 * width
    indented = len(after) - len(after.lstrip()) > len(line) - len(line.lstrip())
    return reach > width and not indented  # with no blank lines, only these tell where a paragraph ends


def _separator(line: str, after: str) -> str:
    unspaced = all(unicodedata.east_asian_width(letter) in "WF" for letter in (line[-1], after[0]))
    korean = "가" <= after[0] <= "힣"
    return "" if _BROKEN_WORD.search(line[-3:]) or (unspaced and not korean) else " "
