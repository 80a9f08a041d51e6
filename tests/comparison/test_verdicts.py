"""What is said of runs, and how it is shown."""

import math

import numpy as np
import pytest

from tests.evaluation.test_report import Page
from wikilm.comparison.candidates import DEFAULTS, DONE, Candidate
from wikilm.comparison.verdicts import judge, ranked
from wikilm.comparison.views import as_html, as_markdown, as_text
from wikilm.evaluation.scores import ArticleScore, Scores
from wikilm.model.origin import Origin

DIFFICULTY = np.linspace(-1, 1, 30)


@pytest.fixture(autouse=True)
def no_corpus(tmp_path, monkeypatch):
    """So nothing can be scored anew."""
    monkeypatch.chdir(tmp_path)


def candidate(name, loss, vocabulary="words", text="wiki", articles=30, tokens=100, **params):
    """`loss` is the mean of a token's."""
    noise = np.random.default_rng(list(name.encode())).normal(0, 0.02, 30)
    losses = (loss + DIFFICULTY + noise - noise.mean())[:articles]
    scores = Scores([ArticleScore("", tokens, tokens * each, 500) for each in losses], name, vocabulary, text)
    metrics = {
        "valid_perplexity": math.exp(losses.mean()),
        "valid_tokens": tokens * articles,
        "valid_articles": articles,
    }
    params = DEFAULTS | {key.replace("__", "."): value for key, value in params.items()}
    return Candidate(
        name,
        DONE,
        params,
        metrics=metrics,
        scores=scores,
        origin=Origin(name, vocabulary + text, "code", {}),
    )


def test_each_difference_is_put_in_words_and_the_best_on_validation_comes_first():
    rows = ranked(
        judge(
            [
                candidate("base", 5),
                Candidate("waiting", "queued", DEFAULTS | {"train.lr": 1000}),
                candidate("worse", 5.1, train__hidden=8),
                candidate("equal", 5.001, train__hidden=255),
                candidate("better", 4.9, train__hidden=512),
            ]
        )
    )
    assert [(row.name, row.verdict, row.rank) for row in rows] == [
        ("base", "baseline", 2),
        ("better", "better", 1),
        ("equal", "within noise", 3),
        ("worse", "worse", 4),
        ("waiting", "queued", None),
    ]
    assert rows[1].ratio == pytest.approx(math.exp(-0.1))
    assert rows[1].params == {"train.hidden": 512, "train.lr": DEFAULTS["train.lr"]}


def test_another_vocabulary_is_judged_by_bits_and_another_text_not_at_all():
    _, subwords, other = judge(
        [candidate("a", 5), candidate("b", 4, "subwords", tokens=150), candidate("c", 1, text="else")]
    )
    assert (subwords.measure, subwords.verdict, subwords.rank) == ("bits_per_byte", "worse", 2)
    assert subwords.ratio == pytest.approx(4 * 150 / (5 * 100))
    assert "bits per byte" in subwords.notes[0]
    assert (other.verdict, other.ratio, other.rank) == ("not comparable", None, None)
    assert other.valid_perplexity is None and "cannot be scored anew" in other.notes[0]


def test_every_column_is_of_the_articles_that_all_were_scored_on():
    whole, cut = rows = judge([candidate("whole", 5), candidate("cut", 5.1, articles=10)])
    assert whole.valid_articles == cut.valid_articles == 10
    assert cut.valid_perplexity / whole.valid_perplexity == pytest.approx(cut.ratio)
    assert (cut.rank, cut.valid_bits_per_byte > whole.valid_bits_per_byte) == (2, True)
    assert "the same 10 validation articles" in as_text(rows)


def test_four_articles_give_a_ratio_but_no_verdict():
    _, row = judge([candidate("a", 5, articles=4), candidate("b", 4, articles=4)])
    assert (row.verdict, row.ratio < 1, row.ratio_low) == ("no interval", True, None)
    assert "add articles" in row.notes[0]


def twins(random, count, vocabulary, gap=0.0):
    """Two models' scores on articles of very unequal length and difficulty."""
    tokens = np.ceil(random.lognormal(6, 1, count))
    noise = random.normal(0, np.sqrt(0.03**2 + 0.5 / tokens), (2, count))
    losses = tokens * (random.normal(5, 0.5, count) + noise + [[0], [gap]])
    return [
        Candidate(
            name,
            DONE,
            {},
            scores=Scores([ArticleScore("", *each) for each in zip(tokens, own, strict=True)], "", name),
        )
        for name, own in zip(("words", vocabulary), losses, strict=True)
    ]


@pytest.mark.parametrize("vocabulary", ["words", "subwords"])
def test_equal_models_seldom_get_a_verdict_however_few_the_articles(vocabulary):
    random = np.random.default_rng(0)
    verdicts = [judge(twins(random, 2 + trial % 19, vocabulary))[1].verdict for trial in range(400)]
    assert np.isin(verdicts, ["better", "worse"]).mean() <= 0.07
    assert verdicts.count("within noise") > 300


def test_pairing_finds_a_gain_far_smaller_than_the_articles_differ_by():
    _, row = judge(twins(np.random.default_rng(0), 200, "words", gap=-0.03))
    assert row.ratio_low < math.exp(-0.03) < row.ratio_high < 1


def test_a_lowercase_model_can_lose_to_a_cased_one_but_not_beat_it():
    lowercase = [candidate(str(loss), loss, "lower", tokenize__lowercase=True) for loss in (4, 6)]
    assert [row.verdict for row in judge([candidate("cased", 5), *lowercase])[1:]] == [
        "not comparable",
        "worse",
    ]


def test_seeds_are_grouped_and_their_spread_tempers_a_verdict():
    seeds = [
        candidate(f"seed{n}", math.log(perplexity), train__seed=n, evaluate__max_tokens=n)
        for n, perplexity in enumerate([100, 104, 108])
    ]
    rows = judge([seeds[0], candidate("lucky", math.log(96), train__hidden=9), *seeds[1:]])
    assert (rows[0].seeds.mean, rows[0].seeds.deviation) == pytest.approx((104, 4))
    assert [row.verdict for row in rows] == ["baseline", "within seeds", "another seed", "another seed"]
    text = as_text(rows)
    places = [text.index(word) for word in ("seed0", "seed1", "seed2", "100.0 to 108.0", "lucky")]
    assert places == sorted(places)


def test_long_and_hostile_names_stay_text_and_fit_in_120_columns():
    name = "\x1b[2J<script>|[bold]$x^$" + "long" * 30
    many = {f"train__{key}": 7 for key in ("hidden", "embedding", "layers", "batch", "seq_len", "negatives")}
    rows = judge([candidate("a", 5), candidate(name, 12, "other", ingest__source="deep/" * 40, **many)])
    text = as_text(rows)
    assert max(map(len, text.splitlines())) <= 120
    assert f"({rows[1].ratio_low:.3f} to {rows[1].ratio_high:.3f})" in text
    assert "\x1b" not in text + as_markdown(rows)
    assert r"\<script\>\|\[bold\]" in as_markdown(rows)
    page = Page(as_html(rows))
    assert "<script>|[bold]" in page.text
    assert [tag for tag, _ in page.tags if tag in ("script", "img")] == ["img"]
