"""The tables of each language. To add a language, write its `Language` and list it here."""

from wikilm.corpus.wikitext.calls import Language, language_code
from wikilm.corpus.wikitext.languages import french, germanic, others, romance, slavic
from wikilm.corpus.wikitext.languages.common import COMMON
from wikilm.corpus.wikitext.languages.english import ENGLISH

LANGUAGES = {
    "ar": others.ARABIC,
    "bg": slavic.BULGARIAN,
    "bs": slavic.SERBO_CROATIAN,
    "ca": romance.CATALAN,
    "cs": slavic.CZECH,
    "da": germanic.DANISH_AND_NORWEGIAN,
    "de": germanic.GERMAN,
    "el": others.GREEK,
    "en": ENGLISH,
    "es": romance.SPANISH,
    "fa": others.PERSIAN,
    "fi": others.FINNISH,
    "fr": french.FRENCH,
    "he": others.HEBREW,
    "hi": others.HINDI,
    "hr": slavic.SERBO_CROATIAN,
    "hu": others.HUNGARIAN,
    "id": others.INDONESIAN,
    "it": romance.ITALIAN,
    "ja": others.JAPANESE,
    "ko": others.KOREAN,
    "mr": others.MARATHI,
    "ms": others.INDONESIAN,
    "nb": germanic.DANISH_AND_NORWEGIAN,
    "nl": germanic.DUTCH,
    "nn": germanic.DANISH_AND_NORWEGIAN,
    "no": germanic.DANISH_AND_NORWEGIAN,
    "pl": slavic.POLISH,
    "pt": romance.PORTUGUESE,
    "ro": romance.ROMANIAN,
    "ru": slavic.RUSSIAN,
    "sh": slavic.SERBO_CROATIAN,
    "simple": ENGLISH,
    "sr": slavic.SERBO_CROATIAN,
    "sv": germanic.SWEDISH,
    "ta": others.TAMIL,
    "th": others.THAI,
    "tr": others.TURKISH,
    "uk": slavic.UKRAINIAN,
    "vi": others.VIETNAMESE,
    "yue": others.CHINESE,
    "zh": others.CHINESE,
}


def languages_for(code: str | None) -> list[Language]:
    """The tables that apply to a wiki, the most specific last."""
    return [COMMON, LANGUAGES.get(language_code(code), Language())]
