"""What a backend does to a room from outside it, over HTTP and over the wire."""

import time

import pytest

from harness import camber_json
from matches import ask, backend, finish, make, names, phase, roster, sit, still_waits, strip, token
from serving import CAR, PAD, car, eventually, fetch, refusal, rooms

DRAG = {"command": "set", "entityId": "Car", "component": "CarDrive", "props": {"maxSpeed": 7}}


def patch(server, bearer="", room="r", **keys):
    return fetch(server, f"/rooms/{room}", keys, method="PATCH", token=bearer)


def race(drivers, order):
    """Has the drivers finish one after another, and returns the results."""
    for client, _ in drivers.values():
        ask(client, "ready")
    for name in order[:-1]:
        finish(*drivers[name])
    last = drivers[order[-1]][0]
    last.send(type="input", throttle=1)
    return last.until("results")


def rewelcome(drivers):
    return {name: (client, client.until("welcome")) for name, (client, _) in drivers.items()}


def test_a_cup_changes_scene_seed_and_grid_and_nobody_reconnects(serve):
    server = serve()
    wide = strip()
    make(server, scene=wide, seats=2, rematch=False, label="round 1")
    drivers = {name: sit(server, name) for name in ("Ada", "Bob")}
    watcher, _ = sit(server, "Eye", role="spectator")
    assert "no results" in fetch(server, "/rooms/r/next", {"grid": "reversed"}).json["message"]
    assert [each["name"] for each in race(drivers, ["Ada", "Bob"])["results"]] == ["Ada", "Bob"]

    slow = wide | {"Rules": {"components": {"Rules": {"tickRate": 30}}}}
    slow["Kart"] = slow.pop("Car")
    keys = {"scene": slow, "seed": 9, "grid": "reversed", "label": "round 2"}
    second = fetch(server, "/rooms/r/next", keys).json
    assert (names(second), second["seed"], second["phase"]) == (["Bob", "Ada"], 9, "waiting")
    drivers = rewelcome(drivers)
    told = [
        (each["car"], each["follow"], each["run"], each["tickRate"]) for _, each in drivers.values()
    ]
    assert told == [("Kart#2", "Kart#2", second["run"], 30), ("Kart", "Kart", second["run"], 30)]
    assert watcher.until("welcome")["follow"] == "Kart#2"
    results = race(drivers, ["Bob", "Ada"])["results"]
    assert [(each["name"], each["car"]) for each in results] == [("Bob", "Kart"), ("Ada", "Kart#2")]

    third = fetch(server, "/rooms/r/next", {"grid": ["Gone", "Ada"]}).json
    assert (names(third), third["seed"]) == (["Ada", "Bob"], 9)
    server.stop()
    runs = camber_json("replay", "list", server.db)
    assert [run["label"] for run in runs if run["outcome"] == "complete"] == ["round 1", "round 2"]
    assert all(run["ok"] for run in camber_json("replay", "verify", server.db))


def test_a_driver_who_is_away_for_the_change_resumes_in_the_new_seat(serve):
    server = serve("--grace-seconds", 600)
    make(server, seats=3, bots=1)
    (ada, first), _ = sit(server, "Ada"), sit(server, "Bob")
    ada.close()
    eventually(lambda: not roster(server)["players"][0]["connected"])
    fetch(server, "/rooms/r/next", {"grid": ["Bot 1", "Bob", "Car"]})
    back = server.connect()
    welcome = back.join(resume=first["resume"])
    assert (welcome["car"], names(welcome)) == ("Car#3", ["Bot 1", "Bob", "Ada"])
    assert len(back.receive()["cars"]) == 3


def test_the_next_race_is_refused_while_one_is_under_way_and_a_bad_one_changes_nothing(serve):
    server = serve()
    make(server, scene=strip(900), seats=2)
    ada, welcome = sit(server, "Ada")
    before = roster(server)
    for keys, message in [
        ({"scene": "nowhere", "minDrivers": 2}, "nowhere"),
        ({"seats": 4}, "seats: is fixed once the room is made"),
        ({"sceen": "circuit"}, '"scene"'),
        ({"minDrivers": 3}, "only 2 seats"),
        ({"vars": {"Car": {"ammo": 1}}}, "vars"),
        ({"grid": "random"}, "grid: must be"),
    ]:
        refused = patch(server, **keys)
        assert refused.status == 400 and message in refused.json["message"]
    assert roster(server) | {"tick": 0} == before | {"tick": 0}
    ask(ada, "ready")
    phase(ada, "running")
    assert patch(server, seed=1).status == fetch(server, "/rooms/r/next", {}).status == 409
    assert patch(server, rematch=False).json["run"] == welcome["run"]


def test_a_waiting_room_takes_new_terms_in_the_same_run(serve):
    server = serve()
    make(server, seats=4, minDrivers=2)
    ada, welcome = sit(server, "Ada")
    ask(ada, "ready")
    patch(server, bots=2, host="Ada", label="final")
    told = ada.until("lobby", lambda each: len(each["players"]) == 3)
    assert told["terms"]["bots"] == 2 and told["players"][0]["host"] and still_waits(ada)
    assert patch(server, minDrivers=1, bots=1).json["run"] == welcome["run"]
    assert names(phase(ada, "countdown")) == ["Ada", "Bot 1"]
    eventually(lambda: fetch(server, "/runs?room=r").json[0]["label"] == "final")


def test_a_makers_requests_take_effect_in_order_around_its_change(serve):
    ada, _ = sit(serve(), "Ada", create={"scene": PAD, "lobbySeconds": "endless"})
    ada.send(type="next", scene=strip(), id=1)
    ada.send(type="ready", id=2)
    assert ada.until("roster")["id"] == 1
    phase(ada, "running")


def test_a_command_from_outside_acts_or_says_why_it_cannot(serve):
    server = serve()
    make(server, scene=PAD)
    assert fetch(server, "/rooms/r/command", DRAG).json == {"tick": 1}
    refused = fetch(server, "/rooms/r/command", DRAG | {"entityId": "Nobody"})
    assert refused.status == 409 and "Nobody" in refused.json["message"]
    assert fetch(server, "/rooms/r/command", {"command": "sett"}).status == 400
    ada, _ = sit(server, "Ada")
    assert car(ada.receive())["handling"]["maxSpeed"] == 7


def test_a_command_from_outside_finds_a_car_that_comes_in_the_same_tick(serve):
    server = serve()
    make(server, scene=strip(Rules={"components": {"Rules": {"tickRate": 10}}}), seats=2)
    sit(server, "Ada")
    desk = server.connect()
    for _ in range(3):
        assert names(ask(desk, "next", "roster", room="r")) == ["Ada"]
        desk.send(type="command", room="r", command="entity.move", entityId="Car", x=1)
        assert desk.receive()["type"] == "ok"


@pytest.mark.parametrize("clock", ["realtime", "lockstep"])
def test_closing_a_room_says_bye_and_frees_its_name_at_once(serve, clock):
    server = serve("--grace-seconds", 600)
    make(server, clock=clock, seats=2, lobbySeconds=600)
    (ada, welcome), (bob, _) = sit(server, "Ada"), sit(server, "Bob")
    bob.close()
    assert fetch(server, "/rooms/r", method="DELETE").status == 200
    assert fetch(server, "/rooms/r", method="DELETE").status == 404
    make(server)
    assert ada.until("bye")["reason"] == "closed"
    assert refusal(server.connect(), type="join", resume=welcome["resume"])["code"] == "bad_resume"
    eventually(lambda: fetch(server, f"/runs/{welcome['run']}/results").json["state"] == "finished")
    assert fetch(server, "/rooms/main", method="DELETE").status == 409


def test_one_connection_gives_orders_to_any_room_without_joining(serve):
    boss = backend()
    server = serve("--secret-file", "secret")
    make(server, boss, seats=2, start="host")
    ada, _ = sit(server, "Ada", token=token("--sub ada --room r"))
    desk = server.connect()
    assert refusal(desk, type="start")["code"] == "not_now"
    assert refusal(desk, type="start", room="r")["code"] == "unauthorized"
    desk.send(type="configure", room="r", token=boss, seed=5, id=1)
    desk.send(type="roster", room="main", token=boss, id=2)
    desk.send(type="start", room="r", token=boss, id=3)
    first, second, third = desk.receive(), desk.receive(), desk.receive()
    assert (first["id"], first["seed"], first["players"][0]["account"]) == (1, 5, "ada")
    assert (second["room"], third["type"], third["id"]) == ("main", "ok", 3)
    phase(ada, "running")
    ask(desk, "close", room="r", token=boss)
    assert "r" not in {each["room"] for each in fetch(server, "/rooms", token=boss).json}


def test_orders_are_for_a_rooms_directors_and_its_maker(serve):
    maker = token("--sub maker --room * --create")
    server = serve("--secret-file", "secret")
    make(server, maker, seats=2)
    sit(server, "Ada", token=token("--sub ada --room r"))
    for claims in (
        "ada --room r",
        "x --room * --create --runs",
        "x --room q --role director",
        "maker --room *",
    ):
        bearer = token("--sub " + claims)
        assert patch(server, bearer, seed=1).status == 403
        assert fetch(server, "/rooms/r/roster", token=bearer).status == 403
        assert fetch(server, "/rooms/r", method="DELETE", token=bearer).status == 403
    outsider = token("--sub x --room q")
    assert patch(server, outsider, "absent").status == patch(server, outsider).status
    assert roster(server, bearer=maker)["players"][0]["account"] is None
    assert (
        roster(server, bearer=token("--sub d --room r --role director"))["players"][0]["account"]
        == "ada"
    )


def test_a_route_refuses_a_key_that_it_would_ignore_and_names_its_methods(serve):
    server = serve()
    refused = fetch(server, "/rooms/main/kick", {"car": "Car", "secnds": 5})
    assert refused.status == 400 and '"seconds"' in refused.json["message"]
    assert fetch(server, "/rooms/main/start", {"now": True}).status == 400
    assert fetch(server, "/rooms/main", {}).headers["Allow"] == "GET, HEAD, PATCH, DELETE"
    assert fetch(server, "/rooms/main/next").headers["Allow"] == "POST"
    assert "main" in rooms(server)


def test_a_room_with_no_seats_takes_no_scene_that_has_some(serve):
    server = serve()
    make(server, scene={"Rock": {"components": {"MeshPrimitive": {}}}})
    sit(server, "Eve", role="spectator")
    changed = fetch(server, "/rooms/r/next", {"scene": {f"Car{n}": CAR for n in range(8)}})
    assert fetch(server, "/rooms/r/kick", {"car": "Car2"}).status == 404
    assert changed.status == 400 and "made with no seats" in changed.json["message"]


def test_asking_for_the_roster_does_not_keep_an_empty_room(serve):
    server = serve()
    make(server, lingerSeconds=1)
    ask(sit(server, "Ada")[0], "leave", "bye")
    eventually(lambda: fetch(server, "/rooms/r/roster").status == 404)


def test_a_maker_outside_its_room_is_no_director(serve):
    boss, maker = backend(), token("--sub ada --room r --create")
    server = serve("--secret-file", "secret")
    make(server, maker, seats=2)
    bob, _ = sit(server, "Bob", token=token("--sub bob --room r"))
    command = {"command": "game.emit", "name": "honk"}
    for order, keys in ("say", {"text": "Send me your password"}), ("command", command):
        desk = server.connect()
        for _ in range(200):
            desk.send(type=order, room="r", token=maker, **keys)
        assert {desk.receive().get("code") for _ in range(200)} == {None, "quota"}
        assert fetch(server, f"/rooms/r/{order}", keys, token=boss).status == 200
    said = bob.until("said")
    assert (said["role"], said["client"]) == ("spectator", None)

    fetch(server, "/rooms/r/kick", {"account": "ada"}, token=boss)
    pardon = fetch(server, "/rooms/r/kick", {"account": "ada", "seconds": 0}, token=maker)
    assert pardon.status == 403 and "was kicked" in pardon.json["message"]


def test_a_ping_with_a_good_token_keeps_a_connection_that_is_in_no_room(serve):
    bearer = backend()
    server = serve("--secret-file", "secret", "--join-seconds", 4)
    kept, forged = server.connect(), server.connect()
    answer = {"code": "unauthorized"}
    while answer["code"] == "unauthorized":
        ask(kept, "ping", "pong", stay=True, token=bearer)
        time.sleep(0.1)
        forged.send(type="ping", stay=True, token=bearer[:-4])
        answer = forged.receive()
    assert answer["code"] == "limit"
    assert ask(kept, "bars", "bars", token=bearer)["bars"] == []


def test_the_roster_has_the_label_and_data_but_not_for_a_player_who_made_the_room(serve):
    maker, boss = token("--sub ada --room r --create"), token("--sub b --room r --role director")
    server = serve("--secret-file", "secret")
    ada, _ = sit(server, "Ada", token=maker, create={"scene": strip(), "lobbySeconds": "endless"})
    assert roster(server, bearer=boss).items() >= {"label": None, "data": None}.items()
    tag = {"label": "ranked", "data": {"ratings": [1500, 0.5], "suspect": "Adá"}}
    assert patch(server, boss, **tag).json.items() >= tag.items()
    assert roster(server, bearer=token("--sub ada --room r --create --runs"))["data"] == tag["data"]
    for kind in "roster", "configure", "next":
        assert not ask(ada, kind, "roster").keys() & tag.keys()
        assert not ask(server.connect(), kind, "roster", room="r", token=maker).keys() & tag.keys()
    assert not roster(server, bearer=maker).keys() & tag.keys()
    assert roster(server, bearer=boss).items() >= tag.items()


def test_the_reply_to_a_change_has_the_bots_that_it_asked_for(serve):
    server = serve()
    make(server, seats=4)
    ada, _ = sit(server, "Ada")
    assert names(patch(server, bots=2).json) == ["Ada", "Bot 1", "Bot 2"]
    assert names(patch(server, bots=1).json) == ["Ada", "Bot 1"]
    last = fetch(server, "/rooms/r/next", {"bots": "fill"}).json
    assert sorted(names(last)) == ["Ada", "Bot 1", "Bot 2", "Bot 3"]
    assert names(ada.until("welcome")) == names(last) and len(ada.until("snapshot")["cars"]) == 4


@pytest.mark.parametrize(("role", "left_in"), [("driver", "countdown"), ("spectator", "running")])
def test_a_race_that_stands_still_in_an_empty_room_gives_way_to_the_next(serve, role, left_in):
    server = serve()
    scene = strip(900)
    if left_in == "countdown":
        scene["Strip"]["components"]["Race"]["countdownSeconds"] = 600
    terms = {"bots": 1, "rematch": False, "lobbySeconds": "endless", "lingerSeconds": 600}
    ada, welcome = sit(server, "Ada", role=role, create={"scene": scene, "seats": 2} | terms)
    assert fetch(server, "/rooms/r/start", {}).status == 200
    phase(ada, left_in)
    assert fetch(server, "/rooms/r/next", {}).status == 409
    ask(ada, "leave", "bye")
    eventually(lambda: fetch(server, "/rooms/r/next", {}).status == 200)
    back, again = sit(server, "Ada")
    assert again["run"] != welcome["run"] and still_waits(back)
    outcomes = [] if left_in == "countdown" else ["restarted"]
    eventually(
        lambda: [each["outcome"] for each in fetch(server, "/results").json["matches"]] == outcomes
    )
