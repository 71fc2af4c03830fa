"""Runs the programs that measure, each of which prints JSON, and lays their figures out."""

import json
import math
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence

ROUNDS = 3

# A run that failed has said why on standard error, and each of its figures is NaN.
Figures = defaultdict[str, float]


def run(*words: object) -> Figures:
    print("measuring:", *words, file=sys.stderr, flush=True)
    done = subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=False)
    return defaultdict(lambda: math.nan, json.loads(done.stdout) if done.returncode == 0 else {})


def bench(workload: str, *flags: object, program: str = "") -> Figures:
    """One workload of camber bench."""
    program = program or os.environ["CAMBER"]
    given: object = run(program, "bench", workload, *flags, "--json")[workload]
    return defaultdict(lambda: math.nan, given if isinstance(given, dict) else {})


def median(rounds: Sequence[Figures]) -> Figures:
    """Each figure's median. If any round failed there is none."""
    keys = set.intersection(*map(set, rounds))
    medians = {key: statistics.median(figures[key] for figures in rounds) for key in keys}
    return defaultdict(lambda: math.nan, medians)


def in_turns(*measures: Callable[[], Figures]) -> list[Figures]:
    """The median of each. They take turns, so that a slow spell of the machine falls on all."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [median(own) for own in zip(*rounds, strict=True)]


def show(figure: float, unit: str = "") -> str:
    if math.isnan(figure):
        return "no figure"
    return (f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}") + unit


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))
