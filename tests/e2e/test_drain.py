"""SIGTERM lets races end, and nothing else."""

import json
import os
import signal

import pytest

from harness import TIMEOUT, camber_json
from serving import PAD, SPRINT, enter, eventually, fetch, refusal, start_race


def drain(server):
    server.process.send_signal(signal.SIGTERM)
    eventually(lambda: "draining" in server.log)


def test_a_race_ends_with_results_while_all_else_is_turned_away(serve):
    server = serve("--drain-seconds", 600, "--lobby-seconds", 600, "--grace-seconds", 600)
    racer, welcome = start_race(server)
    others = [
        enter(server)[0],
        enter(server, create={"scene": SPRINT})[0],
        enter(server, create={"scene": SPRINT, "clock": "lockstep"})[0],
    ]
    drain(server)
    assert [each.until("bye")["reason"] for each in others] == ["shutdown"] * 3
    assert refusal(server.connect(), type="join", create={"scene": PAD})["code"] == "overloaded"
    assert fetch(server, "/rooms", {"scene": PAD}).status == 503
    assert fetch(server, "/healthz").status == 200

    racer.close()
    racer, _, _ = enter(server, room=welcome["room"], resume=welcome["resume"])
    racer.send(type="input", throttle=1)
    assert racer.until("results")["results"][0]["finished"]
    racer.send(type="rematch")
    assert racer.until("bye")["reason"] == "shutdown"
    assert server.process.wait(TIMEOUT) == 0

    runs = camber_json("replay", "list", server.db)
    assert [run["run"] for run in runs if run["room"] == welcome["room"]] == [welcome["run"]]
    assert {run["state"] for run in runs} == {"finished"}
    assert all(run["ok"] for run in camber_json("replay", "verify", server.db))


def test_a_race_that_outlasts_the_drain_is_cut_short_and_its_recording_finished(serve):
    settings = {"CAMBER_DRAIN_SECONDS": "0.3", "CAMBER_LOG_FORMAT": "json"}
    server = serve(env=os.environ | settings)
    racer, _ = start_race(server)
    assert server.stop(signal.SIGTERM) == 0
    assert racer.until("bye")["reason"] == "shutdown"
    log = [json.loads(line) for line in server.log.splitlines()]
    assert ("warning", "--drain-seconds is over; races cut short: 1") in [
        (entry["level"], entry["message"]) for entry in log
    ]
    assert {run["state"] for run in camber_json("replay", "list", server.db)} == {"finished"}


@pytest.mark.parametrize(("draining", "how"), [(False, signal.SIGINT), (True, signal.SIGTERM)])
def test_sigint_or_a_second_sigterm_does_not_wait(serve, draining, how):
    server = serve("--drain-seconds", 600)
    racer, _ = start_race(server)
    if draining:
        drain(server)
    assert server.stop(how) == 0
    assert racer.until("bye")["reason"] == "shutdown"


def test_a_race_of_bots_alone_is_not_waited_for(serve):
    server = serve("circuit", "--laps", 100, "--seats", 2, "--bots", 2, "--drain-seconds", 600)
    watcher, _, _ = enter(server, role="spectator")
    watcher.until("snapshot", lambda each: each["tick"] > 2)
    assert server.stop(signal.SIGTERM) == 0
    assert "draining" not in server.log


def test_a_race_is_told_how_long_it_has(serve):
    server = serve("--drain-seconds", 600)
    racer, _ = start_race(server)
    drain(server)
    assert 500 < racer.until("lobby", lambda each: "stopsIn" in each)["stopsIn"] <= 600
