"""camber bench measures what it says. How fast anything is, is no test's business."""

import os

import pytest

from harness import camber, camber_json


def test_a_step_workload_has_the_cars_that_it_claims() -> None:
    figures = camber_json("bench", "cars", "--size", 50, "--seconds", 0.03)["cars"]
    assert figures["size"] == 50
    assert 48 <= figures["cars"] <= 50
    per_tick = figures["carUpdatesPerSecond"] * figures["microsecondsPerTick"] / 1e6
    assert per_tick == pytest.approx(figures["cars"])


def test_several_workloads_are_measured_in_the_order_given() -> None:
    names = ["circuit", "standard"]
    assert list(camber_json("bench", *names, "--seconds", 0.01)) == names


def test_a_wrong_workload_is_refused_before_any_is_measured() -> None:
    done = camber("bench", "standard", "circus", status=2)
    assert 'the nearest is "circuit"' in done.stderr
    assert not done.stdout
    assert "--size needs one workload" in camber("bench", "standard", "--size", 5, status=2).stderr


def test_the_replay_workloads_read_what_they_record_and_leave_no_file(tmp_path) -> None:
    options = {"env": os.environ | {"TMPDIR": str(tmp_path)}}
    figures = camber_json("bench", "recording", "--size", 10, **options)["recording"]
    assert figures["shareOfInputsChanged"] > 0.5
    assert 0 < figures["bytesPerDriverMinute"] <= 8000 and 0 < figures["clipBytes"] < 32000
    assert camber_json("bench", "verify", "--size", 1, **options)["verify"]["milliseconds"] > 0
    assert not list(tmp_path.iterdir())
