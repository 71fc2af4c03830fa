"""Measures steps a second from Python, for `camber bench`. Each figure is a median of rounds."""

import argparse
import itertools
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
from camber.layout import Floats
from camber.tasks import SENSORS, TASKS

ROUNDS = 5
BATCH_SENSORS = (*SENSORS, "progress", "waypoints")  # all that release 1 had
STEERED_BY = ("speed", "headingError", "lateral")
THROTTLES = (0.1, 0.2, 0.3, 0.4, 0.5)  # in turn, as TraCI's loop sets a new speed at each step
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
        throttles = itertools.cycle(THROTTLES)
        return rate(asked.seconds, lambda: (room.step(next(throttles)), read and read(room)))


def batch_rate(asked: argparse.Namespace, scene: str, parts: int) -> float:
    """One tick a step, a driver that keeps its lane, and the resets that come up. In two parts,
    the driver works on one while the other steps."""
    options: dict[str, Any] = {"max_ticks": 2400, "skip_countdown": True, "threads": asked.threads}
    with Batch(scene, asked.worlds, sensors=BATCH_SENSORS, **options) as batch:
        speed, heading, lateral = (batch.layout[name].start for name in STEERED_BY)

        def drive(observations: Floats) -> Floats:
            sees, actions = observations[:, 0], np.zeros((len(observations), 3), np.float32)
            actions[:, 0] = sees[:, speed] < 22
            actions[:, 2] = -3 * sees[:, heading] - sees[:, lateral]
            return actions

        for _ in range(WARMING_TICKS // 4):
            batch.step(drive(batch.observations), 4)
        return steps_rate(asked, batch, drive, parts)


def scan_rate(asked: argparse.Namespace) -> float:
    """F1Tenth-v1, one tick a step. The driver sees only the scan, and steers for the more room."""
    with TASKS["Camber/F1Tenth-v1"].batch(asked.worlds, threads=asked.threads) as batch:
        speed, scan = batch.layout["forwardSpeed"].start, batch.layout["walls"].start

        def drive(observations: Floats) -> Floats:
            sees, actions = observations[:, 0], np.zeros((len(observations), 3), np.float32)
            left, right = sees[:, scan + 360], sees[:, scan + 719]  # at 45 degrees
            actions[:, 0] = sees[:, speed] < 3
            actions[:, 2] = 2 * (right - left) / (right + left)
            return actions

        for _ in range(WARMING_TICKS // 4):
            batch.step(drive(batch.observations), 4)
        return steps_rate(asked, batch, drive, 2)


def steps_rate(
    asked: argparse.Namespace, batch: Batch, drive: Callable[[Floats], Floats], parts: int
) -> float:
    if parts == 1 or batch.worlds == 1:
        return batch.worlds * rate(asked.seconds, lambda: batch.step(drive(batch.observations)))
    halves = slice(0, batch.worlds // 2), slice(batch.worlds // 2, None)
    for half in halves:
        batch.begin_step(drive(batch.observations[half]), worlds=half)

    def step_both() -> None:
        for half in halves:
            batch.begin_step(drive(batch.end_step().observations), worlds=half)

    return batch.worlds * rate(asked.seconds, step_both)


def env_rate(asked: argparse.Namespace) -> float:
    with gymnasium.make("Camber/Highway-v0", ticks=1, max_episode_steps=-1, terminate_on=[]) as env:
        env.reset(seed=0)
        idle = np.zeros(3, np.float32)
        return rate(asked.seconds, lambda: env.step(idle))


def measure(asked: argparse.Namespace) -> dict[str, float]:
    if asked.workload == "batch":
        return {
            "stepsPerSecond": batch_rate(asked, "highway", parts=2),
            "wholeStepsPerSecond": batch_rate(asked, "highway", parts=1),
            "circuitStepsPerSecond": batch_rate(asked, "circuit", parts=2),
        }
    if asked.workload == "scan":
        return {"stepsPerSecond": scan_rate(asked)}
    return {
        "stepsPerSecond": room_rate(asked, read_table, omit=SCENERY, car_table=True),
        "carsOnlyStepsPerSecond": room_rate(asked, read_maps, omit=SCENERY),
        "wholeSnapshotStepsPerSecond": room_rate(asked, read_maps),
        "sensorsOnlyStepsPerSecond": room_rate(asked, None, omit=[*SCENERY, "cars"], sensors=True),
        "gymnasiumStepsPerSecond": env_rate(asked),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=["lockstep", "batch", "scan"])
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
