"""A game in the hands of its author: check, run, trace, hunt, shrink, rerun and --watch."""

import json
import os
from pathlib import Path

import pytest

from harness import camber, camber_json, camber_lines
from serving import enter, eventually, fetch

SCENE = {
    "Match": {"components": {"Game": {"script": "game.js", "buttons": ["fire"]}}},
    "Car": {"tags": ["player"], "components": {"CarDrive": {}, "Vars": {"ammo": 3}}},
}

# The fourth press finds no name for the shot.
FAULTY = """\
const NAMES = ["last", "second", "first"];
on("button.pressed", ({ entityId, button }) => {
  if (button !== "fire") return;
  const car = entity(entityId);
  console.log("ammo", car.vars.ammo);
  emit("shot", { entityId, length: NAMES[car.vars.ammo - 1].length });
  car.vars.ammo -= 1;
});
"""
FIXED = FAULTY.replace("  console.log", "  if (car.vars.ammo === 0) return;\n  console.log")


def save(script, scene=SCENE):
    Path("game.json").write_text(json.dumps(scene))
    Path("game.js").write_text(script)


def press_four_times(*words, **options):
    lines = [{"tick": tick, "buttons": ["fire"] * (tick % 20 // 10)} for tick in range(10, 90, 10)]
    Path("presses.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return camber("run", "game.json", "--script", "presses.jsonl", "--ticks", 90, *words, **options)


def test_a_run_prints_the_log_and_the_error_and_fails():
    save(FAULTY)
    *logged, error = press_four_times(status=1).stderr.splitlines()
    assert logged == [f"tick {10 + 20 * i}: game.js:5: ammo {3 - i}" for i in range(4)]
    assert error.startswith("camber: tick 70: game.js:6:") and "length" in error


def test_a_failing_bot_handler_fails_the_run():
    save('bot(() => ({ buttons: ["fi" + "er"] }));')
    errors = camber("run", "game.json", "--bots", 1, "--ticks", 600, status=1).stderr.splitlines()
    assert len(errors) == 11 and "game.js:1:" in errors[0] and "fier" in errors[0]
    assert "times in all" in errors[-1]


def test_a_trace_prints_the_log_of_its_ticks_alone_and_needs_no_other_file():
    save(FAULTY)
    press_four_times("--db", "run.db", status=1)
    os.remove("game.js")
    os.remove("game.json")
    traced = camber("replay", "trace", "run.db", "--from", 30, "--to", 69)
    assert traced.stderr == "tick 30: game.js:5: ammo 2\ntick 50: game.js:5: ammo 1\n"


@pytest.mark.parametrize("start", [0, 35], ids=["whole", "clip"])
def test_a_rerun_confirms_a_fix(start):
    save(FAULTY)
    press_four_times("--db", "run.db", status=1)
    camber("replay", "export", "run.db", "--from", start, "-o", "report.db")
    rerun = ["replay", "rerun", "report.db", "--scene", "game.json", "-o"]
    assert "tick 70: game.js:6:" in camber(*rerun, "same.db", status=1).stderr
    save(FIXED)
    assert "tick 50: game.js:6: ammo 1" in camber(*rerun, "fixed.db").stderr
    assert camber_json("replay", "verify", "fixed.db")[0]["ok"]
    events = [
        each for line in camber_lines("replay", "trace", "fixed.db") for each in line["events"]
    ]
    shots = [each["tick"] for each in events if each["type"].startswith("game.")]
    assert shots == [tick for tick in (10, 30, 50) if tick > start]


def test_a_hunt_finds_the_error_and_shrinks_it_to_four_presses():
    save(FAULTY)
    words = ["game.json", "--seeds", "0..40", "--no-commands"]
    [find] = camber_json("hunt", *words, "--max-finds", 1, status=1)["finds"]
    assert find["event"] == "game.error" and "line 6," in find["note"]
    camber("replay", "shrink", find["report"], "--script", "least.jsonl")
    lines = list(map(json.loads, Path("least.jsonl").read_text().splitlines()))
    assert [line.get("buttons", []) for line in lines] == ([["fire"], []] * 4)[:7]
    camber("run", "game.json", "--script", "least.jsonl", status=1)
    save(FIXED)
    assert camber_json("hunt", *words)["finds"] == []


def test_a_hunt_looks_for_a_games_own_event():
    save(FIXED + 'on("open", () => emit("opened"));')
    words = ["hunt", "game.json", "--seeds", "0..40", "--no-commands", "--max-finds", 1, "--until"]
    [find] = camber_json(*words, "shot", "--entity", "Car", status=1)["finds"]
    assert '"name":"shot"' in find["note"] and '"entityId":"Car"' in find["note"]
    camber("replay", "shrink", find["report"], "--script", "least.jsonl")
    assert json.loads(Path("least.jsonl").read_text())["buttons"] == ["fire"]
    assert '"shto"' in camber(*words, "shto", status=2).stderr


@pytest.mark.parametrize(
    ("until", "presses"),
    [("ammo<=1", 2), ("ammo<1", 3), ("Car.ammo<3", 1), ("ammo == 0", 3), ("ammo!=3", 1)],
)
def test_a_hunt_looks_for_a_value_of_a_variable(until, presses):
    save(FIXED)
    words = ["hunt", "game.json", "--seeds", "0..40", "--no-commands", "--max-finds", 1, "--until"]
    [find] = camber_json(*words, until, status=1)["finds"]
    assert find["variable"] == until.replace(" ", "")
    camber("replay", "shrink", find["report"], "--script", "least.jsonl")
    assert Path("least.jsonl").read_text().count("fire") == presses
    assert 'nearest is "ammo"' in camber(*words, "amo<1", status=2).stderr


@pytest.mark.parametrize(
    ("until", "advice"),
    [
        ("shto", 'the nearest is "shot"'),
        ("amo", 'the nearest is "ammo"'),
        ("wave>1", 'the nearest is "Director.wave"'),
        ("health<1", '"health" is one of each pooled Raider'),
        ("Raider.health<1", '"health" is one of each pooled Raider'),
        ("ammo=1", "write ammo==1"),
        ("ammo=<1", "use <, <=, >, >=, == or !="),
        ("fire", "no type of event is called"),
    ],
)
def test_a_goal_that_cannot_be_met_is_refused_with_advice(until, advice):
    raider = {"Pool": {"name": "raider"}, "Velocity": {}, "Vars": {"health": 5}}
    more = {"Raider": {"components": raider}, "Director": {"components": {"Vars": {"wave": 1}}}}
    save(FIXED, SCENE | more)
    assert advice in camber("hunt", "game.json", "--until", until, status=2).stderr


def test_a_hunt_blames_no_script_for_what_random_commands_did():
    save('on("tick", () => entity("Post").x);', SCENE | {"Post": {"components": {"Velocity": {}}}})
    words = ["hunt", "game.json", "--seeds", "0..99"]
    assert camber_json(*words)["finds"] == []
    assert camber_json(*words, "--until", "game.error", status=1)["finds"]


@pytest.mark.parametrize(
    ("script", "kind"),
    [('on("tick", () => seats()[0].x);', "event"), ("bot(() => seats()[9].x);", "bot")],
    ids=["the last driver leaves", "a bot's handler"],
)
def test_a_hunt_finds_what_any_room_would_meet(script, kind):
    save(script)
    [find] = camber_json("hunt", "game.json", "--max-finds", 1, status=1)["finds"]
    assert find[kind] == "game.error" and f"{kind} game.error: line 1," in find["note"]
    assert camber_json("replay", "verify", find["report"])[0]["ok"]


def test_a_games_own_events_are_picked_by_name(serve):
    save(FIXED + 'on("open", () => emit("opened"));')
    press_four_times("--db", "run.db")
    events = ["replay", "events", "run.db", "--type"]
    shots = camber_lines(*events, "shot")
    assert [each["tick"] for each in shots] == [10, 30, 50]
    assert len(camber_lines(*events, "open*,button.pressed")) == 1 + 4
    assert 'the nearest is "shot"' in camber(*events, "shto", status=2).stderr
    [run] = camber_json("replay", "list", "run.db")
    server = serve("--db", "run.db")
    served = fetch(server, f"/runs/{run['run']}/events?type=shot").json
    assert served == shots


def test_a_rerun_says_that_it_has_added_to_its_file():
    save(FIXED)
    press_four_times("--db", "run.db")
    assert "added it to run.db" in camber("replay", "rerun", "run.db").stdout
    assert "added" not in camber("replay", "rerun", "run.db", "-o", "apart.db").stdout
    assert len(camber_json("replay", "list", "run.db")) == 2


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        ('name === "bell" && after(1, "ring")', 'no handler looks for the timer "ring"'),
        ('name === "sohot" && emit("shoot")', 'the script never emits "sohot"'),
        ('emit("a", { victim: data.victm })', 'the nearest known name is "victim"'),
        ('tagged("playr")', 'no entity has the tag "playr"'),
        ('race.phase === "runing"', 'the nearest known name is "running"'),
        ('entity("Mach")', 'no entity is called "Mach"'),
        (
            'seats()[0].effects.includes("stn") || command("car.effect", { name: "stun" })',
            'never gives the effect "stn"',
        ),
    ],
)
def test_a_name_of_the_games_own_that_is_used_in_vain_is_a_warning(body, doubt):
    save(f'on("game.emit", ({{ name, data }}) =>\n  {body});')
    [warning] = camber_json("check", "game.json")["warnings"]
    assert "game.js: line 2, column " in warning and doubt in warning
    assert doubt in camber("check", "game.json", "--strict", status=2).stderr


def test_standings_have_live_scores_and_a_match_goes_by_them():
    game = {"script": "game.js", "match": True, "score": "ammo"}
    scene = SCENE | {"Match": {"components": {"Game": game}}}
    save(
        """on("tick", () => {
          if (tick === 200) seats()[1].vars.ammo = 7;
          if (tick === 201) command("seat.eliminate", { entityId: "Car#2" });
          if (tick === 202) command("seat.leave", { entityId: "Car#2" });
          if (tick === 203) { seats()[0].vars.ammo = 9; finish(); }
          if (tick >= 203) seats()[0].vars.ammo = 0;
        });""",
        scene,
    )
    trace = camber_lines("run", "game.json", "--seats", 2, "--ticks", 205, "--trace")
    scores = {
        line["tick"]: [(each["id"], each.get("score")) for each in line["race"]["standings"]]
        for line in trace
    }
    assert scores[199] == [("Car", 3), ("Car#2", 3)]
    assert scores[200] == scores[202] == [("Car#2", 7), ("Car", 3)]
    assert scores[203] == scores[max(scores)] == [("Car", 9), ("Car#2", 7)]
    game["score"] = "amo"
    save("", scene)
    assert 'Match.Game.score: the seats\' Vars have no number "amo"' in (
        camber("check", "game.json", status=2).stderr
    )


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + FIXED.encode(),
        FIXED.replace("\n", "\r\n").encode(),
        FIXED.replace("  ", "\t").encode(),
        FIXED.encode("utf-16"),
    ],
    ids=["bom", "crlf", "tabs", "utf-16"],
)
def test_a_script_gives_the_same_run_however_it_was_saved(saved):
    save(FIXED)
    clean = press_four_times("--trace")
    Path("game.js").write_bytes(saved)
    other = press_four_times("--trace")
    assert (other.stdout, other.stderr) == (clean.stdout, clean.stderr)


def source_of(welcome):
    return welcome["scene"]["Match"]["components"]["Game"]["source"]


def test_a_save_restarts_the_room_and_a_broken_one_leaves_it(serve):
    save(FAULTY)
    server = serve("game.json", "--watch")
    client, first, _ = enter(server)
    Path("game.js").write_text(FAULTY.replace("button.pressed", "button.presed"))
    eventually(lambda: "game.js: line 2" in server.log and "button.pressed" in server.log)
    assert fetch(server, "/rooms/main").json["run"] == first["run"]

    Path("saving").write_text(FIXED)
    os.replace("saving", "game.js")
    second = client.until("welcome", limit=100_000)
    assert source_of(second) == FIXED and second["run"] != first["run"]
    assert second["car"] == first["car"] and second["tick"] <= 1
    assert "game.js has changed" in server.log and "game.json has changed" not in server.log

    save(FIXED, SCENE | {"Rules": {"components": {"Rules": {"tickRate": 30}}}})
    assert client.until("welcome", limit=100_000)["tickRate"] == 30
    client.until("snapshot", lambda each: each["tick"] > 5)
    server.stop()
    assert all(run["ok"] for run in camber_json("replay", "verify", server.db))


def test_a_server_logs_what_its_own_script_prints_within_a_bound(serve):
    save('on("open", () => { for (let i = 0; i < 500; i++) console.log("line", i) });')
    server = serve("game.json")
    enter(server)
    eventually(lambda: "the rest are left out" in server.log)
    assert "room main: tick 1: game.js:1: line 0" in server.log
    assert server.log.count("game.js:1: line") == 100


def test_a_save_reaches_a_room_that_nobody_is_in(serve):
    save(FAULTY)
    server = serve("game.json", "--watch")
    run = fetch(server, "/rooms/main").json["run"]
    save(FIXED)
    eventually(lambda: fetch(server, "/rooms/main").json["run"] != run)
    assert source_of(server.connect().join()) == FIXED


def test_a_save_drops_the_commands_that_waited_for_the_old_run(serve):
    save(FAULTY, SCENE | {"Race": {"components": {"Race": {}}}})
    server = serve("game.json", "--watch")
    run = fetch(server, "/rooms/main").json["run"]
    save(FAULTY)
    eventually(lambda: fetch(server, "/rooms/main").json["run"] != run)
    _, welcome, _ = enter(server)
    server.stop()
    events = camber("replay", "trace", server.db, "--run", welcome["run"]).stdout
    assert "seat.taken" in events and "command.refused" not in events


@pytest.mark.parametrize("leaver", ["Car", "Car#2"])
def test_in_combat_a_knocked_out_player_keeps_its_score_whoever_leaves(leaver):
    score = {"component": "Vars", "props": {"score": 5000}}
    lines = [
        {"tick": 200, "command": "set", "entityId": "Car", **score},
        {"tick": 201, "command": "seat.eliminate", "entityId": "Car"},
        {"tick": 202, "command": "seat.leave", "entityId": leaver},
        {"tick": 203, "command": "game.emit", "name": "time"},
    ]
    Path("fall.jsonl").write_text("\n".join(map(json.dumps, lines)))
    last = camber_lines("run", "combat", "--seats", 2, "--script", "fall.jsonl", "--trace")[-1]
    winner = last["race"]["standings"][0]
    assert (winner["id"], winner.get("score")) == ("Car", 5000)


def test_a_bundled_scene_cannot_be_watched():
    assert "bundled" in camber("serve", "karts", "--watch", status=2).stderr
