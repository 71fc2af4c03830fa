"""Rooms that play a recording: `create: {replay}` and `camber replay serve`."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from delta_reader import DeltaReader
from harness import camber, camber_json, camber_lines
from serving import PAD, car, enter, eventually, fetch, metrics, refusal, rooms
from test_access import SECRET, mint

TICKS = 4000  # past the keyframe of the first minute
KEYFRAME = 3600
FASTEST = 64


def record(*words, db="runs.db", scene="highway", ticks=TICKS):
    words = ("--seats", 3, "--bots", 3, "--ticks", ticks, "--db", db, *words)
    return camber_json("run", scene, *words)["run"]


def trace(*words):
    return {line["tick"]: line for line in camber_lines("replay", "trace", "runs.db", *words)}


def alter(statement):
    with closing(sqlite3.connect("runs.db")) as connection:
        connection.executescript(statement)


def control(client, **fields):
    """Returns the answer, and the snapshot that follows it."""
    client.send(type="playback", id="asked", **fields)
    answer = client.until("playback", lambda message: message.get("id") == "asked")
    while isinstance(message := client.receive(), dict) and message["type"] != "snapshot":
        assert message["type"] != "error", message
    return answer, message


def play_to_the_end(client, **fields):
    """Returns all that comes between the answer and the pause at the end."""
    messages = [control(client, paused=False, speed=FASTEST, **fields)[1]]
    while not (isinstance(message := client.receive(), dict) and message.get("paused")):
        messages.append(message)
    return [*messages, message, client.receive()]


def of_type(kind, messages):
    return [each for each in messages if isinstance(each, dict) and each["type"] == kind]


@pytest.fixture
def show(serve):
    return lambda *words: serve("runs.db", *words, verb="replay serve")


def test_an_ordinary_client_sees_every_event_and_the_recorded_hashes(show):
    run = record(ticks=900)
    before = Path("runs.db").read_bytes()
    server = show()
    client, welcome, first = enter(server)
    assert (welcome["role"], welcome["clock"], welcome["car"]) == ("spectator", "playback", None)
    assert welcome["playback"] == {
        "run": run,
        "from": 0,
        "to": 900,
        "paused": False,
        "speed": 1,
        "marks": [],
        "gaps": [],
    }
    assert [player["bot"] for player in welcome["players"]] == [True] * 3
    assert first["tick"] == 0 and client.until("snapshot")["tick"] > 0

    snapshots = of_type("snapshot", play_to_the_end(client, seek=0))
    expected = trace()
    assert snapshots[-1]["tick"] == 900
    for snapshot in snapshots:
        assert snapshot["cars"] == expected[snapshot["tick"]]["cars"]
        assert snapshot["hash"] == expected[snapshot["tick"]]["hash"]

    def shared(lines):
        events = (event for line in lines for event in line["events"])
        return [event for event in events if not event["type"].startswith("roadTreadmill")]

    assert shared(snapshots) == shared(expected.values()) != []
    assert server.stop() == 0
    assert Path("runs.db").read_bytes() == before
    assert [path.name for path in Path().glob("*.db*")] == ["runs.db"]


def test_seeks_and_steps_go_both_ways_and_everyone_is_told(show):
    record()
    expected = trace("--from", 3590, "--to", 3910) | trace("--to", 10)
    server = show()
    client, other = enter(server)[0], enter(server)[0]
    for request, tick in [
        ({"seek": 3601, "paused": True}, 3601),
        ({"step": -2}, 3599),
        ({"step": 1}, 3600),
        ({"step": 300}, 3900),
        ({"seek": 5, "step": 2}, 7),
        ({"speed": 2}, 7),
        ({"step": -99}, 0),
    ]:
        answer, snapshot = control(client, **request)
        assert (answer["tick"], answer["paused"]) == (tick, True)
        assert (snapshot["tick"], snapshot["hash"]) == (tick, expected[tick]["hash"])
        del answer["id"]
        assert other.until("playback") == answer
    assert control(client, seek=TICKS - 1, step=50)[0]["tick"] == TICKS


def test_a_seek_brings_the_events_of_its_tick_and_the_scene_as_it_stood(show):
    retune = {"command": "set", "entityId": "Car", "component": "CarDrive", "props": {"grip": 0.5}}
    Path("script").write_text(json.dumps({"tick": 100} | retune))
    record("--script", "script", ticks=200)
    client = enter(show())[0]
    control(client, seek=50, paused=True)
    for tick, retuned in [(100, True), (99, False)]:
        client.send(type="playback", seek=tick)
        assert ('"grip": 0.5,' in json.dumps(client.until("welcome")["scene"])) == retuned
        events = client.until("snapshot")["events"]
        assert ("component.changed" in [event["type"] for event in events]) == retuned
    client.send(type="playback", seek=20)
    assert [client.receive()["type"] for _ in range(2)] == ["playback", "snapshot"]


def test_the_compact_streams_start_again_at_a_seek(show):
    record(ticks=600)
    expected = trace()
    server = show()
    reader = DeltaReader()
    client = server.connect()
    client.join(stream="delta")
    client.send(type="playback", seek=400, speed=FASTEST)
    ticks = []
    while ticks[-1:] != [600]:
        if isinstance(message := client.receive(), list):
            seen = reader.read(message)
            ticks.append(seen["tick"])
            assert car(seen)["z"] == pytest.approx(car(expected[seen["tick"]])["z"], abs=0.02)
    assert 400 in ticks

    client = server.connect()
    client.join(stream="mirror")
    opening = client.receive()
    for request, tick in [({"seek": 30}, 30), ({"step": 3}, 33)]:
        message = control(client, **request)[1]
        assert message[2] == int(expected[tick]["hash"][8:], 16)
        assert (message[0] == opening[0]) == ("seek" in request)


def test_wrong_requests_change_nothing(show):
    record(ticks=100)
    server = show()
    client = enter(server)[0]
    control(client, seek=10, paused=True)
    for request, code, words in [
        ({"type": "playback", "seek": 101, "paused": False}, "invalid", "ticks 0 to 100"),
        ({"type": "playback", "speed": 0}, "invalid", "speed"),
        ({"type": "playback", "step": 0.5}, "invalid", "step"),
        ({"type": "takeover", "car": "Bus"}, "not_found", "Bus"),
        ({"type": "command", "command": "roadSpawner.clear"}, "not_now", "recording"),
        ({"type": "input", "throttle": 1}, "forbidden", "drivers"),
    ]:
        error = refusal(client, request)
        assert error["code"] == code and words in error["message"]
    assert control(client)[0]["tick"] == 10
    stranger = server.connect()
    assert refusal(stranger, type="join", create={"replay": "none"})["code"] == "not_found"
    assert refusal(stranger, type="join", create={"replay": 7})["code"] == "invalid"
    assert "playback room" in refusal(stranger, type="playback")["message"]
    assert "being read" in camber("replay", "serve", "runs.db", "--db", "runs.db", status=2).stderr
    words = ("runs.db", "--listen", "127.0.0.1:0", "--db", "nowhere/new.db")
    assert "--no-record" in camber("replay", "serve", *words, status=3).stderr


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (
            f"""DELETE FROM chunks WHERE from_tick BETWEEN 120 AND {KEYFRAME - 1};
                INSERT INTO gaps VALUES (1, 120, {KEYFRAME})""",
            "has a gap",
        ),
        ("UPDATE chunks SET checksum = 0 WHERE from_tick = 120", "ticks 121 to 180"),
    ],
)
def test_gaps_and_damage_are_told_of_and_passed_over(show, statement, words):
    run = record()
    expected = trace("--from", KEYFRAME)
    alter(statement)
    server = show()
    client = enter(server, rate=60)[0]
    messages = play_to_the_end(client, seek=0)
    [notice] = [each for each in of_type("playback", messages) if "trouble" in each]
    assert notice["tick"] == KEYFRAME and words in notice["trouble"]
    ticks = [snapshot["tick"] for snapshot in of_type("snapshot", messages)]
    assert ticks == sorted(ticks) and not any(120 < tick < KEYFRAME for tick in ticks)
    assert messages[-1]["hash"] == expected[TICKS]["hash"]

    answer, snapshot = control(client, seek=150)
    assert snapshot["hash"] == expected[KEYFRAME]["hash"] and words in answer["trouble"]
    assert "trouble" not in control(client, seek=100)[0]
    events = fetch(server, f"/runs/{run}/events").json
    assert {event["tick"] > 120 for event in events} == {False, True}


def test_playing_stops_at_damage_that_nothing_follows(show):
    record(ticks=300)
    alter("UPDATE chunks SET checksum = 0 WHERE from_tick = 120")
    client = enter(show())[0]
    for answer in (play_to_the_end(client, seek=0)[-2], control(client, seek=299, paused=False)[0]):
        assert (answer["tick"], answer["paused"]) == (120, True) and "damaged" in answer["trouble"]
    alter("DELETE FROM keyframes")
    assert "keyframe at tick 0" in camber("replay", "serve", "runs.db", status=1).stderr


@pytest.mark.parametrize(("scene", "tick"), [("highway", 0), ("highway", 700), ("circuit", 700)])
def test_a_takeover_drives_on_from_that_very_state_in_a_run_of_its_own(show, scene, tick):
    parent = record(scene=scene, ticks=900)
    server = show()
    other, client = enter(server)[0], enter(server, name="tester", rate=60)[0]
    control(client, seek=tick, paused=True)
    seats = [player["car"] for player in enter(server)[1]["players"]]
    client.send(type="takeover", car=seats[1], id=9)
    client.send(type="input", brake=1)
    welcome = client.until("welcome")
    assert (welcome["id"], welcome["car"], welcome["tick"]) == (9, seats[1], tick + 1)
    assert welcome["clock"] == "realtime" and "playback" not in welcome
    assert [player["bot"] for player in welcome["players"]] == [True, False, True]
    last = client.until("snapshot", lambda snapshot: snapshot["tick"] > tick + 30)
    assert car(last, seats[1])["speed"] < car(last, seats[0])["speed"]
    assert control(other)[0]["tick"] == tick
    assert [run["run"] for run in fetch(server, "/runs").json] == [parent, welcome["run"]]
    assert server.stop() == 0

    [child] = camber_json("replay", "list", "takeovers.db")
    assert (child["parent"], child["parentTick"], child["from"]) == (parent, tick, tick)
    assert "tester" in child["drivers"]
    camber("replay", "verify", "takeovers.db")
    assert camber_json("replay", "diff", "runs.db", "takeovers.db", status=1)["tick"] > tick


def test_a_server_plays_its_own_runs_to_those_who_may_read_them(serve):
    Path("secret").write_bytes(SECRET)
    server = serve("highway", "--secret-file", "secret")
    driver, live, _ = enter(server, token=mint(), name="tester")
    driver.until("snapshot", lambda snapshot: snapshot["tick"] > 10)
    driver.send(type="mark", tick=5, note="here")
    driver.until("marked")
    create = {"replay": live["run"]}

    client, welcome, _ = enter(server, token=mint(), create=create)
    [mark] = welcome["playback"]["marks"]
    assert (mark["mark"], mark["tick"], mark["note"]) == (1, 5, "here")
    assert [player["name"] for player in welcome["players"]] == ["tester"]
    assert refusal(client, type="takeover", car="Car")["code"] == "forbidden"
    stranger = server.connect()
    for join in [
        {"token": mint(sub="other"), "create": create},
        {"token": mint(sub="other"), "create": {"replay": "none"}},
        {"token": mint(sub="other", room="*"), "room": welcome["room"]},
        {"token": mint(room="match"), "room": "match", "create": create},
    ]:
        assert refusal(stranger, type="join", **join)["code"] == "forbidden"
    assert fetch(server, f"/runs/{live['run']}/events", token=mint(sub="other")).status == 403

    stranger.join(token=mint(sub="other", room="*", runs=True, create=True), room=welcome["room"])
    listing = fetch(server, f"/rooms/{welcome['room']}", token=mint())
    assert listing.json["spectators"] == 2
    stranger.send(type="takeover")
    assert stranger.until("welcome")["car"] == "Car"
    client.send(type="playback", seek=3)
    client.close()
    eventually(lambda: metrics(server)['rooms{clock="playback"}'] == 0)


def test_a_finished_showing_starts_again_for_the_next_client(show):
    record(ticks=100)
    server = show()
    client = enter(server)[0]
    control(client, seek=100)
    client.close()
    eventually(lambda: rooms(server)["main"]["tick"] == 0)
    assert not enter(server)[1]["playback"]["paused"]


def test_events_over_http_are_those_of_the_verb(show):
    run = record(ticks=1200)
    server = show()
    for query, words in [
        ("", ()),
        ("type=roadSpawner.*,surfacePatch.*", ("--type", "roadSpawner.*,surfacePatch.*")),
        ("entity=Road&from=100&to=900", ("--entity", "Road", "--from", 100, "--to", 900)),
    ]:
        events = fetch(server, f"/runs/{run}/events?{query}").json
        assert events == camber_json("replay", "events", "runs.db", *words) != []
    assert "car.contact" in fetch(server, f"/runs/{run}/events?type=car.contakt").json["message"]
    assert fetch(server, "/runs/none/events").status == 404


def test_clients_may_come_seek_take_over_and_vanish_at_any_moment(show):
    """The scene is large enough for its welcomes to be left to workers."""
    points = [{"x": 0, "y": 0, "z": z, "width": 10} for z in range(0, 6000, 5)]
    Path("long.json").write_text(
        json.dumps(PAD | {"Road": {"components": {"Track": {"points": points}}}})
    )
    run = record(scene="long.json")
    server = show()
    dice = random.Random(1)
    for _ in range(30):
        client = server.connect()
        room = dice.choice([{}, {"create": {"replay": run}}])
        client.send(type="join", stream=dice.choice(["plain", "delta", "mirror"]), **room)
        for _ in range(3):
            seek = dice.choice([None, dice.randrange(TICKS)])
            client.send(type="playback", seek=seek, step=dice.randint(-300, 300), paused=False)
        if dice.random() < 0.5:
            client.send(type="takeover")
        if (fate := dice.randrange(3)) == 0:
            client.close()
        elif fate == 1:
            client.send(type="ping")
            client.until("pong")
    client = enter(server)[0]
    assert control(client, seek=77, paused=True)[0]["tick"] == 77
    client.send(type="playback", seek=3599)
    assert server.stop() == 0
    camber("replay", "verify", "takeovers.db")


def test_a_rematch_after_a_takeover_is_a_run_from_the_start_with_no_parent(serve):
    parent = record(db="camber.db", scene="circuit", ticks=400)
    server = serve()
    client = enter(server, create={"replay": parent})[0]
    control(client, seek=300, paused=True)
    client.send(type="takeover")
    welcome = client.until("welcome")
    child = welcome["run"]
    director = enter(server, room=welcome["room"], role="director")[0]
    director.send(type="rematch")
    again = client.until("welcome")
    assert (again["tick"], again["car"], len(again["players"])) == (1, welcome["car"], 3)
    assert len(client.until("snapshot")["cars"]) == 3
    assert server.stop() == 0
    runs = {run["run"]: run for run in camber_json("replay", "list", "camber.db")}
    assert (runs[child]["parent"], runs[again["run"]]["parent"]) == (parent, None)
    camber("replay", "verify", "camber.db")
    assert camber_json("replay", "diff", "camber.db", "--run", child, status=1)["tick"] > 300


def test_following_while_paused_brings_a_snapshot_with_that_cars_slabs(show):
    record(ticks=300)
    client = enter(show())[0]
    before = control(client, seek=200, paused=True)[1]
    client.send(type="follow", car="Car#2")
    client.send(type="ping")
    ok, snapshot, pong = (client.receive() for _ in range(3))
    assert (ok["type"], snapshot["tick"], pong["type"]) == ("ok", 200, "pong")
    assert {slab["id"] for slab in snapshot["slabs"]}.isdisjoint(s["id"] for s in before["slabs"])
