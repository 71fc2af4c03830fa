"""The conversations that freeze.py records of a backend: matches, and what is stored of them."""

from typing import Any

from harness import camber, camber_json
from plays import GAME, Play, talk
from trials import DASH

BACKEND = "--sub backend --room * --role director --create --runs"


def mint(claims: str) -> str:
    """A token that is good for 31 years."""
    words = ["token", "--secret-file", "secret", "--seconds", 10**9, *claims.split()]
    return str(camber(*words).stdout.strip())


def as_backend(play: Play) -> Play:
    """Gives the backend's token to each request but those of players."""
    token = mint(BACKEND)

    def signed(step: dict[str, Any], shape_only: bool = False) -> Any:
        if "http" in step:
            step = step | {"token": token}
        elif step.get("client") == "backend":
            step = step | {"send": step["send"] | {"token": token}}
        return play(step, shape_only)

    return signed


def orders(play: Play, rules: int) -> None:
    """Each order, on the wire and then over HTTP."""
    room = {"room": "cup", "scene": GAME, "rules": rules, "seats": 3, "bots": "fill"}
    room |= {"start": "host", "host": True, "lobbySeconds": "endless", "handover": True}
    play({"http": "/rooms", "body": room | {"label": "final", "data": {"stake": 3}}}, True)
    say, order = talk(play, "host", shape_only=True), talk(play, "backend", shape_only=True)
    token = mint('--sub u-1 --room cup --classes ["Van"] --data {"skin":1} --vars {"ammo":5}')
    say({"type": "join", "room": "cup", "token": token}, "welcome")
    say({"type": "choose", "class": "Van"}, "ok")
    say({"type": "rename", "name": "Eve"}, "ok")
    say({"type": "say", "text": "ready?", "kind": "emote"}, "said")
    order({"type": "roster", "room": "cup"}, "roster")
    order({"type": "configure", "room": "cup", "chat": "drivers"}, "roster")
    order({"type": "next", "room": "cup", "seed": 4}, "roster")
    play({"http": "/rooms/cup/roster"}, True)
    play({"http": "/rooms/cup", "method": "PATCH", "body": {"listed": True}}, True)
    play({"http": "/rooms/cup/next", "body": {"grid": ["Car"]}}, True)
    play({"http": "/rooms/cup/say", "body": {"text": "go"}}, True)
    play({"http": "/rooms/cup/command", "body": {"command": "game.emit", "name": "hi"}}, True)
    play({"http": "/rooms/cup/start", "body": {}}, True)
    play({"http": "/rooms/cup/kick", "body": {"car": "Car"}}, True)
    play({"http": "/rooms/cup", "method": "DELETE"}, True)
    play({"http": "/rooms", "body": room}, True)
    talk(play, "guest", shape_only=True)({"type": "join", "room": "cup", "token": token}, "welcome")
    order({"type": "start", "room": "cup"}, "ok")
    order({"type": "close", "room": "cup"}, "ok")


def bars(play: Play) -> None:
    order = talk(play, "backend", shape_only=True)
    order({"type": "bar", "account": "u-3", "seconds": 600}, "bars")
    order({"type": "bars"}, "bars")
    play({"http": "/bars/u-2", "method": "PUT", "body": {"seconds": 600}}, True)
    play({"http": "/bars"}, True)
    play({"http": "/bars/u-2", "method": "DELETE"}, True)


def time_trial(play: Play, rules: int) -> None:
    """A race by quick match, and where its result then shows."""
    template = {"scene": DASH, "rules": rules, "seats": 1, "label": "trial", "data": {"day": 1}}
    order, say = talk(play, "backend"), talk(play, "runner", shape_only=True)
    order({"type": "queue.set", "match": "spare", "create": template}, "queues")
    order({"type": "queues"}, "queues")
    order({"type": "queue.remove", "match": "spare"}, "queues")
    play({"http": "/queues/trial", "method": "PUT", "body": template})
    play({"http": "/queues"})
    token = mint("--sub u-17 --name Ada --match trial")
    say({"type": "join", "match": "trial", "token": token}, "welcome")
    say({"type": "input", "throttle": 1})
    say({"type": "ready"}, "ok", "results")
    talk(play, "backend", shape_only=True)({"type": "feed", "limit": 1}, "feed")
    say({"type": "runs", "label": "trial", "limit": 1}, "runs")
    say({"type": "leaderboard", "by": "race", "around": "me"}, "leaderboard")
    say({"type": "ghost", "entry": "ENTRY"}, "ghost")
    say({"type": "restart"}, "welcome")
    say({"type": "leave"}, "bye")
    play({"http": "/queues/trial", "method": "DELETE"})


def everything(play: Play) -> None:
    rules, play = camber_json("version")["rules"], as_backend(play)
    orders(play, rules)
    bars(play)
    time_trial(play, rules)


def stored(play: Play) -> None:
    """All that can be asked of the database that the other conversations leave."""
    listed, play = camber_json("replay", "list", "camber.db"), as_backend(play)
    runs = [run for run in listed if run["room"] != "main"]
    [_, page] = play({"http": "/results?limit=2"})
    play({"http": f"/results?after={page['next']}"})
    for run in runs:
        path = f"/runs/{run['run']}"
        play({"http": f"/runs?run={run['run']}"})
        for part in ("results", "drivers", "damage", "events?type=race.*,game.*"):
            play({"http": f"{path}/{part}"})
        play({"http": f"{path}/telemetry?car=Car&samples=4"})
        for mark in run["marks"]:
            if mark["stateBytes"]:
                play({"http": f"{path}/diff?mark={mark['mark']}"})
        play({"camber": f"replay verify camber.db --run {run['run']} --json"})
    [board] = {run["board"] for run in runs if run["label"] == "trial"}
    [_, ranking] = play({"http": f"/leaderboard?board={board}&by=race"})
    play({"http": f"/ghost?entry={ranking['entries'][0]['entry']}"})
