"""freeze.py FOLDER: records what the built program promises, into a folder for a new release.

A release's folder is never recorded again: that every later build keeps to it is the whole point.
"""

import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir, closing
from pathlib import Path
from typing import Any

import backend_plays
import plays
from conversation import Conversation, kind_of, start_server
from harness import Server
from promise import loosen, write_lines
from surface import requests, surface


def record(path: Path, script: Callable[[plays.Play], None]) -> list[dict[str, Any]]:
    """Plays it to a server of its own, and writes each step with what it gave."""
    server = start_server(path.stem)
    conversation, steps = Conversation(server), []

    def play(step: dict[str, Any], shape_only: bool = False) -> Any:
        got = conversation.play(step)
        steps.append(step | {"gives": [loosen(each, shape_only) for each in got]})
        return got

    try:
        script(play)
    finally:
        server.stop()
    write_lines(path, steps)
    return steps


def main(folder: Path) -> None:
    folder.mkdir()
    server = Server(Path.cwd())
    try:
        write_lines(folder / "surface.jsonl", list(surface(server).items()))
    finally:
        server.stop()

    steps = record(folder / "conversations.jsonl", plays.everything)
    steps += record(folder / "backend.jsonl", backend_plays.everything)
    sent = {f"request {kind_of(step['send'])}" for step in steps if "send" in step}
    if missed := dict(requests()).keys() - sent:
        sys.exit(f"no conversation has these: {', '.join(sorted(missed))}")

    with closing(sqlite3.connect("camber.db")) as db:
        db.execute("VACUUM INTO ?", [str(folder / "camber.db")])
    record(folder / "stored.jsonl", backend_plays.stored)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        main(target)
