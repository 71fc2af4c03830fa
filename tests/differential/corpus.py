"""Holds a build to the corpus. It needs no build of release 1, except to record.

corpus.py check NAME...   prints how the build that $CAMBER names departs from these runs
corpus.py record          records and pins each run of a runs.txt that has no file

A run is never recorded again: that every later build replays it is the whole point. A change to
what a step computes needs new rules instead.
"""

import hashlib
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from builds import CURRENT, RELEASE_1, ROOT, SENSORS, Build
from difference import exact_lines

FOLDER = ROOT / "replays/corpus"
EVERY = 13  # ticks between snapshots; a prime keeps step with no period of the simulation

Keys = dict[str, set[str]]  # from a place in a snapshot, such as "race.standings", to its keys


class Shelf(NamedTuple):
    """The runs of one set of rules."""

    rules: int
    folder: Path
    recorder: Build
    sensors: list[str] | bool


SHELVES = [Shelf(1, FOLDER, RELEASE_1, SENSORS), Shelf(2, FOLDER / "rules-2", CURRENT, True)]


class Run(NamedTuple):
    shelf: Shelf
    name: str
    first_tick: str  # that is kept
    words: list[str]  # of `camber run`

    @property
    def recording(self) -> Path:
        return self.shelf.folder / f"{self.name}.db"

    def trace(self, build: Build) -> list[Any]:
        return exact_lines(build.trace(self.recording, EVERY, sensors=self.shelf.sensors))


def runs() -> dict[str, Run]:
    """By their paths in the corpus, such as "highway" and "rules-2/karts"."""
    return {
        str((shelf.folder / name).relative_to(FOLDER)): Run(shelf, name, first_tick, words)
        for shelf in SHELVES
        for line in (shelf.folder / "runs.txt").read_text().splitlines()
        if line and not line.startswith("#")
        for name, first_tick, *words in [line.split()]
    }


def place_of(item: Any, place: str) -> str:
    """Each type of event has keys of its own."""
    return f"events[{item['type']}]" if place == "events" else place


def gather_keys(value: Any, place: str, keys: Keys) -> None:
    if isinstance(value, list):
        for item in value:
            gather_keys(item, place_of(item, place), keys)
    elif isinstance(value, dict):
        keys.setdefault(place, set()).update(value)
        for key, item in value.items():
            gather_keys(item, f"{place}.{key}" if place else key, keys)


def without_later_keys(value: Any, place: str, keys: Keys) -> Any:
    if isinstance(value, list):
        return [without_later_keys(item, place_of(item, place), keys) for item in value]
    if isinstance(value, dict):
        known = sorted(keys.get(place, set()).intersection(value))
        prefix = f"{place}." if place else ""
        return {key: without_later_keys(value[key], prefix + key, keys) for key in known}
    return value


def digests_of(trace: list[Any], keys: Keys) -> dict[str, str]:
    """One for each part of the snapshots, so that a failure says where to look."""
    trace = without_later_keys(trace, "", keys)
    return {
        part: hashlib.sha256(repr([line.get(part) for line in trace]).encode()).hexdigest()[:12]
        for part in sorted({part for line in trace for part in line})
    }


def simulate(build: Build, run: Run, *more: object) -> Any:
    """A game's script may fail on purpose, which the status would tell."""
    rules = ["--rules", run.shelf.rules] if build != RELEASE_1 else []
    done = build.attempt("run", *run.words, *rules, *more, "--json", cwd=run.shelf.folder)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def record(run: Run) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        build, whole = run.shelf.recorder, Path(scratch, "whole.db")
        simulate(build, run, "--db", whole)
        build.output("replay", "export", whole, "--from", run.first_tick, "-o", run.recording)


def add_missing(shelf: Shelf) -> None:
    """What is pinned stays as it is, even if the recorder has learnt more keys since."""
    own = [run for run in runs().values() if run.shelf == shelf]
    fresh = [run for run in own if not run.recording.exists()]
    for run in fresh:
        record(run)
    traces = {run.name: run.trace(shelf.recorder) for run in fresh}
    keys, digests = pinned(shelf) if len(fresh) < len(own) else ({}, {})
    seen: Keys = {}
    gather_keys(list(traces.values()), "", seen)
    keys = seen | keys
    digests |= {name: digests_of(trace, keys) for name, trace in traces.items()}
    write_rows(shelf.folder / "pinned/keys.json", {place: sorted(keys[place]) for place in keys})
    write_rows(shelf.folder / "pinned/digests.json", digests)


def pinned(shelf: Shelf) -> tuple[Keys, dict[str, dict[str, str]]]:
    keys, digests = (
        json.loads((shelf.folder / f"pinned/{name}.json").read_text())
        for name in ("keys", "digests")
    )
    return {place: set(names) for place, names in keys.items()}, digests


def write_rows(path: Path, rows: dict[str, Any]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(rows[key])}" for key in sorted(rows))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def departure(build: Build, name: str) -> str | None:
    """The first way in which a build departs from a run, if there is one."""
    run = runs()[name]
    verified = build.attempt("replay", "verify", run.recording, "--threads", 1, "--json")
    if not verified.stdout:
        return f"verify: {verified.stderr.strip()}"
    [verdict] = json.loads(verified.stdout)
    if not verdict["ok"]:
        return f"verify: {verdict.get('error') or 'diverged at tick ' + str(verdict['divergedAt'])}"

    keys, digests = pinned(run.shelf)
    wanted, found = digests[run.name], digests_of(run.trace(build), keys)
    if parts := [part for part in wanted | found if wanted.get(part) != found.get(part)]:
        return f"trace: other {', '.join(parts)}"

    # A recording holds its track's points and its bots' inputs, so only this draws them again.
    if simulate(build, run)["hash"] != verdict["hash"]:
        return "run: the same words end in another hash"
    return None


def departures(build: Build, names: list[str]) -> dict[str, str]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda name: departure(build, name), names)
        return {name: how for name, how in zip(names, found, strict=True) if how}


def check(build: Build, names: list[str]) -> None:
    if found := departures(build, names):
        sys.exit("\n".join(f"{name}: {how}" for name, how in found.items()))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check", *names] if names:
            check(CURRENT, names)
        case ["record"]:
            for each in SHELVES:
                add_missing(each)
        case _:
            sys.exit(__doc__)
