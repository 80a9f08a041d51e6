import base64
import email.utils
import re
import socket
import time

import pytest

import wikilm.fetch
from tests.fetch.contents import bodies, held, served
from tests.fetch.server import Answer, Drop
from wikilm.errors import WikilmError
from wikilm.fetch import client


@pytest.fixture
def paths(server):
    return server.add_legacy("simplewiki", "20261201", bodies(3))


def test_every_request_names_the_program_and_the_contact(server, paths, fetch, monkeypatch):
    monkeypatch.setenv("WIKILM_CONTACT", "ops@example.org\n")
    fetch()
    [agent] = {request.headers["User-Agent"] for request in server.requests}
    assert re.fullmatch(r"wikilm/\S+ \(ops@example.org\) requests/\S+", agent)


def test_a_contact_in_any_script_fits_in_a_header(monkeypatch):
    monkeypatch.setenv("WIKILM_CONTACT", "почта\n@example.org")
    assert re.fullmatch(r"[ -~]+@example.org[ -~]+", client.user_agent())


@pytest.mark.parametrize("status", [403, 404, 503])
def test_a_mirrors_password_is_sent_and_never_shown(server, paths, raw, partial, capsys, status):
    server.fail(".bz2", *[Answer(status)] * 20)
    with pytest.raises(WikilmError) as error:
        wikilm.fetch.fetch("simplewiki", raw, partial, mirror=server.url.replace("//", "//ann:s3cret%2F@"))
    assert "s3cret" not in str(error.value) + capsys.readouterr().err
    sent = {request.headers["Authorization"] for request in server.requests}
    assert sent == {"Basic " + base64.b64encode(b"ann:s3cret/").decode()}


@pytest.mark.parametrize(
    "mirror",
    ["http://ann:s3cret/x@127.0.0.1", "ftp://ann:s3cret@127.0.0.1", "http://127.0.0.1?password=s3cret"],
)
def test_a_mirror_that_is_refused_is_not_repeated(raw, partial, mirror):
    with pytest.raises(WikilmError, match="--mirror is not") as error:
        wikilm.fetch.fetch("simplewiki", raw, partial, mirror=mirror)
    assert "s3cret" not in str(error.value)


def test_one_connection_carries_the_whole_fetch(server, paths, fetch):
    fetch()
    assert len(server.downloads) == 3
    assert len({request.connection for request in server.requests}) == 1


@pytest.mark.parametrize("ending", ["simplewiki/", "dumpstatus.json", ".bz2"])
@pytest.mark.parametrize("status", [429, 503])
def test_it_waits_as_long_as_the_server_asks(server, paths, fetch, waits, status, ending):
    server.fail(ending, Answer(status, retry_after="17"), Answer(status, retry_after="40"))
    assert held(fetch()) == served(server, paths)
    assert waits == [17, 41]


def test_the_time_to_wait_may_be_a_date(server, paths, fetch, waits):
    server.fail(".bz2", Answer(429, retry_after=email.utils.formatdate(time.time() + 500, usegmt=True)))
    fetch()
    assert 400 < waits[0] <= 500


@pytest.mark.parametrize("retry_after", [None, "soon", "-1"])
def test_a_limit_that_names_no_time_makes_it_wait_ever_longer(server, paths, fetch, waits, retry_after):
    server.fail(".bz2", *[Answer(429, retry_after)] * 7)
    fetch()
    assert waits == [5, 6, 7, 9, 13, 21, 37]


def test_a_wait_of_an_hour_is_left_to_the_user(server, paths, fetch, waits):
    server.fail(".bz2", Answer(429, retry_after="3600"))
    with pytest.raises(WikilmError, match=r"429 .* wait 60 minutes; run again later"):
        fetch()
    assert waits == []
    assert len(server.downloads) == 1


def test_a_failing_server_is_asked_ever_more_slowly_and_then_left(server, paths, fetch, waits):
    server.fail(".bz2", *[Answer(500)] * 50)
    with pytest.raises(WikilmError, match=r"p1p600.bz2 failed 17 times in a row \(the server answered 500"):
        fetch()
    assert waits == [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, *[300] * 6]


def test_a_download_outlasts_one_outage_of_half_an_hour_after_another(server, paths, fetch, waits):
    outage = [Drop(after=100), *[Answer(503)] * 14]
    server.fail(".bz2", *outage * 2)
    assert held(fetch()) == served(server, paths)
    assert sum(waits) > 2 * 30 * 60


def test_a_status_file_that_breaks_off_is_read_again(server, paths, fetch):
    server.fail("dumpstatus.json", Drop(after=20))
    assert held(fetch()) == served(server, paths)


@pytest.mark.parametrize(("ending", "status"), [(".bz2", 404), (".bz2", 403), ("dumpstatus.json", 401)])
def test_a_refusal_is_not_tried_again(server, paths, fetch, waits, ending, status):
    server.fail(ending, Answer(status))
    with pytest.raises(WikilmError, match=f"{ending}: the server answered {status}"):
        fetch()
    assert waits == []


def test_a_listing_without_end_is_refused(server, paths, fetch, monkeypatch):
    monkeypatch.setattr(client, "LARGEST_TEXT", 10)
    with pytest.raises(WikilmError, match="too large for a list of files"):
        fetch()


@pytest.mark.parametrize("listening", [False, True], ids=["closed", "silent"])
def test_a_server_out_of_reach_gives_one_short_line_soon(raw, partial, waits, monkeypatch, capsys, listening):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client, "TIMEOUT", 0.05)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listening:
            own.listen()
        mirror = f"http://127.0.0.1:{own.getsockname()[1]}"
        with pytest.raises(WikilmError, match=rf"\Acannot reach {mirror}/simplewiki/ \([\w ]+\); check .*\Z"):
            wikilm.fetch.fetch("simplewiki", raw, partial, mirror=mirror)
    assert sum(waits) < 2
    assert capsys.readouterr().err == ""
