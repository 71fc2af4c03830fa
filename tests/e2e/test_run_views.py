"""What explains a recorded run over HTTP: its telemetry, damage, drivers and desyncs."""

import json
from pathlib import Path

import pytest

from harness import camber, camber_json, camber_lines
from serving import CAR, PAD, enter, eventually, fetch
from test_access import SECRET, mint
from test_run_routes import alter, record

SLICK = {"SurfacePatch": {"surface": "oil", "radius": 3}, "MeshPrimitive": {"position": [0, 0, 10]}}
VARS = {"ammo": 3, "item": "none", "wheels": [1, 2]}
SCENE = {
    "Car": CAR | {"components": {"CarDrive": {}, "Vars": VARS}},
    "Slick": {"components": SLICK},
}
SCRIPT = [
    {"tick": 1, "car": "Car", "throttle": 1},
    {"tick": 150, "car": "Car", "throttle": 1, "steer": -1, "buttons": ["handbrake"]},
    {"tick": 151, "car": "Car", "throttle": 1},
    {"tick": 160, "command": "set", "entityId": "Car", "component": "Vars"}
    | {"props": {"ammo": 2, "item": "shell"}},
]


def record_script():
    Path("scene.json").write_text(json.dumps(SCENE))
    Path("script.jsonl").write_text("\n".join(map(json.dumps, SCRIPT)))
    words = ("scene.json", "--script", "script.jsonl", "--ticks", 200, "--db", "camber.db")
    return camber_json("run", *words)["run"]


def series(telemetry):
    numbers = {each["name"]: each for each in telemetry["numbers"]}
    states = {
        (each["name"], each["text"]): [i for i, on in enumerate(each["on"]) if on]
        for each in telemetry["states"]
    }
    return numbers, states


def test_telemetry_has_each_tick_of_a_short_stretch(serve):
    run = record_script()
    telemetry = fetch(serve(), f"/runs/{run}/telemetry?car=Car").json
    assert [telemetry[key] for key in ("from", "to", "every", "truncated")] == [0, 200, 1, False]
    numbers, states = series(telemetry)
    assert numbers["steer"]["low"] == [None] + [0] * 149 + [-1] + [0] * 50
    assert numbers["ammo"]["high"] == [3] * 160 + [2] * 41
    assert numbers["wheels[1]"]["low"] == [2] * 201
    assert states["buttons", "handbrake"] == [150]
    assert states["item", "shell"] == list(range(160, 201))

    cars = [line["cars"][0] for line in camber_lines("replay", "trace", "camber.db", "--run", run)]
    assert numbers["speed"]["low"] == numbers["speed"]["high"] == [car["speed"] for car in cars]
    assert numbers["grip"]["low"] == [car["handling"]["grip"] for car in cars]
    on_oil = [tick for tick, car in enumerate(cars) if abs(car["z"] - 10) <= 3]
    assert states["surface", "oil"] == on_oil != []


def test_telemetry_keeps_one_ticks_spike_in_few_samples(serve):
    run = record_script()
    telemetry = fetch(serve(), f"/runs/{run}/telemetry?car=Car&from=100&to=199&samples=4").json
    numbers, states = series(telemetry)
    assert telemetry["every"] == 25
    assert (numbers["steer"]["low"], numbers["steer"]["high"]) == ([0, 0, -1, 0], [0] * 4)
    assert states["buttons", "handbrake"] == [2]


def test_telemetry_counts_the_late_inputs_that_the_driver_was_told_of(serve):
    server = serve()
    client, welcome, _ = enter(server, create={"scene": PAD})
    client.until("snapshot", lambda each: each["tick"] > 5)
    client.send(type="input", tick=2, throttle=1)
    client.send(type="ping", roundTrip=0.08)
    late = client.until("snapshot", lambda each: each["input"]["late"])["tick"]
    client.until("snapshot", lambda each: each["tick"] > late + 62)
    client.send(type="mark")
    client.until("marked")
    numbers, _ = series(fetch(server, f"/runs/{welcome['run']}/telemetry?car=Car").json)
    assert sum(filter(None, numbers["lateInputs"]["high"])) == 1
    assert numbers["roundTripMs"]["high"][-1] == 80


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("telemetry", "car: must be given"),
        ("telemetry?car=Van", 'no seat is called "Van"'),
        ("telemetry?car=Car&samples=2001", "samples: must be"),
        ("diff", "mark: must be given"),
        ("diff?mark=1", "has no mark 1"),
    ],
)
def test_a_wrong_query_is_named(serve, query, words):
    run = record("--ticks", 10)
    refused = fetch(serve(), f"/runs/{run}/{query}")
    assert refused.status == 400 and words in refused.json["message"]


def test_telemetry_is_of_an_hour_at_most(serve):
    Path("scene.json").write_text(json.dumps(PAD))
    run = camber_json("run", "scene.json", "--ticks", 216001, "--db", "camber.db")["run"]
    server, path = serve(), f"/runs/{run}/telemetry?car=Car&samples=1"
    refused = fetch(server, path)
    assert refused.status == 400 and "216000 ticks" in refused.json["message"]
    assert fetch(server, f"{path}&from=1").json["every"] == 216001


def test_damage_is_listed_as_all_that_cannot_be_played(serve):
    run = record("--ticks", 7500)
    server = serve()
    assert fetch(server, f"/runs/{run}/damage").json == []
    alter("UPDATE chunks SET checksum = 0 WHERE run = 1 AND from_tick IN (600, 900, 7260)")
    first, last = fetch(server, f"/runs/{run}/damage").json
    assert [(each["from"], each["to"]) for each in (first, last)] == [(600, 3600), (7260, 7500)]
    assert "ticks 601 to 660 are damaged" in first["trouble"]
    assert "ticks 601 to 3599 cannot be played" in first["trouble"]
    assert "ticks 7261 to 7500 cannot be played" in last["trouble"]
    for tick, loss in ((630, first), (2000, first), (7400, last)):
        shown = camber("replay", "show", "camber.db", "--run", run, "--at", tick, status=1)
        assert loss["trouble"] in shown.stderr
    speed = series(fetch(server, f"/runs/{run}/telemetry?car=Car&samples=6").json)[0]["speed"]
    assert [each is None for each in speed["low"]] == [False, True, False, False, False, False]

    alter("DELETE FROM keyframes WHERE run = 1 AND tick = 0")
    assert fetch(server, f"/runs/{run}/damage").json[0]["from"] == 0


def test_a_desyncs_diff_is_the_verbs_and_only_its_own_player_reads_it(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET)
    server = serve("--secret-file", "secret")
    ada, bob = (mint(sub=name, room="pad", create=True) for name in ("ada", "bob"))
    create = {"scene": PAD, "seats": 2, "clock": "lockstep"}
    client, welcome, _ = enter(server, room="pad", create=create, token=ada, stream="mirror")
    enter(server, room="pad", token=bob, name="Bob")
    Path("other.json").write_text(json.dumps(PAD))
    camber("run", "other.json", "--seats", 2, "--seed", 5, "--ticks", 0, "--db", "other.db")
    camber("replay", "show", "other.db", "--at", 0, "--save", "other.state")
    client.send(type="desync", state=Path("other.state").read_bytes())
    client.send(type="mark")
    client.until("marked")

    path = f"/runs/{welcome['run']}"
    diff = fetch(server, f"{path}/diff?mark=1", Authorization=f"Bearer {ada}").json
    words = ("replay", "diff", server.db, "--run", welcome["run"], "--mark", 1)
    assert diff == camber_json(*words, status=1)
    assert {"entity": "", "field": "world.seed", "a": 0, "b": 5} in diff["differences"]
    refused = fetch(server, f"{path}/diff?mark=1", Authorization=f"Bearer {bob}")
    assert "no uploaded state" in refused.json["message"]

    drivers = fetch(server, f"{path}/drivers", Authorization=f"Bearer {bob}").json
    assert [(each["car"], each["change"], each["name"], each["account"]) for each in drivers] == [
        ("Car", "joined", None, None),
        ("Car#2", "joined", "Bob", "bob"),
    ]


def test_a_search_finds_a_run_by_any_word_that_its_reader_may_see(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET)
    server = serve("--secret-file", "secret")
    ada, bob = (mint(sub=name, room="Heat-7", create=True) for name in ("ada", "bob"))
    create = {"scene": "skidpad", "seats": 2, "label": "final"}
    client, welcome, _ = enter(server, room="Heat-7", create=create, token=ada, name="Ada L")
    enter(server, room="Heat-7", token=bob)
    client.send(type="mark", note="a 100% ghost wall")
    client.until("marked")

    def found(token, words):
        listed = fetch(server, f"/runs?search={words}", Authorization=f"Bearer {token}").json
        return [each["run"] for each in listed]

    eventually(lambda: found(bob, "skid"))
    for words in (welcome["run"][2:9], "heat-", "SKID", "fina", "da+l", "0%25+Ghost"):
        assert found(ada, words) == [welcome["run"]], words
    for words in ("Ada+skidpad", "+wall++FINAL+ada+"):
        assert found(ada, words) == [welcome["run"]], words
    assert found(ada, "ada+karts") == found(bob, "ada+ghost") == []
    assert found(ada, "%25wall") == found(bob, "ghost") == []
    assert found(ada, f"&run={welcome['run']}") == [welcome["run"]]
    assert found(ada, f"&run={welcome['run'][:-1]}") == []
