"""Batches, and sensors in rooms, with only socket and msgpack."""

import json
import math
import os
import struct

import pytest

from harness import camber, camber_json, camber_lines
from serving import CAR, enter, eventually, expulsion, is_sanitized, metrics, refusal, resident_kb

BLOCK = {"MeshPrimitive": {"position": [0, 0.5, 20]}, "Obstacle": {"halfWidth": 3, "halfDepth": 1}}
ROAD = {"RoadTreadmill": {"player": "Car", "scrollSpeed": 0, "laneWidth": 10, "verge": "gravel"}}
WALLED = {"Car": CAR, "Road": {"components": ROAD}, "Block": {"components": BLOCK}}
GO, STAY, VEER = (1, 0, 0), (0, 1, 0), (1, 0, 1)


def unpack(kind, packed):
    return [number for (number,) in struct.iter_unpack(f"<{kind}", packed)]


def pack(*actions):
    return b"".join(struct.pack("<3f", *action) for action in actions)


def hashes(reply):
    return [f"{number:016x}" for number in unpack("Q", reply["hashes"])]


def create(server, **fields):
    client = server.connect()
    client.send(type="batch.create", **fields)
    return client, client.until("batch.created")


def step(client, *actions, **fields):
    client.send(type="batch.step", actions=pack(*actions), **fields)
    return client.until("batch.stepped")


def close(client):
    client.send(type="batch.close")
    client.until("ok")


def flatten(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [n for item in value for n in flatten(item)] if isinstance(value, list) else [value]


@pytest.mark.parametrize("scene", ["highway", "circuit"])
def test_one_seed_gives_one_hash_in_a_room_any_batch_a_run_and_a_replay(serve, tmp_path, scene):
    actions = [(1, 0, round(math.sin(i) * 16) / 64) for i in range(20)]
    axes = [dict(zip(("throttle", "brake", "steer"), each, strict=True)) for each in actions]
    script = tmp_path / "script.jsonl"
    script.write_text(
        "".join(json.dumps({"tick": 30 * i + 1} | a) + "\n" for i, a in enumerate(axes))
    )
    flags = ("--seed", 7, "--seats", 2, "--bots", 1, "--ticks", 600, "--script", script)
    wanted = [line["hash"] for line in camber_lines("run", scene, *flags, "--trace", "--every", 30)]

    options = {"scene": scene, "seats": 2, "bots": 1}
    driver, _, first = enter(
        serve(), sensors=True, create=options | {"seed": 7, "clock": "lockstep"}
    )
    snapshots = [first]
    for each in axes:
        driver.send(type="input", ticks=30, **each)
        snapshots.append(driver.until("snapshot"))
    assert [snapshot["hash"] for snapshot in snapshots] == wanted

    options |= {
        "terminateOn": [],
        "hashes": True,
        "record": True,
        "autoReset": False,
        "maxTicks": 600,
    }
    for threads, worlds in ((1, 1), (3, 8), (2, 21)):
        server, ours = serve("--threads", threads), worlds // 2
        client, made = create(
            server,
            worlds=worlds,
            seeds=[7 if i == ours else 99 + i for i in range(worlds)],
            **options,
        )
        replies = [made] + [
            step(client, *[each] * worlds, ticks=30, hashes=True) for each in actions
        ]
        assert [hashes(reply)[ours] for reply in replies] == wanted
        for reply, snapshot in zip(replies, snapshots, strict=True):
            seen = unpack("f", reply["observations"])[ours * made["size"] :][: made["size"]]
            assert seen == flatten(snapshot["sensors"])
        close(client)
        run = replies[-1]["ended"][ours]["run"]
        (verdict,) = camber_json("replay", "verify", server.db, "--run", run)
        assert (verdict["ok"], verdict["ticks"], verdict["hash"]) == (True, 600, wanted[-1])


def test_a_repeat_stops_at_an_ending_and_auto_reset_keeps_the_final_observation(serve):
    client, made = create(
        serve(), scene=WALLED, worlds=2, seeds=5, sensors=["progress"], maxTicks=300
    )
    assert unpack("Q", made["seeds"]) == [5, 6]
    reply = step(client, GO, STAY, ticks=400)
    crash, timeout = reply["ended"]
    assert (reply["terminated"], reply["truncated"]) == (b"\1\0", b"\0\1")
    assert (crash["reason"], crash["seed"], crash["run"]) == ("car.contact", 5, None)
    assert (timeout["reason"], timeout["seed"], timeout["tick"]) == ("maxTicks", 6, 300)
    assert crash["tick"] == pytest.approx(60 * math.sqrt(2 * 17 / 14), abs=2)  # 17 m at 14 m/s²
    assert unpack("f", reply["finalObservations"]) == pytest.approx([17, 0], abs=0.01)
    assert unpack("f", reply["terms"]) == pytest.approx([17, 1, 0, 0, 0, 0], abs=0.01)
    assert unpack("f", reply["rewards"]) == pytest.approx([17 - 50, 0], abs=0.01)
    assert unpack("f", reply["observations"]) == unpack("Q", reply["ticks"]) == [0, 0]
    assert len({5, 6, *unpack("Q", reply["seeds"])}) == 4


def test_time_off_the_road_costs_or_ends_an_episode(serve):
    server = serve()
    client, _ = create(
        server, scene=WALLED, terminateOn=["offRoad"], reward={"progress": 0, "offRoad": 120}
    )
    reply = step(client, VEER, ticks=600)
    assert reply["ended"][0]["reason"] == "offRoad"
    assert unpack("f", reply["rewards"]) == [-2]


def test_each_seat_has_its_own_action_and_reward(serve):
    client, made = create(serve(), worlds=2, seats=3, bots=1, sensors=["speed"])
    assert made["cars"] == ["Car", "Car#2"]
    reply = step(client, GO, STAY, STAY, GO, ticks=30)
    assert unpack("f", reply["observations"]) == pytest.approx([7, 0, 0, 7])
    assert [reward > 1 for reward in unpack("f", reply["rewards"])] == [True, False, False, True]


def test_an_ended_world_waits_for_its_reset_without_auto_reset(serve):
    client, _ = create(serve(), scene=WALLED, worlds=2, autoReset=False)
    ended = step(client, GO, STAY, ticks=200, hashes=True)
    waiting = step(client, GO, STAY, hashes=True)
    assert (waiting["terminated"], waiting["ended"]) == (b"\1\0", [])
    assert (hashes(waiting)[0], unpack("f", waiting["rewards"])[0]) == (hashes(ended)[0], 0)
    client.send(type="batch.reset", worlds=[0], seeds=[44])
    opened = client.until("batch.opened")
    assert (unpack("Q", opened["seeds"]), unpack("Q", opened["ticks"])) == ([44, 1], [0, 201])


def test_auto_reset_can_wait_for_the_next_step(serve):
    client, _ = create(serve(), scene=WALLED, sensors=["progress"], autoReset="nextStep")
    ended, opened, going = (step(client, GO, ticks=ticks) for ticks in (200, 200, 3))
    assert ended["observations"] == ended["finalObservations"] and ended["terminated"] == b"\1"
    assert (opened["terminated"], unpack("f", opened["rewards"])) == (b"\0", [0])
    assert (unpack("Q", opened["ticks"]), unpack("Q", going["ticks"])) == ([0], [3])


def test_a_look_gives_one_worlds_snapshot_with_any_sensors(serve):
    client, _ = create(serve(), worlds=2, bots=1, sensors=["width"])
    reply = step(client, STAY, GO, ticks=30, hashes=True)
    client.send(type="batch.look", world=1, id=7)
    seen = client.until("snapshot")
    assert (seen["id"], seen["hash"], seen["sensors"]) == (7, hashes(reply)[1], {"width": 15})
    client.send(type="batch.look", world=0, seat=1, sensors=["speed"])
    seen = client.until("snapshot")
    assert seen["sensors"]["speed"] == pytest.approx(seen["cars"][1]["speed"])
    assert seen["cars"][1]["speed"] > 0


def test_an_abandoned_episode_is_recorded_and_one_never_stepped_is_not(serve):
    server = serve()
    client, _ = create(server, scene="circuit", skipCountdown=True, record=True)
    client.send(type="batch.reset", seeds=8)
    reply = step(client, GO, ticks=20, hashes=True)
    client.send(type="batch.reset")
    close(client)
    (run,) = [run for run in camber_json("replay", "list", server.db) if run["room"] == "batch"]
    assert (run["seed"], run["hash"]) == (8, hashes(reply)[0])
    assert camber_json("replay", "verify", server.db, "--run", run["run"])[0]["ok"]


def test_a_skipped_countdown_leaves_the_car_free_to_go(serve):
    client, made = create(
        serve(), scene="circuit", skipCountdown=True, maxTicks=2, sensors=["speed"]
    )
    assert unpack("Q", made["ticks"]) == [180]
    assert unpack("f", step(client, GO)["observations"]) == pytest.approx([14 / 60], abs=0.01)
    assert step(client, GO)["ended"][0]["tick"] == 182


def test_the_first_ending_of_a_tick_is_its_reason(serve):
    race = {"components": {"Race": {"distance": 10, "countdownSeconds": 0}}}
    client, _ = create(serve(), scene={"Car": CAR, "Race": race})
    assert step(client, GO, ticks=600)["ended"][0]["reason"] == "race.finished"


def test_progress_goes_on_over_the_line_of_a_loop_without_a_race(serve):
    track = {"components": {"Track": {"generate": {"seed": 1}}}}
    client, made = create(serve(), scene={"Car": CAR, "T": track}, sensors=["progress"])
    reply = step(client, GO, ticks=60)
    assert unpack("f", reply["observations"]) < unpack("f", made["observations"])
    assert unpack("f", reply["rewards"]) == pytest.approx([7], abs=0.3)


def test_only_crashes_are_kept_when_that_is_asked(serve):
    server = serve()
    client, _ = create(server, scene=WALLED, worlds=2, maxTicks=200, record="crashes")
    crash, timeout = step(client, GO, STAY, ticks=200)["ended"]
    step(client, STAY, STAY)
    close(client)
    runs = [run for run in camber_json("replay", "list", server.db) if run["room"] == "batch"]
    assert [(run["run"], run["hash"]) for run in runs] == [(crash["run"], crash["hash"])]
    assert timeout["run"] is None


def test_a_wrong_request_is_named_and_changes_nothing(serve):
    server = serve("--no-record")
    client, twin = (create(server, worlds=2, maxTicks=1)[0] for _ in range(2))
    for kind, fields, words in [
        ("step", {"actions": pack(GO)}, "shape (2, 1, 3), which is 24 bytes, got 12"),
        ("step", {"actions": pack(GO, (0, 0, math.nan))}, "steer of world 1, seat 0"),
        ("step", {"actions": [[1, 0, 0]] * 2}, "actions: must be bytes"),
        ("step", {"actions": pack(GO, GO), "ticks": 0}, "ticks"),
        ("reset", {"seeds": [1]}, "seeds: must have one for each of 2"),
        ("reset", {"seeds": [1, -1]}, "seeds[1]"),
        ("reset", {"worlds": [2]}, "worlds[0]"),
        ("look", {"world": 2}, "world: must be from 0 to 1, got 2"),
        ("look", {"seat": 1}, "seat: must be from 0 to 0"),
        ("look", {"sensors": ["sonar"]}, "sonar"),
        ("create", {}, "already has a batch"),
    ]:
        assert words in refusal(client, type=f"batch.{kind}", **fields)["message"]
    assert refusal(client, type="join")["code"] == "not_now"
    assert step(client, GO, GO, hashes=True) == step(twin, GO, GO, hashes=True)

    close(client)
    assert refusal(client, type="batch.step")["code"] == "not_now"
    for fields, words in [
        ({"sensors": ["lidar"]}, 'unknown sensor "lidar"'),
        ({"terminateOn": ["car.contcat"]}, 'nearest known is "car.contact"'),
        ({"reward": {"speed": 1}}, "speed"),
        ({"scene": "moon"}, "moon"),
        ({"scene": {}}, "no seat"),
        ({"seats": 2, "bots": 2}, "seats"),
        ({"seeds": [1, 2]}, "seeds"),
        ({"autoReset": "later"}, 'autoReset: must be true, false or "nextStep"'),
        ({"record": True}, "--no-record"),
        ({"record": "crashes", "terminateOn": []}, "terminateOn"),
    ]:
        assert words in refusal(client, type="batch.create", **fields)["message"]
    assert metrics(server)["batches"] == 1


def test_limits_are_named_and_their_memory_is_given_back(serve):
    server = serve()
    big = {"Car": CAR, "Rules": {"components": {"Rules": {"reserve": 4000}}}}
    for fields, words in [
        ({"worlds": 16385}, "16384"),
        ({"worlds": 16384, "seats": 8}, "observations may take 33554432 bytes"),
        ({"worlds": 16384, "scene": big}, "batches may take 4096 MiB"),
    ]:
        client = server.connect()
        client.send(type="batch.create", **fields)
        assert words in client.until("error")["message"]
    create(server, worlds=2, scene=big)


def test_a_batch_needs_the_permission_to_make_a_room(serve, tmp_path):
    (tmp_path / "secret").write_text("s" * 32)
    server = serve("--secret-file", "secret")
    mint = ("token", "--secret-file", "secret", "--sub", "ada")
    client = server.connect()
    assert refusal(client, type="batch.create")["code"] == "unauthorized"
    assert (
        refusal(client, type="batch.create", token=camber(*mint).stdout.strip())["code"]
        == "forbidden"
    )
    create(server, token=camber(*mint, "--create").stdout.strip())


def test_a_long_step_holds_up_no_room_no_other_batch_and_no_shutdown(serve):
    server = serve("--threads", 1)
    driver, _, _ = enter(server)
    slow, _ = create(server, worlds=1000, seats=8, bots=7, terminateOn=[])
    slow.send(type="batch.step", actions=pack(STAY) * 1000, ticks=3600)
    quick, _ = create(server, worlds=64)
    step(quick, *[GO] * 64)
    driver.send(type="ping")
    now = driver.until("pong")["tick"]
    driver.until("snapshot", lambda snapshot: snapshot["tick"] > now + 15)
    assert server.stop() == 0
    assert slow.receive() == {"type": "bye", "reason": "shutdown"}


def test_batches_give_way_only_while_a_room_has_a_client(serve):
    server = serve("--threads", 2)
    client, _ = create(server, worlds=64)

    def polite_threads():
        step(client, *[GO] * 64)
        threads = map(int, os.listdir(f"/proc/{server.process.pid}/task"))
        return [os.sched_getscheduler(thread) for thread in threads].count(os.SCHED_BATCH)

    assert polite_threads() == 0
    enter(server)
    assert polite_threads() == 2


def test_a_client_that_vanishes_in_mid_step_leaves_nothing(serve):
    server = serve()
    client, _ = create(server, worlds=64, record=True)
    client.send(type="batch.step", actions=pack(STAY) * 64, ticks=600)
    client.socket.sendall(b"\xc1")
    assert expulsion(client)["code"] == "framing"
    client, _ = create(server, worlds=64)
    client.send(type="batch.step", actions=pack(STAY) * 64, ticks=600)
    client.close()
    eventually(lambda: metrics(server)["batches"] == 0)


def test_the_100000th_reset_equals_the_first_and_memory_is_flat(serve):
    server = serve()
    client, _ = create(server, worlds=200, maxTicks=60, sensors=["speed"], terminateOn=[])
    first = step(client, *[GO] * 200, ticks=60)["ended"]
    sizes = []
    for _ in range(50 if is_sanitized(server) else 500):
        client.send(type="batch.reset")
        client.until("batch.opened")
        sizes.append(resident_kb(server))
    assert is_sanitized(server) or max(sizes[250:]) < max(sizes[:250]) + 8000
    client.send(type="batch.reset", seeds=0)
    assert step(client, *[GO] * 200, ticks=60)["ended"] == first


def test_a_realtime_room_sends_the_sensors_of_the_car_followed(serve):
    server = serve("--bots", 1)
    client, welcome, _ = enter(
        server, role="spectator", sensors={"speed": True, "ranges": {"angles": [0]}}
    )
    snapshot = client.until("snapshot", lambda snapshot: snapshot["sensors"]["speed"] > 1)
    followed = next(car for car in snapshot["cars"] if car["id"] == welcome["follow"])
    assert snapshot["sensors"]["speed"] == pytest.approx(followed["speed"])
    assert list(snapshot["sensors"]) == ["speed", "ranges"]
    stranger = server.connect()
    assert "sonar" in refusal(stranger, type="join", sensors=["sonar"])["message"]
    assert "plain" in refusal(stranger, type="join", sensors=True, stream="delta")["message"]


def test_a_trace_gains_sensors(tmp_path):
    camber("run", "highway", "--bots", 1, "--ticks", 60, "--db", "run.db")
    lines = camber_lines("replay", "trace", "run.db", "--sensors", '["speed"]')
    assert [sensor["name"] for sensor in lines[0]["layout"]] == ["speed"]
    speed = pytest.approx(lines[-1]["cars"][0]["speed"])
    assert lines[-1]["sensors"] == [{"car": "Car", "speed": speed}]
    assert (
        "ranges" in camber_lines("replay", "trace", "run.db", "--sensors", "all")[0]["sensors"][0]
    )
    assert "--sensors" in camber("replay", "trace", "run.db", "--sensors", "x", status=2).stderr


def test_worlds_that_changed_in_a_failed_request_take_no_step_until_they_are_reset(serve):
    source = """on("open", () => {
      if (Math.random() < 0.5) command("entity.remove", { entityId: "Block" });
    });"""
    scene = WALLED | {"Match": {"components": {"Game": {"source": source}}}}
    move = {"command": "entity.move", "entityId": "Block", "z": 90}
    server = serve("--threads", 1)
    probe, _ = create(server, scene=scene, worlds=16)
    step(probe, *[STAY] * 16, ticks=2)
    has_block = {}
    for seed in range(16):
        probe.send(type="batch.look", world=seed)
        has_block[bool(probe.until("snapshot")["obstacles"])] = seed
    good, bad = has_block[True], has_block[False]

    client, _ = create(server, scene=scene, worlds=2, seeds=[good] * 2, commands=[move], maxTicks=9)
    error = refusal(client, type="batch.reset", worlds=[1], seeds=[bad])
    assert error["message"].endswith(f"(world 1, seed {bad})")
    step(client, GO, GO)  # nothing changed in that one

    last = {"actions": pack(GO, GO), "ticks": 9, "nextSeeds": struct.pack("<2Q", good, bad)}
    assert f"(world 1, seed {bad})" in refusal(client, type="batch.step", **last)["message"]
    for world in (0, 1):
        error = refusal(client, type="batch.step", actions=pack(GO, GO))
        assert (error["code"], error["message"][:15]) == ("not_now", f"world {world} changed")
        client.send(type="batch.reset", worlds=[world], seeds=[good])
        client.until("batch.opened")
    step(client, GO, GO)
