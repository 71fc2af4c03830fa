"""Many worlds that step in one request."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from camber.client import Client, Message, Sensors, Vars
from camber.errors import CamberError, ScriptErrors, ScriptWatch
from camber.layout import Floats, Layout
from camber.scenes import Scene, prepare_scenes
from camber.server import StrPath

Seeds = int | Literal["random"] | Sequence[int | None]
AutoReset = bool | Literal["nextStep"]
Ranges = Mapping[str, Any]  # whose leaves are numbers, or (low, high) to draw from
Flags = NDArray[np.bool_]

_F4, _I8, _FLAG = np.dtype("<f4"), np.dtype("<i8"), np.dtype("?")
_NO_TRACKS: NDArray[np.int64] = np.empty(0, np.int64)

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
    track: int | None = None  # its place among `tracks`


@dataclass(slots=True, eq=False)
class SeatEnding:
    world: int
    seat: int
    reason: str
    tick: int


@dataclass(slots=True, eq=False)
class Step:
    observations: Floats  # (worlds, drivers, size); of the new episode, after an auto-reset
    rewards: Floats  # (worlds, drivers)
    terminated: Flags  # (worlds,)
    truncated: Flags
    terms: Floats  # (worlds, drivers, 3): metres gained, contacts, seconds off the road
    ended: list[Ending]
    worlds: slice  # that the rows of these arrays stand for
    seats_ended: list[SeatEnding]  # empty without `each_seat`
    _seat_flags: tuple[Flags, Flags] | None

    def _by_seat(self, flags: Flags) -> Flags:
        return np.broadcast_to(flags[:, np.newaxis], self.rewards.shape)

    @property
    def seat_terminated(self) -> Flags:
        """(worlds, drivers). A seat's flag stays up until its world opens again."""
        return self._seat_flags[0] if self._seat_flags else self._by_seat(self.terminated)

    @property
    def seat_truncated(self) -> Flags:
        return self._seat_flags[1] if self._seat_flags else self._by_seat(self.truncated)


def _camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def _array(packed: bytes, dtype: np.dtype[Any], *shape: int) -> NDArray[Any]:
    return np.ndarray(shape, dtype, bytearray(packed))  # the caller's to change


class Batch(Client):
    """The keywords are those of `batch.create`. With `db`, `record` is on unless it says otherwise.

    `observations`, `seeds`, `ticks` and, if asked for, `tracks` and `hashes` say how each world
    stands now.
    `errors` has the script's failures in the last request, which raise ScriptError by default.
    """

    def __init__(
        self,
        scene: Scene = "highway",
        worlds: int = 1,
        *,
        tracks: Sequence[Scene] | None = None,
        seats: int | None = None,
        bots: int = 0,
        classes: Sequence[str] | None = None,
        vars: Mapping[str, Vars] | None = None,
        rules: int | None = None,
        seeds: Seeds = 0,
        start: Ranges | None = None,
        drivers_last: bool = False,
        vary: Ranges | None = None,
        commands: Sequence[Message] | None = None,
        sensors: Sensors = True,
        delay: int | tuple[int, int] | None = None,
        buttons: Sequence[str] = (),
        max_ticks: int | None = None,
        terminate_on: Sequence[str | Mapping[str, Any]] | None = None,
        reward: Mapping[str, Any] | None = None,
        each_seat: bool = False,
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
        if isinstance(tracks, str | os.PathLike | Mapping):
            raise ValueError("tracks: must be a list, even of one")
        sent, served = prepare_scenes(
            [scene, *([] if tracks is None else tracks)], rules, private=address is None
        )
        super().__init__(address, scene=served, db=db, threads=threads)
        self.scene = sent[0]
        self._wants_hashes = hashes
        self._begun: dict[int, tuple[slice, Message | None]] = {}  # by id, with any early reply
        self._writes_in_place = False
        self._records = bool(db) if record is None else record
        made = self._open(
            "batch.create",
            scene=self.scene,
            tracks=None if tracks is None else sent[1:],
            worlds=worlds,
            seats=seats,
            bots=bots,
            classes=classes,
            vars=vars,
            rules=rules,
            seeds=seeds,
            start=start,
            driversLast=drivers_last,
            vary=vary,
            commands=commands,
            sensors=sensors,
            delay=delay,
            buttons=buttons,
            maxTicks=max_ticks,
            terminateOn=terminate_on,
            reward={_camel(name): weight for name, weight in (reward or {}).items()},
            eachSeat=each_seat,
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
            self._note(made, slice(0, self.worlds))
        except BaseException:
            self.close()
            raise

    def _note(self, reply: Message, worlds: slice) -> Floats:
        """Returns those worlds' observations."""
        count = worlds.stop - worlds.start
        observations = _array(reply["observations"], _F4, count, self.drivers, self.layout.size)
        seeds, ticks = _array(reply["seeds"], _I8, count), _array(reply["ticks"], _I8, count)
        tracks, hashes = _NO_TRACKS, []
        if "tracks" in reply:
            tracks = np.frombuffer(reply["tracks"], "<u4").astype(np.int64)
        if "hashes" in reply:
            hashes = [f"{each:016x}" for each in np.frombuffer(reply["hashes"], "<u8").tolist()]
        if count == self.worlds:
            self._writes_in_place = False
            self.observations: Floats = observations
            self.seeds: NDArray[np.int64] = seeds
            self.ticks: NDArray[np.int64] = ticks
            self.tracks: NDArray[np.int64] = tracks
            self.hashes = hashes
        else:
            if not self._writes_in_place:  # a step or a reset has handed these out
                self._writes_in_place, self.observations = True, self.observations.copy()
            self.observations[worlds], self.hashes[worlds] = observations, hashes
            self.seeds[worlds], self.ticks[worlds], self.tracks[worlds] = seeds, ticks, tracks
        self.errors: list[Message] = reply.get("errors", [])
        self._script.tell(self.errors)
        return observations

    def _pack_actions(self, actions: ArrayLike, worlds: int) -> bytes:
        given = np.asarray(actions, "<f4")
        shape = (worlds, self.drivers, self.action_size)
        if given.shape != shape and (self.drivers > 1 or given.shape != shape[::2]):
            raise ValueError(f"actions: must have shape {shape}, got {given.shape}")
        return given.tobytes()

    def _read_step(self, reply: Message, worlds: slice) -> Step:
        ended, count = reply["ended"], worlds.stop - worlds.start
        finals = _array(reply["finalObservations"], _F4, len(ended), self.drivers, self.layout.size)
        endings = [
            Ending(
                e["world"],
                e["reason"],
                e["seed"],
                e["tick"],
                e["hash"],
                e["run"],
                final,
                e.get("track"),
            )
            for e, final in zip(ended, finals, strict=True)
        ]
        seat_flags = None
        if "seatsEnded" in reply:
            terminated = _array(reply["seatTerminated"], _FLAG, count, self.drivers)
            seat_flags = terminated, _array(reply["seatTruncated"], _FLAG, count, self.drivers)
        return Step(
            self._note(reply, worlds),
            _array(reply["rewards"], _F4, count, self.drivers),
            _array(reply["terminated"], _FLAG, count),
            _array(reply["truncated"], _FLAG, count),
            _array(reply["terms"], _F4, count, self.drivers, len(TERMS)),
            endings,
            worlds,
            [
                SeatEnding(e["world"], e["seat"], e["reason"], e["tick"])
                for e in reply.get("seatsEnded", ())
            ],
            seat_flags,
        )

    def _advance(self, kind: str, **fields: Any) -> Message:
        if self._begun:
            raise ValueError("a step that has begun must first be taken with end_step")
        return self.request(kind, hashes=self._wants_hashes, **fields)

    def step(
        self, actions: ArrayLike, ticks: int = 1, *, next_seeds: ArrayLike | None = None
    ) -> Step:
        """`actions` is (worlds, drivers, 3), or (worlds, 3) for one driver: throttle, brake, steer.

        A number follows those for each of `buttons`, which is held while that is above 0.
        They hold for `ticks`, or until the world's episode ends. `next_seeds` has the seed of each
        world's next episode.
        """
        fields = {"actions": self._pack_actions(actions, self.worlds)}
        if next_seeds is not None:
            fields["nextSeeds"] = np.asarray(next_seeds, "<u8").tobytes()
        reply = self._advance("batch.step", ticks=ticks, **fields)
        return self._read_step(reply, slice(0, self.worlds))

    def autopilot(self, ticks: int = 1) -> Step:
        """A step in which built-in drivers take the drivers' seats."""
        reply = self._advance("batch.step", ticks=ticks, autopilot=True)
        return self._read_step(reply, slice(0, self.worlds))

    def begin_step(self, actions: ArrayLike, ticks: int = 1, worlds: slice = slice(None)) -> None:
        """Sets some worlds stepping, and returns at once. `end_step` gives what came of it."""
        first, stop, stride = worlds.indices(self.worlds)
        if stride != 1 or stop <= first:
            raise ValueError(f"worlds: must be a slice of one or more neighbours, got {worlds}")
        packed = self._pack_actions(actions, stop - first)
        self._asked += 1
        self.send(
            {"type": "batch.step", "id": self._asked, "actions": packed, "ticks": ticks}
            | {"first": first, "count": stop - first, "hashes": self._wants_hashes}
        )
        self._begun[self._asked] = slice(first, stop), None

    def _overhear(self, message: Message) -> None:
        if (asked := message.get("id")) in self._begun:
            self._begun[asked] = self._begun[asked][0], message
        elif message["type"] == "error" and asked is None:
            raise CamberError(message["code"], message["message"])

    def end_step(self) -> Step:
        """Waits for the oldest step that has begun. Its arrays have rows for just its worlds."""
        if not self._begun:
            raise ValueError("no step has begun: call begin_step first")
        oldest = next(iter(self._begun))
        while (reply := self._begun[oldest][1]) is None:
            self._overhear(self._next())
        worlds, _ = self._begun.pop(oldest)
        if reply["type"] == "error":
            raise CamberError(reply["code"], reply["message"])
        return self._read_step(reply, worlds)

    def reset(
        self,
        seeds: Seeds | None = None,
        worlds: ArrayLike | None = None,
        *,
        start: Ranges | None = None,
        vary: Ranges | None = None,
        commands: Sequence[Message] | None = None,
        track: int | None = None,
        state: bytes | None = None,
    ) -> Floats:
        """Starts new episodes, in all the worlds or in those listed, and returns `observations`.

        The keywords hold for just these episodes, in place of the batch's own.
        """
        setup = {"start": start, "vary": vary, "commands": commands, "track": track, "state": state}
        reply = self._advance("batch.reset", seeds=seeds, worlds=worlds, **setup)
        return self._note(reply, slice(0, self.worlds))

    def save(self, world: int = 0) -> bytes:
        """One world's state, for `reset` here or `Room.restore`."""
        state: bytes = self.request("batch.save", world=world)["state"]
        return state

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
