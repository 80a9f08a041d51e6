"""Find the calls of templates in a page, and put their words in their place.

Most calls are boxes and footnotes. Those are known by their names, and their arguments are never read.
"""

import re
from collections import Counter

from wikilm.corpus.wikitext.braces import parse
from wikilm.corpus.wikitext.characters import GAP, UNKNOWN, without_stray_closers
from wikilm.corpus.wikitext.expansion import CallRefused, Expansion
from wikilm.corpus.wikitext.inline import HiddenLinks, resolve_variants
from wikilm.corpus.wikitext.rulebook import Meaning, Rulebook

MAX_REPORTED_NAMES = 10_000

_PARAMETER = re.compile(r"\{\{\{[^{}|]*+(?:\|([^{}]*+))?\}\}\}")
_NAME = re.compile(r"[^|{}]{0,255}+")
_BRACES = re.compile(r"\{\{|\}\}")
# Up to a lone closing brace, or else the rest of the line and the lines of arguments after it.
_BROKEN = re.compile(r"[^{}\n]*+\}(?!\})|[^\n]*+(?:\n[ \t]*+[|}][^\n]*+|\n[^\n=|]{1,40}+=[^\n]*+)*")
_PARAGRAPH_BETWEEN = re.compile(r"\n(?:==[^=]|\n\w[^\n=|]{20})")
_WORDS_BEFORE = re.compile(r"[\w,(（、，'\]] ?\Z")
_WORDS_AFTER = re.compile(r"'* ?[\w,]")
_LEAD_IN = re.compile(r"(?:[(（]|[,;] (?=[^()]*\Z))(?:[^\W\d][^\s\d(),;]{0,15}+ ){1,3}\Z|（[^\W\d]{1,4}\Z")
_END_OF_REMARK = re.compile(r"[^\W\d]{0,4}）| ?\)|[,;][^()\n]{0,200}+\)")
_PHRASE = re.compile(r"\{\{[^|{}]++\|((?:[^\s|={}]++ ){2,}+[^\s|={}]++)\}\}")


class Templates:
    """Expands the templates in the pages of one wiki, and counts what became of them."""

    def __init__(self, rulebook: Rulebook, hidden_links: HiddenLinks) -> None:
        self.counts: Counter[str] = Counter()
        self.dropped: Counter[str] = Counter()  # by name, those that left a hole in a sentence
        self._rulebook, self._hidden_links = rulebook, hidden_links

    def expand(self, text: str, title: str) -> str:
        if "{{{" in text:
            text = _PARAMETER.sub(lambda parameter: parameter[1] or GAP, text)
        expansion, ends = Expansion(self._rulebook, self._hidden_links, self.counts, title), _Ends(text)
        pieces: list[str] = []
        position = 0
        while (start := _find_pair(text, "{", position)) >= 0:
            end = ends.of(start)
            meaning = self._rulebook.look_up(_match(_NAME, text, start + 2))[0]
            if not end or (meaning.rule is None and _has_run_away(text, start, end)):
                end, words = start + len(_match(_BROKEN, text, start + 2)) + 2, ""
            elif meaning.rule == "":
                self.counts["without_words"] += 1
                words = ""
            else:
                words = self._words(meaning, text, start, end, expansion)
            pieces += text[position:start], words or GAP
            position = end
        pieces.append(text[position:])
        return without_stray_closers("".join(pieces), "{", "}")

    def _words(self, meaning: Meaning, text: str, start: int, end: int, expansion: Expansion) -> str:
        source = resolve_variants(text[start + 2 : end - 2])  # whose bars part no arguments
        body = self._rulebook.definition(meaning)
        is_function = meaning.name.endswith(":") or source.startswith("{{", len(_match(_NAME, source)))
        if meaning.rule and not (body or is_function or "{{" in source or "[[" in source):
            try:  # the commonest kind of call needs no tree
                return expansion.by_rule(meaning.name, meaning.rule, _read_arguments(source))
            except CallRefused:
                self.counts["refused"] += 1
                return ""
        if meaning.rule or body or is_function:
            missing, refused = expansion.missing, self.counts["refused"]
            words = expansion.expand(parse("{{" + source + "}}"), end - start)
            if words.strip(GAP) or meaning.rule or is_function or self.counts["refused"] > refused:
                return words
            body = [] if expansion.missing == missing else None  # it chose to say nothing, or is in Lua
        if body == [] or not _is_in_sentence(text, start, end):
            self.counts["without_words"] += 1
            return ""
        return self._in_place_of_unknown(meaning.name, text, start, end)

    def _in_place_of_unknown(self, name: str, text: str, start: int, end: int) -> str:
        """A template that holds nothing but a phrase, and follows a space, nearly always shows it."""
        if text[start - 1] == " " and (phrase := _PHRASE.fullmatch(text, start, end)):
            self.counts["guessed"] += 1
            return phrase[1]
        self.counts["dropped"] += 1
        if name and (name in self.dropped or len(self.dropped) < MAX_REPORTED_NAMES):
            self.dropped[name] += 1
        is_introduced = _END_OF_REMARK.match(text, end) and _LEAD_IN.search(text, max(start - 60, 0), start)
        return UNKNOWN if is_introduced else ""  # "(as of ...)" goes with its date


class _Ends:
    """Finds where a call ends, in time linear in the page however many are never closed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._rest: dict[int, int] | None = None  # every pair after the first call that is never closed

    def of(self, start: int) -> int:
        """The end of the call that starts here, or 0."""
        if self._rest is None:
            text, position, depth = self._text, start + 2, 1
            while (closer := _find_pair(text, "}", position)) >= 0:
                opener = text.find("{", position, closer)
                depth += text.count("{{", opener, closer) - 1 if opener >= 0 else -1
                position = closer + 2
                if not depth:
                    if position - start > 2000 and _has_run_away(text, start, position):
                        break  # the calls inside it may be asked for
                    return position
            self._pair_all(start)
        return (self._rest or {}).get(start, 0)

    def _pair_all(self, start: int) -> None:
        self._rest, opened = {}, []
        for braces in _BRACES.finditer(self._text, start):
            if braces[0] == "{{":
                opened.append(braces.start())
            elif opened:
                self._rest[opened.pop()] = braces.end()


def _find_pair(text: str, brace: str, position: int) -> int:
    """To look for one character is ten times as quick as to look for two, and few braces stand alone."""
    found = text.find(brace, position)
    return found if found < 0 or text[found + 1 : found + 2] == brace else text.find(brace * 2, found)


def _read_arguments(source: str) -> dict[str, str]:
    arguments = {}
    unnamed = 0
    for argument in source.split("|")[1:]:
        if "=" in argument:
            key, _, argument = argument.partition("=")
            arguments[key.strip(f" \n{GAP}")] = argument.strip()
        else:
            unnamed += 1
            arguments[str(unnamed)] = argument
    return arguments


def _has_run_away(text: str, start: int, end: int) -> bool:
    """Whether an unclosed template in a sentence has met stray braces some paragraphs later."""
    in_sentence = text[start - 1] not in f"\n}}{GAP}" and end - start > 40
    if not in_sentence:
        return False
    line_end = text.find("\n", start, end)
    return line_end >= 0 and _PARAGRAPH_BETWEEN.match(text, line_end, end) is not None


def _is_in_sentence(text: str, start: int, end: int) -> bool:
    if _WORDS_BEFORE.search(text, max(start - 2, 0), start):
        return True
    return text.find("\n", start, end) < 0 and _WORDS_AFTER.match(text, end, end + 8) is not None


def _match(pattern: re.Pattern[str], text: str, position: int = 0) -> str:
    """What a pattern that can match nothing matches here."""
    found = pattern.match(text, position)
    return found[0] if found else ""
