import numpy as np
import pytest

from tests.ngrams.tables import END, SlowKneserNey, some_articles, table_of
from wikilm.errors import WikilmError
from wikilm.formats.files import remove
from wikilm.ngrams import counting, kernels
from wikilm.ngrams.table import NgramTable

SEEN, UNSEEN = some_articles(), some_articles(20, seed=1)
TEXT = np.concatenate(SEEN[:20] + UNSEEN)


@pytest.fixture(autouse=True)
def many_partitions(monkeypatch):
    monkeypatch.setattr(counting, "PARTITION", 300)
    monkeypatch.setattr(counting, "SAMPLES", 20)


def distributions(table, text):
    """After each token of the text, from `predict`."""
    contexts = np.lib.stride_tricks.sliding_window_view(np.append([END] * table.order, text), table.order)[
        :-1, 1:
    ]
    boosts = np.zeros((*contexts.shape, table.words), np.float32)
    backoffs = table.predict(contexts, boosts)[..., 2]
    return table.unigram * backoffs.prod(axis=1, keepdims=True) * np.exp(boosts.sum(axis=1))


def loss(table, articles):
    return -np.log(table.article_probabilities(np.concatenate(articles))).mean()


@pytest.mark.parametrize(("order", "words"), [(1, 40), (2, 40), (3, 40), (4, 40), (4, 65536), (6, 70_000)])
def test_the_table_is_the_slow_and_obvious_kneser_ney(tmp_path, order, words):
    spread = np.append(np.arange(3), np.linspace(3, words - 1, 37).astype(int))
    articles, text = [spread[article].tolist() for article in SEEN], spread[TEXT].tolist()
    table, slow = table_of(tmp_path, articles, words, order), SlowKneserNey(articles, words, order)
    np.testing.assert_allclose(table.article_probabilities(text), slow.article_probabilities(text), rtol=1e-5)


@pytest.mark.parametrize(("order", "megabytes"), [(1, 1), (2, 1), (4, 1), (4, 0.008), (4, 0.0056)])
def test_probabilities_sum_to_one_in_seen_and_unseen_contexts_pruned_or_not(tmp_path, order, megabytes):
    table = table_of(tmp_path, SEEN, 40, order, megabytes)
    whole = distributions(table, TEXT)
    np.testing.assert_allclose(whole.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(
        whole[np.arange(len(TEXT)), TEXT], table.article_probabilities(TEXT), rtol=1e-5
    )
    assert sum(file.stat().st_size for file in table.folder.iterdir()) <= megabytes * 1e6


@pytest.mark.parametrize("articles", [[[END]], [[5, END]], [[5] * 5000 + [END]], [[3, 4, 5, END]] * 300])
def test_a_tiny_or_repetitive_corpus_gives_a_proper_distribution(tmp_path, articles):
    table, text = table_of(tmp_path, articles, 6, 4), [*articles[0][:9], 3, 3, 0, END]
    whole = distributions(table, text)
    np.testing.assert_allclose(whole.sum(axis=1), 1, rtol=1e-5)
    assert whole.min() > 0 and loss(table, articles) < np.log(6)


def test_random_words_score_no_better_than_chance(tmp_path):
    *articles, unseen = np.random.default_rng(0).integers(3, 23, (21, 2000))
    assert loss(table_of(tmp_path, [[*article, END] for article in articles], 23, 4), [unseen]) > np.log(20)


def test_pruning_keeps_the_ngrams_that_help_most(tmp_path):
    noise = [[*ids, END] for ids in np.random.default_rng(0).integers(3, 1000, (20, 1000))]
    phrase = [[900, 901, 902, 903, END]] * 5
    whole, pruned = (table_of(tmp_path / str(size), noise + phrase, 1000, 4, size) for size in (1, 0.05))
    assert sum(pruned.ngrams) < sum(whole.ngrams) / 2
    assert pruned.article_probabilities(phrase[0])[1:].min() > 0.2


def test_a_limit_that_not_even_the_words_fit_is_an_error(tmp_path):
    with pytest.raises(WikilmError, match=r"count\.max_megabytes is too low for 40 words"):
        table_of(tmp_path, SEEN, 40, 4, 0.001)


def test_any_workers_and_a_resumed_run_give_the_same_bytes(tmp_path, monkeypatch):
    keys = set()
    for workers in ("1", "3"):
        monkeypatch.setenv("WIKILM_WORKERS", workers)
        keys.add(table_of(tmp_path / workers, SEEN, 40, 4, 0.008).key)
    remove(tmp_path / "1/counts", tmp_path / "1/scratch/partition-1", tmp_path / "1/scratch/run-0")
    assert keys == {table_of(tmp_path / "1", SEEN, 40, 4, 0.008).key}


@pytest.mark.parametrize(("old", "new"), [(4, 4), (2, 4), (4, 3), (1, 3), (3, 1)])
def test_a_child_keeps_what_its_parent_counted(tmp_path, old, new):
    parent = table_of(tmp_path / "parent", SEEN, 40, old)
    other = [[token if token == END else token + 20 for token in article] for article in UNSEEN]
    child, alone = (
        table_of(tmp_path / "child", other, 60, new, parent=parent),
        table_of(tmp_path, other, 60, new),
    )
    shared = min(old, new)
    ngrams = np.lib.stride_tricks.sliding_window_view(TEXT, shared)
    assert (child.look_up(ngrams).counts >= parent.look_up(ngrams).counts).all()
    assert loss(child, SEEN) < loss(alone, SEEN)
    np.testing.assert_allclose(distributions(child, np.append(TEXT, other[5])).sum(axis=1), 1, rtol=1e-5)


@pytest.mark.parametrize("megabytes", [1, 0.008])
def test_text_that_the_parent_has_read_is_not_counted_twice(tmp_path, megabytes):
    parent = table_of(tmp_path / "parent", SEEN, 40, 4, megabytes)
    assert table_of(tmp_path / "child", SEEN, 40, 4, megabytes, parent).key == parent.key


def test_order_zero_gives_no_table_but_cannot_drop_a_parents(tmp_path):
    assert table_of(tmp_path / "off", SEEN, 40, 0) is None
    with pytest.raises(WikilmError, match="the pinned model has counts; set it to 3"):
        table_of(tmp_path / "child", SEEN, 40, 0, parent=table_of(tmp_path, SEEN, 40, 3))


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-8], lambda data: b"", lambda data: data[:99] + b"?" + data[100:]]
)
def test_a_damaged_table_is_named(tmp_path, damage):
    table_of(tmp_path, SEEN, 40).save(tmp_path / "copy")
    data = (file := tmp_path / "copy/table.bin").read_bytes()
    file.unlink()
    file.write_bytes(damage(data))
    with pytest.raises(WikilmError, match=r"copy.* is damaged"):
        NgramTable.open(tmp_path / "copy").article_probabilities(TEXT)


def test_values_of_every_width_come_back_from_their_blocks():
    values = np.random.default_rng(0).integers(0, 1 << np.arange(62).repeat(64)) + (1 << 29)
    headers, words = kernels.pack(values, 0)
    (data := np.concatenate([words, headers])).flags.writeable = False
    kernels.unpack(data, len(words), 5, read := np.empty(len(values) - 5, np.int64))
    np.testing.assert_array_equal(read, values[5:])
