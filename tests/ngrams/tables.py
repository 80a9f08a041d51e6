"""Small tables for tests, and Kneser-Ney written the slow and obvious way."""

from collections import Counter, defaultdict

import numpy as np

from wikilm.corpus.words.tokenizer import Tokenizer
from wikilm.corpus.words.vocabulary import END_ARTICLE_ID as END
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.id_shards import Split, write_encoded
from wikilm.ngrams.counting import count_ngrams
from wikilm.ngrams.params import CountParams
from wikilm.ngrams.table import NgramTable


def vocabulary_of(words):
    return Vocabulary(
        ["<unk>", "<p>", "<end>", *(f"w{n}" for n in range(3, words))], np.ones(words, int), Tokenizer()
    )


def table_of(folder, articles, vocabulary, order=3, megabytes=200, parent=None):
    """Count articles of ids, each with its end token, into folder/counts. `vocabulary` may be a size."""
    vocabulary = vocabulary_of(vocabulary) if isinstance(vocabulary, int) else vocabulary
    write_encoded(folder / "encoded", {"train": articles}, articles_per_shard=7, dtype=np.uint32)
    train, params = Split.open(folder / "encoded", "train"), CountParams(order, megabytes)
    count_ngrams(train, vocabulary, params, folder / "counts", folder / "scratch", parent and parent.folder)
    return NgramTable.open(folder / "counts")


def some_articles(number=60, words=40, seed=0):
    """Text in which each word favours a few others, in articles from one token up."""
    random, articles = np.random.default_rng(seed), []
    for length in [0, 1, 2, *random.integers(0, 90, number - 3)]:
        steps = random.zipf(1.8, length) % 1000
        articles.append([*(3 + steps.cumsum() * 7 % (words - 3)).tolist(), END])
    return articles


class SlowKneserNey:
    def __init__(self, articles, words, order):
        self.words, self.order = words, order
        occurrences, before = Counter(), defaultdict(set)
        for article in articles:
            text = (END, *article)
            for stop in range(2, len(text) + 1):
                for start in range(max(stop - order, 0), stop):
                    occurrences[text[start:stop]] += 1
                    before[text[start + 1 : stop]].add(text[start])
        self.followers, counts_of_counts = defaultdict(dict), Counter()
        for ngram, count in occurrences.items():
            starts_article = len(ngram) > 1 and ngram[0] == END
            count = count if len(ngram) == order or starts_article else len(before[ngram])
            self.followers[ngram[:-1]][ngram[-1]] = count
            counts_of_counts[len(ngram) - 1, count] += 1
        self.discounts = {}
        for k in range(order):
            n = [counts_of_counts[k, count] + 1 for count in range(5)]
            for count in (1, 2, 3):
                ideal = count - (count + 1) * n[1] / (n[1] + 2 * n[2]) * n[count + 1] / n[count]
                self.discounts[k, count] = min(max(round(ideal * 32) / 32, 0.25), count - 1 / 32)

    def probability(self, context, word):
        if END in context[1:]:
            return self.probability(context[1:], word)
        lower = self.probability(context[1:], word) if context else 1 / self.words
        if not (followers := self.followers.get(context)):
            return lower
        total = sum(followers.values())
        shares = {
            w: (count - self.discounts[len(context), min(count, 3)]) / total for w, count in followers.items()
        }
        return shares.get(word, 0) + (1 - sum(shares.values())) * lower

    def article_probabilities(self, ids):
        text = (END,) * (self.order - 1) + tuple(ids)
        return [self.probability(text[n : n + self.order - 1], word) for n, word in enumerate(ids)]
