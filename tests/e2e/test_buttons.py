"""Buttons through each way in: scripts, recordings, rooms on real sockets, batches and hunts."""

import csv
import io
import json
import struct
from pathlib import Path

import msgpack
import pytest

from harness import camber, camber_json, camber_lines
from serving import CAR, enter, refusal

GAME = {"Car": CAR, "Match": {"components": {"Game": {"buttons": ["fire", "jump"]}}}}
FIRE, JUMP = 4, 8


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(json.dumps(GAME))


def run(*lines, words=(), **options):
    Path("script.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return camber("run", "game.json", "--script", "script.jsonl", "--ticks", 9, *words, **options)


def changes(events):
    """Such as "+fire -fire"."""
    signs = {"button.pressed": "+", "button.released": "-"}
    return " ".join(signs[each["type"]] + each["button"] for each in events if "button" in each)


def hear_until_jump(client):
    """Holds `jump` as a last word, and gives what the world had before it."""
    client.send([1, 0, 0, 0, 0, JUMP])
    events = []
    while "+jump" not in changes(events):
        events += client.until("snapshot")["events"]
    last = events[-1]["tick"]
    while (snapshot := client.until("snapshot"))["tick"] < last + 30:  # for any that still wait
        events += snapshot["events"]
    return changes(each for each in events + snapshot["events"] if each.get("button") != "jump")


def burst(client, *inputs):
    client.socket.sendall(b"".join(msgpack.packb([1, tick, 0, 0, 0, m]) for tick, m in inputs))


def test_a_script_holds_buttons_and_its_recording_shows_them():
    held = {"tick": 3, "buttons": ["fire", "handbrake"]}
    run(held, {"tick": 5, "throttle": 1}, words=["--db", "a.db"])
    camber("replay", "verify", "a.db")
    trace = camber_lines("replay", "trace", "a.db", "--from", 2, "--to", 5, "--inputs")
    both = ["handbrake", "fire"]
    assert [line["inputs"][0]["buttons"] for line in trace] == [[], both, both, []]
    assert changes(trace[1]["events"]) == "+handbrake +fire"
    assert changes(trace[3]["events"]) == "-handbrake -fire"
    table = camber("replay", "trace", "a.db", "--from", 2, "--to", 3, "--inputs", "--csv").stdout
    assert [row["buttons"] for row in csv.DictReader(io.StringIO(table))] == ["", "handbrake fire"]
    camber("replay", "plot", "a.db", "-o", "a.svg")
    assert "Car pressed fire at tick 3" in Path("a.svg").read_text()

    run(held | {"buttons": ["handbrake"]}, words=["--db", "b.db"])
    assert camber_json("replay", "diff", "a.db", "b.db", status=1)["frame"] == [
        {"entity": "Car", "field": "input.buttons", "a": both, "b": ["handbrake"]}
    ]


def test_a_wrong_button_in_a_script_is_named_with_the_nearest():
    said = run({"tick": 1, "buttons": ["fire", "jmup"]}, status=2).stderr
    assert 'line 1: buttons[1]: unknown button "jmup"; the nearest known name is "jump"' in said
    assert "buttons: must be a list" in run({"tick": 1, "buttons": "fire"}, status=2).stderr
    assert "buttons: unknown key" in run({"tick": 1, "buttons": 7}, words=["--rules", 1]).stderr


def test_a_hunt_presses_buttons_and_shrink_keeps_the_one_that_matters():
    camber("hunt", "game.json", "--until", "car.reset", "--no-commands", "-o", "found", status=1)
    report = next(Path("found").glob("*.db"))
    camber("replay", "shrink", report, "--until", "car.reset", "--script", "small.jsonl")
    [line] = map(json.loads, Path("small.jsonl").read_text().splitlines())
    assert (line["tick"], line["throttle"], line["buttons"]) == (1, 0, ["rescue"])


def test_a_lockstep_room_takes_names_and_masks(serve):
    client, welcome, _ = enter(serve(), create={"scene": GAME, "clock": "lockstep"})
    assert welcome["buttons"] == ["handbrake", "rescue", "fire", "jump"]

    def step(message):
        client.send(message)
        return changes(client.until("snapshot")["events"])

    assert step({"type": "input", "buttons": ["fire"], "ticks": 5}) == "+fire"
    client.send(type="save")
    state = client.until("saved")["state"]
    assert step([1, 0, 0, 0, 0, JUMP]) == "-fire +jump"
    assert step([1, 0, 0, 0, 0]) == "-jump"
    assert step({"type": "restore", "state": state}) == ""
    assert step([1, 0, 0, 0, 0, FIRE]) == ""
    assert step({"type": "reset", "commands": [{"command": "game.emit", "name": "go"}]}) == ""
    assert step([1, 0, 0, 0, 0, FIRE]) == "+fire"

    assert (
        'nearest known name is "fire"' in refusal(client, type="input", buttons=["fir"])["message"]
    )
    assert "at most 15, since the room has 4" in refusal(client, [1, 0, 0, 0, 0, 16])["message"]


def test_a_room_of_rules_1_has_no_buttons(serve):
    client, welcome, _ = enter(
        serve(), create={"scene": "skidpad", "clock": "lockstep", "rules": 1}
    )
    assert "buttons" not in welcome
    assert "got 6 items" in refusal(client, [1, 0, 0, 0, 0, 1])["message"]
    client.send(type="input", buttons=["rescue"])
    assert changes(client.until("snapshot")["events"]) == ""


@pytest.mark.parametrize(
    ("inputs", "presses"),
    [
        pytest.param([(0, FIRE), (0, 0)], 1, id="shorter than a tick"),
        pytest.param([(0, FIRE), (0, 0)] * 3, 3, id="three in a tick"),
        pytest.param([(1, FIRE), (2, 0), (3, FIRE), (4, 0)], 2, id="late"),
        pytest.param([(1, FIRE), (2, 0)] * 3, 1, id="late and repeated"),
    ],
)
def test_a_press_is_neither_lost_nor_doubled(serve, inputs, presses):
    client, _, _ = enter(serve(), create={"scene": GAME})
    client.until("snapshot", lambda each: each["tick"] > 5)
    burst(client, *inputs)
    assert hear_until_jump(client) == " ".join(["+fire -fire"] * presses)


def test_a_crowd_loses_no_press(serve):
    server = serve("--threads", 1, "--max-load", 1)
    client, welcome, _ = enter(server, create={"scene": GAME, "seats": 40})
    crowd = [enter(server, room=welcome["room"], rate=0.1)[0] for _ in range(39)]
    for mask in (FIRE, 0, FIRE):
        for each in crowd:
            burst(each, (0, mask))
    events = []
    while changes(events).count("fire") < 3 * len(crowd):
        events += client.until("snapshot")["events"]
    assert changes(events).count("+fire") == 2 * len(crowd)
    assert hear_until_jump(client) == ""


def test_a_retraction_keeps_the_presses(serve):
    client, _, first = enter(serve(), create={"scene": GAME})
    burst(client, (first["tick"] + 500, FIRE), (first["tick"] + 501, 0))
    client.send(type="ping", retract=1)
    assert hear_until_jump(client) == "+fire -fire"


def test_a_resume_keeps_the_presses_that_wait(serve):
    server = serve()
    client, welcome, first = enter(server, create={"scene": GAME})
    burst(client, (first["tick"] + 500, FIRE), (first["tick"] + 501, 0))
    client.send(type="ping")
    client.until("pong")
    client = server.connect()
    client.join(resume=welcome["resume"])
    assert hear_until_jump(client) == "+fire -fire"


def test_a_button_that_is_held_through_a_resume_is_one_press(serve):
    server = serve()
    client, welcome, _ = enter(server, create={"scene": GAME})
    watcher, _, _ = enter(server, room=welcome["room"], role="spectator")
    burst(client, (0, FIRE), (0, 0), (0, FIRE))
    client.send(type="ping")
    client.until("pong")
    client.close()
    events = []
    while (message := watcher.receive())["type"] != "lobby" or message["players"][0]["connected"]:
        events += message.get("events", [])

    client, welcome, _ = enter(server, resume=welcome["resume"])
    assert welcome["buttonChanges"] == [0, 0, 3, 0]
    burst(client, (0, FIRE))
    while (snapshot := watcher.until("snapshot"))["tick"] < welcome["tick"] + 30:
        events += snapshot["events"]
    assert changes(events + snapshot["events"]) == "+fire -fire +fire"


def test_a_batch_takes_a_number_for_each_button_that_it_names(serve):
    client = serve().connect()
    create = {"type": "batch.create", "scene": GAME, "worlds": 2, "terminateOn": ["car.reset"]}
    assert "buttons[0]: unknown button" in refusal(client, create | {"buttons": ["x"]})["message"]
    assert "given twice" in refusal(client, create | {"buttons": ["fire"] * 2})["message"]
    client.send(create | {"buttons": ["fire", "rescue"]})
    client.until("batch.created")
    assert "shape (2, 1, 5)" in refusal(client, type="batch.step", actions=bytes(24))["message"]
    client.send(type="batch.step", actions=struct.pack("<10f", 0, 0, 0, 1, -1, 0, 0, 0, 0, 0.5))
    assert client.until("batch.stepped")["terminated"] == bytes([0, 1])
