"""Has a server of release 1 write release_1_races.db, whose races are named by their rooms.

make release-1 && CAMBER=build/release-1/build/camber /usr/bin/python3 tests/e2e/release_1_races.py
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from harness import Server
from serving import enter
from trials import DASH, finish, line_up

FILE = Path(__file__).with_suffix(".db")
FASTER = {"command": "set", "entityId": "Car", "component": "CarDrive", "props": {"maxSpeed": 99}}
PAINTED = FASTER | {"component": "MeshPrimitive", "props": {"color": "#f00"}}
RACES = [
    ("slow", "Ada", 0.5, {}, []),
    ("fast", "Ada", 1, {}, []),
    ("with a bot", "Bob", 0.8, {"seats": 2, "bots": 1}, []),
    ("harmless", "Cy", 0.6, {}, [PAINTED, FASTER | {"entityId": "Nobody"}]),
    ("tuned", "Eve", 1, {}, [FASTER]),
]


def record(server: Server) -> None:
    for room, name, throttle, create, commands in RACES:
        client, _ = line_up(server, create, room=room, name=name)
        for command in commands:
            client.send(type="command", **command)
        finish(client, throttle)
        client.send(type="leave")
        client.until("bye")
    client, _, _ = enter(
        server, room="lockstep", name="Lou", create={"scene": DASH, "clock": "lockstep"}
    )
    client.send(type="input", throttle=1, ticks=120)
    client.until("snapshot")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        old = Server(Path(folder), "skidpad")
        try:
            record(old)
        finally:
            old.stop()
        FILE.unlink(missing_ok=True)
        with closing(sqlite3.connect(old.db)) as db:
            db.execute("VACUUM INTO ?", (str(FILE),))
