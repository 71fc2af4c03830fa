"""What players bring to a room, what they say there, and how they are removed from it."""

import json
import os
import signal
import socket
import struct

import pytest

from harness import camber, camber_json
from matches import ask, backend, make, names, roster, sit, strip, token
from serving import SPRINT, enter, eventually, fetch, refusal
from test_access import SECRET, mint

CLASSES = {
    name: {"tags": ["class"], "components": {"CarDrive": {}}}
    for name in ("Kart", "Truck", "Rocket")
}


@pytest.fixture
def guarded(serve):
    boss = backend()
    server = serve("--secret-file", "secret")
    make(server, boss, scene=strip(**CLASSES), seats=4)
    return server, boss


def player(server, account, claims="", **fields):
    return sit(server, account.title(), token=token(f"--sub {account} --room * {claims}"), **fields)


def test_a_tokens_name_and_data_reach_everyone_and_the_client_cannot_change_them(guarded):
    server, _ = guarded
    skin = {"skin": "gold", "x": 3, "stickers": [1, 2.5]}
    ticket = token("--sub ada --room r --name Ada", "--data", json.dumps(skin))
    assert (
        refusal(server.connect(), type="join", room="r", token=ticket, data={})["code"]
        == "forbidden"
    )
    ada, welcome = sit(server, "host", token=ticket)
    ada.close()
    _, late = player(server, "bob")
    _, resumed = sit(server, "host", token=ticket)
    for told in welcome, late, resumed:
        assert (names(told)[0], told["players"][0]["data"]) == ("Ada", skin)
    assert type(late["players"][0]["data"]["x"]) is int and "data" not in late["players"][1]


def test_a_token_bounds_the_classes_that_its_bearer_picks(guarded):
    server, _ = guarded
    ada, welcome = player(server, "ada", '--class Kart --classes ["Truck","Boat"]')
    assert (welcome["classes"], welcome["players"][0]["class"]) == (["Kart", "Truck"], "Kart")
    ask(ada, "choose", **{"class": "Truck"})
    assert refusal(ada, {"type": "choose", "class": "Rocket"})["code"] == "forbidden"
    assert refusal(ada, type="choose")["code"] == "forbidden"
    join = {"type": "join", "room": "r", "token": token('--sub bob --room r --classes ["Kart"]')}
    assert refusal(server.connect(), join | {"class": "Rocket"})["code"] == "forbidden"
    assert refusal(server.connect(), join | {"classes": ["Rocket"]})["code"] == "forbidden"


def test_a_tokens_class_outlasts_a_race_on_a_scene_that_lacks_it(guarded):
    server, boss = guarded
    player(server, "ada", "--class Truck")
    for scene, wanted in (strip(), None), (strip(**CLASSES), "Truck"):
        told = fetch(server, "/rooms/r/next", {"scene": scene}, token=boss).json
        assert told["players"][0].get("class") == wanted


def test_without_a_secret_the_join_gives_them_within_the_same_bounds(serve):
    server = serve()
    make(server, scene=strip(**CLASSES))
    for keys, message in [
        ({"data": {"skin": "x" * 600}}, "data: may take 512 bytes"),
        ({"data": "gold"}, "data: must be a map"),
        ({"classes": [1]}, "classes[0]: must be the id of a class"),
    ]:
        assert message in refusal(server.connect(), type="join", room="r", **keys)["message"]
    _, welcome = sit(server, "Ada", data={"skin": "gold"}, classes=["Kart"])
    assert (welcome["classes"], welcome["players"][0]["data"]) == (["Kart"], {"skin": "gold"})
    backend()
    big = json.dumps({"skin": "x" * 600})
    assert (
        "may take 512"
        in camber("token", "--secret-file", "secret", "--sub", "a", "--data", big, status=2).stderr
    )


def test_a_message_reaches_the_room_as_text_and_leaves_no_trace_in_the_run(guarded):
    server, boss = guarded
    (ada, welcome), (bob, _) = player(server, "ada"), player(server, "bob")
    director, _ = sit(server, "D", role="director", token=boss)
    ada.send(type="say", text="<b>gg</b>\x1b[2J 👩‍👩‍👧", kind="emote")
    heard = [each.until("said") for each in (ada, bob, director)]
    assert {(each["text"], each["kind"], each["car"], each["name"]) for each in heard} == {
        ("<b>gg</b>?[2J 👩‍👩‍👧", "emote", "Car", "Ada")
    }
    assert [each["account"] for each in heard] == ["ada", None, "ada"]

    ask(ada, "say", text="psst", to="Car#2")
    fetch(server, "/rooms/r/say", {"text": "Round two"}, token=boss)
    assert [bob.until("said")["text"] for _ in range(2)] == ["psst", "Round two"]
    assert director.until("said")["text"] == "Round two"
    assert refusal(bob, type="say", text="x" * 501)["code"] == "invalid"
    assert refusal(bob, type="say", text="hi", to="Car#4")["code"] == "not_found"
    assert not any(b"psst" in path.read_bytes() for path in server.db.parent.glob("camber.db*"))
    assert welcome["terms"]["chat"] == "everyone"


def test_a_flood_of_messages_is_refused_and_silences_nobody_else(serve):
    server = serve()
    make(server, seats=2)
    (ada, _), (bob, _) = sit(server, "Ada"), sit(server, "Bob")
    for number in range(200):
        ada.send(type="say", text=str(number))
    assert ada.until("error")["code"] == "quota"
    ask(ada, "leave", "error")
    eventually(lambda: names(roster(server)) == ["Bob"])
    bob.send(type="say", text="mine")
    heard = []
    bob.until("said", lambda each: heard.append(each["text"]) or each["name"] == "Bob")
    assert heard[:4] == ["0", "1", "2", "3"] and len(heard) < 100


@pytest.mark.parametrize(
    ("chat", "allowed"), [("drivers", ["driver", "director"]), ("off", ["director"])]
)
def test_a_room_may_keep_chat_to_its_drivers_or_switch_it_off(serve, chat, allowed):
    server = serve()
    make(server, chat=chat)
    for role in "spectator", "driver", "director":
        client, _ = sit(server, role, role=role)
        if role in allowed:
            ask(client, "say", text="hi")
        else:
            assert refusal(client, type="say", text="hi")["code"] == "forbidden"


def test_a_director_sees_a_spectator_come_and_removes_it(guarded):
    server, boss = guarded
    director, _ = sit(server, "D", role="director", token=boss)
    eve, _ = player(server, "eve", role="spectator")
    listed = director.until("lobby", lambda each: len(each["spectators"]) == 2)["spectators"]
    seen = {each["account"]: each for each in listed}
    assert (seen["eve"]["name"], seen["eve"]["role"]) == ("Eve", "spectator")
    assert "spectators" not in eve.until("lobby")
    assert refusal(director, type="kick", client=seen["backend"]["client"])["code"] == "forbidden"
    assert refusal(director, type="kick")["code"] == "invalid"
    ask(director, "kick", client=seen["eve"]["client"])
    assert eve.until("bye")["reason"] == "kicked"
    director.until("lobby", lambda each: len(each["spectators"]) == 1)
    again = {"type": "join", "room": "r", "role": "spectator", "token": token("--sub eve --room r")}
    assert refusal(server.connect(), again)["code"] == "forbidden"
    ask(director, "kick", account="eve", seconds=0)
    player(server, "eve")


def test_an_account_is_barred_from_a_room_before_it_comes(guarded):
    server, boss = guarded
    assert fetch(server, "/rooms/r/kick", {"account": "eve"}, token=boss).status == 200
    ticket = token("--sub eve --room *")
    assert refusal(server.connect(), type="join", room="r", token=ticket)["code"] == "forbidden"
    server.connect().join(token=ticket)


def test_a_bar_from_the_server_empties_every_seat_and_closes_every_door(guarded):
    server, boss = guarded
    ticket = token("--sub e/ve --room * --create")
    inside = [
        sit(server, "Eve", token=ticket),
        sit(server, "Eve", token=ticket, room="main", role="spectator"),
    ]
    ada, _ = player(server, "ada")
    local = token("--sub d --room r --role director")
    assert fetch(server, "/bars/e%2Fve", {}, method="PUT", token=local).status == 403
    assert (
        refusal(sit(server, "D", token=local, role="director")[0], type="bar", account="ada")[
            "code"
        ]
        == "forbidden"
    )

    (bar,) = fetch(server, "/bars/e%2Fve", {"seconds": 600}, method="PUT", token=boss).json["bars"]
    assert bar["account"] == "e/ve" and 500 < bar["seconds"] <= 600
    assert [each.until("bye")["reason"] for each, _ in inside] == ["kicked"] * 2
    ada.until("lobby", lambda each: names(each) == ["Ada"])
    for request in {"type": "join"}, {"type": "join", "create": {}}, {"type": "batch.create"}:
        assert "barred" in refusal(server.connect(), request | {"token": ticket})["message"]
    assert fetch(server, "/rooms", {}, token=ticket).status == 403

    director, _ = sit(server, "D", role="director", token=boss)
    assert ask(director, "bar", "bars", account="e/ve", seconds=0)["bars"] == []
    sit(server, "Eve", token=ticket)


def test_a_leave_frees_the_seat_though_a_reset_of_the_connection_follows_it(serve):
    server = serve("--grace-seconds", 600)
    make(server, seats=2)
    (ada, _), (bo, _) = sit(server, "Ada"), sit(server, "Bo")
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    ada.send(type="leave")
    ada.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    ada.close()
    server.process.send_signal(signal.SIGCONT)
    gone = bo.until("lobby", lambda each: sum(one["connected"] for one in each["players"]) == 1)
    assert names(gone) == ["Bo"]


def test_a_driver_takes_another_name_in_the_lobby_unless_the_token_gives_one(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET)
    server = serve("--secret-file", "secret", "--lobby-seconds", 600)
    create = {"scene": SPRINT, "seats": 2}
    ada, _, _ = enter(server, room="r", create=create, token=mint(room="r", create=True))
    bob, _, _ = enter(server, room="r", token=mint(sub="bob", room="r", name="Bob"))
    assert refusal(bob, type="rename", name="Ada")["code"] == "forbidden"
    bob.send(type="leave")
    for name in ("A", "Ada\n", "Eve"):
        ada.send(type="rename", name=name)
    assert ada.until("error")["code"] == "quota"
    ada.until("lobby", lambda each: [player["name"] for player in each["players"]] == ["Ada?"])
    ada.send(type="ready")
    ada.send(type="input", throttle=1)
    assert [row["name"] for row in ada.until("results")["results"]] == ["Ada?"]
    assert refusal(ada, type="rename", name="Eve")["code"] == "not_now"
    [run] = camber_json("replay", "list", server.db, "--room", "r")
    assert [row["name"] for row in run["results"]] == ["Ada?"]
