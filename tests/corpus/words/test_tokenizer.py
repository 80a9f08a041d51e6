import unicodedata

import pytest
import regex

from wikilm.corpus.words import characters, unicode_ranges
from wikilm.corpus.words.specials import END_PARAGRAPH, SPECIALS, UNKNOWN
from wikilm.corpus.words.tokenizer import Tokenizer


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, world!", "Hello|,|world|!"),
        ("don't say l’eau or п'ять", "don't|say|l’eau|or|п'ять"),
        ("'quoted' players' -ish", "'|quoted|'|players'|-ish"),
        ("well-known F-16 pre- a--b", "well-known|F-16|pre-|a|-|-|b"),
        ('7" "Route 66" 5\'11"', '7"|"|Route|66|"|5\'11"'),
        (".312 (.5/.6) (a).The ...so US$5 5$", ".312|(|.5|/|.6|)|(|a|)|.|The|.|.|.|so|US$|5|5|$"),
        ("EU:n 3:e said: yes", "EU:n|3:e|said|:|yes"),
        ("3.14, 1,000,000 at 12:30. 7,a a,7", "3.14|,|1,000,000|at|12:30|.|7|,|a|a|,|7"),
        ("the U.S. and R&B, 1990–95", "the|U.S|.|and|R&B|,|1990|–|95"),
        ("5 km² snake_case $4", "5|km²|snake_case|$|4"),
        ("मराठी भाषा। दुसऱ्\u200dया", "मराठी|भाषा|।|दुसऱ्\u200dया"),
        ("می\u200cخواهم ۱۲٫۵", "می\u200cخواهم|۱۲٫۵"),
        ("한국어는 띄어 쓴다.", "한국어는|띄어|쓴다|."),
        ("東京タワーは333m。", "東|京|タ|ワ|ー|は|333m|。"),
        ("人々𠮷", "人|々|𠮷"),
        ("น้ำดี มาก 25 ปี", "น้ำ|ดี| |ม|า|ก|25|ปี"),
        ("👩🏽\u200d🚀❤\ufe0f🇫🇷🇯🇵1\ufe0f\u20e3", "👩🏽\u200d🚀|❤\ufe0f|🇫🇷|🇯🇵|1\ufe0f\u20e3"),
        ("a\u00a0b\u200bc\td\x00e\r", "a|b|c|d|e"),
        ("\ufeffhy\u00adphen \u200eleft\u200f \u200d", "hyphen|left"),
        ("cafe\u0301 か\u3099", "café|が"),
    ],
)
def test_words_mode_cuts_text_where_a_reader_would(text, tokens):
    assert Tokenizer().split(text) == tokens.split("|")


def test_the_first_version_of_the_rules_stays_as_it_was():
    text = 'FN:s ק"מ Ի՞նչ o‘rta 7" po\' Kunst- -ish .312 US$5'
    tokens = 'FN : s ק " מ Ի ՞ նչ o ‘ rta 7 " po \' Kunst - - ish . 312 US $ 5'
    assert Tokenizer(version=1).split(text) == tokens.split()
    assert Tokenizer(version=1).join(["the", "players", "'", "coach"]) == "the players' coach"


@pytest.mark.parametrize(
    ("classes", "word", "but"),
    [
        ("ALetter Hebrew_Letter Numeric Extend Format ExtendNumLet", "a{}", "\u202f٫"),
        ("MidLetter MidNumLet Single_Quote", "a{}b", "︓﹕："),
        ("MidNum MidNumLet Single_Quote Numeric", "1{}2", "︐︔﹐﹔，；"),
        ("Double_Quote", "א{}ב", ""),
        ("Single_Quote", "א{}", ""),
    ],
)
def test_no_word_is_cut_where_unicode_keeps_it_whole(classes, word, but):
    """By UAX 29, but for spaces, Chinese and Japanese punctuation, letter emoji and the unspaced scripts."""
    kinds = Tokenizer().kinds
    wanted = "".join(rf"\p{{Word_Break={name}}}" for name in classes.split())
    members = regex.findall(rf"(?V1)[[{wanted}]--\p{{So}}]", "".join(map(chr, range(0x10000))))
    known = [c for c in members if unicodedata.ucd_3_2_0.category(c) != "Cn" and kinds[ord(c)] != "c"]
    assert known
    assert {c for c in known if len(Tokenizer().split(word.format(c) + " x")) != 2} <= set(but)


def test_blank_lines_give_nothing_in_words_mode():
    assert Tokenizer().split("\n a\n\n \nb\n") == ["a", END_PARAGRAPH, "b"]
    assert Tokenizer().split(" \n") == []


def test_every_line_break_is_a_token_in_whitespace_mode():
    assert Tokenizer("whitespace").split(" \n a, b \n") == [END_PARAGRAPH, "a,", "b", END_PARAGRAPH]


def test_whitespace_mode_is_str_split_for_every_character():
    text = "x".join(chr(code) for code in range(0x110000) if code != ord("\n"))
    assert Tokenizer("whitespace").split(text) == text.split()


def test_no_text_can_spell_a_special_token_but_for_unk_in_tokenized_text():
    text = " ".join(SPECIALS)
    assert not set(Tokenizer().split(text)) & set(SPECIALS)
    assert set(Tokenizer("whitespace").split(text)) & set(SPECIALS) == {UNKNOWN}


@pytest.mark.parametrize("mode", ["words", "whitespace"])
@pytest.mark.parametrize(
    ("language", "text", "lower"),
    [
        ("tr", "ISPARTA İSTANBUL I\u0307ZMİR MİLLÎ", "ısparta istanbul izmir millî"),
        ("az-Latn", "IŞIQ", "ışıq"),
        ("en", "ISTANBUL İstanbul", "istanbul istanbul"),
        (None, "ΟΔΟΣ Straße КИЇВ", "οδος straße київ"),
    ],
)
def test_lower_case_follows_the_language(mode, language, text, lower):
    assert Tokenizer(mode, True, language).split(text) == lower.split()


@pytest.mark.parametrize("mode", ["words", "whitespace"])
def test_a_letter_newer_than_our_tables_is_left_alone_by_any_python(mode):
    capital_rams_horn = "\ua7cb"  # Unicode 16 gave it the old letter ɤ for a lower case
    assert "".join(Tokenizer(mode, True).split(f"A{capital_rams_horn}")) == f"a{capital_rams_horn}"


def test_the_frozen_tables_agree_with_this_python():
    tables = {
        unicode_ranges.LETTERS: ("L", "Nl", "No"),
        unicode_ranges.DIGITS: ("Nd",),
        unicode_ranges.MARKS: ("M",),
    }
    for ranges, categories in tables.items():
        ours = {code for span in characters.spans(ranges) for code in span}
        pythons = {c for c in range(0x110000) if unicodedata.category(chr(c)).startswith(categories)}
        assert ours == pythons if unicodedata.unidata_version == "14.0.0" else ours < pythons
