"""Builds the release after this one, and holds each of the two against the other."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import harness
import next_release
from harness import ROOT, Server, camber, camber_json
from next_release import NEXT, NOW
from promise import breaks
from surface import declarations

CAR = {"tags": ["player"], "components": {"CarDrive": {}}}
POOL = {"components": {"Pool": {"name": "cone"}, "Obstacle": {}}}


def track(**point):
    return {"components": {"Track": {"points": [{"x": 0, "z": z} | point for z in (0, 300)]}}}


def add(components):
    return {"command": "entity.add", "entityId": "New", "components": components}


# Each uses a name that only the next rules have, in a way that they would refuse or obey.
EARLY_USES = {
    "prop": ({"Car": CAR | {"components": {"CarDrive": {"ballast": 1.2}}}}, {}),
    "part": ({"Car": CAR | {"components": {"CarDrive": {}, "Cargo": {"health": 3}}}}, {}),
    "component": ({"Car": CAR, "Match": {"components": {"Season": {"mode": "arcade"}}}}, {}),
    "added prop": ({"Car": CAR}, add({"CarDrive": {"ballast": 1.2}})),
    "added part": ({"Car": CAR}, add({"Obstacle": {"center": [0, 0]}, "Cargo": {"health": 0.5}})),
    "added component": ({"Car": CAR}, add({"Season": {}})),
    "added default": ({"Car": CAR}, add({"CarDrive": {}, "Driver": {}})),
    "range": ({"Car": CAR | {"components": {"CarDrive": {}, "Driver": {"skill": 0.9}}}}, {}),
    "argument": ({"Car": CAR, "Cone": POOL}, {"command": "pool.spawn", "pool": "cone", "ahead": 9}),
    "zone": ({"Car": CAR, "Course": track(zone="mud")}, {}),
    "track point": ({"Car": CAR, "Course": track(lift=7)}, {}),
    "channel": ({"Car": CAR}, {"throttle": 1, "horn": 1}),
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    next_release.build(folder)
    return folder


@pytest.fixture
def later(tree, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        with monkeypatch.context() as patch:
            patch.setattr(harness, "CAMBER", str(tree / "build/camber"))
            return camber(*words, status=status)

    return run


@pytest.fixture
def later_server(tree, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(harness, "CAMBER", str(tree / "build/camber"))
        started = Server(tmp_path)
    yield started
    assert started.stop() == 0


def write_case(scene, *lines):
    """Returns the words that run it."""
    Path("scene.json").write_text(json.dumps(scene))
    lines = [{"tick": 1, "throttle": 1}, *({"tick": 5} | line for line in lines if line)]
    Path("script.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return ["run", "scene.json", "--script", "script.jsonl", "--ticks", 120]


def test_the_corpus_still_replays_with_the_run_that_used_mass_vars_and_game(later):
    runs = sorted((ROOT / "replays/corpus").rglob("*.db"))
    assert "later-names.db" in [run.name for run in runs]
    for run in runs:
        later("replay", "verify", run)


@pytest.mark.parametrize("rules", range(1, NEXT))
@pytest.mark.parametrize("use", EARLY_USES)
def test_a_later_name_stays_unknown_under_older_rules(later, use, rules):
    words = write_case(*EARLY_USES[use])
    now = camber(*words, "--rules", rules, "--trace")
    then = later(*words, "--rules", rules, "--trace")
    assert (then.stdout, then.stderr) == (now.stdout, now.stderr)

    camber(*words, "--rules", rules, "--db", "old.db")
    camber("replay", "export", "old.db", "--from", 50, "-o", "clip.db")
    camber("replay", "show", "old.db", "--at", 60, "--save", "old.state")
    later("replay", "verify", "old.db")
    later("replay", "verify", "clip.db")
    later("replay", "diff", "old.db", "old.state")


@pytest.mark.parametrize("use", EARLY_USES)
def test_the_next_rules_do_refuse_or_obey_each_of_those(later, use):
    scene, line = EARLY_USES[use]
    words = write_case(scene, line)
    camber(*words, "--db", "old.db")
    if later(*words, "--db", "new.db", status=None).returncode == 0:
        differences = later("replay", "diff", "old.db", "new.db", "--at", 120, status=1).stdout
        wanted = {"added part": "Cargo", "added default": "skill", "argument": "cone:0 body.z"}
        assert wanted.get(use, "Car body.") in differences


@pytest.mark.parametrize(
    "line",
    [
        {"command": "game.shout", "name": "hi"},
        {"command": "set", "entityId": "Car", "component": "CarDrive", "props": {"ballast": 80}},
        add({"MeshPrimitive": {}, "SurfacePatch": {"surface": "mud"}}),
    ],
)
def test_a_later_command_prop_or_choice_is_refused_under_older_rules_as_today(later, line):
    words = write_case({"Car": CAR}, line)
    later(*words)
    assert later(*words, "--rules", NOW, status=2).stderr == camber(*words, status=2).stderr


def test_a_new_law_moves_just_the_cars_that_have_its_part(later):
    hoverer = {
        "components": {"CarDrive": {}, "Cargo": {}, "MeshPrimitive": {"position": [9, 0, 0]}}
    }
    words = write_case({"Car": CAR, "Hoverer": hoverer, "Parked": {"components": {"Cargo": {}}}})
    car, other = json.loads(later(*words, "--trace").stdout.splitlines()[-1])["cars"]
    assert (car["y"], other["y"], other["z"]) == (0, pytest.approx(2), 0)
    assert car["z"] == json.loads(camber(*words, "--trace").stdout.splitlines()[-1])["cars"][0]["z"]


def test_a_new_channel_is_recorded_cut_and_rerun(later):
    later(*write_case({"Car": CAR}, {"horn": 0.25}, {"tick": 70, "horn": 1}), "--db", "new.db")
    later("replay", "export", "new.db", "--from", 65, "--to", 75, "-o", "clip.db")
    later("replay", "verify", "clip.db")
    trace = later("replay", "trace", "clip.db", "--from", 69, "--to", 70, "--inputs").stdout
    horns = [json.loads(line)["inputs"][0]["horn"] for line in trace.splitlines()]
    assert horns == [16384 / 65535, 1]
    assert json.loads(later("replay", "rerun", "new.db", "--json").stdout)["same"]


def test_a_new_channel_crosses_the_wire_only_under_its_rules(later_server):
    def drive(rules, stream, message):
        client = later_server.connect()
        create = {"scene": {"Car": CAR}, "clock": "lockstep", "rules": rules}
        client.join(create=create, stream=stream)
        client.receive()
        client.send(message)
        return client.receive()

    # The horn sets a speed of 1000 / ballast.
    for honk in ([1, 0, 0, 0, 0, 0, 300], {"type": "input", "horn": 1}):
        assert drive(NEXT, "plain", honk)["cars"][0]["speed"] == 1
    assert drive(NOW, "plain", {"type": "input", "horn": 1})["cars"][0]["speed"] == 0
    assert "got 7 items" in drive(NOW, "plain", [1, 0, 0, 0, 0, 0, 300])["message"]
    # An idle frame is four zero bits. 300 is the bytes 44 and 1, in a section of their own.
    assert drive(NEXT, "mirror", [1, 0, 0, 0, 0])[1] == bytes(1)
    section = (0b11 | 44 << 2) << 1 | (0b01 | 4 << 2) << 11
    frame = drive(NEXT, "mirror", [1, 0, 0, 0, 0, 0, 300])[1]
    assert frame == b"\x01\x00" * (NEXT - 1) + section.to_bytes(2, "little")


def test_all_sensors_are_those_of_the_batch_s_rules(later_server):
    def names(rules):
        client = later_server.connect()
        client.send(type="batch.create", worlds=1, rules=rules, sensors=True)
        return [sensor["name"] for sensor in client.until("batch.created")["layout"]]

    assert names(NEXT) == [*names(NOW), "pace"]


def test_this_release_replays_the_next_one_s_runs_under_old_rules(later):
    later("run", "classic", "--rules", NOW, "--ticks", 200, "--db", "old.db")
    later("replay", "export", "old.db", "--from", 100, "-o", "clip.db")
    assert camber_json("replay", "verify", "clip.db")[0]["ok"]


@pytest.mark.parametrize(
    "words",
    [
        "verify new.db",
        "show new.db --at 9",
        "trace new.db",
        "events new.db",
        "plot new.db -o new.svg",
        "export new.db --from 7 -o clip.db",
        "rerun new.db -o again.db",
        "shrink new.db --until car.contact",
        "diff new.db new.db",
        "diff new.state new.state",
        "serve new.db --listen 127.0.0.1:0",
    ],
)
def test_this_release_says_that_the_next_one_s_files_need_it(later, words):
    later(*write_case({"Car": CAR}, {"horn": 1}, add({"Cargo": {}})), "--db", "new.db")
    later("replay", "show", "new.db", "--at", 9, "--save", "new.state")
    done = camber("replay", *words.split(), status=2)
    assert f"needs a newer Camber: it has rules {NEXT}" in done.stdout + done.stderr
    assert "damaged" not in done.stdout + done.stderr


def test_this_release_lists_and_copies_the_next_one_s_runs_whole(later):
    later(*write_case({"Car": CAR}, {"horn": 1}, add({"Cargo": {}})), "--db", "new.db")
    assert camber_json("replay", "verify", "new.db", status=2)[0]["verdict"] == "newer"
    camber("replay", "export", "new.db", "-o", "copy.db")
    camber("replay", "import", "all.db", "copy.db")
    assert camber_json("replay", "list", "all.db")[0]["rules"] == NEXT
    later("replay", "verify", "all.db")


def test_grown_structs_keep_their_layout(tree):
    assert list(breaks(dict(declarations()), dict(declarations(tree)))) == []


def test_a_program_built_today_runs_on_the_next_release_s_library(tree, tmp_path):
    source = """#include <camber_files.h>
        #include <stdio.h>
        int main(void) {
            camber_load_options reading = {.rules = CAMBER_RULES};
            camber_world *world =
                camber_world_create(camber_scene_open("highway", &reading, NULL), NULL, NULL);
            camber_frame frame = {.inputs = {camber_input_of(1, 0, 0)}};
            camber_entity cars[2] = {{0}, {.id = "untouched"}};
            while (camber_world_tick(world) < 300)
                camber_world_step(world, &frame, NULL);
            camber_world_find(world, "Car", &cars[0]);
            printf("%s %a %a", cars[1].id, cars[0].z, cars[0].handling.grip);
        }"""
    subprocess.run(["make", "-s", "build/libcamber.so"], cwd=ROOT, check=True)
    includes = [f"-I{ROOT / folder}" for folder in ("core", "tools/library")]
    words = ["cc", *includes, "-xc", "-", f"-L{ROOT}/build", "-lcamber", f"-Wl,-rpath,{tmp_path}"]
    subprocess.run([*words, "-o", tmp_path / "game"], input=source, text=True, check=True)
    outputs = []
    for release in (ROOT, tree):
        shutil.copy(release / "build/libcamber.so", tmp_path / "libcamber.so.2")
        outputs.append(subprocess.check_output(tmp_path / "game", text=True))
    assert outputs[0].startswith("untouched ")
    assert outputs[1] == outputs[0]
