"""Race rooms: the lobby, results and rematches."""

from harness import camber_json
from serving import CAR, ENDLESS_SPRINT, SPRINT, enter, fetch, rooms


def phase(snapshot):
    return snapshot["race"]["phase"]


def test_a_race_waits_for_ready_then_gives_results_and_a_rematch(serve):
    server = serve("--lobby-seconds", 600)
    ada, welcome, first = enter(server, name="Ada", room="r", create={"scene": SPRINT, "seats": 3})
    bob, _, _ = enter(server, name="Bob", room="r")
    assert phase(first) == "waiting"
    ada.send(type="ready")
    lobby = bob.until("lobby", lambda each: each["players"][0]["ready"])
    assert [(each["name"], each["ready"]) for each in lobby["players"]] == [
        ("Ada", True),
        ("Bob", False),
    ]
    assert {phase(bob.until("snapshot")) for _ in range(5)} == {"waiting"}
    assert rooms(server)["r"]["phase"] == "waiting"

    bob.send(type="ready")
    ada.send(type="input", throttle=1)
    bob.send(type="input", throttle=0.6)
    results = ada.until("results")["results"]
    assert [(each["position"], each["name"], each["finished"]) for each in results] == [
        (1, "Ada", True),
        (2, "Bob", True),
    ]
    assert fetch(server, f"/runs/{welcome['run']}/results").json["results"] == results

    ada.send(type="rematch")
    bob.until("results")
    assert bob.until("lobby", lambda each: each["players"][0]["ready"])["phase"] == "over"
    bob.send(type="rematch")
    again = ada.until("welcome")
    assert again["run"] != welcome["run"] and again["tick"] == 1
    assert (again["car"], again["resume"]) == (welcome["car"], welcome["resume"])
    snapshot = ada.receive()
    assert phase(snapshot) == "waiting" and len(snapshot["cars"]) == 2
    server.stop()
    assert [run["ok"] for run in camber_json("replay", "verify", server.db)] == [True] * 3


def test_a_ready_that_follows_a_rematch_at_once_counts_in_the_next_lobby(serve):
    ada, first, _ = enter(serve("--lobby-seconds", 600), create={"scene": SPRINT})
    ada.send(type="ready")
    ada.send(type="input", throttle=1)
    ada.until("results")
    ada.send(type="rematch")
    ada.send(type="ready")
    assert ada.until("welcome")["run"] != first["run"]
    ada.until("snapshot", lambda each: phase(each) != "waiting", limit=100)


def test_what_a_driver_heard_of_one_run_costs_it_no_event_of_the_next(serve):
    server = serve("--lobby-seconds", 600, "--no-record")
    ada, first, _ = enter(server, room="r", create={"scene": SPRINT})
    director, _, _ = enter(server, room="r", role="director")
    heard = {"heard": ada.until("snapshot", lambda each: each["tick"] > 30)["tick"]}
    heard["runNumber"] = first["runNumber"]
    ada.send(type="ping", **heard)
    ada.until("pong")
    director.send(type="rematch")
    assert director.until("welcome")["runNumber"] == first["runNumber"] + 1
    owed = director.until("snapshot")["events"]
    ada.send(type="ping", **heard)
    ada.until("pong")
    _, _, snapshot = enter(server, resume=first["resume"], **heard)
    assert owed and snapshot["events"][: len(owed)] == owed


def test_a_client_that_never_says_ready_races_after_the_timeout(serve):
    client, _, _ = enter(serve(), create={"scene": SPRINT, "lobbySeconds": 0.5}, rate=60)
    assert client.until("lobby")["startsIn"] == 0.5
    assert client.until("snapshot", lambda each: phase(each) != "waiting")["tick"] == 32


def test_a_driver_who_comes_to_a_race_that_all_have_left_gets_a_new_one(serve):
    server = serve()
    enter(server, room="r", role="spectator", create={"scene": SPRINT})
    first, welcome, _ = enter(server, room="r")
    first.send(type="ready")
    first.until("snapshot", lambda each: phase(each) == "running")
    first.send(type="leave")
    first.until("bye")
    _, again, snapshot = enter(server, room="r")
    assert again["run"] != welcome["run"] and phase(snapshot) == "waiting"


def test_bots_alone_do_not_wait_and_a_director_restarts_them(serve):
    create = {"scene": SPRINT, "seats": 2, "bots": 2, "lobbySeconds": 600}
    director, welcome, _ = enter(serve(), role="director", create=create)
    assert [each["bot"] for each in director.until("results")["results"]] == [True, True]
    director.send(type="rematch")
    assert director.until("welcome")["run"] != welcome["run"]


def test_results_are_the_same_on_the_wire_over_http_and_in_a_list(serve):
    server = serve()
    race = {"distance": 2, "countdownSeconds": 0, "graceSeconds": 0.1}
    beside = CAR | {"components": {"CarDrive": {}, "MeshPrimitive": {"position": [9, 0, 0]}}}
    scene = {"Car": CAR, "Rival": beside, "Race": {"components": {"Race": race}}}
    create = {"scene": scene, "bots": 1, "lobbySeconds": 0}
    idler, welcome, _ = enter(server, name="Ada", create=create)
    results = idler.until("results")["results"]
    assert [(each["bot"], each["finished"], each["laps"]) for each in results] == [
        (True, True, 1),
        (False, False, 0),
    ]
    assert fetch(server, f"/runs/{welcome['run']}/results").json["results"] == results
    [listed] = camber_json("replay", "list", server.db, "--run", welcome["run"])
    assert listed["results"] == results


def test_stored_results_have_the_laps_and_times_of_the_standings():
    race = camber_json("run", "circuit", "--bots", 2, "--laps", 2, "--db", "runs.db")["race"]
    [run] = camber_json("replay", "list", "runs.db")
    assert [(r["car"], r["laps"], r["bestLapSeconds"], r["seconds"]) for r in run["results"]] == [
        (each["id"], 2, each["bestLapSeconds"], each["finishSeconds"]) for each in race["standings"]
    ]


def finish_and_leave(server, **join):
    """Ada wins and goes, while Bob, who is returned, stays on the grid."""
    ada, _, _ = enter(server, name="Ada", room="r", create={"scene": ENDLESS_SPRINT} | join)
    bob, _, _ = enter(server, name="Bob", room="r")
    for each in (ada, bob):
        each.send(type="ready")
    ada.send(type="input", throttle=1)
    ada.until("snapshot", lambda each: each["race"]["standings"][0]["finished"])
    ada.send(type="leave")
    ada.until("bye")
    return bob


def test_a_newcomer_gets_a_seat_that_can_still_race(serve):
    server = serve("--lobby-seconds", 600)
    bob = finish_and_leave(server, seats=3)
    cy, welcome, _ = enter(server, name="Cy", room="r")
    assert welcome["car"] == "Car#3"
    for each in (bob, cy):
        each.send(type="input", throttle=1)
    results = cy.until("results")["results"]
    assert {each["name"] for each in results if each["finished"]} == {"Ada", "Bob", "Cy"}


def test_a_result_stays_with_its_driver_when_the_seat_changes_hands(serve):
    server = serve("--lobby-seconds", 600)
    bob = finish_and_leave(server, seats=2)
    _, welcome, _ = enter(server, name="Cy", room="r")
    assert welcome["car"] == "Car"
    bob.send(type="input", throttle=1)
    results = bob.until("results")
    assert [each["name"] for each in results["results"]] == ["Ada", "Bob"]
    stored = fetch(server, f"/runs/{welcome['run']}/results").json
    assert stored["results"] == results["results"]
    assert [each["name"] for each in stored["laps"]] == ["Ada", "Bob"]


def test_results_do_not_change_with_who_comes_after_the_race(serve):
    server = serve("--lobby-seconds", 600)
    bob = finish_and_leave(server, seats=3)
    bob.send(type="input", throttle=1)
    results = bob.until("results")
    assert enter(server, name="Cy", room="r")[0].until("results") == results
