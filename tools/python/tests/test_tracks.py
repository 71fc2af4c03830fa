"""Scenes from arrays and circuit files."""

import json
import math
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import camber

TURNS = np.linspace(0, math.tau, 40)
CIRCLE = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
DEEPRACER = np.hstack([3 * CIRCLE, 2.7 * CIRCLE, 3.3 * CIRCLE])


def points_of(scene):
    return scene["Circuit"]["components"]["Track"]["points"]


def lap_of(scene, **options):
    with camber.Room(scene, **options) as room:
        race = room.snapshot["race"]
        return race["distance"] / race["laps"]


def test_each_shape_of_array_gives_its_lane():
    ones = np.ones((len(CIRCLE), 1))
    for points, options, width in [
        (100 * CIRCLE, {}, 12),
        ((100 * CIRCLE).tolist(), {"width": 8}, 8),
        (np.hstack([100 * CIRCLE, 4 * ones, 3 * ones]), {}, 7),
        (DEEPRACER, {}, 0.6),
        (DEEPRACER.astype(np.float32), {"scale": 10}, 6),
    ]:
        assert {each["width"] for each in points_of(camber.track_scene(points, **options))} == {
            width
        }
    hill = points_of(camber.track_scene(np.hstack([100 * CIRCLE, 5 * CIRCLE[:, 1:]])))
    assert max(each.get("y", 0) for each in hill) == pytest.approx(5, abs=0.1)


def test_a_model_track_gets_a_car_that_a_bot_laps_it_with():
    with camber.Room(DEEPRACER, seats=2, bots=1) as room:  # it must pass the idle seat, too
        events = room.step(ticks=900)["events"]
    assert "race.lap" in {event["type"] for event in events}
    assert "car.contact" not in {event["type"] for event in events}


def test_arrays_and_files_are_scenes_here_and_on_a_server_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    places = (100 * CIRCLE / [111_319.5, 110_574.3] + [9, 0]).tolist()  # metres in a degree there
    line = json.dumps({"type": "LineString", "coordinates": places})
    route = "".join(f'<rtept lon="{lon}" lat="{lat:.12f}"/>' for lon, lat in places)
    files = {"a.geojson": line, "a.json": line, "a.GPX": f"<gpx><rte>{route}</rte></gpx>"}
    files |= dict.fromkeys(["a.csv", "a.txt"], "".join(f"{x},{y}\n" for x, y in 100 * CIRCLE))
    for name, text in files.items():
        Path(name).write_text(text)
    np.save("a.npy", 100 * CIRCLE)
    with camber.Server() as server:
        for scene in [*files, "a.npy", Path("a.npy"), 100 * CIRCLE]:
            assert lap_of(scene) == pytest.approx(math.tau * 100, rel=0.001)
            assert lap_of(scene, address=server.address) == lap_of(scene)
        with gymnasium.make("Camber/Circuit-v0", scene="a.npy", address=server.address) as env:
            env.reset(seed=0)
            assert sum(env.step([1, 0, 0])[1] for _ in range(10)) > 0


def test_a_narrow_lane_is_read_under_the_rules_that_it_runs_under(tmp_path):
    rows = np.hstack([20 * CIRCLE, np.full_like(CIRCLE, 0.55)])
    file = tmp_path / "narrow.csv"
    np.savetxt(file, rows, delimiter=",", header="x_m,y_m,w_tr_right_m,w_tr_left_m")

    def hashes(scene, **options):
        with (
            camber.Room(scene, **options) as room,
            camber.Batch(scene, hashes=True, **options) as batch,
        ):
            return room.step(1, ticks=240)["hash"], batch.hashes

    with camber.Server() as server:
        for rules in (1, 2):
            wanted = hashes(file, rules=rules)
            for scene in (file, rows):
                assert hashes(scene, rules=rules, address=server.address) == wanted


def test_geojson_in_a_json_file_takes_the_place_of_just_a_tasks_track(tmp_path):
    line = {"type": "LineString", "coordinates": (CIRCLE / 1000).tolist()}
    (tmp_path / "ring.json").write_text(json.dumps(line))
    with camber.TASKS["Camber/F1Tenth-v1"].batch(scene=tmp_path / "ring.json") as batch:
        assert batch.tick_rate == 100 and batch.look()["race"]["distance"] > 1300


def test_a_track_too_big_to_send_is_not_taken_for_its_namesake(tmp_path, monkeypatch):
    monkeypatch.setattr(camber.scenes, "_MOST_SENT_POINTS", 10)
    (tmp_path / "other").mkdir()
    files = [tmp_path / "a.csv", tmp_path / "other/a.csv"]
    for file in files:
        np.savetxt(file, 100 * CIRCLE, delimiter=",")
    with pytest.raises(ValueError, match=r"other/a\.csv: is too big to send"):
        camber.Batch("circuit", tracks=files)


def test_a_file_that_is_not_here_is_sought_in_the_servers_folder(tmp_path):
    (tmp_path / "far.gpx").write_text(
        '<gpx><rte><rtept lon="9" lat="0"/><rtept lon="9.001" lat="0"/><rtept lon="9.002" lat="0"/>'
        "</rte></gpx>"
    )
    with camber.Server(scenes=tmp_path) as server:
        assert lap_of("far.gpx", address=server.address) == lap_of("far", address=server.address)


def test_points_that_are_no_track_are_refused_with_the_cause(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}]))
    for points, cause in [
        (CIRCLE.T, r"shape \(2, 40\)"),
        ([[0, 0], [1, math.nan]], r"points\[1\]: must be finite"),
        ([[0, 0], [1]], "must be rows of x, y"),
        (tmp_path / "objects.npy", "objects.npy: must hold an array of numbers"),
    ]:
        with pytest.raises(ValueError, match=cause):
            camber.track_scene(points)
    with pytest.raises(camber.CamberError, match=r"^points: .* give a narrower width"):
        camber.track_scene(3 * CIRCLE)
    with pytest.raises(camber.CamberError, match=r"^points\[1\]: w_tr_left_m: must be at least 0"):
        camber.track_scene([[0, 0, 4, 4], [50, 0, 4, -4], [0, 50, 4, 4]])
