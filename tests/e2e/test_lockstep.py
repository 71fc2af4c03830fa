"""Lockstep rooms."""

import json
import struct

import msgpack
import pytest

from harness import camber_json, camber_lines
from serving import PAD, car, enter, expulsion, is_sanitized, metrics, refusal, resident_kb


def lockstep(server, room=None, stream=None, **create):
    return enter(server, room=room, stream=stream, create={"clock": "lockstep"} | create)


def ask(client, **fields):
    client.send(**fields)
    return client.receive()


def drive(client, steps):
    return [ask(client, type="input", throttle=1, steer=n % 3 - 1, ticks=7) for n in range(steps)]


@pytest.mark.parametrize(("scene", "threads"), [("highway", 1), ("highway", 4), ("circuit", 2)])
def test_snapshots_equal_those_of_camber_run(serve, tmp_path, scene, threads):
    lines = [{"tick": 1 + 7 * n, "throttle": 1, "steer": n % 3 - 1} for n in range(40)]
    (tmp_path / "script").write_text("\n".join(map(json.dumps, lines)))
    flags = "--seed 5 --seats 3 --bots 2 --ticks 280 --script script --trace --every 7"
    expected = camber_lines("run", scene, *flags.split())
    server = serve("--threads", threads)
    client, welcome, first = lockstep(server, scene=scene, seed=5, bots=2)
    got = [first, *drive(client, 40)]
    assert [(s["tick"], s["hash"], s["cars"]) for s in got] == [
        (s["tick"], s["hash"], s["cars"]) for s in expected
    ]
    server.stop()
    (run,) = camber_json("replay", "verify", server.db, "--run", welcome["run"])
    assert run["ok"] and run["hash"] == got[-1]["hash"]


def test_the_reply_to_an_input_shows_its_effect_and_echoes_its_id(serve):
    client, _, _ = lockstep(serve(), scene=PAD)
    reply = ask(client, type="input", throttle=1, id="first")
    assert (reply["tick"], reply["id"]) == (1, "first") and car(reply)["speed"] > 0
    client.socket.sendall(msgpack.packb([1, 0, 127, 0, 0]) * 5000)  # far past the rate limit
    assert [client.receive()["tick"] for _ in range(5000)] == list(range(2, 5002))


@pytest.mark.parametrize("scene", ["highway", "circuit"])
def test_a_reset_equals_a_fresh_room(serve, scene):
    server = serve()
    fresh, _, opening = lockstep(server, scene=scene, seed=9, bots=1)
    expected = [each["hash"] for each in [opening, *drive(fresh, 30)]]
    client, welcome, _ = lockstep(server, scene=scene, seed=1, bots=1)
    runs = {welcome["run"]}
    for others in (0, 1000 if scene == "highway" else 3):
        for seed in range(others):
            ask(client, type="reset", seed=seed)
        reply = ask(client, type="reset", seed=9)
        runs.add(reply["run"])
        assert [each["hash"] for each in [reply, *drive(client, 30)]] == expected
    assert len(runs) == 3


def test_parts_of_a_snapshot_can_be_omitted(serve):
    server = serve()
    _, _, whole = lockstep(server, room="r", scene="circuit")
    bare = [{key: each[key] for key in each if key != "handling"} for each in whole["cars"]]
    assert enter(server, room="r", role="spectator", omit=["handling"])[2] == whole | {"cars": bare}
    for part in ("cars", "slabs", "patches", "obstacles", "triggers", "props", "race"):
        lacking = enter(server, room="r", role="spectator", omit=[part])[2]
        assert part not in lacking and lacking | {part: whole[part]} == whole
    for fields in ({"omit": ["events"]}, {"omit": "cars"}, {"omit": ["cars"], "stream": "delta"}):
        assert "omit" in refusal(server.connect(), type="join", **fields)["message"]


def test_the_cars_can_come_as_a_table_with_the_same_numbers(serve):
    server = serve()
    client, _, _ = lockstep(server, room="r", scene="circuit", bots=3)
    whole = ask(client, type="input", throttle=1, steer=0.2, ticks=300)
    table = enter(server, room="r", role="spectator", carTable=True)[2]
    columns = ["x", "y", "z", "yaw", "vx", "vz", "speed", "yawRate", "along", "across"]
    rows = [tuple(each[key] for key in columns) for each in whole["cars"]]
    assert len(rows) == 4 and list(struct.iter_unpack("<10d", table["carTable"])) == rows
    assert table["carIds"] == [each["id"] for each in whole["cars"]] and "cars" not in table
    refused = refusal(server.connect(), type="join", carTable=True, stream="delta")
    assert "carTable" in refused["message"]


def test_the_commands_of_a_reset_set_the_episode_up(serve):
    client, _, _ = lockstep(serve(), scene=PAD)
    move = {"command": "entity.move", "entityId": "Car", "x": 12, "z": 34}
    reply = ask(client, type="reset", commands=[move], id=3)
    assert (reply["tick"], reply["id"], car(reply)["x"], car(reply)["z"]) == (1, 3, 12, 34)
    error = refusal(client, type="reset", commands=[move, {"command": "fly"}])
    assert "commands[1]" in error["message"]
    assert ask(client, type="input")["tick"] == 2


def test_memory_is_flat_over_100000_resets(serve):
    server = serve()
    rounds = 10 if is_sanitized(server) else 100  # a sanitizer looks for leaks itself
    client, _, _ = lockstep(server, scene=PAD, record=False)
    sizes = []
    for _ in range(rounds):
        client.socket.sendall(msgpack.packb({"type": "reset"}) * 1000)
        assert all(client.receive()["tick"] == 0 for _ in range(1000))
        sizes.append(resident_kb(server))
    assert is_sanitized(server) or sizes[-1] - sizes[5] < 1000


@pytest.mark.parametrize("scene", ["highway", "circuit"])
def test_a_saved_state_drives_on_the_same_in_another_process(serve, scene):
    first, _, _ = lockstep(serve(), scene=scene, seed=3, bots=2)
    at = drive(first, 50)[-1]
    state = ask(first, type="save")["state"]
    expected = [each["hash"] for each in drive(first, 50)]

    server = serve("--db", "other.db")
    enter(server)  # with a realtime room on each thread, worlds are made on a worker
    enter(server, create={})
    second, welcome, _ = lockstep(server, scene=scene, bots=2)
    restored = ask(second, type="restore", state=state)
    assert (restored["tick"], restored["hash"]) == (at["tick"], at["hash"])
    assert restored["run"] != welcome["run"] and restored.get("race") == at.get("race")
    assert [each["hash"] for each in drive(second, 50)] == expected
    server.stop()
    assert all(run["ok"] for run in camber_json("replay", "verify", "other.db"))


def test_a_damaged_or_mismatched_state_is_refused_and_changes_nothing(serve):
    server = serve()
    client, _, _ = lockstep(server, bots=1)
    drive(client, 1)
    good = ask(client, type="save")["state"]
    others = [lockstep(server, scene=PAD, bots=1)[0], lockstep(server, bots=2)[0]]
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in (0, 99, -40, -20, -2)]
    for state in [good[:-30], *flipped, *(ask(other, type="save")["state"] for other in others)]:
        assert refusal(client, type="restore", state=state)["code"] == "bad_state"
    assert ask(client, type="save")["state"] == good


def test_a_step_waits_for_every_seat_and_ticks_must_agree(serve):
    server = serve()
    ada, _, first = lockstep(server, room="r", scene=PAD, seats=2)
    assert (first["tick"], len(first["cars"])) == (0, 2)
    ada.send(type="input", throttle=1, ticks=4)
    assert ask(ada, type="ping")["tick"] == 0
    bob, _, _ = enter(server, room="r")
    watcher, _, _ = enter(server, room="r", role="spectator")
    assert "agree" in refusal(bob, type="input", ticks=5)["message"]
    assert refusal(bob, type="reset")["code"] == "forbidden"
    reply = ask(bob, type="input", ticks=4)
    assert (
        reply["tick"] == 4 and ada.receive()["hash"] == watcher.receive()["hash"] == reply["hash"]
    )

    bob.send(type="input")
    assert ask(ada, type="reset")["tick"] == bob.receive()["tick"] == 0


def test_a_driver_who_dies_or_stalls_does_not_hang_the_others(serve):
    server = serve()
    ada, _, _ = lockstep(server, room="r", scene=PAD, seats=3, stallSeconds=0.3)
    dead, _, _ = enter(server, room="r")
    stalled, welcome, _ = enter(server, room="r")
    dead.close()
    reply = ask(ada, type="input", throttle=1)
    assert (reply["tick"], len(reply["cars"])) == (1, 3)
    assert expulsion(stalled)["code"] == "stalled"
    assert enter(server, resume=welcome["resume"])[2]["tick"] == 1


def test_a_long_step_does_not_hold_up_a_realtime_room_on_its_thread(serve):
    server = serve("--threads", 1)
    racer, _, _ = enter(server, rate=60)
    bot, _, _ = lockstep(server, seats=64, bots=63, record=False)
    bot.send(type="input", ticks=1_000_000)
    while not metrics(server)['ticks_total{clock="lockstep"}']:
        pass
    racer.send(type="ping")
    began = racer.until("pong")["tick"]
    racer.until("snapshot", lambda each: each["tick"] >= began + 10)
    assert 0 < ask(bot, type="ping")["tick"] < 1_000_000


def test_a_mirror_is_welcomed_to_each_new_run(serve):
    client, welcome, _ = lockstep(serve(), stream="mirror")
    assert ask(client, type="input")[0] == 4
    assert ask(client, type="reset")["run"] != welcome["run"]
    assert client.receive()[0] == 3
