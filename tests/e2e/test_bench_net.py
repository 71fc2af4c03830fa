"""The workloads of `camber bench` that start a server."""

import contextlib
import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import TIMEOUT, camber, command
from serving import eventually

TRIES = 20  # since a busy machine may fail to serve even four clients on time
WORDS = ("bench", "delta", "--size", 4, "--seats", 2, "--seconds", 0.5)


def test_figures_come_from_a_server_that_ignores_the_users_settings(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "CAMBER_NO_RECORD": "1"}
    runs = (camber(*WORDS, status=None, env=environment) for _ in range(TRIES))
    done = next(run for run in runs if "missed their rate" not in run.stderr)
    assert not list(tmp_path.iterdir())
    figures = {
        key: float(value) for key, value in re.findall(r"^ +(\w+) +(\S+)$", done.stdout, re.M)
    }
    assert figures["snapshotsPerClientSecond"] == pytest.approx(20, rel=0.5), done.stderr
    assert 0 < figures["bytesDownPerClientSecond"] < 2700
    assert figures["percentOfCore"] == pytest.approx(
        figures["cpuMillisecondsPerClientSecond"] * 4 / 10, abs=0.02, rel=0.01
    )


def test_a_server_that_misses_its_rate_gives_no_figure():
    bench = subprocess.Popen(command(*WORDS), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    children = Path(f"/proc/{bench.pid}/task/{bench.pid}/children")
    eventually(children.read_text)
    server = int(children.read_text())
    with contextlib.suppress(ProcessLookupError):
        while bench.poll() is None:
            for how, seconds in (signal.SIGSTOP, 0.3), (signal.SIGCONT, 0.05):
                os.kill(server, how)
                time.sleep(seconds)
    out, errors = bench.communicate(timeout=TIMEOUT)
    assert (bench.returncode, out) == (3, b"") and b"missed their rate" in errors


def test_a_crowd_that_is_refused_is_tried_again_smaller():
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    words = ("bench", "crowd", "--size", 1200)
    done = camber(*words, status=3, preexec_fn=few_descriptors)
    tried = re.findall(r"not (\d+) clients: .*open files", done.stderr)
    assert list(map(int, tried)) == list(range(1200, 0, -100)) and not done.stdout


@pytest.mark.parametrize(
    ("words", "on_udp"), [(["light"], 6), (["light", "--no-udp"], 0), (["websocket"], 0)]
)
def test_light_clients_drive_rooms_just_as_they_were_recorded(words, on_udp):
    words = ("bench", *words, "--size", 6, "--seats", 2, "--seconds", 0.5, "--json")
    runs = (camber(*words, status=None) for _ in range(TRIES))
    done = next(run for run in runs if "missed their rate" not in run.stderr)
    assert done.returncode == 0, done.stderr
    [figures] = json.loads(done.stdout).values()
    assert (figures["fullClients"], figures["clientsOnUdp"]) == (2, on_udp)
    assert figures["timelyInputsPerClientSecond"] == pytest.approx(60, rel=0.5)
