"""What comes through a proxy. tests/install/test_nginx.py has a real one."""

import time

import pytest

from serving import expulsion, fetch

TEXT = b"PROXY TCP4 192.0.2.1 192.0.2.2 50000 7443\r\n"
BINARY = b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c" + bytes(
    [192, 0, 2, 1, 192, 0, 2, 2, 195, 80, 29, 19]
)
HEADERS = ["Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP"]

each_version = pytest.mark.parametrize("header", [TEXT, BINARY], ids=["text", "binary"])


def status_through(server, header, path):
    link = server.connect().socket
    link.sendall(header + b"GET %s HTTP/1.0\r\n\r\n" % path)
    return int(link.makefile("rb").readline().split()[1])


@pytest.mark.parametrize(("words", "status"), [((), 403), (("--open",), 200)])
def test_a_forwarded_request_needs_a_server_that_is_meant_for_the_world(serve, words, status):
    server = serve(*words)
    for name in HEADERS:
        assert fetch(server, "/rooms", **{name: "192.0.2.1"}).status == status, name


@each_version
def test_a_server_with_no_secret_refuses_a_proxied_connection(serve, header):
    server = serve()
    client = server.connect()
    client.socket.sendall(header)
    client.send(type="join")
    error = expulsion(client)
    assert error["code"] == "forbidden" and "--open" in error["message"]
    assert status_through(server, header, b"/rooms") == 403


@each_version
def test_an_open_server_serves_a_proxied_connection_all_but_its_metrics(serve, header):
    server = serve("--open")
    client = server.connect()
    for byte in header:
        client.socket.sendall(bytes([byte]))
        time.sleep(0.001)
    assert client.join()["car"] == "Car"
    assert [status_through(server, header, path) for path in (b"/rooms", b"/metrics")] == [200, 403]
