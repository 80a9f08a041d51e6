import datetime

import pytest

from wikilm.errors import WikilmError
from wikilm.fetch.corpora import dump_date, mirror_url, wiki_name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("simplewiki", "simplewiki"),
        ("simple", "simplewiki"),
        (" DE ", "dewiki"),
        ("zh-min-nan", "zh_min_nanwiki"),
        ("zh-min-nanwiki", "zh_min_nanwiki"),
        ("nan", "zh_min_nanwiki"),
        ("be-tarask.wikipedia.org", "be_x_oldwiki"),
        ("enwiktionary", "enwiktionary"),
        ("yuewiktionary", "yuewiktionary"),
        ("https://de.wikivoyage.org/", "dewikivoyage"),
        ("species.wikimedia.org", "specieswiki"),
    ],
)
def test_a_wiki_goes_by_the_name_of_its_dumps(typed, name):
    assert wiki_name(typed) == name


@pytest.mark.parametrize("typed", ["", "../enwiki", "en wiki", "enwiki/20261201", "en\nwiki", "énwiki"])
def test_what_cannot_name_a_wiki_is_refused_in_one_line(typed):
    with pytest.raises(WikilmError, match=r"\A.* is not the name of a wiki.*\Z"):
        wiki_name(typed)


@pytest.mark.parametrize("typed", ["20261201", "2026-12-01"])
def test_a_date_may_be_spelt_as_in_either_layout(typed):
    assert dump_date(typed) == datetime.date(2026, 12, 1)


def test_latest_is_the_same_as_no_date():
    assert dump_date("latest") is None


@pytest.mark.parametrize("typed", ["", "yesterday", "20261301", "2026-12", "../20261201"])
def test_a_wrong_date_is_told_its_form(typed):
    with pytest.raises(WikilmError, match=r"--date .* YYYYMMDD"):
        dump_date(typed)


def test_a_mirror_may_end_in_a_slash():
    assert mirror_url("https://example.org/dumps/") == ("https://example.org/dumps", None)


@pytest.mark.parametrize(
    "typed", ["", "example.org", "ftp://example.org", "http://", "http://[", "http://example.org:port"]
)
def test_a_mirror_that_is_no_web_address_is_refused(typed):
    with pytest.raises(WikilmError, match=r"--mirror .* https://HOST/FOLDER"):
        mirror_url(typed)
