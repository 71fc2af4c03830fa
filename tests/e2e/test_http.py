"""The HTTP routes, and the WebSocket at /ws."""

import http.client
import json
import struct
import time
from email.utils import formatdate, parsedate_to_datetime

import msgpack
import pytest

from harness import camber_json
from serving import PAD, STRIP, enter, eventually, fetch, metrics, rooms
from websocket_frames import BINARY, CLOSE, HANDSHAKE, LAST, PING, PONG, TEXT, frame


def open_websocket(server, early=b""):
    link = server.connect().socket
    link.sendall(HANDSHAKE + early)
    reader = link.makefile("rb")
    head = b"".join(iter(reader.readline, b"\r\n"))
    assert b" 101 " in head and b"s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" in head  # RFC 6455's example
    return link, reader


def read_frame(reader):
    first, size = reader.read(2)
    size = int.from_bytes(reader.read({126: 2, 127: 8}[size]), "big") if size > 125 else size
    payload = reader.read(size)
    if first == LAST | PING:
        return read_frame(reader)
    return msgpack.unpackb(payload) if first == LAST | BINARY else (first & 15, payload)


def test_a_websocket_takes_fragments_pings_and_a_leave_before_its_close(serve):
    server = serve()
    join = msgpack.packb({"type": "join", "rate": 0.001})
    early = frame(BINARY, join[:4]) + frame(LAST | PING, b"hi") + frame(LAST, join[4:])
    link, reader = open_websocket(server, early)
    assert read_frame(reader) == (PONG, b"hi")
    assert [read_frame(reader)["type"] for _ in range(2)] == ["welcome", "snapshot"]
    link.sendall(frame(LAST | BINARY, b"\x81\xa4type\xa5leave") + frame(LAST | CLOSE, b"\x03\xe8"))
    assert [read_frame(reader)["reason"], read_frame(reader)] == ["left", (CLOSE, b"\x03\xe8")]
    assert rooms(server)["main"]["drivers"] == 0


@pytest.mark.parametrize(
    ("sent", "code", "status"),
    [
        (frame(LAST | TEXT, b"{}"), "framing", 1003),
        (frame(LAST | BINARY, b"\x80\x80"), "framing", 1007),
        (frame(LAST | BINARY, b"\x81"), "framing", 1007),
        (frame(LAST | BINARY, b""), "framing", 1007),
        (b"\x82\x01\x80", "framing", 1002),  # not masked
        (frame(PING, b""), "framing", 1002),  # a control frame in fragments
        (frame(LAST | CLOSE, b"\x03"), "framing", 1002),  # half a status
        (frame(LAST | CLOSE, b"\x03\xed"), "framing", 1002),  # a status that may not be sent
        (frame(LAST | 3, b""), "framing", 1002),  # a reserved opcode
        (frame(LAST | TEXT, b"\xff") + frame(LAST | CLOSE, b"\x03\xe8"), "framing", 1003),
        (b"\x82\xff" + struct.pack(">Q", 1 << 40) + b"mask!", "limit", 1009),
    ],
)
def test_a_broken_websocket_message_gets_an_error_and_a_close(serve, sent, code, status):
    _, reader = open_websocket(serve(), sent)
    assert [read_frame(reader)["code"], read_frame(reader)["reason"]] == [code, code]
    kind, payload = read_frame(reader)
    assert (kind, int.from_bytes(payload[:2], "big")) == (CLOSE, status)


def test_a_handshake_is_held_to_rfc_6455(serve):
    server = serve()
    for old, new, status in [
        (b"==", b"== \t", 101),
        (b"localhost", b"localhost ", 101),
        (b": Upgrade", b": keep-alive, Upgrade", 101),
        (b"HTTP/1.1", b"HTTP/1.0", 400),
        (b"Host: localhost\r\n", b"", 400),
        (b"ZQ==", b"ZQAA", 400),
        (b"dGhl", b"!!!!", 400),
        (b"Version: 13", b"Version: 8", 400),
    ]:
        link = server.connect().socket
        link.sendall(HANDSHAKE.replace(old, new))
        assert link.makefile("rb").readline().startswith(b"HTTP/1.1 %d " % status), new


def test_an_offer_of_another_protocol_is_passed_over(serve):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert fetch(serve(), "/rooms", {"room": "heat"}, **offer).json["room"] == "heat"


def test_the_front_page_is_the_viewer_or_says_how_to_add_it(serve):
    server = serve()
    built = fetch(server, "/viewer/viewer.js").status == 200
    assert (b"viewer.js" if built else b"make run") in fetch(server, "/").body


def test_the_fixed_routes_answer_on_one_connection(serve):
    link = http.client.HTTPConnection("127.0.0.1", serve().port)
    sockets = set()
    for method, path, status, words in [
        ("GET", "/", 200, b"viewer"),
        ("GET", "/healthz?probe", 200, b"ok"),
        ("HEAD", "/metrics", 200, b""),
        ("GET", "/catalogue", 200, b"RoadTreadmill"),
        ("GET", "/scenes", 200, b'"highway"'),
        ("GET", "/rooms/%6dain", 200, b'"realtime"'),
        ("GET", "/rooms/main/track.glb", 404, b"no Track"),
        ("GET", "/rooms/other", 404, b"not_found"),
        ("GET", "/runs/none", 404, b"not_found"),
        ("GET", "/runs?limit=-1", 400, b"limit"),
        ("GET", "/ws", 400, b"handshake"),
        ("GET", "/../camber.db", 404, b"no route"),
        ("DELETE", "/rooms", 405, b"POST"),
    ]:
        link.request(method, path)
        response = link.getresponse()
        body = response.read()
        assert response.status == status and words in body, (path, body)
        sockets.add(link.sock.getsockname())
    assert len(sockets) == 1
    link.close()


@pytest.mark.parametrize(
    ("sent", "status", "words"),
    [
        (b"GET / HTTP/1.1\r\nbroken\r\n\r\n", 400, b"malformed"),
        (b"GET / HTTP/1.1\r\nHost: localhost\r\nHost: other\r\n\r\n", 400, b"twice"),
        (b"GET / HTTP/1.1\r\nCookie: " + b"a" * 20000, 413, b"head may have"),
        (b"POST /rooms HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n", 413, b"request may have"),
        (b"GET /healthz HTTP/1.1\r\n\r\n", 400, b"needs a Host"),
        (b"GET http://localhost/healthz HTTP/1.1\r\n\r\n", 400, b"needs a Host"),
        (b"GET /healthz HTTP/1.1\r\nHost: localhost:1/x\r\n\r\n", 400, b"is no host"),
        (b"GET http://localhost:1@other/ HTTP/1.1\r\nHost: localhost\r\n\r\n", 400, b"is no host"),
    ],
    ids=lambda value: value[:40].decode() if isinstance(value, bytes) else None,
)
def test_a_broken_request_is_answered_and_closed(serve, sent, status, words):
    link = serve().connect().socket
    link.sendall(sent)
    response = link.makefile("rb").read()
    assert response.startswith(b"HTTP/1.1 %d " % status) and words in response


def test_every_answer_has_the_date(serve):
    server = serve()
    for path in ("/healthz", "/nowhere"):
        before = int(time.time()) - 1
        date = fetch(server, path).headers["Date"]
        stamp = parsedate_to_datetime(date).timestamp()
        assert before <= stamp <= time.time() and date == formatdate(stamp, usegmt=True)


def test_an_absolute_target_finds_its_route_and_overrules_host(serve):
    server = serve()
    assert fetch(server, "http://localhost:1/rooms/main", Host="other").json["room"] == "main"
    assert fetch(server, "HTTPS://[::1]/runs?limit=x").status == 400
    assert fetch(server, "http://localhost").headers.get_content_type() == "text/html"
    assert fetch(server, "http://other/rooms", Host="localhost").status == 403


@pytest.mark.parametrize("lead", [b"\r\n", b"\n", b"\r\n\r\n"])
def test_empty_lines_before_a_request_are_passed_over(serve, lead):
    link = serve().connect().socket
    link.sendall(lead + b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
    link.sendall(lead + b"GET /healthz HTTP/1.0\r\n\r\n")
    assert link.makefile("rb").read().count(b"HTTP/1.1 200 ") == 2


def test_a_request_may_come_a_byte_at_a_time_and_in_chunks(serve):
    link = serve().connect().socket
    request = (
        b"\r\nPOST /rooms HTTP/1.1\r\nHost: localhost\r\n"
        b"Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
        b'8\r\n{"room":\r\n4\r\n"x"}\r\n0\r\n\r\n'
    )
    for byte in request:
        link.sendall(bytes([byte]))
    assert json.loads(link.makefile("rb").read().split(b"\r\n\r\n")[1])["room"] == "x"


def test_a_backend_makes_a_room_that_waits_for_its_players(serve):
    server = serve()
    made = fetch(server, "/rooms", {"room": "heat 1", "scene": STRIP, "seed": 4, "seats": 6})
    assert (made.status, made.json["seats"], made.json["phase"]) == (201, 6, "waiting")
    assert fetch(server, "/rooms", {"room": "heat 1"}).status == 409
    for bad in [b"{", [], {"seats": "many"}, {"scene": {"Car": 1}}]:
        assert fetch(server, "/rooms", bad).status == 400
    mesh = fetch(server, "/rooms/heat%201/track.glb").body
    assert struct.unpack("<4sII", mesh[:12]) == (b"glTF", 2, len(mesh))
    assert fetch(server, "/rooms/heat%201/track.glb").body == mesh

    brief = fetch(server, "/rooms", {"scene": PAD, "holdSeconds": 0.1}).json["room"]
    eventually(lambda: brief not in rooms(server))
    assert enter(server, room="heat 1")[1]["run"] == made.json["run"]


def test_a_live_run_is_listed_and_exported_up_to_the_last_tick(serve, tmp_path):
    server = serve("--bots", 2)
    client, welcome, _ = enter(server, name="Ada Lovelace")
    seen = client.until("snapshot", lambda each: each["tick"] > welcome["tick"] + 10)
    path = f"/runs/{welcome['run']}?from={welcome['tick']}&to={seen['tick']}"
    (tmp_path / "clip.db").write_bytes(fetch(server, path).body)
    (clip,) = camber_json("replay", "verify", "clip.db")
    assert clip["ok"] and clip["hash"] == seen["hash"]
    assert [run["run"] for run in fetch(server, "/runs?driver=ada+love").json] == [welcome["run"]]
    assert fetch(server, "/runs?driver=bob").json == []


def test_metrics_count_rooms_clients_ticks_and_bytes(serve):
    server = serve()
    client, _, _ = enter(server)
    client.send(type="input", tick=1)
    client.until("snapshot", lambda each: each["input"]["late"])
    now = metrics(server)
    assert now['rooms{clock="realtime"}'] == now['clients{role="driver"}'] == 1
    assert now["late_inputs_total"] == now["recorder_open_runs"] == 1
    assert now["tick_lateness_seconds_count"] > 0 and now["sent_bytes_total"] > 1000


def test_keep_removes_old_runs_and_spares_marked_ones(serve):
    server = serve()
    for note in (None, "keep me"):
        client, _, _ = enter(server, room=note or "plain", create={"scene": PAD})
        if note:
            client.send(type="mark", note=note)
            client.until("marked")
    server.stop()
    server = serve("--keep", "1B")
    eventually(lambda: [run["room"] for run in fetch(server, "/runs").json] == ["keep me", "main"])
