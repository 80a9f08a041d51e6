"""The Italian Wikipedia."""

from wikilm.corpus.wikitext.calls import Call, Locale, content, joined, pairs
from wikilm.corpus.wikitext.digits import superscript
from wikilm.corpus.wikitext.languages.language import Language
from wikilm.corpus.wikitext.rules import dates, foreign, numbers, subjects
from wikilm.corpus.wikitext.rules.convert import convert


def _quantity(call: Call) -> str:
    """{{M|12|u=km}}, and the older {{M|12|k|m}}."""
    if "u" in call.arguments or "ul" in call.arguments or "e" in call.arguments:
        power = "×10" + superscript(call["e"]) if call["e"] else ""
        return f"{numbers.localise(call[1], call.locale)}{power} {call['u|ul']}".strip()
    return f"{numbers.localise(call[1], call.locale)} {(call[2] + call[3]).strip('-')}".strip()


def _biography(call: Call) -> str:
    """{{Bio}} looks like an infobox, but it writes the first sentence of every biography."""

    def event(kind: str) -> str:
        date = f"{call['GiornoMese' + kind]} {call['Anno' + kind]}".strip()
        return ", ".join(filter(None, [call["Luogo" + kind], date]))

    name = " ".join(filter(None, [call["Titolo"], call["Nome"], call["Cognome"]]))
    name += call["PostCognomeVirgola"] and ", " + call["PostCognomeVirgola"]
    life = "; ".join(
        filter(None, [call["PreData"], " – ".join(filter(None, map(event, ["Nascita", "Morte"])))])
    )
    opening = " ".join(filter(None, [name, call["PostCognome"], life and f"({life})"]))
    if call["FineIncipit"]:
        return f"\n{opening} {call['FineIncipit']}"
    female = call["Sesso"] == "F"
    verb = "è" if not call["AnnoMorte"] else "è stata" if female else "è stato"
    *others, final = [call[key] for key in ("Attività", "Attività2", "Attività3") if call[key]] or [""]
    trades = f"{', '.join(others)} e {final}" if others else final
    article = call["PreAttività"] or _article(trades, female)
    words = [opening, verb, article + trades if article.endswith("'") else f"{article} {trades}"]
    text = " ".join(filter(None, [*words, call["AttivitàAltre"], call["Nazionalità"]]))
    after = call["PostNazionalità"]
    text += after if after[:1] in ",.;" else f" {after}"
    return f"\n{text}" if call["Punto"] == "no" else f"\n{text}."


def _article(noun: str, female: bool) -> str:
    if female:
        return "un'" if noun.startswith(tuple("aeiou")) else "una"
    impure_s = noun.startswith("s") and noun[1:2] not in "aeiou"
    return "uno" if impure_s or noun.startswith(("z", "ps", "gn", "x")) else "un"


ITALIAN = Language(
    end_sections="Note, Voci correlate, Collegamenti esterni, Altri progetti, Riferimenti, Vedi anche",
    source_sections="Bibliografia, Fonti",
    files="Immagine",
    categories="Categoria",
    locale=Locale(
        decimal=",",
        thousands=" ",
        months=(
            "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre"
        ),
        foreign="in {language} {text}",
        language_names=pairs(
            "ar arabo, de tedesco, el greco, en inglese, es spagnolo, fr francese, grc greco antico, "
            "he ebraico, ja giapponese, la latino, nl olandese, pl polacco, pt portoghese, ru russo, "
            "zh cinese"
        ),
    ),
    templates={
        "bio": _biography,
        "m, val": _quantity,
        "m s.l.m., mslm": numbers.amount("{} m s.l.m."),
        "converti": convert,
        "frazione": numbers.fraction,
        "data": dates.day_month_year,
        "exp, apici": numbers.raised,
        "pedici": numbers.lowered,
        "maiuscoletto, ta, tutto attaccato, greco antico": content,
        "citazione necessaria, senza fonte, cn, sf, chiarire": "{1}",
        "citazione, quote": subjects.quotation,
        "russo": foreign.in_language("ru"),
        "arabo": foreign.in_language("ar"),
        "cinese": foreign.chinese,
        "tex": "TeX",
        "passo biblico": joined(" "),
        "cita, bandiera, lingue, en, fr, de, es, it, link audio, collegamento interrotto": "",
    },
    families={"cita .*": ""},
)
