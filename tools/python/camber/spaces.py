"""What a learner sees and does: observations, scaled or not, and actions, discrete or not."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import ArrayLike

from camber.batch import Batch
from camber.layout import Floats, Layout

PEDALS = ((0, 1), (0, 0), (1, 0), (-1, 0))  # throttle and brake: stop, coast, go and reverse
STEERS = (-1, -0.3, 0, 0.3, 1)


class Typical(NamedTuple):
    """The sizes that scaling takes for 1."""

    speed: float
    width: float  # of the lane


FULL_SIZE = Typical(speed=30, width=12)


def units_of(layout: Layout, typical: Typical) -> Floats:
    """What to divide an observation by, for numbers of about ±1. A game's Vars stay as they are."""
    speed, width = typical
    units = np.ones(layout.size, np.float32)
    high = layout.split(layout.high)
    reach = high["cars"][0, 1] if "cars" in high else 1
    known: dict[str, Any] = {
        **dict.fromkeys(("speed", "forwardSpeed", "rightSpeed"), speed),
        **{name: high.get(name) for name in ("ranges", "opponents", "walls")},
        "width": width,
        "headingError": math.pi / 2,
        "progress": 100 * width,
        "curvature": 1 / (1.5 * width),
        "cars": (1, reach, reach, speed, speed, math.pi, reach, width),
        "waypoints": (4 * width, 4 * width, width),
        "pose": (30 * width, 30 * width, math.pi),
        "yawRate": speed / width,
        "steeringAngle": 0.5,
    }
    for name, part in layout.split(units).items():
        part[...] = known.get(name, 1)
    return units


def _choices(discrete: bool | ArrayLike, size: int) -> Floats | None:
    if discrete is False:
        return None
    if discrete is True:
        rows = itertools.product(PEDALS, STEERS, itertools.product((0, 1), repeat=size - 3))
        return np.array([(*pedals, steer, *held) for pedals, steer, held in rows], np.float32)
    table = np.array(discrete, np.float32)
    if table.ndim != 2 or table.shape[1] != size or not len(table):
        raise ValueError(
            f"discrete: must be True or rows of {size} numbers, got shape {table.shape}"
        )
    return table


class Spaces:
    """Stands between a batch and one driver's Gymnasium spaces."""

    def __init__(self, batch: Batch, typical: Typical | None, discrete: bool | ArrayLike) -> None:
        self.units = typical and units_of(batch.layout, typical)
        self.choices = _choices(discrete, batch.action_size)
        self._bounds = self.seen(batch.layout.low), self.seen(batch.layout.high)
        self._size = batch.action_size

    def observation_space(self) -> Box:
        return Box(*self._bounds)

    def action_space(self) -> Any:
        """Brake and buttons act from 0 up, but span -1 to 1 like the rest, as learners expect."""
        if self.choices is None:
            return Box(-1, 1, (self._size,), np.float32)
        return Discrete(len(self.choices))

    def seen(self, observations: Floats) -> Floats:
        return observations if self.units is None else observations / self.units

    def axes(self, actions: ArrayLike) -> Floats:
        """Throttle, brake, steer and buttons, along a last axis."""
        if self.choices is None:
            return np.asarray(actions, np.float32)
        chosen, count = np.asarray(actions), len(self.choices)
        if chosen.dtype.kind not in "iu" or ((chosen < 0) | (chosen >= count)).any():
            raise ValueError(f"action: must be a whole number from 0 to {count - 1}, got {chosen}")
        axes: Floats = self.choices[chosen]
        return axes

    def axes_of_one(self, action: ArrayLike) -> Floats:
        axes = self.axes(action)
        if axes.shape != (self._size,):
            shape = self.action_space().shape
            raise ValueError(f"action: must have shape {shape}, got {np.shape(action)}")
        return axes
