"""Stable-Baselines3's VecEnv, over one batch. Only this module needs that package."""

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
import stable_baselines3.common.vec_env as sb3
from numpy.typing import NDArray

from camber.layout import Floats
from camber.settings import Info
from camber.vector import CamberVectorEnv

Indices = int | Iterable[int] | None


def _info_of(infos: Info, world: int) -> Info:
    """One world's part of a vector environment's `info`."""
    return {
        key: _info_of(column, world) if isinstance(column, dict) else column[world]
        for key, column in infos.items()
        if not key.startswith("_") and infos[f"_{key}"][world]
    }


class VecEnv(sb3.VecEnv):  # type: ignore[misc]
    """`num_envs` worlds of the environment with that id. The keywords are those of `make_vec`."""

    def __init__(self, id: str, num_envs: int = 1, **options: Any) -> None:
        envs = gymnasium.make_vec(id, num_envs, autoreset_mode="SameStep", **options)
        assert isinstance(envs, CamberVectorEnv), f"{id} is not one of Camber's environments"
        self.envs = envs
        self._actions: NDArray[Any] = np.empty(0)
        super().__init__(num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Floats:
        """Takes what `seed` and `set_options` have set."""
        plain = np.array([not options for options in self._options])
        seen, infos = self.envs.reset(seed=self._seeds, options={"reset_mask": plain})
        for world in np.flatnonzero(~plain):
            options = self._options[world] | {"reset_mask": np.arange(self.num_envs) == world}
            seen, infos = self.envs.reset(seed=self._seeds, options=options)
        self.reset_infos = [_info_of(infos, world) for world in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        return seen

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Floats, Floats, NDArray[np.bool_], list[Info]]:
        seen, rewards, terminated, truncated, columns = self.envs.step(self._actions)
        infos = [_info_of(columns, world) for world in range(self.num_envs)]
        for world in np.flatnonzero(terminated | truncated):
            opening = infos[world]
            infos[world] = opening.pop("final_info") | {
                "terminal_observation": opening.pop("final_obs")
            }
            self.reset_infos[world] = opening
        for info, cut_short in zip(infos, (truncated & ~terminated).tolist(), strict=True):
            info["TimeLimit.truncated"] = cut_short
        return seen, rewards, terminated | truncated, infos

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [self.envs.world_attr(world, attr_name) for world in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        for world in self._get_indices(indices):
            self.envs.set_world_attr(world, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> list[Any]:
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[Any]:
        return self.env_method("render")

    def close(self) -> None:
        self.envs.close()
