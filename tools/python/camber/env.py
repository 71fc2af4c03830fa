"""Gymnasium environments. Keywords that they do not name go to Batch."""

import contextlib
import functools
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from camber.batch import TERMS, AutoReset, Batch, Step
from camber.client import Scene, Sensors
from camber.errors import ScriptError
from camber.layout import Floats
from camber.picture import draw

Info = dict[str, Any]
Flags = NDArray[np.bool_]

# Named one by one, so that a later sensor leaves trained policies alone. `progress` is left out
# because it grows without bound.
SENSORS = (
    *("lateral", "width", "headingError", "speed", "forwardSpeed", "rightSpeed"),
    *("curvature", "surface", "ranges", "opponents", "cars"),
)

_AUTO_RESETS: dict[AutoresetMode, AutoReset] = {
    AutoresetMode.NEXT_STEP: "nextStep",
    AutoresetMode.SAME_STEP: True,
    AutoresetMode.DISABLED: False,
}
_METADATA = {"render_modes": ["rgb_array"], "render_fps": 15}


def _batch_options(ticks: int, render_mode: str | None, **options: Any) -> Info:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode: must be 'rgb_array' or None, got {render_mode!r}")
    if ticks < 1:
        raise ValueError(f"ticks: must be at least 1, got {ticks}")
    if "seats" in options:
        raise ValueError("seats: an environment drives one; add rivals with bots=, or use Batch")
    seats = options.get("bots", 0) + 1
    return {"seeds": "random", "skip_countdown": True, "seats": seats} | options


def _spaces(batch: Batch) -> tuple[Box, Box]:
    """Brake and buttons act from 0 up, but span -1 to 1 like the rest, as learners expect."""
    return Box(batch.layout.low, batch.layout.high), Box(-1, 1, (batch.action_size,), np.float32)


def _fold(seed: int | None) -> int | None:
    """Gymnasium's seeds have no upper bound, and Camber's do."""
    return seed if seed is None or seed < 0 else int(seed) % 2**53


class CamberEnv(gymnasium.Env[Floats, Floats]):
    """One car. An action is throttle, brake, steer and any `buttons`, and holds for `ticks`.

    A pickled or deep copy opens a world of its own, and drives it to where this one stands.
    """

    metadata = _METADATA

    def __init__(
        self,
        scene: Scene = "highway",
        *,
        ticks: int = 4,
        sensors: Sensors = SENSORS,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._options = _batch_options(ticks, render_mode, scene=scene, sensors=sensors, **options)
        self._ticks = ticks
        self._actions = bytearray()  # of this episode, as float32
        self.batch = Batch(**self._options, auto_reset=False)
        self.layout = self.batch.layout
        self.observation_space, self.action_space = _spaces(self.batch)
        self.render_mode = render_mode
        self.metadata = _METADATA | {"render_fps": self.batch.tick_rate / ticks}

    def __getstate__(self) -> Info:
        options = self._options | {"seeds": int(self.batch.seeds[0])}
        return vars(self) | {"batch": None, "_options": options}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self.batch = Batch(**self._options, auto_reset=False)
        actions = np.frombuffer(bytes(self._actions), np.float32)
        for action in actions.reshape(-1, 1, self.batch.action_size):
            with contextlib.suppress(ScriptError):  # the original has raised it
                self.batch.step(action, self._ticks)

    def _info(self) -> Info:
        info: Info = {"seed": int(self.batch.seeds[0]), "tick": int(self.batch.ticks[0])}
        return info | {"hash": self.batch.hashes[0]} if self.batch.hashes else info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        try:
            observations = self.batch.reset(_fold(seed))
        except ScriptError:  # the world is a new one
            self._actions = bytearray()
            raise
        self._actions = bytearray()
        return observations[0, 0], self._info()

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        axes = np.asarray(action, np.float32)
        if axes.shape != self.action_space.shape:
            raise ValueError(f"action: must have shape {self.action_space.shape}, got {axes.shape}")
        try:
            step = self.batch.step(axes[np.newaxis], self._ticks)
        except ScriptError:  # the world has stepped
            self._actions += axes.tobytes()
            raise
        self._actions += axes.tobytes()
        info = self._info() | dict(zip(TERMS, step.terms[0, 0].tolist(), strict=True))
        for ending in step.ended:
            info |= {"reason": ending.reason, "run": ending.run}
        flags = bool(step.terminated[0]), bool(step.truncated[0])
        return step.observations[0, 0], float(step.rewards[0, 0]), *flags, info

    def render(self) -> Any:
        return draw(self.batch) if self.render_mode else None

    def close(self) -> None:
        self.batch.close()


class CamberVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """`num_envs` of CamberEnv in one batch, in any of Gymnasium's three auto-reset modes.

    A pickled or deep copy has the same options, and starts afresh.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scene: Scene = "highway",
        *,
        ticks: int = 4,
        sensors: Sensors = SENSORS,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if max_episode_steps and max_episode_steps > 0:
            limit = max_episode_steps * ticks
            options["max_ticks"] = min(options.get("max_ticks") or limit, limit)
        options |= {"scene": scene, "ticks": ticks, "sensors": sensors, "render_mode": render_mode}
        self._options = options | {"autoreset_mode": autoreset_mode}
        self._mode = AutoresetMode(autoreset_mode)
        self._ticks = ticks
        self.batch = Batch(
            **_batch_options(**options), worlds=num_envs, auto_reset=_AUTO_RESETS[self._mode]
        )
        self.layout = self.batch.layout
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _spaces(self.batch)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode
        fps = self.batch.tick_rate / ticks
        self.metadata = _METADATA | {"render_fps": fps, "autoreset_mode": self._mode}

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._options), (self.num_envs,), {"spec": self.spec}

    def _info(self, **columns: NDArray[Any]) -> Info:
        columns |= {"seed": self.batch.seeds, "tick": self.batch.ticks}
        if self.batch.hashes:
            columns["hash"] = np.array(self.batch.hashes, object)
        return columns | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in columns}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """World i takes `seed` + i. options={"reset_mask": flags} resets only some."""
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), np.bool_)
        if mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask: must have shape {(self.num_envs,)}, got {mask.shape}")
        worlds = np.flatnonzero(mask)
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=_fold(seed))
            observations = self.batch.reset(_fold(seed), worlds)
        elif len(seed) == self.num_envs:
            observations = self.batch.reset([_fold(seed[world]) for world in worlds], worlds)
        else:
            raise ValueError(f"seed: must have {self.num_envs} items, got {len(seed)}")
        return observations[:, 0], self._info()

    def _add_endings(self, info: Info, step: Step) -> None:
        for ending in step.ended:
            last: Info = {"reason": ending.reason, "run": ending.run}
            if self._mode is AutoresetMode.SAME_STEP:
                last |= dict(zip(TERMS, step.terms[ending.world, 0].tolist(), strict=True))
                last |= {"seed": ending.seed, "tick": ending.tick, "hash": ending.hash}
                last = {"final_obs": ending.observation[0], "final_info": last}
            self._add_info(info, last, ending.world)

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Info]:
        step = self.batch.step(actions, self._ticks)
        info = self._info(**{name: step.terms[:, 0, i] for i, name in enumerate(TERMS)})
        self._add_endings(info, step)
        return step.observations[:, 0], step.rewards[:, 0], step.terminated, step.truncated, info

    def render(self) -> Any:
        worlds = range(self.num_envs)
        return tuple(draw(self.batch, world) for world in worlds) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "batch"):  # Gymnasium also closes one whose constructor failed
            self.batch.close()
