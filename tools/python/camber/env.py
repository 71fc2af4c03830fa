"""The Gymnasium environment of one car."""

import contextlib
import copy
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from camber.batch import TERMS
from camber.client import Sensors
from camber.errors import ScriptError
from camber.layout import Floats
from camber.picture import draw
from camber.scenes import Scene
from camber.settings import (
    METADATA,
    Info,
    Settings,
    check_reset_options,
    draw_seed,
    fold_seed,
    world_info,
)
from camber.tasks import TICKS


class CamberEnv(gymnasium.Env[Floats, Any]):
    """One car. An action is throttle, brake, steer and any `buttons`, and holds for `ticks`.

    A pickled or deep copy opens a world of its own, and drives it to where this one stands.
    """

    metadata = METADATA

    def __init__(
        self,
        scene: Scene | None = None,
        *,
        ticks: int = TICKS,
        sensors: Sensors | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._settings = Settings(
            scene=scene, ticks=ticks, sensors=sensors, render_mode=render_mode, **options
        )
        self.batch, self.spaces = self._settings.open(auto_reset=False)
        self.layout = self.batch.layout
        self.observation_space = self.spaces.observation_space()
        self.action_space = self.spaces.action_space()
        self.render_mode = render_mode
        self.metadata = self._settings.metadata(self.batch)
        self._begin(int(self.batch.seeds[0]), {})
        super().reset(seed=self._seed)

    def _begin(self, seed: int, options: Info) -> None:
        """With the actions, as float32, these are all that the episode follows from."""
        self._seed, self._reset_options, self._actions = seed, copy.deepcopy(options), bytearray()

    def __getstate__(self) -> Info:
        return vars(self) | {"batch": None}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._settings.options["seeds"] = self._seed
        self.batch, _ = self._settings.open(auto_reset=False)
        if self._reset_options:
            with contextlib.suppress(ScriptError):  # the original has raised it
                self.batch.reset(self._seed, **self._reset_options)
        actions = np.frombuffer(bytes(self._actions), np.float32)
        for action in actions.reshape(-1, 1, self.batch.action_size):
            with contextlib.suppress(ScriptError):
                self.batch.step(action, self._settings.ticks)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Without a seed, `np_random` gives one. `options` are Batch.reset's keywords."""
        asked = check_reset_options(options)
        super().reset(seed=seed)
        chosen = draw_seed(self.np_random) if seed is None else fold_seed(seed)
        try:
            observations = self.batch.reset(chosen, **asked)
        except ScriptError:  # the world is a new one
            self._begin(chosen, asked)
            raise
        self._begin(chosen, asked)
        return self.spaces.seen(observations[0, 0]), world_info(self.batch)

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        axes = self.spaces.axes_of_one(action)
        try:
            step = self.batch.step(axes[np.newaxis], self._settings.ticks)
        except ScriptError:  # the world has stepped
            self._actions += axes.tobytes()
            raise
        self._actions += axes.tobytes()
        info = world_info(self.batch) | dict(zip(TERMS, step.terms[0, 0].tolist(), strict=True))
        for ending in step.ended:
            info |= {"reason": ending.reason, "run": ending.run}
        flags = bool(step.terminated[0]), bool(step.truncated[0])
        return self.spaces.seen(step.observations[0, 0]), float(step.rewards[0, 0]), *flags, info

    def save(self) -> bytes:
        """The world as it stands, for `reset(options={"state": ...})`."""
        return self.batch.save()

    def render(self) -> Any:
        return draw(self.batch) if self.render_mode else None

    def close(self) -> None:
        self.batch.close()
