import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.fetch.contents import SIZE, bodies
from tests.fetch.server import Answer, Drop
from wikilm.errors import WikilmError, exit_on_error

[BODY] = bodies(1)


@pytest.fixture(params=["size known", "size unknown"])
def path(request, server):
    """The one file of a dump."""
    if request.param == "size known":
        return server.add_legacy("simplewiki", "20261201", [BODY])[0]
    return server.add_export("simplewiki", "2026-12-01", [BODY])[0]


@pytest.fixture
def piece(path, partial):
    """Where an unfinished download of that file lies."""
    (partial / "simplewiki-20261201").mkdir(parents=True)
    return partial / "simplewiki-20261201" / Path(path).name


def body_in(folder):
    [file] = folder.iterdir()
    return file.read_bytes()


def ranges(server):
    return [request.headers.get("Range") for request in server.downloads]


def test_a_dropped_connection_goes_on_from_its_last_byte(server, path, fetch):
    server.fail(path, Drop(after=1000), Drop(after=0), Drop(after=7))
    assert body_in(fetch()) == BODY
    assert ranges(server) == [None, "bytes=1000-", "bytes=1000-", "bytes=1007-"]


def test_drops_do_not_count_as_failures_while_each_brings_something(server, path, fetch):
    server.fail(path, *[Drop(after=SIZE // 20)] * 19)
    assert body_in(fetch()) == BODY
    assert len(server.downloads) == 20


def test_a_drop_is_noticed_by_the_listed_size_when_the_server_tells_no_length(server, fetch):
    [path] = server.add_legacy("simplewiki", "20261201", [BODY])
    server.fail(path, Drop(after=1000, tell_length=False))
    assert body_in(fetch()) == BODY
    assert ranges(server) == [None, "bytes=1000-"]


def test_the_next_call_goes_on_where_one_gave_up(server, path, fetch, raw):
    server.fail(path, Drop(after=1000), *[Answer(503)] * 16)
    with pytest.raises(WikilmError, match="run again later"):
        fetch()
    assert not raw.exists()
    server.requests.clear()
    assert body_in(fetch()) == BODY
    assert ranges(server) == ["bytes=1000-"]


@pytest.mark.parametrize("manner", ["ignore", "refuse", "misplace"])
def test_a_server_that_cannot_resume_sends_the_file_anew(server, path, fetch, manner):
    server.ranges = manner
    server.fail(path, Drop(after=1000))
    assert body_in(fetch()) == BODY


@pytest.mark.parametrize("manner", ["ignore", "refuse", "misplace"])
def test_a_server_that_cannot_resume_and_always_drops_is_given_up(server, path, fetch, manner):
    server.ranges = manner
    server.fail(path, *[Drop(after=1000)] * 100)
    with pytest.raises(WikilmError, match="failed 17 times in a row"):
        fetch()


def test_a_whole_piece_from_an_earlier_call_is_not_asked_for_again(server, path, piece, fetch):
    piece.write_bytes(BODY)
    assert body_in(fetch()) == BODY
    assert not server.downloads


@pytest.mark.parametrize("left", [b"x" * 1000, b"x" * SIZE, BODY + b"x"], ids=["short", "full", "long"])
def test_a_damaged_piece_from_an_earlier_call_is_replaced(piece, fetch, left):
    piece.write_bytes(left)
    assert body_in(fetch()) == BODY


@pytest.mark.parametrize("wrong", [b"x" + BODY[1:], BODY[:-1], BODY * 999, b""], ids=len)
def test_a_file_with_a_wrong_checksum_is_named_and_not_kept(server, path, piece, fetch, raw, wrong):
    server.files[path] = wrong
    with pytest.raises(WikilmError, match=rf"{path} does not match its sha\d+ checksum"):
        fetch()
    assert len(server.downloads) == 1
    assert not piece.exists()
    assert not raw.exists()


def test_a_file_that_does_not_fit_on_the_disk_is_not_begun(piece, fetch, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4000))
    with pytest.raises(WikilmError, match=r"needs 5.0kB more, .* has 4.0kB free"):
        fetch()
    assert not piece.exists()


def test_progress_names_the_file_and_its_size(path, fetch, capsys, monkeypatch):
    monkeypatch.setattr("wikilm.progress.SECONDS_WORTH_A_LINE", 0)
    fetch()
    assert f"{Path(path).name}: 5.0k B in " in capsys.readouterr().err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_names_the_file_and_is_not_blamed_on_the_network(piece, fetch, waits):
    piece.symlink_to("/dev/full")
    with pytest.raises(SystemExit, match=f"{piece.name}: No space left .* free some space"), exit_on_error():
        fetch()
    assert waits == []
