"""The German, Dutch and Nordic Wikipedias."""

from wikilm.corpus.wikitext.calls import Call, Language, joined, pairs
from wikilm.corpus.wikitext.rules import dates, foreign, numbers, subjects


def _german_label(call: Call) -> str:
    """{{enS|Grey Hill}} is "englisch Grey Hill", and {{enS}} alone is "englisch"."""
    code = call.name.removesuffix("s")
    text = foreign.labelled(call, code, " ".join(call.unnamed[:2])) or call.locale.language_names.get(
        code, ""
    )
    return f"{text} ‚{call['de']}‘" if call["de"] else text


GERMAN = Language(
    end_sections=(
        "Einzelnachweise, Weblinks, Siehe auch, Anmerkungen, Fußnoten, Belege, Nachweise, Referenzen, "
        "Einzelbelege, Quellenangaben, Weiterführende Literatur"
    ),
    source_sections="Literatur, Quellen, Bibliografie, Bibliographie",
    files="Datei, Bild",
    categories="Kategorie",
    style={
        "foreign": "{language} {text}",
        "language_names": pairs(
            "ar arabisch, bg bulgarisch, ca katalanisch, cs tschechisch, da dänisch, de deutsch, "
            "el griechisch, en englisch, es spanisch, fa persisch, fi finnisch, fr französisch, ga irisch, "
            "grc altgriechisch, he hebräisch, hi Hindi, hr kroatisch, hu ungarisch, it italienisch, "
            "ja japanisch, ko koreanisch, la lateinisch, nl niederländisch, no norwegisch, pl polnisch, "
            "pt portugiesisch, ro rumänisch, ru russisch, sa Sanskrit, sk slowakisch, sl slowenisch, "
            "sr serbisch, sv schwedisch, tr türkisch, uk ukrainisch, zh chinesisch, ahd althochdeutsch, "
            "gmh mittelhochdeutsch, nds niederdeutsch"
        ),
    },
    templates={
        "zitat": "\n\n„{Text|1}“\n\n",
        '", zitat-inline': "„{Text|1}“",
        "höhe": lambda call: numbers.localise(call[1], call.locale) + " m",
        "bruch": numbers.fraction,
        "formatzahl, zahl": numbers.number,
        "maß": numbers.quantity,
        "datum, formatdate": dates.day_month_year,
        "he, ar, hebräisch, arabisch, kyrillisch": "{1}",
        "kapitälchen, person, polytonisch, kursiv, nobr, taste": "{1}",
        "ipa": "{1}",
        "b, bibel": "{1} {2}<,{3}>",
        "§": "§ {1}",
        "§§": "§§ {1}",
        "art.": "Art. {1}",
        "schiff": joined(" "),
        "anker, literatur, internetquelle, fn, fnz, toter link, webarchiv, coordinate": "",
    },
    families={r"(?!aus|rus)([a-z]{2}|grc|ahd|gmh|nds|gsw|hsb|dsb|ang|non)s": _german_label},
)

DUTCH = Language(
    end_sections="Zie ook, Externe links, Externe link, Referenties, Noten, Voetnoten, Bronvermelding",
    source_sections="Bronnen, Literatuur, Bibliografie",
    files="Bestand, Afbeelding",
    categories="Categorie",
    templates={
        "citaat": subjects.quotation,
        "breuk": numbers.fraction,
        "datum": dates.day_month_year,
        "aut, afkorting, grieks, polytonisch": "{1}",
        "bron?, feit, appendix, wanneer?": "",
    },
)

SWEDISH = Language(
    end_sections="Se även, Externa länkar, Referenser, Noter, Fotnoter, Vidare läsning, Källhänvisningar",
    source_sections="Källor, Litteratur, Bibliografi",
    files="Fil, Bild",
    categories="Kategori",
    templates={"citat": subjects.quotation, "bråk": numbers.fraction, "källa behövs, kb": ""},
)

DANISH_AND_NORWEGIAN = Language(
    end_sections=(
        "Se også, Sjå òg, Eksterne henvisninger, Eksterne links, Eksterne lenker, Referencer, Referanser, "
        "Noter, Fodnoter, Fotnoter"
    ),
    source_sections="Kilder, Kjelder, Litteratur",
    files="Fil, Billede, Bilde",
    categories="Kategori",
    templates={"citat, sitat": subjects.quotation, "kilde mangler, trenger referanse, tr": ""},
)
