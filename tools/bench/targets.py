"""targets.py ECHO NODE RELEASE_1: measures Camber and its peers in one sitting, and prints the
table of docs/performance.md. The exit status is 1 if a target is missed or has no figure."""

import math
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measuring import Figures, bench, in_turns, print_head, print_row, run, show

HERE = Path(__file__).parent
CLIENTS = 400
TIMES = "\N{MULTIPLICATION SIGN}"


@dataclass
class Row:
    what: str
    figure: float
    unit: str
    least: float = -math.inf  # the target, for the ratio if there is one and else for the figure
    most: float = math.inf
    beside: str = ""
    ratio: float | None = None

    def met(self) -> bool:
        return self.least <= (self.figure if self.ratio is None else self.ratio) <= self.most

    def cells(self) -> list[str]:
        unit = self.unit if self.ratio is None else TIMES
        bound = f"≥ {show(self.least, unit)}" if self.least > 0 else f"≤ {show(self.most, unit)}"
        ratio = "" if self.ratio is None else show(self.ratio, TIMES)
        verdict = "met" if self.met() else "missed"
        if self.least <= 0 and self.most == math.inf:  # it has no target
            bound = verdict = ""
        return [self.what, show(self.figure, self.unit), self.beside, ratio, bound, verdict]


def against_release_1(program: str) -> Row:
    """In many short turns, since the host's speed changes within seconds."""
    rates = [
        [
            bench("standard", "--seconds", 0.3, program=each)["carUpdatesPerSecond"] / 1e6
            for each in (os.environ["CAMBER"], program)
        ]
        for _ in range(25)
    ]
    ours, theirs = map(median, zip(*rates, strict=True))
    ratio = median(new / old for new, old in rates)
    beside = f"release 1: {show(theirs, ' M')}"
    return Row("The same, in turns", ours, " M", least=1.3, beside=beside, ratio=ratio)


def games() -> Iterator[Row]:
    [karts] = in_turns(lambda: bench("game"))
    cost, bare = karts["microsecondsPerTick"], karts["microsecondsWithoutScript"]
    beside = f"without its script: {show(bare, ' µs')}"
    yield Row("A step of `karts`", cost, " µs", most=2, beside=beside, ratio=cost / bare)
    for scene in ("karts", "combat"):
        mirror = bench("mirror", "--scene", scene, "--size", 16, "--seconds", 40, "--no-udp")
        down = mirror["bytesDownPerClientSecond"] / 1e3
        yield Row(f"Bytes to a `mirror` client of `{scene}` on TCP", down, " kB/s", most=1.5)


def stepping(release_1: str) -> Iterator[Row]:
    cars_1000, cars_200, standard, sumo, lockstep = in_turns(
        lambda: bench("cars", "--size", 1000),
        lambda: bench("cars", "--size", 200),
        lambda: bench("standard"),
        lambda: run(sys.executable, HERE / "sumo_peer.py"),
        lambda: bench("lockstep"),
    )
    ours, theirs = standard["carUpdatesPerSecond"] / 1e6, sumo["carUpdatesPerSecond"] / 1e6
    beside = f"SUMO: {show(theirs, ' M')}"
    yield Row("Car-updates a second", ours, " M", least=16, beside=beside, ratio=ours / theirs)
    yield against_release_1(release_1)
    for cars, figures in ((200, cars_200), (1000, cars_1000)):
        rate = figures["carUpdatesPerSecond"] / 1e6
        what = f"The same with {cars:,} cars"
        yield Row(what, rate, " M", most=2, beside="a car's cost among 20", ratio=ours / rate)

    steps, traci = lockstep["stepsPerSecond"], sumo["stepsPerSecond"]
    what, beside = "Lockstep steps a second from Python", f"TraCI: {show(traci)}"
    yield Row(what, steps, "", least=4, beside=beside, ratio=steps / traci)


def batches(release_1: str) -> Iterator[Row]:
    """Release 1 has its own Python package too."""
    package = f"PYTHONPATH={Path(release_1).parents[1] / 'tools/python'}"
    its_bench = ("env", package, f"CAMBER={release_1}", os.environ["PYTHON"], "-m", "camber.bench")
    ours, theirs, scan = in_turns(
        lambda: bench("batch"),
        lambda: run(*its_bench, "batch", "--seconds", 3, "--json"),
        lambda: bench("scan"),
    )
    for what, key, their_key in (
        ("Batched steps a second from Python, in halves", "stepsPerSecond", "stepsPerSecond"),
        ("The same, all worlds at once", "wholeStepsPerSecond", "stepsPerSecond"),
        ("The same in halves, on `circuit`", "circuitStepsPerSecond", "circuitStepsPerSecond"),
    ):
        beside = f"release 1: {show(theirs[their_key])}"
        ratio, least = ours[key] / theirs[their_key], 2 if key == "stepsPerSecond" else 0
        yield Row(what, ours[key], "", least=least, beside=beside, ratio=ratio)
    yield Row("The same on `F1Tenth-v1`, with 1,080 rays", scan["stepsPerSecond"], "")


def colyseus(node: str) -> Figures:
    """With the cores shared out as `camber bench` does it: the last to the server alone."""
    *rest, last = sorted(os.sched_getaffinity(0))
    cores = ",".join(map(str, rest or [last]))
    return run("taskset", "-c", cores, node, HERE / "colyseus/load.js", CLIENTS, 10, last)


def serving(node: str) -> Iterator[Row]:
    theirs, ours, on_tcp, on_websocket, in_80 = in_turns(
        lambda: colyseus(node),
        lambda: bench("delta", "--size", CLIENTS),
        lambda: bench("delta", "--size", CLIENTS, "--no-udp"),
        lambda: bench("websocket", "--size", CLIENTS),
        lambda: bench("delta", "--size", CLIENTS, "--seats", 80),
    )
    cost, their_cost = ours["cpuMillisecondsPerClientSecond"], theirs["cpuMsPerClientSecond"]
    beside = (
        f"Colyseus: {show(their_cost, ' ms')}, giving {show(theirs['snapshotsPerSecond'])} of 20 "
        f"patches and taking {show(theirs['inputsPerSecond'])} of 60 inputs a second"
    )
    what = f"Server CPU for a client-second, {CLIENTS} clients on UDP"
    yield Row(what, cost, " ms", least=4.5, beside=beside, ratio=their_cost / cost)
    large = in_80["cpuMillisecondsPerClientSecond"]
    what = "The same in rooms of 80"
    yield Row(what, large, " ms", most=1.2, beside="in rooms of 8", ratio=large / cost)
    for path, figures in (("WebSocket", on_websocket), ("TCP", on_tcp)):
        what, cost = f"The same in rooms of 8, on {path}", figures["cpuMillisecondsPerClientSecond"]
        yield Row(what, cost, " ms", least=3, beside="Colyseus", ratio=their_cost / cost)
    beside = f"Colyseus: {show(theirs['memoryMiB'], ' MiB')}"
    yield Row(f"Memory, {CLIENTS} clients", ours["peakMebibytes"], " MiB", most=30, beside=beside)

    beside = f"Colyseus: {show(theirs['bytesDownPerSecond'] / 1e3, ' kB/s')}"
    for stream, figures, most in (
        ("delta", on_tcp, 2.7),
        ("mirror", bench("mirror", "--no-udp"), 1.5),
    ):
        down = figures["bytesDownPerClientSecond"] / 1e3
        yield Row(f"Bytes to a `{stream}` client on TCP", down, " kB/s", most=most, beside=beside)

    crowd = bench("crowd")
    beside = f"using {show(crowd['percentOfCore'], '%')} of the core"
    what = "Clients on one core, 99% of ticks under 2 ms late"
    yield Row(what, crowd["clients"], "", least=1600, beside=beside)


def recording() -> Iterator[Row]:
    size = bench("recording")["bytesPerDriverMinute"] / 1e3
    yield Row("Recording, for a driver-minute", size, " kB", most=8)
    yield Row("Verifying an hour", bench("verify")["milliseconds"] / 1e3, " s", most=1)
    yield Row("Seeking in 24 hours, at worst", bench("seek")["worstMilliseconds"], " ms", most=50)


def main(echo: str, node: str, release_1: str) -> int:
    [floor] = in_turns(lambda: run(echo))
    rows = [*stepping(release_1), *batches(release_1), *serving(node), *games(), *recording()]
    print_head("Workload", "Camber", "Beside", "Ratio", "Target", "Verdict")
    for row in rows:
        print_row(*row.cells())
    print(
        f"\nThe floor: a bare socket echo makes {show(floor['roundTripsPerSecond'])} round trips a",
        f"second, and its read and write cost {show(floor['cpuMicrosecondsPerTrip'])} µs together.",
        "\nThe peers do not compute Camber's model: docs/performance.md says how they differ.",
    )
    return 0 if all(row.met() for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
