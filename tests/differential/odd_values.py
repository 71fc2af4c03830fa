"""Draws values for the rows of release 1's catalogue."""

import math
from random import Random
from typing import Any

Map = dict[str, Any]

USUAL_SIZE = 40  # of a number that has no default to go by
TAGS = ["player", "heavy", ""]

# Names that release 1 ignores, and that a later release has, or well might.
LATER_PROPS = {"mass": 1.2, "downforce": 0.4, "restitution": 0.9, "model": "tyres", "gears": [3, 2]}
LATER_COMPONENTS = {
    "Vars": {"health": 3},
    "Game": {"mode": "arcade"},
    "Data": {"owner": "me", "list": [1, None]},
    "Checkpoint": {"order": 2},
    "TailLight": {"intensity": 2},
}


class Dice(Random):
    def __init__(self, seed: str, catalogue: Map) -> None:
        super().__init__(seed)
        self.catalogue = catalogue

    def chance(self, share: float) -> bool:
        return self.random() < share

    def between(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 3)

    def some_of(self, choices: Map, share: float) -> Map:
        return {key: value for key, value in choices.items() if self.chance(share)}

    def number(self, row: Map) -> float:
        """Mostly what a user might give, and now and then the very end of the range."""
        low, high = float(row["min"]), float(row["max"])
        if self.chance(0.08):
            return self.choice([low, high, min(max(0, low), high)])
        preset = row.get("default")
        scaled = isinstance(preset, int | float) and preset
        usual = scaled * self.between(0.25, 2.25) if scaled else USUAL_SIZE * self.between(-1, 1)
        return usual if low <= usual <= high else self.between(low, min(high, low + USUAL_SIZE))

    def value(self, row: Map) -> Any:
        """None for a row that means nothing without its scene, such as a name."""
        match row["type"]:
            case "number":
                return self.number(row)
            case "integer":
                return math.floor(self.number(row))
            case "boolean":
                return self.chance(0.7)
            case "choice":
                return self.choice(row["choices"])
            case "vector" | "pair":
                axes = {axis: self.number(row) for axis in "xyz"}
                if row["type"] == "pair":
                    del axes["y"]
                return axes if self.chance(0.3) else list(axes.values())
        return None

    def values(self, rows: Map, share: float) -> Map:
        drawn = {name: self.value(row) for name, row in self.some_of(rows, share).items()}
        return {name: value for name, value in drawn.items() if value is not None}

    def props(self, component: str, **usual: Any) -> Map:
        """`usual`, with a few props redrawn and sometimes one that release 1 does not know."""
        rows = self.catalogue["components"][component]["fields"]
        odd = self.values(rows, min(0.15, 1.5 / len(rows)))
        if "targetTag" in rows and self.chance(0.3):
            odd["targetTag"] = self.choice(TAGS)
        return usual | odd | self.some_of(LATER_PROPS, 0.04)
