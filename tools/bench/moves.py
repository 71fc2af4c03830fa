"""moves.py SVG: makes each move of docs/cars.md under rules 1 and 2, and plots the two."""

import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from lateness_plot import label

Json = dict[str, Any]
Reading = Callable[[list[Json]], list[float]]  # from one car's states, a value for each tick

RATE = 60
COLORS = {1: "#999", 2: "#d1492e"}
COLUMNS, WIDTH, HEIGHT = 3, 290, 190  # of a panel
LEFT, RIGHT, TOP, BOTTOM = 44, 276, 34, 156


@dataclass
class Move:
    title: str
    seconds: float
    reading: Reading
    scene: Json
    script: list[Json]
    watched: str = "Car"


def car(x: float = 0, z: float = 0, depth: float = 4, **drive: float) -> Json:
    mesh = {"width": 1.8, "depth": depth, "position": [x, 0.5, z]}
    return {"components": {"MeshPrimitive": mesh, "CarDrive": drive}}


def seat(**drive: float) -> Json:
    return {"Car": car(**drive) | {"tags": ["player"]}}


def put(entity: str = "Car", **pose: float) -> Json:
    return {"command": "entity.move", "entityId": entity} | pose


def key(name: str) -> Reading:
    return lambda states: [state[name] for state in states]


def yaw_rate(states: list[Json]) -> list[float]:
    turns = (math.remainder(b["yaw"] - a["yaw"], math.tau) for a, b in pairwise(states))
    return [0.0] + [turn * RATE for turn in turns]


def degrees(states: list[Json]) -> list[float]:
    return [math.degrees(state["yaw"]) for state in states]


def moves() -> list[Move]:
    speed, fast, throttle = key("speed"), put(speed=30), {"throttle": 1}
    lock = throttle | {"steer": 1}
    block = {"Block": {"components": {"Obstacle": {"center": [1.85, 20]}}}}
    walls = {"RoadTreadmill": {"player": "Car", "scrollSpeed": 0, "verge": "wall"}}
    walled = seat() | {"Road": {"components": walls}}
    heights = [0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0]
    points = [{"x": 0, "y": y, "z": 15 * i} for i, y in enumerate(heights)]
    ramp = seat() | {"Ramp": {"components": {"Track": {"points": points}}}}
    tap = [put(x=2.2, z=0, yaw=-0.2, speed=30), throttle, put("Rival", speed=28)]
    rival, truck = {"Rival": car(z=3, drag=0)}, {"Truck": car(z=25, depth=16, mass=20000)}
    follow = [fast, throttle, put("Rival", z=24, speed=30)]
    nose_in = [put(x=3, yaw=math.pi / 2), lock]
    return [
        Move("Full lock: speed, m/s", 4, speed, seat(), [fast, lock]),
        Move("Full lock: yaw rate, rad/s", 2, yaw_rate, seat(), [fast, lock]),
        Move("Clip by 5 cm: speed, m/s", 2, speed, seat() | block, [fast, throttle]),
        Move("Tap a rival's tail: its yaw, °", 2, degrees, seat() | rival, tap, "Rival"),
        Move("Hit a truck: its speed, m/s", 1, speed, seat(drag=0) | truck, [fast], "Truck"),
        Move(
            "Graze a wall at 15°: speed, m/s", 2, speed, walled, [put(yaw=0.26, speed=30), throttle]
        ),
        Move("Nose in a wall, full lock: speed, m/s", 3, speed, walled, nose_in),
        Move("Take a ramp: height, m", 5, key("y"), ramp, [fast, throttle]),
        Move("Follow with a draft: speed, m/s", 4, speed, seat(draft=0.1) | rival, follow),
    ]


def play(move: Move, rules: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "scene.json")
        scene.write_text(json.dumps(move.scene))
        flags = f"--script - --trace --rules {rules} --ticks {move.seconds * RATE:.0f}"
        trace = subprocess.run(
            [os.environ["CAMBER"], "run", scene, *flags.split()],
            input="".join(json.dumps({"tick": 1} | line) + "\n" for line in move.script),
            capture_output=True,
            text=True,
            check=True,
        ).stdout
    cars = (json.loads(line)["cars"] for line in trace.splitlines()[1:])
    return move.reading([one for each in cars for one in each if one["id"] == move.watched])


def panel(move: Move) -> Iterator[str]:
    curves = {rules: play(move, rules) for rules in COLORS}
    low, high = min(map(min, curves.values())), max(map(max, curves.values()))
    yield label(LEFT, TOP - 14, move.title, "start")
    for value, y in ((high, TOP), (low, BOTTOM)):
        yield f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>'
        yield label(LEFT - 6, y + 4, f"{value:.1f}", "end")
    yield label(RIGHT, BOTTOM + 16, f"{move.seconds:g} s", "end", "#777")
    for rules, values in curves.items():
        points = " ".join(
            f"{LEFT + (RIGHT - LEFT) * i / len(values):.0f},"
            f"{BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low):.1f}"
            for i, value in enumerate(values)
        )
        yield f'<polyline points="{points}" fill="none" stroke="{COLORS[rules]}" stroke-width="2"/>'


def plot() -> Iterator[str]:
    width, height = COLUMNS * WIDTH, math.ceil(len(moves()) / COLUMNS) * HEIGHT + 14
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
    yield f'  width="{width}" font-family="sans-serif" font-size="13">'
    yield f'<rect width="{width}" height="{height}" fill="#fff"/>'
    for place, move in enumerate(moves()):
        yield f'<g transform="translate({place % COLUMNS * WIDTH} {place // COLUMNS * HEIGHT})">'
        yield from panel(move)
        yield "</g>"
    for rules, color in COLORS.items():
        yield label(LEFT + 70 * (rules - 1), height - 8, f"rules {rules}", "start", color)
    yield "</svg>\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(plot()))
