"""Release 1's own client, on this build's server."""

import json
import signal
import subprocess
import time

import pytest
from builds import RELEASE_1

from harness import Server, camber_lines


@pytest.mark.parametrize("stream", ["plain", "delta", "mirror"])
def test_it_keeps_its_seat_through_a_stopped_server_and_drives_again(tmp_path, stream):
    server = Server(tmp_path, "circuit", "--rules", 1, "--lobby-seconds", 0)
    words = ["bot", "--connect", f"127.0.0.1:{server.port}", "--stream", stream, "--seconds", "12"]
    try:
        with subprocess.Popen([RELEASE_1.program, *words], stdout=subprocess.DEVNULL) as bot:
            time.sleep(4)
            server.process.send_signal(signal.SIGSTOP)
            time.sleep(1)
            server.process.send_signal(signal.SIGCONT)
        assert bot.returncode == 0
    finally:
        server.stop()
    lines = camber_lines("replay", "trace", server.db, "--inputs")[-180:-60]
    assert len({str(line["inputs"]) for line in lines}) > 1
    assert max(line["cars"][0]["speed"] for line in lines) > 1


@pytest.mark.parametrize("stream", ["plain", "delta", "mirror"])
def test_it_drives_under_the_newest_rules_beside_a_driver_with_buttons(tmp_path, stream):
    server = Server(tmp_path, "highway", "--bots", 2)
    try:
        server.connect().join(stream="delta")
        server.clients[0].send(type="input", throttle=1, steer=1, buttons=["handbrake"])
        words = ["bot", "--connect", server.address, "--stream", stream, "--seconds", "2", "--json"]
        told = json.loads(subprocess.check_output([RELEASE_1.program, *words]))
    finally:
        server.stop()
    assert told["metresDriven"] > 0 and told["snapshotsPerSecond"] > 0
