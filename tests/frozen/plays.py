"""The conversations that freeze.py records: those of drivers, bots and the command line."""

import json
from collections.abc import Callable
from typing import Any

from harness import camber_json
from serving import CAR, SPRINT, STRIP

Play = Callable[..., Any]

SLICK = {"MeshPrimitive": {"position": [0, 0, 6]}, "SurfacePatch": {"surface": "oil"}}
SCENE = SPRINT | {"Slick": {"components": SLICK}}
SCENE |= {"Race": {"components": {"Race": {"distance": 20, "countdownSeconds": 0.1}}}}
SOURCE = """on("button.pressed", ({ entityId }) => {
  entity(entityId).vars.ammo -= 1;
  command("car.effect", { entityId, name: "glow", seconds: 5 });
  emit("fired", { entityId });
});"""
AMMO = {"Vars": {"ammo": 3, "item": "shell", "laps": [0.5, 2]}}
GAME = SCENE | {
    "Car": CAR | {"components": {"CarDrive": {}, "MeshPrimitive": {}} | AMMO},
    "Van": {"tags": ["class"], "components": {"CarDrive": {"maxSpeed": 20}}},
    "Match": {"components": {"Game": {"source": SOURCE, "buttons": ["fire"], "score": "ammo"}}},
}
ACTIONS = b"\0\0\x80\x3f" + bytes(8)  # full throttle, as three float32s


def talk(play: Play, client: str, shape_only: bool = False) -> Play:
    def say(message: Any, *replies: Any) -> Any:
        return play({"client": client, "send": message, "await": list(replies)}, shape_only)

    return say


def lockstep(play: Play, made: dict[str, Any]) -> None:
    create = made | {"clock": "lockstep", "seed": 5}
    for stream, first, later in (
        ("mirror", 3, 4),
        ("delta", 2, 2),
        ("plain", "snapshot", "snapshot"),
    ):
        say = talk(play, stream)
        sensors = {"sensors": True} if stream == "plain" else {}
        join = {"type": "join", "protocol": 1, "name": "driver", "stream": stream, "create": create}
        say(join | sensors | {"room": stream}, "welcome")
        # The first snapshot of these two holds tables that a later release may lengthen.
        talk(play, stream, shape_only=first != "snapshot")({"type": "ping"}, first, "pong")
        say({"type": "input", "throttle": 1, "steer": 0.01, "ticks": 60}, later)
        say({"type": "command", "command": "game.emit", "name": "hi", "data": 7, "id": 1}, "ok")
        say([1, 0, 127, 0, -3], later)
        say({"type": "input", "throttle": 1, "ticks": 60}, later)
    say({"type": "mark", "tick": 30, "note": "here"}, "marked")
    [saved] = say({"type": "save"}, "saved")
    move = {"command": "entity.move", "entityId": "Car", "z": 3}
    say({"type": "reset", "seed": 6, "commands": [move]}, "snapshot")
    say({"type": "restore", "state": saved["state"]}, "snapshot")
    say({"type": "restore", "state": b"nonsense"}, "error")
    say({"type": "input", "steer": "left", "id": "a"}, "error")
    say({"type": "leave"}, "bye")


def game(play: Play, rules: int) -> None:
    """Buttons, classes, variables, effects and a seat's own props, on each stream."""
    create = {"scene": GAME, "rules": rules, "clock": "lockstep", "seats": 2, "bots": 1}
    create |= {"botClasses": ["Van"], "vars": {"Car": {"ammo": 9}}, "label": "cup"}
    paint = {"entityId": "Car#2", "component": "MeshPrimitive", "props": {"color": "#f00"}}
    for name, keys, first, later in (
        ("mirror", {"stream": "mirror"}, 3, 4),
        ("delta", {"stream": "delta"}, 2, 2),
        ("table", {"carTable": True, "omit": ["slabs"]}, "snapshot", "snapshot"),
        ("plain", {}, "snapshot", "snapshot"),
    ):
        say = talk(play, f"game on {name}")
        say({"type": "join", "room": f"game-{name}", "create": create} | keys, "welcome")
        talk(play, f"game on {name}", shape_only=True)({"type": "ping"}, first, "pong")
        say({"type": "input", "throttle": 1, "buttons": ["fire"], "ticks": 30}, later)
        say({"type": "command", "command": "set"} | paint, "ok")
        say([1, 0, 127, 0, 40, 1], later)
        say({"type": "input", "throttle": 1, "buttons": ["fire"], "ticks": 90}, later)
    say({"type": "inspect", "entity": "Car", "ranges": True}, "inspect")
    say({"type": "input", "buttons": ["fly"]}, "error")
    say({"type": "mark", "tick": 40, "colour": "red"}, "marked")
    say({"type": "note", "note": "it fired twice"}, "marked")
    say({"type": "leave"}, "bye")


def datagrams(play: Play, made: dict[str, Any]) -> None:
    """Also uploads a state, as a client does that has missed a hash."""
    say = talk(play, "udp", shape_only=True)
    join = {"type": "join", "room": "udp", "stream": "mirror", "udp": True, "create": made}
    [_, start] = say(join, "welcome", 3)
    say({"type": "desync", "tick": 1, "state": start[5]}, 3)
    play({"client": "udp", "datagram": {"type": "say", "text": "hello"}, "await": ["said"]})


def recordings(play: Play) -> None:
    """Of the plain stream's first run."""
    for path in ("/runs/RUN/results", "/runs/RUN/events?type=race.finished", "/runs/none"):
        play({"http": path})
    play({"http": "/runs/RUN?from=10&to=20"})
    play({"http": "/runs?limit=1"}, True)
    for verb in (
        "export camber.db --run RUN -o report.db --json",
        "list report.db --json",
        "verify report.db --json",
        "show report.db --at 100 --save a.state",
        "trace report.db --from 60 --to 62 --inputs",
        "events report.db --type surfacePatch.*",
        "show report.db --at 101 --save b.state",
        "diff a.state b.state --json",
        "import all.db report.db --json",
        "rerun report.db -o again.db --json",
        "prune all.db --keep 7d --json",
    ):
        play({"camber": f"replay {verb}"})
    say = talk(play, "playback", shape_only=True)
    say({"type": "join", "create": {"replay": "RUN"}}, "welcome", "snapshot")
    say({"type": "playback", "seek": 50, "paused": True}, "playback", "snapshot")
    say({"type": "takeover", "car": "Car"}, "welcome")


def realtime(play: Play, made: dict[str, Any]) -> None:
    """Ticks depend on the clock here, so only the shapes are kept."""
    play({"http": "/rooms", "body": made | {"room": "heat", "holdSeconds": 60}}, True)
    say, direct = talk(play, "racer", shape_only=True), talk(play, "director", shape_only=True)
    say({"type": "join", "room": "heat", "name": "racer", "rate": 30}, "welcome")
    direct({"type": "join", "room": "heat", "role": "director"}, "welcome")
    direct({"type": "follow", "car": "Car"}, "ok")
    say({"type": "ping"}, "pong")
    say({"type": "input", "throttle": 1})
    say({"type": "ready"}, "ok", "lobby", "results")
    for path in ("/rooms/heat", "/rooms", "/scenes"):
        play({"http": path}, True)
    say({"type": "rematch"}, "welcome")
    talk(play, "resumer", shape_only=True)({"type": "join", "resume": "RESUME"}, "welcome")
    direct({"type": "kick", "car": "Car"}, "ok")
    stranger = talk(play, "stranger")
    stranger({"type": "input"}, "error")
    stranger({"type": "join", "room": "nowhere"}, "error")
    stranger({"type": "join", "room": "heat", "resume": "RESUME"}, "error")


def routes(play: Play) -> None:
    room = {"http": "/rooms", "body": {"room": "strip", "scene": STRIP, "holdSeconds": 60}}
    play(room, True)
    play(room)
    for path in ("/rooms/strip/track.glb", "/metrics", "/"):
        play({"http": path})


def batch(play: Play, made: dict[str, Any]) -> None:
    say = talk(play, "batch")
    create = {"type": "batch.create", "worlds": 2, "seeds": 3, "maxTicks": 90, "hashes": True}
    say(create | made | {"sensors": ["speed", "ranges", "progress"]}, "batch.created")
    for _ in range(2):
        say({"type": "batch.step", "actions": ACTIONS * 2, "ticks": 60}, "batch.stepped")
    say({"type": "batch.reset", "worlds": [1], "seeds": [9]}, "batch.opened")
    say({"type": "batch.look", "world": 1}, "snapshot")
    say({"type": "batch.close"}, "ok")


def drawn_batch(play: Play, rules: int) -> None:
    say = talk(play, "drawn batch")
    create = {"type": "batch.create", "scene": GAME, "rules": rules, "worlds": 2, "seats": 2}
    create |= {"buttons": ["fire"], "eachSeat": True, "driversLast": True, "delay": [0, 3]}
    create |= {"start": {"speed": [1, 5], "lateral": [-1, 1]}, "hashes": True}
    create |= {"vary": {"Car": {"CarDrive": {"grip": [0.5, 1]}}}}
    create |= {"reward": {"events": {"fired": 2}, "vars": {"ammo": 0.5}, "finishSeconds": 9}}
    sensors: dict[str, Any] = dict.fromkeys(["pose", "yawRate", "slip", "steeringAngle"], True)
    sensors |= {"vars": {"names": ["ammo"]}, "walls": {"count": 5, "noise": 0.1}}
    say(create | {"sensors": sensors}, "batch.created")
    half = {"first": 1, "count": 1, "actions": (ACTIONS + ACTIONS[:4]) * 2, "ticks": 20}
    say({"type": "batch.step"} | half, "batch.stepped")
    [saved] = say({"type": "batch.save", "world": 1}, "saved")
    say({"type": "batch.step", "autopilot": True, "ticks": 600}, "batch.stepped")
    say({"type": "batch.reset", "worlds": [0], "state": saved["state"]}, "batch.opened")
    say({"type": "batch.close"}, "ok")


def commands(play: Play, rules: int) -> None:
    play({"file": "strip.json", "text": json.dumps(STRIP)})
    play({"file": "go.jsonl", "text": '{"tick": 1, "throttle": 1}\n'})
    run = f"run strip.json --rules {rules} --script go.jsonl"
    for words in (
        f"{run} --json",
        f"{run} --ticks 300 --trace --every 300",
        "check strip.json --json",
    ):
        play({"camber": words})
    play({"camber": "track strip.json --at 50 --json"})
    play({"camber": f"run circuit --rules {rules} --seed 7 --ticks 300 --json"})
    for words in (
        "track strip.json",
        "hunt skidpad --seeds 0..1",
        "token --secret-file secret --sub ada",
        "bot --connect ADDRESS --create skidpad --stream mirror --seconds 0.2",
        "version",
    ):
        play({"camber": f"{words} --json"}, True)


def everything(play: Play) -> None:
    rules = camber_json("version")["rules"]
    made = {"scene": SCENE, "rules": rules}
    lockstep(play, made)
    recordings(play)
    game(play, rules)
    realtime(play, made)
    datagrams(play, made)
    routes(play)
    batch(play, made)
    drawn_batch(play, rules)
    commands(play, rules)
