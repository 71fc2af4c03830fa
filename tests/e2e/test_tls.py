"""The C client's TLS, against Python's. tests/install has it through nginx."""

import json
import os
from pathlib import Path

import pytest

from harness import camber, camber_json
from serving import eventually, rooms
from tls_proxy import certify, ending_tls


def bot(address, *words):
    return ["bot", "--connect", address, "--seconds", 0.7, *words]


@pytest.mark.parametrize(
    ("names", "host"), [("IP:127.0.0.1", "127.0.0.1"), ("DNS:localhost", "localhost")]
)
def test_a_trusted_server_is_driven_on_and_gives_its_key_for_datagrams(serve, names, host):
    with ending_tls(serve().port, names) as port:
        words = bot(f"tls://{host}:{port}", "--ca-file", "server.pem", "--stream", "mirror")
        eventually(lambda: camber_json(*words, "--count", 2)["path"] == "udp")
        by_system = os.environ | {"SSL_CERT_FILE": "server.pem"}
        assert camber_json(*bot(f"tls://{host}:{port}"), env=by_system)["joinBytes"] > 0


def test_a_large_scene_goes_up_and_comes_down_whole(serve):
    notes = {f"Note{i}": {"data": {"text": f"{i:0900}"}} for i in range(600)}
    car = {"tags": ["player"], "components": {"CarDrive": {}}}
    Path("large.json").write_text(json.dumps({"Car": car} | notes))
    with ending_tls(serve().port, "IP:127.0.0.1") as port:
        words = bot(f"tls://127.0.0.1:{port}", "--ca-file", "server.pem", "--create", "large.json")
        assert camber_json(*words, "--seats", 1)["joinBytes"] > 600 * 900


@pytest.mark.parametrize(
    ("host", "trusted", "complaint"),
    [
        ("127.0.0.1", [], "self-signed certificate"),
        ("127.0.0.1", ["--ca-file", "other.pem"], "self-signed certificate"),
        ("127.0.0.1", ["--ca-file", "server.pem"], "IP address mismatch"),
        ("localhost", ["--ca-file", "server.pem"], "hostname mismatch"),
    ],
)
def test_a_server_that_is_not_the_one_meant_is_told_nothing(serve, host, trusted, complaint):
    server = serve()
    certify("IP:127.0.0.1", "other")
    with ending_tls(server.port, "DNS:game.example") as port:
        said = camber(*bot(f"tls://{host}:{port}", *trusted), status=3).stderr
    assert f"its certificate is refused: {complaint}" in said
    assert rooms(server)["main"]["tick"] == 0


def test_a_wrong_address_or_file_is_named(serve):
    plain = serve().address
    assert (
        "absent.pem" in camber(*bot(f"tls://{plain}", "--ca-file", "absent.pem"), status=2).stderr
    )
    assert "lacks tls://" in camber(*bot(plain, "--ca-file", "absent.pem"), status=2).stderr
    assert "tls://HOST:PORT" in camber(*bot(f"wss://{plain}"), status=2).stderr
    assert f"tls://{plain}: TLS: " in camber(*bot(f"tls://{plain}"), status=3).stderr
