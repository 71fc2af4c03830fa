"""What the server tells Agones, as a stand-in for its sidecar hears it."""

import os
import signal
import time

import pytest

from agones_sidecar import Sidecar
from harness import TIMEOUT, camber, camber_json
from serving import PAD, enter, eventually, fetch, start_race


@pytest.fixture
def sidecar():
    stand_in = Sidecar()
    yield stand_in
    stand_in.stop()
    assert not stand_in.mistakes


@pytest.fixture
def pod(sidecar, serve):
    environment = os.environ | {"AGONES_SDK_HTTP_PORT": str(sidecar.server_port)}
    return lambda *words: serve("--linger-seconds", 0, *words, env=environment)


def await_pings(sidecar, count):
    wanted = sidecar.pings + count
    eventually(lambda: sidecar.pings >= wanted)


def test_a_server_is_ready_then_allocated_while_it_has_rooms(sidecar, pod):
    server = pod("--max-rooms", 5)
    eventually(lambda: "POST /ready: Connection refused" in server.log)
    failures = [503]
    sidecar.before = lambda path: failures.pop() if failures and path == "/ready" else None
    sidecar.start()
    eventually(lambda: sidecar.states[-1] == "Ready")
    eventually(lambda: sidecar.counters["rooms"] == {"count": 1, "capacity": 5})
    assert not failures and server.log.count("POST /ready: ") == 1

    clients = [enter(server, create={"scene": PAD})[0] for _ in range(2)]
    eventually(lambda: sidecar.counters["rooms"]["count"] == 3)
    for client in clients:
        client.send(type="leave")
        client.until("bye")
        client.close()
    eventually(lambda: sidecar.counters["rooms"]["count"] == 1)
    assert server.stop() == 0
    assert sidecar.states == ["Scheduled", "Ready", "Allocated", "Ready", "Shutdown"]


def test_a_server_that_is_allocated_but_given_no_room_becomes_ready_again(sidecar, pod):
    sidecar.start()
    pod("--join-seconds", 0.5)
    eventually(lambda: sidecar.counters["rooms"]["count"] == 1)
    sidecar.counters["rooms"]["count"] += 1
    sidecar.states.append("Allocated")
    eventually(lambda: sidecar.counters["rooms"]["count"] == 1)
    await_pings(sidecar, 2)
    assert sidecar.states == ["Scheduled", "Ready", "Allocated", "Ready"]


def test_a_draining_server_is_full_and_healthy_and_shuts_down_once_all_is_recorded(sidecar, pod):
    sidecar.start()
    server = pod("--drain-seconds", 600)
    recorded = []

    def look_at_the_recordings(path):
        if path == "/shutdown":
            recorded.extend(run["state"] for run in camber_json("replay", "list", server.db))

    sidecar.before = look_at_the_recordings
    racer, _ = start_race(server)
    eventually(lambda: sidecar.states[-1] == "Allocated")
    server.process.send_signal(signal.SIGTERM)
    eventually(lambda: sidecar.counters["rooms"] == {"count": 1, "capacity": 1})
    await_pings(sidecar, 1)
    assert sidecar.states[-1] == "Allocated"

    racer.send(type="input", throttle=1)
    racer.until("results")
    assert server.process.wait(TIMEOUT) == 0
    assert set(recorded) == {"finished"}
    assert sidecar.states[:4] == ["Scheduled", "Ready", "Allocated", "Shutdown"]


def test_an_overdue_room_does_not_have_the_pod_deleted(sidecar, pod):
    sidecar.start()
    server = pod("--bots", 1)
    eventually(lambda: sidecar.pings and sidecar.counters["rooms"]["count"])

    def reports_health_while_healthz_fails():
        """Health comes before the count in each turn, so this shows a turn with it."""
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(0.3)  # a room that is 250 ms behind is overdue
        server.process.send_signal(signal.SIGCONT)
        time.sleep(0.6)
        pings, count = sidecar.pings, sidecar.counters["rooms"]["count"]
        assert fetch(server, "/rooms", {"scene": PAD, "holdSeconds": 600}).status == 201
        eventually(lambda: sidecar.counters["rooms"]["count"] > count)
        return sidecar.pings > pings and fetch(server, "/healthz").status == 503

    eventually(reports_health_while_healthz_fails)


def test_a_retired_server_keeps_its_rooms_and_stops_after_the_last(sidecar, pod):
    sidecar.start()
    server = pod()
    client, _, _ = enter(server, create={"scene": PAD})
    eventually(lambda: sidecar.states[-1] == "Allocated")
    sidecar.labels["version"] = "retired"
    await_pings(sidecar, 2)
    client.send(type="leave")
    assert client.until("bye")["reason"] == "left"
    client.close()
    assert server.process.wait(TIMEOUT) == 0
    assert sidecar.states[-1] == "Shutdown"


def test_a_fleet_without_the_counter_is_told_once_and_still_served(sidecar, pod):
    sidecar.counters.clear()
    sidecar.start()
    server = pod()
    await_pings(sidecar, 3)
    assert sidecar.states[-1] == "Ready"
    assert server.log.count("PATCH /v1beta1/counters/rooms: status 404") == 1


def test_a_sidecar_that_is_gone_does_not_keep_the_server_from_stopping(pod):
    server = pod()
    assert server.stop(signal.SIGTERM) == 0
    assert "Agones has not been told of the shutdown" in server.log


@pytest.mark.parametrize("port", ["0", "65536", "sidecar"])
def test_a_wrong_port_is_refused_by_name(port):
    environment = os.environ | {"AGONES_SDK_HTTP_PORT": port}
    refused = camber("serve", "--listen", "127.0.0.1:0", env=environment, status=2)
    assert "AGONES_SDK_HTTP_PORT: must be a whole number from 1 to 65535" in refused.stderr
