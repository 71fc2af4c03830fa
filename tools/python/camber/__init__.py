"""Drive Camber from Python. Importing the package registers its Gymnasium environments."""

import gymnasium

from camber.batch import Batch, Ending, Step
from camber.client import Client, Room
from camber.env import CamberEnv, CamberVectorEnv
from camber.errors import CamberError, ScriptError
from camber.layout import Layout
from camber.picture import draw
from camber.recording import Run, read_run
from camber.server import Server, find_binary
from camber.tracks import track_scene

__all__ = [
    "Batch",
    "CamberEnv",
    "CamberError",
    "CamberVectorEnv",
    "Client",
    "Ending",
    "Layout",
    "Room",
    "Run",
    "ScriptError",
    "Server",
    "Step",
    "draw",
    "find_binary",
    "read_run",
    "track_scene",
]

for _name, _scene, _steps in (("Highway", "highway", 600), ("Circuit", "circuit", 1800)):
    gymnasium.register(
        f"Camber/{_name}-v0",
        entry_point="camber.env:CamberEnv",
        vector_entry_point="camber.env:CamberVectorEnv",
        max_episode_steps=_steps,
        kwargs={"scene": _scene, "rules": 1},  # newer rules need new ids
    )
