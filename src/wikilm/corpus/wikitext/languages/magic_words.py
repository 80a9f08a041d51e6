"""The names that MediaWiki's parser functions and variables have in other languages.

They hardly clash, so every wiki gets them all, and needs no table of its own.
"""

from wikilm.corpus.wikitext.calls import listed

_FUNCTIONS = {
    "#expr": (
        "تعبير, výraz, espr, esprimo, حساب, חשב, kif, hitung, 式, 수식, израз, करण, expressie, uttrykk, utr, "
        "işlem, islem, ifade, вираз, 计算式, 表达式, côngthức"
    ),
    "#if": (
        "لو, když, se, si, اگر, תנאי, ha, jika, もし, 만약, mar, raha, ако, എങ്കിൽ, जर, इफ, as, als, om, که, "
        "eğer, eger, якщо, если, 非空式, nếu"
    ),
    "#ifeq": (
        "لومعادلة, ایربیر, seekv, seekvacio, siigual, اگرمساوی, שווה, haegyenlő, jikasama, seeq, もし等しい, "
        "만약일치, rahamitovy, акоисто, സമെമെങ്കിൽ, जरसम, asgelieke, alsgelijk, omlik, omlika, seigual, "
        "якщорівні, рівні, 相同式, 匹配式, nếubằng"
    ),
    "#ifexpr": (
        "لوتعبير, ایرحساب, seespr, seeksprimo, siexpr, اگرحساب, חשב תנאי, hakif, jikahitung, もし式, "
        "만약계산, rahamarina, акоизраз, जरकरण, asexpressie, alsexpressie, omuttrykk, omutr, seexpr, "
        "якщовираз, 若表达式"
    ),
    "#iferror": (
        "لوخطأ, seeraras, sierror, اگرخطا, תנאי שגיאה, hahibás, jikasalah, seerrore, もしエラー, 만약오류, "
        "rahadiso, акогрешка, जरत्रुटी, asfout, alsfout, omfeil, omfel, seerro, якщопомилка, 错误式"
    ),
    "#ifexist": (
        "لوموجود, kdyžexist, seekzistas, siexiste, اگرموجود, קיים, halétezik, jikaada, seesiste, もし存在, "
        "만약존재, rahamisy, акопостои, जरअसेल, जरआहे, alsbestaat, omfinst, omfinns, seexiste, якщоіснує, "
        "存在式"
    ),
    "#switch": (
        "تبديل, wechsle, ŝaltu, ŝalti, sxaltu, sxalti, según, asegún, گزینه, בחר, pilih, 切り替え, 스위치, "
        "префрли, മാറ്റുക, कळ, सांगकळ, स्वीच, schakelen, byt, växel, değiştir, degistir, вибірка, 多选式, 开关"
    ),
    "#time": "وقت, amzer, čas, tempo, tiempo, زمان, זמן, idő, waktu, 時間, 시간, време, वेळ, tijd, tid, 时间",
    "#titleparts": "أجزاء العنوان, חלק בכותרת, bagianjudul, タイトル部分, paginanaamdelen, partesdotítulo",
    "#invoke": "invoque, invocar, aufrufen, вызвать, викликати, استدعاء, درخواست, 调用, 호출, aanroepen",
    "#tag": "balise, etiqueta, erweiterung, тег, וסם, وسم, برچسب, タグ, 태그, etichetta",
}
_WORDS = {
    "#default": (
        "#افتراضي, #standard, #standaard, #defaŭlte, #predeterminado, #پیش‌فرض, #ברירת מחדל, "
        "#alapértelmezett, #baku, #既定, #기본값, #поосновно, #अविचल, #padrão, #padrao, #інакше, #默认"
    ),
    "formatnum:": (
        "zahlenformat:, formatnombre:, formatonúmero:, formatonumero:, formatteernum:, formátujčíslo:, "
        "форматировать число:, форматчисла:, עיצוב מספר:, صيغة رقم:, آرایش‌عدد:, 数整形:, 数値フォーマット:, "
        "格式化数字:, 수형식:, formázottszám:, formatangka:, muotoileluku:, formateranum:"
    ),
    "lc:": ("klein:, minus:, minúsculas:, minúscula:, minuscolo:, kl:, małe:, малые буквы:, 小文字:, 小写:"),
    "uc:": ("gross:, majus:, mayús:, maiúscula:, maiuscolo:, hl:, wielkie:, большие буквы:, 大文字:, 大写:"),
    "lcfirst:": "initial klein:, initminus:, primerominus:, klerste:, odmałej:, первая буква маленькая:",
    "ucfirst:": "initial gross:, initmajus:, primeromayus:, hlerste:, odwielkiej:, первая буква большая:",
    "plural:": "pluriel:, plurale:, meervoud:, множественное число:, множина:, רבים:, جمع:, monikko:",
    "defaultsort:": (
        "defaultsortkey:, sortierung:, clefdetri:, cledetri:, ordenar:, ordenacao:, ordenação:, sortuj:, "
        "standaardsortering:, сортировка по умолчанию:, מיון רגיל:, ترتیب‌پیش‌فرض:, デフォルトソート:, "
        "기본정렬:"
    ),
    "pagename": (
        "seitenname, nompage, nombredepagina, nombredepágina, nomedapágina, nomedapagina, titolopagina, "
        "paginanaam, nazwastrony, názevstránky, sidnamn, sivunnimi, oldalneve, sayfaadi, namahalaman, "
        "название страницы, назва сторінки, שם הדף, اسم الصفحة, نام‌صفحه, ページ名, 页面名, 문서이름, लेखनाव"
    ),
    "currentyear": (
        "jetziges jahr, jetzigesjahr, anneeactuelle, añoactual, anoatual, annocorrente, huidigjaar, "
        "aktualnyrok, текущий год, поточний рік, שנה נוכחית, 現在の年"
    ),
}
LOCAL_NAMES = {
    **{f"#{local}:": f"{name}:" for name, names in _FUNCTIONS.items() for local in listed(names)},
    **{local: name for name, names in _WORDS.items() for local in listed(names)},
}
