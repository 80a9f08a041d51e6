import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path

import pytest

from tests.corpus.word_stages import (
    NAMES,
    NO_CUTOFFS,
    SHARES,
    WORDS,
    build,
    build_from_articles,
    flip_a_byte,
    random_rows,
    stored_bytes,
    with_own_splits,
)
from tests.corpus.words import ready
from wikilm.corpus.encode import encode
from wikilm.corpus.params import TokenizeParams
from wikilm.corpus.tokenize import tokenize
from wikilm.corpus.vocab import build_vocabulary
from wikilm.corpus.words.specials import END_ARTICLE, END_PARAGRAPH, UNKNOWN
from wikilm.errors import WikilmError
from wikilm.formats.articles import write_articles
from wikilm.parallel import workers as parallel

OUTPUTS = ("tokens", "vocab", "encoded")
TOKENIZE = """
import os, sys
from pathlib import Path
from wikilm.formats import articles
from wikilm.corpus.words import scan
from wikilm.corpus import tokenize as tokens
from wikilm.corpus.params import TokenizeParams

def read_or_die(path, read=articles.read_shard):
    return os._exit(9) if path.name in sys.argv else read(path)

articles.read_shard = read_or_die
tokens.tokenize(Path("articles"), TokenizeParams(), Path("tokens"), Path("scratch"))
print(len(scan._scan.signatures))
"""


def tokenize_in_a_process(folder, die_at=""):
    environment = os.environ | {"WIKILM_WORKERS": "1"}
    command = [sys.executable, "-c", TOKENIZE, die_at]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_each_line_of_tokenized_text_ends_in_exactly_one_token(tmp_path):
    rows = with_own_splits(" \n = A = \n \n b <unk> \n ")
    corpus = build(tmp_path, rows, TokenizeParams("whitespace"))
    end = END_PARAGRAPH
    assert corpus.tokens("train") == [end, "=", "A", "=", end, end, "b", UNKNOWN, end, END_ARTICLE]


@pytest.mark.parametrize(("language", "word"), [("auto", "ırmak"), ("en", "irmak")])
def test_the_language_is_the_dumps_unless_one_is_named(tmp_path, language, word):
    rows = [{"text": "IRMAK", "lang": "tr"}] * 3
    corpus = build(tmp_path, rows, TokenizeParams(lowercase=True, language=language))
    assert corpus.tokens("train") == [word, END_ARTICLE]
    assert corpus.vocabulary.tokenizer.split("IRMAK") == [word]


def test_many_shards_give_the_vocabulary_and_ids_of_one(tmp_path):
    rows = [*random_rows(40), *[{"text": "Café cafe\u0301 CAFÉ ca\xadfé"}] * 10]
    one = build(tmp_path / "one", rows, TokenizeParams(lowercase=True))  # in plain Python
    many = build(tmp_path / "many", rows, TokenizeParams(lowercase=True), per_shard=7)  # compiled
    assert (one.vocabulary.tokens, one.metrics) == (many.vocabulary.tokens, many.metrics)
    assert one.vocabulary.counts.tolist() == many.vocabulary.counts.tolist()
    assert [one.tokens(name) for name in NAMES] == [many.tokens(name) for name in NAMES]


@pytest.mark.parametrize("workers", ["threads", pytest.param("processes", marks=pytest.mark.slow)])
def test_the_bytes_are_the_same_for_any_workers_in_any_folder(tmp_path, monkeypatch, workers):
    monkeypatch.setenv("WIKILM_WORKERS", "1")
    build(tmp_path / "a", random_rows(60), per_shard=5)
    monkeypatch.setenv("WIKILM_WORKERS", "2")
    if workers == "processes":
        monkeypatch.setattr(parallel, "MOST_THREADS", 1)
        monkeypatch.setattr(parallel, "ITEMS_PER_PROCESS", 1)
    monkeypatch.chdir(tmp_path)
    build(Path("b"), random_rows(60), per_shard=5)
    assert stored_bytes(tmp_path / "a", *OUTPUTS) == stored_bytes(tmp_path / "b", *OUTPUTS)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_bytes(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    subwords = TokenizeParams("subwords")
    kinds = {
        "words": {},
        "learnt": {"tokenizing": subwords},
        "ready": {"tokenizing": subwords, "ready": ready.saved(ready.byte_level(), tmp_path)},
    }
    for kind, options in kinds.items():
        build(tmp_path / "a" / kind, random_rows(60), per_shard=10, **options)
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_port=0, dashboard_address="127.0.0.1:0"
    ) as cluster:
        monkeypatch.setenv("WIKILM_SCHEDULER", cluster.scheduler_address)
        for kind, options in kinds.items():
            here, there = tmp_path / "a" / kind, tmp_path / "b" / kind
            build_from_articles(here / "articles", there, **options)
            assert stored_bytes(here, *OUTPUTS) == stored_bytes(there, *OUTPUTS)


def test_a_killed_tokenize_resumes_from_its_finished_shards(tmp_path):
    build(tmp_path / "clean", random_rows(50), per_shard=10)
    shutil.copytree(tmp_path / "clean/articles", tmp_path / "articles")
    assert tokenize_in_a_process(tmp_path, die_at="00003.parquet").returncode == 9
    assert not (tmp_path / "tokens/_manifest.json").exists()

    shutil.rmtree(tmp_path / "tokens")  # as DVC does
    flip_a_byte(tmp_path / "scratch/00001/00001.ids.npy")  # this one must be done again
    for finished in (tmp_path / "articles/00000.parquet", tmp_path / "articles/00002.parquet"):
        finished.write_bytes(bytes(finished.stat().st_size))  # these must not be read
    tokenize(tmp_path / "articles", WORDS, tmp_path / "tokens", tmp_path / "scratch")
    assert stored_bytes(tmp_path, "tokens") == stored_bytes(tmp_path / "clean", "tokens")


def test_a_damaged_shard_of_articles_is_named_and_leaves_no_finished_output(tmp_path):
    write_articles(tmp_path / "articles", random_rows(50), per_shard=10)
    shard = tmp_path / "articles/00002.parquet"
    shard.write_bytes(bytes(shard.stat().st_size))
    with pytest.raises(WikilmError, match=r"00002\.parquet is damaged"):
        tokenize(tmp_path / "articles", WORDS, tmp_path / "tokens", tmp_path / "scratch")
    assert not (tmp_path / "tokens/_manifest.json").exists()


@pytest.mark.slow
def test_a_tiny_corpus_does_not_wait_for_the_scan_to_compile(tmp_path):
    write_articles(tmp_path / "articles", random_rows(50))
    assert tokenize_in_a_process(tmp_path).stdout == "0\n"


@pytest.mark.slow
@pytest.mark.parametrize("writable", [True, False])
def test_compiled_code_is_cached_beside_the_source_or_nowhere(tmp_path, monkeypatch, writable):
    (tmp_path / "kernel.py").write_text(
        "from wikilm.parallel.jit import compiled\n@compiled()\ndef one(): return 1\none()"
    )
    cache = tmp_path / "__pycache__"
    if not writable:
        cache.touch()  # a file in the way stops even root
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    subprocess.run([sys.executable, "kernel.py"], cwd=tmp_path, check=True)
    assert {path.parent for path in tmp_path.rglob("*.nbc")} == ({cache} if writable else set())


@pytest.mark.parametrize("stage", OUTPUTS)
def test_a_full_disk_names_a_file_and_the_next_run_gives_the_clean_bytes(tmp_path, stage):
    resource = pytest.importorskip("resource")
    clean, out = build(tmp_path / "clean", random_rows(200), per_shard=50).folder, tmp_path / stage
    run = {
        "tokens": lambda: tokenize(clean / "articles", WORDS, out, tmp_path / "scratch"),
        "vocab": lambda: build_vocabulary(clean / "tokens", SHARES, NO_CUTOFFS, out),
        "encoded": lambda: encode(clean / "tokens", clean / "vocab", SHARES, out),
    }[stage]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with redirect_stderr(io.StringIO()), pytest.raises(OSError, match="too large") as caught:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            run()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert tmp_path in Path(caught.value.filename).parents
    assert not (out / "_manifest.json").exists()
    run()
    assert stored_bytes(tmp_path, stage) == stored_bytes(clean, stage)
