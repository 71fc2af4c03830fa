"""Drive Camber from Python. Importing the package registers its Gymnasium environments."""

import gymnasium

from camber.batch import Batch, Ending, SeatEnding, Step
from camber.client import Client, Room
from camber.env import CamberEnv
from camber.errors import CamberError, ScriptError
from camber.layout import Layout
from camber.parallel import ParallelEnv
from camber.picture import draw
from camber.recording import Run, read_run
from camber.server import Server, find_binary
from camber.tasks import TASKS, Task
from camber.tracks import track_scene
from camber.vector import CamberVectorEnv

__all__ = [
    "TASKS",
    "Batch",
    "CamberEnv",
    "CamberError",
    "CamberVectorEnv",
    "Client",
    "Ending",
    "Layout",
    "ParallelEnv",
    "Room",
    "Run",
    "ScriptError",
    "SeatEnding",
    "Server",
    "Step",
    "Task",
    "draw",
    "find_binary",
    "read_run",
    "track_scene",
]


def _register(name: str, steps: int, **options: object) -> None:
    gymnasium.register(
        name,
        entry_point="camber.env:CamberEnv",
        vector_entry_point="camber.vector:CamberVectorEnv",
        max_episode_steps=steps,
        kwargs=options,
    )


# Newer rules need new ids.
_register("Camber/Highway-v0", 600, scene="highway", rules=1)
_register("Camber/Circuit-v0", 1800, scene="circuit", rules=1)
for _name, _task in TASKS.items():
    _register(_name, _task.steps, task=_name, rules=2)
