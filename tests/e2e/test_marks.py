"""Marks and uploads: each is stored before it is acknowledged, and each client has a share."""

import signal
import sqlite3
from contextlib import closing

import msgpack
import pytest

from harness import TIMEOUT, camber_json
from serving import PAD, enter, refusal
from test_access import SECRET, mint


def mark(client, count=1):
    """Returns the last reply."""
    client.socket.sendall(msgpack.packb({"type": "mark"}) * count)
    return [client.until("marked") for _ in range(count)][-1]


def upload(client, count):
    for _ in range(count):
        client.send(type="desync", state=b"state")
    mark(client)


def uploaders(server):
    marks = camber_json("replay", "list", server.db, "--room", "main")[0]["marks"]
    return [each["driver"] for each in marks if each["stateBytes"]]


@pytest.fixture
def guarded(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET)
    return serve("--secret-file", "secret", "--max-rate", 100000)


def test_a_mark_outlives_a_kill_at_the_moment_it_is_acknowledged(serve):
    server = serve()
    marked = mark(enter(server)[0])
    server.stop(signal.SIGKILL)
    [run] = camber_json("replay", "list", server.db)
    assert [each["tick"] for each in run["marks"]] == [marked["tick"]]
    assert run["to"] >= marked["tick"]


def test_a_mark_that_the_disk_does_not_take_is_not_acknowledged_and_holds_nothing_up(serve):
    server = serve()
    client, _, _ = enter(server)
    with closing(sqlite3.connect(server.db, timeout=TIMEOUT)) as other:
        other.execute("BEGIN IMMEDIATE")
        client.send(type="mark", id="m")
        client.send(type="input", throttle=1)
        client.until("snapshot", lambda each: each["cars"][0]["speed"] > 1)
        error = client.until("error")
    assert (error["id"], error["code"]) == ("m", "internal")
    assert "is not on the disk" in error["message"]
    assert mark(client)["mark"] == 2


def test_a_mark_is_answered_before_the_bye_or_the_step_that_follows_it(serve):
    server = serve()
    for create, then, answer in [
        ({"scene": PAD}, {"type": "leave", "id": 7}, {"type": "bye", "id": 7, "reason": "left"}),
        ({"scene": PAD, "clock": "lockstep"}, {"type": "input"}, {"type": "snapshot", "tick": 1}),
    ]:
        client, _, _ = enter(server, create=create)
        client.socket.sendall(msgpack.packb({"type": "mark"}) + msgpack.packb(then))
        client.until("marked")
        assert answer.items() <= client.receive().items()


def test_a_client_may_vanish_while_its_marks_are_on_their_way(serve):
    server = serve()
    for _ in range(20):
        client, _, _ = enter(server, role="spectator")
        client.send(type="mark", id="gone")
        client.close()
    assert "id" not in mark(enter(server)[0])


def test_an_accounts_share_is_its_own_and_reconnecting_does_not_renew_it(guarded):
    eve, _, _ = enter(guarded, token=mint(sub="eve"), role="spectator")
    mark(eve, 100)
    error = refusal(eve, type="mark")
    assert error["code"] == "quota" and "100 marks" in error["message"]
    eve.close()
    assert refusal(enter(guarded, token=mint(sub="eve"))[0], type="mark")["code"] == "quota"
    assert mark(enter(guarded, token=mint(sub="bob"), role="spectator")[0])["mark"] == 101


def test_a_crowd_of_spectators_leaves_the_drivers_their_shares(guarded):
    for number in range(10):
        mark(enter(guarded, token=mint(sub=f"fan{number}"), role="spectator")[0], 100)
    late, _, _ = enter(guarded, token=mint(sub="late"), role="spectator")
    assert "spectators together may add 1000" in refusal(late, type="mark")["message"]
    assert mark(enter(guarded, token=mint())[0], 100)["mark"] == 1100


def test_without_a_secret_a_share_is_a_seats_or_all_spectators(serve):
    server = serve()
    mark(enter(server, role="spectator", name="Eve")[0], 100)
    assert (
        refusal(enter(server, role="spectator", name="Evelyn")[0], type="mark")["code"] == "quota"
    )
    ada, welcome, _ = enter(server)
    mark(ada, 100)
    assert refusal(enter(server, resume=welcome["resume"])[0], type="mark")["code"] == "quota"
    assert mark(enter(server)[0])["mark"] == 201


def test_uploads_past_a_share_are_not_stored_and_cost_nobody_else(guarded):
    for name, role in [("eve", "spectator"), ("eve", "spectator"), ("ada", "driver")]:
        upload(enter(guarded, token=mint(sub=name), name=name, role=role, stream="mirror")[0], 20)
    assert uploaders(guarded) == ["eve", "eve", "ada", "ada"]


def test_a_note_reaches_the_last_mark_once_even_if_its_run_has_ended(serve):
    server = serve()
    client, welcome, _ = enter(server, create={"scene": PAD})
    assert refusal(client, type="note", note="early")["code"] == "not_now"
    marked = mark(client, 2)
    client.send(type="next")
    assert client.until("welcome")["run"] != welcome["run"]
    assert refusal(client, type="note", note="x" * 2001)["code"] == "invalid"
    client.send(type="note", note="it\nflew")
    assert client.until("marked") == marked
    assert refusal(client, type="note", note="again")["code"] == "not_now"
    server.stop(signal.SIGKILL)
    [run] = camber_json("replay", "list", server.db, "--run", welcome["run"])
    assert [each["note"] for each in run["marks"]] == [None, "it?flew"]
