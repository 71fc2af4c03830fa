"""What a reset draws and takes, delays, seats that end by themselves, and halves of a batch."""

import math

import numpy as np
import pytest

import camber

GO, STAY, VEER = (1, 0, 0), (0, 1, 0), (1, 0, 1)
CAR = {
    "tags": ["player"],
    "components": {"CarDrive": {}, "MeshPrimitive": {"width": 2, "depth": 4}},
}
ROAD = {"RoadTreadmill": {"player": "Car", "scrollSpeed": 0, "laneWidth": 20, "verge": "gravel"}}
PLAIN = {"Car": CAR, "Road": {"components": ROAD}}
DRAWN = {
    "start": {"along": "anywhere", "lateral": (-1, 1), "heading": (-0.3, 0.3), "speed": (5, 15)},
    "vary": {"Car": {"CarDrive": {"maxSpeed": (20, 40), "grip": (0.6, 1)}}},
    "delay": (0, 10),
}


@pytest.fixture(scope="module")
def address():
    with camber.Server() as server:
        yield server.address


def ring(radius):
    turns = np.linspace(0, math.tau, 60, endpoint=False)
    return radius * np.column_stack([np.cos(turns), np.sin(turns)])


def spans(numbers, low, high, slack=0.0):
    """Whether they keep within the range, and come near both of its ends."""
    near = 0.15 * (high - low)
    return (
        low - slack <= np.min(numbers) < low + near
        and high - near < np.max(numbers) <= high + slack
    )


@pytest.mark.parametrize("scene", ["karts", "f1tenth", "sled", "freeway"])
def test_a_drawn_start_fills_its_ranges_and_puts_no_car_in_a_wall_or_another(address, scene):
    start = DRAWN["start"] | {"speed": 0}
    with camber.Batch(scene, 48, address=address, seats=6, start=start) as batch:
        sees = batch.layout.split(batch.observations)
        assert spans(sees["headingError"], -0.3, 0.3, 0.01)
        assert 0.5 < abs(sees["lateral"]).max() < 1 and np.ptp(sees["progress"]) > 100
        assert not batch.step(np.tile(STAY, (48, 6, 1)), 5).terms[..., 1:].any()


def test_a_start_gives_the_field_one_speed_and_avoids_an_obstacle(address):
    block = {"Obstacle": {"center": [0, 100], "halfWidth": 10, "halfDepth": 10}}
    scene = PLAIN | {"Block": {"components": block}}
    start = {"along": (80, 120), "speed": (5, 15)}
    with camber.Batch(scene, 64, address=address, seats=2, start=start) as batch:
        sees = batch.layout.split(batch.observations)
    assert spans(sees["speed"], 5, 15, 0.1) and np.ptp(sees["speed"], axis=1).max() < 1e-3
    assert (abs(sees["progress"] - 100) > 11.5).all()


def test_car_and_surface_numbers_are_drawn_for_each_episode_and_each_seat(address):
    vary = DRAWN["vary"] | {"Slick": {"SurfacePatch": {"gripScale": (0.3, 0.5)}}}
    with camber.Batch("skidpad", 40, address=address, seats=2, vary=vary) as batch:
        cars = [batch.look(world)["cars"] for world in range(40)]
        tops = np.array([[car["handling"]["maxSpeed"] for car in pair] for pair in cars])
        assert spans(tops, 20, 40) and len(set(tops.flat)) == 80
        batch.reset(commands=[{"command": "entity.move", "entityId": "Car", "x": 0, "z": 60}])
        assert spans(batch.layout.split(batch.observations)["surface"][:, 0, 0, 1], 0.3, 0.5)
        batch.reset(vary={})
        assert batch.look()["cars"][0]["handling"]["maxSpeed"] == 30


def test_tracks_come_from_files_in_any_folder_from_arrays_and_by_name(tmp_path):
    (tmp_path / "other").mkdir()
    files = [tmp_path / "a.csv", tmp_path / "other/a.csv"]
    for file, radius in zip(files, (50, 70), strict=True):
        np.savetxt(file, ring(radius), delimiter=",", header="x,y")
    with camber.Batch("karts", 32, tracks=[*files, ring(90), "circuit"]) as batch:
        bends = abs(batch.layout.split(batch.observations)["curvature"][:, 0, 1])
        for track, radius in enumerate((50, 70, 90)):
            assert 1 / bends[batch.tracks == track].mean() == pytest.approx(radius, rel=0.03)
        assert batch.cars == ["Kart"]
        batch.reset(track=3)
        assert (batch.tracks == 3).all() and len(np.unique(batch.observations, axis=0)) > 16
        state = batch.save(5)
        batch.reset(worlds=[0], track=1)
        batch.reset(worlds=[0], state=state)
        assert batch.tracks[0] == 3 and batch.seeds[0] == batch.seeds[5]


def test_all_that_is_drawn_follows_from_the_seed_and_replays_from_the_recording(tmp_path):
    sensors = {"speed": {"noise": 0.5}, "walls": {"count": 9, "noise": 0.1}, "pose": True}
    options = DRAWN | {"sensors": sensors, "tracks": ["circuit", "karts"], "bots": 2}
    options |= {"max_ticks": 40, "terminate_on": [], "drivers_last": True}
    actions = np.random.default_rng(0).uniform(-1, 1, (40, 3))

    def drive(batch, world):
        seen = [batch.observations[world, 0]]
        for action in actions:
            step = batch.step(np.tile(action, (batch.worlds, 1)))
            seen.append(step.observations[world, 0])
        return seen[:-1], step.ended[world]

    with camber.Batch("circuit", 3, seeds=5, db=tmp_path / "runs.db", **options) as batch:
        seen, ending = drive(batch, 2)
    with camber.Batch("circuit", 1, seeds=7, **options) as batch:
        again, same = drive(batch, 0)
    run = camber.read_run(tmp_path / "runs.db", ending.run, sensors=sensors)
    np.testing.assert_equal(again, seen)
    np.testing.assert_equal(run.observations, seen)
    assert run.hash == ending.hash == same.hash


def test_an_action_takes_effect_after_its_delay(address):
    with camber.Batch(PLAIN, 40, address=address, delay=(2, 5), sensors=["speed"]) as batch:
        moving = [batch.step([GO] * 40).observations[:, 0, 0] > 0 for _ in range(7)]
    assert set(np.argmax(moving, axis=0)) == {2, 3, 4, 5}


def test_a_state_goes_between_a_batch_and_a_room_with_its_bots(address):
    options = {"address": address, "seats": 3, "bots": 2}
    with (
        camber.Batch("circuit", 2, hashes=True, terminate_on=[], **options) as batch,
        camber.Room("circuit", **options) as room,
    ):
        batch.step([GO, VEER], 300)
        room.restore(batch.save(0))
        batch.reset(worlds=[1], state=room.save())
        batch.step([GO, GO], 60)
        assert batch.hashes == [room.step(1, ticks=60)["hash"]] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": {"sped": 1}}, 'start.sped: unknown .* "speed"'),
        ({"start": {"speed": (9, 1)}}, r"start.speed: must be \[low, high\]"),
        ({"start": {"lateral": 2}}, "start.lateral: must be from -1 to 1"),
        ({"start": {"along": "random"}}, 'start.along: .* "anywhere"'),
        ({"start": 3}, "start: must be a map"),
        ({"vary": {"Cat": {}}}, 'vary.Cat: no such entity; the nearest is "Car"'),
        ({"vary": {"Car": {"Race": {}}}}, "vary.Car.Race: .* no such component"),
        ({"vary": {"Car": {"CarDrive": {"grp": 1}}}}, 'the nearest is "grip"'),
        ({"vary": {"Car": {"CarDrive": {"grip": (0, 1.001)}}}}, "grip: must be from 0 to 1"),
        ({"commands": [{"command": "fly"}]}, r"commands\[0\]: .*fly"),
        ({"commands": [{"command": "car.reset", "entityId": "Bus"}]}, "commands: car.reset: .*Bus"),
        ({"state": b"nonsense"}, "state: "),
        ({"state": "text"}, "state: must be bytes"),
        ({"track": 1}, "track: "),
    ],
)
def test_a_wrong_reset_is_named_and_changes_nothing(address, options, message):
    with (
        camber.Batch(PLAIN, 2, address=address, hashes=True) as batch,
        camber.Batch(PLAIN, 2, address=address, hashes=True) as twin,
    ):
        with pytest.raises(camber.CamberError, match=message):
            batch.reset(99, **options)
        for act in (lambda each: each.step([GO, GO]), lambda each: each.reset()):
            act(batch), act(twin)
            assert batch.hashes == twin.hashes


def test_what_no_batch_can_be_made_of_is_named(address):
    for options, message in [
        ({"tracks": ["circuit"]}, "tracks: the scene has no Track"),
        ({"scene": "circuit", "tracks": ["karts", "highway"]}, r"tracks\[1\]: .* no Track"),
        ({"scene": "circuit", "tracks": []}, "tracks: must be a list of 1 to 256"),
        ({"scene": "f1tenth", "vary": {"Car": {"CarDrive": {"grip": 1}}}}, "SingleTrack decides"),
        ({"delay": 64}, "delay: must be whole and from 0 to 63"),
        ({"each_seat": True, "rules": 1}, "eachSeat: rules 1"),
    ]:
        with pytest.raises(camber.CamberError, match=message):
            camber.Batch(address=address, **options)
    with (
        camber.Batch(address=address, seats=2) as two,
        camber.Batch(address=address) as one,
        pytest.raises(camber.CamberError, match="state: has 2 seats"),
    ):
        one.reset(state=two.save())


def test_drivers_can_start_behind_the_bots_in_a_drawn_order(address):
    options = {"seats": 4, "bots": 2, "drivers_last": True}
    with camber.Batch("circuit", 16, address=address, **options) as batch:
        rows = [batch.look(world)["race"]["standings"] for world in range(16)]
    orders = {tuple(row["id"] for row in each) for each in rows}
    assert orders == {("Car#3", "Car#4", "Car", "Car#2"), ("Car#3", "Car#4", "Car#2", "Car")}


def test_a_seat_ends_by_itself_and_leaves_the_world_to_the_rest(tmp_path):
    options = {"seats": 3, "each_seat": True, "terminate_on": ["offRoad"], "max_ticks": 300}
    options["sensors"] = ["lateral", "speed"]
    with camber.Batch(PLAIN, db=tmp_path / "runs.db", **options) as batch:
        steps = [batch.step([[STAY, (-1, 0, 0.4), GO]], 100) for _ in range(2)]
        assert [car["id"] for car in batch.look()["cars"]] == ["Car", "Car#3"]
        steps.append(batch.step([[STAY, GO, STAY]], 200))
        assert not batch.step([[STAY] * 3]).seat_terminated.any()
    (gone,) = [ending for step in steps[:2] for ending in step.seats_ended]
    last = steps[2]
    assert (gone.seat, gone.reason) == (1, "offRoad") and not steps[1].ended
    assert last.rewards[0, 1] == 0 < last.rewards[0, 2]
    assert last.seat_terminated.tolist() == [[False, True, False]]
    assert last.seat_truncated.tolist() == [[True, False, True]] and last.truncated
    assert [(each.seat, each.tick) for each in last.seats_ended] == [(0, 300), (2, 300)]
    assert abs(last.ended[0].observation[1, 0]) == pytest.approx(1.01, abs=0.02)
    assert camber.read_run(tmp_path / "runs.db", last.ended[0].run).hash == last.ended[0].hash


@pytest.mark.parametrize("scene", ["freeway", "circuit"])
def test_a_seat_that_had_ended_in_a_state_ends_at_once(address, scene):
    with camber.Batch(scene, address=address, seats=2, each_seat=True) as batch:
        batch.reset(commands=[{"command": "seat.eliminate", "entityId": batch.cars[1]}])
        batch.reset(state=batch.save())
        ended = batch.step([[STAY, STAY]]).seats_ended
    assert [(each.seat, each.reason) for each in ended] == [(1, "seat.eliminated")]


def test_each_finisher_ends_as_it_crosses_the_line(address):
    with camber.TASKS["Camber/Circuit-v1"].batch(
        address=address, seats=3, each_seat=True, auto_reset=False
    ) as batch:
        steps = [batch.autopilot(3600) for _ in range(3)]
        rows = batch.look()["race"]["standings"]
    ended = sorted(steps[2].seats_ended, key=lambda each: each.tick)
    assert [each.reason for each in ended] == ["race.finished"] * 3 and steps[2].terminated
    assert [batch.cars[each.seat] for each in ended] == [row["id"] for row in rows]
    returns = sum(step.rewards[0] for step in steps)
    assert returns.min() > 5000


@pytest.mark.parametrize("worlds", [6, 8192])
def test_halves_that_step_in_turns_do_what_the_whole_does(address, worlds):
    options = {"address": address, "hashes": True, "max_ticks": 3, "sensors": ["speed", "ranges"]}
    scene = PLAIN | {"Rules": {"components": {"Rules": {"reserve": 0}}}}
    actions = np.random.default_rng(0).uniform(-1, 1, (4, worlds, 3))
    halves = slice(0, worlds // 2), slice(worlds // 2, worlds)
    with (
        camber.Batch(scene, worlds, **options) as whole,
        camber.Batch(scene, worlds, **options) as split,
    ):
        first = split.observations
        for each in actions:
            wanted = whole.step(each, 2)
            for half in halves:
                split.begin_step(each[half], 2, half)
            with pytest.raises(ValueError, match="end_step"):
                split.step(each)
            assert split.look()["tick"] == whole.ticks[0]
            got = [split.end_step() for _ in halves]
            assert tuple(step.worlds for step in got) == halves
            for name in ("observations", "rewards", "truncated"):
                joined = np.concatenate([getattr(step, name) for step in got])
                np.testing.assert_equal(joined, getattr(wanted, name))
            assert [e.world for step in got for e in step.ended] == [e.world for e in wanted.ended]
            np.testing.assert_equal(split.observations, whole.observations)
            assert split.hashes == whole.hashes
        assert not first[..., 0].any()
        split.begin_step(np.full((1, 3), np.nan), worlds=slice(4, 5))
        with pytest.raises(camber.CamberError, match="world 4, seat 0: must be finite"):
            split.end_step()
        with pytest.raises(ValueError, match="no step has begun"):
            split.end_step()
