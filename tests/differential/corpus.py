"""Holds a build to the corpus. It needs no build of release 1, except to pin.

corpus.py check NAME...   prints how the build that $CAMBER names departs from these runs
corpus.py pin             has release 1 write the digests of all runs, and its keys
"""

import hashlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from builds import CURRENT, RELEASE_1, ROOT, Build
from difference import exact_lines

FOLDER = ROOT / "replays/corpus"
KEYS, DIGESTS = FOLDER / "pinned/keys.json", FOLDER / "pinned/digests.json"
EVERY = 13  # ticks between snapshots; a prime keeps step with no period of the simulation

Keys = dict[str, set[str]]  # from a place in a snapshot, such as "race.standings", to its keys


def runs() -> dict[str, list[str]]:
    """The words that `camber run` recorded each run with."""
    lines = map(str.split, (FOLDER / "runs.txt").read_text().splitlines())
    return {words[0]: words[2:] for words in lines if words and words[0][0] != "#"}


def recording(name: str) -> Path:
    return FOLDER / f"{name}.db"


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


def pin() -> None:
    traces = {name: exact_lines(RELEASE_1.trace(recording(name), EVERY)) for name in runs()}
    keys: Keys = {}
    gather_keys(list(traces.values()), "", keys)
    write_rows(KEYS, {place: sorted(keys[place]) for place in keys})
    write_rows(DIGESTS, {name: digests_of(trace, keys) for name, trace in traces.items()})


def write_rows(path: Path, rows: dict[str, Any]) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(rows[key])}" for key in sorted(rows))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def departure(build: Build, name: str) -> str | None:
    """The first way in which a build departs from a run, if there is one."""
    verified = build.attempt("replay", "verify", recording(name), "--threads", 1, "--json")
    if not verified.stdout:
        return f"verify: {verified.stderr.strip()}"
    [verdict] = json.loads(verified.stdout)
    if not verdict["ok"]:
        return f"verify: {verdict.get('error') or 'diverged at tick ' + str(verdict['divergedAt'])}"

    keys = {place: set(names) for place, names in json.loads(KEYS.read_text()).items()}
    pinned = json.loads(DIGESTS.read_text())[name]
    found = digests_of(exact_lines(build.trace(recording(name), EVERY)), keys)
    if parts := [part for part in pinned | found if pinned.get(part) != found.get(part)]:
        return f"trace: other {', '.join(parts)}"

    # A recording holds its track's points and its bots' inputs, so only this draws them again.
    again = build.json("run", *runs()[name], "--rules", 1, cwd=FOLDER)
    if again["hash"] != verdict["hash"]:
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
        case ["pin"]:
            pin()
        case _:
            sys.exit(__doc__)
