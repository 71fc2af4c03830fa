"""The compact streams of a real server, read as docs/protocol.md says."""

import json
import re

import msgpack
import pytest

from delta_reader import PAGE, TABLES, DeltaReader

VECTOR_SCENE = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])


def vectors(stream):
    rows = re.findall(rf"^\| `{stream}` \| (\d+) \| `(.*)` \| (\S+) \| (\S+) \|$", PAGE, re.M)
    return [(int(tick), data, float(z), float(v)) for tick, data, z, v in rows]


def next_snapshot(client):
    while isinstance(message := client.receive(), dict) and message["type"] != "snapshot":
        assert message["type"] != "error", message
    return message


def play_the_documented_run(server, stream):
    client = server.connect()
    client.join(stream=stream, create={"scene": VECTOR_SCENE, "clock": "lockstep", "rules": 1})
    messages = [next_snapshot(client)]
    for step in range(3):
        if step == 2:
            client.send(type="command", command="game.emit", name="hi", data=7)
        client.send(type="input", throttle=1, ticks=30)
        messages.append(next_snapshot(client))
    return messages


def test_the_server_sends_the_documented_bytes(serve):
    server = serve()
    delta = play_the_documented_run(server, "delta")
    assert [msgpack.packb(m[:6]).hex(" ") for m in delta] == [row[1] for row in vectors("delta")]

    mirror = play_the_documented_run(server, "mirror")[1:]
    plain = play_the_documented_run(server, "plain")[1:]
    for message, snapshot, row in zip(mirror, plain, vectors("mirror"), strict=True):
        documented = row[1].replace("CHECK", "ce" + snapshot["hash"][8:])
        assert msgpack.packb(message) == bytes.fromhex(documented)

    reader = DeltaReader()
    for message, (tick, _, z, speed) in zip(delta, vectors("delta"), strict=True):
        snapshot = reader.read(message)
        car = snapshot["cars"][0]
        assert (snapshot["tick"], car["z"], car["speed"]) == (tick, z, speed)
        assert speed == pytest.approx(14 * tick / 60)
    assert snapshot["events"] == [{"type": "game.emit", "tick": 61, "name": "hi", "data": 7}]


def plain_rows(snapshot, table):
    race = snapshot.get("race")
    if table == "race":
        return [{key: race[key] for key in race if key != "standings"}] if race else []
    if table == "standings":
        return race["standings"] if race else []
    return snapshot[table]


def assert_alike(got, plain):
    want = plain | plain.get("handling", {})
    if "handling" in got:
        want["handling"] = "handling" in plain
    if "source" in got:
        want.setdefault("source", plain["id"])
    if "class" in got:
        want.setdefault("class", "")
        want["effects"] = " ".join(plain.get("effects", []))
    if "scored" in got:
        want |= {"scored": "score" in plain, "eliminated": "eliminated" in plain}
    assert want.keys() <= got.keys()
    for key, value in got.items():
        expected = want.get(key)
        if isinstance(expected, bool):
            assert value == json.dumps(expected), key
        elif isinstance(expected, str):
            assert value == expected, key
        else:
            assert abs(value - (expected or 0)) <= 0.0051, key


@pytest.mark.parametrize("scene", ["highway", "classic", "circuit"])
def test_delta_read_from_the_docs_agrees_with_plain(serve, scene):
    server = serve()
    driver, watcher = server.connect(), server.connect()
    create = {"scene": scene, "clock": "lockstep", "seats": 4, "bots": 3, "seed": 5}
    welcome = driver.join(create=create)
    driver.until("snapshot")
    driver.send(type="input", throttle=1, ticks=101)
    plain = driver.until("snapshot") | {"events": []}
    watcher.join(room=welcome["room"], role="spectator", stream="delta")

    reader = DeltaReader()
    events = 0
    for step in range(250):
        got = reader.read(next_snapshot(watcher))
        assert (got["tick"], got["events"]) == (plain["tick"], plain["events"])
        events += len(got["events"])
        for table in TABLES.keys() - {"moreOfCars", "moreOfRace", "moreOfStandings"}:
            for row, plain_row in zip(got[table], plain_rows(plain, table), strict=True):
                assert_alike(row, plain_row)
        driver.send(type="input", throttle=1, ticks=2 + step % 3)
        plain = driver.until("snapshot")
    assert events > 0
