"""Bounding a file: `replay prune`, `replay remove` and `serve --keep`."""

import sqlite3
from contextlib import closing
from pathlib import Path

from harness import TIMEOUT, camber, camber_json
from serving import eventually, fetch, metrics

DB = "camber.db"


def race():
    return camber_json("run", "circuit", "--bots", 2, "--laps", 1, "--db", DB)["run"]


def cruise():
    """About 100 kB, with no results."""
    return camber_json("run", "highway", "--bots", 8, "--ticks", 12000, "--db", DB)["run"]


def sql(statement, *values):
    with closing(sqlite3.connect(DB, timeout=TIMEOUT)) as db, db:
        return db.execute(statement, values).fetchall()


def mark(run, number=1):
    sql("INSERT INTO marks(run, mark, tick) SELECT key, ?, 5 FROM runs WHERE id = ?", number, run)


def age(run, year):
    time = f"{year}-01-01T00:00:00.000Z"
    sql("UPDATE runs SET started_at = ?, ended_at = ? WHERE id = ?", time, time, run)


def prune(bound, *words):
    return camber_json("replay", "prune", DB, "--keep", bound, *words)["removed"]


def playable():
    return [each["run"] for each in camber_json("replay", "verify", DB)]


def test_results_and_laps_outlive_a_runs_frames(serve):
    run, _ = race(), cruise()
    [before] = camber_json("replay", "list", DB, "--run", run)
    laps = sql("SELECT * FROM laps")
    assert len(prune("1B")) == 2 and playable() == []
    assert camber_json("replay", "list", DB) == [before | {"pruned": True}]
    assert sql("SELECT * FROM laps") == laps != []
    for table in ("chunks", "keyframes", "scenes"):
        assert sql(f"SELECT count(*) FROM {table}") == [(0,)]
    for words in [("show",), ("verify",), ("events",), ("export", "-o", "out.db")]:
        assert "has been pruned" in camber("replay", *words, DB, "--run", run, status=2).stderr

    server = serve()
    assert fetch(server, f"/runs/{run}/results").json["results"] == before["results"]
    assert [fetch(server, f"/runs/{run}{path}").status for path in ("", "/events")] == [404, 404]


def test_import_carries_a_pruned_runs_results_and_gives_one_its_frames_back():
    run = race()
    camber("replay", "export", DB, "-o", "whole.db")
    prune("1B")
    for outcome in ("added", "present"):
        assert camber_json("replay", "import", "all.db", DB)[0]["outcome"] == outcome
    assert camber_json("replay", "list", "all.db") == camber_json("replay", "list", DB)
    assert camber_json("replay", "import", DB, "whole.db")[0]["outcome"] == "extended"
    assert playable() == [run]
    assert camber_json("replay", "import", DB, "all.db")[0]["outcome"] == "present"


def test_marks_that_fill_the_size_crowd_out_old_runs_but_no_recent_one():
    *marked, old, first, second = (cruise() for _ in range(8))
    for run in marked:
        mark(run)
    age(old, 2020)
    bound = Path(DB).stat().st_size // 2
    done = camber("replay", "prune", DB, "--keep", f"{bound}B")
    assert "pruned 1 run" in done.stdout and "over its size" in done.stderr
    assert playable() == [*marked, first, second]
    [(each,)] = sql("SELECT sum(length(data)) FROM chunks WHERE run = 8")
    assert prune(f"{2 * each + 132_000}B") == [first]  # an empty file takes about 132 kB


def test_without_marks_the_file_comes_within_its_size():
    runs = [cruise() for _ in range(6)]
    bound = Path(DB).stat().st_size * 5 // 8
    foretold = prune(f"{bound}B", "--dry-run")
    assert prune(f"{bound}B") == foretold == runs[:3]
    assert Path(DB).stat().st_size <= bound


def test_a_dry_run_only_reads():
    run = race()
    with closing(sqlite3.connect(DB)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert prune("1B", "--dry-run") == [run]
        assert Path(f"{DB}-wal").stat().st_size == 0


def test_marks_and_marked_runs_can_be_removed():
    one, other, third = race(), race(), race()
    for run, number in [(one, 1), (one, 2), (one, 3), (other, 1), (third, 1)]:
        mark(run, number)
    assert camber_json("replay", "remove", DB, "--run", one, "--mark", 2)["marks"] == 1
    assert "no mark 2" in camber("replay", "remove", DB, "--run", one, "--mark", 2, status=2).stderr
    assert prune("1B") == []
    assert camber_json("replay", "remove", DB, "--run", one, "--marks")["marks"] == 2
    assert prune("1B") == [one]

    for run in (one, other):
        camber("replay", "remove", DB, "--run", run)
    assert prune("1B", "--marked") == [third]
    [left] = camber_json("replay", "list", DB)
    assert (left["run"], left["marks"], len(left["results"])) == (third, [], 2)
    for table in ("drivers", "laps", "results"):
        assert sql(f"SELECT DISTINCT run FROM {table}") == [(3,)]


def test_a_live_run_can_lose_its_marks_but_cannot_be_removed(serve):
    client = serve().connect()
    run = client.join()["run"]
    client.send(type="mark")
    client.until("marked")
    assert "still being recorded" in camber("replay", "remove", DB, "--run", run, status=2).stderr
    assert camber_json("replay", "remove", DB, "--run", run, "--marks")["marks"] == 1


def test_a_server_says_when_pruning_fails_and_when_it_works_again(serve):
    run = race()
    server = serve("--keep", "1d")
    with closing(sqlite3.connect(DB, timeout=TIMEOUT, isolation_level=None)) as other:
        other.executescript(
            "UPDATE runs SET started_at = '2020', ended_at = '2020' WHERE key = 1; BEGIN IMMEDIATE"
        )
        eventually(lambda: metrics(server)["recorder_failed_prunes_total"])
    assert "pruning is failing: the database is locked" in server.log
    eventually(lambda: "pruning works again" in server.log)
    assert metrics(server)["recorder_pruned_runs_total"] == 1 and run not in playable()


def test_a_clip_that_comes_back_to_its_pruned_run_counts_no_win_twice():
    run = race()
    camber("replay", "export", DB, "--from", 600, "-o", "clip.db")
    camber("replay", "prune", DB, "--keep", "1kB")
    camber("replay", "import", DB, "clip.db")
    outcomes = {each["run"]: each["outcome"] for each in camber_json("replay", "list", DB)}
    assert outcomes.pop(run) == "complete"
    ((clip, outcome),) = outcomes.items()
    assert outcome is None
    camber("replay", "verify", DB, "--run", clip)
    with closing(sqlite3.connect(DB)) as db:
        for table in ("laps", "results"):
            assert db.execute(f"SELECT count(*) FROM {table}").fetchone() == (2,)


def test_an_import_takes_no_row_from_a_clip_that_was_stored_before():
    race()
    camber("replay", "export", DB, "--to", 600, "-o", "early.db")
    camber("replay", "export", DB, "--from", 1200, "-o", "late.db")
    camber("replay", "import", "kept.db", "early.db", "late.db")
    query = "SELECT laps.* FROM laps JOIN runs ON key = run WHERE id LIKE '%-%'"
    with closing(sqlite3.connect("kept.db")) as db:
        before = db.execute(query).fetchall()
    camber("replay", "import", "kept.db", DB)
    with closing(sqlite3.connect("kept.db")) as db:
        assert len(before) == 2 and db.execute(query).fetchall() == before
