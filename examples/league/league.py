"""A league's backend, with quick match, a cup and a daily trial. README.md says how to run it."""

import argparse
import base64
import hmac
import json
import sqlite3
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from wsgiref.simple_server import make_server

parser = argparse.ArgumentParser(description=__doc__)
for flag, default in {"server": "127.0.0.1:7400", "port": "7500", "scene": "circuit"}.items():
    parser.add_argument(f"--{flag}", default=default)
flags = parser.parse_args()
SECRET = Path("secret").read_bytes().removesuffix(b"\n")
ROUNDS, POINTS, DAY, CUP_LAPSES = 3, {1: 10, 2: 6, 3: 4, 4: 3}, 86400, 600
CUP = {"scene": flags.scene, "seats": 4, "minDrivers": 2, "rematch": False, "label": "cup"}


def token(**claims: object) -> str:
    def encode(part: bytes) -> str:
        return base64.urlsafe_b64encode(part).decode().rstrip("=")

    parts = {"alg": "HS256"}, claims | {"exp": time.time() + 600}
    signed = ".".join(encode(json.dumps(part).encode()) for part in parts)
    return f"{signed}.{encode(hmac.digest(SECRET, signed.encode(), 'sha256'))}"


def call(method: str, path: str, body: object = None) -> Any:
    """The server's answer, or None if it has no such thing."""
    bearer = token(sub="league", room="*", role="director", create=True, runs=True)
    headers = {"Authorization": f"Bearer {bearer}"}
    with closing(HTTPConnection(flags.server, timeout=60)) as link:
        link.request(method, path, json.dumps(body) if body else None, headers)
        response = link.getresponse()
        if response.status >= 400 and response.status != 404:
            raise HTTPException(f"{method} {path}: {response.read().decode()}")
        return None if response.status == 404 else json.load(response)


def sql(statement: str, *values: object) -> list[Any]:
    with closing(sqlite3.connect("league.db")) as db, db:
        return db.execute(statement, values).fetchall()


def open_queues() -> None:
    """The server forgets its queues when it stops, and the trial's track changes each day."""
    wanted = {
        "quick": {"scene": flags.scene, "seats": 4, "bots": "fill", "label": "quick"},
        "cup": CUP | {"seed": 1},
        "trial": {"scene": flags.scene, "seats": 1, "seed": time.time() // DAY, "label": "trial"},
    }
    held = {each["match"]: each["create"] for each in call("GET", "/queues")["queues"]}
    for name, template in wanted.items():
        if held.get(name) != template:
            call("PUT", f"/queues/{name}", template)


def read_feed() -> None:
    """One row holds a match's points and its cursor, so no crash can part them."""
    [(cursor,)] = sql("SELECT cursor FROM matches ORDER BY number DESC LIMIT 1") or [("0",)]
    for match in call("GET", f"/results?after={cursor}&waitSeconds=30")["matches"]:
        counts = match["outcome"] == "complete" and not match["tuned"]
        points: dict[str, int] = {}  # in the order of finishing; one who rejoined has two rows
        for row in filter(lambda row: row["account"], match["results"]):
            won = POINTS.get(row["position"], 0) if counts and row["finished"] else 0
            points.setdefault(row["account"], won)
        keys = [match[key] for key in ("cursor", "run", "room", "label")]
        row = *keys, counts, json.dumps(points), time.time()
        sql("INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)


def open_cups() -> list[tuple[str, int, list[str], str]]:
    """Each unfinished cup's room, next round, grid and last run. A race cut short is run again."""
    cups = []
    recent = "SELECT DISTINCT room FROM matches WHERE stored > ? AND label = 'cup'"
    for (room,) in sql(recent, time.time() - CUP_LAPSES):
        races = sql("SELECT counts, points, run FROM matches WHERE room = ? ORDER BY number", room)
        done = [race for race in races if race[0]]
        grid = list(json.loads((done or races)[-1][1]))[::-1]
        cups.append((room, len(done) + 1, grid, races[-1][2]))
    return [cup for cup in cups if cup[1] <= ROUNDS]


def advance_cups() -> None:
    """It goes by where each room is now, so it may run any number of times."""
    for room, number, grid, last_run in open_cups():
        now = call("GET", f"/rooms/{room}")
        if now and (now["run"] == last_run or now["seed"] != number):
            call("POST", f"/rooms/{room}/next", {"seed": number, "grid": grid})


def ticket(queue: str, player: str) -> dict[str, str]:
    """The keys of a join. A driver in a cup goes back to its room, which is made again if lost."""
    for room, number, grid, _ in open_cups():
        if queue == "cup" and player in grid:
            if not call("GET", f"/rooms/{room}"):
                call("POST", "/rooms", CUP | {"room": room, "seed": number})
            place = grid.index(player)
            car = f"Car#{place + 1}" if place else "Car"
            held = [each["car"] for each in call("GET", f"/rooms/{room}/roster")["players"]]
            seat = {} if car in held else {"seat": place}
            return {"room": room, "token": token(sub=player, name=player, room=room, **seat)}
    return {"match": queue, "token": token(sub=player, name=player, match=queue)}


def tables() -> dict[str, Any]:
    total = "SELECT key, sum(value) FROM matches, json_each(points) WHERE label = ? GROUP BY key"
    day = int(time.time() // DAY)
    board = call("GET", f"/leaderboard?scene={flags.scene}&seed={day}&by=race&since={day * DAY}")
    trial = {entry["name"]: entry["seconds"] for entry in board["entries"]}
    return {"quick": dict(sql(total, "quick")), "cup": dict(sql(total, "cup")), "trial": trial}


def answer(request: dict[str, Any], respond: Any) -> list[bytes]:
    match request["REQUEST_METHOD"], request["PATH_INFO"].encode("latin-1").decode().split("/")[1:]:
        case "POST", ["quick" | "cup" | "trial" as queue, player] if player:
            status, body = "200 OK", ticket(queue, player)  # A real game logs its player in here.
        case "GET", ["tables"]:
            status, body = "200 OK", tables()
        case _:
            status, body = "404 Not Found", {"message": "POST /QUEUE/PLAYER, or GET /tables"}
    respond(status, [("Content-Type", "application/json")])
    return [json.dumps(body).encode()]


COLUMNS = "number INTEGER PRIMARY KEY, cursor, run, room, label, counts, points, stored"
sql(f"CREATE TABLE IF NOT EXISTS matches({COLUMNS})")
for column in "room", "stored":
    sql(f"CREATE INDEX IF NOT EXISTS by_{column} ON matches({column})")
site = make_server("127.0.0.1", int(flags.port), answer)
print(f"listening on 127.0.0.1:{site.server_port}", flush=True)
threading.Thread(target=site.serve_forever, daemon=True).start()
while True:
    try:
        open_queues()
        advance_cups()
        read_feed()
    except (OSError, HTTPException) as trouble:
        print(f"trying again: {trouble}", file=sys.stderr)
        time.sleep(0.5)
