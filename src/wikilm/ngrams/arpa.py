"""The counts as an ARPA file, which speech and keyboard tools read."""

import re
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.words.vocabulary import Vocabulary
from wikilm.errors import WikilmError
from wikilm.formats.files import atomic
from wikilm.ngrams.table import NgramTable
from wikilm.parallel.workers import run_compiled
from wikilm.progress import progress

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
NEVER = -99  # the log probability that ARPA gives a token that is never predicted
TOKENS_AT_ONCE, CONTEXTS_AT_ONCE, NGRAMS_AT_ONCE = 64, 20_000, 200_000

Batch = tuple[int, int, int] | np.ndarray  # a level and a range of its roots, or the n-grams themselves


def write_arpa(table: NgramTable, vocabulary: Vocabulary, path: Path) -> int:
    """Write the file, and give its number of n-grams."""
    if table.vocabulary_key != vocabulary.key:
        raise WikilmError(f"{table.folder} was counted with another vocabulary; run `dvc repro count`")
    names = _names(vocabulary)
    batches, sizes = _with_all_parts(table)
    unigrams = _unigram_lines(table, names)
    sizes[0] = len(unigrams)
    with (
        atomic(path) as temporary,
        temporary.open("wb") as file,
        progress("export", sum(sizes[1:]), "n-grams") as advance,
    ):
        header = ["\\data\\", *(f"ngram {n}={size}" for n, size in enumerate(sizes, 1)), "", "\\1-grams:"]
        file.write("\n".join([*header, *unigrams, ""]).encode())
        for k in range(1, table.order):
            file.write(f"\n\\{k + 1}-grams:\n".encode())
            with closing(run_compiled(partial(_lines, table, pa.array(names)), batches[k])) as texts:
                for text in texts:
                    file.write(text)
                    advance(text.count(b"\n"))
        file.write(b"\n\\end\\\n")
    return sum(sizes)


def _names(vocabulary: Vocabulary) -> list[str]:
    """A different name without spaces for each token, and last for the end token as an article's start."""
    names, taken = [], {START, END, UNKNOWN, ""}
    for token in vocabulary.tokens:
        name = re.sub(r"[\s\0]", "_", token)
        while name in taken:
            name += "_"
        names.append(name)
        taken.add(name)
    if vocabulary.unknown_id is not None:
        names[vocabulary.unknown_id] = UNKNOWN
    names[vocabulary.end_id] = END
    return [*names, START]


def _with_all_parts(table: NgramTable) -> tuple[dict[int, list[Batch]], list[int]]:
    """Each level's n-grams and their number. ARPA needs the start and the end of each, even if pruned."""
    batches: dict[int, list[Batch]] = {}
    sizes, added = list(table.ngrams), np.empty((0, table.order), np.int64)
    with progress("export, checking", sum(table.ngrams[2:]), "n-grams") as advance:
        for k in range(table.order - 1, 0, -1):
            step, roots = CONTEXTS_AT_ONCE if k > 1 else TOKENS_AT_ONCE, table.contexts(min(k, 2))
            batches[k] = [(k, start, start + step) for start in range(0, roots, step)]
            batches[k] += np.array_split(added, len(added) // NGRAMS_AT_ONCE + 1)
            sizes[k] += len(added)
            if k > 1:
                missing = []
                for parts, checked in run_compiled(partial(_missing_parts, table), batches[k]):
                    missing.append(parts)
                    advance(checked)
                added = np.unique(np.concatenate(missing), axis=0)
    return batches, sizes


def _missing_parts(table: NgramTable, batch: Batch) -> tuple[np.ndarray, int]:
    ngrams = _ngrams(table, batch)
    new_start = np.diff(ngrams[:, :-1], axis=0, prepend=-1).any(axis=1)
    parts = np.concatenate([ngrams[new_start, :-1], ngrams[:, 1:]])
    return parts[table.look_up(parts).counts[:, -1] == 0].astype(np.int32), len(ngrams)


def _ngrams(table: NgramTable, batch: Batch) -> np.ndarray:
    """A batch as ids [n, length], in the order of the text."""
    if isinstance(batch, np.ndarray):
        return batch
    k, start, stop = batch
    levels = table.levels(min(k, 2), start, stop)
    level = next(levels)
    contexts = np.column_stack([level.tokens, level.parents][:k])
    for _ in range(2, k):
        level = next(levels)
        contexts = np.column_stack([level.tokens, contexts[level.parents]])
    return np.column_stack([contexts[level.contexts], level.words])


def _logs(table: NgramTable, ngrams: np.ndarray) -> Iterator[np.ndarray]:
    """Each n-gram's probability and, below the top order, its backoff weight, as logs to base 10."""
    yield np.log10(table.look_up(ngrams).probabilities).round(6)
    if ngrams.shape[1] < table.order:
        yield np.log10(table.look_up(np.pad(ngrams, [(0, 0), (0, 1)])).backoffs[:, -1]).round(6)


def _unigram_lines(table: NgramTable, names: list[str]) -> list[str]:
    probabilities, *backoffs = _logs(table, np.arange(table.words)[:, None])
    weights = backoffs[0].tolist() if backoffs else [0] * table.words
    weights.append(weights[table.end_id])
    weights[table.end_id] = 0
    lines = list(map("{}\t{}\t{}".format, [*probabilities.tolist(), NEVER], names, weights))
    return lines if UNKNOWN in names else [f"{NEVER}\t{UNKNOWN}\t0", *lines]


def _lines(table: NgramTable, names: pa.Array, batch: Batch) -> bytes:
    ngrams = _ngrams(table, batch)
    first = np.where(ngrams[:, 0] == table.end_id, table.words, ngrams[:, 0])
    words = pc.binary_join_element_wise(*(names.take(ids) for ids in (first, *ngrams.T[1:])), " ")
    probabilities, *backoffs = (pa.array(logs).cast(pa.string()) for logs in _logs(table, ngrams))
    lines = pc.binary_join_element_wise(probabilities, words, *backoffs, "\t")
    return "\n".join([*lines.to_pylist(), ""]).encode()
