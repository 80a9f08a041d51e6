"""The French Wikipedia."""

import re

from wikilm.corpus.wikitext.calls import Locale, content, pairs
from wikilm.corpus.wikitext.characters import UNKNOWN
from wikilm.corpus.wikitext.languages.language import Language
from wikilm.corpus.wikitext.rules import foreign, french, numbers, subjects
from wikilm.corpus.wikitext.rules.convert import convert

_BC = "av. J.-C."
_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
_LANGUAGES = pairs(
    "af afrikaans, ar arabe, az azéri, be biélorusse, bg bulgare, br breton, ca catalan, co corse, "
    "cs tchèque, cy gallois, da danois, de allemand, el grec moderne, en anglais, eo espéranto, es espagnol, "
    "et estonien, eu basque, fa persan, fi finnois, fr français, ga irlandais, gd gaélique écossais, "
    "grc grec ancien, he hébreu, hi hindi, hr croate, hu hongrois, hy arménien, id indonésien, is islandais, "
    "it italien, ja japonais, ka géorgien, ko coréen, la latin, lb luxembourgeois, lt lituanien, lv letton, "
    "nl néerlandais, no norvégien, oc occitan, pl polonais, pt portugais, ro roumain, ru russe, sa sanskrit, "
    "sk slovaque, sl slovène, sq albanais, sr serbe, sv suédois, th thaï, tr turc, uk ukrainien, "
    "vi vietnamien, zh chinois"
)
_COUNTRIES = (
    "Algérie, Allemagne, Argentine, Australie, Autriche, Belgique, Brésil, Canada, Chine, Danemark, Espagne, "
    "États-Unis, Finlande, France, Grèce, Inde, Irlande, Italie, Japon, Luxembourg, Maroc, Mexique, Norvège, "
    "Pays-Bas, Pologne, Portugal, Québec, Roumanie, Royaume-Uni, Russie, Sénégal, Suède, Suisse, Tunisie, "
    "Turquie, Ukraine, Union européenne"
)
_DOUBTS = (
    "références nécessaires, refnec, refsou, refins, refinc, refconf, pas clair, non neutre, à attribuer, "
    "précision nécessaire, évasif, interprétation personnelle, pertinence contestée, style à revoir, "
    "c'est-à-dire, quand, qui, quoi, où, combien, comment, pourquoi, lequel"
)

FRENCH = Language(
    end_sections=(
        "Références, Référence, Voir aussi, Liens externes, Lien externe, Articles connexes, "
        "Article connexe, Annexes, Liens internes, Pour approfondir, Pour en savoir plus"
    ),
    source_sections="Bibliographie, Source, Note",
    files="Fichier",
    categories="Catégorie",
    locale=Locale(
        decimal=",",
        thousands=" ",
        months=_MONTHS,
        first_day="1er",
        foreign="en {language} : {text}",
        language_names=_LANGUAGES,
    ),
    templates={
        **{country: country for country in _COUNTRIES.split(", ")},
        # Dates
        "date, date-, date rapide, date sport": french.date,
        "date de naissance, date de naissance-, date de décès, date de décès-, date de mort": french.date,
        "s, s-, siècle": french.period("siècle"),
        "-s, -s-": french.period("siècle", _BC),
        "s mini, s mini-": french.period(""),
        "mil, mil-, mi, mi-, millénaire": french.period("millénaire"),
        "-mil, -mil-, -mi, -mi-, -m, -millénaire": french.period("millénaire", _BC),
        "s2, s2-": french.periods("siècle"),
        "-s2, -s2-": french.periods("siècle", _BC),
        "sp, sp-": french.periods("siècle", has_own_joint=True),
        "-sp, -sp-": french.periods("siècle", _BC, has_own_joint=True),
        "-mp, -mp-": french.periods("millénaire", _BC, has_own_joint=True),
        "av jc, avjc, av. j.-c., an av. j.-c.": "<{1} >av. J.-C.",
        "ap jc, apjc, ap. j.-c., apr. j.-c.": "<{1} >apr. J.-C.",
        "jc, j.-c.": "J.-C.",
        "heure, heures": french.time_of_day,
        "durée, âge": UNKNOWN,
        # Numbers
        "unité, nombre, nb, num, nbr, unité/2": french.quantity,
        "dunité": french.dimensions(2),
        "tunité": french.dimensions(3),
        "euro, euros": numbers.amount("{} €"),
        "dollar, dollars": numbers.amount("{} $"),
        "tmp, température": french.temperature,
        "pourcentage": numbers.percentage,
        "x10": numbers.power_of_ten,
        "racine": numbers.root,
        "conversion": convert,
        "romain, rom-maj, rom, nombre en romain": lambda call: numbers.roman(call[1]).upper(),
        "i": lambda call: call[1] or "I",
        "e, ème": "e",
        "er": "er",
        "re, ère": "re",
        "exp": numbers.raised,
        "ind": numbers.lowered,
        "formule chimique, fchim": subjects.formula_in_parts,
        "co2": "CO2",
        "h2o": "H2O",
        # Names and abbreviations
        "souverain, souverain-, souverain2, noble-": french.ruler(shows_realm=False),
        "souverain3, noble": french.ruler(shows_realm=True),
        "monarque, monarque-": french.monarch,
        "hms, uss, sms, rms": subjects.ship,
        "numéro, n°, no": "no< {1}>",
        "numéros, nos": "nos< {1}>",
        "numéro avec majuscule": "No< {1}>",
        "p., page": "p.< {1}>",
        "nb p.": "{1} p.",
        "art.": "art.< {1}>",
        "vol.": "vol.< {1}>",
        "chap.": "chap.< {1}>",
        "t.": "t.< {1}>",
        "coll.": "coll.< « {1} »>",
        "éd.": "éd.< {1}>",
        "cf., cf": "cf.< {1}>",
        "env, env.": "env.< {1}>",
        "litt.": "litt.< « {1} »>",
        "rfc": "RFC {1}",
        "mme": "Mme< {1}>",
        "mlle": "Mlle< {1}>",
        "m.": "M.< {1}>",
        "mm.": "MM.< {1}>",
        "me": "Me< {1}>",
        "dr": "Dr< {1}>",
        "pr": "Pr< {1}>",
        "mgr": "Mgr< {1}>",
        "st": "St< {1}>",
        "ste": "Ste< {1}>",
        "cie": "Cie",
        "jr., jr": "Jr.",
        "sr.": "Sr.",
        "vf": "VF",
        "vo": "VO",
        "vostfr": "VOSTFr",
        "doublage": "(VF : {VF|1}< ; VQ : {VQ}>)",
        "arrondissement": french.district,
        "etc, etc.": ", etc.",
        "c.-à-d., c-à-d, cad": "c.-à-d.",
        # Words and quotations
        "petites capitales, pc, souligner, grec ancien, latin, anglais, allemand, italien, espagnol": content,
        "abréviation, abréviation discrète, abrd, " + _DOUBTS: "{1}",
        "page h, page h'": "{2|1}",
        "lien": "{texte|fr|1|trad}",
        "incise": lambda call: f"— {call[1]}" if call[2] else f"— {call[1]} —",
        "citation, cita, guillemets": "« {1} »",
        "citation étrangère": lambda call: f"« {call.unnamed[-1]} »" if call.unnamed else "",
        "citation bloc": "\n\n« {1} »\n\n<— {2}><, {3}>\n\n",
        "début citation, début citation bloc": "\n\n« ",
        "fin citation, fin citation bloc": " »\n\n",
        "traduction": "{1}< (« {2} »)>",
        "traduction littérale": "litt. « {1} »",
        "grec moderne": "en grec moderne : {1}< / {2}>",
        "langue, lang": "{texte|3|2}",
        "en langue, en lang": foreign.language_in_argument,
        "arabe": french.arabic,
        "japonais": foreign.nihongo,
        "chinois": foreign.chinese,
        "api": "{1}",
        "msapi": lambda call: call[1] if call[1][:1] in "/[" else f"[{''.join(call.unnamed)}]",
        ",, ouvrage, article, lien web, harvsp, en, fr, de, es, it, note, ancre, drapeau, prononciation": "",
    },
    families={
        r"[0-9]{1,2}": lambda call: f"<sup>{call.name}</sup>",
        r"[0-9]+(e|er|re|ere|ère|ème|es|ers|res|d|de|nd|nde)": lambda call: (
            f"{re.sub('[eè](?=[rm]e)|(?<=[0-9])n', '', call.name).replace('me', 'e')} {call[1]}".strip()
        ),
        f"1er ({_MONTHS.replace(' ', '|')})": lambda call: f"{call.name} {call[1]}".strip(),
        french.ROMAN + r"(e|er|re)?( ?s\.?| (siècle|millénaire|république|dynastie).*)?": french.own_name,
        rf"[^\W\d]+(-\w+)? (ier|ire|{french.ROMAN})": french.own_name,
        r"(r[ée]f(érence)?|source|passage) (n[eéo]|à |in|sou|dem|dét|obs|sec|pro|[ée]va|con).*": "{1}",
        r", ?etc\.?": ", etc.",
        f"en ({'|'.join(_LANGUAGES.values())}|grec)": french.in_named_language,
        r"lang-[a-z-]+": french.in_language,
        r"(api|ipa)-[a-z-]+": lambda call: call[1] and f"/{call[1].strip('/')}/",
    },
)
