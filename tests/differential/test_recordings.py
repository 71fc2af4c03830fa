"""What release 1 records, this build replays, and runs again from the same scene and script."""

import pytest
from builds import CURRENT, RELEASE_1
from cases import BUNDLED, BUNDLED_FOLDER, Case, kinds
from difference import difference, trace_difference

TICKS = 600
EVERY = 23
HUNTED_RUNS = 4


def assert_replays(recording):
    old = RELEASE_1.json("replay", "verify", recording)
    assert old[0]["ok"] and old[0]["ticks"] > 0
    assert difference(old, CURRENT.json("replay", "verify", recording)) is None
    traces = RELEASE_1.trace(recording, EVERY), CURRENT.trace(recording, EVERY)
    assert trace_difference(*traces) is None


def test_every_bundled_scene_of_release_1_is_tried():
    assert sorted(path.stem for path in BUNDLED_FOLDER.glob("*.json")) == BUNDLED


@pytest.mark.parametrize(("kind", "number"), kinds(bundled=8, odd=200))
def test_a_scripted_run_is_the_same(tmp_path, kind, number):
    case = Case.draw(tmp_path, "script", kind, number)
    words = ["run", *case.scripted(TICKS), "--trace", "--every", EVERY]
    whole, clip, state = (tmp_path / name for name in ("run.db", "clip.db", "clip.state"))
    old = RELEASE_1.output(*words, "--db", whole)
    assert_replays(whole)
    assert trace_difference(old, CURRENT.output(*words)) is None

    # A clip opens from a state that release 1 saved, and a state's file holds its scene too.
    [run] = RELEASE_1.json("replay", "list", whole)
    tick = case.dice.randrange(run["to"])
    RELEASE_1.output(
        "replay", "export", whole, "--from", tick, "--to", min(tick + 60, run["to"]), "-o", clip
    )
    assert_replays(clip)
    RELEASE_1.output("replay", "show", whole, "--at", tick, "--save", state)
    assert CURRENT.json("replay", "diff", whole, state)["same"]


@pytest.mark.parametrize(("kind", "number"), kinds(bundled=2, odd=25))
def test_runs_that_hunt_draws_replay(tmp_path, kind, number):
    """A hunt keeps a run only if it finds something, so it looks for one of its own commands."""
    case = Case.draw(tmp_path, "hunt", kind, number)
    seeds = f"{case.seed + 100 * number}..{case.seed + 100 * number + 99}"
    goal = ("--until", "game.emit", "--max-finds", HUNTED_RUNS, "--ticks", 2 * TICKS)
    found = tmp_path / "finds"
    hunt = RELEASE_1.attempt(
        "hunt", case.argument, "--seeds", seeds, *goal, "--threads", 1, "-o", found
    )
    recordings = sorted(found.glob("*.db"))
    assert len(recordings) == HUNTED_RUNS, hunt.stderr
    for recording in recordings:
        assert_replays(recording)
