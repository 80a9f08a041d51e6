import pytest

from wikilm.corpus import lookup
from wikilm.corpus.lookup import Titles
from wikilm.formats.articles import write_articles

TITLES = [
    *("Albuquerque, New Mexico", "What", "Is", "What Is", "Art", "River", "Lincoln", "Abraham Lincoln"),
    *(
        "Mercury (planet)",
        "Paris, Texas",
        "Paris",
        "C",
        "C++",
        "Київ",
        "東京",
        "は",
        "Ankara",
        "Café",
        "1950",
    ),
]


def titles_of(folder, articles):
    write_articles(
        folder / "articles", [{"title": title, "text": text} for title, text in articles], per_shard=4
    )
    return Titles(folder / "articles", folder / "cache")


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("What is Albuquerque?", "Albuquerque, New Mexico"),
        ("tell me about albuquerque", "Albuquerque, New Mexico"),
        ("Where is Paris located?", "Paris"),
        ("paris texas", "Paris, Texas"),
        ("Who was Abraham Lincoln?", "Abraham Lincoln"),
        ("What is art?", "Art"),
        ("Describe Mercury.", "Mercury (planet)"),
        ("What is C++?", "C++"),
        ("What is C?", "C"),
        ("Що таке Київ?", "Київ"),
        ("東京とは？", "東京"),
        ("Ankara nedir?", "Ankara"),
        ("cafe\u0301", "Café"),
        ("What is C#?", None),
        ("What is Zanzibar?", None),
        ("The town lies on a river", None),
        ("He was born in 1950", None),
        ("Paris is known for its", None),
        ("", None),
    ],
)
def test_a_line_names_an_article_or_only_starts_a_sentence(tmp_path, line, title):
    found = titles_of(tmp_path, [(each, f"About {each}.\nMore.") for each in TITLES]).named_in(line)
    assert found == (title and (title, f"About {title}."))


def test_a_long_opening_ends_with_a_sentence(tmp_path):
    sentence = "It was founded by J. Smith on a hill."
    titles = titles_of(tmp_path, [("Town", "Town\n" + " ".join([sentence] * 99))])
    assert titles.named_in("Town").opening == " ".join([sentence] * 10)


def test_the_index_is_made_once_for_each_corpus(tmp_path, monkeypatch):
    titles_of(tmp_path, [("Old", "Text.")])
    assert titles_of(tmp_path, [("Newer", "Text.")]).named_in("Newer")
    monkeypatch.delattr(lookup.Titles, "_index")
    assert Titles(tmp_path / "articles", tmp_path / "cache").named_in("Newer")
    assert len(list((tmp_path / "cache").iterdir())) == 1
