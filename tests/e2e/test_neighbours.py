"""One room's load is its own: the other rooms of its thread keep their ticks."""

import json
import socket
import time
from pathlib import Path

import msgpack
import pytest

from serving import (
    CAR,
    PAD,
    enter,
    eventually,
    expulsion,
    fetch,
    is_sanitized,
    metrics,
    resident_kb,
    rooms,
)

# Under rules 1 each pair of these costs time, far more in all than a tick has.
PILE = PAD | {"Rules": {"components": {"Rules": {"tickRate": 240}}}}
PILE |= {f"C{i}": {"components": {"CarDrive": {}}} for i in range(1000)}
BLOCKS = 4000
FIELD = {"Car": CAR} | {
    f"B{i}": {"components": {"Obstacle": {"center": [9 + i % 99 * 5, i // 99 * 5]}}}
    for i in range(BLOCKS)
}


@pytest.fixture
def server(serve):
    return serve("skidpad", "--threads", 1, "--max-load", 1, "--no-record")


@pytest.mark.parametrize("clock", ["realtime", "lockstep"])
def test_a_room_that_cannot_keep_up_is_named_and_closed_and_its_neighbour_goes_on(server, clock):
    neighbour, _, _ = enter(server, rate=1)
    driver, _, _ = enter(
        server,
        room="pile",
        rate=0.1,
        omit=["cars"],
        create={"scene": PILE, "rules": 1, "clock": clock},
    )
    driver.send(type="input", ticks=3600)
    error = expulsion(driver)
    assert error["code"] in ("overloaded", "slow")  # its contacts may fill its backlog first
    eventually(lambda: "pile" not in rooms(server))
    assert "room pile: cannot keep up, and gives way" in server.log
    assert "room pile: closed, as it cannot keep up" in server.log
    assert metrics(server)["overrun_rooms_total"] == 1
    tick = rooms(server)["main"]["tick"]
    neighbour.until("snapshot", lambda each: each["tick"] > tick)


def test_a_main_room_that_cannot_keep_up_gives_way_and_stays(serve):
    Path("pile.json").write_text(json.dumps(PILE))
    server = serve("pile.json", "--rules", 1, "--no-record", "--max-load", 1, "--bots", 1)
    eventually(lambda: "room main: cannot keep up, and gives way" in server.log)
    for _ in range(12):  # past the 10 s for which another room may give way
        tick = rooms(server)["main"]["tick"]
        time.sleep(1)
        eventually(lambda tick=tick: rooms(server)["main"]["tick"] > tick)
    assert "closed" not in server.log


def test_a_slow_lockstep_room_with_a_thread_to_itself_is_left_alone(server):
    scene = dict(list(PILE.items())[:300])
    driver, _, _ = enter(server, create={"scene": scene, "rules": 1, "clock": "lockstep"})
    driver.send(type="input", ticks=30)
    assert driver.until("snapshot")["tick"] == 30
    assert "keep up" not in server.log


def test_a_crowd_that_joins_a_large_scene_shares_one_copy_of_it(server):
    assert fetch(server, "/rooms", {"room": "field", "scene": FIELD}).status == 201
    first, welcome, _ = enter(server, room="field", role="spectator", stream="delta")
    before_kb, crowd = resident_kb(server), [server.connect() for _ in range(60)]
    for client in crowd:  # none of which reads yet
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        client.send(type="join", room="field", role="spectator", omit=["obstacles"], rate=1)
    eventually(lambda: all(client.socket.recv(1, socket.MSG_PEEK) for client in crowd))
    if not is_sanitized(server):
        copies = (resident_kb(server) - before_kb) * 1024 / len(msgpack.packb(welcome["scene"]))
        assert copies < len(crowd) / 4
    assert crowd[-1].until("welcome")["scene"] == welcome["scene"]
    first.close()


def test_a_shared_scene_follows_commands(server):
    director, _, _ = enter(server, room="field", role="director", create={"scene": FIELD}, rate=1)
    for stream in ("plain", "mirror"):
        director.send(type="command", command="entity.remove", entityId=f"B{len(stream)}")
        tick = director.until("ok")["tick"]
        eventually(lambda tick=tick: rooms(server)["field"]["tick"] >= tick)
        _, welcome, _ = enter(server, room="field", role="spectator", stream=stream)
        assert f"B{len(stream)}" not in welcome["scene"]
        assert "B7" in welcome["scene"]


def test_spectators_with_costly_sensors_take_turns_and_none_is_left_out(server):
    assert fetch(server, "/rooms", {"room": "field", "scene": FIELD}).status == 201
    driver, _, _ = enter(server, room="field", omit=["obstacles"], rate=1)
    ranges = {"ranges": {"angles": [each / 100 for each in range(-180, 180)]}}
    asked = {"room": "field", "role": "spectator", "rate": 60, "omit": ["obstacles"]}
    crowd = [enter(server, **asked, follow="Car", sensors=ranges)[0] for _ in range(60)]
    skipped = metrics(server)["skipped_snapshots_total"]
    tick = rooms(server)["field"]["tick"] + 60
    for client in crowd:
        assert client.until("snapshot", lambda each: each["tick"] > tick)["sensors"]["ranges"]
    assert metrics(server)["skipped_snapshots_total"] > skipped
    driver.close()


def test_spectators_of_a_large_world_take_turns_and_none_is_left_out(server):
    """Twenty of its snapshots are more than the room sends its spectators at once."""
    assert fetch(server, "/rooms", {"room": "field", "scene": FIELD}).status == 201
    crowd = [server.connect() for _ in range(20)]
    for client in crowd:
        client.send(type="join", room="field", role="spectator", rate=60)
    for client in crowd:
        assert len(client.until("welcome")["scene"]) == BLOCKS + 1
    for _ in range(3):
        for client in crowd:
            assert len(client.until("snapshot")["obstacles"]) == BLOCKS


def test_a_script_that_never_ends_is_stopped_in_each_tick_and_its_neighbour_goes_on(server):
    game = {"Game": {"source": 'on("tick", () => { for (;;); })'}}
    scene = {"Car": CAR, "Match": {"components": game}}
    neighbour, _, _ = enter(server, rate=10)
    driver, _, _ = enter(server, room="endless", rate=10, create={"scene": scene})
    start = rooms(server)["main"]["tick"]
    later = driver.until("snapshot", lambda each: each["tick"] > 60 and each.get("events"))
    assert "used up its work" in later["events"][-1]["message"]
    neighbour.until("snapshot", lambda each: each["tick"] > start + 60)
    assert is_sanitized(server) or metrics(server)["overrun_rooms_total"] == 0
