"""Self-play in PettingZoo's parallel API. It subclasses PettingZoo's class if that is there."""

import importlib
import importlib.util
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import flatten_space
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from camber.batch import TERMS
from camber.layout import Floats
from camber.picture import draw
from camber.settings import RESET_OPTIONS, Info, Settings, draw_seed, fold_seed, world_info
from camber.tasks import task_named

_Base: Any = object
if importlib.util.find_spec("pettingzoo"):
    _Base = importlib.import_module("pettingzoo").ParallelEnv

_Results = tuple[
    dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
]


class ParallelEnv(_Base):  # type: ignore[misc]
    """Several drivers in one world of a task. Each agent is called as its car is, and has its own
    reward and ending. The other keywords are CamberEnv's."""

    def __init__(
        self,
        task: str = "Camber/Circuit-v1",
        drivers: int = 2,
        *,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if drivers < 1:
            raise ValueError(f"drivers: must be at least 1, got {drivers}")
        settings = Settings(task=task, render_mode=render_mode, **{"bots": 0} | options)
        settings.limit(max_episode_steps or task_named(task).steps)
        self._ticks = settings.ticks
        self.batch, self.spaces = settings.open(drivers, auto_reset=False, each_seat=True)
        self.layout = self.batch.layout
        self.possible_agents = list(self.batch.cars)
        self.agents: list[str] = []
        self._last_seat = 0  # to have ended
        self.observation_spaces = {car: self.spaces.observation_space() for car in self.batch.cars}
        self.action_spaces = {car: self.spaces.action_space() for car in self.batch.cars}
        self.state_space = flatten_space(batch_space(self.spaces.observation_space(), drivers))
        self.render_mode = render_mode
        self.metadata = settings.metadata(self.batch) | {"name": task, "is_parallelizable": True}
        self.np_random, _ = seeding.np_random(int(self.batch.seeds[0]))

    @property
    def unwrapped(self) -> "ParallelEnv":
        return self

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _by_agent(self, by_seat: Any) -> dict[str, Any]:
        pairs = zip(self.possible_agents, by_seat, strict=True)
        return {agent: value for agent, value in pairs if agent in self.agents}

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Floats], dict[str, Info]]:
        """An unknown option is only a warning, since PettingZoo's own test passes one."""
        asked = {name: value for name, value in (options or {}).items() if name in RESET_OPTIONS}
        for name in (options or {}).keys() - asked.keys():
            known = ", ".join(RESET_OPTIONS)
            warnings.warn(f"options: unknown key {name!r}; a reset takes {known}", stacklevel=2)
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        chosen = draw_seed(self.np_random) if seed is None else fold_seed(seed)
        observations = self.spaces.seen(self.batch.reset(chosen, **asked)[0])
        self.agents = list(self.possible_agents)
        return self._by_agent(observations), {car: world_info(self.batch) for car in self.agents}

    def step(self, actions: Mapping[str, ArrayLike]) -> _Results:
        """Takes an action for each of `agents`, and passes over any for those that have ended."""
        if not isinstance(actions, Mapping):
            raise TypeError(f"actions: must map each agent to its action, got {actions!r}")
        if unknown := actions.keys() - self.possible_agents:
            raise ValueError(f"actions: no agent is called {unknown.pop()!r}")
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise ValueError(f"actions: has none for {missing[0]!r}")
        if not self.agents:
            return {}, {}, {}, {}, {}
        axes = np.zeros((1, self.batch.drivers, self.batch.action_size), np.float32)
        for agent, row in self._by_agent(axes[0]).items():
            row[:] = self.spaces.axes_of_one(actions[agent])
        step = self.batch.step(axes, self._ticks)
        terms = [dict(zip(TERMS, row, strict=True)) for row in step.terms[0].tolist()]
        infos = [world_info(self.batch) | each for each in terms]
        for ending in step.seats_ended:
            infos[ending.seat] |= {"reason": ending.reason, "tick": ending.tick}
            infos[ending.seat] |= {"run": step.ended[0].run} if step.ended else {}
        terminated = self._by_agent(step.seat_terminated[0].tolist())
        truncated = self._by_agent(step.seat_truncated[0].tolist())
        seen = self._by_agent(self.spaces.seen(step.observations[0]))
        rewards = self._by_agent(step.rewards[0].tolist())
        results = seen, rewards, terminated, truncated, self._by_agent(infos)
        self.agents = [car for car in self.agents if not (terminated[car] or truncated[car])]
        if step.seats_ended:
            self._last_seat = max(step.seats_ended, key=lambda ending: ending.tick).seat
        return results

    def state(self) -> Floats:
        """Every agent's observation, one after another."""
        return self.spaces.seen(self.batch.observations[0]).ravel()

    def save(self) -> bytes:
        return self.batch.save()

    def render(self) -> Any:
        """From above the first agent that is still driving."""
        seat = self.possible_agents.index(self.agents[0]) if self.agents else self._last_seat
        return draw(self.batch, 0, seat) if self.render_mode else None

    def close(self) -> None:
        self.batch.close()
