import shutil

import pytest

from tests.corpus.word_stages import NAMES, SHARES, build, random_rows, with_own_splits
from wikilm.corpus.params import FilterParams, SplitParams, TokenizeParams, VocabParams
from wikilm.errors import WikilmError
from wikilm.formats.fingerprints import title_hash
from wikilm.formats.id_shards import Split


def titles(folder, rows, **options):
    corpus = build(folder, rows, **options)
    return {name: set(corpus.titles(name)) for name in NAMES}


def labelled(**sizes):
    return [
        {"title": f"{name} {number}", "text": "word", "split": name}
        for name, size in sizes.items()
        for number in range(size)
    ]


def test_a_titles_hash_is_fixed_for_good():
    assert title_hash("Zürich") == 0x707438FAA779D508  # printf Zürich | b2sum -l 64


def test_the_splits_take_their_shares_and_every_article_once(tmp_path):
    found = titles(tmp_path, random_rows(2000, words=2), split=SplitParams(0.1, 0.3))
    assert [len(found[name]) for name in NAMES] == pytest.approx([1200, 200, 600], abs=60)
    assert sum(map(len, found.values())) == len(set.union(*found.values())) == 2000


def test_an_article_keeps_its_split_in_another_dump(tmp_path):
    rows = random_rows(100)
    whole, part = titles(tmp_path / "a", rows), titles(tmp_path / "b", rows[::-2], per_shard=20)
    assert all(part[name] < whole[name] for name in NAMES)


def test_a_new_share_for_valid_leaves_test_alone(tmp_path):
    before = titles(tmp_path / "a", random_rows(100), split=SplitParams(0.1, 0.2))
    after = titles(tmp_path / "b", random_rows(100), split=SplitParams(0.3, 0.2))
    assert before["test"] == after["test"]
    assert before["valid"] < after["valid"]


def test_an_empty_split_takes_the_next_training_article_by_hash(tmp_path):
    rows = random_rows(30)
    lowest, *_, highest = sorted((row["title"] for row in rows), key=title_hash)
    found = titles(tmp_path, rows, split=SplitParams(0, 0), per_shard=10)
    assert (found["valid"], found["test"]) == ({lowest}, {highest})


@pytest.mark.parametrize("shares", [(0, 0), (0.999, 0), (0, 0.999), (0.499, 0.5)])
@pytest.mark.parametrize("names", ["abc", "aaa"])
def test_three_articles_give_one_to_each_split_whatever_their_hashes(tmp_path, shares, names):
    corpus = build(tmp_path, [{"title": name, "text": "word"} for name in names], split=SplitParams(*shares))
    assert [len(corpus.articles(name)) for name in NAMES] == [1, 1, 1]


def test_articles_without_titles_are_told_apart_by_their_ids(tmp_path):
    corpus = build(tmp_path, [{"title": "", "text": "word"}] * 200)
    assert [len(corpus.articles(name)) for name in NAMES] == pytest.approx([120, 40, 40], abs=15)


@pytest.mark.parametrize("names", [["Untitled"], ["alice", "bob", "carol", "dave"], "abcdefghijklmnopqrst"])
@pytest.mark.parametrize("per_shard", [1000, 70])
def test_records_that_share_a_few_titles_get_the_shares_asked_for(tmp_path, names, per_shard):
    rows = [{"title": names[number % len(names)], "text": "word"} for number in range(300)]
    corpus = build(tmp_path, rows, split=SplitParams(0.05, 0.1), per_shard=per_shard)
    assert [len(corpus.articles(name)) for name in NAMES] == pytest.approx([255, 15, 30], abs=4)


def test_a_crowded_title_leaves_the_splits_of_the_others_alone(tmp_path):
    rows = random_rows(400, words=2)
    mixed = [row for at in range(0, 400, 10) for row in [*rows[at : at + 10], {"title": "?", "text": "a"}]]
    before, after = titles(tmp_path / "a", rows), titles(tmp_path / "b", mixed, per_shard=100)
    assert after == {name: before[name] | {"?"} for name in NAMES}


@pytest.mark.parametrize(("count", "repeats"), [(10, 4), (200, 10)])
def test_the_parts_of_an_article_stay_together_where_that_leaves_the_shares_right(tmp_path, count, repeats):
    rows = random_rows(count, words=2)
    assert titles(tmp_path / "a", rows * repeats, split=SplitParams(0.3, 0.3)) == titles(
        tmp_path / "b", rows, split=SplitParams(0.3, 0.3)
    )


def test_under_three_articles_is_an_error(tmp_path):
    with pytest.raises(WikilmError, match=r"ingest\.source gave 2 articles.*at least three"):
        build(tmp_path, random_rows(2))


def test_a_source_keeps_its_own_splits(tmp_path):
    found = titles(tmp_path, labelled(train=50, valid=3, test=4))
    assert [len(found[name]) for name in NAMES] == [50, 3, 4]
    assert all(title.startswith(name) for name in NAMES for title in found[name])


@pytest.mark.parametrize(("given", "lacking"), [("valid", "test"), ("test", "valid")])
def test_a_split_that_the_source_lacks_is_drawn_from_its_training_articles(tmp_path, given, lacking):
    found = titles(tmp_path, labelled(train=2000, **{given: 2}))
    assert found[given] == {f"{given} 0", f"{given} 1"}
    assert len(found[lacking]) == pytest.approx(400, abs=60)


def test_a_source_with_nothing_to_train_on_is_an_error(tmp_path):
    with pytest.raises(WikilmError, match="only test and valid articles"):
        build(tmp_path, labelled(valid=2, test=2))


def texts_of(corpus, rows, *names):
    text = {row["title"]: row["text"] for row in rows}
    return {text[title] for name in names for title in corpus.titles(name)}


@pytest.mark.parametrize("change", ["titles", "shares"])
def test_no_text_that_an_ancestor_was_trained_on_is_held_out(tmp_path, change):
    rows = random_rows(300)
    old, middle, new = rows[:100], rows[100:200], rows[200:]
    first = build(tmp_path / "first", old)
    second = build(tmp_path / "second", middle, parent=first.folder / "vocab")
    second.vocabulary.save(tmp_path / "model/vocab")
    trained = texts_of(first, old, "train") | texts_of(second, middle, "train")

    if change == "titles":
        rows = [row | {"title": f"both/{row['title']}"} for row in rows]
    shares = SplitParams(0.45, 0.45) if change == "shares" else SHARES
    alone = build(tmp_path / "alone", rows, split=shares)
    child = build(tmp_path / "child", rows, split=shares, per_shard=70, parent=tmp_path / "model/vocab")
    assert texts_of(alone, rows, "valid", "test") & trained
    assert texts_of(child, rows, "valid", "test") == texts_of(alone, rows, "valid", "test") - trained
    assert len(texts_of(child, rows, *NAMES)) == len(old + middle + new)
    assert child.vocabulary.trained_on.complete


def test_a_model_knows_its_articles_under_other_tokens_and_after_a_small_edit(tmp_path):
    rows = random_rows(40, words=600)
    words = build(tmp_path / "words", rows)
    edited = [row | {"text": row["text"].upper() + "\nA new line."} for row in rows]
    subwords = build(tmp_path / "subwords", edited, TokenizeParams("subwords"), cutoffs=VocabParams(1, 260))
    trained_on = words.vocabulary.trained_on
    for name in NAMES:
        assert {bool(trained_on.includes(each.fingerprint)) for each in subwords.articles(name)} == {
            name == "train"
        }


def test_a_revision_that_the_filter_keeps_in_place_of_the_parents_article_is_not_held_out(tmp_path):
    old = random_rows(100, words=400)
    parent = build(tmp_path / "parent", old)
    added = " ".join(f"new{number}" for number in range(100))
    revised = [{"title": f"new/{row['title']}", "text": f"{row['text']}\n{added}"} for row in old]
    options = {"parent": parent.folder / "vocab", "filters": FilterParams(), "per_shard": 70}
    child = build(tmp_path / "child", revised + old, **options)
    held_out = {title.removeprefix("new/") for name in ("valid", "test") for title in child.titles(name)}
    assert held_out.isdisjoint(parent.titles("train"))


def test_a_sources_own_valid_loses_the_parents_articles_and_train_does_not_gain_them(tmp_path):
    parent = build(tmp_path / "parent", with_own_splits("old text"))
    rows = [*with_own_splits("new text"), {"title": "Leak", "text": "old text", "split": "valid"}]
    found = titles(tmp_path / "child", rows, parent=parent.folder / "vocab")
    assert found == {"train": {"0"}, "valid": {"1"}, "test": {"2"}}


def test_an_empty_split_takes_no_article_of_the_parents_and_says_so_if_there_is_no_other(tmp_path):
    rows = random_rows(30)
    parent = build(tmp_path / "parent", rows, split=SplitParams(0, 0))
    options = {"split": SplitParams(0, 0), "parent": parent.folder / "vocab"}
    renamed = [row | {"title": row["text"]} for row in rows]
    child = build(tmp_path / "child", renamed, **options)
    assert texts_of(child, renamed, "valid", "test") == texts_of(parent, rows, "valid", "test")
    with pytest.raises(WikilmError, match="parent model was trained on nearly all"):
        build(tmp_path / "none", [row for row in rows if row["title"] in parent.titles("train")], **options)


def test_a_parent_without_a_record_leaves_its_childs_incomplete(tmp_path, capsys):
    shutil.rmtree(build(tmp_path / "parent", random_rows(9)).folder / "vocab/trained_on")
    child = build(tmp_path / "child", random_rows(10), parent=tmp_path / "parent/vocab")
    assert not child.vocabulary.trained_on.complete
    assert "does not record what it was trained on" in capsys.readouterr().err


def test_the_gate_gets_no_article_that_the_parent_was_trained_on(tmp_path):
    rows = random_rows(200)
    parent = build(tmp_path / "parent", rows[:150])
    build(tmp_path / "child", rows, parent=parent.folder / "vocab")
    _, reserved = Split.open(tmp_path / "child/encoded", "train").reserve()
    assert set() < {article.title for article in reserved.articles()} <= {row["title"] for row in rows[150:]}
