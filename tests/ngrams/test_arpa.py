from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.ngrams.tables import END, some_articles, table_of, vocabulary_of
from wikilm.errors import WikilmError
from wikilm.ngrams import arpa

SEEN, UNSEEN = some_articles(), some_articles(20, seed=1)
NAMES = ["<unk>", "<p>", "</s>", *(f"w{n}" for n in range(3, 40))]


@pytest.fixture(params=[(2, 1), (4, 1), (4, 0.008), (5, 0.007)], ids=str)
def exported(request, tmp_path, monkeypatch):
    monkeypatch.setattr(arpa, "CONTEXTS_AT_ONCE", 50)
    table = table_of(tmp_path, [*SEEN, *[[30, 31, 32, 33, 34, END]] * 50], 40, *request.param)
    arpa.write_arpa(table, vocabulary_of(40), tmp_path / "model.arpa")
    return table, tmp_path / "model.arpa"


def read_arpa(path):
    header, *sections, end = path.read_text().split("\n\n")
    assert end == "\\end\\\n"
    rows = [[line.split("\t") for line in section.split("\n")[1:]] for section in sections]
    assert header.split("\n")[1:] == [f"ngram {n}={len(some)}" for n, some in enumerate(rows, 1)]
    ngrams = {tuple(row[1].split()): (float(row[0]), float(*row[2:])) for some in rows for row in some}
    assert len(ngrams) == sum(map(len, rows))
    return ngrams


def test_backing_off_through_the_file_gives_the_tables_probabilities(exported):
    table, ngrams = exported[0], read_arpa(exported[1])

    def log10(ngram):
        return ngrams[ngram][0] if ngram in ngrams else ngrams.get(ngram[:-1], (0, 0))[1] + log10(ngram[1:])

    assert all(ngram[1:] in ngrams and ngram[:-1] in ngrams for ngram in ngrams if len(ngram) > 1)
    for ids in SEEN[:20] + UNSEEN:
        text = ("<s>", *(NAMES[n] for n in ids))
        logs = [log10(text[:stop][-table.order :]) for stop in range(2, len(text) + 1)]
        np.testing.assert_allclose(np.power(10, logs), table.article_probabilities(ids), rtol=1e-5)


def test_kenlm_agrees_on_each_token(exported):
    table, model = exported[0], pytest.importorskip("kenlm").Model(str(exported[1]))
    for ids in SEEN[:20] + UNSEEN:
        logs = [log for log, *_ in model.full_scores(" ".join(NAMES[n] for n in ids[:-1]))]
        np.testing.assert_allclose(np.power(10, logs), table.article_probabilities(ids), rtol=1e-4)


def test_tokens_with_spaces_or_with_arpas_own_names_stay_apart(tmp_path):
    vocabulary = replace(
        vocabulary_of(7), tokens=["<unk>", "<end of paragraph>", "<end>", "<s>", "a\nb", "a_b", ""]
    )
    table = table_of(tmp_path, [[3, 4, 5, 6, 1, END]], vocabulary, 2)
    arpa.write_arpa(table, vocabulary, tmp_path / "model.arpa")
    text = ["<s>", "<s>_", "a_b", "a_b_", "_", "<end_of_paragraph>", "</s>"]
    assert {ngram for ngram in read_arpa(tmp_path / "model.arpa") if len(ngram) == 2} == set(pairwise(text))
    with pytest.raises(WikilmError, match="another vocabulary"):
        arpa.write_arpa(table, vocabulary_of(7), tmp_path / "model.arpa")
