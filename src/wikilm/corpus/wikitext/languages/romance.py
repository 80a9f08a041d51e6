"""The Spanish, Portuguese, Catalan, Romanian and Italian Wikipedias."""

from wikilm.corpus.wikitext.calls import Call, Language, content, joined, pairs
from wikilm.corpus.wikitext.characters import UNKNOWN, superscript
from wikilm.corpus.wikitext.rules import dates, foreign, numbers, subjects
from wikilm.corpus.wikitext.rules.convert import convert


def _spanish_century(call: Call) -> str:
    """{{siglo|XV|a|s}} is "siglo XV a. C."."""
    word = {"s": "siglo ", "S": "Siglo "}.get(call[3], "")
    return word + numbers.roman(call[1]).upper() + {"a": " a. C.", "d": " d. C."}.get(call[2], "")


SPANISH = Language(
    end_sections="Referencias, Notas, Véase también, Enlaces externos, Notas al pie, Lecturas adicionales",
    source_sections="Bibliografía, Fuentes",
    files="Archivo, Imagen",
    categories="Categoría",
    style={"thousands": " ", "foreign": "en {language}: {text}"},
    templates={
        "siglo": _spanish_century,
        "fecha, fecha de inicio": dates.day_month_year,
        "ac": "<{1} >a. C.",
        "dc": "<{1} >d. C.",
        "unidad": numbers.quantity,
        "convertir": convert,
        "fracción": numbers.fraction,
        "esd": lambda call: call[1] or " ",
        "versalita, negrita, cursiva, afi, abreviatura, cita requerida": "{1}",
        "cita": subjects.quotation,
        "etimología": lambda call: f"del {foreign.name_of(call)} {call[2]}",
        "harvnp, refn, cr, sin referencias": "",
    },
    families={"cita .*": ""},
)


PORTUGUESE = Language(
    end_sections="Referências, Notas, Ver também, Ligações externas, Links externos, Leitura adicional",
    source_sections="Bibliografia, Fontes",
    files="Ficheiro, Arquivo, Imagem",
    categories="Categoria",
    style={
        "thousands": " ",
        "foreign": "em {language}: {text}",
        "language_names": pairs("es castelhano, grc grego clássico, nl neerlandês"),
    },
    templates={
        "séc": lambda call: f"século {numbers.roman(call[1])}",
        "-séc": lambda call: f"século {numbers.roman(call[1])} a.C.",
        "dni, dnibr, data, dtlink, dtext, morte, nascimento": dates.day_month_year,
        "ac": "<{1} >a.C.",
        "dc": "<{1} >d.C.",
        "fmtn, formatar número": numbers.quantity,
        "converter": convert,
        "japonês": foreign.nihongo,
        "lknb": joined(" "),
        "ilc, nobr": "{1}",
        "pbpe": "{1} (português brasileiro) ou {2} (português europeu)",
        "pepb": "{1} (português europeu) ou {2} (português brasileiro)",
        "citação": "“{1}”",
        "citação2, quote2": subjects.quotation,
        "carece de fontes, nota de rodapé, harvref": "",
    },
    families={"citar .*": ""},
)


CATALAN = Language(
    end_sections="Referències, Vegeu també, Enllaços externs",
    source_sections="Bibliografia, Fonts",
    files="Fitxer, Imatge",
    categories="Categoria",
    templates={"segle": "segle {1}", "citació, cita": subjects.quotation, "versaleta": content},
)


_ROMANIAN_CODES = (
    "ar az be bg bs ca cs da de el en es et eu fa fi fr ga grc he hi hr hu hy is it ja ka kk ko la lt lv "
    "mk nl no pl pt ro ru sa sk sl sq sr sv tr uk vi yi zh "
)


def _romanian_label(call: Call) -> str:
    """{{uk|Київ}} is "ucraineană Київ". Without a text it only marks the language of a link."""
    text = foreign.labelled(call, call.name, call[1])
    return f"{text}, transliterat: {call[2]}" if text and call[2] else text


ROMANIAN = Language(
    end_sections="Note, Referințe, Vezi și, Legături externe, Lectură suplimentară",
    source_sections="Bibliografie",
    files="Fișier, Fişier, Imagine",
    categories="Categorie",
    style={"foreign": "{language} {text}", "unit_symbols": {"sq mi": "mi2"}},
    templates={
        **dict.fromkeys(_ROMANIAN_CODES.split(), _romanian_label),
        "citat": subjects.quotation,
        "conversie": convert,
        "dts-ro, dată": dates.day_month_year,
        "data nașterii, data nașterii și vârsta": dates.year_month_day,
        "data decesului, data decesului și vârsta": dates.year_month_day,
        "codlmi": lambda call: call[1] if "2" in call.arguments else f"cod LMI {call[1]}",
        "formatnum": lambda call: numbers.localise(call[1].removesuffix(".0"), call.locale),
        "codran": "cod RAN {1}",
        "ill-wd": "{3|text}",
        "afi": "{1}",
        "nihongo": lambda call: foreign.nihongo(call).replace(f"{call[2]}, ", f"{call[2]} ", 1),
        "date înlănțuite de la wikidata": UNKNOWN,
        "necesită citare, nc, fact, citation needed, necesită clarificare, cine, când": "{1}",
        "date biografice": "",
    },
    families={"citat .*|ciot.*": ""},
)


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
    style={"thousands": " ", "foreign": "in {language} {text}"},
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
