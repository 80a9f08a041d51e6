"""Wikis for which section titles, namespace aliases, separators and a few templates are known."""

from wikilm.corpus.wikitext.calls import Locale
from wikilm.corpus.wikitext.languages.language import Language
from wikilm.corpus.wikitext.rules import subjects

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
    locale=Locale(
        decimal=",",
        thousands=".",
        months="Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık",
    ),
    templates={"dil": "{2}", "alıntı": subjects.quotation},
)

FINNISH = Language(
    end_sections="Lähteet, Viitteet, Katso myös, Aiheesta muualla",
    source_sections="Kirjallisuutta",
    files="Tiedosto, Kuva",
    categories="Luokka",
    locale=Locale(decimal=",", thousands=" "),
    families={"k-[a-z]{2,3}": "{1}"},
)

HUNGARIAN = Language(
    end_sections="Jegyzetek, További információk, Kapcsolódó szócikkek, Külső hivatkozások, Lásd még",
    source_sections="Források, Irodalom",
    files="Fájl, Kép",
    categories="Kategória",
    locale=Locale(decimal=",", thousands=" "),
    templates={"szám": "{1}< {2}>"},
)

GREEK = Language(
    end_sections="Παραπομπές, Σημειώσεις, Δείτε επίσης, Εξωτερικοί σύνδεσμοι",
    source_sections="Πηγές, Βιβλιογραφία",
    files="Αρχείο, Εικόνα",
    categories="Κατηγορία",
    locale=Locale(decimal=",", thousands="."),
)

INDONESIAN = Language(
    end_sections=(
        "Referensi, Rujukan, Catatan, Catatan kaki, Lihat pula, Lihat juga, Pranala luar, Pautan luar"
    ),
    source_sections="Daftar pustaka, Bacaan lanjutan, Sumber",
    files="Berkas, Gambar, Fail, Imej",
    categories="Kategori",
    locale=Locale(decimal=",", thousands="."),
)

VIETNAMESE = Language(
    end_sections="Tham khảo, Chú thích, Ghi chú, Xem thêm, Liên kết ngoài, Đọc thêm",
    files="Tập tin, Hình, Ảnh",
    categories="Thể loại",
    locale=Locale(decimal=",", thousands="."),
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
