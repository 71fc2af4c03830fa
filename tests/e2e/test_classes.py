"""Choosing a class of car: on joining, by a token, in the lobby, and for bots and batches."""

import json
import secrets
import struct

from delta_reader import DeltaReader
from harness import camber, camber_lines
from serving import ENDLESS_SPRINT, PAD, car, enter, refusal

TRUCK = {"MeshPrimitive": {"depth": 9}, "CarDrive": {"maxSpeed": 22}}
CLASSES = {
    "Truck": {"tags": ["class"], "components": TRUCK},
    "Kart": {"tags": ["class"], "components": {"CarDrive": {"maxSpeed": 17}}},
}
YARD, RACE = PAD | CLASSES, ENDLESS_SPRINT | CLASSES


def classes(snapshot):
    return [each.get("class") for each in snapshot["cars"]]


def test_a_join_picks_a_class_which_later_clients_see_on_any_stream(serve):
    server = serve()
    create = {"scene": YARD, "seats": 5, "bots": 3, "botClasses": ["Kart", ""]}
    _, welcome, first = enter(server, create=create, **{"class": "Truck"})
    assert welcome["classes"] == ["Truck", "Kart"]
    assert (car(first)["source"], car(first)["handling"]["maxSpeed"]) == ("Truck", 22)
    _, late, message = enter(server, room=welcome["room"], stream="delta")
    assert [each.get("class") for each in late["players"]] == ["Truck", None, "Kart", None, "Kart"]
    assert classes(DeltaReader().read(message)) == ["Truck", "", "Kart", "", "Kart"]

    assert car(enter(server, resume=welcome["resume"])[2])["class"] == "Truck"


def test_a_wrong_class_is_refused_with_the_nearest(serve):
    client = serve().connect()
    join = {"type": "join", "create": {"scene": YARD}}
    said = refusal(client, join | {"class": "Truk"})
    assert said["code"] == "invalid" and 'the nearest is "Truck"' in said["message"]
    join["create"]["botClasses"] = ["Kart", "Cart"]
    assert 'botClasses[1]: no class is called "Cart"' in refusal(client, join)["message"]
    client.join(create={"scene": YARD})
    assert refusal(client, {"type": "choose", "class": "Kart"})["code"] == "not_now"


def test_a_choice_acts_at_once_in_the_lobby_and_after_the_race_in_the_rematch(serve):
    client, _, first = enter(serve(), create={"scene": RACE, "lobbySeconds": 300})
    assert classes(first) == [None]
    client.send({"type": "choose", "class": "Kart"})
    client.until("lobby", lambda each: each["players"][0].get("class") == "Kart")
    client.send({"type": "choose", "class": "Truck"})
    client.send(type="ready")
    running = client.until("snapshot", lambda each: each["race"]["phase"] == "running")
    assert classes(running) == ["Truck"]
    assert refusal(client, type="choose")["code"] == "not_now"

    client.send(type="input", throttle=1)
    client.until("results")
    client.send({"type": "choose", "class": "Kart"})
    client.until("ok")
    assert classes(client.until("snapshot")) == ["Truck"]
    client.send(type="rematch")
    client.until("welcome")
    assert classes(client.until("snapshot")) == ["Kart"]
    client.send(type="choose")
    client.until("snapshot", lambda each: classes(each) == [None])


def test_a_token_picks_the_class_and_allows_no_other(serve, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text(secrets.token_hex(32))
    server = serve("--secret-file", secret)
    words = ["--secret-file", secret, "--sub", "ada", "--room", "*", "--create", "--class", "Kart"]
    token = camber("token", *words).stdout.strip()
    client = server.connect()
    join = {"type": "join", "token": token, "create": {"scene": RACE, "lobbySeconds": 300}}
    assert refusal(client, join | {"class": "Truck"})["code"] == "forbidden"
    client.send(join)
    assert client.until("welcome")["classes"] == ["Kart"]
    assert classes(client.receive()) == ["Kart"]
    assert refusal(client, type="choose")["code"] == "forbidden"
    assert classes(enter(server, token=token, create={"scene": PAD})[2]) == [None]


def test_lockstep_batch_and_run_give_the_same_world_for_the_same_classes(serve, tmp_path):
    scene = tmp_path / "yard.json"
    scene.write_text(json.dumps(YARD))
    words = ["--seats", 3, "--bots", 2, "--bot-class", "Truck", "--bot-class", "Kart"]
    last = camber_lines("run", scene, *words, "--ticks", 30, "--trace")[-1]
    assert classes(last) == [None, "Truck", "Kart"]
    assert "--bot-class: no class" in camber("run", scene, *words[:-1], "Van", status=2).stderr

    server = serve()
    seats = {"scene": YARD, "seats": 3, "bots": 2}
    room, _, _ = enter(
        server, create=seats | {"clock": "lockstep", "botClasses": ["Truck", "Kart"]}
    )
    for _ in range(2):
        room.send(type="input", ticks=30)
        assert room.until("snapshot")["hash"] == last["hash"]
        room.send(type="reset")
        room.until("snapshot")

    batch = server.connect()
    batch.send(type="batch.create", classes=["", "Truck", "Kart"], terminateOn=[], **seats)
    batch.send(type="batch.step", actions=bytes(12), ticks=30, hashes=True)
    assert batch.until("batch.stepped")["hashes"] == struct.pack("<Q", int(last["hash"], 16))


def test_serve_gives_its_bots_classes(serve, tmp_path):
    (tmp_path / "yard.json").write_text(json.dumps(YARD))
    server = serve("yard.json", "--bots", 2, "--bot-class", "Kart")
    assert classes(enter(server, role="spectator")[2]) == ["Kart", "Kart"]
