import bz2
import gzip
import lzma

import pyarrow as pa
import pytest

from tests.corpus.dumps import dump_of, run_ingest, write
from wikilm.corpus.params import IngestParams
from wikilm.corpus.sources import compression, decoding
from wikilm.errors import WikilmError

LINES = ["Café “Zoë” costs €5 – naïve.", "", "Þýðing: second line"]
TEXT = "\n".join(LINES) + "\n"
COMPRESSORS = {
    "bz2": bz2.compress,
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
    "lz4": lambda data: pa.compress(data, "lz4", asbytes=True),
}


@pytest.fixture
def lines_of(tmp_path):
    return lambda content, name="auto": list(decoding.read_lines(write(tmp_path / "notes", content), name))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_gives_the_same_lines(lines_of, encoding, line_end):
    assert lines_of(TEXT.replace("\n", line_end).encode(encoding)) == LINES


def test_a_bom_is_dropped_where_joined_files_have_one_but_not_within_a_line(lines_of):
    assert lines_of("\ufeffa \ufeff b\r\n\ufeffc") == ["a \ufeff b", "c"]


def test_utf16_without_a_bom_is_told_in_other_alphabets_too(lines_of):
    assert lines_of("Это простой текст.\n".encode("utf-16-le")) == ["Это простой текст."]


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
def test_joined_streams_are_read_to_the_end(lines_of, compress):
    assert lines_of(compress(TEXT.encode()) * 2) == LINES * 2


@pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
def test_a_later_stream_that_is_cut_or_ruined_is_an_error(lines_of, compress):
    stream = compress(TEXT.encode())
    for second in (stream[: len(stream) // 2], b"?" + stream[1:]):
        with pytest.raises(WikilmError, match=r"notes is (cut short|corrupt)"):
            lines_of(stream + second)


def test_windows_1252_is_noticed_however_late_its_first_accent_comes(lines_of):
    assert lines_of(b"plain\n" * 100_000 + "Neuf, déjà.\n".encode("cp1252"))[-1] == "Neuf, déjà."
    assert lines_of("café".encode("cp1252")) == ["café"]


@pytest.mark.parametrize(
    "content",
    [
        "Это простой текст.".encode("cp1251"),
        "これは普通の文章です。".encode("shift_jis"),
        "这是普通的文章。".encode("gbk"),
        "déjà vu ".encode() + b"\xff and more",
        "é\n".encode() * 200_000 + "déjà vu\n".encode("cp1252"),
    ],
    ids=["Windows-1251", "Shift JIS", "GBK", "a stray byte", "two encodings"],
)
def test_what_would_come_out_as_nonsense_is_an_error_that_names_the_file(lines_of, content):
    with pytest.raises(WikilmError, match=r"notes .*save it as UTF-8"):
        lines_of(content)


@pytest.mark.parametrize(
    "text",
    [
        "Hann er óþýður.",
        "Perché la città è così bella? Non lo può dire né lui né lei.",
        "Él está aquí, más allá.",
        "„Zu Fuß“ wäre schön",
        "It’s 5 °C – “cold”.",
    ],
)
def test_short_western_texts_are_read(lines_of, text):
    assert lines_of(text.encode("cp1252")) == [text]


@pytest.mark.parametrize("edge", [decoding.HEAD, compression.BLOCK])
@pytest.mark.parametrize("letter", ["é", "€", "😀"])
@pytest.mark.parametrize("before", [1, 2, 3])
def test_a_first_accent_may_lie_across_the_edge_of_what_is_read_at_once(lines_of, edge, letter, before):
    text = "a" * (edge - before) + letter + " b"
    assert lines_of(text.encode()) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Москва является столицей.", "windows-1251"),
        ("Warszawa jest położona nad Wisłą.", "cp1250"),
        ("Ankara Türkiye'nin başkentidir.", "cp1254"),
        ("The town of Muğla lies in the south.", "cp1254"),
        ("Plain words. " * 30_000 + "Ankara başkenti.", "cp1254"),
        ("Győr egy város.", "cp1250"),
        ("Rīga ir Latvijas galvaspilsēta.", "cp1257"),
        ("Le cœur coûte 5 €.", "iso8859-15"),
        ("Le café est déjà prêt.", "mac-roman"),
        ("Köln ist schön und groß.", "cp850"),
        ("Příliš žluťoučký kůň", "cp1250"),
        ("Praha je město na řece, kam přijíždí tři sta tisíc lidí v září.", "cp1250"),
        ("これは普通の文章です。", "Shift_JIS"),
    ],
    ids=lambda value: value[:12],
)
def test_another_code_page_is_refused_until_it_is_named(tmp_path, lines_of, text, encoding):
    source = write(tmp_path / "notes", text.encode(encoding))
    with pytest.raises(WikilmError, match=r"notes .*ingest\.encoding"):
        run_ingest(source)
    assert " ".join(run_ingest(source, encoding=encoding).column("text")) == text
    assert lines_of(text.encode(encoding), encoding) == [text]


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis"])
@pytest.mark.parametrize("declared", [False, True])
def test_a_large_dump_is_read_in_the_encoding_named_or_declared(tmp_path, small_chunks, encoding, declared):
    texts = ["Plain words. " * 50 + "End."] * 100 + ["Это простой текст."]
    xml = f'<?xml version="1.0" encoding="{encoding}"?>' * declared + dump_of(texts)
    source = write(tmp_path / "dump", xml.encode(encoding))
    assert run_ingest(source, encoding="auto" if declared else encoding).column("text") == texts


def test_a_declaration_of_windows_1252_is_believed(ingested):
    xml = '<?xml version="1.0" encoding="windows-1252"?>' + dump_of(["Baþkenti."])
    assert ingested(xml.encode("cp1252")).column("text") == ["Baþkenti."]


@pytest.mark.parametrize("name", ["utf-8", "ascii", "utf-16"])
def test_a_file_that_is_not_in_the_named_encoding_is_an_error(tmp_path, name):
    with pytest.raises(WikilmError, match=rf"notes .*not {name}.*ingest\.encoding"):
        run_ingest(write(tmp_path / "notes", "déjà vu.".encode("cp1252")), encoding=name)


@pytest.mark.parametrize("before", [0, 30_000])
def test_utf8_is_not_garbled_by_the_name_that_its_neighbour_needs(tmp_path, before):
    write(tmp_path / "new.txt", "Plain words. " * before + "Это новый текст.")
    write(tmp_path / "old.txt", "Это старый текст.".encode("cp1251"))
    with pytest.raises(WikilmError, match=r"new\.txt is in UTF-8, not cp1251"):
        run_ingest(tmp_path, encoding="cp1251")


@pytest.mark.parametrize("name", ["klingon", "", "base64", "idna"])
def test_a_name_that_is_no_text_encoding_is_refused(name):
    with pytest.raises(WikilmError, match=f"ingest.encoding '{name}' is no text encoding"):
        IngestParams(encoding=name)


def test_a_binary_file_is_not_text(lines_of):
    with pytest.raises(WikilmError, match="notes is not text"):
        lines_of(bytes(range(256)))


def test_one_stray_control_character_does_not_make_a_short_text_binary(lines_of):
    assert lines_of("The mill stood.\0\nIt fell.") == ["The mill stood.\0", "It fell."]


def test_only_line_feeds_and_returns_end_a_line(lines_of):
    assert lines_of("a\u2028b\x85c\x0cd") == ["a\u2028b\x85c\x0cd"]


def test_an_endless_line_is_broken_between_words(monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_LINE", 10)
    assert list(decoding.split_lines(["one two thr", "ee four five"])) == ["one two ", "three ", "four five"]
