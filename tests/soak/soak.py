"""Starts a server on loopback, and has a crowd join, leave, resume and misbehave for a while.

It fails unless each client is treated as it should be, memory and descriptors stay flat, all is
given back once the crowd has gone, and every recorded run verifies. Run it with `make soak`.
"""

import argparse
import contextlib
import heapq
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness import Server, camber_json, camber_lines
from match_visits import MATCH_VISITS, QUEUES, template
from serving import eventually, fetch, metrics, resident_kb, rooms
from visits import SCENES, SEATS, VISITS, Client, Crowd, live

SAMPLES = 40
MAX_STAY_SECONDS = 20
GAME_BUTTONS = {"karts": "item", "combat": "fire"}
# SQLite keeps as many as were ever open at once, since closing one would drop the file's locks.
DATABASE_DESCRIPTOR_SLACK = 32
DESCRIPTOR_SLACK = 4  # for sockets that open or close in mid-count


class Sample(NamedTuple):
    mib: float
    connections: int
    rooms: int
    database_descriptors: int
    other_descriptors: int  # beside those and the connections


def open_files(server: Server) -> Iterator[str]:
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            yield descriptor.readlink().name


def sample(server: Server) -> Sample:
    counts, files = metrics(server), list(open_files(server))
    connections = int(counts["connections"]) - 1  # that which asked
    open_rooms = int(sum(count for name, count in counts.items() if name.startswith("rooms{")))
    database = sum(name.startswith(server.db.name) for name in files)
    others = len(files) - database - connections
    return Sample(resident_kb(server) / 1024, connections, open_rooms, database, others)


def play(server: Server, crowd: Crowd, seconds: float, matches: float) -> list[Sample]:
    start = time.monotonic()
    lives = [
        live(Client(crowd, number), VISITS if number < crowd.size * (1 - matches) else MATCH_VISITS)
        for number in range(crowd.size)
    ]
    due = [(start + crowd.stay_seconds * n / crowd.size, n) for n in range(crowd.size)]
    samples = []
    for count in range(1, SAMPLES + 1):
        while (now := time.monotonic()) < start + seconds * count / SAMPLES:
            when, number = due[0]
            if when > now:
                time.sleep(0.02)  # and then wakes many at once, which is cheaper
            else:
                heapq.heapreplace(due, (now + next(lives[number]), number))
        samples.append(sample(server))
        if count % 4 == 0:
            mib, connections, open_rooms, *_ = samples[-1]
            load = f"{connections} connections, {open_rooms} rooms"
            print(f"{now - start:5.0f} s: {mib:.1f} MiB, {load}", flush=True)
    for life in lives:
        life.close()
    return samples


def judge_flatness(samples: list[Sample], growth: float) -> Iterator[str]:
    """The first quarter is for warming up. The second is compared with the last."""
    early, late = (
        Sample(*map(statistics.median_low, zip(*part, strict=True)))
        for part in (samples[SAMPLES // 4 : SAMPLES // 2], samples[-SAMPLES // 4 :])
    )
    for name, before, after in zip(Sample._fields, early, late, strict=True):
        print(f"{name}: {before:.0f}, then {after:.0f}")
    if late.mib > early.mib * (1 + growth):
        yield "memory grew"
    if (
        late.database_descriptors > early.database_descriptors + DATABASE_DESCRIPTOR_SLACK
        or late.other_descriptors > early.other_descriptors + DESCRIPTOR_SLACK
    ):
        yield "descriptors grew"


def judge_ending(server: Server, idle: Sample) -> Iterator[str]:
    eventually(lambda: list(rooms(server)) == ["main"] and metrics(server)["connections"] == 1)
    counts, left = metrics(server), sample(server)
    print(f"other_descriptors when idle: {idle.other_descriptors}, then {left.other_descriptors}")
    if left.other_descriptors > idle.other_descriptors + DESCRIPTOR_SLACK:
        yield "descriptors were kept"
    if counts["recorder_lost_ticks_total"] or counts["recorder_open_runs"] != 1:
        yield "ticks were lost, or runs left open"
    if server.stop() != 0:
        yield f"the server did not stop cleanly:\n{server.log[-2000:]}"
    runs = camber_json("replay", "verify", server.db, status=None, timeout=None)
    wrong = [run["run"] for run in runs if not run["ok"]]
    print(f"verified: {len(runs) - len(wrong)} runs, {sum(run['ticks'] for run in runs)} ticks")
    if wrong or not runs:
        yield f"runs do not verify: {wrong}"


def judge_games(db: Path, were_played: bool) -> Iterator[str]:
    """A game's own buttons must have been pressed, and its script must never have failed."""
    seen: Counter[str] = Counter()
    for run in camber_json("replay", "list", db, timeout=None):
        if run["scene"] in GAME_BUTTONS:
            words = "--run", run["run"], "--type", "button.pressed,game.error"
            for event in camber_lines("replay", "events", db, *words):
                seen[event.get("button", event["type"])] += 1
    print("in games:", ", ".join(f"{count} {what}" for what, count in seen.most_common()))
    if were_played and not any(seen[button] for button in GAME_BUTTONS.values()):
        yield "nobody pressed a game's button"
    if seen["game.error"]:
        yield "a game's script failed"


def soak(folder: Path, asked: argparse.Namespace) -> list[str]:
    flags = ("--seats", 16, "--bots", 2, "--grace-seconds", 3, "--lobby-seconds", 2)
    threads = ("--threads", asked.threads) if asked.threads else ()
    server = Server(folder, *flags, *threads, "--linger-seconds", 1, "--max-load", 1)
    try:
        for queue in QUEUES:
            assert fetch(server, f"/queues/{queue}", template(queue), method="PUT").status == 200
        idle = sample(server)
        crowd = Crowd(server.port, asked.clients, min(asked.seconds / 10, MAX_STAY_SECONDS))
        samples = play(server, crowd, asked.seconds, asked.matches)
        print(", ".join(f"{count} {what}" for what, count in crowd.tally.most_common()))
        faults = ["clients were mistreated"] if crowd.tally["faults"] else []
        wanted = ["driver", "inputs by datagram", *(["results"] if asked.matches else [])]
        faults += [f"the count of {what!r} is 0" for what in wanted if not crowd.tally[what]]
        faults += [*judge_flatness(samples, asked.growth), *judge_ending(server, idle)]
        fills_every_scene = asked.clients * (1 - asked.matches) >= SEATS * len(SCENES)
        return [*faults, *judge_games(server.db, fills_every_scene)]
    finally:
        if server.process.poll():  # as after a sanitizer's report
            print(server.log[-8000:])
        server.process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=1200)
    parser.add_argument("--growth", type=float, default=0.05, help="the share that memory may gain")
    parser.add_argument("--matches", type=float, default=0.25, help="the share who use queues")
    parser.add_argument("--threads", type=int, help="of the server")
    asked = parser.parse_args()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with tempfile.TemporaryDirectory(prefix="camber-soak-") as folder:
        faults = soak(Path(folder), asked)
    sys.exit("\n".join(f"failed: {fault}" for fault in faults) or None)


if __name__ == "__main__":
    main()
