"""Words in other languages, and how to pronounce them."""

from wikilm.corpus.wikitext.calls import Call, Rule, pairs

_IPA_LABELS = pairs("lang English:, pron pronounced, local locally, also also, us US:, uk UK:, ipa IPA:")
_IPA_SIGNS = {"_": " ", ",_": ", ", ",": "ˌ"} | pairs(
    "' ˈ, g ɡ, I ɪ, U ʊ, E ɛ, V ʌ, @ ə, S ʃ, Z ʒ, T θ, D ð, N ŋ, sh ʃ, ch tʃ, th θ, ng ŋ, ɑr ɑːr, ɔr ɔːr, "
    "ɚ ər, eI eɪ, aI aɪ, aU aʊ, oU oʊ, OI ɔɪ, @r ər, i:r ɪər, iːr ɪər, A: ɑː, O: ɔː, ae æ, tS tʃ, dZ dʒ, zh ʒ"
)
_CHINESE = pairs(
    "c Chinese, s simplified Chinese, t traditional Chinese, p pinyin, hp pinyin, w Wade–Giles, j Jyutping, "
    "cy Cantonese Yale, poj Pe̍h-ōe-jī"
)


def labelled(call: Call, code: str, text: str) -> str:
    """The text after the name of its language, if that is known: "French: le port"."""
    names = call.locale.language_names
    name = call["label"] or names.get(code) or names.get(code.partition("-")[0])
    if not text or not name or name == "none":
        return text
    return call.locale.foreign.format(language=name, text=text)


def name_of(call: Call) -> str:
    """The name of the language whose code is the first argument."""
    return call.locale.language_names.get(call[1], call[1])


def language_in_name(call: Call) -> str:
    """{{lang-fr|le port}}"""
    return _with_glosses(call, call.name.partition("-")[2], first=1)


def language_in_argument(call: Call) -> str:
    """{{langx|fr|le port}}"""
    return _with_glosses(call, call[1].lower(), first=2)


def in_language(code: str) -> Rule:
    """A rule for a template that is named after one language."""
    return lambda call: _with_glosses(call, code, first=1)


def _with_glosses(call: Call, code: str, first: int) -> str:
    text = labelled(call, code, call[f"text|{first}"])
    romanized, meaning = call[f"translit|{first + 1}"], call[f"lit|translation|{first + 2}"]
    if not text or not call.locale.is_english:
        return ", ".join(filter(None, [text, romanized]))
    if romanized and max(call[f"text|{first}"]) < "\u0250":  # Latin letters need no romanizing
        romanized, meaning = "", meaning or romanized
    return (
        text + (f", romanized: {romanized}" if romanized else "") + (f", lit. '{meaning}'" if meaning else "")
    )


def interlanguage_link(call: Call) -> str:
    """{{ill|Title|de|Titel}}, and the older {{ill|de|Title|Titel}}."""
    starts_with_code = len(call[1]) == 2 and call[1].islower() and len(call[2]) > 3
    return call["lt|2"] if starts_with_code else call["lt|1"]


def nihongo(call: Call) -> str:
    """{{nihongo|Tokyo|東京|Tōkyō|extra|after}} is "Tokyo (東京, Tōkyō, extra) after"."""
    english, kanji, romaji = call[1], call[2], call[3]
    if call["lead"] == "yes":
        kanji, romaji = labelled(call, "ja", kanji), romaji and f"Hepburn: {romaji}"
    order = {"nihongo3": [romaji, kanji, english], "nihongo krt": [kanji, romaji, english]}
    words = order.get(call.name, [english, kanji, romaji] if english else [romaji, kanji])
    if not english and not romaji and call.name == "nihongo":  # the writer has given the word already
        return f"({', '.join(filter(None, [kanji, call['4|extra']]))})" if kanji else ""
    first, *rest = [word for word in [*words, call["4|extra"]] if word] or [""]
    return " ".join(filter(None, [first, f"({', '.join(rest)})" if rest else "", call["5|extra2"]]))


def chinese(call: Call) -> str:
    """{{zh|s=中国|t=中國|p=Zhōngguó|l=Middle Kingdom}}"""
    forms = {key: call[key] for key in _CHINESE} | {"c": call["c|1"]}
    if forms["s"] == forms["t"] or not (forms["s"] and forms["t"]):
        forms |= {"c": forms["c"] or forms["s"] or forms["t"], "s": "", "t": ""}
    has_labels = call.locale.is_english and call["labels"] != "no"
    parts = [f"{_CHINESE[key]}: {form}" if has_labels else form for key, form in forms.items() if form]
    if call["l"]:
        parts.append(f"lit. '{call['l']}'" if has_labels else f"'{call['l']}'")
    return "; ".join(parts)


def korean(call: Call) -> str:
    """{{Korean|hangul=서울|rr=Seoul}}"""
    forms = {"Korean": call["hangul|1"], "Hanja": call["hanja|2"], "RR": call["rr|3"], "MR": call["mr|4"]}
    has_labels = call["labels"] != "no"
    return "; ".join(f"{label}: {form}" if has_labels else form for label, form in forms.items() if form)


def phonetic(call: Call) -> str:
    """{{IPA|/a/}}, {{IPA|fr|paʁi}} and the older {{IPA-fr|paʁi}}."""
    code = call.name.partition("-")[2]
    if not code and not call[2]:
        return call[1]
    code, sounds, style = (code, call[1], "2") if code else (call[1], call[2], "3")
    sounds = f"/{sounds}/" if code == "en" else f"[{sounds}]"
    language = call.locale.language_names.get(code.partition("-")[0])
    if not call.locale.is_english or (style in call.arguments and not call[style]):
        return sounds
    if language and call[style] in ("", "lang"):
        return f"{language}: {sounds}" if call[style] else f"{language} pronunciation: {sounds}"
    return f"{_IPA_LABELS.get(call[style], 'IPA:')} {sounds}"


def english_phonetic(call: Call) -> str:
    """{{IPAc-en|US|ˈ|æ|b|ə}} is "US: /ˈæbə/"."""
    labels = [_IPA_LABELS[word.lower()] for word in call.unnamed if word.lower() in _IPA_LABELS]
    sounds = "".join(_IPA_SIGNS.get(word, word) for word in call.unnamed if word.lower() not in _IPA_LABELS)
    sounds = sounds.replace(":", "ː")
    return " ".join([*labels, f"/{sounds}/"]) if sounds else ""


def respelling(call: Call) -> str:
    """{{respell|AB|ə}} is "AB-ə"."""
    return "-".join(call.unnamed).replace("-_-", " ").replace("_", " ")
