import lzma
import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from wikilm.corpus.words.scan import scan
from wikilm.corpus.words.specials import END_ARTICLE
from wikilm.corpus.words.tokenizer import Tokenizer

# Every kind of character, and those that folding treats apart, in each length of UTF-8.
TRICKY = [
    *"aaIiİıΣßé𐐀_²07७  \n\n\t\x00\xa0\u2028\u200b'’-.&,:!<€😀語あก𠮷🇫🇷🏽",
    *"\u0301\u0307\u0e49\u3099\ufe0f\u200c\u200d\u200d\xad\u200e\ufeff\ua7cb\U0010ffff",
    *"קמ\"\"''--..$(‘‐՞",
    *["<unk>", "eightlet", "sixteen_letters_"],
]
TOKENIZERS = [
    Tokenizer("words"),
    Tokenizer("words", lowercase=True),
    Tokenizer("words", lowercase=True, language="tr"),
    Tokenizer("words", version=1),
    Tokenizer("words", language="uz"),
    Tokenizer("whitespace"),
    Tokenizer("whitespace", lowercase=True, language="tr"),
]


def assert_scan_equals_split(texts, tokenizer):
    tokens = scan(pa.chunked_array([texts[:1], texts[1:]], pa.string()), tokenizer)
    words = tokens.words.to_pylist()
    for text, ids in zip(texts, np.split(tokens.ids, tokens.ends[:-1]), strict=True):
        assert [words[index] for index in ids] == [*tokenizer.split(text), END_ARTICLE], ascii(text)
    assert dict(enumerate(tokens.counts)) == Counter(tokens.ids.tolist())


def any_character(rng):
    code = rng.randrange(rng.choice([0x80, 0x800, 0x10000, 0x20000, 0x110000]))
    return "?" if 0xD800 <= code <= 0xDFFF else chr(code)


@pytest.mark.parametrize("tokenizer", TOKENIZERS, ids=repr)
def test_the_scan_equals_the_plain_tokenizer_on_any_unicode(tokenizer):
    rng = random.Random(7)
    texts = []
    for _ in range(3000):
        few = [*rng.sample(TRICKY, rng.choice([3, 6, len(TRICKY)])), any_character(rng), any_character(rng)]
        texts.append("".join(rng.choices(few, k=rng.randrange(30))))
    assert_scan_equals_split(texts, tokenizer)


@pytest.mark.slow
@pytest.mark.parametrize("tokenizer", TOKENIZERS[::3], ids=repr)
def test_the_scan_equals_the_plain_tokenizer_on_every_code_point(tokenizer):
    codes = [code for code in range(0x110000) if not 0xD800 <= code <= 0xDFFF]
    texts = ["1".join(map(chr, codes[start : start + 100])) for start in range(0, len(codes), 100)]
    assert_scan_equals_split(texts, tokenizer)


def test_words_that_differ_only_far_from_their_start_are_told_apart():
    words = [f"{'x' * size}{number}" for size in (7, 8, 15, 16, 100) for number in range(3000)]
    assert_scan_equals_split([" ".join(words), " ".join(reversed(words))], Tokenizer())


@pytest.mark.parametrize("text", ["", "\n" * 1000, "!" * 1000, "x" * 100_000])
@pytest.mark.parametrize("mode", ["words", "whitespace"])
def test_the_fewest_and_the_most_tokens_that_a_text_can_hold_fit(text, mode):
    assert_scan_equals_split([text], Tokenizer(mode))


@pytest.mark.slow
@pytest.mark.parametrize("dump", ["jawiki-cut.xml.xz", "mrwiki-cut.xml.xz", "ukwiki-cut.xml.xz"])
def test_the_scan_equals_the_plain_tokenizer_on_real_pages(real_data, dump):
    with lzma.open(real_data / "dumps" / dump, "rt", encoding="utf-8") as file:
        pages = file.read(1_000_000).split("<page>")
    assert_scan_equals_split(pages, Tokenizer(lowercase=True))
