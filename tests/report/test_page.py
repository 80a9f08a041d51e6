import re
from html.parser import HTMLParser

from tests.model.toys import ORIGIN
from wikilm.evaluation.articles import ArticleScore
from wikilm.report.charts import draw_charts
from wikilm.report.page import write_report
from wikilm.report.samples import Sample, read_samples, write_samples

HOSTILE = "<script>alert(1)</script> {{ 7*7 }} ```"
EVALUATE = ["valid_perplexity", "test_perplexity_low", "test_perplexity_high", "test_unigram_perplexity"]
METRICS = {
    "ingest": {"articles": 1234, "skipped": {"redirect": 2}},
    "vocab": {"words": 50, "coverage": 0.9},
    "encode": {"train_tokens": 10, "valid_tokens": 2, "test_tokens": 3},
    "train": {"steps": 2, "tokens": 9, "parameters": 99},
    "evaluate": {
        "test_perplexity": 123.44,
        "test_cache_perplexity": 1,
        "test_bits_per_byte": 1,
        "test_oov_rate": 0,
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


def report(folder, articles):
    history = [{"step": 1, "loss": 3}, {"step": 2, "loss": 2, "valid_perplexity": 9}]
    frequency = [{"log2_count": 0, "loss": 1, "unigram_loss": 2}]
    charts = draw_charts(history, [{"min_count": 1, "coverage": 1}], frequency, folder)
    write_report(
        folder / "report.html", ORIGIN, METRICS, charts, [Sample(HOSTILE, f"{HOSTILE} and on")], articles
    )
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_page_is_self_contained_and_shows_prompts_and_titles_as_text(tmp_path):
    page = Page(report(tmp_path, [ArticleScore(f"<img src=x>{HOSTILE}", 4, 4.0)]))
    assert not {"script", "link"} & {tag for tag, _ in page.tags}
    assert [fields["src"][:14] for tag, fields in page.tags if tag == "img"] == ["data:image/svg"] * 4
    for text in (f"{HOSTILE} and on", f"<img src=x>{HOSTILE}", "123.4", "1,234", "CC BY-SA"):
        assert text in page.text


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
