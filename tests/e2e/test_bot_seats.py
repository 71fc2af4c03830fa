"""Bots that fill seats, give way to people, and take cars over."""

from harness import camber_json
from matches import ask, backend, make, names, phase, roster, sit, strip, token
from serving import CAR, car, eventually, fetch, refusal

TRUCK = {"tags": ["class"], "components": {"CarDrive": {"maxSpeed": 20}}}


def standing(snapshot, name):
    return next(each for each in snapshot["race"]["standings"] if each["id"] == name)


def test_bots_fill_the_seats_that_people_do_not_want(serve):
    server = serve()
    keys = {"bots": "fill", "botNames": ["Alpha", "Beta"], "botClasses": ["Truck"]}
    make(server, scene=strip(Truck=TRUCK), seats=4, minDrivers=2, **keys)
    ada, welcome = sit(server, "Ada")
    assert names(welcome) == ["Ada", "Alpha", "Beta", "Bot 3"]
    assert [each.get("class") for each in ada.receive()["cars"]] == [
        None,
        "Truck",
        "Truck",
        "Truck",
    ]
    bob, welcome = sit(server, "Bob")
    assert names(welcome) == ["Ada", "Bob", "Beta", "Bot 3"]
    assert "class" not in car(bob.receive(), welcome["car"])
    sit(server, "Cy"), sit(server, "Dee")
    assert refusal(server.connect(), type="join", room="r")["code"] == "room_full"
    ask(bob, "leave", "bye")
    ada.until("lobby", lambda each: names(each) == ["Ada", "Alpha", "Cy", "Dee"])


def test_a_kicked_bot_leaves_its_seat_free_for_good(serve):
    server = serve()
    make(server, seats=3, bots=2)
    ada, _ = sit(server, "Ada")
    assert fetch(server, "/rooms/r/kick", {"car": "Car#2"}).status == 200
    assert names(fetch(server, "/rooms/r/next", {}).json) == ["Ada", "Bot 2"]
    assert names(ada.until("welcome")) == ["Ada", "Bot 2"]


def test_without_handover_a_latecomer_starts_from_the_grid_in_the_last_bots_seat(serve):
    server = serve()
    make(server, scene=strip(900), seats=2, bots="fill", lobbySeconds=0)
    ada, _ = sit(server, "Ada")
    ada.until("snapshot", lambda each: standing(each, "Car#2")["distance"] > 10)
    bob, welcome = sit(server, "Bob")
    assert welcome["car"] == "Car#2" and standing(bob.receive(), "Car#2")["distance"] < 1
    ask(bob, "leave", "bye")
    ada.until("snapshot", lambda each: not car(each, "Car#2"))


def test_a_car_keeps_its_progress_from_bot_to_person_and_back(serve):
    boss = backend()
    server = serve("--secret-file", "secret")
    make(server, boss, scene=strip(900), seats=2, bots="fill", handover=True, lobbySeconds=0)
    ada, first = sit(server, "Ada", token=token("--sub ada --room r"))
    ticket = token("--sub bob --room r")
    before = ada.until("snapshot", lambda each: standing(each, "Car#2")["distance"] > 5)
    bob, welcome = sit(server, "Bob", token=ticket)
    taken = standing(bob.receive(), welcome["car"])["distance"]
    assert welcome["car"] == "Car#2" and taken >= standing(before, "Car#2")["distance"]

    ask(bob, "leave", "bye")
    assert ada.until("lobby", lambda each: names(each) == ["Ada", "Bob"])
    assert ada.until("lobby", lambda each: names(each) == ["Ada", "Bot 1"])
    events = []
    ada.until(
        "snapshot",
        lambda each: (
            events.extend(each["events"]) or standing(each, "Car#2")["distance"] > taken + 20
        ),
    )
    assert not [each for each in events if each["type"].startswith("seat.")]

    ask(ada, "leave", "bye")
    eventually(
        lambda: (
            fetch(server, f"/runs/{first['run']}/results", token=boss).json["outcome"] != "racing"
        )
    )
    rows = fetch(server, f"/runs/{first['run']}/results", token=boss).json["results"]
    drove = [(each["name"], each["ending"], each.get("tookOver", {}).get("from")) for each in rows]
    assert ("Bob", "left", "Bot 1") in drove and ("Bot 1", "unfinished", "Bob") in drove
    server.stop()
    assert all(run["ok"] for run in camber_json("replay", "verify", server.db))


def test_a_stand_in_bot_is_gone_by_the_next_lobby_and_a_token_gets_no_class_through_one(serve):
    boss = backend()
    server = serve("--secret-file", "secret")
    scene = strip(900, Truck=TRUCK, Car=CAR)
    make(server, boss, scene=scene, seats=2, handover=True, minDrivers=2, lobbySeconds=0)
    ada, _ = sit(server, "Ada", token=token("--sub ada --room r"))
    bob, _ = sit(server, "Bob", token=token("--sub bob --room r --class Truck"))
    phase(ada, "running")
    ask(bob, "leave", "bye")
    ada.until("lobby", lambda each: names(each) == ["Ada", "Bot 1"])
    plain = token("--sub cy --room r --classes []")
    assert refusal(server.connect(), type="join", room="r", token=plain)["code"] == "room_full"
    ask(ada, "restart")
    assert names(ada.until("welcome")) == names(roster(server, bearer=boss)) == ["Ada"]


def test_leaving_and_coming_straight_back_wins_nobody_a_better_car(serve):
    boss, ticket = backend(), token("--sub ada --room r")
    server = serve("--secret-file", "secret")
    make(server, boss, scene=strip(900), seats=3, bots=1, handover=True, lobbySeconds=0)
    sit(server, "Bob", token=token("--sub bob --room r"))
    ada, first = sit(server, "Ada", token=ticket)
    ada.until("snapshot", lambda each: standing(each, "Car#3")["distance"] > 5)
    for _ in range(10):
        ask(ada, "leave", "bye")
        ada, welcome = sit(server, "Ada", token=ticket)
        assert welcome["car"] == first["car"]


def test_a_score_goes_with_the_car_and_who_leaves_keeps_all_that_they_had(serve):
    server = serve()
    script = 'on("tick", () => { if (race.phase === "running") entity("Car").vars.coins += 1; });'
    game = {"source": script, "score": "coins"}
    purse = {"components": CAR["components"] | {"Vars": {"coins": 0}}}
    scene = strip(900, Car=CAR | purse, Match={"components": {"Game": game}})
    make(server, scene=scene, seats=2, handover=True, minDrivers=2, lobbySeconds=0)
    (ada, welcome), (bob, _) = sit(server, "Ada"), sit(server, "Bob")
    ada.until("snapshot", lambda each: standing(each, "Car").get("score", 0) > 20)
    ask(ada, "leave", "bye")
    bob.until("lobby", lambda each: names(each) == ["Bot 1", "Bob"])
    ask(bob, "leave", "bye")
    results = f"/runs/{welcome['run']}/results"
    eventually(lambda: fetch(server, results).json["outcome"] == "abandoned")
    rows = {each["name"]: each for each in fetch(server, results).json["results"]}
    ticks_driven = round(rows["Bot 1"]["tookOver"]["seconds"] * 60)
    assert rows["Ada"]["score"] == ticks_driven + 1  # with that of the green light
    assert rows["Bot 1"]["score"] > rows["Ada"]["score"]
