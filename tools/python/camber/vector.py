"""The Gymnasium vector environment, whose worlds are one batch."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from camber.batch import TERMS, AutoReset, Step
from camber.client import Sensors
from camber.layout import Floats
from camber.picture import draw
from camber.scenes import Scene
from camber.settings import Info, Settings, check_reset_options, draw_seed, fold_seed
from camber.tasks import TICKS

Flags = NDArray[np.bool_]

_AUTO_RESETS: dict[AutoresetMode, AutoReset] = {
    AutoresetMode.NEXT_STEP: "nextStep",
    AutoresetMode.SAME_STEP: True,
    AutoresetMode.DISABLED: False,
}


class _World:
    """What `call`, `get_attr` and `set_attr` reach: all of a CamberEnv but its stepping."""

    SHARED = ("layout", "spaces", "spec", "metadata", "render_mode", "batch")
    SPACES = ("observation_space", "action_space")

    def __init__(self, owner: "CamberVectorEnv", number: int, seed: int) -> None:
        self._owner, self._number = owner, number
        self.began = 0  # the owner's count of steps, as the episode opened
        self.np_random, self.np_random_seed = seeding.np_random(seed)

    def __getattr__(self, name: str) -> Any:
        if name in self.SHARED + self.SPACES:
            return getattr(self._owner, name if name in self.SHARED else f"single_{name}")
        raise AttributeError(f"a world of a vector environment has no attribute {name!r}")

    def save(self) -> bytes:
        return self._owner.batch.save(self._number)

    def render(self) -> Any:
        return draw(self._owner.batch, self._number) if self._owner.render_mode else None


class CamberVectorEnv(VectorEnv[Floats, Any, NDArray[Any]]):
    """`num_envs` of CamberEnv in one batch, in any of Gymnasium's three auto-reset modes.

    A pickled or deep copy has the same options, and starts afresh.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scene: Scene | None = None,
        *,
        ticks: int = TICKS,
        sensors: Sensors | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        options |= {"scene": scene, "ticks": ticks, "sensors": sensors, "render_mode": render_mode}
        settings = Settings(**options)
        settings.limit(max_episode_steps)
        self._options = options | {"autoreset_mode": autoreset_mode}
        self._options["max_episode_steps"] = max_episode_steps
        self._mode = AutoresetMode(autoreset_mode)
        self._ticks = ticks
        self._limit = max_episode_steps if max_episode_steps and max_episode_steps > 0 else np.inf
        self.batch, self.spaces = settings.open(
            worlds=num_envs, auto_reset=_AUTO_RESETS[self._mode]
        )
        self.layout = self.batch.layout
        self.num_envs = num_envs
        self.single_observation_space = self.spaces.observation_space()
        self.single_action_space = self.spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode
        self.metadata = settings.metadata(self.batch) | {"autoreset_mode": self._mode}
        self._steps = 0
        self._resting: set[int] = set()  # the worlds that the next step will reset
        self._worlds = [_World(self, *each) for each in enumerate(self.batch.seeds.tolist())]
        self._source = self.np_random  # once that is replaced, the worlds' are seeded from it
        # Each world's is drawn ahead, so that the server can reset it in mid-step.
        self._next_seeds = np.array([draw_seed(each.np_random) for each in self._worlds])

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._options), (self.num_envs,), {"spec": self.spec}

    def _info(self, **columns: NDArray[Any]) -> Info:
        columns |= {"seed": self.batch.seeds, "tick": self.batch.ticks}
        if self.batch.hashes:
            columns["hash"] = np.array(self.batch.hashes, object)
        if self.batch.tracks.size:
            columns["track"] = self.batch.tracks
        return columns | {f"_{name}": np.ones(self.num_envs, np.bool_) for name in columns}

    def _begin(self, number: int) -> None:
        world = self._worlds[number]
        world.began = self._steps
        self._next_seeds[number] = draw_seed(world.np_random)

    def _seed_each(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            self._source = self.np_random
            return range(int(seed), int(seed) + self.num_envs)
        if self._source is not self.np_random:
            self._source = self.np_random
            self.set_attr(
                "np_random", [np.random.default_rng(draw_seed(self._source)) for _ in self._worlds]
            )
        if seed is not None and len(seed) != self.num_envs:
            raise ValueError(f"seed: must have {self.num_envs} items, got {len(seed)}")
        return [None] * self.num_envs if seed is None else seed

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """World i takes `seed` + i. options={"reset_mask": flags} resets only some."""
        asked = check_reset_options(options, "reset_mask")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), np.bool_)
        if mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask: must have shape {(self.num_envs,)}, got {mask.shape}")
        numbers, seeds = np.flatnonzero(mask).tolist(), self._seed_each(seed)
        for number in numbers:
            if (own := seeds[number]) is not None:
                world = self._worlds[number]
                world.np_random, world.np_random_seed = seeding.np_random(int(own))
                self._next_seeds[number] = fold_seed(own)
        observations = self.batch.reset(self._next_seeds[mask].tolist(), numbers, **asked)
        self._resting.difference_update(numbers)
        for number in numbers:
            self._begin(number)
        return self.spaces.seen(observations[:, 0]), self._info()

    def _note_endings(self, info: Info, step: Step) -> None:
        self._steps += 1
        while self._resting:
            self._begin(self._resting.pop())
        for ending in step.ended:
            # As under Gymnasium's TimeLimit, one that ends on its last step is truncated too.
            step.truncated[ending.world] |= (
                self._steps - self._worlds[ending.world].began >= self._limit
            )
            last: Info = {"reason": ending.reason, "run": ending.run}
            if self._mode is AutoresetMode.NEXT_STEP:
                self._resting.add(ending.world)
            elif self._mode is AutoresetMode.SAME_STEP:
                self._begin(ending.world)
                last |= dict(zip(TERMS, step.terms[ending.world, 0].tolist(), strict=True))
                last |= {"seed": ending.seed, "tick": ending.tick, "hash": ending.hash}
                last |= {} if ending.track is None else {"track": ending.track}
                last = {"final_obs": self.spaces.seen(ending.observation[0]), "final_info": last}
            self._add_info(info, last, ending.world)

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Info]:
        step = self.batch.step(self.spaces.axes(actions), self._ticks, next_seeds=self._next_seeds)
        info = self._info(**{name: step.terms[:, 0, i] for i, name in enumerate(TERMS)})
        self._note_endings(info, step)
        seen = self.spaces.seen(step.observations[:, 0])
        return seen, step.rewards[:, 0], step.terminated, step.truncated, info

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each world's attribute, which is called if it is a method."""
        found = [getattr(world, name) for world in self._worlds]
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each world. Anything else is for all of them."""
        each = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(each) != self.num_envs:
            raise ValueError(f"values: must have {self.num_envs} items, got {len(each)}")
        for number, value in enumerate(each):
            self.set_world_attr(number, name, value)

    def set_world_attr(self, number: int, name: str, value: Any) -> None:
        if name in _World.SHARED + _World.SPACES:
            raise AttributeError(f"{name}: is the same for all the worlds, and cannot be set")
        setattr(self._worlds[number], name, value)
        if name == "np_random":
            self._next_seeds[number] = draw_seed(value)

    def world_attr(self, number: int, name: str) -> Any:
        return getattr(self._worlds[number], name)

    def render(self) -> Any:
        return self.call("render") if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "batch"):  # Gymnasium also closes one whose constructor failed
            self.batch.close()
