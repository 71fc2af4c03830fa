"""What the tests of lobbies, players, orders and queues share."""

from pathlib import Path
from typing import Any

from harness import Client, Server, camber
from serving import CAR, POINTS, fetch


def strip(distance: float = 2, **entities: Any) -> dict[str, Any]:
    """A race along a wide straight, which waits for its last driver. Its bots crawl."""
    race = {"distance": distance, "countdownSeconds": 0.05, "graceSeconds": 0, "idleSeconds": 0}
    points = [point | {"z": point["z"] * 5, "width": 30} for point in POINTS]
    return {
        "Car": CAR,
        "Strip": {"components": {"Track": {"points": points}, "Race": race}},
    } | entities


def token(claims: str, *more: str) -> str:
    if not Path("secret").exists():
        Path("secret").write_text("0123456789abcdef" * 2)
    return camber("token", "--secret-file", "secret", *claims.split(), *more).stdout.strip()


def backend() -> str:
    return token("--sub backend --room * --role director --create --runs")


def make(server: Server, bearer: str = "", **keys: Any) -> None:
    """Makes the room "r", whose lobby waits for ever unless `keys` say otherwise."""
    body = {"room": "r", "scene": strip(), "lobbySeconds": "endless"} | keys
    made = fetch(server, "/rooms", body, token=bearer)
    assert made.status == 201, made.body


def sit(server: Server, name: str, **fields: Any) -> tuple[Client, Any]:
    """Joins "r", and returns the client and its welcome."""
    client = server.connect()
    return client, client.join(**{"room": "r", "name": name} | fields)


def ask(client: Client, kind: str, reply: str = "ok", /, **fields: Any) -> Any:
    client.send(type=kind, **fields)
    return client.until(reply)


def roster(server: Server, room: str = "r", bearer: str = "") -> Any:
    answer = fetch(server, f"/rooms/{room}/roster", token=bearer)
    assert answer.status == 200, answer.body
    return answer.json


def names(message: Any) -> list[str]:
    return [each["name"] for each in message["players"]]


def phase(client: Client, wanted: str) -> Any:
    return client.until("lobby", lambda each: each["phase"] == wanted)


def still_waits(client: Client) -> bool:
    """Whether the grid is held 20 ticks after the server has had all that the client sent."""
    tick = ask(client, "ping", "pong")["tick"] + 20
    snapshot = client.until("snapshot", lambda each: each["tick"] >= tick)
    return bool(snapshot["race"]["phase"] == "waiting")


def finish(client: Client, welcome: Any) -> None:
    """Drives across the line, and stops."""

    def done(snapshot: Any) -> bool:
        standings = snapshot["race"]["standings"]
        return any(each["id"] == welcome["car"] and each["finished"] for each in standings)

    client.send(type="input", throttle=1)
    client.until("snapshot", done)
    client.send(type="input", brake=1)
