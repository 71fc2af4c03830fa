"""A room's terms: when its race starts, its host, rematches, restarts, and how long it lingers."""

import pytest

from harness import camber_json
from matches import ask, make, names, phase, roster, sit, still_waits, strip
from serving import PAD, enter, eventually, fetch, refusal, rooms


def test_a_race_waits_for_min_drivers_and_only_then_for_its_time(serve):
    server = serve()
    make(server, seats=4, minDrivers=2, lobbySeconds=0.1)
    ada, welcome = sit(server, "Ada")
    assert welcome["terms"]["minDrivers"] == 2
    ask(ada, "ready")
    assert still_waits(ada) and roster(server)["startsIn"] is None
    sit(server, "Bob")
    assert names(phase(ada, "countdown")) == ["Ada", "Bob"]


def test_a_wait_begins_again_when_the_drivers_fall_short(serve):
    server = serve()
    make(server, seats=3, minDrivers=2, lobbySeconds=600)
    ada, _ = sit(server, "Ada")
    bob, _ = sit(server, "Bob")
    ada.until("lobby", lambda each: each["startsIn"])
    ask(bob, "leave", "bye")
    assert ada.until("lobby", lambda each: names(each) == ["Ada"])["startsIn"] is None


def test_an_endless_lobby_starts_only_when_all_are_ready(serve):
    server = serve("--lobby-seconds", 0)
    make(server, seats=2)
    (ada, _), (bob, _) = sit(server, "Ada"), sit(server, "Bob")
    ask(ada, "ready")
    assert still_waits(ada)
    ask(bob, "ready")
    phase(ada, "running")


def test_a_full_start_waits_for_every_seat_that_is_not_a_bots(serve):
    server = serve()
    make(server, seats=3, bots=1, start="full")
    ada, _ = sit(server, "Ada")
    ask(ada, "ready")
    assert still_waits(ada)
    ask(sit(server, "Bob")[0], "ready")
    phase(ada, "running")


def test_the_maker_is_the_host_and_the_next_oldest_driver_after_it(serve):
    server = serve("--lobby-seconds", 0)
    ada, _ = sit(
        server, "Ada", create={"scene": strip(), "seats": 4, "start": "host", "minDrivers": 2}
    )
    (bob, _), (cy, welcome) = sit(server, "Bob"), sit(server, "Cy")
    assert [each.get("host") for each in welcome["players"]] == [True, None, None]
    for each in ada, bob, cy:
        ask(each, "ready")
    assert still_waits(bob)
    assert refusal(bob, type="start")["code"] == "forbidden"

    ask(ada, "leave", "bye")
    ask(cy, "leave", "bye")
    assert "needs 2 drivers" in refusal(bob, type="start")["message"]
    dee, _ = sit(server, "Dee")
    assert refusal(dee, type="start")["code"] == "forbidden"
    ask(bob, "start")
    phase(dee, "running")
    assert refusal(bob, type="start")["code"] == "not_now"


def test_a_backends_room_has_no_host_and_the_backend_may_start_it_short(serve):
    server = serve()
    make(server, seats=4, start="host", minDrivers=3)
    assert fetch(server, "/rooms/r/start", {}).json["message"] == "start: nobody has a seat"
    ada, _ = sit(server, "Ada")
    assert refusal(ada, type="start")["code"] == "forbidden"
    assert fetch(server, "/rooms/r/start", {}).status == 200
    phase(ada, "running")


def test_with_rematches_off_neither_a_vote_nor_a_newcomer_begins_another_race(serve):
    server = serve()
    make(server, seats=2, rematch=False, lobbySeconds=0)
    ada, welcome = sit(server, "Ada")
    ada.send(type="input", throttle=1)
    ada.until("results")
    assert (
        refusal(ada, type="rematch")["code"] == refusal(ada, type="restart")["code"] == "forbidden"
    )
    bob, _ = sit(server, "Bob")
    assert bob.until("results")["run"] == welcome["run"]
    ask(ada, "leave", "bye")
    tick = ask(bob, "ping", "pong")["tick"]
    bob.until("snapshot", lambda each: each["tick"] > tick + 20)
    assert rooms(server)["r"]["run"] == welcome["run"]


def test_a_driver_alone_restarts_with_no_lobby_and_one_in_company_cannot(serve):
    server = serve()
    make(server, scene=strip(500), seats=3, bots=1)
    ada, first = sit(server, "Ada")
    assert refusal(ada, type="restart")["code"] == "not_now"
    ask(ada, "ready")
    phase(ada, "running")
    ask(ada, "restart")
    second = ada.until("welcome")
    assert (second["runNumber"], second["car"]) == (2, first["car"])
    phase(ada, "running")
    assert fetch(server, f"/runs/{first['run']}/results").json["outcome"] == "restarted"
    sit(server, "Bob")
    assert "alone" in refusal(ada, type="restart")["message"]
    server.stop()
    assert all(run["ok"] for run in camber_json("replay", "verify", server.db))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"seats": 3, "bots": 2, "minDrivers": 2},
            "minDrivers: is 2, but only 1 seats are for people",
        ),
        ({"lobbySeconds": "never"}, 'lobbySeconds: must be a number or "endless", got "never"'),
        ({"bots": "all"}, 'bots: must be a number or "fill", got "all"'),
        ({"start": "backend"}, "start: "),
        ({"host": 7}, "host: must be an account, true or false"),
        ({"botNames": ["a\nb"]}, "botNames[0]: "),
        ({"clock": "lockstep", "bots": "fill"}, "bots: is for a realtime room"),
        ({"minDriver": 2}, "minDrivers"),
    ],
)
def test_terms_that_cannot_hold_are_refused_by_name(serve, keys, message):
    refused = fetch(serve(), "/rooms", {"scene": strip()} | keys)
    assert refused.status == 400 and message in refused.json["message"]


def test_an_empty_room_is_still_found_and_rests_meanwhile(serve):
    server = serve("--linger-seconds", 600)
    ada, first = sit(server, "Ada", create={"scene": PAD, "seed": 7, "bots": 1})
    ask(ada, "leave", "bye")

    def rests():
        tick = rooms(server)["r"]["tick"]
        clock, _, snapshot = enter(server, role="spectator")
        clock.until("snapshot", lambda each: each["tick"] > snapshot["tick"] + 10)
        return rooms(server)["r"]["tick"] == tick

    eventually(rests)
    eventually(lambda: fetch(server, "/runs?room=r").json[0]["ticks"] == rooms(server)["r"]["tick"])
    assert sit(server, "Bob")[1]["run"] == first["run"]


def test_a_lingering_room_gives_its_name_and_its_place_to_a_new_one(serve):
    server = serve("--linger-seconds", 600, "--max-rooms", 2)
    ask(sit(server, "Ada", create={"scene": PAD, "seed": 1})[0], "leave", "bye")
    stranger = server.connect()
    assert refusal(stranger, type="join", room="r", create={"scene": "x"})["code"] == "invalid"
    bob, welcome = sit(server, "Bob", create={"scene": PAD, "seed": 2})
    assert welcome["seed"] == 2
    ask(bob, "command", command="set", entityId="Car", component="CarDrive", props={"drag": 1})
    ask(bob, "leave", "bye")
    make(server, room="other")
    assert list(rooms(server)) == ["main", "other"]
    assert fetch(server, "/rooms", {"scene": PAD}).status == 503
    eventually(lambda: {run["state"] for run in fetch(server, "/runs?room=r").json} == {"finished"})
