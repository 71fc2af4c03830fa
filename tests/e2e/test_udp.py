"""Datagrams beside the connection, on real sockets."""

import contextlib
import ctypes
import json
import os
import random
import signal
import socket
import subprocess
import sys
from pathlib import Path

import msgpack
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
from harness import ROOT, TIMEOUT, camber, camber_json, command
from matches import strip
from serving import ENDLESS_SPRINT, PAD, enter, eventually, expulsion, fetch, metrics, refusal

sys.path.append(str(ROOT / "tools/bench"))
from delay_proxy import bind_both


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


def bot_until(wanted, address, *words):
    """Runs bots until a report is `wanted`: a busy machine may give one no time for anything."""

    def run():
        report = camber_json("bot", "--connect", address, "--seconds", 1, *words)
        assert report["desyncs"] == 0
        return wanted(report)

    eventually(run)


def is_on_udp(report):
    return report["path"] == "udp" and report["snapshotGapP99Seconds"] > 0


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


@pytest.mark.parametrize("stream", ["delta", "mirror"])
def test_bots_take_datagrams_by_default(serve, stream):
    words = ["--create", "highway", "--stream", stream, "--count", 6, "--seats", 2]
    bot_until(is_on_udp, serve("--threads", 3).address, *words)


def test_each_thread_gets_the_datagrams_of_its_own_rooms(serve):
    server = serve("--threads", 3)
    threads = set()

    def has_tried_all():
        _, way = join(server)
        way.prove_address()
        threads.add(way.offer["session"][0])
        return threads == {0, 1, 2}

    eventually(has_tried_all)


@pytest.mark.skipif(not has_ipv6() and not os.environ.get("CI"), reason="this machine has no IPv6")
def test_a_server_on_ipv6_answers_both_families(serve):
    server = serve("--listen", "[::]:0", "--open")
    join(server, host="127.0.0.2")[1].prove_address()
    bot_until(is_on_udp, f"[::1]:{server.port}", "--stream", "delta")


def test_mirrors_go_from_race_to_race_on_a_scene_that_a_worker_packs(serve):
    notes = {f"Note{i}": {"data": {"text": f"{i:0900}"}} for i in range(60)}
    Path("large.json").write_text(json.dumps(ENDLESS_SPRINT | notes))
    server = serve("large.json", "--seats", 2)
    watcher, _, _ = enter(server, role="spectator")
    words = ["--connect", server.address, "--stream", "mirror", "--count", 2, "--json"]
    with subprocess.Popen(command("bot", *words, "--seconds", 600), stdout=subprocess.PIPE) as bots:
        try:
            for _ in range(3):
                watcher.until("welcome", limit=20 * TIMEOUT)
        finally:
            bots.send_signal(signal.SIGINT)
        report = json.loads(bots.communicate(timeout=TIMEOUT)[0])
    assert report["desyncs"] == 0 and metrics(server)["sent_datagrams_total"] > 0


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
        words = server.address, "--stream", "mirror"
        bot_until(lambda report: report["path"] == "tcp" and report["inputs"] > 0, *words)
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
    bot_until(is_on_udp, server.address, "--stream", "delta")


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


@pytest.mark.parametrize(
    "wrong", [mark(9), mark(0), mark(1), msgpack.packb(say("x" * 1200))], ids=range(4)
)
def test_the_connection_may_skip_or_copy_only_what_came_by_datagram(serve, wrong):
    client, way = join(serve(), role="director")
    way.send(way.load(say("a")))
    client.until("said")
    client.socket.sendall(wrong)
    assert expulsion(client)["code"] == "framing"


def test_a_message_counts_once_against_the_rate_limit_however_often_it_comes(serve):
    client, way = join(serve("--max-rate", 20))
    for number in range(1, 36):
        ping = {"type": "ping", "id": number}
        for _ in range(3):
            way.send(way.load(ping, first=number))
        client.send(ping)
        assert client.until("pong")["id"] == number
    way.send(way.load(*[[1, 0, 0, 0, 0]] * 150))
    assert expulsion(client)["code"] == "limit"


def test_a_flood_of_requests_by_datagram_waits_for_its_turn_on_the_connection(serve):
    server = serve()
    client, way = join(server)
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    for first in range(0, 1500, 50):
        way.send(way.load(*({"type": "ping", "id": first + i} for i in range(50))))
    server.process.send_signal(signal.SIGCONT)
    ids = [client.until("pong")["id"]]
    for number in range(1500):
        client.send(type="ping", id=10_000 + number)
    ids += [client.until("pong")["id"] for _ in range(1499)]
    assert [each % 10_000 for each in ids] == list(range(1500))
    assert ids[0] == 0 and ids[-1] > 10_000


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
    way.send(way.seal(bytes([MESSAGES])))  # no larger than a challenge
    all_is_read(server, way)
    assert metrics(server)["sent_datagrams_total"] == 0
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
        watcher, _, _ = enter(server, room=way.room, role="spectator")
        way.send(way.load([1, 0, 127, 0, 0]))
        watcher.until("snapshot", lambda each: each["cars"][0]["speed"] > 0)


def test_replies_leave_from_the_address_that_was_sent_to(serve):
    _, way = join(serve("--listen", "0.0.0.0:0", "--open"), host="127.0.0.2")
    way.prove_address()


def test_a_server_whose_udp_port_is_taken_offers_another(serve):
    held, taken = bind_both("127.0.0.1")
    with held, taken:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # kept from all but the server
        port = held.getsockname()[1]
        server = serve("--listen", f"127.0.0.1:{port}")
        _, way = join(server)
        assert way.offer["port"] != port and "another program" in server.log
        way.prove_address()


def crowd_the_ports():
    """Takes the process to a network of its own, where half of all ports are taken for UDP."""
    user, network = 0x10000000, 0x40000000
    if ctypes.CDLL(None).unshare(user | network) != 0:
        raise OSError
    Path("/proc/sys/net/ipv4/ip_local_port_range").write_text("40000 40015")
    for port in range(40000, 40016):
        if port % 4 < 2:
            taken = socket.socket(type=socket.SOCK_DGRAM)
            taken.bind(("", port))
            os.set_inheritable(taken.detach(), True)


def test_a_server_that_may_take_any_port_takes_one_that_is_free_for_udp_too(serve):
    words = "--listen", "0.0.0.0:0", "--open", "--no-record", "--threads", 1
    for _ in range(8):
        try:
            server = serve(*words, preexec_fn=crowd_the_ports, close_fds=False)
        except subprocess.SubprocessError:
            if os.environ.get("CI"):
                raise
            pytest.skip("this machine gives a process no network of its own")
        assert server.stop() == 0 and server.port % 4 >= 2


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
