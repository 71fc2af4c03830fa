"""growth.py PLOT: measures each workload at its usual size and at ten times that, prints the table
of docs/performance.md, and draws tick lateness against clients."""

import math
import sys
from pathlib import Path

from lateness_plot import lateness_plot
from measuring import bench, print_head, print_row, show

CLIENT_COUNTS = range(200, 3201, 200)

# What grows, its workload and flag, the two sizes, and the figure to compare.
GROWTHS = [
    ("Cars", "cars", "--size", 20, 200, "microsecondsPerTick"),
    ("Added patches", "patches", "--size", 400, 4000, "microsecondsPerTick"),
    ("Seats", "standard", "--seats", 8, 80, "microsecondsPerTick"),
    ("Seats in a served room", "delta", "--seats", 8, 80, "cpuMillisecondsPerClientSecond"),
    ("Clients, eight to a room", "delta", "--size", 40, 400, "cpuMillisecondsPerClientSecond"),
    ("Kilometres of track", "circuit", "--size", 7, 70, "microsecondsPerTick"),
    ("Minutes of run, verified", "verify", "--size", 60, 600, "milliseconds"),
    ("Hours of run, sought in", "seek", "--size", 2, 20, "medianMilliseconds"),
    ("Worlds in a batch", "batch", "--size", 256, 2560, "stepsPerSecond"),
    ("Threads of a batch", "batch", "--threads", 1, 2, "stepsPerSecond"),
    ("Threads that verify", "verify", "--threads", 1, 2, "milliseconds"),
    ("Threads that serve", "delta", "--threads", 1, 2, "cpuMillisecondsPerClientSecond"),
]


def main(plot: str) -> None:
    print_head("Grows", "`camber bench`", "Figure", "Before", "After", "Ratio")
    for what, workload, flag, small, large, key in GROWTHS:
        before, after = (bench(workload, flag, size)[key] for size in (small, large))
        command = f"`{workload} {flag}` {small}, {large}"
        print_row(what, command, f"`{key}`", show(before), show(after), show(after / before))

    crowds = {}
    for clients in CLIENT_COUNTS:
        figures = bench("light", "--size", clients)
        if math.isnan(figures["percentOfCore"]):
            break
        crowds[clients] = figures
    Path(plot).write_text(lateness_plot(crowds))


if __name__ == "__main__":
    main(*sys.argv[1:])
