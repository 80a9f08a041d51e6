"""What may come next: the likeliest tokens, or the likeliest words that start with some typed letters."""

from collections import defaultdict

import numpy as np
import regex

from wikilm.errors import WikilmError
from wikilm.inference.batching import distributions, starts_of
from wikilm.inference.items import added_texts, encode_item, normalize
from wikilm.model.mixture import Model

BEAM = 32  # unfinished words that are followed at once
LONGEST_PREFIX = 100  # characters
LONGEST_ENDING = 8  # subwords after the prefix
_GOES_ON = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def next_words(model: Model, text: str, top: int | None, prefix: str) -> list[tuple[str, float]]:
    vocabulary, item = model.vocabulary, encode_item(model.vocabulary, text)
    context, prefix = item.context + item.ids, vocabulary.restyle(normalize(vocabulary, prefix))
    if len(prefix) > LONGEST_PREFIX or len(prefix.split()) > 1:
        raise WikilmError(f"the prefix is more than one word's start; give up to {LONGEST_PREFIX} letters")
    if not prefix:
        tokens = map(vocabulary.text_of, range(len(vocabulary)))
        found = list(zip(tokens, _after(model, [context])[0].tolist(), strict=True))
    elif vocabulary.has_words:
        found = _words_with(model, context, prefix)
    else:
        found = _beam_search(model, context, f" {prefix}" if item.ids else prefix)
    return sorted(found, key=lambda pair: -pair[1])[:top]


def _after(model: Model, sequences: list[list[int]]) -> np.ndarray:
    """The probabilities [sequences, words] of the token after each."""
    starts = starts_of(sequences)
    return distributions(model, sequences, np.isin(range(starts[-1]), starts - 1)).double().softmax(1).numpy()


def _words_with(model: Model, context: list[int], prefix: str) -> list[tuple[str, float]]:
    words, special = model.vocabulary.tokens, model.vocabulary.special_ids
    [prefix] = model.vocabulary.tokenizer.fold([prefix])
    fitting = [token for token, word in enumerate(words) if word.startswith(prefix) and token not in special]
    probabilities = _after(model, [context])[0, fitting]
    shares = (probabilities / probabilities.sum()).tolist()
    return [(words[token], share) for token, share in zip(fitting, shares, strict=True)]


def _beam_search(model: Model, context: list[int], prefix: str) -> list[tuple[str, float]]:
    """Whole words from subwords, each with its probability given the prefix.

    The prefix may end inside a subword, so each start of it is tried with every subword that covers the rest.
    """
    vocabulary, special = model.vocabulary, set(model.vocabulary.special_ids)
    added = ["" if token in special else text for token, text in enumerate(added_texts(vocabulary))]
    endings = np.flatnonzero([bool(_GOES_ON.fullmatch(text)) for text in added])

    beam: list[tuple[float, list[int], str]] = []
    for cut in range(len(prefix) + 1):
        start, rest = prefix[:cut], prefix[cut:]
        if start == " ":
            continue
        path = vocabulary.ids_of(start, continued=prefix[0] == " ") if start else []
        steps = _after(model, [context + path[:taken] for taken in range(len(path) + 1)])
        reached = steps[range(len(path)), path].prod()
        if not rest:
            beam.append((reached, path, start))
            break
        texts = added if start or prefix[0] == " " else [text.lstrip() for text in added]  # a first word
        covering = [n for n, text in enumerate(texts) if text.startswith(rest) and text != rest]
        beam += [(reached * steps[-1, n], [*path, n], start + texts[n]) for n in covering]

    if not (total := sum(probability for probability, _, _ in beam)):
        return []  # the prefix is too unlikely for a float
    words: dict[str, float] = defaultdict(float)
    for _ in range(LONGEST_ENDING):
        beam, longer = sorted(beam, reverse=True)[:BEAM], []
        following = _after(model, [context + path for _, path, _ in beam])[:, endings]
        for (probability, path, text), row in zip(beam, following, strict=True):
            words[text.strip()] += float(probability * (1 - row.sum()) / total)
            for best in np.argsort(-row)[:BEAM]:
                longer.append(
                    (probability * row[best], [*path, int(endings[best])], text + added[endings[best]])
                )
        if not (beam := longer):
            break
    return list(words.items())
