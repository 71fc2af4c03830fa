"""What a client does from connecting to leaving. Each visit yields the seconds that it next sleeps,
and fails an assertion if the server does not treat it as docs/protocol.md says."""

import contextlib
import random
import struct
import time
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any

from datagrams import ANSWER, CHALLENGE, Datagrams, mark, messages_of
from link import Link

PATIENCE = 60  # seconds
SEATS = 8
SCENES = ("highway", "circuit", "classic", "skidpad", "sled", "karts", "combat")
STREAMS = ("plain", "delta", "mirror")

Steps = Generator[float, None, Any]


class TurnedAwayError(Exception):
    """The server refused a join, for a reason that a crowd must expect."""


class Crowd:
    """What all clients share."""

    def __init__(self, port: int, size: int, stay_seconds: float) -> None:
        self.port, self.size, self.stay_seconds = port, size, stay_seconds
        self.random = random.Random(0)
        self.tally: Counter[str] = Counter()
        self.run = ""  # some run that has been recorded for a while
        self.match_rooms: list[str] = []  # that a queue has lately seated someone in
        self.cursor, self.board, self.entry = "0", "0" * 16, "none"  # as last heard of


class Client:
    def __init__(self, crowd: Crowd, number: int) -> None:
        self.crowd, self.number, self.random = crowd, number, crowd.random
        self.links: list[Link] = []
        self.buttons = 0  # how many the room has

    def connect(self, websocket: bool | None = None) -> Link:
        chosen = self.random.random() < 0.5 if websocket is None else websocket
        self.links.append(Link(self.crowd.port, chosen))
        return self.links[-1]

    def hang_up(self) -> None:
        for link in self.links:
            self.crowd.tally["snapshots"] += link.snapshots
            link.close(reset=self.random.random() < 0.3)
        self.links.clear()

    def expect(self, link: Link, kind: str) -> Steps:
        """Returns the next message of a type. An error on the way fails, unless it is wanted."""
        deadline = time.monotonic() + PATIENCE
        while True:
            link.read()
            while link.inbox:
                message = link.inbox.popleft()
                if message["type"] == kind:
                    return message
                if message.get("code") in ("room_full", "overloaded"):
                    raise TurnedAwayError(message["code"])
                assert message["type"] not in ("error", "bye"), f"no {kind}, but {message}"
            assert not link.ended, f"closed before {kind}"
            assert time.monotonic() < deadline, f"no {kind} in {PATIENCE} s"
            yield 0.2

    def join(self, link: Link, **fields: Any) -> Steps:
        link.send({"type": "join", "rate": 4, "stream": self.random.choice(STREAMS)} | fields)
        welcome = yield from self.expect(link, "welcome")
        self.buttons = len(welcome["buttons"])
        return welcome

    def join_neighbours(self, link: Link, **fields: Any) -> Steps:
        """Neighbours share a room, and move to a new one every few stays, so rooms close too."""
        block = self.number // SEATS
        era = int(
            time.monotonic() / (4 * self.crowd.stay_seconds) + block * SEATS / self.crowd.size
        )
        create = {"scene": SCENES[block % len(SCENES)], "seed": era, "seats": SEATS + 1, "bots": 1}
        room = f"{block}-{era}" if block else "main"
        return (yield from self.join(link, room=room, create=create, name="Ada", **fields))

    def stay(self, link: Link, act: Callable[[], None] = lambda: None) -> Steps:
        end = time.monotonic() + self.random.uniform(0.2, 1.8) * self.crowd.stay_seconds
        before = link.snapshots
        while time.monotonic() < end or link.snapshots == before:
            assert time.monotonic() < end + PATIENCE, "no snapshots"
            act()
            yield self.random.uniform(0.3, 0.7)
            link.read()
            assert not link.ended, f"closed after {list(link.inbox)[-2:]}"
            assert not [each for each in link.inbox if each["type"] == "error"], link.inbox
            link.inbox.clear()

    def some_input(self) -> list[int]:
        held = self.random.getrandbits(self.buttons) & self.random.getrandbits(self.buttons)
        return [1, 0, 127, 0, self.random.randint(-40, 40), held]

    def drive(self, link: Link) -> Steps:
        yield from self.stay(link, lambda: link.send(self.some_input()))

    def leave(self, link: Link) -> Steps:
        link.send(type="leave")
        assert (yield from self.expect(link, "bye"))["reason"] == "left"


# ---- Those who behave ----


def driver(me: Client) -> Steps:
    link = me.connect()
    welcome = yield from me.join_neighbours(link)
    link.send(type="ready")
    yield from me.drive(link)
    me.crowd.run = welcome["run"]
    if me.random.random() < 0.2 and welcome["room"] != "main":
        link.send(type="mark", note="odd")
        yield from me.expect(link, "marked")
    if me.random.random() < 0.7:  # the rest vanish, and their seats wait out the grace period
        yield from me.leave(link)


def udp_driver(me: Client) -> Steps:
    """It is slow enough for the server to keep turning to TCP and back, and sends junk too."""
    heard = taken = 0

    def act() -> None:
        nonlocal heard, taken
        with contextlib.suppress(BlockingIOError):
            while body := way.receive():
                if body[0] == CHALLENGE:
                    way.send(way.seal(bytes([ANSWER]) + body[1:]))
                    continue
                first, messages = messages_of(body)
                (taken,) = struct.unpack_from("<I", body, 3)
                way.heard, way.next = first + len(messages), taken
                link.snapshots += len(messages)
                heard += len(messages)
        way.send(way.load(me.some_input()))
        way.send(bytes(way.offer["session"]) + me.random.randbytes(40))

    link = me.connect(websocket=False)
    stream = me.random.choice(("delta", "mirror"))
    way = Datagrams((yield from me.join_neighbours(link, udp=True, stream=stream)))
    with way.socket:
        way.socket.setblocking(False)
        link.send(type="ready")
        link.write(mark(0))
        yield from me.stay(link, act)
        deadline = time.monotonic() + PATIENCE
        while not (heard and taken):
            assert time.monotonic() < deadline, f"by datagram, {heard} came and {taken} were taken"
            act()
            link.read()
            yield 0.1
    me.crowd.tally.update({"messages by datagram": heard, "inputs by datagram": taken})


def resumer(me: Client) -> Steps:
    link = me.connect()
    first = yield from me.join_neighbours(link)
    yield from me.drive(link)
    if me.random.random() < 0.5:  # or else the server still holds the old connection
        me.hang_up()
    link = me.connect()
    second = yield from me.join(link, resume=first["resume"])
    assert second["car"] == first["car"]
    yield from me.drive(link)
    yield from me.leave(link)


def spectator(me: Client) -> Steps:
    link = me.connect()
    yield from me.join_neighbours(link, role="spectator")
    yield from me.stay(link)


def director(me: Client) -> Steps:
    def retune() -> None:
        props = {"grip": me.random.uniform(0.5, 1)}
        link.send(type="command", command="set", entityId=car, component="CarDrive", props=props)

    link = me.connect()
    car = (yield from me.join_neighbours(link, role="director"))["follow"] or "Car"
    yield from me.stay(link, retune)


def learner(me: Client) -> Steps:
    link = me.connect()
    yield from me.join(link, create={"clock": "lockstep", "bots": 1})
    link.send(type="save")
    state = (yield from me.expect(link, "saved"))["state"]
    requests = [{"type": "input", "throttle": 1, "ticks": 20}] * 20
    requests += [{"type": "reset", "seed": 1}, {"type": "restore", "state": state}]
    yield from me.stay(link, lambda: link.send(me.random.choice(requests)))
    yield from me.leave(link)


def batcher(me: Client) -> Steps:
    link = me.connect()
    link.send(type="batch.create", worlds=2, record=True, maxTicks=200)
    yield from me.expect(link, "batch.created")
    for _ in range(8):
        link.send(type="batch.step", ticks=30, actions=struct.pack("<3f", 1, 0, 0) * 2)
        yield from me.expect(link, "batch.stepped")


def viewer(me: Client) -> Steps:
    if me.crowd.run:
        link = me.connect()
        yield from me.join(link, create={"replay": me.crowd.run})
        yield from me.stay(link, lambda: link.send(type="playback", step=-1))


def backend(me: Client) -> Steps:
    paths = ["/rooms", "/metrics", "/catalogue", "/runs?limit=3"]
    paths += [f"/runs/{me.crowd.run}{tail}" for tail in ("/results", "?to=60") if me.crowd.run]
    path = me.random.choice(paths)
    link = me.connect(websocket=False)
    link.write(f"GET {path} HTTP/1.0\r\n\r\n".encode())
    deadline = time.monotonic() + PATIENCE
    while not link.ended and time.monotonic() < deadline:
        yield 0.2
        link.read_bytes()
    assert link.raw.startswith(b"HTTP/1.1 200"), f"{path}: {link.raw[:400]!r}"


# ---- Those who do not ----

OFFENCES = [
    (b"\xc1", "framing"),
    (b"\x91" * 100, "limit"),
    (b"\x81\xa4type\xa3odd", "invalid"),
    (b"\x95\x01\xc0\xc0\xc0\xc0", "invalid"),
    (b"\x81\xa4type\xa4join", "not_now"),
    (b"\xc6\x7f\xff\xff\xff", "limit"),
]


def offender(me: Client) -> Steps:
    link = me.connect()
    yield from me.join_neighbours(link)
    offence, code = me.random.choice(OFFENCES)
    link.send_packed(offence)
    assert (yield from me.expect(link, "error"))["code"] == code


def flooder(me: Client) -> Steps:
    link = me.connect(websocket=False)
    yield from me.join_neighbours(link)
    while not link.ended and not any(each["type"] == "error" for each in link.inbox):
        link.write(b"\x95\x01\x00\x7f\x00\x00" * 3000)
        yield 0.3
        link.read()
    assert (yield from me.expect(link, "error"))["code"] == "limit"


def sleeper(me: Client) -> Steps:
    """Asks for much and reads nothing."""
    me.connect().send(type="join", role="spectator", rate=60)
    yield 2 * me.crowd.stay_seconds


def dawdler(me: Client) -> Steps:
    """Says nothing, or half of something."""
    halves = [b"", b"\x82\xa4ty", b"\xc6\x00\x10\x00\x00" + bytes(50_000), b"POST /rooms HT"]
    me.connect(websocket=False).write(me.random.choice(halves))
    yield me.random.uniform(0, me.crowd.stay_seconds)


def quitter(me: Client) -> Steps:
    """Is gone before its room has been made."""
    me.connect().send(type="join", create={"scene": "circuit", "seed": me.number})
    yield 0


VISITS: dict[Callable[[Client], Steps], float] = {
    driver: 30,
    udp_driver: 20,
    resumer: 15,
    spectator: 12,
    director: 2,
    learner: 1,
    batcher: 1,
    viewer: 1,
    backend: 5,
    offender: 6,
    flooder: 1,
    sleeper: 1,
    dawdler: 3,
    quitter: 2,
}


def live(me: Client, visits: dict[Callable[[Client], Steps], float]) -> Steps:
    """One visit after another, for ever."""
    while True:
        [visit] = me.random.choices(list(visits), list(visits.values()))
        try:
            yield from visit(me)
            me.crowd.tally[visit.__name__] += 1
        except TurnedAwayError as refusal:
            me.crowd.tally[f"refused: {refusal}"] += 1
            yield 1
        except AssertionError as fault:
            me.crowd.tally["faults"] += 1
            print(f"fault: {visit.__name__}: {fault}", flush=True)
            yield 1
        finally:
            me.hang_up()
