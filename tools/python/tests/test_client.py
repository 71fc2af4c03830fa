"""The client, the private server, the reader and the examples, against the built binary."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import camber
from tls_proxy import ending_tls

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(*words, **options):
    command = [sys.executable, *map(str, words)]
    return subprocess.check_output(command, text=True, timeout=600, **options)


def listens(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(address.split(":")[1]))) == 0


def test_a_room_holds_buttons_and_its_recording_gives_them_back():
    with camber.Room("skidpad", db="runs.db") as room:
        assert room.buttons == ["handbrake", "rescue"]
        events = room.step(buttons=["rescue"], ticks=2)["events"]
        assert [each["type"] for each in events] == ["button.pressed", "car.reset"]
        with pytest.raises(camber.CamberError, match='nearest known name is "rescue"'):
            room.step(buttons=["rescu"])
        room.step()
    assert camber.read_run("runs.db").buttons == [["rescue"], ["rescue"], []]
    with camber.Room(rules=1) as room, pytest.raises(ValueError, match="rules 1 have none"):
        room.step(buttons=["rescue"])


def test_an_environment_takes_a_number_for_each_button():
    env = camber.CamberEnv("skidpad", buttons=["rescue"], terminate_on=["car.reset"])
    env.reset()
    assert env.action_space.shape == (4,)
    assert [env.step([0, 0, 0, held])[2] for held in (-1, 0, 1)] == [False, False, True]
    env.close()


def test_rooms_and_batches_take_classes():
    scene = {
        "Car": {"tags": ["player"], "components": {"CarDrive": {}}},
        "Van": {"tags": ["class"]},
        "Kart": {"tags": ["class"]},
    }
    with camber.Room(scene, bots=1, car_class="Van", bot_classes=["Kart"]) as room:
        assert [car["class"] for car in room.step()["cars"]] == ["Van", "Kart"]
    with camber.Room(scene, classes=["Van"], data={"skin": 3}) as room:
        assert room.welcome["classes"] == ["Van"]
        assert room.welcome["players"][0]["data"] == {"skin": 3}
    with camber.Batch(scene, classes=["Kart"]) as batch:
        batch.step([[0, 0, 0]])
        assert batch.look()["cars"][0]["class"] == "Kart"


def test_a_private_server_stops_with_its_client():
    with camber.Room() as room:
        assert listens(room.address)
    assert not listens(room.address)


DIES_BEFORE_ITS_CHILD = """
import camber, os, signal, sys
server = camber.Server()
print(server.address, flush=True)
if os.fork():
    os.kill(os.getpid(), signal.SIGKILL)
sys.stdin.read()
"""


def test_a_private_server_does_not_outlive_a_killed_python_whose_child_lives_on():
    command = [sys.executable, "-c", DIES_BEFORE_ITS_CHILD]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        address, deadline = parent.stdout.readline().decode(), time.monotonic() + 60
        while listens(address):
            assert time.monotonic() < deadline
            time.sleep(0.02)


FORKS = """
import camber, os
with camber.Batch(db="runs.db") as batch:
    if os.fork():
        os.wait()
    try:
        batch.step([[1, 0, 0]])
        print(batch.ticks[0])
    except camber.CamberError as error:
        print(error)
"""


def test_a_forked_child_can_neither_use_nor_end_its_parents_batch():
    child, parent = python("-c", FORKS).splitlines()
    assert "before a fork" in child and parent == "1"


def test_ctrl_c_leaves_a_private_server_running():
    script = "import camber, os, signal; room = camber.Room(); signal.signal(2, signal.SIG_IGN)"
    script += "; os.killpg(0, 2); print([room.step()['tick'] for _ in range(500)][-1])"
    assert python("-c", script, start_new_session=True) == "500\n"


def test_a_connection_that_is_gone_says_so():
    with camber.Server() as server:
        room = camber.Room(address=server.address)
    with room, pytest.raises(camber.CamberError, match="server closed"):
        room.step()
    with pytest.raises(camber.CamberError, match="is closed"):
        room.step()


def test_what_keeps_a_server_from_starting_is_told(monkeypatch, tmp_path):
    with pytest.raises(camber.CamberError, match=r"did not start: .*nowhere"):
        camber.Server(db=tmp_path / "nowhere" / "runs.db")
    with pytest.raises(camber.CamberError, match='unknown sensor "sonar"'):
        camber.Batch(sensors=["sonar"])
    monkeypatch.setenv("CAMBER", "/no/camber")
    with pytest.raises(camber.CamberError, match="CAMBER is '/no/camber'"):
        camber.Server()


def test_the_reply_to_an_input_shows_its_effect():
    with camber.Room(sensors=["speed"]) as room:
        assert room.step(throttle=np.float32(1))["sensors"]["speed"] == pytest.approx(14 / 60)


def test_a_layout_is_a_mapping_in_the_order_of_the_observation():
    with camber.Batch(sensors=["ranges", "speed"]) as batch:
        assert list(batch.layout.items()) == [("speed", slice(0, 1)), ("ranges", slice(1, 20))]
        assert "speed" in batch.layout and "cars" not in batch.layout


def test_the_thousandth_reset_equals_a_fresh_process():
    def drive(room):
        return [room.step(1, 0, 0.1, ticks=10)["hash"] for _ in range(30)]

    with camber.Room(seed=5) as fresh, camber.Room() as used:
        for seed in range(999):
            used.reset(seed)
        used.reset(5)
        assert drive(used) == drive(fresh)


def test_a_saved_state_drives_on_in_another_process_unless_it_is_damaged():
    with camber.Room("circuit", seed=2, bots=1) as one, camber.Room("circuit", bots=1) as other:
        one.step(1, ticks=300)
        state = one.save()
        with pytest.raises(camber.CamberError) as refused:
            other.restore(state[:-1])
        assert refused.value.code == "bad_state"
        other.restore(state)
        assert other.step(1, ticks=60)["hash"] == one.step(1, ticks=60)["hash"]


def test_two_bots_share_a_room():
    with camber.Room(seats=2, room="duel") as one:
        other = camber.Room(room="duel", address=one.address)
        with other, ThreadPoolExecutor() as pool:
            ours, theirs = pool.map(lambda room: room.step(1), (one, other))
    assert (one.car, other.car, ours["tick"], ours["hash"]) == ("Car", "Car#2", 1, theirs["hash"])


def test_a_closed_room_frees_its_seat_for_the_next_program():
    with camber.Room(seats=2, room="duel") as host:
        for _ in range(3):
            with camber.Room(room="duel", address=host.address) as guest:
                assert guest.car == "Car#2"


def test_a_realtime_room_is_refused_and_keeps_no_seat():
    with camber.Server() as server:
        for _ in range(9):  # it has eight
            with pytest.raises(camber.CamberError, match="must be lockstep, and is realtime"):
                camber.Room(room="main", address=server.address)


def test_a_request_that_was_interrupted_does_not_answer_the_next():
    with camber.Room() as room:
        room.send({"type": "input", "id": -1})
        assert room.step()["tick"] == 2


def test_a_recorded_episode_reads_back_as_it_was_driven(tmp_path):
    actions = np.random.default_rng(0).uniform((0, 0, -1), (1, 0.2, 1), (50, 2, 2, 3))
    with camber.Batch("highway", 2, seats=2, max_ticks=50, db=tmp_path / "runs.db") as batch:
        with pytest.raises(ValueError, match=r"\(2, 2, 3\), got \(2, 3\)"):
            batch.step(actions[0, 0])
        seen = []
        for action in actions:
            seen.append(batch.observations[1, 1])
            ended = batch.step(action).ended
    run = camber.read_run(tmp_path / "runs.db", ended[1].run, car="Car#2")
    np.testing.assert_equal(run.ticks, np.arange(1, 51))
    np.testing.assert_allclose(run.inputs, actions[:, 1, 1], atol=1 / 254)
    np.testing.assert_equal(run.observations, seen)
    np.testing.assert_equal(run.next_observations[-1], ended[1].observation[1])
    assert (run.hash, run.layout.shapes) == (ended[1].hash, batch.layout.shapes)
    with pytest.raises(camber.CamberError, match="Bus never"):
        camber.read_run(tmp_path / "runs.db", car="Bus")
    with pytest.raises(camber.CamberError, match=r"missing\.db"):
        camber.read_run(tmp_path / "missing.db")


def numbers(text):
    return [int(number) for number in re.findall(r"-?\d+", text)]


def test_the_lane_keeper_drives():
    with camber.Server() as server:
        assert numbers(python(ROOT / "examples/lane_keeper.py", server.address))[0] > 900


def test_the_planner_outruns_the_traffic_untouched():
    metres, seconds, contacts = numbers(python(ROOT / "examples/planner.py", "--seconds", 20))
    assert metres / seconds > 24 and contacts == 0


def test_the_learner_beats_random_driving_on_unseen_seeds():
    before, *_, after = python(ROOT / "examples/learner.py", "--generations", 4).splitlines()
    assert numbers(after)[0] > numbers(before)[0] + 300


def test_camber_bench_measures_the_package_or_says_what_to_install():
    command = [camber.find_binary(), "bench", "lockstep", "batch", "scan", "--seconds", "0.05"]
    command.append("--json")
    figures = json.loads(
        subprocess.check_output(command, env=os.environ | {"PYTHON": sys.executable})
    )
    assert all(figures[name]["stepsPerSecond"] > 0 for name in ("lockstep", "batch", "scan"))
    done = subprocess.run(command, env={"PYTHON": "/bin/false"}, capture_output=True, check=False)
    assert done.returncode == 3 and b"pip install" in done.stderr


@pytest.mark.parametrize("page", ["bots", "gym", "batches", "sensors"])
def test_the_manuals_python_runs(page):
    text = (ROOT / f"docs/{page}.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    for block in blocks:
        if "stable_baselines3" not in block:  # which tests_sb3 runs
            python("-W", "error::UserWarning", "-c", block)


def test_a_wheel_of_the_client_alone_works_with_the_binary_on_the_path(tmp_path):
    shutil.copytree(ROOT / "tools/python", "source")
    python("source/backend/camber_wheel.py", ".")
    with zipfile.ZipFile(next(tmp_path.glob("*-any.whl"))) as wheel:
        assert "camber/py.typed" in wheel.namelist()
        wheel.extractall("site")
    Path("bin").mkdir()
    Path("bin/camber").symlink_to(camber.find_binary())
    script = "import gymnasium; print(gymnasium.make('camber:Camber/Circuit-v0').reset(seed=4)[1])"
    said = python("-c", script, env={"PATH": f"bin:{os.defpath}", "PYTHONPATH": "site"})
    assert said == "{'seed': 4, 'tick': 180}\n"


def test_a_rooms_car_table_has_what_its_maps_would():
    with camber.Room(bots=2) as maps, camber.Room(bots=2, car_table=True) as table:
        cars = maps.step(throttle=1, steer=0.1, ticks=300)["cars"]
        table.step(throttle=1, steer=0.1, ticks=300)
        assert len(cars) > 3 and table.car_ids == [car["id"] for car in cars]
        for key in ("x", "y", "z", "yaw", "vx", "vz", "speed", "yawRate"):
            assert table.cars[key].tolist() == [car[key] for car in cars]
        with pytest.raises(AttributeError, match="car_table=True"):
            len(maps.cars)


def test_a_room_is_driven_over_tls_only_if_the_certificate_is_trusted(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with (
        camber.Client() as host,
        ending_tls(int(host.address.split(":")[1]), "IP:127.0.0.1") as port,
    ):
        with pytest.raises(camber.CamberError, match="certificate verify failed"):
            camber.Room(address=f"tls://127.0.0.1:{port}")
        monkeypatch.setenv("SSL_CERT_FILE", "server.pem")
        with pytest.raises(camber.CamberError, match="mismatch"):
            camber.Room(address=f"tls://localhost:{port}")
        with camber.Room(address=f"tls://127.0.0.1:{port}") as room:
            assert room.step(throttle=1, ticks=30)["cars"][0]["speed"] > 0
