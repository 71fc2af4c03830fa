"""Files that release 1 wrote: read as they are, and migrated by the first writer."""

import fcntl
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness import ROOT, camber, camber_json

TABLES = ("scenes", "runs", "chunks", "keyframes", "gaps", "drivers", "laps", "results", "marks")
WRITE = ("replay", "prune", "old.db", "--keep", "1TB")


def query(statement):
    with closing(sqlite3.connect("old.db")) as db, db:
        return db.execute(statement).fetchall()


def take(name):
    shutil.copy(ROOT / f"replays/corpus/{name}.db", "old.db")
    assert query("PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize("name", ["circuit", "racing-line", "highway-clip", "later-names"])
def test_it_reads_the_same_before_and_after_its_migration_and_loses_no_row(name):
    take(name)
    rows = {table: query(f"SELECT * FROM {table}") for table in TABLES}
    original = Path("old.db").read_bytes()
    listed = camber_json("replay", "list", "old.db")
    camber("replay", "prune", "old.db", "--keep", "1B", "--dry-run")
    camber("replay", "import", "new.db", "old.db")
    assert Path("old.db").read_bytes() == original
    assert camber_json("replay", "list", "new.db") == listed

    camber(*WRITE)
    assert query("PRAGMA user_version") == [(2,)]
    assert camber_json("replay", "list", "old.db") == listed
    for table, before in rows.items():
        after = query(f"SELECT * FROM {table}")
        assert [new[: len(old)] for old, new in zip(before, after, strict=True)] == before
    camber("replay", "verify", "old.db")
    with closing(sqlite3.connect("new.db")) as new:
        for table in TABLES:
            columns = f"PRAGMA table_info({table})"
            assert query(columns) == new.execute(columns).fetchall()


def test_its_results_gain_the_laps_and_endings_that_its_race_had():
    take("racing-line")
    standings = camber_json("replay", "show", "old.db")["race"]["standings"]
    camber(*WRITE)
    assert query("SELECT car, ending, laps, best_lap_seconds FROM results ORDER BY position") == [
        (
            each["id"],
            "finished" if each["finished"] else "unfinished",
            each["laps"],
            each["bestLapSeconds"],
        )
        for each in standings
    ]


def test_a_server_records_beside_its_runs(serve):
    take("circuit")
    assert serve("--db", "old.db").stop() == 0
    assert [each["ok"] for each in camber_json("replay", "verify", "old.db")] == [True, True]


def test_it_is_not_migrated_under_a_server_of_release_1():
    take("circuit")
    with closing(sqlite3.connect("old.db", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("UPDATE runs SET state = 'recording', writer = 7")
        with Path("old.db-wal").open("r+b") as log:
            fcntl.lockf(log, fcntl.LOCK_EX, 1, 7)
            assert "Camber 1 is recording to it" in camber(*WRITE, status=3).stderr
            assert camber_json("replay", "list", "old.db")[0]["state"] == "recording"
        assert db.execute("PRAGMA user_version").fetchall() == [(1,)]
    camber(*WRITE)
