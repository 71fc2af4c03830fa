"""Accounts, notes and uploads reach only their owner, directors and tokens with `runs`."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness import ROOT, camber, camber_json
from serving import SPRINT, enter, eventually, fetch
from test_access import SECRET, mint

ADA, BOB = "account-of-ada", "account-of-bob"
BOBS_OWN = [BOB, "note of Bob", "state of Bob"]


def token(account, **claims):
    return mint(sub=account, **{"room": "*"} | claims)


def accounts(rows):
    return [each["account"] for each in rows]


def found(secrets, where):
    text = where if isinstance(where, bytes) else repr(where).encode()
    return [each for each in secrets if each.encode() in text]


@pytest.fixture
def server(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET)
    return serve("--secret-file", "secret", "--lobby-seconds", 600, "--linger-seconds", 0)


def line_up(server):
    """Ada makes the room, and Bob joins it. Each marks it."""
    create = {"scene": SPRINT, "seats": 2}
    ada, welcome, _ = enter(server, token=token(ADA, create=True), room="r", create=create)
    bob, _, _ = enter(server, token=token(BOB), room="r", stream="mirror")
    bob.send(type="desync", state=b"state of Bob")
    for client, note in [(bob, "note of Bob"), (ada, "note of Ada")]:
        client.send(type="mark", note=note)
        client.until("marked")
    return welcome["run"], ada, bob


def drive(ada, bob):
    for client, throttle in [(ada, 1), (bob, 0.5)]:
        client.send(type="ready")
        client.send(type="input", throttle=throttle)


@pytest.fixture
def run(server):
    run, ada, bob = line_up(server)
    drive(ada, bob)
    ada.until("results")
    return run


def test_a_room_tells_each_client_only_the_accounts_that_it_may_see(server):
    _, ada, bob = line_up(server)
    audience = [(ada, [ADA, None]), (bob, [None, BOB])]
    for role, claims, visible in [
        ("spectator", {"sub": "fan"}, [None, None]),
        ("spectator", {"sub": BOB}, [None, BOB]),
        ("spectator", {"sub": "backend", "runs": True}, [ADA, BOB]),
        ("director", {"sub": "marshal", "role": "director"}, [ADA, BOB]),
    ]:
        client, welcome, _ = enter(server, token=mint(room="r", **claims), room="r", role=role)
        assert accounts(welcome["players"]) == visible
        audience.append((client, visible))
    drive(ada, bob)
    for client, visible in audience:
        lobby = client.until("lobby", lambda each: each["phase"] == "running")
        assert accounts(lobby["players"]) == visible
        assert accounts(client.until("results")["results"]) == visible


def test_a_players_results_events_and_export_hold_nothing_of_anothers(server, run):
    ada = token(ADA, create=True)
    results = fetch(server, f"/runs/{run}/results", token=ada).json
    assert accounts(results["results"]) == accounts(results["laps"]) == [ADA, None]
    for path in ("/results", "/events", "", "?mark=1", "?from=1"):
        response = fetch(server, f"/runs/{run}{path}", token=ada)
        assert response.status == 200 and not found(BOBS_OWN, response.body), path

    Path("own.db").write_bytes(fetch(server, f"/runs/{run}", token=ada).body)
    camber("replay", "verify", "own.db")
    [listed] = camber_json("replay", "list", "own.db")
    assert [each["note"] for each in listed["marks"]] == [None, None, "note of Ada"]
    assert listed["results"] == results["results"]


def test_its_owner_its_rooms_director_and_a_runs_token_get_it_all(server, run):
    for bearer, wanted in [
        (token(BOB), BOBS_OWN),
        (token("backend", runs=True), BOBS_OWN),
        (token(ADA, room="r", role="director"), BOBS_OWN),
        (token(ADA, room="elsewhere", role="director"), []),
    ]:
        assert found(BOBS_OWN, fetch(server, f"/runs/{run}", token=bearer).body) == wanted


def test_a_playback_room_and_its_take_over_show_what_their_maker_may_see(server, run):
    ada, welcome, _ = enter(server, token=token(ADA, create=True), create={"replay": run})
    assert [each["note"] for each in welcome["playback"]["marks"]] == [None, None, "note of Ada"]
    ada.send(type="playback", seek=welcome["playback"]["to"], paused=True)
    ada.send(type="takeover", car="Car#2")
    heard = [welcome]
    while heard[-1]["type"] != "results":
        heard.append(ada.receive())
    export = fetch(server, f"/runs/{heard[-1]['run']}", token=token(ADA))
    assert export.status == 200 and not found(BOBS_OWN, export.body) + found(BOBS_OWN, heard)

    _, welcome, _ = enter(server, token=token("backend", runs=True), create={"replay": run})
    assert found(BOBS_OWN, welcome) == ["note of Bob"]


def test_importing_both_players_exports_gives_both_their_notes(server, run):
    [over] = fetch(server, f"/runs/{run}/events?type=race.over", token=token(ADA)).json
    for name in (ADA, BOB):
        export = fetch(server, f"/runs/{run}?to={over['tick']}", token=token(name))
        Path(name).write_bytes(export.body)
    camber("replay", "import", "reports.db", ADA, BOB)
    notes = [each["note"] for each in camber_json("replay", "list", "reports.db")[0]["marks"]]
    assert notes == ["desync", "note of Bob", "note of Ada"]


@pytest.mark.parametrize("order", ["player first", "clip first", "into pruned"])
def test_importing_a_players_export_loses_no_account(server, order):
    run, ada, bob = line_up(server)
    drive(ada, bob)
    for client in (ada, bob):
        client.until("results")
        client.send(type="leave")
    everything = token("backend", runs=True)
    eventually(
        lambda: fetch(server, f"/runs/{run}/results", token=everything).json["state"] == "finished"
    )
    Path("ada.db").write_bytes(fetch(server, f"/runs/{run}", token=token(ADA)).body)
    Path("all.db").write_bytes(fetch(server, f"/runs/{run}", token=everything).body)
    Path("clip.db").write_bytes(fetch(server, f"/runs/{run}?from=1", token=everything).body)
    first, second = {
        "player first": ("ada.db", "all.db"),
        "clip first": ("clip.db", "ada.db"),
        "into pruned": ("all.db", "ada.db"),
    }[order]
    camber("replay", "import", "kept.db", first)
    if order == "into pruned":
        camber("replay", "prune", "kept.db", "--keep", "1kB", "--marked")
        assert camber_json("replay", "list", "kept.db")[0]["pruned"]
    camber("replay", "import", "kept.db", second)
    with closing(sqlite3.connect("kept.db")) as kept:
        for table in ("drivers", "laps", "results"):
            assert {each for (each,) in kept.execute(f"SELECT account FROM {table}")} == {ADA, BOB}


def test_a_file_of_release_1_is_as_private(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET)
    shutil.copy(ROOT / "replays/corpus/circuit.db", "old.db")
    with closing(sqlite3.connect("old.db")) as db, db:
        for table in ("drivers", "laps", "results"):
            db.execute(f"UPDATE {table} SET account = iif(car = 'Car', ?, ?)", (ADA, BOB))
        [(run,)] = db.execute("SELECT id FROM runs")
    server = serve("old.db", "--secret-file", "secret", verb="replay serve")
    for path in ("", "/results"):
        assert found([ADA, BOB], fetch(server, f"/runs/{run}{path}", token=token(ADA)).body) == [
            ADA
        ]
