"""Changes the step in a copy of the tree, and says which run of the corpus notices.

mutants.py                 the mutants below
mutants.py constants       every real constant of the step, a tenth smaller
mutants.py differential    the mutants below, against the differential check

The status is 1 if one survives. None of this is in CI, since each mutant is a build.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

import corpus
from builds import ROOT, Build

TREE = ROOT / "build/mutants"
MUTATED = Build(TREE / "build/camber")
SYSTEMS = ["bot", "car", "command", "game", "projectile", "race", "road", "sensor", "surface"]
SYSTEMS += ["traffic", "track"]
RUNS = list(corpus.runs())  # those that have lately noticed a mutant come first


class Mutant(NamedTuple):
    name: str
    old: str  # stands once in the files
    new: str
    files: str = "core/**/*.[ch]"


MUTANTS = [
    Mutant("LINE_SHARE", "LINE_SHARE 0.7", "LINE_SHARE 0.69"),
    Mutant("BACK_OUT_S", "BACK_OUT_S 1.3", "BACK_OUT_S 1.4"),
    Mutant("STRAY_M", "STRAY_M 12.0", "STRAY_M 12.5"),
    Mutant("end of an open track", "*side = car->body.along > 0 ? 1 : -1;", "*side = 1;"),
    Mutant("fast cars pass through", "(gap_before + 2 * reach) /", "(gap_before + 0 * reach) /"),
    Mutant("late start", "state->start_tick = world->state.tick;", "state->start_tick++;"),
    Mutant("resized slabs", "origin = treadmill_stretch_z(before, first)", "origin += 0"),
    Mutant("scatter past the end", "end = end > total ? total : end;", ""),
    Mutant("pool takes back the newest", "birth < oldest->", "birth > oldest->"),
    Mutant("thin trigger is jumped", "from.z * step.x) <=", "from.z * step.x) >"),
    Mutant(
        "grip retuned a tick late", "handling_stale |= part == PART_CAR_DRIVE", "handling_stale = 0"
    ),
    Mutant("repeated point's zone", "kept->zone = repeat->zone;", "(void)0;"),
    Mutant("crowded bend of a generated track", "radius *= 0.75;", "radius *= 0.7;"),
    Mutant("bot in a seat", "STYLE_RACE, .skill = 0.8", "STYLE_RACE, .skill = 0.79"),
    Mutant("event: a refusal's reason", "is a seat; use seat.leave", "is a seat"),
    Mutant(
        "event: a key's name", '(out, "along", car->body.along)', '(out, "at", car->body.along)'
    ),
    Mutant("event: a value", "NUMBER(slab.z), NUMBER(laps)", "NUMBER(slab.z), NUMBER(laps * laps)"),
    Mutant("event: one is dropped", "EMIT(world, EVENT_RACE_WAITING, ID(e));", ""),
    Mutant(
        "event: two change places",
        "EMIT(world, EVENT_POOL_RELEASE, ID(instance));\n    pool_take_back(world, instance);",
        "pool_take_back(world, instance); EMIT(world, EVENT_POOL_RELEASE, ID(instance));",
    ),
    Mutant("derived: a slab's height", "slabs->road_thickness / 2", "slabs->road_thickness"),
    Mutant("derived: a slab's yaw", "align_to_curve ? real_atan(slope)", "align_to_curve ? slope"),
    Mutant("derived: best lap", ".best_lap_seconds = own->best_lap", ".best_lap_seconds = 0"),
    Mutant("derived: ties in the standings", "other < seat);", "other > seat);"),
    Mutant(
        "derived: a hunter's kind", "return hunts ? CAMBER_ENEMY", "return !hunts ? CAMBER_ENEMY"
    ),
]


def constants() -> list[Mutant]:
    sources = (path for name in SYSTEMS for path in sorted(ROOT.glob(f"core/{name}/*.[ch]")))
    pattern = re.compile(r"#define (\w+)[ \\\n]+(\d[\d.e-]*)\b")
    return [
        Mutant(f"{path.name}: {found[1]}", found[0], f"#define {found[1]} ({found[2]} * 0.9)", file)
        for path in sources
        for file in [str(path.relative_to(ROOT))]
        for found in pattern.finditer(path.read_text())
        if not found[2].isdigit()
    ]


def make() -> None:
    subprocess.run(["make", "-s", "-C", TREE, "CFLAGS=-O1 -w"], check=True)


def copy_tree() -> None:
    shutil.rmtree(TREE, ignore_errors=True)
    for name in ("core", "proto", "replays", "server", "tools", "tests"):
        shutil.copytree(ROOT / name, TREE / name, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(ROOT / "Makefile", TREE)
    make()


def by_corpus() -> str | None:
    """The first run that notices, and by which of its three checks."""
    for name in RUNS:
        if how := corpus.departure(MUTATED, name):
            RUNS.insert(0, RUNS.pop(RUNS.index(name)))
            return f"{how.split(':')[0]} of {name}"
    return None


def by_differential() -> str | None:
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "-n", "auto", "--tb=no", "tests/differential"],
        cwd=ROOT,
        env=os.environ | {"CAMBER": str(MUTATED.program), "PYTHONPATH": "tests/e2e"},
        capture_output=True,
        text=True,
        check=False,
    )
    failed = re.search(r"FAILED \S+::(\S+)", done.stdout)
    assert failed or done.returncode == 0, done.stdout + done.stderr
    return failed[1] if failed else None


def try_mutant(mutant: Mutant, judge: Callable[[], str | None]) -> str | None:
    sources = {path: path.read_text() for path in TREE.glob(mutant.files)}
    places = [path for path, text in sources.items() for _ in range(text.count(mutant.old))]
    assert len(places) == 1, f"{mutant.name}: {mutant.old!r} stands {len(places)} times"
    [path] = places
    path.write_text(sources[path].replace(mutant.old, mutant.new))
    make()
    path.write_text(sources[path])
    return judge()


def main(mutants: list[Mutant], judge: Callable[[], str | None]) -> int:
    copy_tree()
    assert not (how := judge()), f"the tree fails as it stands: {how}"
    caught = 0
    for mutant in mutants:
        how = try_mutant(mutant, judge)
        caught += bool(how)
        print(f"{mutant.name}: {how or 'SURVIVES'}", flush=True)
    print(f"{caught} of {len(mutants)} caught")
    return 0 if caught == len(mutants) else 1


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            sys.exit(main(MUTANTS, by_corpus))
        case ["constants"]:
            sys.exit(main(constants(), by_corpus))
        case ["differential"]:
            sys.exit(main(MUTANTS, by_differential))
        case _:
            sys.exit(__doc__)
