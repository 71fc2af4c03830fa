"""Clients that misbehave lose only their own connection."""

import contextlib
import random
import resource
import socket

import msgpack
import pytest

from serving import (
    PAD,
    car,
    enter,
    eventually,
    expulsion,
    fetch,
    is_sanitized,
    metrics,
    refusal,
    resident_kb,
    rooms,
    unplugged,
)


@pytest.mark.parametrize(
    ("sent", "code", "words"),
    [
        (b"\xc1", "framing", ""),
        (b"\xdd\x01\x00\x00\x00", "limit", ""),
        (b"\xc6\x7f\xff\xff\xff", "limit", str(2 << 20)),
        (b"\x91" * 100, "limit", "32"),
        (b"\x81\xa4type\xa4ping" * 1000, "limit", "--max-rate"),
        (b"\x81\xa4ty", "limit", "--join-seconds"),
    ],
    ids=["reserved byte", "long list", "long bytes", "deep", "flood", "drip"],
)
def test_broken_framing_or_a_passed_limit_gets_an_error_and_a_close(serve, sent, code, words):
    client = serve("--join-seconds", 0.1 if "join" in words else 60, "--max-rate", 10).connect()
    client.socket.sendall(sent)
    error = expulsion(client)
    assert error["code"] == code and words in error["message"]


def test_a_connection_that_has_sent_nothing_is_closed_in_silence(serve):
    assert serve("--join-seconds", 0.1).connect().socket.recv(1) == b""


def test_a_stop_says_nothing_to_a_connection_that_has_sent_nothing(serve):
    server = serve()
    spare = server.connect()
    rooms(server)  # which is accepted after it
    server.process.terminate()
    assert spare.socket.recv(1) == b""


def test_a_join_may_take_more_than_a_mebibyte(serve):
    client = serve().connect()
    assert client.join(create={"scene": PAD}, padding=b"x" * ((2 << 20) - 200))["car"] == "Car"


def test_unfinished_messages_share_one_budget(serve):
    server = serve()
    hoarders = [server.connect() for _ in range(20)]
    for hoarder in hoarders:
        hoarder.socket.sendall(b"\xc6\x00\x1f\x00\x00" + bytes(2_000_000))
    eventually(lambda: metrics(server)["expulsions_total"] >= 4)
    assert enter(server)[1]["car"] == "Car"


def test_rooms_and_connections_are_limited_by_name(serve):
    server = serve("--max-rooms", 2, "--max-connections", 3)
    enter(server, create={})
    second = server.connect()
    second.send(type="join", create={})
    assert "--max-rooms" in expulsion(second)["message"]
    enter(server)
    fourth = server.connect()
    fourth.send(type="join")
    assert "--max-connections" in expulsion(fourth)["message"]
    assert fetch(server, "/metrics").status == 200


def test_many_rooms_are_each_found_by_name_as_others_close(serve):
    server = serve("--no-record")
    for number in range(1200):
        order = {"room": f"r{number}", "scene": PAD, "holdSeconds": number % 2 * 3600}
        assert fetch(server, "/rooms", order).status == 201
    eventually(lambda: len(rooms(server)) == 601)
    for number in range(1, 1200, 38):
        assert enter(server, room=f"r{number}")[1]["room"] == f"r{number}"
        assert refusal(server.connect(), type="join", room=f"r{number - 1}")["code"] == "not_found"


def test_connections_stay_under_the_descriptor_limit(serve):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    server = serve("--threads", 2, preexec_fn=limit)
    assert "--max-connections is lowered" in server.log
    driver, _, _ = enter(server)
    crowd = [server.connect() for _ in range(200)]
    with pytest.raises(EOFError):
        crowd[-1].receive()
    for each in crowd:
        each.close()
    driver.send(type="mark")
    driver.until("marked")
    eventually(lambda: enter_if_room(server))
    assert fetch(server, "/runs").json[0]["marks"]


def enter_if_room(server):
    client = server.connect()
    with contextlib.suppress(EOFError, OSError):
        client.send(type="ping")
        return client.receive()["type"] == "pong"
    return False


def slow_reader(server):
    client = server.connect()
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.join(role="spectator", rate=60)
    return client


def emit(director, numbers, padding=0):
    for n in numbers:
        director.send(type="command", command="game.emit", name="n", data=[n, "x" * padding])
        tick = director.until("ok")["tick"]
        if n % 8 == 7:
            director.until("snapshot", lambda each, tick=tick: each["tick"] >= tick)


def test_a_slow_reader_misses_snapshots_but_no_events(serve):
    server = serve("--bots", 4)
    slow = slow_reader(server)
    director, _, _ = enter(server, role="director", rate=60)
    eventually(lambda: metrics(server)["skipped_snapshots_total"])
    emit(director, range(40))
    slow.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    ticks, numbers = [], []
    while len(numbers) < 40:
        snapshot = slow.until("snapshot")
        ticks.append(snapshot["tick"])
        numbers += [event["data"][0] for event in snapshot["events"] if "data" in event]
    assert numbers == list(range(40)) and len(ticks) < ticks[-1] - ticks[0]


def test_a_driver_whose_network_goes_dead_brakes_and_is_sent_no_stale_snapshots(serve):
    server = serve()
    driver, welcome, _ = enter(server, create={"scene": PAD}, stream="delta", rate=60)
    watcher, _, _ = enter(server, room=welcome["room"], role="spectator")
    driver.send(type="input", throttle=1)
    watcher.until("snapshot", lambda each: car(each)["speed"] > 1, limit=200)
    with unplugged(driver):
        watcher.until("snapshot", lambda each: car(each)["speed"] == 0, limit=400)
        watcher.until("snapshot", lambda _: metrics(server)["skipped_snapshots_total"], limit=200)
    driver.send(type="input", throttle=1)
    watcher.until("snapshot", lambda each: car(each)["speed"] > 1, limit=200)


def test_a_reader_too_slow_for_its_events_is_told_why_it_is_closed(serve):
    server = serve("--bots", 4, "--max-rate", 100_000)
    slow = slow_reader(server)
    director, _, _ = enter(server, role="director", rate=60)
    while not metrics(server)["expulsions_total"]:
        emit(director, range(40), padding=3500)
    slow.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    assert expulsion(slow)["code"] == "slow"


def test_bad_clients_leave_the_others_rate_and_the_servers_memory_as_they_were(serve):
    server = serve("--threads", 1, "--bots", 4, "--seats", 32)
    good, _, first = enter(server, create={"scene": PAD})
    ticks = [first["tick"]]
    noise = random.Random(1)

    def misbehave():
        bad = [server.connect() for _ in range(8)]
        for client in bad[:4]:
            client.join(role="spectator", rate=60)
        for client, data in [
            (bad[1], msgpack.packb({"type": "ping"}) * 100_000),
            (bad[2], b"\xc6\x00\x0f\x00\x00" + bytes(900_000)),
            (bad[3], noise.randbytes(300_000)),
            (bad[4], b"\xc6\x00\x1f\x00\x00" + bytes(1_900_000)),
            (bad[5], b"\x01" + noise.randbytes(300_000)),
            (bad[6], b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n" * 1000),
        ]:
            client.socket.sendall(data)
        for byte in b"\xda\xff\xffdrip":
            bad[7].socket.sendall(bytes([byte]))
            ticks.append(good.until("snapshot")["tick"])
        for client in bad:
            client.close()
        eventually(lambda: metrics(server)["connections"] == 2)

    misbehave()
    before = resident_kb(server)
    for _ in range(4):
        misbehave()
    assert ticks[2:] == list(range(ticks[2], ticks[-1] + 1, 3))
    assert is_sanitized(server) or resident_kb(server) - before < 2000
    assert refusal(good, type="nonsense")["code"] == "invalid"
