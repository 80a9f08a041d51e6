"""Where the spaces go when tokens become text again. Tokens do not record them, so these are conventions."""

from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from wikilm.corpus.words.characters import spans
from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH


class Glue(NamedTuple):
    """On which sides a token wants no space."""

    left: bool
    right: bool


FREE, OPENING, CLOSING, TIGHT = Glue(False, False), Glue(False, True), Glue(True, False), Glue(True, True)

_GLUE = {
    **dict.fromkeys("([{⟨¿¡$£¥₹₩#−", OPENING),
    **dict.fromkeys(".,;:!?)]}⟩%‰…°′″®™।॥،؛؟۔։՝።፣፤។៕၊။", CLOSING),
    **dict.fromkeys(" /\\⁄@^", TIGHT),  # a space is a token between two Chinese or Thai characters
    **dict.fromkeys(["'s", "'t", "'d", "'m", "'re", "'ve", "'ll", "n't"], CLOSING),  # only in tokenized text
}
_GLUE_BY_LANGUAGE = {
    "en": {"—": TIGHT, "€": OPENING},
    "fr": dict.fromkeys(";:!?%«»$", FREE),
    "ja": dict.fromkeys("()—…", TIGHT),
    "ko": {
        "(": TIGHT,
        "~": TIGHT,
        **dict.fromkeys("《〈「『", OPENING),
        **dict.fromkeys("》〉」』", CLOSING),
    },
    "tr": {"%": OPENING},
    "zh": dict.fromkeys("()—…“”‘’·", TIGHT),
}
# The marks that can end the quotation that each mark begins.
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "„": "“”", "‚": "‘’", "«": "»", "»": "«", "‹": "›"}
_QUOTES_BY_LANGUAGE = {language: {mark: mark for mark in "”’»"} for language in ("sv", "fi")}
_DEEPEST_QUOTATION = 4
_WIKITEXT = {"@-@": "-", "@,@": ",", "@.@": "."}
_ENDS = {END_PARAGRAPH: "\n", END_ARTICLE: "\n\n"}
_DROPS_AN_ENDING = regex.compile(r"\w{3,}(s|in)")  # the players' coach, Howlin' Wolf; but: it is 'so'
_CURRENCY_OF_A_COUNTRY = regex.compile(r"\p{L}+[$£¥€]")
# A Korean particle, or a form of "to be", touches the bracket or quotation mark that ends its noun.
_ENDS_A_NOUN = regex.compile(r"""[\p{Pe}\p{Pf}"'%]""")
_PARTICLE = regex.compile(
    "[은는이가을를의와과도만인임나며란]|이?(다|고|며|나|자|란|지만|라(고|는|도|면|며|서)?)|입니다|(였|이었).+"
    "|(에서?|에게서?|한테|으?로(서|써|부터)?|와|과|부터|까지|처럼|보다|마다|조차|만|들[이을과에]?)[은는도의만]?"
)


def _one_of(ranges: str) -> regex.Pattern[str]:
    return regex.compile("[" + "".join(f"{chr(span[0])}-{chr(span[-1])}" for span in spans(ranges)) + "]")


# Chinese, Japanese and Tibetan, with their punctuation, touch foreign words and numbers too.
_NEVER_SPACED = _one_of(
    "F00-FFF 2E80-312F 3190-9FFF A000-A4CF F900-FAFF FE30-FE4F FF00-FF9F 17000-1B2FF 20000-3FFFF"
)
# Thai and its neighbours keep a space around those.
_SPACED_FROM_OTHERS = _one_of("E00-E4F E80-ECF EDC-EDF 1000-103F 1780-17DF 1950-1AAF 1B00-1B7F A980-AADF")


@dataclass
class Joiner:
    """Gives for each token the text to append."""

    language: str | None
    loose_apostrophes: bool = False  # whether one that ends a word is a token of its own
    _previous: str = ""
    _glued: bool = True
    _closed: bool = False  # whether the previous token touched the one before it and not the next
    _quotes: list[str] = field(default_factory=list)

    def add(self, token: str) -> str:
        if token in _ENDS:
            self._previous, self._glued, self._quotes = "", True, []
            return _ENDS[token]
        glue = self._glue(token)
        touches = self._glued or glue.left or self._touches_previous(token)
        lone_hyphen = self.language == "ja" and self._previous and "-" in (token, self._previous)
        space = " " if lone_hyphen or not touches else ""
        self._previous, self._glued, self._closed = token, glue.right, glue == CLOSING
        return space + _WIKITEXT.get(token, token)

    def _glue(self, token: str) -> Glue:
        local = _GLUE_BY_LANGUAGE.get(self.language or ("en" if self._previous.isascii() else ""), {})
        if token in local:
            return local[token]
        if token in _QUOTES or token in ("”", "’", "›"):
            return self._quote(token)
        if token in _WIKITEXT or (token in ("–", "—") and self._previous[-1:].isdigit()):
            return TIGHT
        if token in _GLUE:
            return _GLUE[token]
        return TIGHT if self.language != "ko" and _NEVER_SPACED.match(token) else FREE

    def _quote(self, mark: str) -> Glue:
        quotes = _QUOTES | _QUOTES_BY_LANGUAGE.get(self.language or "", {})
        for depth in reversed(range(len(self._quotes))):
            if mark in quotes[self._quotes[depth]]:
                del self._quotes[depth:]
                return CLOSING
        ends_a_word = mark == "'" and self.loose_apostrophes and _DROPS_AN_ENDING.fullmatch(self._previous)
        if mark not in quotes or ends_a_word:
            return CLOSING
        self._quotes = [*self._quotes, mark][-_DEEPEST_QUOTATION:]
        return OPENING

    def _touches_previous(self, token: str) -> bool:
        if self._previous == "°":
            return token in ("C", "F", "N", "S", "E", "W", "c", "f") or token[:1].isdigit()
        if token[:1].isdigit() and _CURRENCY_OF_A_COUNTRY.fullmatch(self._previous):
            return True
        if self._closed and _ENDS_A_NOUN.fullmatch(self._previous) and _PARTICLE.fullmatch(token):
            return True
        return any(
            script.match(self._previous) and script.match(token)
            for script in (_SPACED_FROM_OTHERS, _NEVER_SPACED)
        )
