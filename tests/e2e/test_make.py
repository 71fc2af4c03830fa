"""The Makefile, in a dry run in which `echo` plays each make that it starts."""

import os
import subprocess

import pytest

from harness import ROOT


@pytest.mark.parametrize(
    "goals", ["web build/camber-tests", "build/camber product", "clean all", "web-package test"]
)
def test_a_goal_that_would_race_with_another_takes_its_turn(goals):
    done = subprocess.run(
        ["make", "-n", "-j2", "MAKE=echo making", *goals.split()],
        cwd=ROOT,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
        check=True,
    )
    started = [line for line in done.stdout.splitlines() if line.startswith("making")]
    assert started == [f"making {goal}" for goal in goals.split()]
    assert "build/obj" not in done.stdout
