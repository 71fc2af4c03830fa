"""Draws scripts for `camber run`, with the names and keys that `camber hunt` never tries."""

from typing import Any

from odd_scenes import entity, thing
from odd_values import LATER_PROPS, Dice, Map

MAX_MOOD_TICKS = 120
ADDED = ["Added0", "Added1", "Added2"]


def axis(dice: Dice, key: float) -> float:
    """Keys give full scale or nothing, and sticks what lies between."""
    return dice.choice([key, key, key, dice.between(-1, 1), dice.between(-0.3, 0.3), 1, -1])


def inputs(dice: Dice, car: str, ticks: int) -> list[Map]:
    lines, tick = [], 1
    while tick <= ticks:
        brake = axis(dice, 1) if dice.chance(0.2) else 0
        axes = {"throttle": axis(dice, 1), "brake": brake, "steer": axis(dice, 0)}
        lines.append({"tick": tick, "car": car} | axes)
        tick += dice.randint(1, MAX_MOOD_TICKS)
    return lines


class Commands:
    """Draws commands that mostly name what a scene has."""

    def __init__(self, dice: Dice, scene: Map, seats: list[str]) -> None:
        self.dice, self.seats = dice, seats
        self.parts = {name: made["components"] for name, made in scene.items()}
        self.pools = [parts["Pool"]["name"] for parts in self.parts.values() if "Pool" in parts]
        instances = [f"{pool}:{number}" for pool in self.pools for number in range(2)]
        self.ids = [*self.parts, *seats, *instances, *ADDED, "Nobody"]

    def target(self, command: str) -> str:
        """`roadSpawner.clear` is mostly aimed at an entity with a RoadSpawner, and so on."""
        stem = command.split(".")[0]
        owners = [name for name in self.parts if stem[0].upper() + stem[1:] in self.parts[name]]
        fitting = self.seats if stem in ("seat", "car") else owners if stem != "pool" else []
        return self.dice.choice(fitting if fitting and self.dice.chance(0.85) else self.ids)

    def retuning(self) -> Map:
        dice, known = self.dice, self.dice.catalogue["components"]
        name = dice.choice(list(self.parts))
        part = dice.choice([part for part in self.parts[name] if part in known] or ["CarDrive"])
        live = {key: row for key, row in known[part]["fields"].items() if row.get("live")}
        props = dice.values(live, 2 / (len(live) + 1)) | dice.some_of(LATER_PROPS, 0.02)
        links = {key: dice.choice(self.ids) for key in ("player", "target") if key in live}
        return {"entityId": name, "component": part, "props": props | dice.some_of(links, 0.2)}

    def addition(self) -> Map:
        dice = self.dice
        made = entity(dice, thing(dice, {"x": 0, "z": 20}, self.ids))
        components = made["components"] | dice.some_of({"Vars": {"coins": 2}, "Game": {}}, 0.2)
        if "CarDrive" in components and dice.chance(0.5):
            components["CarDrive"]["mass"] = 1.2
        named = {"entityId": dice.choice(ADDED), "tags": made.get("tags", [])}
        return named | {"components": components}

    def arguments(self, command: str) -> Map:
        dice, rows = self.dice, self.dice.catalogue["commands"][command]["fields"]
        required = {key: row for key, row in rows.items() if row.get("required")}
        given: Any = dice.values(rows, 0.5) | dice.values(required, 1)
        if "entityId" in required or ("entityId" in rows and dice.chance(0.6)):
            given["entityId"] = self.target(command)
        if command == "pool.spawn":
            own = LATER_PROPS | {"vars": {"coins": 2}, "along": 30, "across": 2, "lane": "mine"}
            given |= {"pool": dice.choice([*self.pools, "none"])} | dice.some_of(own, 0.2)
        if command == "game.emit":
            given |= {"name": "score", "data": dice.some_of(LATER_PROPS, 0.3)}
        return dict(given)

    def draw(self) -> Map:
        weighted = [
            *self.dice.catalogue["commands"],
            *["set"] * 7,
            *["entity.add", "pool.spawn"] * 2,
        ]
        command = self.dice.choice(weighted)
        special = {"set": self.retuning, "entity.add": self.addition}
        given = special[command]() if command in special else self.arguments(command)
        return {"command": command} | given


def odd_script(dice: Dice, scene: Map, seats: list[str], bots: int, ticks: int) -> list[Map]:
    lines = [line for car in seats[: len(seats) - bots] for line in inputs(dice, car, ticks)]
    commands = Commands(dice, scene, seats)
    chance = dice.choice([0, 0.01, 0.03, 0.1])  # commands soon wreck a scene, so some have few
    for tick in range(1, ticks + 1):
        more = dice.chance(chance)
        while more:
            lines.append({"tick": tick} | commands.draw())
            more = dice.chance(0.25)
    return sorted(lines, key=lambda line: line["tick"])
