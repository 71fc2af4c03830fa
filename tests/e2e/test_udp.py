"""Datagrams beside the connection, on real sockets."""

import contextlib
import os
import random
import socket

import pytest

from datagrams import (
    ANSWER,
    CHALLENGE,
    MESSAGES,
    Shortcut,
    is_silent,
    mark,
    messages_of,
    udp_socket,
)
from harness import camber, camber_json
from matches import strip
from serving import PAD, eventually, expulsion, fetch, metrics, refusal


def join(server, host="127.0.0.1", **fields):
    client = server.connect()
    fields = {"stream": "delta", "udp": True, "create": {"scene": PAD}} | fields
    return client, Shortcut(client, client.join(**fields), host)


def say(text):
    return {"type": "say", "text": text}


def all_is_read(server, way):
    """Waits until the server has had every datagram that was sent before."""
    before = metrics(server)["dropped_datagrams_total"]
    way.send(way.offer["session"] + bytes(30))
    eventually(lambda: metrics(server)["dropped_datagrams_total"] > before)


@pytest.mark.parametrize("stream", ["delta", "mirror"])
def test_bots_take_datagrams_by_default_on_every_thread(serve, stream):
    server = serve("--threads", 3)
    words = ["bot", "--connect", server.address, "--create", "highway", "--stream", stream]
    report = camber_json(*words, "--count", 6, "--seats", 2, "--seconds", 2)
    assert (report["desyncs"], report["rooms"]) == (0, 3) and report["snapshotGapP99Seconds"] > 0
    eventually(
        lambda: camber_json(*words, "--count", 3, "--seats", 1, "--seconds", 1)["path"] == "udp"
    )


def test_either_end_can_do_without(serve):
    server, bare = serve(), serve("--no-udp", "--no-record")
    words = ["bot", "--stream", "delta", "--seconds", 0.5, "--connect"]
    assert camber_json(*words, server.address, "--no-udp")["path"] == "tcp"
    assert camber_json(*words, bare.address)["path"] == "tcp"
    assert metrics(server)["received_datagrams_total"] == 0
    for fields in {"stream": "plain"}, {"stream": "delta", "create": {"clock": "lockstep"}}:
        assert "udp" not in server.connect().join(udp=True, **fields)


def test_a_bot_plays_on_where_datagrams_never_arrive(serve):
    with udp_socket() as hole:
        port = hole.getsockname()[1]
        server = serve("--udp-advertise", f"localhost:{port}")
        offer = server.connect().join(stream="delta", udp=True)["udp"]
        assert (offer["host"], offer["port"]) == ("127.0.0.1", port)
        report = camber_json(
            "bot", "--connect", server.address, "--stream", "mirror", "--seconds", 1
        )
        assert (report["path"], report["desyncs"]) == ("tcp", 0) and report["inputs"] > 0
        assert not is_silent(hole)
    wrong = camber("serve", "--listen", "127.0.0.1:0", "--udp-advertise", "here:there", status=2)
    assert "--udp-advertise: must be HOST:PORT" in wrong.stderr


def test_port_0_stands_for_that_of_the_connection(serve):
    server = serve("--udp-advertise", ":0")
    assert server.connect().join(stream="delta", udp=True)["udp"].keys() == {
        "port",
        "session",
        "key",
    }
    words = ["bot", "--connect", server.address, "--stream", "delta", "--seconds", 1]
    eventually(lambda: camber_json(*words)["path"] == "udp")


def test_snapshots_are_repeated_until_they_are_acknowledged(serve):
    server = serve()
    client, way = join(server)
    assert way.offer["port"] == server.port
    way.prove_address()
    loads = []

    def has_three():
        loads.append(messages_of(way.ask(MESSAGES)))
        return len(loads[-1][1]) >= 3

    eventually(has_three)
    first, snapshots = loads[-1]
    assert {each[0] for each in snapshots} == {2}
    assert [each[1] for each in snapshots] == sorted({each[1] for each in snapshots})
    way.heard = first + len(snapshots)
    eventually(lambda: messages_of(way.ask(MESSAGES))[0] >= way.heard)
    while client.receive() != [5, 0]:
        pass


def test_a_message_is_heard_once_and_in_order_whichever_way_it_comes(serve):
    server = serve()
    client, way = join(server, role="director")
    way.send(way.load(say("too soon"), first=3))
    way.send(way.load(say("a"), first=1))
    way.send(way.load(say("a"), say("b"), first=1))
    assert [client.until("said")["text"] for _ in range(2)] == ["a", "b"]
    client.socket.sendall(mark(2))
    for text in "bc":
        client.send(say(text))
    assert client.until("said")["text"] == "c"
    way.send(way.load(say("c"), say("d"), first=3))
    assert client.until("said")["text"] == "d"
    client.socket.sendall(mark(9))
    assert expulsion(client)["code"] == "framing"


def test_what_is_forged_played_again_or_of_a_past_session_is_dropped_in_silence(serve):
    server = serve("--threads", 1)
    gone, past = join(server, role="director")
    gone.send(type="leave")
    gone.until("bye")
    client, way = join(server, role="director")
    assert way.offer["session"] == past.offer["session"]
    stale = way.load(say("stale"), first=1)
    with udp_socket() as first:
        first.sendto(way.load(), way.server)
        eventually(lambda: metrics(server)["received_datagrams_total"] == 1)
    real = way.load(say("forged"), first=1)
    forged = [real[:at] + bytes([real[at] ^ 1]) + real[at + 1 :] for at in range(4, len(real))]
    for datagram in stale, past.load(say("past")), *forged, real[:-1], real + b"x":
        way.send(datagram)
    eventually(lambda: metrics(server)["dropped_datagrams_total"] == len(forged) + 4)
    client.send(say("real"))
    assert client.until("said")["text"] == "real" and is_silent(way.socket)


def test_junk_reaches_no_thread_and_gets_no_reply(serve):
    server = serve("--threads", 1)
    _, way = join(server)
    draw = random.Random(1)
    for _ in range(2000):
        junk = draw.randbytes(draw.randrange(1500))
        way.send(junk.replace(way.offer["session"][1:4], b""))
    way.send(way.offer["session"] + bytes(1300))
    all_is_read(server, way)
    assert metrics(server)["dropped_datagrams_total"] == 1 and is_silent(way.socket)


def test_an_address_gets_only_a_small_challenge_until_it_answers_and_may_then_change(serve):
    server = serve()
    _, way = join(server)
    challenge = way.ask(CHALLENGE)
    assert len(challenge) + 20 < len(way.load())
    way.send(way.seal(bytes([ANSWER]) + os.urandom(8)))
    with udp_socket() as other:
        other.sendto(way.seal(bytes([ANSWER]) + challenge[1:]), way.server)
        way.echo = 7
        assert {way.ask(CHALLENGE)[0] for _ in range(3)} == {CHALLENGE}
        assert metrics(server)["sent_datagrams_total"] >= 4 and is_silent(other)
    way.prove_address()

    old, way.socket = way.socket, udp_socket()
    with old, way.socket:
        way.prove_address()
        way.send(way.load([1, 0, 127, 0, 0], say("moved")))
        watcher = server.connect()
        watcher.join(room=fetch(server, "/rooms").json[-1]["room"], role="spectator")
        watcher.until("snapshot", lambda each: each["cars"][0]["speed"] > 0)


def test_replies_leave_from_the_address_that_was_sent_to(serve):
    _, way = join(serve("--listen", "0.0.0.0:0", "--open"), host="127.0.0.2")
    way.prove_address()


def test_a_server_whose_udp_port_is_taken_offers_another(serve):
    with socket.socket() as held, socket.socket(type=socket.SOCK_DGRAM) as taken:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # kept from all but the server
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        with contextlib.suppress(OSError):  # if another has it already
            taken.bind(("127.0.0.1", port))
        server = serve("--listen", f"127.0.0.1:{port}")
        _, way = join(server)
        assert way.offer["port"] != port and "another program" in server.log
        way.prove_address()


def test_a_client_that_moves_to_another_room_gets_another_session(serve):
    server = serve("--threads", 2)
    template = {"scene": strip(), "seats": 2, "minDrivers": 2, "lobbySeconds": "endless"}
    fetch(server, "/queues/q", template, method="PUT")
    first, second = server.connect(), server.connect()
    for each in first, second:
        each.join(match="q")
    client, way = join(server, match="q", create=None)
    second.send(type="leave")
    assert client.until("welcome")["udp"]["key"] != way.offer["key"]
    assert refusal(client, type="choose", **{"class": "None"})["code"] == "invalid"
