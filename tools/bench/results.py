"""Times leaderboards and the feed over HTTP, with a million laps stored: `make bench-results`."""

import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import Server, camber, command
from made_up_races import BOARD, Race, write
from serving import fetch

LAPS, LAPS_IN_A_RACE, SEATS = 1_000_000, 3, 4
ACCOUNTS, DAYS = 50_000, 90
END = 1_790_000_000
DAY = 86_400
TURNS = 21
TARGET_MS = 50


def races() -> Iterator[Race]:
    dice = random.Random(1)
    pace = [dice.uniform(40, 55) for _ in range(ACCOUNTS)]
    count = -(-LAPS // (LAPS_IN_A_RACE * SEATS))
    for number in range(count):
        laps = {
            f"player{each}": [pace[each] + dice.expovariate(0.5) for _ in range(LAPS_IN_A_RACE)]
            for each in dice.sample(range(ACCOUNTS), SEATS)
        }
        yield Race(
            f"{dice.getrandbits(48):012x}", END - DAYS * DAY * (count - number) // count, laps
        )


def processor_ms(server: Server) -> float:
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e6


def measure(server: Server, name: str, path: str) -> tuple[Any, bool]:
    times, used = [], processor_ms(server)
    for _ in range(TURNS):
        began = time.perf_counter()
        response = fetch(server, path)
        times.append((time.perf_counter() - began) * 1000)
        assert response.status == 200, response.body
    used = (processor_ms(server) - used) / TURNS
    body = response.json
    rows = body if isinstance(body, list) else body.get("entries") or body["matches"]
    among = f" of {body['total']:,}" if "total" in body else ""
    median = statistics.median(times)
    print(
        f"| {name} | {len(rows)}{among} | {median:.1f} | {max(times):.1f} | {used:.1f} |",
        flush=True,
    )
    return body, median < TARGET_MS


def measure_all(server: Server) -> bool:
    board = f"/leaderboard?board={BOARD}"
    print("| Request | Rows | Median, ms | Worst, ms | Server CPU, ms |")
    print("| --- | --- | --- | --- | --- |")
    verdicts = []
    for span, name in (
        (0, "all time"),
        (1, "a day"),
        (7, "a week"),
        (30, "30 days"),
        (89, "89 days"),
    ):
        path = board + (f"&since={END - span * DAY}&until={END}" if span else "")
        first, quick = measure(server, f"Board of {name}: first page", path)
        last, deep = measure(server, "The same: last page", f"{path}&offset={first['total'] - 20}")
        middle = fetch(server, f"{path}&offset={last['total'] // 2}").json["entries"][0]["account"]
        _, around = measure(server, "The same: around me", f"{path}&around=me&account={middle}")
        verdicts += [quick, deep, around]
    with closing(sqlite3.connect(server.db)) as db:
        (cursor,) = db.execute(
            "SELECT number || '.' || run_id FROM matches WHERE number = 80000"
        ).fetchone()
    verdicts.append(measure(server, "Feed: first page", "/results")[1])
    verdicts.append(measure(server, "Feed: after match 80,000", f"/results?after={cursor}")[1])
    verdicts.append(measure(server, "Runs of one account", "/runs?account=player7")[1])
    return all(verdicts)


def fill(folder: Path) -> None:
    db = folder / "camber.db"
    camber("run", "skidpad", "--ticks", 1, "--db", db)
    write(db, races())
    began = time.perf_counter()
    subprocess.run(
        command("run", "skidpad", "--ticks", 1, "--db", db), check=True, capture_output=True
    )
    print(f"Entering the races took {time.perf_counter() - began:.0f} s.")


def main(folder: Path) -> int:
    if not (folder / "camber.db").exists():
        fill(folder)
    server = Server(folder)
    try:
        with closing(sqlite3.connect(server.db)) as db:
            (laps,) = db.execute("SELECT count(*) FROM laps").fetchone()
        print(f"{laps:,} laps in {server.db.stat().st_size / 1e6:.0f} MB.")
        return 0 if measure_all(server) else 1
    finally:
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:  # A folder that is named keeps its database.
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else scratch)))
