"""The corpus holds this build to what each release computed, and leaves none of their names out."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from harness import CAMBER, ROOT, TIMEOUT, camber_lines

CORPUS = ROOT / "replays/corpus"
RUNS = sorted(CORPUS.glob("*.db"))
NAMES = [str(run.relative_to(CORPUS).with_suffix("")) for run in sorted(CORPUS.rglob("*.db"))]


def components_of(run):
    with closing(sqlite3.connect(f"file:{run}?immutable=1", uri=True)) as db:
        maps = db.execute(
            "SELECT value FROM scenes, json_tree(scenes.json) AS t WHERE t.key = 'components'"
        )
        return {name for (components,) in maps for name in json.loads(components)}


def names_of_rules_1(kind):
    lines = (ROOT / "tests/frozen/release-1/surface.jsonl").read_text().splitlines()
    promises = (json.loads(line)[0].split() for line in lines)
    return {words[1] for words in promises if words[0] == kind and words != ["event", "codes"]}


@pytest.mark.parametrize("name", NAMES)
def test_a_run_gives_the_hashes_events_and_derived_values_of_its_release(name, monkeypatch):
    monkeypatch.setenv("CAMBER", CAMBER)
    check = [sys.executable, ROOT / "tests/differential/corpus.py", "check", name]
    done = subprocess.run(check, capture_output=True, text=True, timeout=TIMEOUT, check=False)
    assert done.returncode == 0, done.stderr


def test_the_corpus_has_every_component_command_and_event_of_rules_1():
    seen = {"component": set(), "command": set(), "event": set()}
    for run in RUNS:
        seen["component"] |= components_of(run)
        for line in camber_lines("replay", "trace", run, "--every", 100):
            seen["event"] |= {event["type"] for event in line["events"]}
    for script in CORPUS.glob("*.jsonl"):
        assert script.name in (CORPUS / "runs.txt").read_text()
        lines = map(json.loads, script.read_text().splitlines())
        seen["command"] |= {line.get("command") for line in lines}
    for kind, names in seen.items():
        assert names_of_rules_1(kind), f"release 1 lists no {kind}"
        assert names_of_rules_1(kind) - names == set()


@pytest.mark.parametrize(
    ("game", "played"),
    [("karts", {"item.used", "spun", "car.landed"}), ("combat", {"kill", "hurt", "race.ranked"})],
)
def test_a_recorded_game_is_played_to_its_end(game, played):
    run = CORPUS / f"rules-2/{game}.db"
    lines = camber_lines("replay", "trace", run, "--every", 1000)
    seen = {event.get("name", event["type"]) for line in lines for event in line["events"]}
    assert played | {"race.over"} <= seen and "game.error" not in seen
