"""The compiled decoder against the standard module's compressor."""

import bz2
import random

import pytest

from tests.corpus.dumps import sentences
from wikilm.corpus.sources import bzip2
from wikilm.corpus.sources.bzip2_block import decode

CONTENTS = {
    "one byte": b"a",
    "prose": "\n".join(sentences(300)).encode(),
    "noise": random.Random(0).randbytes(200_000),
    "periodic": b"abc" * 30_000,
    "runs": b"".join(bytes([length % 256]) * length for length in range(1, 600)),
    "rare bytes": bytes(random.Random(0).choices(range(256), [0.95**n for n in range(256)], k=200_000)),
}


def decoded(packed, stop):
    return decode(packed, 112, stop, int.from_bytes(packed[10:14]))  # after the header, mark and CRC


@pytest.mark.parametrize("name", CONTENTS)
def test_a_block_gives_what_was_compressed(name):
    packed = bz2.compress(CONTENTS[name])
    assert decoded(packed, bzip2._find(bzip2.END_MARK, packed)[-1]) == CONTENTS[name]


def test_a_damaged_block_never_gives_other_content():
    content, chance = CONTENTS["prose"][:3000], random.Random(0)
    packed = bz2.compress(content)
    stop = bzip2._find(bzip2.END_MARK, packed)[-1]
    results = set()
    for _ in range(1500):
        damaged = bytearray(packed)
        damaged[chance.randrange(14, chance.choice([200, stop // 8]))] = chance.randrange(256)
        results.add(decoded(bytes(damaged), stop))
    assert results <= {None, content}
    assert None in results
