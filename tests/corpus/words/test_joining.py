import json
from pathlib import Path

import pytest

from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH, UNKNOWN
from wikilm.corpus.words.tokenizer import Tokenizer

CASES = [json.loads(line) for line in Path(__file__).with_name("words.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["lang"])
def test_a_sentence_keeps_its_words_whole_and_joins_back(case):
    tokenizer = Tokenizer(language=case["lang"])
    tokens = tokenizer.split(case["text"])
    assert set(case["whole"]) <= set(tokens)
    assert tokenizer.join(tokens) == case["text"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "She said, \"it's 'fine' (really)\", and left... Why? Nobody knows!"),
        ("en", "The players' coach—a well-known man—paid $1,200.50 (15%) in 1990–95 at 12:30."),
        ("en", "It is −5°C at 52°N; the U.S. limit is 100 km/h [sic], “or ‘so’ they say”."),
        ("en", "In 1990 \"Route 66\" says 'so' of the boys' 12\" disc. A $5 bill is NZ$8, -3 or (.5)."),
        ("de", "Ein-/Ausgang, Vor-, Haupt- und Nachspeise, Stadtpark und -wald - oder so."),
        ("fi", "EU:n mukaan ”Meri” ja »Maa» ovat USA:ssa."),
        ("he", 'ה"שלום" של צה"ל וכו\' הוא "טוב".'),
        ("hy", "Ինչո՞ւ։ Գնա՛ տուն։"),
        ("ko", "그는 '바다'라고 했다. 《한국》에서는 5%가 \"산\" 이름이다."),
        ("de", "Er rief: „Halt!“ und »Stopp!« – für 5 €."),
        ("es", "¿Qué es esto? ¡Un río!"),
        ("fr", "Il dit : « C’est l’eau ! » ; 20 % sont partis."),
        ("it", "L'acqua dell'Arno è «più dolce», disse."),
        ("uk", "Київ — столиця; п'ять «років» (1672—1676)."),
        (None, "Київ — столиця."),
        ("tr", "İstanbul'un %20'si ılıktır."),
        ("mr", "मराठी ही भाषा आहे। दुसऱ्\u200dया दिवशी (१९६०) पाऊस पडला."),
        ("fa", "می\u200cخواهم بروم، اما «چرا»؟"),
        ("ko", "서울은 《한국》 수도(首都)."),
        ("ja", "東京タワー（とうきょうタワー）は、1958年に「NHK」が使った。山田 太郎 - 作家"),
        ("zh", "他说：“北京有2000万人。”"),
        (None, "北京有2000万人。"),
        ("th", "น้ำดีมาก ปีนี้ฝนตก 25 วัน (บางครั้ง) ที่ Bangkok"),
        ("en", "Well done 👩🏽\u200d🚀 from 🇫🇷!"),
        ("en", 'An "open quotation.\n"The next paragraph" starts afresh.'),
    ],
)
def test_tokens_join_back_into_the_text(language, text):
    tokenizer = Tokenizer(language=language)
    assert tokenizer.join(tokenizer.split(text)) == text


def test_tokenized_text_joins_into_normal_text():
    tokens = "It 's a well @-@ known \" <unk> \" ( 1 @,@ 200 @.@ 5 m ) , isn 't it ?"
    joined = Tokenizer("whitespace").join(tokens.split(" "))
    assert joined == "It's a well-known \"<unk>\" (1,200.5 m), isn't it?"


def test_a_joiner_gives_what_to_append_for_each_token():
    tokens = ["One", UNKNOWN, ".", END_PARAGRAPH, "Two", END_ARTICLE, "Three"]
    assert list(map(Tokenizer().joiner().add, tokens)) == ["One", " <unk>", ".", "\n", "Two", "\n\n", "Three"]
