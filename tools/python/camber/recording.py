"""Reading a recorded run into arrays, by having the binary simulate it again."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from camber.client import Message, Sensors, plain
from camber.errors import CamberError
from camber.layout import Floats, Layout
from camber.server import StrPath, find_binary


@dataclass(slots=True, eq=False)
class Run:
    """A row for each step of one car, which saw `observations[i]` and then did `inputs[i]`."""

    car: str
    ticks: NDArray[np.int64]  # (steps,): the tick that each step produced
    inputs: Floats  # (steps, 3): throttle, brake, steer
    observations: Floats  # (steps, size)
    next_observations: Floats
    layout: Layout
    hash: str  # of the last tick
    buttons: list[list[str]]  # for each step, the names of those that were held


def _trace(command: list[str]) -> Iterator[Message]:
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as tracer:
            assert tracer.stdout
            yield from map(json.loads, tracer.stdout)
        if tracer.returncode:
            log.seek(0)
            raise CamberError("binary", log.read().decode(errors="replace").strip())


def _numbers(value: Any) -> list[float]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [number for item in items for number in _numbers(item)]
    return [value]


def _entry(entries: list[Message], car: str | None) -> Message | None:
    """The car's, less its name."""
    found = next((entry for entry in entries if entry["car"] == car), None)
    return found and {key: value for key, value in found.items() if key != "car"}


def read_run(
    db: StrPath, run: str | None = None, *, car: str | None = None, sensors: Sensors = True
) -> Run:
    """Reads the newest run unless `run` names one, and the first car to be in it unless `car` does.

    The run need not have been driven with these sensors, or with any.
    """
    command = [find_binary(), "replay", "trace", os.path.abspath(db), "--inputs"]
    command += ["--sensors", json.dumps(sensors, default=plain), *(["--run", run] if run else [])]
    ticks, inputs, held, before, after = [], [], [], [], []
    layout, seen = Layout([]), None
    last: Message = {}
    for snapshot in _trace(command):
        if "layout" in snapshot:
            layout = Layout(snapshot["layout"])
        car = car or next((entry["car"] for entry in snapshot["sensors"]), None)
        sensed, done = _entry(snapshot["sensors"], car), _entry(snapshot["inputs"], car)
        now = None if sensed is None else np.array(_numbers(sensed), np.float32)
        if done and seen is not None and now is not None and snapshot["tick"] == last["tick"] + 1:
            ticks.append(snapshot["tick"])
            inputs.append((done["throttle"], done["brake"], done["steer"]))
            held.append(done.get("buttons", []))
            before.append(seen)
            after.append(now)
        seen, last = now, snapshot
    if car is None or not ticks:
        raise CamberError("not_found", f"{car or 'a car'} never takes a step in this run")
    axes = np.array(inputs, np.float32)
    seen_before, seen_after = np.stack(before), np.stack(after)
    return Run(car, np.array(ticks), axes, seen_before, seen_after, layout, last["hash"], held)
