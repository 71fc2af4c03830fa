"""What becomes of runs when processes, disks and files go wrong."""

import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import kills
from harness import CAMBER, ROOT, TIMEOUT, camber, camber_json
from serving import eventually, fetch, metrics

RUN = ("run", "highway", "--bots", 2, "--ticks", 300, "--db")
READERS = [("list",), ("verify",), ("show",), ("trace", "--every", 99), ("events",), ("plot",)]
WRITERS = [RUN, ("serve", "--listen", "127.0.0.1:0", "--db"), ("replay", "prune", "--keep", "1d")]


def alter(db, statement):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(statement)


def files():
    """A -shm file is SQLite's scratch index of the log, and holds no data."""
    return {path: path.read_bytes() for path in Path().glob("*.db*") if "-shm" not in path.name}


def drive_until(server, tick):
    client = server.connect()
    run = client.join()["run"]
    client.until("snapshot", lambda snapshot: snapshot["tick"] >= tick)
    return client, run


def test_after_sigkill_a_run_verifies_and_lacks_at_most_two_seconds():
    assert len(kills.kill(6)) == 6


def test_reading_alters_neither_a_closed_database_nor_a_killed_servers(serve):
    camber(*RUN, "closed.db")
    server = serve("highway")
    drive_until(server, 100)
    server.stop(signal.SIGKILL)
    before = files()
    assert Path("camber.db-wal") in before
    dry_run = ("prune", "--keep", "1B", "--dry-run")
    for db in ("closed.db", "camber.db"):
        for verb, *words in [*READERS, ("export", "-o", "copy"), ("diff", db), dry_run]:
            camber("replay", verb, db, *words)
    assert files() == before
    assert not Path("closed.db-shm").exists()


def test_two_servers_share_a_file_and_each_knows_whose_runs_are_alive(serve):
    first = serve("highway")
    _, doomed = drive_until(first, 40)
    second = serve("highway")
    client, living = drive_until(second, 40)
    client.send(type="mark", note="here")
    client.until("marked")

    def states():
        return {row["run"]: row["state"] for row in camber_json("replay", "list", "camber.db")}

    while living not in states():
        client.until("snapshot")
    assert states() == {doomed: "recording", living: "recording"}
    first.stop(signal.SIGKILL)
    assert states() == {doomed: "interrupted", living: "recording"}
    assert second.stop() == 0
    assert states() == {doomed: "interrupted", living: "finished"}
    camber("replay", "verify", "camber.db")


def test_a_race_goes_on_while_the_database_is_locked_and_loses_nothing(serve):
    server = serve("highway")
    with closing(sqlite3.connect(server.db, timeout=TIMEOUT)) as other:
        other.execute("BEGIN IMMEDIATE")
        client, _ = drive_until(server, 1)
        assert "locked" in camber(*RUN, server.db, status=3).stderr
        while "locked" not in server.log:
            tick = client.until("snapshot")["tick"]
        tick = client.until("snapshot")["tick"]
    assert server.stop() == 0
    assert server.log.count("locked") == 1
    [verdict] = camber_json("replay", "verify", server.db)
    assert verdict["ticks"] >= tick and not verdict["gaps"]


def test_a_full_disk_fails_a_run_and_leaves_earlier_ones_whole():
    camber(*RUN, "runs.db")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    words = ("highway", "--bots", 8, "--ticks", 40000, "--db", "runs.db")
    failed = camber("run", *words, status=3, preexec_fn=limit)
    assert "runs.db: part of the recording is lost" in failed.stderr
    assert camber_json("replay", "verify", "runs.db")[0]["ticks"] == 300


def test_a_read_only_folder_can_be_read_and_refuses_a_writer():
    with tempfile.TemporaryDirectory() as name:
        db = Path(name, "runs.db")
        camber(*RUN, db)
        program = shutil.copy(CAMBER, name)
        db.chmod(0o444)
        db.parent.chmod(0o555)
        user = 65534 if os.geteuid() == 0 else None  # Nothing is read-only to root.

        def attempt(*words):
            command = [program, *map(str, words), db]
            options = {"capture_output": True, "text": True, "timeout": TIMEOUT, "cwd": name}
            return subprocess.run(command, user=user, check=False, **options)

        assert attempt("replay", "verify").returncode == 0
        for writer in WRITERS:
            refused = attempt(*writer)
            assert refused.returncode == 3 and "read-only" in refused.stderr

        db.parent.chmod(0o755)
        Path(f"{db}-wal").write_bytes(bytes(32))
        db.parent.chmod(0o555)
        refused = attempt("replay", "verify")
        assert refused.returncode == 3 and "without its -shm file" in refused.stderr


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        (None, "not a SQLite database"),
        ("PRAGMA application_id = 7", "another program's database"),
        ("PRAGMA user_version = 99", "newer Camber: its schema is version 99"),
    ],
)
def test_a_file_that_this_build_cannot_read_is_named_and_left_alone(statement, complaint):
    camber(*RUN, "odd.db")
    if statement:
        alter("odd.db", statement)
    else:
        Path("odd.db").write_text("a shopping list\n" * 99)
    before = files()
    for words in [*(("replay", *reader) for reader in READERS), *WRITERS]:
        message = camber(*words, "odd.db", status=2).stderr
        assert "odd.db" in message and complaint in message
    assert files() == before


def test_a_write_that_was_cut_short_is_named_and_the_next_writer_undoes_it():
    run = camber_json(*RUN, "runs.db")["run"]
    camber("replay", "import", "all.db", "runs.db")
    with closing(sqlite3.connect("all.db")) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE chunks SET data = zeroblob(100000)")
        for suffix in ("", "-journal"):
            shutil.copy(f"all.db{suffix}", f"cut.db{suffix}")
    before = files()
    assert "was cut short" in camber("replay", "list", "cut.db", status=3).stderr
    assert files() == before
    camber("replay", "import", "cut.db", "runs.db")
    assert [row["run"] for row in camber_json("replay", "verify", "cut.db")] == [run]


def test_a_missing_file_is_not_created():
    for words in [("list",), ("prune", "--keep", "1d"), ("import", "new.db")]:
        assert "No such file" in camber("replay", *words, "absent.db", status=2).stderr
    assert not files()


@pytest.mark.parametrize("name", ["José", "記録", "50%41 ?#", ":memory:", "file:a"])
def test_a_file_and_its_folder_may_have_any_name(name):
    Path(name).mkdir()
    run = camber_json(*RUN, name, cwd=name)["run"]
    camber("replay", "export", name, "-o", f"{name}.clip", cwd=name)
    assert sorted(os.listdir(name)) == [name, f"{name}.clip"]
    assert camber_json("replay", "verify", Path(name, f"{name}.clip"))[0]["run"] == run


def test_verify_tells_damage_from_newer_rules():
    for _ in range(3):
        camber(*RUN, "runs.db")
    alter("runs.db", "UPDATE runs SET rules = 999 WHERE key = 2")
    camber("replay", "verify", "runs.db", status=2)
    with closing(sqlite3.connect("runs.db")) as db:
        [(data,)] = db.execute("SELECT data FROM chunks WHERE run = 3 AND from_tick = 120")
    whole = bytearray(Path("runs.db").read_bytes())
    whole[whole.rindex(data) + len(data) // 2] ^= 1
    Path("runs.db").write_bytes(whole)

    verdicts = camber_json("replay", "verify", "runs.db", status=1)
    assert sorted(verdict["verdict"] for verdict in verdicts) == ["damaged", "newer", "ok"]
    [damaged] = [verdict for verdict in verdicts if verdict["verdict"] == "damaged"]
    assert "ticks 121 to 180" in damaged["error"] and damaged["divergedAt"] is None
    trace = camber("replay", "trace", "runs.db", "--run", damaged["run"], status=1)
    assert len(trace.stdout.splitlines()) == 121 and "ticks 121 to 180" in trace.stderr


def test_a_server_that_keeps_a_bound_prunes_all_but_marked_and_live_runs(serve):
    marked, _ = (camber_json(*RUN, "camber.db")["run"] for _ in range(2))
    alter("camber.db", "INSERT INTO marks(run, mark, tick) VALUES (1, 1, 5)")
    server = serve("highway", "--keep", "1kB")
    _, live = drive_until(server, 5)
    eventually(lambda: "pruned 1 old run" in server.log)
    assert server.stop() == 0
    assert [row["run"] for row in camber_json("replay", "verify", "camber.db")] == [marked, live]


def test_the_manuals_backup_copies_a_file_that_is_being_written(serve):
    [statement] = re.findall(r'"(VACUUM INTO .*)"', (ROOT / "docs/replays.md").read_text())
    server = serve()
    client = server.connect()
    run = client.join(create={"scene": "highway", "clock": "lockstep", "bots": 7})["run"]
    client.send(type="mark")
    client.until("marked")
    client.send(type="input", throttle=1, ticks=1_000_000)
    eventually(lambda: metrics(server)["recorder_commits_total"] > 2)

    def let_the_server_commit():
        commits = metrics(server)["recorder_commits_total"]
        fetch(server, "/runs?limit=1")
        interleaved.append(metrics(server)["recorder_commits_total"] > commits)

    interleaved = []
    with closing(sqlite3.connect(f"file:{server.db}?mode=ro", uri=True)) as db:
        db.set_progress_handler(let_the_server_commit, 200)
        db.execute(statement)
    assert any(interleaved)
    verdicts = {each["run"]: each for each in camber_json("replay", "verify", "backup.db")}
    assert verdicts[run]["ok"] and verdicts[run]["ticks"] > 0
    assert camber_json("replay", "list", "backup.db", "--marked")[0]["state"] == "interrupted"
