"""Results: who has a row, how a race ended, and that they are stored before anyone is told."""

import copy
import signal
import sqlite3
from contextlib import closing

import pytest

from harness import TIMEOUT, camber, camber_json
from serving import SPRINT, enter, eventually, fetch, rooms


def abreast(*top_speeds):
    """A 2 m race that waits for its last car. The cars are too far apart to touch."""
    race = {"distance": 2, "countdownSeconds": 0.1, "graceSeconds": 0}
    scene = {"Race": {"components": {"Race": race}}}
    for seat, speed in enumerate(top_speeds):
        parts = {"CarDrive": {"maxSpeed": speed}, "MeshPrimitive": {"position": [9 * seat, 0, 0]}}
        scene[f"Car{seat + 1}"] = {"tags": ["player"], "components": parts}
    return scene


def start(server, *names, **create):
    """Returns the run and a client for each name, once the race is on. It waits for them all."""
    create = {"scene": abreast(*[30] * len(names)), "lobbySeconds": 600} | create
    entered = [enter(server, name=name, room="r", create=create) for name in names]
    clients = [client for client, _, _ in entered]
    for client in clients:
        client.send(type="ready")
    for client in clients:
        client.until("snapshot", lambda each: each["race"]["phase"] == "running")
    return entered[0][1]["run"], *clients


def leave(client):
    client.send(type="leave")
    client.until("bye")


def endings(results):
    return [(each["position"], each["name"], each["ending"]) for each in results]


def listed(server, run):
    return camber_json("replay", "list", server.db, "--run", run)[0]


def table(server, query):
    with closing(sqlite3.connect(server.db)) as db:
        return db.execute(query).fetchall()


def test_everyone_who_started_has_a_row_that_says_how_their_race_ended(serve):
    server = serve("--grace-seconds", 0.1)
    run, ada, bob, _, dee, _ = start(server, "Ada", "Bob", "Cy", "Dee", "Eve")
    leave(bob)
    ada.until("lobby", lambda each: len(each["players"]) == 4)
    ada.send(type="kick", car="Car3")
    ada.until("lobby", lambda each: len(each["players"]) == 3)
    dee.close()
    ada.until("lobby", lambda each: len(each["players"]) == 2)
    ada.send(type="command", command="seat.leave", entityId="Car5")
    ada.send(type="input", throttle=1)
    told = ada.until("results")
    assert (told["outcome"], told["stored"]) == ("complete", True)
    assert endings(told["results"]) == [
        (1, "Ada", "finished"),
        (2, "Eve", "removed"),
        (3, "Dee", "disconnected"),
        (4, "Cy", "kicked"),
        (5, "Bob", "left"),
    ]
    for stored in (fetch(server, f"/runs/{run}/results").json, listed(server, run)):
        assert (stored["state"], stored["outcome"]) == ("recording", "complete")
        assert stored["results"] == told["results"]
    rows = table(server, "SELECT position, driver, ending FROM results ORDER BY position")
    assert rows == endings(told["results"])
    text = camber("replay", "list", server.db).stdout
    assert "race: complete" in text and "place 5: Bob, did not finish (left)" in text


def test_quitting_and_coming_back_does_not_wipe_a_result(serve):
    server = serve()
    run, ada, bob = start(server, "Ada", "Bob")
    leave(bob)
    bob, welcome, _ = enter(server, name="Bob", room="r")
    assert welcome["car"] == "Car2"
    assert fetch(server, f"/runs/{run}/results").json["results"] == []
    ada.send(type="input", throttle=1)
    ada.until("snapshot", lambda each: each["race"]["standings"][0]["finished"])
    bob.send(type="input", throttle=1)
    results = ada.until("results")["results"]
    assert endings(results) == [(1, "Ada", "finished"), (2, "Bob", "finished"), (3, "Bob", "left")]
    assert fetch(server, f"/runs/{run}/results").json["results"] == results


def test_a_race_that_all_leave_is_abandoned_though_its_room_goes_on(serve):
    server = serve()
    run, ada = start(server, "Ada")
    watcher, _, _ = enter(server, room="r", role="spectator")
    assert fetch(server, f"/runs/{run}/results").json["outcome"] == "racing"
    leave(ada)
    told = watcher.until("results")
    assert (told["outcome"], endings(told["results"])) == ("abandoned", [(1, "Ada", "left")])
    stored = listed(server, run)
    assert (stored["state"], stored["outcome"]) == ("recording", "abandoned")


def test_a_spectator_does_not_let_the_bots_win_a_race_that_its_people_left(serve):
    server = serve()
    run, ada = start(server, "Ada", scene=abreast(30, 0.001), bots=1)
    watcher, _, _ = enter(server, room="r", role="spectator")
    leave(ada)
    told = watcher.until("results")
    assert told["outcome"] == listed(server, run)["outcome"] == "abandoned"
    assert endings(told["results"]) == [(1, "Bot 1", "unfinished"), (2, "Ada", "left")]
    enter(server, room="r", name="Bob")
    assert watcher.until("welcome")["run"] != run


@pytest.mark.parametrize("linger", [0, 0.5])
def test_a_room_that_closes_on_its_bots_is_complete_only_if_a_person_finished(serve, linger):
    server = serve("--linger-seconds", linger)
    for outcome, ending in [("abandoned", "left"), ("complete", "finished")]:
        run, ada = start(server, "Ada", scene=abreast(30, 0.001), bots=1)
        if ending == "finished":
            ada.send(type="input", throttle=1)
            ada.until("snapshot", lambda each: each["race"]["standings"][0]["finished"])
        leave(ada)
        eventually(lambda: "r" not in rooms(server))
        stored = fetch(server, f"/runs/{run}/results").json
        assert stored["outcome"] == outcome
        assert {each["name"]: each["ending"] for each in stored["results"]} == {
            "Ada": ending,
            "Bot 1": "unfinished",
        }


def test_a_race_that_a_director_restarts_says_so(serve):
    server = serve()
    run, _ = start(server, "Ada")
    director, _, _ = enter(server, room="r", role="director")
    director.send(type="rematch")
    second = director.until("welcome")["run"]
    stored = fetch(server, f"/runs/{run}/results").json
    assert stored["outcome"] == "restarted"
    assert endings(stored["results"]) == [(1, "Ada", "unfinished")]
    assert fetch(server, f"/runs/{second}/results").json["outcome"] == "waiting"
    server.stop()
    assert [run["outcome"] for run in camber_json("replay", "list", server.db)] == [
        None,  # `main` has no race
        "restarted",
        "unstarted",
    ]


def test_sigint_stops_a_race_and_nobody_is_said_to_have_left(serve):
    server = serve()
    run, _, _ = start(server, "Ada", "Bob")
    assert server.stop() == 0
    stored = listed(server, run)
    assert (stored["state"], stored["outcome"]) == ("finished", "stopped")
    assert [each["ending"] for each in stored["results"]] == ["unfinished"] * 2


def test_a_killed_servers_race_is_interrupted_and_keeps_its_starters(serve):
    server = serve()
    run, ada, bob, _ = start(server, "Ada", "Bob", "Cy")
    leave(bob)
    ada.send(type="input", throttle=1)
    eventually(lambda: fetch(server, f"/runs/{run}/results").json["results"])
    server.stop(signal.SIGKILL)
    stored = listed(server, run)
    assert (stored["state"], stored["outcome"]) == ("interrupted", "interrupted")
    assert endings(stored["results"]) == [
        (1, "Ada", "finished"),
        (2, "Cy", "unfinished"),
        (3, "Bob", "left"),
    ]
    serve().stop()
    assert listed(server, run) == stored
    assert table(server, "SELECT outcome FROM runs WHERE room = 'r'") == [("interrupted",)]
    assert table(server, "SELECT ending FROM results WHERE driver = 'Cy'") == [("unfinished",)]


def test_a_run_that_is_cut_short_places_its_cars_as_they_stood():
    race = camber_json("run", "circuit", "--bots", 6, "--ticks", 1015, "--db", "runs.db")["race"]
    [run] = camber_json("replay", "list", "runs.db")
    assert run["outcome"] == "stopped"
    assert [each["car"] for each in run["results"]] == [each["id"] for each in race["standings"]]


def test_results_outlive_a_kill_at_the_moment_they_are_told(serve):
    server = serve()
    run, ada = start(server, "Ada")
    ada.send(type="input", throttle=1)
    told = ada.until("results")
    server.stop(signal.SIGKILL)
    stored = listed(server, run)
    assert (stored["outcome"], stored["results"]) == ("complete", told["results"])
    assert camber_json("replay", "show", server.db, "--run", run)["race"]["phase"] == "over"


def test_results_wait_for_the_disk_while_the_room_ticks_and_then_name_the_trouble(serve):
    server = serve()
    run, ada = start(server, "Ada")
    with closing(sqlite3.connect(server.db, timeout=TIMEOUT)) as other:
        other.execute("BEGIN IMMEDIATE")
        ada.send(type="input", throttle=1)
        ada.until("snapshot", lambda each: each["race"]["phase"] == "over")
        ada.send(type="rematch")
        watcher, _, _ = enter(server, room="r", role="spectator")
        seen = []
        while (told := ada.receive())["type"] != "results":
            seen.append(told["type"])
    assert "snapshot" in seen and "welcome" not in seen
    assert told["stored"] is False and ("locked" in told["trouble"] or "disk" in told["trouble"])
    assert watcher.until("results") == told
    assert fetch(server, f"/runs/{run}/results").json["results"] == told["results"]


def test_a_race_that_a_command_enables_has_results(serve):
    server, scene = serve(), copy.deepcopy(SPRINT)
    scene["Race"]["components"]["Race"]["enabled"] = False
    ada, welcome, _ = enter(server, name="Ada", create={"scene": scene})
    route = f"/runs/{welcome['run']}/results"
    assert fetch(server, route).json["outcome"] is None
    ada.send(
        type="command", command="set", entityId="Race", component="Race", props={"enabled": True}
    )
    ada.send(type="input", throttle=1)
    eventually(lambda: fetch(server, route).json["outcome"] == "complete")
    assert [each["ending"] for each in fetch(server, route).json["results"]] == ["finished"]


def test_a_room_that_is_not_recorded_has_results_too(serve):
    _, ada, bob = start(serve(), "Ada", "Bob", record=False)
    leave(bob)
    ada.send(type="input", throttle=1)
    told = ada.until("results")
    assert (told["run"], told["stored"], "trouble" in told) == (None, False, False)
    assert endings(told["results"]) == [(1, "Ada", "finished"), (2, "Bob", "left")]


def test_a_spectator_who_comes_first_does_not_start_the_race(serve):
    server = serve()
    create = {"scene": SPRINT, "seats": 2, "bots": 1, "lobbySeconds": 0}
    watcher, welcome, _ = enter(server, room="r", role="spectator", create=create)
    assert watcher.until("lobby")["startsIn"] is None
    assert watcher.until("snapshot", lambda each: each["tick"] > 30)["race"]["phase"] == "waiting"
    stored = fetch(server, f"/runs/{welcome['run']}/results").json
    assert (stored["outcome"], stored["results"]) == ("waiting", [])
    enter(server, room="r")[0].send(type="input", throttle=1)
    assert sorted(each["bot"] for each in watcher.until("results")["results"]) == [False, True]
