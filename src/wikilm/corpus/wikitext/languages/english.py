"""The English and Simple English Wikipedias."""

from wikilm.corpus.wikitext.calls import Call, Language, joined, pairs
from wikilm.corpus.wikitext.characters import SEAM, UNKNOWN
from wikilm.corpus.wikitext.rules import dates, foreign, numbers, subjects

LANGUAGES = pairs(
    "bn Bengali, bo Standard Tibetan, fy West Frisian, nah Nahuatl, nb Bokmål, nn Nynorsk, rus Russian, "
    "sl Slovene, sr-cyrl Serbian Cyrillic"
)
COUNTRIES = pairs(
    "arg Argentina, aus Australia, aut Austria, bel Belgium, bra Brazil, bul Bulgaria, can Canada, "
    "chl Chile, chn China, cro Croatia, cub Cuba, cze Czech Republic, den Denmark, "
    "deu Germany, dnk Denmark, egy Egypt, eng England, esp Spain, fin Finland, fra France, "
    "gbr United Kingdom, ger Germany, grc Greece, gre Greece, hun Hungary, idn Indonesia, ind India, "
    "irl Ireland, irn Iran, irq Iraq, isl Iceland, isr Israel, ita Italy, jpn Japan, ken Kenya, "
    "kor South Korea, ltu Lithuania, lux Luxembourg, lva Latvia, mex Mexico, mys Malaysia, ned Netherlands, "
    "nga Nigeria, nld Netherlands, nor Norway, nzl New Zealand, pak Pakistan, per Peru, phl Philippines, "
    "pol Poland, por Portugal, prc China, prt Portugal, rou Romania, rsa South Africa, rus Russia, "
    "sau Saudi Arabia, sco Scotland, sgp Singapore, srb Serbia, sui Switzerland, svk Slovakia, "
    "svn Slovenia, swe Sweden, tha Thailand, tur Turkey, uk United Kingdom, ukr Ukraine, us United States, "
    "usa United States, ven Venezuela, vnm Vietnam, wal Wales, zaf South Africa"
)
CURRENCIES = {
    "a$, aud": "A${}",
    "ca$, cad, c$": "CA${}",
    "nz$, nzd": "NZ${}",
    "hk$, hkd": "HK${}",
    "gbp, £": "£{}",
    "eur, euro, €": "€{}",
    "jpy, yen, ¥": "¥{}",
    "cny": "CN¥{}",
    "inr, indian rupee, ₹": "₹{}",
    "krw": "₩{}",
    "chf": "CHF {}",
    "sek": "SEK {}",
    "nok": "NOK {}",
}
FORMULAS = pairs("co2 CO2, h2o H2O, o2 O2, ch4 CH4, so2 SO2, nox NOx, eqm ⇌")


def _authors_and_year(call: Call) -> tuple[str, str]:
    *authors, year = call.unnamed or [""]
    names = " & ".join(filter(None, [", ".join(authors[:-1]), *authors[-1:]]))
    if len(authors) > 3:
        names = f"{authors[0]} et al."
    page = f", p. {call['p']}" if call["p"] else f", pp. {call['pp']}" if call["pp"] else ""
    return names, year + page


def _circa(call: Call) -> str:
    return " – ".join(f"c. {year}" for year in call.unnamed) or "c."


def _us_dollars(call: Call) -> str:
    return ("$" if call["long"] == "no" else "US$") + numbers.localise(call[1], call.locale)


def _magnitude_or_mention(call: Call) -> str:
    """{{M|w|7.1}} is the size of an earthquake. On Wiktionary, {{m|la|aqua}} is a word."""
    is_word = call[2] and numbers.read_number(call[2]) is None
    return call["3|2"] if is_word else f"M{call[1]} {call[2]}".strip()


def _rupees(call: Call) -> str:
    scale = {"c": " crore", "l": " lakh", "k": " thousand", "m": " million", "b": " billion"}
    return f"₹{numbers.localise(call[1], call.locale)}{scale.get(call[2], '')}"


ENGLISH = Language(
    end_sections=(
        "Reference, Footnote, Endnotes, Explanatory notes, Informational notes, Explanatory footnotes, "
        "Works cited, Cited works, Sources cited, Cited sources, Literature cited, Cited literature, "
        "General references, General sources, General and cited references, General and cited sources, "
        "General bibliography, External link, Other websites, Related pages, More reading, Related articles, "
        "Additional reading, Suggested reading, Recommended reading, Weblinks, Links, Other sources"
    ),
    source_sections="Note, Source, Literature, Primary sources, Secondary sources, Selected bibliography",
    style={
        "date": "{day} {month} {year}",
        "day_of_month": "{day} {month}",
        "is_english": True,
        "language_names": LANGUAGES,
    },
    templates={
        **COUNTRIES,
        **FORMULAS,
        **{names: numbers.amount(pattern) for names, pattern in CURRENCIES.items()},
        "us$, usd, us dollar": _us_dollars,
        "inrconvert, inr convert": _rupees,
        "currency": "{1}< {2}>",
        # Dates
        "as of, asof": dates.as_of,
        "date": dates.reformatted,
        "circa, c., ca": _circa,
        "floruit, fl, fl.": dates.span_of_years("fl."),
        "reign, r., ruled": dates.span_of_years("r."),
        "born-in, b.": dates.span_of_years("b."),
        "died-in, d.": dates.span_of_years("d."),
        "oldstyledate": "{1} [O.S. {3}]< {2}>",
        "oldstyledateny": "{1} [O.S. {2}]",
        "oldstyledatedy": "{1} {2} [O.S. {3}]",
        "bce, b.c.e.": "<{1} >BCE",
        "ce, c.e.": "<{1} >CE",
        "ah": "<{1} >AH",
        "bc": "<{1} >BC",
        "mya, ma, million years ago": lambda call: " to ".join(call.unnamed[:2]) + " million years ago",
        "monthname": lambda call: dates.write_date(call, "", call[1], ""),
        # Numbers
        "ordinal, ord": numbers.english_ordinal,
        "spellnum, spellnum per mos, number to word, num2word": lambda call: numbers.english_words(call[1]),
        "1/2, half": SEAM + "1⁄2",
        "1/3": SEAM + "1⁄3",
        "2/3": SEAM + "2⁄3",
        "1/4": SEAM + "1⁄4",
        "3/4": SEAM + "3⁄4",
        "height": "<{m} m><{cm} cm><{ft} ft>< {in} in>",
        "railgauge, track gauge, rail gauge": subjects.track_gauge,
        "m": _magnitude_or_mention,
        "grt, gt, nrt, dwt, teu": lambda call: (
            f"{numbers.localise(call[1], call.locale)} {call.name.upper()}".strip()
        ),
        "long ton": lambda call: numbers.localise(call[1], call.locale) + " long tons",
        "ra": "{1}h< {2}m>< {3}s>",
        "dec": "{1}°< {2}′>< {3}″>",
        "gbmapping, gbmappingsmall": "{1}",
        "pop density, to usd, period start, period end": UNKNOWN,
        "solar mass": "<{1} >M☉",
        "solar radius": "<{1} >R☉",
        "solar luminosity": "<{1} >L☉",
        "earth mass": "<{1} >M🜨",
        "jupiter mass": "<{1} >MJ",
        "mp, mpl": joined(" "),
        # Names and words
        "nee, née": "née< {1}>",
        "né": "né< {1}>",
        "aka, a.k.a., also known as": "a.k.a.< {1}>",
        "lit, lit., literally, literal translation": joined("' or '", "lit. '{}'"),
        "translation, trans": "transl.< {1}>",
        "gloss, gcl": "'{1}'",
        "etymology": lambda call: " ".join(
            filter(None, ["from", foreign.name_of(call), call[2], call[3] and f"'{call[3]}'"])
        ),
        "respell": foreign.respelling,
        "korean, ko-hhrm": foreign.korean,
        "native name, native phrase": "{2}",
        "langnf, lang-for, language with name/for": lambda call: " ".join(
            filter(None, [call[2], call[3] and f"({foreign.name_of(call)} for '{call[3]}')"])
        ),
        "post-nominals, postnominals, postnom, post-nominal": joined(" "),
        "unichar": "U+{1}< {2}>",
        "section link, slink": joined(" § "),
        "see below": "see below",
        "see above": "see above",
        "emphasis added": "[emphasis added]",
        "qi, quote inline, inline quote, pie, proto, tq, gli, glossary link": "{1}",
        "species": "{1}. {3}",
        "us patent": lambda call: "U.S. patent " + numbers.localise(call[1], call.locale),
        "rfc, ietf rfc": joined(", ", "RFC {}"),
        "dash year, year range": lambda call: f"{call[1]}–{call[2].removeprefix(call[1][:2])}",
        "dentalformula": "{upper} / {lower}",
        "mycogloss, plantgloss, botanygloss, birdgloss, cuegloss, chessgloss": "{2|1}",
        "in lang, quantify": "",
        "interp": "[{1}]",
        "citation needed span, cn span, cns, clarify span, failed verification span, fact span": "{text|1}",
        "harvtxt, harvp, harvcoltxt, harvard citation text": lambda call: "{} ({})".format(
            *_authors_and_year(call)
        ),
        "harv, harvcol": lambda call: "({} {})".format(*_authors_and_year(call)),
        "harvnb, harvcolnb": lambda call: " ".join(_authors_and_year(call)),
        # Ships, railways, sports, law and species
        "ship, uss, hms, hmas, hmcs, hmnzs, sms, ss, mv, ms, rms, usns, uscgc, usat, ins, hmt": subjects.ship,
        "sclass, sclass2, sclass-, sclass2-": subjects.ship_class,
        "gs": "{1}",
        "smu": "SM {1}",
        "stn, station, rws, stnlnk, metrostation": "{1}",
        "stl": "{2}",
        "fb, fbw, cr, ru, bk, ih, nft": lambda call: COUNTRIES.get(call[1].lower(), call[1]),
        "mlby, by, baseball year, nfl year, nfly, nba year, nhl year, f1, escyr, esccnty": "{1}",
        "ussc": "{volume|1} U.S. {page|2}< ({year|3})>",
        "usc": "{1} U.S.C. § {2}",
        "taxlink, vern, taxon italics": "{1}",
        "nuclide, simplenuclide, simplenuclide2": "{1}-{2}",
        # Wiktionary, whose dumps are as easy to come by
        "l, link, mention": "{3|2}",
        "term": "{2|1}",
        "qualifier": joined(", ", "({})"),
    },
    families={
        r".*(needed|inline|source\??|verification|whom\??)|(who|what|when|where|which|why)\?|fv|sic\?": "",
    },
)
