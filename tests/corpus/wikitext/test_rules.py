"""What templates give. The answers are model-labelled, from how the wikis document their templates."""

import pytest

from wikilm.corpus.wikitext import Cleaner
from wikilm.corpus.wikitext.calls import listed
from wikilm.corpus.wikitext.languages import COMMON, LANGUAGES
from wikilm.corpus.wikitext.rules.units import UNITS

CONVERSIONS = {
    "2|km|mi": "2 kilometres (1.2 mi)",
    "1|mi": "1 mile (1.6 km)",
    "100|mi|km": "100 miles (160 km)",
    "2942|m|ft": "2,942 metres (9,652 ft)",
    "1,800|ft|m": "1,800 feet (550 m)",
    "123|kg": "123 kilograms (271 lb)",
    "7.0|mi|km|2": "7.0 miles (11.27 km)",
    "1200|ft|m|sigfig=4": "1,200 feet (365.8 m)",
    "10|m|ft|round=5": "10 metres (35 ft)",
    "-40|C": "−40 °C (−40 °F)",
    "100|F|C": "100 °F (38 °C)",
    "10|C-change": "10 °C (18 °F)",
    "2|to|5|km|mi": "2 to 5 kilometres (1.2 to 3.1 mi)",
    "2-5|km|mi|abbr=on": "2–5 km (1.2–3.1 mi)",
    "6|x|12|ft|m": "6 by 12 feet (1.8 m × 3.7 m)",
    "5|ft|6|in|m": "5 feet 6 inches (1.68 m)",
    "1.83|m": "1.83 metres (6 ft 0 in)",
    "2+1/2|in|mm|0": "2+1⁄2 inches (64 mm)",
    "20|kn": "20 knots (37 km/h; 23 mph)",
    "100|ha": "100 hectares (250 acres)",
    "3|e6acre|km2": "3 million acres (12,000 km2)",
    "10|mi|km|adj=on": "10-mile (16 km)",
    "10|ft|m|adj=mid|-long": "10-foot-long (3.0 m)",
    "4|m|ft|sp=us|abbr=off": "4 meters (13 feet)",
    "10|km|mi|order=flip": "6.2 miles (10 km)",
    "10|km|mi|disp=or": "10 kilometres or 6.2 mi",
    "10|km|mi|disp=number": "6.2",
    "3|mi|km|spell=In": "Three miles (4.8 km)",
    "12000|firkin|L": "12000 firkin",
    "3|km|kg": "3 kilometres",
    "some|km": "some km",
}

TEMPLATES = [
    ("en", "{{langx|ru|Москва|Moskva}}", "Russian: Москва, romanized: Moskva"),
    ("en", "{{lang-fr|le port|lit=the harbour}}", "French: le port, lit. 'the harbour'"),
    ("en", "{{Nihongo|Tokyo Tower|東京タワー|Tōkyō tawā}}", "Tokyo Tower (東京タワー, Tōkyō tawā)"),
    ("en", "{{nihongo||侍|samurai}}", "samurai (侍)"),
    ("en", "{{zh|c=北京|p=Běijīng}}", "Chinese: 北京; pinyin: Běijīng"),
    ("en", "{{Korean|hangul=서울|rr=Seoul}}", "Korean: 서울; RR: Seoul"),
    ("en", "{{IPAc-en|US|'|g|eɪ|t}} {{respell|GAYT|way}}", "US: /ˈɡeɪt/ GAYT-way"),
    ("en", "{{IPA|fr|paʁi}}, {{IPA-de|bɔn|}}", "French pronunciation: [paʁi], [bɔn]"),
    ("en", "{{birth date|1821|03|04}}; {{start date|1821|3|4|df=y}}", "March 4, 1821; 4 March 1821"),
    ("en", "{{death date and age|1900|3|3|1821|3|4}}", "March 3, 1900 (aged 78)"),
    ("en", "{{as of|2019|5|lc=y}}, {{date|2006-08-04}}", "as of May 2019, 4 August 2006"),
    ("en", "{{circa|1300}}, {{reign|1207|1272}}", "c. 1300, r. 1207–1272"),
    ("en", "{{formatnum:1234567.25}} {{US$|2500}} {{percentage|1|8|1}}", "1,234,567.25 US$2,500 12.5%"),
    ("en", "{{val|1.23|0.05|e=5|u=m}}, 3{{e|-8}}", "(1.23±0.05)×10⁵ m, 3×10⁻⁸"),
    ("en", "{{ordinal|112}} {{ordinal|22}} {{roman|1994}} {{spellnum|42}}", "112th 22nd MCMXCIV forty-two"),
    (
        "en",
        "{{coord|54|12|N|3|5|W}} {{coord|-1.5|36.8}}{{coord|1|2|display=title}}",
        "54°12′N 3°5′W 1.5°S 36.8°E",
    ),
    ("en", "{{USS|Iowa|BB-61}}, {{ship|HMS|Hood|51|6}}", "USS Iowa (BB-61), HMS Hood"),
    ("en", "an {{sclass|Iowa|battleship}}", "an Iowa-class battleship"),
    ("en", "{{chem|H|2|O}} {{chem2|SO4(2-)}} B{{music|flat}} {{M|w|7.1}}", "H2O SO4²⁻ B♭ Mw 7.1"),
    ("en", "{{harvtxt|Reed|Moss|1950|p=3}} wrote {{sic|teh}}", "Reed & Moss (1950, p. 3) wrote teh [sic]"),
    ("en", "{{#if:a|b|c}} {{#if: |b|c}} {{#ifeq:a|a|d=e|f}}", "b c d=e"),
    ("en", "{{#switch:b|a=1|b|c=2|3}} {{#switch:z|a=1|3}} {{#switch:z|#default=4|a=1}}", "2 3 4"),
    ("en", "{{#expr: (1 + 2) * 2^3 }} {{#expr: 2/3 round 2}} (about {{#expr: 1/0}})", "24 0.67"),
    ("en", "{{ill|Old Mill|de|Mühle}} or {{ill|de|Old Mill|Mühle}}", "Old Mill or Old Mill"),
    ("ja", "{{start date|1971|5}}", "1971年5月"),
    ("simple", "{{PAGENAME}} is {{uc:big}}", "Orvwick is BIG"),
    (
        "de",
        "{{enS|Grey Hill}}, {{Höhe|1250|DE}}, {{formatnum:1234.5}}",
        "englisch Grey Hill, 1.250 m, 1.234,5",
    ),
    ("de", '{{"|Nein}} am {{Datum|3|5|1971}}', "„Nein“ am 3. Mai 1971"),
    (
        "fr",
        "{{unité|1500.5|km|2}} au {{s-|I}} et aux {{s2-|XI|XII}}",
        "1 500,5 km2 au Ier siècle et aux XIe et XIIe siècles",
    ),
    ("fr", "le {{1er}} mai, au {{XIXe siècle}}, {{citation|oui}}", "le 1er mai, au XIXe siècle, « oui »"),
    ("es", "{{siglo|IV|a|s}}, {{fecha|3|5|1971}}", "siglo IV a. C., 3 de mayo de 1971"),
    ("es", "{{convertir|10|km|mi}}", "10 km (6,2 mi)"),
    ("pt", "no {{séc|15}}, {{lang-en|Grey Hill}}", "no século XV, em inglês: Grey Hill"),
    ("it", "{{M|12|u=km}} a {{m s.l.m.|300}}", "12 km a 300 m s.l.m."),
    (
        "it",
        "{{Bio|Nome=Ada|Cognome=Rovi|Sesso=F|LuogoNascita=Pisa|AnnoNascita=1801|LuogoMorte=Roma"
        "|GiornoMeseMorte=2 maggio|AnnoMorte=1870|Attività=attrice|Attività2=pittrice|Nazionalità=italiana}}",
        "Ada Rovi (Pisa, 1801 – Roma, 2 maggio 1870) è stata un'attrice e pittrice italiana.",
    ),
    ("nl", "{{lang-fr|le port}}", "Frans: le port"),
    ("pl", "{{link-interwiki|Młyn|Q=Q1}} {{lang|en}}", "Młyn"),
    (
        "ru",
        "{{lang-en|Ridge}}, {{ДатаРождения|3|5|1971}}, {{convert|5|km}}",
        "англ. Ridge, 3 мая 1971, 5 км (3,1 миль)",
    ),
    ("uk", "{{нп|Млин|млина|en|Mill}} {{ДН|3|5|1971}}", "млина 3 травня 1971"),
    (
        "ja",
        "{{仮リンク|水車|en|Mill}}（{{lang-en-short|mill}}）{{birth date|1971|5|3}}",
        "水車（英: mill）1971年5月3日",
    ),
    ("zh-Hant", "{{link-en|水車|Mill}}（{{lang-en|mill}}）", "水車（英语：mill）"),
    (
        "xx",
        "{{lang-en|mill}} {{birth date|1971|5|3}} {{convert|2|to|5|km}}",
        "mill 3.5.1971 2–5 km (1.2–3.1 mi)",
    ),
]


@pytest.mark.parametrize(("arguments", "words"), CONVERSIONS.items())
def test_convert_words_and_rounds_like_the_english_wikipedia(arguments, words):
    assert Cleaner("en", {}).clean("{{convert|" + arguments + "}}") == words


@pytest.mark.parametrize(("language", "wikitext", "words"), TEMPLATES)
def test_a_template_gives_its_words_in_the_language_of_the_wiki(language, wikitext, words):
    assert Cleaner(language, {}).clean(wikitext, title="Orvwick") == words


def test_every_unit_converts_by_default_to_units_of_its_own_kind():
    for code, unit in UNITS.items():
        assert {UNITS[target].kind for target in unit.default_target.split()} == {unit.kind}, code


@pytest.mark.parametrize("language", [COMMON, *LANGUAGES.values()], ids=["common", *LANGUAGES])
def test_a_language_names_each_template_once(language):
    names = [name for names in language.templates for name in listed(names)]
    assert [name for name in names if names.count(name) > 1] == []
