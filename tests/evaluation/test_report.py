import re
from dataclasses import replace
from html.parser import HTMLParser

from tests.model.toys import ORIGIN, toy_model
from wikilm.evaluation.charts import draw_charts
from wikilm.evaluation.report import write_report
from wikilm.evaluation.scores import ArticleScore
from wikilm.inference.samples import Sample, read_samples, write_samples
from wikilm.inference.shading import shade

HOSTILE = "<script>alert(1)</script> {{ 7*7 }} ```"
EVALUATE = ["valid_perplexity", "test_unigram_perplexity"]
METRICS = {
    "ingest": {"articles": 1234, "source": "<i>wiki.xml", "skipped": {"redirect": 2}},
    "vocab": {"words": 50, "coverage": 0.9},
    "encode": {"train_tokens": 10, "valid_tokens": 2, "test_tokens": 38_332},
    "train": {"steps": 2, "tokens": 9, "parameters": 99},
    "evaluate": {
        "test_perplexity": 123.44,
        "test_cache_perplexity": 1,
        "test_bits_per_byte": 1,
        "test_oov_rate": 0,
        "valid_tokens": 2,
        "valid_articles": 1,
        "test_tokens": 10_785,
        "test_articles": 1,
    }
    | dict.fromkeys(EVALUATE, 200),
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def report(folder, articles=(), origin=ORIGIN, metrics=METRICS, **passage):
    history = [{"step": 1, "loss": 3}, {"step": 2, "loss": 2, "valid_perplexity": 9}]
    frequency = [{"log2_count": 0, "loss": 1, "unigram_loss": 2}]
    charts = draw_charts(history, [{"min_count": 1, "coverage": 1}], frequency, folder)
    passage = replace(shade(toy_model(), HOSTILE, f"The river {HOSTILE}"), **passage)
    samples = [Sample(HOSTILE, f"{HOSTILE} and on")]
    write_report(folder / "report.html", origin, metrics, charts, samples, list(articles), passage)
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_page_is_self_contained_and_shows_prompts_and_titles_as_text(tmp_path):
    page = Page(report(tmp_path, [ArticleScore(f"<img src=x>{HOSTILE}", 4, 4.0)]))
    assert not {"script", "link"} & {tag for tag, _ in page.tags}
    assert [fields["src"][:14] for tag, fields in page.tags if tag == "img"] == ["data:image/svg"] * 4
    for text in (f"{HOSTILE} and on", f"<img src=x>{HOSTILE}", "123.4", "1,234", "CC BY-SA", "<i>wiki.xml"):
        assert text in page.text
    assert "Word-level LSTM language model" in page.text
    assert "10,785 tokens in 1 article, a sample of 38,332 tokens" in page.text
    assert "too few for an interval" in page.text and "Warning" not in page.text
    assert "With a neural cache" in page.text


def test_the_page_describes_the_model_its_parent_and_its_corpus_as_they_are(tmp_path):
    origin = replace(ORIGIN, params={"model": "transformer"}, parent="fedcba")
    parent = {"valid_bits_per_byte": 1.5, "parent_valid_bits_per_byte": 2.25, "parent_valid_perplexity": 900}
    leak = {"valid_overlap": 0.2, "test_overlap": 0.31, "overlap_advice": "The worst are"}
    metrics = METRICS | {
        "evaluate": METRICS["evaluate"] | parent,
        "encode": METRICS["encode"] | leak | {"filtered": {"too_short": 17}},
    }
    text = Page(report(tmp_path, origin=origin, metrics=metrics, has_words=False, copies=True)).text
    assert "Subword Transformer language model with a copy head" in text
    for wanted in ("from the model fedcba", "2.250", "31% of test's", "Filtered out: too short17"):
        assert wanted in text
    for unwanted in ("With a neural cache", "Unknown words", "outside its vocabulary"):
        assert unwanted not in text


def test_the_page_lists_both_ends_of_the_articles_and_is_the_same_every_time(tmp_path):
    articles = [ArticleScore(f"Title{number}.", 1, number) for number in range(30)]
    html = report(tmp_path / "one", articles)
    assert re.findall(r"Title(\d+)\.", html) == ["0", "1", "2", "3", "4", "25", "26", "27", "28", "29"]
    assert html == report(tmp_path / "two", articles)


def test_a_prompt_cannot_break_out_of_the_samples_page(tmp_path):
    samples = [Sample("```", "```\n# <b>mine</b>")]
    write_samples(samples, tmp_path / "samples.json", tmp_path / "samples.md")
    assert "````text\n```\n# <b>mine</b>\n````\n" in (tmp_path / "samples.md").read_text()
    assert read_samples(tmp_path / "samples.json") == samples


def test_the_page_sets_four_models_side_by_side_and_warns_of_a_network_that_learnt_nothing(tmp_path):
    parts = {"test_network_perplexity": 777, "test_ngram_perplexity": 150}
    interval = {"test_perplexity_low": 111, "test_perplexity_high": 133}
    text = Page(report(tmp_path, metrics=METRICS | {"evaluate": METRICS["evaluate"] | parts | interval})).text
    rows = "Unigram model200.0.*N-gram counts alone150.0.*Network alone777.0.*This model123.4.*111.0 to 133.0"
    assert re.search(rows, text, re.DOTALL)
    assert "the network alone does not beat the unigram model" in text


def test_a_word_of_a_megabyte_leaves_the_page_small(tmp_path):
    word = "x" * 1_000_000
    tokens = [
        replace(token, text=word, tip=f"likeliest\n{word}") for token in shade(toy_model(), "", "a b").tokens
    ]
    assert len(report(tmp_path, [ArticleScore(word, 1, 1.0)], tokens=tokens, title=word)) < 150_000
