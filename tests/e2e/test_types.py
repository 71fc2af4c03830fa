"""The msgpack types of what the server takes and sends."""

import msgpack
import pytest

from serving import PAD, SPRINT, enter, fetch, refusal

UNDEFINED = msgpack.ExtType(0, b"\0")

# Every other number is a measurement. A new key that counts something belongs here.
COUNTS = {"protocol", "rules", "seed", "seats", "seat", "tick", "tickRate", "late", "index", "lane"}
COUNTS |= {"position", "lap", "laps", "mark", "from", "to", "worlds", "drivers", "size", "offset"}
COUNTS |= {"shape", "runNumber", "buttonChanges", "bots", "minDrivers", "client"}


def numbers(value, path=()):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from numbers(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from numbers(item, path)
    elif type(value) in (int, float):
        yield path, value


def mistyped(messages):
    found = [each for message in messages for each in numbers(message) if each[0][0] != "scene"]
    assert found
    return {path for path, value in found if (type(value) is int) != (path[-1] in COUNTS)}


def test_an_extension_does_not_spoil_its_message(serve):
    client = serve().connect()
    stamp = msgpack.Timestamp(1)
    assert "rate: must be" in refusal(client, type="join", rate=stamp)["message"]
    welcome = client.join(name=UNDEFINED, sent=stamp, create={"scene": PAD, "seed": UNDEFINED})
    assert welcome["seed"] == 0 and welcome["players"][0]["name"] is None


@pytest.mark.parametrize("scene", ["highway", "circuit", "skidpad", "classic"])
def test_measurements_are_floats_in_snapshots_events_and_sensors(serve, scene):
    client, *messages = enter(serve(), create={"scene": scene, "clock": "lockstep"}, sensors=True)
    client.send(type="command", command="entity.move", entityId=messages[0]["car"], x=1, z=2, yaw=0)
    for _ in range(10):
        client.send(type="input", throttle=1, ticks=60)
        messages.append(client.until("snapshot"))
    client.send(type="ping")
    assert not mistyped([*messages, client.until("pong")])


def test_measurements_are_floats_in_lobbies_results_playback_and_batches(serve):
    server = serve()
    client, *messages = enter(server, create={"scene": SPRINT, "lobbySeconds": 0})
    client.send(type="input", throttle=1)
    while messages[-1]["type"] != "results":
        messages.append(client.receive())
    trainer = server.connect()
    for request in [{"type": "batch.create"}, {"type": "batch.look"}]:
        trainer.send(request)
        messages.append(trainer.receive())
    messages += enter(server, create={"replay": messages[0]["run"]})[1:]
    assert not mistyped(messages)


def test_a_compact_event_has_floats_too_and_a_clients_own_data_stays_as_it_was(serve):
    client, _, _ = enter(serve(), create={"scene": PAD, "clock": "lockstep"}, stream="delta")
    client.send(type="command", command="entity.move", entityId="Car", x=1, y=2, z=3, yaw=0)
    client.send(type="command", command="game.emit", name="hi", data={"x": 1, "y": 1.5})
    client.send(type="input")
    while isinstance(snapshot := client.receive(), dict):
        pass
    moved, emitted = snapshot[4][-2:]
    assert repr(moved[3:] + emitted[3:]) == "['Car', 1.0, 2.0, 3.0, 0.0, 'hi', {'x': 1, 'y': 1.5}]"


def test_a_scenes_props_have_the_types_of_the_catalogue(serve):
    server = serve()
    tables = fetch(server, "/catalogue").json["components"]
    seen = set()
    for name in fetch(server, "/scenes").json:
        scene = enter(server, create={"scene": name})[1]["scene"]
        for path, value in numbers(scene):
            if "components" in path[:-2]:
                component, prop, *inner = path[path.index("components") + 1 :]
                kind = tables.get(component, {"fields": {}})["fields"].get(prop, {}).get("type")
                seen.add((inner[-1] if prop == "points" else kind, type(value)))
    assert {("integer", int), ("number", float), ("width", float)} <= seen
    assert not {("integer", float), ("number", int), ("width", int), ("x", int)} & seen
