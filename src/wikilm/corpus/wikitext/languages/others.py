"""The Wikipedias of Asia, and those for which only sections, aliases and a few templates are known."""

from wikilm.corpus.wikitext.calls import Language, content, pairs
from wikilm.corpus.wikitext.characters import UNKNOWN
from wikilm.corpus.wikitext.rules import dates, foreign, numbers, subjects
from wikilm.corpus.wikitext.rules.convert import convert

_JAPANESE_SHORT = pairs(
    "de 独, el 希, en 英, es 西, fr 仏, grc 古希, it 伊, la 羅, nl 蘭, pt 葡, ru 露, zh 中"
)

JAPANESE = Language(
    end_sections=(
        "脚注, 注釈, 注, 註, 註釈, 出典, 参考文献, 関連項目, 外部リンク, 関連文献, 参考資料, 参照, 関連書籍"
    ),
    files="ファイル, 画像",
    categories="カテゴリ",
    style={"language_names": pairs("el ギリシア語, grc 古代ギリシア語, ko 朝鮮語")},
    templates={
        **{f"lang-{code}-short": f"{name}: {{1}}" for code, name in _JAPANESE_SHORT.items()},
        "仮リンク, ill2, ill": "{label|1}",
        "読み仮名, 読み仮名 ruby不使用": "{1}<（{2}）>",
        "ルビ, ruby-ja, 補助漢字フォント, jis2004フォント, 拡張漢字, 下げ核, 高線, 傍点": "{1}",
        "en, fr, de, es, it, pt, la, el, ru, ko, ar, ピン音, 簡体字, 繁体字": content,
        "ipa, ipa2": "[{1}]",
        "jpn": "日本",
        "和暦": "{1}年",
        "生年月日と年齢, 生年月日": dates.year_month_day,
        "引用": subjects.quotation,
        "年数": UNKNOWN,
        "要出典, 要出典範囲, 独自研究範囲, いつ範囲, 誰範囲, 疑問点範囲": "{1}",
        "いつ, 誰, 誰2, リンク切れ, 要曖昧さ回避": "",
    },
    families={"自治体(人口|面積)/.*": UNKNOWN},
)

CHINESE = Language(
    end_sections=(
        "参考文献, 參考文獻, 参考资料, 參考資料, 参考来源, 參考來源, 参考, 參考, 注释, 註釋, 注釋, 脚注, "
        "腳註, 参见, 參見, 参看, 參看, 相关条目, 相關條目, 外部链接, 外部連結, 外部鏈接, 外部连接, "
        "延伸阅读, 延伸閱讀, 资料来源, 資料來源"
    ),
    files="文件, 檔案, 档案, 图像, 圖像, 图片, 圖片",
    categories="分类, 分類",
    style={"foreign": "{language}：{text}"},
    templates={
        "le, ilh": "{3|1}",
        "lj, 僻字, 专, 專, 书, 書, ruby-py": "{1}",
        "tsl, translink": "{4|3|2}",
        "bd": "{1}<{2}>－<{3}><{4}>",
        "jpn": foreign.in_language("ja"),
        "引用": subjects.quotation,
        "notetag, noteta, 来源请求, 來源請求": "",
    },
    families={"link-[a-z]{2,3}": "{3|1}"},
)

KOREAN = Language(
    end_sections="각주, 주석, 같이 보기, 외부 링크, 바깥 고리, 참고 문헌, 참고 자료",
    files="파일, 그림",
    categories="분류",
    templates={
        "llang": foreign.language_in_argument,
        "임시링크, 임시 링크": "{label|1}",
        "인용문, 인용문2": subjects.quotation,
        "분수": numbers.fraction,
        "출생일, 사망일, 출생일과 나이, 시작 날짜": dates.year_month_day,
        "단위 변환": convert,
        "한자, 줄바꿈 금지, 작게, 루비": "{1}",
        "출처, 출처 필요": "",
    },
)

HINDI = Language(
    end_sections="सन्दर्भ, संदर्भ, इन्हें भी देखें, यह भी देखें, बाहरी कड़ियाँ, बाहरी कड़ियां, टिप्पणी",
    files="चित्र",
    categories="श्रेणी",
)

MARATHI = Language(
    end_sections=(
        "संदर्भ, संदर्भ आणि नोंदी, संदर्भ व नोंदी, संदर्भयादी, संदर्भ यादी, नोंदी, तळटिपा, बाह्य दुवे, बाह्यदुवे, "
        "हे सुद्धा पहा, हेसुद्धा पहा, हेसुद्धा पाहा, हे सुद्धा पाहा, हे पण पहा, हेही पहा, हे देखील पहा, अधिक वाचन"
    ),
    files="चित्र",
    categories="वर्ग",
    templates={"रुपया": "₹", "संदर्भ हवा, संदर्भ, मराठी शब्द सुचवा, मृत दुवा": ""},
)


ARABIC = Language(
    end_sections=(
        "مراجع, المراجع, انظر أيضًا, انظر أيضا, انظر أيضاً, وصلات خارجية, روابط خارجية, هوامش, ملاحظات"
    ),
    source_sections="مصادر, المصادر",
    files="ملف, صورة",
    categories="تصنيف",
    templates={"إنج": "بالإنجليزية: {1}", "اقتباس": subjects.quotation, "وإو, وصلة إنترويكي": "{نص|عر|1}"},
    families={r"بال\w+ية": lambda call: call[1] and f"{call.name}: {call[1]}"},
)

PERSIAN = Language(
    end_sections="پانویس, جستارهای وابسته, پیوند به بیرون, یادداشت‌ها",
    source_sections="منابع",
    files="پرونده, تصویر",
    categories="رده",
    templates={"نقل قول, گفتاورد": subjects.quotation},
    families={r"به \w+( \w+)?": lambda call: call[1] and f"({call.name}: {call[1]})"},
)

HEBREW = Language(
    end_sections="הערות שוליים, קישורים חיצוניים, ראו גם, לקריאה נוספת, ביאורים",
    files="קובץ, תמונה",
    categories="קטגוריה",
    templates={"ציטוט": "\n\n{תוכן|1}\n\n", "ציטוטון": '"{תוכן|1}"', "קישור שפה": "{3|2}", "הערה, כ, אנ": ""},
)

TURKISH = Language(
    end_sections="Kaynakça, Dış bağlantılar, Ayrıca bakınız, Notlar, Dipnotlar, Konuyla ilgili yayınlar",
    source_sections="Kaynaklar",
    files="Dosya, Resim",
    categories="Kategori",
    templates={"dil": "{2}", "alıntı": subjects.quotation},
)

FINNISH = Language(
    end_sections="Lähteet, Viitteet, Katso myös, Aiheesta muualla",
    source_sections="Kirjallisuutta",
    files="Tiedosto, Kuva",
    categories="Luokka",
    families={"k-[a-z]{2,3}": "{1}"},
)

HUNGARIAN = Language(
    end_sections="Jegyzetek, További információk, Kapcsolódó szócikkek, Külső hivatkozások, Lásd még",
    source_sections="Források, Irodalom",
    files="Fájl, Kép",
    categories="Kategória",
    templates={"szám": "{1}< {2}>"},
)

GREEK = Language(
    end_sections="Παραπομπές, Σημειώσεις, Δείτε επίσης, Εξωτερικοί σύνδεσμοι",
    source_sections="Πηγές, Βιβλιογραφία",
    files="Αρχείο, Εικόνα",
    categories="Κατηγορία",
)

INDONESIAN = Language(
    end_sections=(
        "Referensi, Rujukan, Catatan, Catatan kaki, Lihat pula, Lihat juga, Pranala luar, Pautan luar"
    ),
    source_sections="Daftar pustaka, Bacaan lanjutan, Sumber",
    files="Berkas, Gambar, Fail, Imej",
    categories="Kategori",
)

VIETNAMESE = Language(
    end_sections="Tham khảo, Chú thích, Ghi chú, Xem thêm, Liên kết ngoài, Đọc thêm",
    files="Tập tin, Hình, Ảnh",
    categories="Thể loại",
)

THAI = Language(
    end_sections="อ้างอิง, ดูเพิ่ม, แหล่งข้อมูลอื่น, เชิงอรรถ, หมายเหตุ, บรรณานุกรม",
    files="ไฟล์, ภาพ",
    categories="หมวดหมู่",
)

TAMIL = Language(
    end_sections="மேற்கோள்கள், வெளி இணைப்புகள், இவற்றையும் பார்க்க, உசாத்துணை, குறிப்புகள்",
    files="படிமம்",
    categories="பகுப்பு",
)
