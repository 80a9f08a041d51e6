import pyarrow as pa

from wikilm.corpus.vocab import extend
from wikilm.corpus.words.specials import SPECIALS
from wikilm.corpus.words.vocabulary import SCHEMA


def table(specials=(), **counts):
    counts = dict(zip(SPECIALS, specials, strict=False)) | counts
    return pa.table([list(counts), list(counts.values())], schema=SCHEMA)


def test_old_words_keep_their_ids_and_new_frequent_ones_follow():
    parent = table((9, 9, 9), the=90, river=50, sea=20)
    counts = table(sea=1, gene=7, the=30, cell=8, allele=2, codon=1).to_batches(2)
    own = table((4, 5, 2), the=30, cell=8, gene=7)  # sea, allele and codon are cut off
    assert extend(parent, own, counts) == table((3, 5, 2), the=30, river=0, sea=1, cell=8, gene=7)


def test_the_parents_own_text_adds_nothing():
    parent = table((1, 5, 2), the=30, river=8)
    assert extend(parent, parent, table(river=8, rare=1, the=30).to_batches()) == parent


def test_unknown_tokens_that_the_text_itself_holds_stay_counted():
    extended = extend(table((0, 1, 1), a=5), table((6 + 1, 2, 1), b=4), table(a=1, b=4).to_batches())
    assert extended == table((6, 2, 1), a=1, b=4)
