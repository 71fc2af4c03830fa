"""Finding faults that were planted in a build's step (tests/faulty/step.c), and the corpus."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import CAMBER, ROOT, TIMEOUT, camber, camber_json

FAULTY = Path(CAMBER + "-faulty")
CORPUS = ROOT / "replays/corpus"
SCENES = sorted(path.stem for path in (ROOT / "server/scenes").glob("*.json"))

planted = pytest.mark.skipif(
    not FAULTY.exists() and not os.environ.get("CI"), reason=f"make {FAULTY} first"
)


def faulty(fault, *words, status=0):
    command = [str(FAULTY), *map(str, words), "--json"]
    done = subprocess.run(
        command, env=os.environ | fault, capture_output=True, timeout=TIMEOUT, check=False
    )
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


@planted
@pytest.mark.parametrize("tick", [1234, 3600])
def test_one_flipped_bit_is_traced_to_its_tick_and_field(tick):
    fault = {"FLIP_AT": str(tick)}
    camber("run", "highway", "--bots", 4, "--ticks", 3700, "--db", "runs.db")
    [verdict] = faulty(fault, "replay", "verify", "runs.db", status=1)
    assert (verdict["ok"], verdict["verdict"], verdict["divergedAt"]) == (False, "diverged", tick)

    camber("replay", "show", "runs.db", "--at", tick, "--save", "good.state")
    faulty(fault, "replay", "show", "runs.db", "--at", tick, "--save", "bad.state")
    found = camber_json("replay", "diff", "good.state", "bad.state", status=1)
    [difference] = found["differences"]
    assert (found["tick"], difference["entity"]) == (tick, "Car")
    assert difference["field"].endswith(".x")
    assert 0 < abs(difference["a"] - difference["b"]) < 1e-12


@planted
def test_a_build_that_diverges_exports_what_was_recorded():
    camber("run", "highway", "--bots", 2, "--ticks", 500, "--db", "runs.db")
    span = ("--from", 200, "--to", 310, "-o", "clip.db")
    clip = faulty({"FLIP_AT": "200"}, "replay", "export", "runs.db", *span)
    assert clip["from"] == 0 and clip["to"] >= 310
    camber("replay", "verify", "clip.db")


@planted
def test_diff_of_two_builds_recordings_names_the_tick():
    words = ("run", "highway", "--bots", 1, "--ticks", 100, "--db")
    camber(*words, "good.db")
    faulty({"FLIP_AT": "77"}, *words, "bad.db")
    assert camber_json("replay", "diff", "good.db", "bad.db", status=1)["tick"] == 77


@planted
def test_a_playback_room_says_where_this_build_diverges(serve):
    faulty({"FLIP_AT": "77"}, "run", "highway", "--bots", 1, "--ticks", 100, "--db", "bad.db")
    client = serve("bad.db", verb="replay serve").connect()
    client.join()
    for request in ({"seek": 0, "speed": 64, "paused": False}, {"seek": 90, "paused": True}):
        client.send(type="playback", **request)
        notice = client.until("playback", lambda message: "trouble" in message)
        assert "from tick 77 on" in notice["trouble"]


@planted
def test_hunt_finds_a_broken_invariant_and_shrink_leaves_a_few_changes():
    fault = {"SLIP": "1"}
    words = ("highway", "--seeds", "0..200", "--seats", 3, "--ticks", 300, "--max-finds", 1)
    [find] = faulty(fault, "hunt", *words, status=1)["finds"]
    assert find["invariant"] == "handling"
    small = faulty(fault, "replay", "shrink", find["report"], "-o", "small.db")
    assert (small["invariant"], small["drivers"], small["minimal"]) == ("handling", 1, True)
    assert small["inputChanges"] + small["commands"] <= 3 < small["before"]["inputChanges"]
    assert "unbroken" in camber("replay", "shrink", "small.db", status=2).stderr


@planted
@pytest.mark.parametrize("invariant", ["momentum", "energy", "overlap"])
def test_hunt_finds_contact_that_breaks_a_law(invariant):
    words = ("highway", "--seeds", "0..200", "--seats", 8, "--no-commands", "--max-finds", 1)
    [find] = faulty({"BREAK": invariant}, "hunt", *words, status=1)["finds"]
    assert find["invariant"] == invariant


@pytest.mark.parametrize("scene", SCENES)
def test_a_short_hunt_finds_nothing(scene):
    assert camber_json("hunt", scene, "--seeds", "0..19") == {
        "seeds": 20,
        "ticks": 24000,
        "finds": [],
    }


def test_the_corpus_replays_exactly():
    lines = (CORPUS / "runs.txt").read_text().splitlines()
    names = [line.split()[0] for line in lines if line and not line.startswith("#")]
    assert sorted(names) == sorted(path.stem for path in CORPUS.glob("*.db")) != []
    for name in names:
        [verdict] = camber_json("replay", "verify", CORPUS / f"{name}.db")
        assert verdict["ok"] and verdict["ticks"] > 0
