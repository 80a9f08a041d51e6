import socket

import pytest

from wikilm.errors import WikilmError
from wikilm.tracking.ui import choose_port, host_options


def test_a_port_that_is_held_gives_way_to_a_free_one_unless_it_was_asked_for():
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
        socket.create_server(("127.0.0.1", choose_port(port, insist=False))).close()
        with pytest.raises(WikilmError, match=f"port {port} is in use"):
            choose_port(port, insist=True)
    assert choose_port(port, insist=True) == port


def test_a_host_may_be_given_as_an_address_but_not_as_a_list():
    assert host_options([]) == {}
    assert host_options(["https://hub.example.org:8443/user/me"]) == host_options(["hub.example.org"])
    with pytest.raises(WikilmError, match="--host is a,b"):
        host_options(["a,b"])
