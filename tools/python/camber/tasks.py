"""The `-v1` tasks: what each one's id stands for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from camber.batch import Batch
from camber.scenes import is_circuit
from camber.spaces import FULL_SIZE, Spaces, Typical

Options = dict[str, Any]

# Named one by one, so that a later sensor leaves trained policies alone. `progress` is left out
# because it grows without bound.
SENSORS = (
    *("lateral", "width", "headingError", "speed", "forwardSpeed", "rightSpeed"),
    *("curvature", "surface", "ranges", "opponents", "cars"),
)
TICKS = 4

_MOTION = ("yawRate", "slip", "steeringAngle")
_ITEMS = [f"item={item}" for item in ("boost", "oil", "shield", "shot")]

# No second costs anything, so no policy gains by ending an episode early.
_HONEST_METRES = {"progress": 1, "contact": 50, "off_road": 0, "on_road_only": True}


@dataclass(frozen=True)
class Task:
    steps: int  # of an episode, at TICKS each
    options: Mapping[str, Any]  # for Batch
    typical: Typical = FULL_SIZE

    def with_options(self, **given: Any) -> Options:
        """The task's options under those given. A circuit takes the place of just its track."""
        options = {
            "rules": 2,
            "skip_countdown": True,
            "drivers_last": True,
            **self.options,
            **given,
        }
        options["reward"] = {**self.options["reward"], **(given.get("reward") or {})}
        if is_circuit(options["scene"]):
            if given.get("tracks") is not None:
                raise ValueError("scene: is a circuit, so put it among the tracks")
            options |= {"scene": self.options["scene"], "tracks": [options["scene"]]}
        return options

    def batch(self, worlds: int = 1, **given: Any) -> Batch:
        """A batch of this task, with its time limit. Step it with `ticks=4`. Self-play has no bots
        unless asked."""
        options = self.with_options(**({"bots": 0} if given.get("each_seat") else {}) | given)
        return Batch(worlds=worlds, **{"max_ticks": self.steps * TICKS, **options})

    def spaces(
        self, batch: Batch, *, scaled: bool = False, discrete: bool | ArrayLike = False
    ) -> Spaces:
        """What an environment with these keywords does to observations and actions."""
        return Spaces(batch, self.typical if scaled else None, discrete)


TASKS = {
    "Camber/Highway-v1": Task(
        600,
        {"scene": "freeway", "sensors": (*SENSORS, *_MOTION), "reward": _HONEST_METRES},
    ),
    "Camber/Circuit-v1": Task(
        2700,
        {
            "scene": "circuit",
            "sensors": (*SENSORS, *_MOTION),
            "reward": _HONEST_METRES | {"finish_seconds": 180},
        },
    ),
    "Camber/Karts-v1": Task(
        3150,
        {
            "scene": "karts",
            "bots": 3,
            "buttons": ("item", "handbrake"),
            "sensors": dict.fromkeys((*SENSORS, *_MOTION), True)
            | {"vars": {"names": [*_ITEMS, "drift"]}},
            "reward": _HONEST_METRES | {"contact": 0, "finish_seconds": 210, "vars": {"hits": 50}},
            "terminate_on": (),
        },
    ),
    "Camber/F1Tenth-v1": Task(
        3000,
        {
            "scene": "f1tenth",
            "sensors": dict.fromkeys(("forwardSpeed", "rightSpeed", "pose", *_MOTION), True)
            | {"walls": {"count": 1080, "fieldOfView": 4.7, "range": 30, "noise": 0.01}},
            "reward": _HONEST_METRES | {"contact": 5, "finish_seconds": 120},
        },
        Typical(speed=10, width=2.2),
    ),
}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise ValueError(f"task: must be one of {', '.join(TASKS)}, got {name!r}")
    return TASKS[name]
