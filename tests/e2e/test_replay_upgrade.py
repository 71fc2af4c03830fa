"""Files that release 1 wrote: read as they are, and migrated by the first writer."""

import fcntl
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from harness import ROOT, camber, camber_json, command
from release_1_races import FILE as RACES
from serving import eventually
from trials import DASH, ask, dash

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


def test_its_fair_laps_share_a_board_with_new_ones_and_its_races_lead_the_feed(serve):
    shutil.copy(RACES, "old.db")
    laps = dict(query("SELECT room, seconds FROM laps JOIN runs ON key = run WHERE driver > ''"))
    rooms = dict(query("SELECT id, room FROM runs"))
    for verb in ("list", "verify", "show", "trace", "events"):
        camber("replay", verb, "old.db")
    camber("replay", "export", "old.db", "-o", "clip.db")
    foretold = camber_json("replay", "prune", "old.db", "--keep", "1B", "--dry-run")["removed"]
    assert Path("old.db").read_bytes() == RACES.read_bytes()
    shutil.copy(RACES, "pruned.db")
    assert camber_json("replay", "prune", "pruned.db", "--keep", "1B")["removed"] == foretold
    assert {rooms[run] for run in foretold} == {"main", "slow", "tuned", "lockstep"}

    server = serve("--db", "old.db")
    new = dash(server, 0.3, {"scene": DASH, "rules": 1}, name="New")
    assert new["board"] == "a6679c3f5900ef85"  # It is stored, so a key of rules 1 must never move.
    expected = {"Ada": laps["fast"], "Bob": laps["with a bot"], "Cy": laps["harmless"]}
    for by in ("lap", "race"):
        entries = ask(server, "/leaderboard", board=new["board"], by=by)["entries"]
        assert {each["name"]: each["seconds"] for each in entries} == expected | {
            "New": new["seconds"]
        }
    assert all(ask(server, "/ghost", entry=each["entry"])["zCm"] for each in entries)
    assert [
        (each["room"], each["clock"], each["tuned"])
        for each in ask(server, "/results")["matches"][:-1]
    ] == [
        *((room, "realtime", False) for room in ("slow", "fast", "with a bot", "harmless")),
        ("tuned", "realtime", True),
        ("lockstep", "lockstep", False),
    ]


def multiply(doublings):
    """Copies all the runs of old.db, again and again."""
    for _ in range(doublings):
        [(last,)] = query("SELECT max(key) FROM runs")
        for table in TABLES[1:]:
            changes = {
                "key": f"key + {last}",
                "run": f"run + {last}",
                "id": f"'copy' || (key + {last})",
            }
            columns = [changes.get(row[1], row[1]) for row in query(f"PRAGMA table_info({table})")]
            query(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM {table}")


def kill_when(condition):
    with subprocess.Popen(command(*WRITE)) as writer:
        try:
            eventually(condition)
        finally:
            writer.kill()


def test_a_kill_in_mid_migration_loses_nothing():
    shutil.copy(RACES, "old.db")
    multiply(10)
    query("PRAGMA journal_mode = DELETE")
    shutil.copy("old.db", "unbroken.db")
    before = {table: query(f"SELECT * FROM {table}") for table in TABLES}

    with closing(sqlite3.connect("old.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")  # While this reads, the migration's first step cannot commit.
        reader.execute("SELECT * FROM runs").fetchone()
        kill_when(Path("old.db-journal").exists)
    assert query("PRAGMA user_version") == [(1,)]
    assert {table: query(f"SELECT * FROM {table}") for table in TABLES} == before

    query("PRAGMA journal_mode = WAL")  # as a server leaves it
    with closing(sqlite3.connect("old.db", isolation_level=None, timeout=60)) as db:

        def has_begun():
            if db.execute("PRAGMA user_version").fetchone() == (1,):
                return False
            return db.execute("SELECT count(*) FROM matches").fetchone()[0]

        kill_when(has_begun)
    assert 0 < query("SELECT count(*) FROM backlog")[0][0] < len(before["runs"])

    camber(*WRITE)
    camber("replay", "prune", "unbroken.db", "--keep", "1TB")
    with closing(sqlite3.connect("unbroken.db")) as unbroken:
        for table in (*TABLES, "matches", "boards", "times"):
            rows = f"SELECT * FROM {table}"
            assert query(rows) == unbroken.execute(rows).fetchall()
    assert query("SELECT count(*) FROM matches") == [(6 * 1024,)]
