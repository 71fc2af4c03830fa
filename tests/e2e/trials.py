"""What the tests of the feed and the leaderboards share: short races, and asking about them."""

import math
from typing import Any
from urllib.parse import urlencode

from harness import ROOT, Client, Server
from serving import CAR, POINTS, enter, fetch

DASH_RACE = {"distance": 1, "countdownSeconds": 0.1, "graceSeconds": 0}
DASH = {
    "Car": {"tags": ["player"], "components": {"MeshPrimitive": {}, "CarDrive": {}}},
    "Strip": {"components": {"Track": {"points": POINTS}, "Race": DASH_RACE}},
}

RADIUS = 9
CIRCLE = [
    {"x": RADIUS * math.cos(i * math.pi / 6), "z": RADIUS * math.sin(i * math.pi / 6), "width": 9}
    for i in range(12)
]


def ring(laps: int) -> dict[str, Any]:
    """Laps of about four seconds, for `camber bot` to drive."""
    parts = {
        "Track": {"closed": True, "points": CIRCLE},
        "Race": {"laps": laps, "countdownSeconds": 0.1},
    }
    return {"Car": CAR, "Ring": {"components": parts}}


def ask(server: Server, path: str, token: str = "", **query: object) -> Any:
    response = fetch(server, f"{path}?{urlencode(query)}", **({"token": token} if token else {}))
    assert response.status == 200, response.body
    return response.json


def line_up(
    server: Server, create: dict[str, Any] | None = None, **join: Any
) -> tuple[Client, Any]:
    """A driver in the lobby of a room of their own, and their welcome."""
    client, welcome, _ = enter(
        server, create={"scene": DASH, "lobbySeconds": 600} | (create or {}), **join
    )
    return client, welcome


def go(client: Client) -> None:
    """Starts the race, in which the car stands until its throttle is opened."""
    client.send(type="ready")
    client.until("snapshot", lambda each: each["race"]["phase"] == "running")


def finish(client: Client, throttle: float = 1) -> Any:
    """Returns the results."""
    client.send(type="input", throttle=throttle)
    client.send(type="ready")
    return client.until("results")


def dash(
    server: Server, throttle: float = 1, create: dict[str, Any] | None = None, **join: Any
) -> Any:
    """Races alone. Returns the driver's row of the results, with the `run` and the `board`."""
    client, welcome = line_up(server, create, **join)
    row = finish(client, throttle)["results"][0]
    client.send(type="leave")
    client.until("bye")
    return row | {"run": welcome["run"], "board": welcome["board"]}


def from_the_manual(name: str, address: str = "") -> Any:
    """A function of docs/results.md, as it stands there."""
    blocks = (ROOT / "docs/results.md").read_text().split("```python")[1:]
    (code,) = (each.split("```")[0] for each in blocks if f"def {name}(" in each)
    names: dict[str, Any] = {}
    exec(code.replace("127.0.0.1:7400", address), names)
    return names[name]
