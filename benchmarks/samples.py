"""Whether a project's model keeps to its subject without looping, beside the real text.

The prompts are the openings of validation articles. Run it in a project that has been trained.
"""

import argparse
from itertools import islice
from pathlib import Path

import wikilm
from wikilm.formats.id_shards import Split
from wikilm.pipeline.paths import ENCODED, MODEL

PROMPTS, PROMPT_TOKENS, SAMPLE_TOKENS, TEMPERATURE = 20, 50, 150, 0.8
RARE = 2e-5  # a word is rare if it makes up less of the training text than this
RUN = 4


def row(name: str, prompts: list[list[int]], samples: list[list[int]], rare: set[int]) -> str:
    runs = [[tuple(ids[at : at + RUN]) for at in range(len(ids) - RUN + 1)] for ids in samples]
    repeats = 1 - sum(len(set(some)) for some in runs) / sum(map(len, runs))
    offered = [rare.intersection(prompt) for prompt in prompts]
    taken = sum(len(words.intersection(ids)) for words, ids in zip(offered, samples, strict=True))
    return f"| {name} | {repeats:.1%} | {taken / sum(map(len, offered)):.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=MODEL)
    parser.add_argument("--encoded", type=Path, default=ENCODED)
    arguments = parser.parse_args()
    model, length = wikilm.load(arguments.model), PROMPT_TOKENS + SAMPLE_TOKENS
    vocabulary = model.vocabulary
    vocabulary.require_match(arguments.encoded, str(arguments.model))
    articles = (each.ids for each in Split.open(arguments.encoded, "valid").articles())
    texts = [ids[:length].tolist() for ids in islice((ids for ids in articles if len(ids) > length), PROMPTS)]
    prompts, samples = [text[:PROMPT_TOKENS] for text in texts], []
    for seed, ids in enumerate(prompts):
        writer = model.writer(wikilm.Sampling(TEMPERATURE, seed=seed))
        writer.read(vocabulary.detokenize(n for n in ids if n != vocabulary.unknown_id))
        samples.append(vocabulary.ids_of("".join(writer.write(SAMPLE_TOKENS))))
    rare = set((vocabulary.counts < RARE * vocabulary.counts.sum()).nonzero()[0].tolist())
    print(
        "| | runs of four tokens that are repeats | the prompts' rare words taken up |\n| --- | --- | --- |"
    )
    print(row("samples", prompts, samples, rare))
    print(row("the real text", prompts, [text[PROMPT_TOKENS:] for text in texts], rare))


if __name__ == "__main__":
    main()
