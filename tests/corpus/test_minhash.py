import unicodedata

import numpy as np
import pyarrow as pa
import pytest

from wikilm.corpus.minhash import sketch
from wikilm.formats.fingerprints import fingerprints_of


def agreement(one, other):
    _, signatures = sketch(pa.chunked_array([[one, other]]))
    return (signatures[0] == signatures[1]).mean()


def test_words_lie_between_spaces_and_each_unspaced_character_is_one():
    texts = {
        "": 0,
        " – … ": 0,
        "one": 1,
        "Don't stop , well-known 1,200.5\n\nend.": 5,
        "Река\N{NO-BREAK SPACE}течёт मराठी": 3,
        "日本語。 𠮷 text": 5,
    }
    assert sketch(pa.chunked_array([list(texts)]))[0].tolist() == list(texts.values())


def test_case_punctuation_and_line_breaks_make_no_difference():
    assert (
        agreement("The river’s Élan, Река;\nflows on and on.", "the  river's élan река flows ON and on") == 1
    )


@pytest.mark.parametrize(
    ("one", "other"), [("a b", "b a"), ("ab c", "a bc"), ("!!", "??"), ("a", "a a"), ("1.5", "15")]
)
def test_short_texts_that_differ_have_nothing_in_common(one, other):
    assert agreement(one, other) < 0.05


@pytest.mark.parametrize("runs", [6, 60, 3000])
def test_signatures_agree_as_far_as_the_runs_of_five_words_do(runs):
    """Two texts that share two thirds of their runs have half of all runs in common."""
    found = []
    for trial in range(30):
        words = [f"w{trial}x{number}" for number in range(runs * 4 // 3 + 4)]
        found.append(agreement(" ".join(words[: runs + 4]), " ".join(words[runs // 3 :])))
    assert np.mean(found) == pytest.approx(0.5, abs=0.025)
    assert np.std(found) < 0.06


def test_a_signature_depends_on_no_other_article():
    texts = ["la " * 500, "one two three four five six", "", "la " * 9, "one two three four five six"]
    together = sketch(pa.chunked_array([["before", *texts]])[1:])[1]
    assert together.tolist() == [sketch(pa.chunked_array([[text]]))[1][0].tolist() for text in texts]


def test_every_letter_gives_the_signature_of_its_other_unicode_forms():
    letters = [
        each for each in map(chr, range(0x30000)) if each.isalpha() and unicodedata.decomposition(each)
    ]
    forms = [letters, *([unicodedata.normalize(form, each) for each in letters] for form in ("NFC", "NFD"))]
    typed, composed, decomposed = (sketch(pa.chunked_array([form]))[1] for form in forms)
    assert np.array_equal(typed, composed) and np.array_equal(typed, decomposed)


def test_a_texts_fingerprint_is_fixed_for_good():
    """Stored models know their training articles by it."""
    _, signatures = sketch(pa.chunked_array([["The Élan's river, 1.5 km long, flows past 東京 and Київ."]]))
    assert fingerprints_of(signatures)[0, [0, -1]].tolist() == [0x17EB4AA575E006C4, 0xA1648848C1E8E8E7]
