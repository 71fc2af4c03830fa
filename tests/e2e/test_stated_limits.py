"""Each limit that the docs state: at it all works, and one past it is refused with its value.

It all runs under a cap on memory, except with a sanitizer, which reserves terabytes at the start.
"""

import json
import resource
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgpack
import pytest

from harness import CAMBER, Client, camber
from serving import CAR, PAD, enter, expulsion, fetch, refusal
from test_access import SECRET, mint

KIB, MIB = 1 << 10, 1 << 20
SANITIZED = b"san_init" in Path(CAMBER).read_bytes()


def cap_memory() -> None:
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (768 * MIB, 768 * MIB))


def one(**components: Any) -> dict[str, Any]:
    return PAD | {"It": {"components": components}}


def many(count: int, make: Callable[[int], dict[str, Any]]) -> dict[str, Any]:
    return {f"E{i}": {"components": make(i)} for i in range(count)}


def strip(length: float = 50, **components: Any) -> dict[str, Any]:
    return one(Track={"points": [{"x": 0, "z": 0}, {"x": 0, "z": length}]}, **components)


def pooled(count: int) -> dict[str, Any]:
    """A car, Rules and eight blueprints, and pool slots for the rest."""
    sizes = [8192] * 7 + [count - 10 - 7 * 8192]
    return one(Rules={"reserve": 0}) | many(8, lambda i: {"Pool": {"size": sizes[i]}})


def nested(depth: int) -> dict[str, Any]:
    value: list[Any] = []
    for _ in range(depth - 2):
        value = [value]
    return {"entities": PAD, "notes": value}


def points(count: int, zoned: bool = False) -> dict[str, Any]:
    zone = (lambda i: {"zone": f"z{i}"}) if zoned else (lambda _: {})
    return one(Track={"points": [{"x": 0, "z": i} | zone(i) for i in range(count)]})


def section(count: int, spans: int = 1) -> dict[str, Any]:
    rows = [{"across": i / 10, "spans": spans} for i in range(count)]
    return strip(TrackSurface={"section": rows})


SCENES: dict[str, tuple[int, Callable[[int], Any]]] = {
    "bytes": (16 * MIB, lambda n: json.dumps(PAD).ljust(n)),
    "depth": (32, nested),
    "authored entities": (16_384, lambda n: PAD | many(n - 1, lambda _: {})),
    "entities": (65_535, pooled),
    "seats": (128, lambda n: {f"Car{i}": CAR for i in range(n)}),
    "slabs": (1024, lambda n: one(RoadTreadmill={"segmentCount": n})),
    "pool size": (8192, lambda n: one(Pool={"size": n})),
    "id": (48, lambda n: {"x" * n: CAR}),
    "pool name": (48, lambda n: one(Pool={"name": "x" * n})),
    "tags": (123, lambda n: PAD | {"It": {"tags": ["x" * (n - 2)]}}),
    "distance": (10**10, lambda n: one(MeshPrimitive={"position": [n, 0, 0]})),
    "points": (200_000, points),
    "length": (250_000, strip),
    "zones": (256, lambda n: points(n, zoned=True)),
    "materials": (256, lambda n: strip(TrackSurface={"materials": {i: {} for i in range(n)}})),
    "section": (256, section),
    "spans": (1024, lambda n: section(2, n)),
    "props": (20_000, lambda n: strip(TrackScatter={"count": n})),
}


def run(name: str, content: object, *words: object, status: int = 0) -> str:
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    done = camber("run", *words, "--ticks", 2, status=status, preexec_fn=cap_memory)
    return done.stderr


def names(message: str, limit: int) -> bool:
    return any(form in message for form in (str(limit), f"{limit:g}", f"{limit / MIB:g} MiB"))


@pytest.mark.parametrize("what", SCENES)
def test_a_scene_runs_at_a_limit_and_is_refused_past_it(what):
    limit, make = SCENES[what]
    run("scene.json", make(limit), "scene.json")
    message = run("scene.json", make(limit + 1), "scene.json", status=2)
    assert names(message, limit), message


def test_a_mesh_takes_just_so_many_scatters():
    def build(count, status):
        scene = strip() | many(count, lambda _: {"TrackScatter": {"count": 1}})
        Path("scene.json").write_text(json.dumps(scene))
        return camber("track", "scene.json", "--json", status=status, preexec_fn=cap_memory)

    build(32, 0)
    assert "32" in build(33, 2).stderr


def test_a_crowded_world_records_and_verifies():
    def at(i, **parts):
        return {"MeshPrimitive": {"position": [i % 32 * 5, 0, i // 32 * 9]}} | parts

    scene = one(RoadTreadmill={"segmentCount": 256}) | many(
        1024 + 4096, lambda i: at(i, CarDrive={}) if i < 1024 else at(i - 1024, SurfacePatch={})
    )
    run("scene.json", scene, "scene.json", "--seats", 128, "--db", "runs.db")
    camber("replay", "verify", "runs.db", preexec_fn=cap_memory)


@pytest.mark.parametrize(("flag", "limit"), [("--seats", 128), ("--seed", 2**53 - 1)])
def test_a_flag_is_taken_at_its_limit_and_refused_past_it(flag, limit):
    camber("run", "highway", "--ticks", 1, flag, limit)
    assert str(limit) in camber("run", "highway", flag, limit + 1, status=2).stderr


def emit(size: int) -> dict[str, Any]:
    """A command that takes `size` bytes as a packed value: see core/data/value.c."""
    command = {"command": "game.emit", "name": "n", "data": ""}
    bare = 5 + sum(len(key) + len(text) + 3 for key, text in command.items())
    return command | {"data": "x" * (size - bare)}


@pytest.mark.parametrize(
    ("limit", "sizes"), [(4 * KIB, lambda n: [n]), (64 * KIB, lambda n: [4000] * 16 + [n - 64_005])]
)
def test_a_script_may_fill_a_command_and_a_tick(limit, sizes):
    def play(total, status):
        lines = "\n".join(json.dumps({"tick": 1} | emit(size)) for size in sizes(total))
        return run("script.jsonl", lines, "skidpad", "--script", "script.jsonl", status=status)

    play(limit, 0)
    assert str(limit) in play(limit + 1, 2)


# ---- The server ----


@pytest.fixture
def server(serve):
    return serve("--threads", 1, "--max-rate", 100_000, preexec_fn=cap_memory)


LOCKSTEP = {"scene": PAD, "clock": "lockstep"}


def past(client: Client, **request: Any) -> str:
    client.send(request)
    return str(expulsion(client)["message"])


def ping(size: int) -> bytes:
    bare = len(msgpack.packb({"type": "ping", "padding": bytes(MIB)})) - MIB
    return msgpack.packb({"type": "ping", "padding": bytes(size - bare)})


@pytest.mark.parametrize(
    ("limit", "create"), [(2 * MIB, None), (MIB, {"scene": PAD}), (16 * MIB, LOCKSTEP)]
)
def test_a_message_may_have_just_so_many_bytes(server, limit, create):
    client = enter(server, create=create)[0] if create else server.connect()
    client.socket.sendall(ping(limit))
    client.until("pong")
    client.socket.sendall(ping(limit + 1)[:100])
    assert str(limit) in expulsion(client)["message"]


@pytest.mark.parametrize("limit", [16 * KIB, 2 * MIB])
def test_an_http_request_and_its_head_may_have_just_so_many_bytes(server, limit):
    def ask(size):
        head = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n%s\r\n\r\n"
        if limit < MIB:
            request = head % b"Padding: ".ljust(size - len(head) + 2, b"x")
        else:
            body = size - len(head % b"Content-Length: 1234567")
            request = head % (b"Content-Length: %d" % body) + bytes(body)
        with socket.create_connection(("127.0.0.1", server.port)) as link:
            link.sendall(request)
            return link.makefile("rb").read().decode()

    assert "limit" not in ask(limit) and str(limit) in ask(limit + 1)


def test_names_and_seats_are_bounded_in_a_join(server):
    for key in ("room", "name"):
        enter(server, create={}, **{key: "x" * 63})
        assert "63" in past(server.connect(), type="join", create={}, **{key: "y" * 64})
    assert enter(server, create={"seats": 128})[1]["seats"] == 128
    assert "128" in fetch(server, "/rooms", {"seats": 129}).json["message"]


def test_a_rooms_maker_adds_just_so_many_marks_of_just_so_many_bytes(server):
    assert "2000" in refusal(enter(server)[0], type="mark", note="x" * 2001)["message"]
    client = enter(server, create=LOCKSTEP)[0]
    client.send(type="mark", note="x" * 2000)
    client.socket.sendall(msgpack.packb({"type": "mark"}) * 999)
    client.until("marked", lambda reply: reply["mark"] == 1000)
    assert "1000" in refusal(client, type="mark")["message"]


def test_a_lockstep_input_may_repeat_a_million_times(server):
    client = enter(server, create=LOCKSTEP | {"record": False})[0]
    assert names(refusal(client, type="input", ticks=10**6 + 1)["message"], 10**6)
    client.send(type="input", ticks=10**6)
    assert client.receive()["tick"] == 10**6


def test_commands_wait_up_to_a_limit_for_one_tick_and_in_all(server):
    def fill(ticks):
        """Each takes 8 bytes more as it waits."""
        client = enter(server, create=LOCKSTEP)[0]
        for tick in ticks:
            client.send(emit(4 * KIB - 8) | {"type": "command", "tick": tick})
            client.until("ok")
        return past(client, type="command", command="race.start", tick=ticks[-1])

    assert str(32 * KIB) in fill([1] * 8)
    assert str(256 * KIB) in fill(range(1, 65))


def test_a_token_may_have_just_so_many_bytes(serve):
    Path("secret").write_bytes(SECRET)
    server = serve("--secret-file", "secret", preexec_fn=cap_memory)
    headers = [{"alg": "HS256", "kid": "x" * n} for n in range(3)]  # base64 skips some lengths
    minted = (mint(header=h, exp=4e9, padding="x" * n) for h in headers for n in range(5900, 6100))
    tokens = {len(token): token for token in minted}
    assert enter(server, token=tokens[8 * KIB])[1]["car"] == "Car"
    error = refusal(server.connect(), type="join", token=tokens[8 * KIB + 1])
    assert str(8 * KIB) in error["message"]
