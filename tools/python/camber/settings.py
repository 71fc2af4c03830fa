"""What the environments have in common: their keywords, seeds, and the options of a reset."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from camber.batch import Batch
from camber.spaces import FULL_SIZE, Spaces, Typical
from camber.tasks import SENSORS, TICKS, Options, task_named

Info = dict[str, Any]

METADATA = {"render_modes": ["rgb_array"], "render_fps": 15}
RESET_OPTIONS = ("start", "vary", "commands", "track", "state")
SEED_LIMIT = 2**53


class Settings:
    """An environment's keywords. Those not named here go to Batch, and None leaves one out."""

    def __init__(
        self,
        *,
        task: str | None = None,
        ticks: int = TICKS,
        render_mode: str | None = None,
        scaled: bool | tuple[float, float] = False,
        discrete: bool | ArrayLike = False,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode: must be 'rgb_array' or None, got {render_mode!r}")
        if ticks < 1:
            raise ValueError(f"ticks: must be at least 1, got {ticks}")
        given = {name: value for name, value in options.items() if value is not None}
        usual = task_named(task) if task else None
        self.options: Options = {"sensors": SENSORS, "seeds": "random", "skip_countdown": True}
        self.options |= usual.with_options(**given) if usual else given
        self.ticks = ticks
        self._discrete = discrete
        self._typical = (usual.typical if usual else FULL_SIZE) if scaled else None
        if not isinstance(scaled, bool):
            if np.shape(scaled) != (2,) or not min(scaled) > 0:
                raise ValueError(f"scaled: must be True, or a speed and a width, got {scaled!r}")
            self._typical = Typical(*scaled)

    def limit(self, steps: int | None) -> None:
        """Has the server end an episode after so many steps, unless `max_ticks` does so sooner."""
        if steps and steps > 0:
            ticks = steps * self.ticks
            self.options["max_ticks"] = min(self.options.get("max_ticks") or ticks, ticks)

    def open(self, drivers: int = 1, **fixed: Any) -> tuple[Batch, Spaces]:
        if "seats" in self.options:
            raise ValueError("seats: add rivals with bots=, or drive several with ParallelEnv")
        batch = Batch(**self.options, seats=self.options.get("bots", 0) + drivers, **fixed)
        try:
            return batch, Spaces(batch, self._typical, self._discrete)
        except BaseException:
            batch.close()
            raise

    def metadata(self, batch: Batch) -> Info:
        return METADATA | {"render_fps": batch.tick_rate / self.ticks}


def fold_seed(seed: int) -> int:
    """Gymnasium's seeds have no upper bound, and Camber's do."""
    return int(seed) % SEED_LIMIT


def draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(SEED_LIMIT))


def check_reset_options(options: Mapping[str, Any] | None, *others: str) -> Options:
    """Returns those that are Batch.reset's. `others` are the caller's own."""
    given, known = options or {}, (*RESET_OPTIONS, *others)
    if unknown := [name for name in given if name not in known]:
        raise ValueError(f"options: unknown key {unknown[0]!r}; a reset takes {', '.join(known)}")
    return {name: value for name, value in given.items() if name in RESET_OPTIONS}


def world_info(batch: Batch) -> Info:
    """Of a batch of one world."""
    info: Info = {"seed": int(batch.seeds[0]), "tick": int(batch.ticks[0])}
    if batch.hashes:
        info["hash"] = batch.hashes[0]
    if batch.tracks.size:
        info["track"] = int(batch.tracks[0])
    return info
