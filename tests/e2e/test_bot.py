"""camber bot, and through it the C client, against a real server."""

import asyncio
import json
import socket
import subprocess
import sys

import pytest

from harness import ROOT, TIMEOUT, camber, camber_json, command

sys.path.append(str(ROOT / "tools/bench"))
from delay_proxy import delay_proxy

STREAMS = ["plain", "delta", "mirror"]


def start_bots(server, *words):
    words = command("bot", "--connect", server.address, "--seconds", TIMEOUT, "--json", *words)
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def stop_bots(bots):
    bots.terminate()
    report, log = bots.communicate(timeout=TIMEOUT)
    assert bots.returncode == 0, log
    return json.loads(report)


def test_it_fills_as_many_rooms_as_it_needs_and_reports(serve):
    words = ("--create", "highway", "--count", 5, "--seats", 2, "--stream", "delta", "--no-udp")
    report = camber_json("bot", "--connect", serve().address, "--seconds", 1, *words)
    assert (report["clients"], report["rooms"], report["desyncs"]) == (5, 3, 0)
    assert 0 < report["snapshotsPerSecond"] < 30
    assert 0 < report["bytesUpPerSecond"] < report["bytesDownPerSecond"] < report["joinBytes"]
    assert report["lateInputs"] <= report["inputs"]


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("scene", ["highway", "circuit"])
def test_bots_really_drive(serve, scene, stream):
    """In a lockstep room, where a minute of driving takes a moment and no timing can matter."""
    server = serve()
    watcher = server.connect()
    create = {"scene": scene, "clock": "lockstep", "seats": 1}
    room = watcher.join(role="spectator", create=create)["room"]
    bots = start_bots(server, "--room", room, "--stream", stream)
    try:
        last = watcher.until("snapshot", lambda snapshot: snapshot["tick"] >= 1200)
        watcher.close()
    finally:
        stop_bots(bots)
    assert (
        last["race"]["standings"][0]["distance"] if "race" in last else last["cars"][0]["z"]
    ) > 250


@pytest.mark.parametrize(("preset", "width"), [("bmw320i", 12), ("f1tenth", 4)])
def test_a_bot_drives_a_single_track_car_from_snapshots(serve, preset, width):
    track = {"generate": {"seed": 1, "length": 50 * width, "width": width, "clearance": width}}
    scene = {
        "Course": {"components": {"Track": track, "Race": {}}},
        "Car": {"tags": ["player"], "components": {"SingleTrack": {"preset": preset}}},
    }
    server = serve()
    watcher = server.connect()
    room = watcher.join(role="spectator", create={"scene": scene, "clock": "lockstep"})["room"]
    bots = start_bots(server, "--room", room, "--stream", "delta")
    try:
        last = watcher.until("snapshot", lambda snapshot: snapshot["tick"] >= 1200)
        watcher.close()
    finally:
        stop_bots(bots)
    assert last["race"]["standings"][0]["distance"] > 12 * width


def test_bots_say_ready_in_a_race_room(serve):
    server = serve()
    watcher = server.connect()
    create = {"scene": "circuit", "seats": 2, "lobbySeconds": 10 * TIMEOUT}
    room = watcher.join(role="spectator", create=create, rate=5)["room"]
    bots = start_bots(server, "--room", room, "--count", 2)
    try:
        watcher.until("lobby", lambda lobby: lobby["phase"] == "countdown", limit=5 * TIMEOUT)
    finally:
        assert stop_bots(bots)["clients"] == 2


@pytest.mark.parametrize("path", [("--no-udp",), ("--udp-advertise", ":0")])
def test_mirrors_stay_in_step_through_delay_jitter_and_loss(serve, path):
    server = serve("highway", "--bots", 4, *path)

    async def drive():
        async with delay_proxy(server.port, 0.150, 0.030, loss=0.1) as port:
            words = ("--count", 3, "--stream", "mirror", "--seconds", 2)
            return await asyncio.to_thread(
                camber_json, "bot", f"--connect=127.0.0.1:{port}", *words
            )

    report = asyncio.run(drive())
    assert report["desyncs"] == 0
    assert report["roundTripSeconds"] > 0.09
    assert report["metresDriven"] > 0


def test_each_client_takes_a_token_of_its_own(serve, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("s" * 40)
    words = ["bot", "--connect", serve("--secret-file", secret).address, "--seconds", 0.1]
    assert "unauthorized" in camber(*words, status=2).stderr
    for account in ("ada", "bob"):
        words += [
            "--token",
            camber("token", "--secret-file", secret, "--sub", account).stdout.strip(),
        ]
    assert camber_json(*words, "--count", 2)["clients"] == 2


def test_a_scene_file_is_sent_whole(serve, tmp_path):
    scene = tmp_path / "pad.json"
    scene.write_text('{"Kart": {"tags": ["player"], "components": {"CarDrive": {}}}}')
    words = ("--connect", serve().address, "--create", scene, "--seconds", 0.1)
    assert camber("bot", *words).stdout.startswith("1 client in 1 room")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("--room", "nowhere"), "not_found"),
        (("--count", 9), "room_full"),
        (("--create", "hihgway"), "hihgway"),
        (("--seats", 2), "needs --create"),
    ],
)
def test_a_refusal_is_bad_input(serve, words, complaint):
    assert complaint in camber("bot", "--connect", serve().address, *words, status=2).stderr


def test_a_bad_address_is_bad_input_and_a_closed_port_is_the_environment():
    assert "HOST:PORT" in camber("bot", "--connect", "127.0.0.1", status=2).stderr
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        failed = camber("bot", "--connect", address, status=3)
    assert f"cannot connect to {address}: Connection refused" in failed.stderr


def test_a_server_that_stops_ends_the_run(serve):
    server = serve()
    watcher = server.connect()
    watcher.join(role="spectator")
    bots = start_bots(server)
    watcher.until("snapshot", lambda snapshot: any(car["speed"] > 1 for car in snapshot["cars"]))
    assert server.stop() == 0
    assert "shutdown" in bots.communicate(timeout=TIMEOUT)[1]
    assert bots.returncode == 3
