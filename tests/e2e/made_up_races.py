"""Writes races into a database as a server that was killed would have left them, with no frames.

The next server enters them in the feed and on the leaderboards, as it does any others.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

BOARD = "0123456789abcdef"
TICK_RATE = 60


class Race(NamedTuple):
    run: str
    ended: int  # seconds since 1970
    laps: dict[str, list[float]]  # by account
    board: str = BOARD


def stamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def write_race(db: sqlite3.Connection, race: Race) -> None:
    longest = max(map(sum, race.laps.values()))
    row = (race.run, stamp(race.ended - longest), stamp(race.ended), int(longest * TICK_RATE) + 200)
    key = db.execute(
        "INSERT INTO runs(id, started_at, ended_at, last_tick, room, scene, seed, rules, tick_rate,"
        " first_tick, state, writer, outcome, pruned, clock, restored, tuned, board) VALUES"
        " (?, ?, ?, ?, 'trial', 'circuit', 0, 2, ?, 0, 'recording', 1, 'complete', 1, 'realtime',"
        " 0, 0, ?)",
        (*row, TICK_RATE, race.board),
    ).lastrowid
    for place, account in enumerate(sorted(race.laps, key=lambda each: sum(race.laps[each])), 1):
        car, laps = f"Car#{place}", race.laps[account]
        ticks = [int(seconds * TICK_RATE) + 181 for seconds in accumulate(laps)]
        who = (account.title(), account)
        db.execute("INSERT INTO drivers VALUES (?, ?, 1, 0, 'joined', ?, ?, 0)", (key, car, *who))
        db.executemany(
            "INSERT INTO laps VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(key, ticks[i], car, i + 1, seconds, *who) for i, seconds in enumerate(laps)],
        )
        db.execute(
            "INSERT INTO results(run, tick, car, position, seconds, driver, account, laps,"
            " best_lap_seconds, board, ending, bot)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'finished', 0)",
            (key, ticks[-1], car, place, sum(laps), *who, len(laps), min(laps), race.board),
        )


def write(path: Path, races: Iterable[Race]) -> None:
    """The file must be one that Camber has made."""
    with closing(sqlite3.connect(path)) as db, db:
        for race in races:
            write_race(db, race)
