"""The Russian, Ukrainian, Bulgarian, Serbian, Polish and Czech Wikipedias."""

from wikilm.corpus.wikitext.calls import Call, Language, Rule, content, joined, pairs
from wikilm.corpus.wikitext.rules import dates, foreign, numbers, subjects

UNIT_SYMBOLS = pairs("m м, km км, cm см, mm мм, m2 м², km2 км², ha га, kg кг, g г, t т, L л, kW кВт, m/s м/с")


def _old_style_date(call: Call) -> str:
    """{{СС3|9.03.1814}} and {{OldStyleDate|9 марта|1814|25 февраля}}."""
    if call[3] and not call[1].isdecimal():
        return f"{call[3]} ({call[1]}) {call[2]}"
    return dates.day_month_year(call)


SHARED: dict[str, Rule] = {
    "дата, date, дн, др, дс, дн2, др2, дс2, датарождения, датасмерти": dates.day_month_year,
    "сс3, сс2, oldstyledate, oldstyledate2": _old_style_date,
    "num, число, ч": numbers.quantity,
    "дробь, дріб": numbers.fraction,
    "ударение, наголос, ´": "\u0301",
    "--, тире": " — ",
    "s, nobr, razr, разрядка, розрядка, comment, comment2, abbr, видимый якорь": "{1}",
    "нет аи 2, нет источника 2, прояснить2": content,
    "цитата": subjects.quotation,
    "langi": "{2}",
    "нихонго": foreign.nihongo,
    "китайский, кит": joined(", "),
    "мфа, мфа2, мфа-всі": "[{1}]",
    "мфа3": "/{1}/",
    "градус цельсія, градус цельсия, °c": "<{1} >°C",
    "bt-ruslat, bt-latrus": "{1} ({2})",
    "книга, статья, стаття, публикация, переход, перехід, якорь, якір, флаг, прапор": "",
}

RUSSIAN = Language(
    end_sections="Примечания, См. также, Ссылки, Комментарии, Сноски, Внешние ссылки",
    source_sections="Литература, Источники, Библиография",
    files="Файл, Изображение",
    categories="Категория, К",
    style={
        "date": "{day} {month} {year}",
        "month_of_year": "{alone} {year}",
        "foreign": "{language} {text}",
        "unit_symbols": UNIT_SYMBOLS | pairs("km/h км/ч, ft фут., mi миль"),
        "language_names": pairs(
            "ar араб., az азерб., be бел., bg болг., cs чеш., da дат., de нем., el греч., en англ., "
            "es исп., et эст., fa перс., fi фин., fr фр., grc др.-греч., he ивр., hu венг., hy арм., "
            "it итал., ja яп., ka груз., kk каз., ko кор., la лат., lt лит., lv латыш., nl нидерл., "
            "no норв., pl пол., pt порт., ro рум., ru рус., sa санскр., sr серб., sv швед., tr тур., "
            "tt тат., uk укр., zh кит."
        ),
    },
    templates={
        **SHARED,
        "не переведено, не переведено 5, нп, нп5, нп4, iw": "{текст|2|надо|1}",
        "нп3, не переведено 3, нп2, не переведено 2": "{2|1}",
        "-": " — ",
        "год": "{1}< {2}>",
        "век": lambda call: f"{numbers.roman(call[1])} век",
        "нет аи, нет источника, кто, когда, уточнить, недоступная ссылка, архивировано": "",
    },
)

UKRAINIAN = Language(
    end_sections="Примітки, Див. також, Дивіться також, Посилання, Виноски, Коментарі, Зовнішні посилання",
    source_sections="Література, Джерела, Бібліографія, Ресурси Інтернету",
    files="Файл, Зображення, Изображение",
    categories="Категорія, Категория",
    style={
        "date": "{day} {month} {year}",
        "month_of_year": "{alone} {year}",
        "foreign": "{language} {text}",
        "unit_symbols": UNIT_SYMBOLS | pairs("km/h км/год, ft фут., mi миль"),
        "language_names": pairs(
            "ar араб., be біл., bg болг., cs чеськ., da дан., de нім., el грец., en англ., eo еспер., "
            "es ісп., et ест., fr фр., grc дав.-гр., he івр., hu угор., it італ., ja яп., la лат., lt лит., "
            "nl нід., orv давньорус., pl пол., pt порт., ro рум., ru рос., sk словац., sl словен., "
            "sr серб., sv швед., tr тур., uk укр., zh кит."
        ),
    },
    templates={
        **SHARED,
        "не перекладено, нп, нп5, iw": "{текст|2|треба|1}",
        "н, н., нар": "нар.",
        "п, пом": "пом.",
        "м.": "м.",
        "джерело, джерело?, немає в джерелі, fact2": "{1}",
        "коли, хто, уточнити, недоступне посилання, еу": "",
    },
)

BULGARIAN = Language(
    end_sections="Бележки, Вижте също, Външни препратки",
    source_sections="Източници, Литература, Библиография",
    files="Файл, Картинка",
    categories="Категория",
    style={"foreign": "на {language}: {text}"},
    templates={"lang": foreign.language_in_argument, "цитат": subjects.quotation},
)

SERBO_CROATIAN = Language(
    end_sections=(
        "Референце, Напомене, Види још, Спољашње везе, Reference, Napomene, Bilješke, Vidi još, "
        "Povezani članci, Vanjske poveznice, Vanjski linkovi, Spoljašnje veze"
    ),
    source_sections="Литература, Извори, Literatura, Izvori",
    files="Датотека, Слика, Datoteka, Slika",
    categories="Категорија, Kategorija",
    templates={"цитат, citat": subjects.quotation},
    families={r"(јез|jez)-\w+": "{1}"},
)

POLISH = Language(
    end_sections="Przypisy, Uwagi, Zobacz też, Linki zewnętrzne",
    source_sections="Bibliografia, Literatura, Źródła",
    files="Plik, Grafika",
    categories="Kategoria",
    style={
        "foreign": "{language} {text}",
        "language_names": pairs(
            "ar arab., be biał., cs cz., de niem., el gr., en ang., es hiszp., fr fr., grc stgr., he hebr., "
            "hu węg., it wł., ja jap., la łac., lt lit., nl niderl., pt port., ru ros., sv szw., uk ukr."
        ),
    },
    templates={
        "cytat": subjects.quotation,
        "j, język": "{2}",
        "w języku": foreign.language_in_argument,
        "link-interwiki": "{tekst|pl|1}",
        "ułamek": numbers.fraction,
        "data": dates.day_month_year,
        "państwo, kapitaliki": "{1}",
        "odn, fakt, u, lang, flaga": "",
    },
    families={"cytuj.*": ""},
)

CZECH = Language(
    end_sections="Reference, Poznámky, Odkazy, Externí odkazy, Související články",
    source_sections="Literatura, Zdroje",
    files="Soubor, Obrázek",
    categories="Kategorie",
    templates={"cizojazyčně, vjazyce2, cj": "{2}", "citát": subjects.quotation, "zlomek": numbers.fraction},
)
