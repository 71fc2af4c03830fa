"""What was written against a release still works. freeze.py records a release's folder."""

import shutil
from pathlib import Path

import pytest

from changelog import is_named, named_breaks
from conversation import Conversation, start_server
from harness import ROOT, Server
from promise import breaks, read_lines
from serving import fetch
from surface import catalogued, surface

HERE = Path(__file__).parent

each_release = pytest.mark.parametrize(
    "release", sorted(HERE.glob("release-*")), ids=lambda path: path.name
)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    started = Server(tmp_path)
    yield started
    assert started.stop() == 0


def unnamed(release, findings):
    names = named_breaks((ROOT / "CHANGELOG.md").read_text(), int(release.name.split("-")[1]))
    return [finding for finding in findings if not is_named(finding, names)]


@each_release
def test_every_released_name_is_there_and_means_the_same(release, server):
    released = dict(read_lines(release / "surface.jsonl"))
    assert unnamed(release, breaks(released, surface(server))) == []


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(HERE.glob("release-*/*.jsonl")) if path.stem != "surface"],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_released_conversations_get_the_same_answers(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if path.stem == "stored":
        shutil.copy(path.with_name("camber.db"), tmp_path)
    server = start_server(path.stem)
    try:
        conversation = Conversation(server)
        for number, step in enumerate(read_lines(path), 1):
            got = conversation.play(step)
            assert unnamed(path.parent, breaks(step["gives"], got, f"line {number}")) == []
    finally:
        assert server.stop() == 0


@each_release
def test_released_rules_have_gained_no_name_and_no_range(release, server):
    """A row without `since` shows here. No changelog can excuse it."""
    released = dict(read_lines(release / "surface.jsonl"))
    rules = released["value CAMBER_RULES"]["atLeast"]
    now = dict(catalogued(fetch(server, f"/catalogue?rules={rules}").json))

    def read_by_the_step(names):
        kinds = ("component ", "command ", "event codes")
        return {name: table for name, table in names.items() if name.startswith(kinds)}

    assert read_by_the_step(now) == read_by_the_step(released)


CHANGELOG = """
## 3.0.0
### What you gain
| `Gained` | |
### What breaks
| Name | Change | Upgrade step |
| `Race.laps`, `--keep` | See `CarDrive`. | |
## 2.0.0
### What breaks
#### Backends
| `players.account` | | |
## 1.0.0
"""


@pytest.mark.parametrize(
    ("release", "finding", "allowed"),
    [
        (1, ".component Race.laps.default: was 3, is 4", True),
        (1, ".camber serve.--keep: is gone", True),
        (1, "line 7[0].players[1].account: is gone", True),
        (2, "line 7[0].players[1].account: is gone", False),
        (1, ".component Race.lapsDone: is gone", False),
        (1, ".component Race.distance: was 'Race.laps', is 2", False),
        (1, ".component CarDrive: is gone", False),
        (1, ".component Gained: is gone", False),
    ],
)
def test_a_break_is_allowed_only_if_a_later_changelog_names_it(release, finding, allowed):
    assert is_named(finding, named_breaks(CHANGELOG, release)) == allowed


@pytest.mark.parametrize(
    ("released", "now", "kept"),
    [
        ({"a": [1]}, {"a": [1.0, 2], "b": 3}, True),
        ({"a": {"any": "str"}}, {"a": "other"}, True),
        ({"a": {"any": "str"}}, {"a": 1}, False),
        ({"a": 1}, {"b": 1}, False),
        ({"a": 1}, {"a": True}, False),
        ({"atLeast": 2}, {"atLeast": 3}, True),
        ({"atLeast": 2}, {"atLeast": 1}, False),
        ({"atMost": 2}, {"atMost": 1}, True),
        ({"atMost": 2}, {"atMost": 3}, False),
        ([1, 2], [1], False),
        ([1, 2], [2, 1], False),
    ],
)
def test_only_additions_keep_a_promise(released, now, kept):
    assert (not list(breaks(released, now))) == kept
