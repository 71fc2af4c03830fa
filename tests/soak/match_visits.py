"""Visits to the rooms of queues, whose backend changes, empties and closes them at any time.

Nearly any request may lose a race with another here. So these check that each gets its answer or
one of the refusals that docs/matches.md gives for that, and that nobody is sent away unexplained.
"""

import json
import time
from collections.abc import Callable
from typing import Any

from link import Link
from matches import strip
from visits import PATIENCE, Client, Steps, TurnedAwayError

QUEUES = ("quick", "duel", "trial")
LOST_RACES = ("not_now", "not_found", "quota", "overloaded", "room_full")
REMEMBERED_ROOMS = 8


def template(queue: str, distance: float = 1) -> dict[str, Any]:
    terms: dict[str, dict[str, Any]] = {
        "quick": {"seats": 4, "bots": "fill", "handover": True, "seed": "random"},
        "duel": {"seats": 2, "minDrivers": 2},  # whose lone drivers are moved
        "trial": {"seats": 1},
    }
    return {"scene": strip(distance), "lobbySeconds": 0.5} | terms[queue]


def some_order(me: Client) -> dict[str, Any]:
    pick = me.random.choice
    car = pick(["Car", "Car#2", "Car#4"])
    return pick(
        [
            {"type": "roster"},
            {"type": "start"},
            {"type": "close"},
            {"type": "say", "text": "Last lap"},
            {"type": "kick", "car": car},
            {"type": "kick", "client": me.random.randint(1, 6)},
            {"type": "configure", "bots": pick([0, "fill"]), "handover": pick([True, False])},
            {"type": "configure", "label": "cup", "chat": "everyone", "lingerSeconds": 0.3},
            {"type": "next", "seed": "random", "grid": pick(["reversed", ["Car#2", "Bot 1"]])},
            {"type": "next", "scene": pick(["circuit", "karts", "highway", strip(1)])},
            {"type": "command", "command": "seat.eliminate", "entityId": car},
        ]
    )


def some_question(me: Client) -> dict[str, Any]:
    return me.random.choice(
        [
            {"type": "leaderboard", "board": me.crowd.board, "around": "me", "name": "p1"},
            {"type": "ghost", "entry": me.crowd.entry},
            {"type": "runs", "label": "cup", "limit": 3},
            {"type": "feed", "after": me.crowd.cursor, "waitSeconds": 1, "limit": 5},
        ]
    )


def hear(me: Client, message: dict[str, Any]) -> None:
    crowd, kind = me.crowd, message["type"]
    if kind == "error":
        directs = "a director cannot be kicked" in message["message"]
        assert message["code"] in LOST_RACES or directs, message
    elif kind == "welcome":
        crowd.match_rooms = [message["room"], *crowd.match_rooms][:REMEMBERED_ROOMS]
    elif kind == "feed":
        crowd.cursor = message["next"]
        crowd.board = message["matches"][-1]["board"] if message["matches"] else crowd.board
    elif kind == "leaderboard" and message["entries"]:
        crowd.entry = message["entries"][0]["entry"]
    if kind in ("said", "results", "roster", "ghost"):
        crowd.tally[kind] += 1


def ask(me: Client, link: Link, request: dict[str, Any]) -> Steps:
    """Returns the answer. Ends the visit if the client is sent away first, for a good reason."""
    number = me.random.getrandbits(30)
    link.send(request | {"id": number})
    deadline = time.monotonic() + PATIENCE
    while True:
        link.read()
        while link.inbox:
            hear(me, message := link.inbox.popleft())
            if message.get("id") == number:
                return message
            if message["type"] == "bye":
                assert message["reason"] in ("kicked", "closed", *LOST_RACES), message
                raise TurnedAwayError(message["reason"])
        assert not link.ended, f"closed before the answer to {request}"
        assert time.monotonic() < deadline, f"no answer to {request} in {PATIENCE} s"
        yield 0.05


def keep_asking(me: Client, link: Link, choose: Callable[[], dict[str, Any]]) -> Steps:
    """Half of them go with a last request unanswered."""
    end = time.monotonic() + me.random.uniform(0.5, 3) * me.crowd.stay_seconds
    while time.monotonic() < end:
        yield from ask(me, link, choose())
        yield me.random.uniform(0, 0.4)
    link.send(choose() if me.random.random() < 0.5 else {"type": "leave"})


def some_room(me: Client) -> str:
    return me.random.choice(me.crowd.match_rooms or ["nowhere"])


def player(me: Client) -> Steps:
    def choose() -> dict[str, Any]:
        own = [{"type": each} for each in ("ready", "ready", "rematch", "restart")]
        link.send([1, 0, 127, 0, 0])
        return me.random.choice([*own, {"type": "say", "text": "gg"}, some_question(me)])

    link, queue = me.connect(), me.random.choice(QUEUES)
    join = {"type": "join", "match": queue, "name": f"p{me.number}", "rate": 4}
    if me.random.random() < 0.2:  # in mid-race, if need be
        join = join | {"match": None, "room": some_room(me)}
    welcome = yield from ask(me, link, join | {"stream": me.random.choice(["delta", "mirror"])})
    if welcome["type"] == "welcome":
        yield from keep_asking(me, link, choose)


def steward(me: Client) -> Steps:
    """A director in the room."""
    link = me.connect()
    join = {"type": "join", "room": some_room(me), "role": "director", "rate": 4}
    if (yield from ask(me, link, join))["type"] == "welcome":
        yield from keep_asking(me, link, lambda: me.random.choice([some_order, some_question])(me))


def organiser(me: Client) -> Steps:
    yield from keep_asking(me, me.connect(), lambda: some_order(me) | {"room": some_room(me)})


def reader(me: Client) -> Steps:
    yield from keep_asking(me, me.connect(), lambda: some_question(me))


def queue_keeper(me: Client) -> Steps:
    link, queue = me.connect(), me.random.choice(QUEUES)
    if me.random.random() < 0.3:
        yield from ask(me, link, {"type": "queue.remove", "match": queue})
    create = template(queue, me.random.choice([1, 30]))
    yield from ask(me, link, {"type": "queue.set", "match": queue, "create": create})


def hasty(me: Client) -> Steps:
    """Is gone before any answer has come, over the wire or HTTP."""
    order = some_order(me)
    body = json.dumps({key: value for key, value in order.items() if key != "type"})
    path = f"/rooms/{some_room(me)}/{order['type']}"
    request = f"POST {path} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    me.connect(websocket=False).write(request.encode())
    me.connect(websocket=False).write(b"GET /results?waitSeconds=1&limit=1 HTTP/1.0\r\n\r\n")
    me.connect().send(type="join", match=me.random.choice(QUEUES))
    yield 0


MATCH_VISITS: dict[Callable[[Client], Steps], float] = {
    player: 70,
    steward: 4,
    organiser: 5,
    reader: 5,
    queue_keeper: 6,
    hasty: 10,
}
