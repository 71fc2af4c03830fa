"""Measures steps a second from Python, for `camber bench`. Each figure is a median of rounds."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from camber.batch import Batch
from camber.client import Room

ROUNDS = 5
TRAFFIC = 12
WARMING_TICKS = 600  # for the traffic to come out
SCENERY = ["slabs", "patches", "obstacles", "triggers", "props", "handling"]


def rate(seconds: float, call: Callable[[], object]) -> float:
    rates = []
    for _ in range(ROUNDS):
        calls, began = 0, time.perf_counter()
        while (taken := time.perf_counter() - began) < seconds / ROUNDS or not calls:
            call()
            calls += 1
        rates.append(calls / taken)
    return statistics.median(rates)


def read_table(room: Room) -> list[Any]:
    cars = room.cars
    return list(zip(*(cars[key].tolist() for key in ("x", "z", "yaw", "speed")), strict=True))


def read_maps(room: Room) -> list[Any]:
    return [(car["x"], car["z"], car["yaw"], car["speed"]) for car in room.snapshot["cars"]]


def room_rate(
    asked: argparse.Namespace, read: Callable[[Room], list[Any]] | None, **options: Any
) -> float:
    """The standard room, recorded, with one of its seats driven from here. In each step, `read`
    takes each car's place, heading and speed as Python numbers, which is what TraCI gives."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Room(bots=asked.seats - 1, db=Path(folder, "runs.db"), **options) as room,
    ):
        room.step(ticks=WARMING_TICKS)
        if read and asked.seats > 1 and len(read(room)) < asked.seats + TRAFFIC - 1:
            sys.exit(f"the room has only {len(read(room))} cars")
        return rate(asked.seconds, lambda: (room.step(), read and read(room)))


def batch_rate(asked: argparse.Namespace, scene: str) -> float:
    """Every sensor, one tick a step, a driver that keeps its lane, and the resets that come up."""
    options: dict[str, Any] = {"max_ticks": 2400, "skip_countdown": True, "threads": asked.threads}
    with Batch(scene, asked.worlds, **options) as batch:
        layout, actions = batch.layout, np.zeros((batch.worlds, 3), np.float32)

        def step(ticks: int = 1) -> None:
            sees = batch.observations[:, 0]
            actions[:, :1] = sees[:, layout["speed"]] < 22
            actions[:, 2:] = -3 * sees[:, layout["headingError"]] - sees[:, layout["lateral"]]
            batch.step(actions, ticks)

        for _ in range(WARMING_TICKS // 4):
            step(4)
        return batch.worlds * rate(asked.seconds, step)


def env_rate(asked: argparse.Namespace) -> float:
    with gymnasium.make("Camber/Highway-v0", ticks=1, max_episode_steps=-1, terminate_on=[]) as env:
        env.reset(seed=0)
        idle = np.zeros(3, np.float32)
        return rate(asked.seconds, lambda: env.step(idle))


def measure(asked: argparse.Namespace) -> dict[str, float]:
    if asked.workload == "batch":
        return {
            "stepsPerSecond": batch_rate(asked, "highway"),
            "circuitStepsPerSecond": batch_rate(asked, "circuit"),
        }
    return {
        "stepsPerSecond": room_rate(asked, read_table, omit=SCENERY, car_table=True),
        "carsOnlyStepsPerSecond": room_rate(asked, read_maps, omit=SCENERY),
        "wholeSnapshotStepsPerSecond": room_rate(asked, read_maps),
        "sensorsOnlyStepsPerSecond": room_rate(asked, None, omit=[*SCENERY, "cars"], sensors=True),
        "gymnasiumStepsPerSecond": env_rate(asked),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=["lockstep", "batch"])
    parser.add_argument("--seconds", type=float, default=2, help="for each figure")
    parser.add_argument("--seats", type=int, default=8, help="of the lockstep room")
    parser.add_argument("--worlds", type=int, default=256, help="of the batch")
    parser.add_argument("--threads", type=int, help="for the batch; by default, one for each core")
    parser.add_argument("--json", action="store_true")
    asked = parser.parse_args()
    figures = {name: round(value) for name, value in measure(asked).items()}
    lines = (f"{name:<30}{value:>12}" for name, value in figures.items())
    print(json.dumps(figures) if asked.json else "\n".join(lines))


if __name__ == "__main__":
    main()
