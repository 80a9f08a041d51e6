"""The vocabulary of a model that goes on from another: the parent's words, and then the new text's."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikilm.corpus.dataset.vocabulary import SCHEMA, UNKNOWN_ID


def extend(parent: pa.Table, own: pa.Table, counts: Iterable[pa.RecordBatch]) -> pa.Table:
    """Every token of `parent` at its old id, followed by those that only `own` has.

    `own` is the vocabulary that the new text would get alone, so its cutoffs limit how many words are added,
    however many the parent has. `counts` holds all the new text's words, and the result has their counts.
    """
    old = parent["token"].combine_chunks()
    added = own.filter(pc.invert(pc.is_in(own["token"], value_set=old)))
    seen = np.zeros(len(old), np.int64)
    for words in chain(own.to_batches(), counts):
        places = pc.index_in(words["token"], value_set=old)
        seen[places.drop_null().to_numpy()] = words["count"].filter(places.is_valid())
    # `own` took for unknown the old words that are rare in the new text.
    seen[UNKNOWN_ID] -= seen.sum() + added["count"].to_numpy().sum() - own["count"].to_numpy().sum()
    return pa.concat_tables([pa.table([old, seen], schema=SCHEMA), added]).combine_chunks()
