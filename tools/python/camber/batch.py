"""Many worlds that step in one request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from camber.client import Client, Message, Scene, Sensors, Vars
from camber.errors import ScriptErrors, ScriptWatch
from camber.layout import Floats, Layout
from camber.server import StrPath

Seeds = int | Literal["random"] | Sequence[int | None]
AutoReset = bool | Literal["nextStep"]

TERMS = ("progress", "contact", "off_road")


@dataclass(slots=True, eq=False)
class Ending:
    world: int
    reason: str  # an event's type or name, a variable, "offRoad" or "maxTicks"
    seed: int
    tick: int
    hash: str
    run: str | None  # its recording
    observation: Floats  # (drivers, size)


@dataclass(slots=True, eq=False)
class Step:
    observations: Floats  # (worlds, drivers, size); of the new episode, after an auto-reset
    rewards: Floats  # (worlds, drivers)
    terminated: NDArray[np.bool_]  # (worlds,)
    truncated: NDArray[np.bool_]
    terms: Floats  # (worlds, drivers, 3): metres gained, contacts, seconds off the road
    ended: list[Ending]


def _array(packed: bytes, dtype: str, *shape: int) -> NDArray[Any]:
    return np.frombuffer(packed, dtype).reshape(shape).copy()  # the caller's to change


class Batch(Client):
    """The keywords are those of `batch.create`. With `db`, `record` is on unless it says otherwise.

    `observations`, `seeds`, `ticks` and, if asked for, `hashes` say how each world stands now.
    `errors` has the script's failures in the last request, which raise ScriptError by default.
    """

    def __init__(
        self,
        scene: Scene = "highway",
        worlds: int = 1,
        *,
        seats: int | None = None,
        bots: int = 0,
        classes: Sequence[str] | None = None,
        vars: Mapping[str, Vars] | None = None,
        rules: int | None = None,
        seeds: Seeds = 0,
        sensors: Sensors = True,
        buttons: Sequence[str] = (),
        max_ticks: int | None = None,
        terminate_on: Sequence[str | Mapping[str, Any]] | None = None,
        reward: Mapping[str, Any] | None = None,
        auto_reset: AutoReset = True,
        skip_countdown: bool = False,
        record: bool | Literal["crashes"] | None = None,
        hashes: bool = False,
        script_errors: ScriptErrors = "raise",
        address: str | None = None,
        token: str | None = None,
        db: StrPath | None = None,
        threads: int | None = None,
    ) -> None:
        if record and not (db or address):
            raise ValueError("record: give db, the file to record to")
        self._script = ScriptWatch(script_errors)
        super().__init__(address, scene=scene, db=db, threads=threads)
        self._wants_hashes = hashes
        self._records = bool(db) if record is None else record
        made = self._open(
            "batch.create",
            scene=self.scene,
            worlds=worlds,
            seats=seats,
            bots=bots,
            classes=classes,
            vars=vars,
            rules=rules,
            seeds=seeds,
            sensors=sensors,
            buttons=buttons,
            maxTicks=max_ticks,
            terminateOn=terminate_on,
            reward={name.replace("_road", "Road"): k for name, k in (reward or {}).items()},
            autoReset=auto_reset,
            skipCountdown=skip_countdown,
            record=self._records,
            hashes=hashes,
            token=token,
        )
        self.worlds: int = made["worlds"]
        self.drivers: int = made["drivers"]
        self.rules: int = made["rules"]
        self.tick_rate: int = made["tickRate"]
        self.cars: list[str] = made["cars"]
        self.handedness: Literal["left", "right"] = made["handedness"]
        self.layout = Layout(made["layout"])
        self.buttons = list(buttons)
        self.action_size = 3 + len(buttons)
        try:
            self._note(made)
        except BaseException:
            self.close()
            raise

    def _note(self, reply: Message) -> None:
        shape = (self.worlds, self.drivers, self.layout.size)
        self.observations: Floats = _array(reply["observations"], "<f4", *shape)
        self.seeds: NDArray[np.int64] = _array(reply["seeds"], "<i8", -1)
        self.ticks: NDArray[np.int64] = _array(reply["ticks"], "<i8", -1)
        self.hashes = [f"{h:016x}" for h in np.frombuffer(reply.get("hashes", b""), "<u8").tolist()]
        self.errors: list[Message] = reply.get("errors", [])
        self._script.tell(self.errors)

    def step(self, actions: ArrayLike, ticks: int = 1) -> Step:
        """`actions` is (worlds, drivers, 3), or (worlds, 3) for one driver: throttle, brake, steer.

        A number follows those for each of `buttons`, which is held while that is above 0.
        They hold for `ticks`, or until the world's episode ends.
        """
        given = np.asarray(actions, "<f4")
        rows = (self.worlds, self.drivers)
        shape = (*rows, self.action_size)
        if given.shape != shape and (self.drivers > 1 or given.shape != shape[::2]):
            raise ValueError(f"actions: must have shape {shape}, got {given.shape}")
        reply = self.request(
            "batch.step", actions=given.tobytes(), ticks=ticks, hashes=self._wants_hashes
        )
        self._note(reply)
        ended = reply["ended"]
        finals = _array(reply["finalObservations"], "<f4", len(ended), *self.observations.shape[1:])
        return Step(
            self.observations,
            _array(reply["rewards"], "<f4", *rows),
            _array(reply["terminated"], "?", -1),
            _array(reply["truncated"], "?", -1),
            _array(reply["terms"], "<f4", *rows, len(TERMS)),
            [
                Ending(e["world"], e["reason"], e["seed"], e["tick"], e["hash"], e["run"], final)
                for e, final in zip(ended, finals, strict=True)
            ],
        )

    def reset(self, seeds: Seeds | None = None, worlds: ArrayLike | None = None) -> Floats:
        """Starts new episodes, in all the worlds or in those listed, and returns `observations`."""
        self._note(
            self.request("batch.reset", seeds=seeds, worlds=worlds, hashes=self._wants_hashes)
        )
        return self.observations

    def look(self, world: int = 0, seat: int = 0, sensors: Sensors | None = None) -> Message:
        """One world's snapshot, with the batch's sensors or with these."""
        return self.request("batch.look", world=world, seat=seat, sensors=sensors)

    def close(self) -> None:
        """Returns once what was recorded can be read, and raises if that is in doubt."""
        try:
            if self._records and self._usable():
                self.request("batch.close")
        finally:
            super().close()
