"""Quick match."""

import json
from collections import Counter
from pathlib import Path

import pytest

from harness import camber
from matches import ask, backend, names, phase, roster, strip, token
from serving import eventually, fetch, refusal, rooms


def put(server, name="quick", bearer="", **keys):
    body = {"scene": strip(), "seats": 4, "lobbySeconds": "endless"} | keys
    return fetch(server, f"/queues/{name}", body, method="PUT", token=bearer)


def seek(server, name, **fields):
    client = server.connect()
    return client, client.join(**{"match": "quick", "name": name, "rate": 2} | fields)


@pytest.mark.parametrize(
    ("crowd", "bots", "sizes"), [(100, 0, {4: 25}), (23, "fill", {4: 5, 3: 1}), (9, 1, {3: 3})]
)
def test_a_crowd_that_comes_at_once_fills_rooms(serve, crowd, bots, sizes):
    server = serve("--threads", 3, "--max-load", 1)
    assert put(server, bots=bots).status == 200
    clients = [server.connect() for _ in range(crowd)]
    for client in clients:
        client.send(type="join", match="quick", rate=1)
    seats = {
        (each["room"], each["car"]) for each in (client.until("welcome") for client in clients)
    }
    assert len(seats) == crowd
    assert Counter(Counter(room for room, _ in seats).values()) == sizes
    assert {each.get("match") for each in rooms(server).values()} == {None, "quick"}


def test_a_room_takes_people_until_its_race_begins_and_a_queue_keeps_to_its_own(serve):
    server = serve()
    put(server, seats=2, scene=strip(900), label="ranked")
    put(server, "other")
    ada, first = seek(server, "Ada")
    assert first["terms"]["start"] == "full"
    assert seek(server, "Zed", match="other")[1]["room"] != first["room"]
    assert [each["waiting"] for each in fetch(server, "/queues").json["queues"]] == [1, 1]
    bob, second = seek(server, "Bob")
    ask(ada, "ready"), ask(bob, "ready")
    phase(ada, "running")
    ask(bob, "leave", "bye")
    assert first["room"] == second["room"] != seek(server, "Cy")[1]["room"]
    eventually(
        lambda: (
            [run["label"] for run in fetch(server, f"/runs?room={first['room']}").json]
            == ["ranked"]
        )
    )


def test_two_who_are_left_alone_are_brought_together(serve):
    server = serve()
    put(server, seats=2, minDrivers=2)
    (ada, first), (bob, _), (cy, third) = (seek(server, name) for name in ("Ada", "Bob", "Cy"))
    assert third["room"] != first["room"]
    ask(cy, "ready")
    ask(bob, "leave", "bye")
    moved = cy.until("welcome")
    assert (moved["room"], names(moved)) == (first["room"], ["Ada", "Cy"])
    ask(ada, "ready")
    phase(cy, "running")
    cy.close()
    assert server.connect().join(resume=moved["resume"])["room"] == first["room"]


def test_a_token_for_a_queue_opens_its_rooms_and_no_others(serve):
    boss, ticket = backend(), token("--sub ada --match quick")
    server = serve("--secret-file", "secret")
    assert put(server, bearer=token("--sub x --room * --create --runs")).status == 403
    put(server, bearer=boss), put(server, "other", boss)
    for keys in {"match": "other"}, {"room": "main"}, {"room": "absent"}:
        assert refusal(server.connect(), type="join", token=ticket, **keys)["code"] == "forbidden"
    ada, welcome = seek(server, "Ada", token=ticket)
    assert fetch(server, f"/rooms/{welcome['room']}/track.glb", token=ticket).status == 200
    assert refusal(ada, type="next")["code"] == "forbidden"
    ada.close()
    assert seek(server, "Ada", token=ticket, resume=welcome["resume"])[1]["room"] == welcome["room"]

    fetch(server, f"/rooms/{welcome['room']}/kick", {"account": "ada"}, token=boss)
    seek(server, "Bob", token=token("--sub bob --room *"), room=welcome["room"], match=None)
    elsewhere = seek(server, "Ada", token=ticket)[1]["room"]
    assert elsewhere != welcome["room"] and names(roster(server, elsewhere, boss)) == ["Ada"]


def test_queues_are_set_listed_and_removed_over_the_wire(serve):
    server = serve()
    desk = server.connect()
    create = {"scene": "circuit", "seats": 2}
    assert ask(desk, "queue.set", "queues", match="quick", create=create)["queues"] == [
        {"match": "quick", "waiting": 0, "create": create}
    ]
    ada, _ = seek(server, "Ada")
    assert refusal(ada, type="queues")["code"] == "not_now"
    assert ask(desk, "queue.remove", "queues", match="quick")["queues"] == []
    assert refusal(desk, type="join", match="quick")["code"] == "not_found"
    assert refusal(desk, type="join", match="quick", room="main")["code"] == "invalid"
    ask(ada, "ready")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scene": "nowhere"}, "nowhere"),
        ({"seets": 2}, '"seats"'),
        ({"clock": "lockstep"}, "realtime"),
        ({"seats": 2, "bots": 2}, "one for a person"),
    ],
)
def test_a_template_that_would_make_no_room_is_refused_when_it_is_given(serve, keys, message):
    server = serve()
    refused = put(server, **keys)
    assert refused.status == 400 and message in refused.json["message"]
    assert fetch(server, "/queues").json == {"queues": []}
    Path("queues.json").write_text(json.dumps({"quick": keys}))
    said = camber("serve", "--queues", "queues.json", "--listen", "127.0.0.1:0", status=2).stderr
    assert "queues.json: quick: " in said and message in said


def test_the_servers_settings_define_queues_as_an_editor_saves_them(serve):
    text = '{\r\n  // for everyone\r\n  "quick": {"scene": "circuit", "seed": "random",},\r\n}'
    Path("queues.json").write_bytes(text.encode("utf-8-sig"))
    assert seek(serve("--queues", "queues.json"), "Ada")[1]["seats"] == 8


def test_one_account_cannot_take_all_the_rooms_of_a_server(serve):
    boss, ticket = backend(), token("--sub ada --match quick")
    server = serve("--secret-file", "secret", "--max-rooms", 12, "--max-load", 1)
    put(server, bearer=boss, seats=1)
    clients = [server.connect() for _ in range(20)]
    for client in clients:
        client.send(type="join", match="quick", token=ticket, rate=1)
    answers = [(client, client.receive()) for client in clients]
    seated = [(client, each) for client, each in answers if each["type"] == "welcome"]
    assert len(seated) == 8
    assert {each.get("code") for _, each in answers} <= {None, "quota", "limit"}
    eventually(lambda: len(fetch(server, "/rooms", token=boss).json) == 9)
    assert refusal(server.connect(), type="join", match="quick", token=ticket)["code"] == "quota"
    seek(server, "Bob", token=token("--sub bob --match quick"))

    (leaver, _), (_, kicked), (_, closed), (dropped, kept) = seated[:4]
    ask(leaver, "leave", "bye")
    fetch(server, f"/rooms/{kicked['room']}/kick", {"account": "ada"}, token=boss)
    fetch(server, f"/rooms/{closed['room']}", method="DELETE", token=boss)
    dropped.close()
    server.connect().join(resume=kept["resume"], token=ticket)

    def comes_in():
        client = server.connect()
        client.send(type="join", match="quick", token=ticket, rate=1)
        return client.receive()["type"] == "welcome"

    for _ in range(3):
        eventually(comes_in)
    assert not comes_in()


def test_a_token_for_a_queue_cannot_tell_a_private_room_from_none(serve):
    boss, ticket = backend(), token("--sub ada --match quick")
    server = serve("--secret-file", "secret")

    def answers():
        guesses = {"room": "secret"}, {"resume": "0" * 32 + ".secret"}
        return [refusal(server.connect(), type="join", token=ticket, **each) for each in guesses]

    before = answers()
    assert fetch(server, "/rooms", {"room": "secret"}, token=boss).status == 201
    assert answers() == before


@pytest.mark.parametrize("change", ["removed", "replaced"])
def test_a_driver_who_is_moved_keeps_a_seat_though_the_queue_has_changed(serve, change):
    server = serve()
    put(server, seats=2, minDrivers=2)
    (_, first), (bob, _) = seek(server, "Ada"), seek(server, "Bob")
    if change == "replaced":
        truck = {"tags": ["class"], "components": {"CarDrive": {}}}
        put(server, seats=2, minDrivers=2, scene=strip(Truck=truck))
    cy, _ = seek(server, "Cy", **{"class": "Truck"} if change == "replaced" else {})
    if change == "removed":
        fetch(server, "/queues/quick", method="DELETE")
    ask(bob, "leave", "bye")
    assert cy.until("welcome")["room"] == first["room"]
