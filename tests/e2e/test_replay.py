"""The replay verbs, on runs that `camber run` records."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import camber, camber_json, camber_lines

CAR = {"tags": ["player"], "components": {"MeshPrimitive": {}, "CarDrive": {}}}
SCENE = {
    "Car": CAR,
    "Slick": {
        "components": {
            "MeshPrimitive": {"position": [0, 0, 30]},
            "SurfacePatch": {"surface": "oil", "shape": "disc", "radius": 5},
        }
    },
    "<Wall> & co": {
        "components": {
            "MeshPrimitive": {"position": [0, 0, 70]},
            "Obstacle": {"halfWidth": 30, "halfDepth": 1},
        }
    },
}
DRIVE = [{"tick": 1, "throttle": 1}, {"tick": 100, "throttle": 1, "steer": 0.04}]


def record(db="runs.db", scene=SCENE, script=DRIVE, ticks=400):
    Path("scene.json").write_text(json.dumps(scene))
    Path("script.jsonl").write_text("".join(json.dumps(line) + "\n" for line in script))
    words = ("--script", "script.jsonl", "--ticks", ticks, "--db", db)
    return camber_json("run", "scene.json", *words)


def sql(db, statement, *values):
    with closing(sqlite3.connect(db)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def changed(entity, component, **props):
    scene = json.loads(json.dumps(SCENE))
    scene[entity]["components"][component].update(props)
    return scene


def test_list_and_verify_agree_with_the_run():
    first = record()
    second = camber_json("run", "highway", "--bots", 3, "--seed", 9, "--db", "runs.db")
    listed = camber_json("replay", "list", "runs.db")
    verdicts = camber_json("replay", "verify", "runs.db")
    for ran, row, verdict in zip([first, second], listed, verdicts, strict=True):
        for key in ("run", "ticks", "hash"):
            assert ran[key] == row[key] == verdict[key]
        assert (row["state"], verdict["ok"], verdict["divergedAt"]) == ("finished", True, None)
    assert (listed[1]["scene"], listed[1]["seed"], listed[1]["marks"]) == ("highway", 9, [])


def test_a_trace_equals_that_of_the_run_itself():
    words = ("highway", "--bots", 2, "--ticks", 200, "--seed", 4)
    camber("run", *words, "--db", "runs.db")
    for every in (1, 7):
        live = camber_lines("run", *words, "--trace", "--every", every)
        assert camber_lines("replay", "trace", "runs.db", "--every", every) == live
    live = camber_lines("run", *words, "--trace")
    assert camber_lines("replay", "trace", "runs.db", "--from", 59, "--to", 62) == live[59:63]
    assert camber_json("replay", "show", "runs.db", "--at", 133) == live[133]


def test_csv_has_the_inputs_that_the_script_gave():
    record()
    words = ("--from", 99, "--to", 100, "--inputs", "--network", "--csv")
    rows = list(csv.DictReader(camber("replay", "trace", "runs.db", *words).stdout.splitlines()))
    assert [(row["tick"], float(row["steer"])) for row in rows] == [("99", 0), ("100", 5 / 127)]
    car = camber_json("replay", "show", "runs.db", "--at", 100)["cars"][0]
    assert (float(rows[1]["z"]), float(rows[1]["grip"])) == (car["z"], car["handling"]["grip"])


def test_events_are_filtered_by_type_entity_and_tick():
    record()
    every = [e for line in camber_lines("replay", "trace", "runs.db") for e in line["events"]]
    assert camber_json("replay", "events", "runs.db") == every
    entered, exited = camber_lines("replay", "events", "runs.db", "--type", "surfacePatch.*")
    assert camber_lines("replay", "events", "runs.db", "--entity", "Slick") == [entered, exited]
    span = ("--from", exited["tick"], "--to", exited["tick"])
    assert camber_lines("replay", "events", "runs.db", *span) == [exited]
    typo = camber("replay", "events", "runs.db", "--type", "car.contcat", status=2)
    assert '"car.contact"' in typo.stderr
    assert '"Slick"' in camber("replay", "events", "runs.db", "--entity", "slick").stderr
    assert camber("replay", "events", "runs.db", "--entity", "Slick").stderr == ""
    hunt = ("hunt", "highway", "--seeds", 1, "--until", "car.contact", "--entity", "Cra")
    assert '"Car"' in camber(*hunt).stderr


def test_a_plot_is_svg_with_the_path_the_patch_and_the_contact():
    record()
    picture = ElementTree.fromstring(camber("replay", "plot", "runs.db").stdout)
    titles = [title.text or "" for title in picture.iterfind(".//{*}title")]
    assert {"Car", "Slick: oil", "<Wall> & co: obstacle"} <= set(titles)
    contact = camber_lines("replay", "events", "runs.db", "--type", "car.contact")[0]
    assert f"contact at tick {contact['tick']}: Car and <Wall> & co" in titles


def test_list_finds_a_run_by_driver_and_time():
    old, new = record()["run"], record()["run"]
    times = ("2020-03-14T09:00:00.000Z", "2020-03-14T09:30:00.000Z")
    sql("runs.db", "UPDATE runs SET started_at = ?, ended_at = ? WHERE key = 1", *times)
    sql("runs.db", "REPLACE INTO drivers VALUES (1, 'Car', 9, 0, 'joined', ?, 'u1', 0)", "Ana\x1b")

    def found(*words):
        return [row["run"] for row in camber_json("replay", "list", "runs.db", *words)]

    assert found("--driver", "ana") == found("--driver", "u1") == [old]
    assert found("--since", "2020-03-14T09:29") == found("--since", "1584178140") == [old, new]
    assert found("--since", "2020-03-14T10:31:00+01:00") == found("--since", "1h") == [new]
    assert found("--until", "2020-03-15") == [old]
    assert "Ana?" in camber("replay", "list", "runs.db").stdout
    assert "--since" in camber("replay", "list", "runs.db", "--since", "soon", status=2).stderr


def test_the_standard_room_is_small_on_disk_and_so_is_a_clip():
    minutes, drivers = 10, 8
    camber("run", "highway", "--bots", drivers, "--ticks", minutes * 3600, "--db", "runs.db")
    assert Path("runs.db").stat().st_size <= 8000 * drivers * minutes
    camber("replay", "export", "runs.db", "--from", 20007, "--to", 20607, "-o", "clip.db")
    assert Path("clip.db").stat().st_size < 32000
    assert sql("clip.db", "PRAGMA journal_mode") == [("delete",)]
    whole, clip = (
        camber_json("replay", "show", db, "--at", 20600) for db in ("runs.db", "clip.db")
    )
    assert whole == clip


def test_an_export_may_go_down_a_pipe():
    run = record()["run"]
    with Path("piped.db").open("wb") as pipe:
        camber("replay", "export", "runs.db", "--from", 7, "-o", "-", stdout=pipe)
    [verdict] = camber_json("replay", "verify", "piped.db")
    assert (verdict["run"], verdict["from"]) == (run, 7) and not Path("-").exists()


def test_diff_says_which_side_has_an_entity():
    record("a.db")
    record("b.db", scene={"Car": CAR})
    assert "Slick: only in the first" in camber("replay", "diff", "a.db", "b.db", status=1).stdout
    assert "Slick: only in the second" in camber("replay", "diff", "b.db", "a.db", status=1).stdout


def test_no_output_replaces_a_database():
    record()
    record("other.db")
    before = Path("runs.db").read_bytes()
    for source in ("runs.db", "other.db"):
        camber("replay", "export", source, "-o", "runs.db", status=2)
        camber("replay", "show", source, "--save", "./runs.db", status=2)
        camber("replay", "plot", source, "-o", "runs.db", status=2)
    assert Path("runs.db").read_bytes() == before


def test_an_export_replaces_an_export_and_no_other_database():
    record()
    record("newer.db")
    sql("newer.db", "PRAGMA user_version = 99")
    sql("foreign.db", "CREATE TABLE recipes(name)")
    camber("replay", "import", "imported.db", "runs.db")
    for name in ("newer.db", "foreign.db", "imported.db"):
        before = Path(name).read_bytes()
        assert "a database" in camber("replay", "export", "runs.db", "-o", name, status=2).stderr
        assert Path(name).read_bytes() == before
    for last in (10, 20):
        assert camber_json("replay", "export", "runs.db", "--to", last, "-o", "a.db")["to"] == last


def test_import_merges_and_prune_spares_marks():
    runs = [record("a.db")["run"], record("a.db")["run"], record("b.db", ticks=40000)["run"]]
    sql("a.db", "INSERT INTO marks(run, mark, tick) VALUES (1, 1, 5)")
    camber("replay", "import", "all.db", "a.db", "b.db", "a.db")
    assert [row["run"] for row in camber_json("replay", "verify", "all.db")] == runs
    assert camber_json("replay", "prune", "all.db", "--keep", "1d")["removed"] == []
    size = Path("all.db").stat().st_size
    for words in (("--dry-run",), ()):
        pruned = camber_json("replay", "prune", "all.db", "--keep", "1kB", *words)
        assert pruned["removed"] == runs[1:]
    assert [row["run"] for row in camber_json("replay", "verify", "all.db")] == runs[:1]
    assert Path("all.db").stat().st_size < size - 80000


def test_diff_names_the_first_tick_and_the_input_behind_it():
    record("a.db")
    record("b.db")
    assert camber_json("replay", "diff", "a.db", "b.db")["same"]
    record("b.db", script=[*DRIVE, {"tick": 150, "throttle": 1, "steer": -1}])
    found = camber_json("replay", "diff", "a.db", "b.db", status=1)
    assert found["tick"] == 150
    assert found["frame"] == [{"entity": "Car", "field": "input.steer", "a": 5 / 127, "b": -1}]
    yaws = [
        camber_json("replay", "show", db, "--at", 150)["cars"][0]["yaw"] for db in ("a.db", "b.db")
    ]
    assert yaws in [[d["a"], d["b"]] for d in found["differences"] if d["field"].endswith("yaw")]


def test_diff_compares_an_upload_with_the_run():
    record("runs.db")
    record("client.db", scene=changed("Car", "CarDrive", drag=0.25), script=DRIVE[:1])
    camber("replay", "show", "client.db", "--at", 120, "--save", "client.state")
    upload = Path("client.state").read_bytes()
    sql("runs.db", "INSERT INTO marks(run, mark, tick, state) VALUES (1, 1, 120, ?)", upload)
    found = camber_json("replay", "diff", "runs.db", "--mark", 1, status=1)
    assert (found["tick"], found["differences"][0]["entity"]) == (120, "Car")
    assert camber_json("replay", "diff", "client.state", "client.db")["same"]


@pytest.mark.parametrize("start", [0, 50])
def test_rerun_confirms_a_fix_on_a_run_and_on_a_clip(start):
    parent = record()
    camber("replay", "export", "runs.db", "--from", start, "-o", "report.db")
    assert camber_json("replay", "rerun", "report.db", "-o", "same.db")["hash"] == parent["hash"]

    fixed = changed("Slick", "SurfacePatch", enabled=False)
    Path("fixed.json").write_text(json.dumps(fixed))
    new = camber_json("replay", "rerun", "report.db", "--scene", "fixed.json")
    assert not camber_lines("replay", "events", "report.db", "--type", "surfacePatch.*")
    assert [row["parent"] for row in camber_json("replay", "list", "report.db")] == [
        None,
        parent["run"],
    ]
    assert all(verdict["ok"] for verdict in camber_json("replay", "verify", "report.db"))
    record("direct.db", scene=fixed)
    rerun, direct = (camber_json("replay", "show", db)["cars"] for db in ("report.db", "direct.db"))
    assert rerun == direct and not new["same"]


def test_rerun_refuses_a_change_that_a_clip_cannot_take():
    record()
    camber("replay", "export", "runs.db", "--from", 50, "-o", "clip.db")
    Path("fast.json").write_text(
        json.dumps(SCENE | {"Rules": {"components": {"Rules": {"tickRate": 120}}}})
    )
    assert "Rules" in camber("replay", "rerun", "clip.db", "--scene", "fast.json", status=2).stderr
    assert len(camber_json("replay", "list", "clip.db")) == 1


@pytest.mark.parametrize("flag", ["--laps", "--scale"])
def test_rerun_refuses_a_flag_that_has_no_scene_to_change(flag):
    record()
    assert "need --scene" in camber("replay", "rerun", "runs.db", flag, 2, status=2).stderr


def test_shrink_leaves_what_the_event_needs_and_run_shows_it_again():
    noise = [{"tick": tick, "throttle": 0.9, "steer": tick % 3 / 50} for tick in range(40, 300)]
    chatter = {"tick": 30, "command": "game.emit", "name": "hello"}
    record(script=[chatter, *noise], ticks=900)
    files = ("-o", "small.db", "--scene", "small.json", "--script", "small.jsonl")
    small = camber_json("replay", "shrink", "runs.db", "--until", "car.contact", *files)
    assert (small["inputChanges"], small["commands"], small["before"]["commands"]) == (1, 0, 1)
    line = {"tick": 1, "car": "Car", "throttle": 1, "brake": 0, "steer": 0, "buttons": []}
    assert json.loads(Path("small.jsonl").read_text()) == line

    words = ("--script", "small.jsonl", "--ticks", small["ticks"], "--trace")
    last = camber_lines("run", "small.json", *words)[-1]
    assert "car.contact" in [event["type"] for event in last["events"]]
    assert last == camber_json("replay", "show", "small.db")
    absent = camber("replay", "shrink", "runs.db", "--until", "race.lap", status=2)
    assert "no such event" in absent.stderr


def test_a_hunt_for_an_event_does_not_depend_on_threads():
    words = ("highway", "--seeds", "5..99", "--until", "car.contact", "--max-finds", 3)
    one, four = (
        camber_json("hunt", *words, "--threads", n, "-o", "finds", status=1) for n in (1, 4)
    )
    assert one["finds"] == four["finds"] and len(one["finds"]) == 3
    for find in one["finds"]:
        events = camber_lines("replay", "events", find["report"], "--type", "car.contact")
        assert events[0]["tick"] == find["tick"]
        assert camber_json("replay", "list", find["report"])[0]["marks"][0]["tick"] == find["tick"]
    assert len(list(Path("finds").iterdir())) == 3
