"""Seeded scenes and scripts that release 1 accepts. What it refuses, this build must refuse too."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from builds import CURRENT, RELEASE_1, ROOT
from odd_scenes import odd_scene
from odd_scripts import odd_script
from odd_values import Dice, Map

BUNDLED_FOLDER = ROOT / "build/release-1/server/scenes"
BUNDLED = ["circuit", "classic", "highway", "skidpad", "sled"]
REFUSED = 2  # the exit status
MAX_DRAWS = 50


@cache
def catalogue() -> Any:
    with RELEASE_1.serving() as port:
        return json.load(build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/catalogue"))


def refusal(*words: object) -> str | None:
    """Why release 1 will not start this run, if it will not."""
    old = RELEASE_1.attempt("run", *words, "--rules", 1, "--ticks", 0)
    if old.returncode == 0:
        return None
    new = CURRENT.attempt("run", *words, "--rules", 1, "--ticks", 0)
    assert (old.returncode, new.returncode) == (REFUSED, REFUSED), f"{old}\n{new}"
    return old.stderr.splitlines()[-1]


@dataclass
class Case:
    dice: Dice
    folder: Path
    argument: str  # a bundled name or a path
    scene: Map
    seed: int

    @classmethod
    def draw(cls, folder: Path, purpose: str, kind: str, number: int) -> "Case":
        """`kind` is a bundled name, or "odd"."""
        dice = Dice(f"{purpose} {kind} {number}", catalogue())
        seed = dice.choice([number, dice.randrange(2**52)])
        if kind != "odd":
            scene = json.loads((BUNDLED_FOLDER / f"{kind}.json").read_text())
            return cls(dice, folder, kind, scene, seed)
        path = folder / "scene.json"
        for _ in range(MAX_DRAWS):
            scene = odd_scene(dice)
            path.write_text(json.dumps({"entities": scene} if dice.chance(0.1) else scene))
            if not refusal(path, "--seed", seed, "--seats", 5):
                return cls(dice, folder, str(path), scene, seed)
        raise AssertionError(f"release 1 refused {MAX_DRAWS} scenes in a row")

    def on_the_wire(self) -> str | Map:
        return self.argument if self.argument in BUNDLED else self.scene

    def seats(self, count: int) -> list[str]:
        own = [name for name, made in self.scene.items() if "player" in made.get("tags", [])]
        return [*own, *(f"{own[0]}#{number + 1}" for number in range(len(own), count))][:count]

    def scripted(self, ticks: int) -> list[object]:
        """The words for a run with seats, bots and a script."""
        seats = self.dice.randint(1, 5)
        bots = self.dice.randint(0, seats)
        lines = odd_script(self.dice, self.scene, self.seats(seats), bots, ticks)
        path = self.folder / "script.jsonl"
        words = [self.argument, "--seed", self.seed, "--seats", seats, "--script", path]
        while True:
            path.write_text("".join(json.dumps(line) + "\n" for line in lines))
            why = refusal(*words)
            if not why:
                return [*words, "--bots", bots, "--ticks", ticks, "--rules", 1]
            where = re.search(r": line (\d+): ", why)
            assert where and "command" in lines[int(where[1]) - 1], why
            del lines[int(where[1]) - 1]


def kinds(bundled: int, odd: int) -> list[tuple[str, int]]:
    """So many cases of each bundled scene, and so many odd ones."""
    counts = dict.fromkeys(BUNDLED, bundled) | {"odd": odd}
    return [(kind, number) for kind, count in counts.items() for number in range(count)]
