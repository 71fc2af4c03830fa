"""Races fields of 8 bots on circuit files, on noisy copies of them and on generated tracks, and
prints how each kind of race went. It fails unless every bot finishes with no reset."""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CAMBER = os.environ.get("CAMBER", "build/camber")
BOTS = 8
NOISE_M = 1.5
MODEL_LANE_M = 4  # a circuit that is narrower than this is a one-tenth model

Json = dict[str, Any]


def arcade(width: float, depth: float, **drive: float) -> Json:
    return {"MeshPrimitive": {"width": width, "depth": depth}, "CarDrive": drive}


CAR = arcade(1.8, 4)
KART = arcade(1.2, 1.9, maxSpeed=24, acceleration=18, steerRate=2.6, grip=1, mass=160)
TRUCK = arcade(2.5, 9, maxSpeed=22, acceleration=5, braking=10, steerRate=0.9, grip=0.4, mass=9000)
RACER = arcade(1.9, 4.6, maxSpeed=70, acceleration=16, braking=35, mass=800)
BMW: Json = {"SingleTrack": {"preset": "bmw320i"}}
F1TENTH: Json = {"SingleTrack": {"preset": "f1tenth"}}
FIELDS = {
    "arcade": [CAR],
    "bmw320i": [BMW],
    "mixed": [TRUCK, BMW, KART, CAR, RACER],
    "f1tenth": [F1TENTH],
}


def read_circuit(path: Path) -> list[list[float]]:
    """Rows of x, y, and the widths to the right and the left."""
    lines = path.read_text().splitlines()
    return [[float(cell) for cell in line.split(",")] for line in lines if line[:1] not in "#"]


def track_of(rows: list[list[float]], scale: float = 1, noise: float = 0, seed: int = 0) -> Json:
    dice = random.Random(seed)
    points = [
        {
            "x": scale * x + dice.gauss(0, noise),
            "z": -scale * y + dice.gauss(0, noise),
            "width": scale * (right + left),
            "offset": scale * (right - left) / 2,
        }
        for x, y, right, left in rows
    ]
    return {"points": points, "closed": True}


def scene_of(track: Json, cars: list[Json], laps: int = 1, rate: int = 60) -> Json:
    race = {"laps": laps, "graceSeconds": 0, "timeLimitSeconds": 3000}
    course = {"Track": track, "TrackSurface": {}, "Race": race, "Rules": {"tickRate": rate}}
    seats = {f"Car{i}": {"tags": ["player"], "components": car} for i, car in enumerate(cars)}
    return {"Course": {"components": course}, **seats}


def field_of(name: str) -> list[Json]:
    """The least skilled start in front, so that there is passing to do."""
    kinds = FIELDS[name]
    return [
        {**kinds[i % len(kinds)], "Driver": {"style": "race", "skill": i / (BOTS - 1)}}
        for i in range(BOTS)
    ]


def run(scene: Json, every: int = 600) -> list[Json]:
    """The snapshots of a race with a bot in each seat."""
    bots = str(len(scene) - 1)
    command = [CAMBER, "run", "/dev/stdin", "--bots", bots, "--trace", "--every", str(every)]
    done = subprocess.run(
        command, input=json.dumps(scene), stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def tally(snapshots: list[Json]) -> Counter[str]:
    events = Counter(event["type"] for shot in snapshots for event in shot["events"])
    order = [standing["id"] for standing in snapshots[-1]["race"]["standings"]]
    return Counter(
        races=1,
        unfinished=BOTS - events["race.finished"],
        resets=events["car.reset"],
        contacts=events["car.contact"],
        passes=sum(a > b for i, a in enumerate(order) for b in order[i + 1 :]),
    )


def races(circuits: list[Path], copies: int, seeds: int) -> Iterator[tuple[str, str, int, Json]]:
    """The name of the tracks, the field, the seed and the track."""
    full_size = ["arcade", "bmw320i", "mixed"]
    for path in circuits:
        rows = read_circuit(path)
        model = rows[0][2] + rows[0][3] < MODEL_LANE_M
        for field in full_size + ["f1tenth"] * model:
            scale = 10 if model and field != "f1tenth" else 1
            noise = NOISE_M / 10 if field == "f1tenth" else NOISE_M
            yield path.stem, field, 0, track_of(rows, scale)
            for seed in range(copies):
                yield f"{path.stem}, noisy", field, seed, track_of(rows, scale, noise, seed)
    for field in full_size:
        for seed in range(seeds):
            shape = {"seed": seed, "width": 8 + seed % 7, "hills": 2 * (seed % 5)}
            yield "generated", field, seed, {"generate": shape, "closed": seed % 4 > 0}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("circuits", nargs="*", type=Path, help="centreline files of loops")
    parser.add_argument("--copies", type=int, default=3, help="noisy copies of each circuit")
    parser.add_argument("--seeds", type=int, default=200, help="generated tracks")
    parser.add_argument("--fields", nargs="+", choices=FIELDS, default=list(FIELDS))
    parser.add_argument("--rate", type=int, default=60, help="ticks in a second")
    args = parser.parse_args()

    totals: dict[tuple[str, str], Counter[str]] = {}
    for name, field, seed, track in races(args.circuits, args.copies, args.seeds):
        if field not in args.fields:
            continue
        result = tally(run(scene_of(track, field_of(field), rate=args.rate)))
        totals.setdefault((name, field), Counter()).update(result)
        if result["unfinished"] or result["resets"]:
            print(f"{name}, {field}, seed {seed}: {dict(result)}", file=sys.stderr)
    columns = ["races", "unfinished", "resets", "contacts", "passes"]
    print("| tracks | field |", " | ".join(columns), "|")
    print("| --- " * (len(columns) + 2) + "|")
    for (name, field), total in totals.items():
        print(f"| {name} | {field} |", " | ".join(str(total[key]) for key in columns), "|")
    return any(total["unfinished"] or total["resets"] for total in totals.values())


if __name__ == "__main__":
    sys.exit(main())
