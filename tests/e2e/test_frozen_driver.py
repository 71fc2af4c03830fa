"""A driver that stops, behind a relay that hides it from the server's kernel."""

import contextlib
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT, camber_lines, command
from relay import Relay
from serving import PAD, car, enter

SECOND = 20  # in a watcher's snapshots
FAR_OBSTACLES = {
    f"Block{i}": {"components": {"MeshPrimitive": {"position": [500, 0, 9 * i]}, "Obstacle": {}}}
    for i in range(60)
}


@contextlib.contextmanager
def running(*words):
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def plain_driver(port, transport, habit, rate=20):
    return running(sys.executable, ROOT / "tests/e2e/plain_driver.py", port, transport, habit, rate)


def bot(port):
    return running(
        *command("bot", "--connect", f"127.0.0.1:{port}", "--stream", "delta", "--seconds", 60)
    )


def pad(serve, scene=PAD):
    Path("pad.json").write_text(json.dumps(scene))
    server = serve("pad.json", "--seats", 1, "--udp-advertise", ":0")  # so no relay is passed by
    return server, enter(server, role="spectator")[0]


def speed(snapshot):
    return car(snapshot)["speed"] if car(snapshot) else 0


def watch_it_drive(watcher, seconds):
    watcher.until("snapshot", lambda each: speed(each) > 1)
    speeds = [speed(watcher.until("snapshot")) for _ in range(seconds * SECOND)]
    assert min(speeds) > 1 and speeds[-1] > 0.9 * max(speeds)


def freeze_and_thaw(driver, watcher, within_seconds):
    driver.send_signal(signal.SIGSTOP)
    watcher.until("snapshot", lambda each: speed(each) < 1, limit=within_seconds * SECOND)
    driver.send_signal(signal.SIGCONT)
    watcher.until("snapshot", lambda each: speed(each) > 5, limit=10 * SECOND)


@pytest.mark.parametrize(
    ("transport", "habit"),
    [("tcp", "steers"), ("tcp", "repeats"), ("tcp", "pings"), ("ws", "holds")],
)
def test_a_frozen_drivers_car_brakes_until_it_is_back(serve, transport, habit):
    server, watcher = pad(serve)
    with plain_driver(Relay(server.port).port, transport, habit) as driver:
        watch_it_drive(watcher, 3)
        freeze_and_thaw(driver, watcher, within_seconds=7)


def test_a_driver_that_sends_only_changes_holds_the_last(serve):
    server, watcher = pad(serve)
    with plain_driver(Relay(server.port).port, "tcp", "ramps"):
        watch_it_drive(watcher, 6)


def test_a_driver_that_only_reads_holds_its_input_until_it_stops_reading(serve):
    server, watcher = pad(serve, PAD | FAR_OBSTACLES)
    with plain_driver(Relay(server.port).port, "tcp", "holds", rate=60) as driver:
        watch_it_drive(watcher, 4)
        freeze_and_thaw(driver, watcher, within_seconds=20)


def test_the_c_clients_car_brakes_when_it_freezes(serve):
    server = serve("circuit", "--lobby-seconds", 0)
    with bot(Relay(server.port).port) as driver:
        watcher, _, _ = enter(server, role="spectator")
        watcher.until("snapshot", lambda each: speed(each) > 10)
        driver.send_signal(signal.SIGSTOP)
        start = watcher.until("snapshot")["tick"]
        watcher.until("snapshot", lambda each: each["tick"] > start + 7 * 60)
    assert server.stop() == 0
    assert last_line(server, "--inputs")["inputs"][0]["brake"] == 1


def last_line(server, flag, back=60):
    return camber_lines("replay", "trace", server.db, flag)[-back]


@pytest.mark.parametrize(("client", "known"), [("ws", True), ("c", True), ("tcp", False)])
def test_the_recorded_round_trip_is_never_the_relays(serve, client, known):
    server, watcher = pad(serve)
    port = Relay(server.port, delay=0.04).port
    with bot(port) if client == "c" else plain_driver(port, client, "holds"):
        start = watcher.until("snapshot", car)["tick"]
        watcher.until("snapshot", lambda each: each["tick"] > start + 4 * 60)
        assert server.stop() == 0
    (link,) = last_line(server, "--network", back=1)["network"]
    assert link["roundTripMs"] >= 80 if known else link.get("roundTripMs") is None
