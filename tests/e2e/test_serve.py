"""Realtime rooms, as a client that knows only socket and msgpack sees them."""

import json
import math
import signal
import socket
import subprocess
import sys
import time
from itertools import pairwise

import msgpack
import pytest

from harness import ROOT, TIMEOUT, camber, camber_json, camber_lines
from serving import PAD, car, enter, eventually, fetch, metrics, refusal, rooms


def test_a_bare_join_drives_and_the_recording_has_every_hash_that_was_sent(serve):
    server = serve("--bots", 4, "--seed", 7)
    client, welcome, snapshot = enter(server, name="Ada")
    assert {"protocol": 1, "room": "main", "car": "Car", "seed": 7, "tickRate": 60}.items() <= (
        welcome.items()
    )
    assert welcome["seats"] == 8 and "Car" in json.dumps(welcome["scene"])
    assert [player["bot"] for player in welcome["players"]] == [False] + [True] * 4
    assert snapshot["tick"] == welcome["tick"] and car(snapshot)["kind"] == "driver"

    client.send(type="input", throttle=1)
    seen = [client.until("snapshot") for _ in range(10)]
    assert car(seen[-1])["z"] > car(snapshot)["z"]
    assert {b["tick"] - a["tick"] for a, b in pairwise(seen)} == {3}
    assert server.stop(signal.SIGTERM) == 0
    assert client.until("bye")["reason"] == "shutdown"

    (run,) = camber_json("replay", "list", server.db)
    assert (run["run"], run["state"]) == (welcome["run"], "finished") and "Ada" in run["drivers"]
    assert camber_json("replay", "verify", server.db)[0]["ok"]
    trace = camber_lines("replay", "trace", server.db, "--from", welcome["tick"])
    hashes = {each["tick"]: each["hash"] for each in trace}
    assert all(hashes[each["tick"]] == each["hash"] for each in seen)


def test_the_client_in_the_protocols_manual_drives(serve):
    example = (ROOT / "docs/protocol.md").read_text().split("```python")[1].split("```")[0]
    script = example.replace("7400", str(serve().port)) + "print(car['speed'])"
    assert float(subprocess.check_output([sys.executable, "-c", script], timeout=TIMEOUT)) > 10


def test_wrong_messages_get_errors_and_the_connection_lives(serve):
    client = serve().connect()
    for message, code, words in [
        ({"type": "input"}, "not_now", "join"),
        ([1, 0, 0, 0, 0], "not_now", "join"),
        ({"type": "jion", "id": 4}, "invalid", '"join"'),
        ({"no": "type"}, "invalid", "type"),
        (7, "invalid", "map"),
        ({"type": "join", "role": "pilot"}, "invalid", "role"),
        ({"type": "join", "protocol": 2}, "invalid", "protocol"),
        ({"type": "join", "rate": 0}, "invalid", "rate"),
        ({"type": "join", "room": "nowhere"}, "not_found", "nowhere"),
        ({"type": "join", "room": "a/b", "create": {}}, "invalid", "room"),
        ({"type": "join", "create": {"seats": 129}}, "invalid", "128"),
        ({"type": "join", "create": {"seats": 2, "bots": 3}}, "invalid", "bots"),
        ({"type": "join", "create": {"seed": -1}}, "invalid", "seed"),
        ({"type": "join", "create": {"scene": "hihgway"}, "id": "x"}, "invalid", "hihgway"),
    ]:
        error = refusal(client, message)
        assert error["code"] == code and words in error["message"], (message, error)
        assert error.get("id") == (message.get("id") if isinstance(message, dict) else None)
    assert client.join(id=9, name=None, future="ignored")["id"] == 9
    for message, code in [
        ({"type": "join"}, "not_now"),
        ({"type": "input", "steer": math.nan}, "invalid"),
        ({"type": "input", "throttle": "full"}, "invalid"),
        ({"type": "input", "tick": 10**9}, "invalid"),
        ([1, 0, 500, 0, 0], "invalid"),
        ({"type": "command", "command": "roadSpawner.clear"}, "forbidden"),
        ({"type": "reset"}, "not_now"),
        ({"type": "rematch"}, "not_now"),
        ({"type": "follow", "car": "Nobody"}, "not_found"),
        ({"type": "desync"}, "not_now"),
    ]:
        assert refusal(client, message)["code"] == code, message
    client.send(type="leave", id=1)
    assert client.until("bye") == {"type": "bye", "id": 1, "reason": "left"}


def test_nothing_from_the_wire_names_a_file(serve, tmp_path):
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes/pad.json").write_text(json.dumps(PAD))
    (tmp_path / "outside.json").write_text(json.dumps(PAD))
    (tmp_path / "ring.csv").write_text("0,0,5,5\n100,0,5,5\n100,100,5,5\n0,100,5,5\n")
    server = serve("--scenes", "scenes")
    client = server.connect()
    track = PAD | {"Ring": {"components": {"Track": {"csv": "ring.csv"}}}}
    for scene in ["outside.json", "../outside.json", str(tmp_path / "outside.json"), track]:
        assert refusal(client, type="join", create={"scene": scene})["code"] == "invalid"
    assert {"highway", "pad.json"} <= set(fetch(server, "/scenes").json)
    assert client.join(create={"scene": "pad.json"})["seats"] == 1


def test_an_input_acts_at_its_tick_and_a_late_one_on_the_next(serve):
    client, welcome, _ = enter(serve(), create={"scene": PAD}, rate=1000)
    assert welcome["rate"] == 60
    client.send(type="ping")
    pong = client.until("pong")
    assert 0 <= pong["phase"] < 1
    stamp = pong["tick"] + 60
    client.send([1, stamp, 127, 0, 0])
    moving = client.until("snapshot", lambda each: each["input"]["tick"] == stamp)
    assert moving["tick"] == stamp and 0 < car(moving)["speed"] <= 14 / 60
    assert car(client.until("snapshot"))["speed"] > car(moving)["speed"]

    client.send(type="input", tick=1, brake=1)
    late = client.until("snapshot", lambda each: each["input"]["late"])
    assert late["input"]["tick"] == 1 and late["input"]["lead"] < 1 - stamp


def test_more_inputs_gain_no_speed(serve):
    client, _, _ = enter(serve(), create={"scene": PAD}, rate=60)
    client.socket.sendall(msgpack.packb({"type": "input", "throttle": 9}) * 500)
    first = client.until("snapshot", lambda each: car(each)["speed"] > 0)
    later = client.until("snapshot", lambda each: each["tick"] >= first["tick"] + 5)
    assert car(later)["speed"] <= 14 / 60 * (later["tick"] - first["tick"] + 1) + 1e-9


def test_a_director_commands_and_kicks_and_every_event_comes_once(serve):
    server = serve()
    driver, welcome, _ = enter(server, rate=2)
    director, directed, _ = enter(server, role="director", rate=60)
    assert directed["car"] is None and directed["resume"] is None
    assert refusal(director, type="input")["code"] == "forbidden"
    assert refusal(director, type="command", command="nothing")["code"] == "invalid"

    due = []
    for n in range(5):
        wanted = {"tick": directed["tick"] + 40} if n == 4 else {}
        director.send(type="command", command="game.emit", name="n", data=n, id=n, **wanted)
        due.append(director.until("ok", lambda ok, n=n: ok["id"] == n)["tick"])
    assert due[4] >= directed["tick"] + 40
    events = []
    while (snapshot := driver.until("snapshot"))["tick"] < due[4]:
        events += snapshot["events"]
    emitted = [each for each in events + snapshot["events"] if "data" in each]
    assert [(each["data"], each["tick"]) for each in emitted] == list(enumerate(due))

    director.send(type="kick", car="Car")
    assert driver.until("bye")["reason"] == "kicked"
    director.until("snapshot", lambda each: not car(each))
    assert refusal(server.connect(), type="join", resume=welcome["resume"])["code"] == "bad_resume"


def test_a_car_that_a_director_took_out_stays_out_when_others_come(serve):
    server = serve("--seats", 3, "--bots", 1)
    director, _, _ = enter(server, role="director")
    director.send(type="command", command="seat.leave", entityId="Car#3")
    director.until("snapshot", lambda each: not car(each, "Car#3"))
    _, _, snapshot = enter(server)
    assert car(snapshot) and not car(snapshot, "Car#3")


def test_a_spectator_gets_the_slabs_of_the_car_it_follows(serve):
    server = serve("--seats", 2, "--bots", 2)
    assert refusal(server.connect(), type="join")["code"] == "room_full"
    watcher, welcome, first = enter(server, role="spectator")
    assert welcome["follow"] == "Car" and all("#" not in slab["id"] for slab in first["slabs"])
    watcher.send(type="follow", car="Car#2")
    watcher.until("ok")
    assert all("#2" in slab["id"] for slab in watcher.until("snapshot")["slabs"])


def test_a_room_ticks_only_while_somebody_is_in_it_and_closes_when_empty(serve):
    server = serve("--grace-seconds", 0.5, "--linger-seconds", 0.5)
    time.sleep(0.2)
    assert rooms(server)["main"]["tick"] == 0
    maker, made, _ = enter(server, create={"bots": 2})
    guest, _, _ = enter(server, room=made["room"], role="spectator", create={"scene": PAD})
    listed = rooms(server)[made["room"]]
    assert [listed[key] for key in ("seats", "bots", "drivers", "spectators")] == [3, 2, 1, 1]
    maker.send(type="command", command="roadSpawner.clear")
    maker.until("ok")
    assert refusal(guest, type="command", command="roadSpawner.clear")["code"] == "forbidden"

    guest.close()
    maker.close()
    eventually(lambda: list(rooms(server)) == ["main"])
    states = {run["room"]: run["state"] for run in fetch(server, "/runs").json}
    assert states == {"main": "recording", made["room"]: "finished"}


def test_resume_takes_the_seat_over_and_closes_the_old_connection(serve):
    server = serve()
    old, first, _ = enter(server, create={"scene": PAD}, name="Ada")
    new, second, _ = enter(server, resume=first["resume"])
    assert old.until("bye")["reason"] == "replaced"
    assert (second["room"], second["car"]) == (first["room"], first["car"])
    assert second["players"][0]["name"] == "Ada"
    new.send(type="command", command="game.emit", name="still the maker")
    new.until("ok")


def test_a_driver_who_resumes_gets_the_events_that_it_missed(serve):
    server = serve()
    driver, welcome, _ = enter(server)
    director, _, _ = enter(server, role="director")
    driver.close()
    director.until("lobby", lambda each: not each["players"][0]["connected"])
    director.send(type="command", command="game.emit", name="n", data="missed")
    tick = director.until("ok")["tick"]
    director.until("snapshot", lambda each: each["tick"] > tick)
    _, _, snapshot = enter(server, resume=welcome["resume"])
    assert [each["tick"] for each in snapshot["events"] if "data" in each] == [tick]


def test_a_large_scene_reaches_each_stream_whole_and_in_order(serve):
    server = serve()
    slick = {"components": {"MeshPrimitive": {}, "SurfacePatch": {"surface": "oil"}}}
    create = {"scene": PAD | {f"Slick {n}": slick for n in range(500)}, "clock": "lockstep"}
    client = server.connect()
    for request in [{"type": "ping"}, {"type": "join", "room": "r", "create": create}]:
        client.send(request)
    client.send(type="save", standalone=True)
    _, welcome, snapshot, saved = (client.receive() for _ in range(4))
    assert "Slick 499" in json.dumps(welcome["scene"]) and len(snapshot["patches"]) == 500
    _, mirrored, state = enter(server, room="r", role="spectator", stream="mirror")
    assert mirrored["scene"] == welcome["scene"] and saved["state"] in state


def test_only_a_private_token_that_changes_on_each_use_resumes(serve):
    server = serve()
    _, first, _ = enter(server)
    _, seen, _ = enter(server, role="spectator")
    assert first["resume"][:32] not in json.dumps(seen)
    _, second, _ = enter(server, resume=first["resume"])
    assert second["resume"] != first["resume"]
    for guess in [first["resume"], "Car", "0" * 32 + ".main"]:
        assert refusal(server.connect(), type="join", resume=guess)["code"] == "bad_resume"


def test_a_lost_drivers_car_brakes_and_its_seat_is_freed_after_the_grace_period(serve):
    server = serve("--grace-seconds", 1)
    driver, welcome, _ = enter(server, create={"scene": PAD})
    watcher, _, _ = enter(server, room=welcome["room"], role="spectator", rate=60)
    driver.send(type="input", throttle=1)
    watcher.until("snapshot", lambda each: car(each)["speed"] > 2)
    driver.close()
    assert not watcher.until("lobby")["players"][0]["connected"]
    watcher.until("snapshot", lambda each: not car(each) or car(each)["speed"] == 0)
    watcher.until("snapshot", lambda each: not car(each))
    assert refusal(server.connect(), type="join", resume=welcome["resume"])["code"] == "bad_resume"
    assert enter(server, room=welcome["room"])[1]["car"] == "Car"


def test_marks_and_desyncs_are_stored_and_a_mirror_gets_a_fresh_state(serve):
    server = serve()
    client, welcome, state = enter(server, stream="mirror", name="Ada")
    assert welcome["stream"] == "mirror" and state[0] == 3
    client.send(type="mark", tick=welcome["tick"], note="<b>here</b>", id=2)
    marked = {"type": "marked", "id": 2, "run": welcome["run"], "tick": welcome["tick"], "mark": 1}
    assert client.until("marked") == marked
    client.send(type="desync", tick=welcome["tick"], state=b"what the client had")
    assert any(client.receive()[0] == 3 for _ in range(1000))
    marks = fetch(server, "/runs").json[0]["marks"]
    assert [(m["note"], m["driver"]) for m in marks] == [("<b>here</b>", "Ada"), ("desync", "Ada")]
    assert marks[1]["stateBytes"] == len(b"what the client had")
    assert metrics(server)["desyncs_total"] == 1

    _, older, snapshot = enter(server, stream="mirror", rules=0)
    assert older["stream"] == "delta" and snapshot[0] == 2


def test_requests_sent_before_the_welcome_follow_the_connection_to_its_room(serve):
    client = serve("--threads", 3).connect()
    requests = [{"type": "join", "create": {}}] + [{"type": "ping", "id": n} for n in range(300)]
    client.socket.sendall(b"".join(map(msgpack.packb, requests)))
    client.socket.shutdown(socket.SHUT_WR)
    assert [client.receive()["type"] for _ in range(2)] == ["welcome", "snapshot"]
    assert [client.until("pong")["id"] for _ in range(300)] == list(range(300))


def test_a_paused_server_gives_the_time_up_and_says_so(serve):
    server = serve()
    client, _, _ = enter(server)
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(0.5)
    server.process.send_signal(signal.SIGCONT)
    eventually(lambda: metrics(server)["dropped_ticks_total"] >= 20)
    assert client.until("snapshot")


def test_an_overloaded_server_refuses_newcomers_but_not_those_who_resume(serve):
    server = serve("--threads", 1, "--max-load", 0)
    _, welcome, _ = enter(server)
    eventually(lambda: metrics(server)["overloaded_threads"])
    assert refusal(server.connect(), type="join")["code"] == "overloaded"
    assert fetch(server, "/rooms", {}).status == 503
    assert enter(server, resume=welcome["resume"])[1]["car"] == welcome["car"]
    assert metrics(server)["overload_refusals_total"] == 2


def test_a_crowd_cannot_all_get_in_before_the_load_is_judged(serve):
    server = serve("--threads", 1, "--max-load", 0, "--seats", 100)
    crowd = [server.connect() for _ in range(100)]
    for client in crowd:
        client.send(type="join", stream="mirror")
    crowd.pop().close()
    answers = [client.receive() for client in crowd]
    assert {each.get("code", each["type"]) for each in answers} == {"welcome", "overloaded"}


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--listen", "0.0.0.0:0"], "--open"),
        (["--listen", "127.0.0.1:99999"], "65535"),
        (["--seats", 2, "--bots", 3], "bots"),
        (["--scenes", "nowhere"], "nowhere"),
        (["--secret-file", "nowhere"], "nowhere"),
        (["--keep", "soon"], "soon"),
        (["nowhere.json"], "nowhere.json"),
    ],
)
def test_bad_usage_is_named_and_leaves_no_database(words, complaint, tmp_path):
    assert complaint in camber("serve", *words, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_is_the_environments_fault(serve):
    assert "in use" in camber("serve", "--listen", serve().address, status=3).stderr


def test_a_servers_rules_are_those_of_rooms_and_batches_that_ask_for_none(serve):
    server = serve("--rules", 1)
    assert enter(server, room="old", create={})[1]["rules"] == 1
    assert enter(server, room="new", create={"rules": 2})[1]["rules"] == 2
    client = server.connect()
    client.send(type="batch.create", worlds=1)
    assert client.until("batch.created")["rules"] == 1
