"""Keys that a request does not take are never passed over in silence."""

import pytest

from serving import PAD, SPRINT, enter, fetch, refusal, rooms


def test_a_backend_is_refused_a_room_with_a_setting_lost(serve):
    server = serve()
    for path, order, words in [
        ("/rooms", {"sead": 7}, 'sead: unknown key; the nearest known name is "seed"'),
        ("/rooms", {"hold": 7}, "hold: unknown key"),
        ("/rooms", {"laps": 5}, "laps: unknown key"),
        ("/rooms", {"replay": "abc", "seed": 7}, "seed: cannot be set"),
        ("/rooms?seed=7", {}, 'query key "seed"'),
        ("/rooms?phase=waiting", None, 'query key "phase"'),
    ]:
        response = fetch(server, path, order)
        assert response.status == 400 and words in response.json["message"], order
    assert list(rooms(server)) == ["main"]
    assert fetch(server, "/rooms", {"laps": None}).status == 201


def test_a_setting_that_is_misspelt_or_misplaced_is_refused(serve):
    server = serve()
    client = server.connect()
    for request, words in [
        ({"type": "join", "create": {"sead": 7}}, "create.sead: unknown key; the nearest"),
        ({"type": "join", "create": {"room": "heat"}}, "create.room: belongs beside"),
        ({"type": "join", "create": {}, "seats": 4}, "seats: `join` cannot set"),
        ({"type": "batch.create", "seed": 7}, "seed: `batch.create` cannot set"),
    ]:
        error = refusal(client, request | {"id": 5})
        assert (error["code"], error["id"]) == ("invalid", 5) and words in error["message"]
    client.join(role="director", create={"scene": SPRINT})
    assert "seed: `rematch` cannot set" in refusal(client, type="rematch", seed=7)["message"]


def test_an_unknown_key_passes_and_the_reply_names_it(serve):
    server = serve()
    create = {"scene": PAD, "clock": "lockstep", "laps": 5, "weather": None}
    client, welcome, snapshot = enter(server, game="karts", create=create)
    assert welcome["ignored"] == ["game", "create.laps"] and "ignored" not in snapshot
    for request, reply in [("reset", "snapshot"), ("save", "saved"), ("ping", "pong")]:
        client.send(type=request, sent=1)
        assert client.until(reply)["ignored"] == ["sent"]
        client.send(type=request)
        assert "ignored" not in client.until(reply)
    trainer = server.connect()
    trainer.send(type="batch.create", maxSteps=9)
    assert trainer.until("batch.created")["ignored"] == ["maxSteps"]


@pytest.mark.parametrize("length", [1, 500])
def test_the_longest_id_comes_back_beside_any_number_of_unknown_keys(serve, length):
    client = serve().connect()
    keys = {f"{i}{'é' * length}": 1 for i in range(200)}
    client.send({"type": "ping", "id": "i" * 125} | keys)
    pong = client.until("pong")
    assert pong["id"] == "i" * 125 and pong["ignored"][0].startswith("0é")
