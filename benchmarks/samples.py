"""How well a project's model writes, beside the real text: by GPT-2, by its subject and by its repeats.

The prompts are the openings of validation articles. Run it in a project that has been trained on English.
It needs `transformers`, and downloads GPT-2. The judge alone rewards loops, so read all columns together.
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import torch

import wikilm
from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.formats.id_shards import Split
from wikilm.inference.samples import opening
from wikilm.pipeline.paths import ENCODED, MODEL

PROMPT_WORDS, SAMPLE_WORDS = 25, 60
ARTICLES, ARTICLE_TOKENS = 400, 1000
RARE = 0.02  # a word is rare if no more than this share of those articles have it
RUNS = 1, 2, 4
HEADER = """| | GPT-2's perplexity | rare words taken up | repeats of one word | of two | of four |
| --- | --- | --- | --- | --- | --- |"""


class Judge:
    def __init__(self, valid: Split, vocabulary: Vocabulary, prompts: int) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained("openai-community/gpt2")
        self._gpt2 = AutoModelForCausalLM.from_pretrained("openai-community/gpt2").eval()
        texts = [
            opening(article, vocabulary, ARTICLE_TOKENS) for article in islice(valid.articles(), ARTICLES)
        ]
        counts = Counter(word for text in texts for word in set(words_of(text)))
        self._common = {word for word, count in counts.items() if count > max(RARE * len(texts), 1)}
        texts = [text for text in texts if len(text.split()) > PROMPT_WORDS + SAMPLE_WORDS]
        texts = texts[:: max(len(texts) // prompts, 1)][:prompts]
        self.prompts = [first_words(text, PROMPT_WORDS) for text in texts]
        self.real = [text.removeprefix(prompt) for text, prompt in zip(texts, self.prompts, strict=True)]

    def row(self, name: str, continuations: Sequence[str]) -> str:
        continuations = [first_words(text, SAMPLE_WORDS) for text in continuations]
        samples = list(map(words_of, continuations))
        offered = [set(words_of(prompt)) - self._common for prompt in self.prompts]
        taken = sum(len(rare.intersection(words)) for rare, words in zip(offered, samples, strict=True))
        shares = [taken / sum(map(len, offered)), *(repeats(samples, length) for length in RUNS)]
        return " | ".join(
            ["", name, f"{self.perplexity(continuations):.1f}", *map("{:.1%}".format, shares), ""]
        ).strip()

    @torch.no_grad()
    def perplexity(self, continuations: Sequence[str]) -> float:
        """Of the continuations' tokens, each after its prompt."""
        loss = tokens = 0.0
        for prompt, text in zip(self.prompts, continuations, strict=False):
            given, scored = self._tokenizer.encode(prompt), self._tokenizer.encode(text)
            logits = self._gpt2(torch.tensor([given + scored[:-1]]), logits_to_keep=len(scored)).logits[0]
            loss += torch.nn.functional.cross_entropy(
                logits.float(), torch.tensor(scored), reduction="sum"
            ).item()
            tokens += len(scored)
        return math.exp(loss / tokens)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def first_words(text: str, count: int) -> str:
    return "".join(re.findall(r"\s*\S+", text)[:count])


def repeats(samples: Sequence[list[str]], length: int) -> float:
    """The share of the runs of so many words that have occurred before in their sample."""
    runs = [[tuple(words[at : at + length]) for at in range(len(words) - length + 1)] for words in samples]
    return 1 - sum(len(set(some)) for some in runs) / sum(map(len, runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=MODEL)
    parser.add_argument("--encoded", type=Path, default=ENCODED)
    parser.add_argument("--prompts", type=int, default=100)
    parser.add_argument("--temperature", type=float, default=wikilm.Sampling.temperature)
    parser.add_argument("--top-p", type=float, default=wikilm.Sampling.top_p)
    arguments = parser.parse_args()
    model = wikilm.load(arguments.model)
    model.vocabulary.require_match(arguments.encoded, str(arguments.model))
    judge = Judge(Split.open(arguments.encoded, "valid"), model.vocabulary, arguments.prompts)
    samples = [
        model.generate(
            prompt, 2 * SAMPLE_WORDS, arguments.temperature, top_p=arguments.top_p, seed=seed
        ).removeprefix(prompt)
        for seed, prompt in enumerate(judge.prompts)
    ]
    print(HEADER, judge.row("samples", samples), judge.row("the real text", judge.real), sep="\n")


if __name__ == "__main__":
    main()
