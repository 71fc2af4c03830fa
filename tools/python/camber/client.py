"""The wire protocol: any request, and a seat in a lockstep room."""

import contextlib
import os
import socket
import ssl
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgpack
import numpy as np
from numpy.typing import NDArray

from camber.errors import CamberError, ScriptErrors, ScriptWatch
from camber.scenes import Scene as Scene
from camber.scenes import prepare_scene
from camber.server import Server, StrPath

Message = dict[str, Any]
Vars = Mapping[str, Any]
Sensors = bool | Sequence[str] | Mapping[str, Any]

_Self = TypeVar("_Self", bound="Client")
_WIDTH = "width to camber.track_scene"  # stands for the flag that a circuit's error names
_READ_BYTES = 1 << 20
_LEAVE_SECONDS = 2
_TLS = "tls://"
_CAR_COLUMNS = ("x", "y", "z", "yaw", "vx", "vz", "speed", "yawRate", "along", "across")
_CAR_ROW = np.dtype([(column, "<f8") for column in _CAR_COLUMNS])


def plain(value: object) -> object:
    """What msgpack should send for a value that it does not know."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"cannot send {value!r}")


def _connect(address: str) -> socket.socket:
    host, _, port = address.removeprefix(_TLS).rpartition(":")
    if not host or not port.isdigit():
        raise ValueError(f"address: must be HOST:PORT or {_TLS}HOST:PORT, got {address!r}")
    try:
        link = socket.create_connection((host.strip("[]"), int(port)))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if address.startswith(_TLS):
            link = ssl.create_default_context().wrap_socket(link, server_hostname=host.strip("[]"))
    except OSError as error:
        raise CamberError("closed", f"cannot reach a server at {address}: {error}") from error
    return link


class Client:
    """A connection to "HOST:PORT" or "tls://HOST:PORT", or to a private server of its own.

    `db` and `threads` are for that server. `scene` is made fit to send, as the attribute `scene`:
    it is a name that the server knows, a scene map, the path of a scene or circuit file, or the
    points of a track, for a world of these `rules`.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        scene: Scene | None = None,
        rules: int | None = None,
        db: StrPath | None = None,
        threads: int | None = None,
    ) -> None:
        self._server: Server | None = None
        if address is not None and (db or threads):
            raise ValueError("db and threads are for a private server, so give no address")
        self.scene, folder = prepare_scene(scene, rules, private=address is None)
        if address is None:
            self._server = Server(db=db, scenes=folder, threads=threads)
            address = self._server.address
        self.address = address
        self._socket = _connect(address)
        self._owner = os.getpid()
        self._pack = msgpack.Packer(default=plain).pack
        self._unpacker = msgpack.Unpacker(max_buffer_size=0)
        self._inbox = memoryview(bytearray(_READ_BYTES))
        self._asked = 0

    def _usable(self) -> bool:
        """A forked child has its parent's socket, and must not speak on it."""
        return self._owner == os.getpid() and self._socket.fileno() >= 0

    def _lost(self) -> CamberError:
        log = self._server.log() if self._server else ""
        return CamberError("closed", f"the server closed the connection\n{log}".strip())

    def send(self, message: Mapping[str, Any]) -> None:
        if not self._usable():
            raise CamberError("closed", "this connection is closed, or was opened before a fork")
        try:
            self._socket.sendall(self._pack(message))
        except (ConnectionError, ssl.SSLError) as error:
            raise self._lost() from error

    def _next(self) -> Any:
        while True:
            for message in self._unpacker:
                return message
            try:
                size = self._socket.recv_into(self._inbox)
            except (ConnectionError, ssl.SSLError) as error:
                raise self._lost() from error
            if not size:
                raise self._lost()
            self._unpacker.feed(self._inbox[:size])

    def receive(self) -> Message:
        """The next message. An `error` is raised."""
        message: Message = self._next()
        if message["type"] == "error":
            raise CamberError(message["code"], message["message"])
        return message

    def request(self, kind: str, /, **fields: Any) -> Message:
        """Sends a request, and skips to its reply. So one that Ctrl-C left unread does no harm."""
        self._asked += 1
        self.send({"type": kind, "id": self._asked, **fields})
        while True:
            reply: Message = self._next()
            if reply["type"] == "error" and reply.get("id", self._asked) == self._asked:
                raise CamberError(reply["code"], reply["message"].replace("--width", _WIDTH))
            if reply.get("id") == self._asked:
                return reply
            self._overhear(reply)

    def _overhear(self, message: Message) -> None:
        """Gets each message that `request` skips."""

    def close(self) -> None:
        self._socket.close()
        if self._server:
            self._server.close()

    def _open(self, kind: str, /, **fields: Any) -> Message:
        """The request that a constructor makes, which leaves nothing running if it fails."""
        try:
            return self.request(kind, **fields)
        except BaseException:
            Client.close(self)
            raise

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Room(Client):
    """A seat in a lockstep room, which is made unless `room` names one that is there.

    Calls return the snapshot that answers them, and `snapshot` is the latest.
    """

    def __init__(
        self,
        scene: Scene = "highway",
        *,
        seed: int = 0,
        seats: int | None = None,
        bots: int = 0,
        car_class: str | None = None,
        bot_classes: Sequence[str] | None = None,
        vars: Mapping[str, Vars] | None = None,
        car_vars: Vars | None = None,
        classes: Sequence[str] | None = None,
        data: Mapping[str, Any] | None = None,
        rules: int | None = None,
        sensors: Sensors | None = None,
        omit: Sequence[str] | None = None,
        car_table: bool = False,
        stall_seconds: float | None = None,
        room: str | None = None,
        name: str | None = None,
        address: str | None = None,
        token: str | None = None,
        db: StrPath | None = None,
        record: bool = True,
        script_errors: ScriptErrors = "raise",
    ) -> None:
        self._script = ScriptWatch(script_errors)
        self._bot_errors: list[Message] = []
        super().__init__(address, scene=scene, rules=rules, db=db)
        create = {"scene": self.scene, "seed": seed, "seats": seats, "bots": bots, "rules": rules}
        create |= {"clock": "lockstep", "record": record, "stallSeconds": stall_seconds}
        create |= {"botClasses": bot_classes, "vars": vars}
        driver: dict[str, Any] = {"name": name, "token": token, "class": car_class}
        driver |= {"vars": car_vars, "classes": classes, "data": data}
        driver |= {"carTable": True} if car_table else {}
        self.welcome = self._open(
            "join", room=room, sensors=sensors, omit=omit, create=create, **driver
        )
        self.car: str = self.welcome["car"]
        self.buttons: list[str] = self.welcome.get("buttons", [])
        try:
            if (clock := self.welcome["clock"]) != "lockstep":  # `step` would never be answered
                raise CamberError("invalid", f"room: {room!r} must be lockstep, and is {clock}")
            self.snapshot = self.receive()
        except BaseException:
            self.close()
            raise

    @property
    def cars(self) -> NDArray[np.void]:
        """With `car_table`, the latest snapshot's cars: a read-only row for each of `car_ids`."""
        return np.frombuffer(self._of_table("carTable"), _CAR_ROW)

    @property
    def car_ids(self) -> list[str]:
        ids: list[str] = self._of_table("carIds")
        return ids

    def _of_table(self, key: str) -> Any:
        if key not in self.snapshot:
            raise AttributeError('needs Room(car_table=True); without it, read snapshot["cars"]')
        return self.snapshot[key]

    def _overhear(self, message: Message) -> None:
        if message["type"] == "bot.error":
            self._bot_errors.append(message)

    def _advance(self, kind: str, /, **fields: Any) -> Message:
        """A request that a snapshot answers."""
        self.snapshot = self.request(kind, **fields)
        errors, self._bot_errors = self._bot_errors, []
        errors += [each for each in self.snapshot.get("events", ()) if each["type"] == "game.error"]
        self._script.tell(errors)
        return self.snapshot

    def step(
        self,
        throttle: float = 0,
        brake: float = 0,
        steer: float = 0,
        ticks: int = 1,
        *,
        buttons: Sequence[str] = (),
    ) -> Message:
        """Returns once every driver in the room has sent its input. `buttons` are those held."""
        if len(buttons) and not self.buttons:  # the server would pass over the key
            raise ValueError(f"buttons: rules {self.welcome['rules']} have none, got {buttons!r}")
        axes = {"throttle": throttle, "brake": brake, "steer": steer}
        return self._advance("input", **axes, buttons=buttons, ticks=ticks)

    def reset(self, seed: int | None = None, commands: Sequence[Message] | None = None) -> Message:
        return self._advance("reset", seed=seed, commands=commands)

    def save(self) -> bytes:
        state: bytes = self.request("save")["state"]
        return state

    def restore(self, state: bytes) -> Message:
        return self._advance("restore", state=state)

    def close(self) -> None:
        """Frees the seat, which the server would keep for a driver who had only gone silent."""
        try:
            with contextlib.suppress(CamberError, OSError):
                if self._usable():
                    self._socket.settimeout(_LEAVE_SECONDS)
                    self.send({"type": "leave"})
                    while self._next()["type"] != "bye":
                        pass
        finally:
            super().close()
