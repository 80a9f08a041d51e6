"""The effect of surprisal on self-paced reading times in Natural Stories (Futrell et al. 2021).

Give a table with `story`, `word` and `reading_ms`, a row a word, and a model. The regression also has each
word's length and frequency, and all three for the word before, since an effect spills over to the next word.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import wikilm
from wikilm.corpus.words.vocabulary import Vocabulary


def rarity(vocabulary: Vocabulary, word: str) -> float:
    """The unigram surprisal of a word's tokens, in bits. An unknown token counts as seen once."""
    ids = vocabulary.ids_of(f" {word}", continued=True)
    counts = np.array([1 if n == vocabulary.unknown_id else max(vocabulary.counts[n], 1) for n in ids])
    return float(-np.log2(counts / vocabulary.counts.sum()).sum())


def fit(predictors: pd.DataFrame, times: pd.Series, stories: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Least squares with an intercept for each story. Gives the slopes and the residuals."""
    x = np.column_stack([predictors, pd.get_dummies(stories)]).astype(float)
    slopes = np.linalg.lstsq(x, times)[0]
    return slopes[: predictors.shape[1]], times.to_numpy() - x @ slopes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--model", default="model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out, started = Path(scratch, "words.parquet"), time.perf_counter()
        arguments = [options.file, "--column", "word", "--passage", "story", "--model", options.model]
        subprocess.run([sys.executable, "-m", "wikilm", "surprisal", *arguments, "--out", out], check=True)
        seconds, words = time.perf_counter() - started, pd.read_parquet(out)
    given = pd.read_csv(options.file, sep="\t", keep_default_na=False, quoting=3)["word"]
    in_order = "in order" if given.tolist() == words["word"].tolist() else "NOT AS GIVEN"
    print(f"{len(words):,} words, {in_order}, {words['unknown'].mean():.1%} unknown, in {seconds:.0f} s\n")

    vocabulary = wikilm.load(options.model).vocabulary
    own = pd.DataFrame(
        {
            "surprisal (bits)": words["surprisal"],
            "length (characters)": words["word"].str.len(),
            "rarity (bits)": [rarity(vocabulary, word) for word in words["word"]],
        }
    )
    x = own.join(own.groupby(words["story"]).shift().add_prefix("previous word's ")).dropna()
    times, stories = words["reading_ms"][x.index].astype(float), words["story"][x.index]
    slopes, residuals = fit(x, times, stories)
    without = fit(x.drop(columns=x.filter(like="surprisal").columns), times, stories)[1]
    # Neighbouring words are not independent, so the standard error is the jackknife's over stories.
    others = [stories != story for story in stories.unique()]
    errors = np.std([fit(x[k], times[k], stories[k])[0] for k in others], axis=0) * np.sqrt(len(others) - 1)

    print("| predictor | ms for each unit | standard error |\n| --- | --- | --- |")
    for name, slope, error in zip(x.columns, slopes, errors, strict=True):
        print(f"| {name} | {slope:.2f} | {error:.2f} |")
    gain = np.log(without.var() / residuals.var()) / 2
    print(f"\nSurprisal adds {gain:.4f} nats a word to the log likelihood of the reading times.")


if __name__ == "__main__":
    main()
