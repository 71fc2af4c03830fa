"""A built `camber`, driven from outside: this tree's, release 1's, or a mutant's."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_S = 120

# Release 1's, by name, so that a later sensor changes nothing here.
SENSORS = [
    *("lateral", "width", "headingError", "speed", "forwardSpeed", "rightSpeed", "progress"),
    *("curvature", "surface", "ranges", "opponents", "cars", "waypoints"),
]


@dataclass(frozen=True)
class Build:
    program: Path

    def attempt(self, *words: object, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        command = [str(self.program), *map(str, words)]
        return subprocess.run(
            command, cwd=cwd, capture_output=True, text=True, timeout=TIMEOUT_S, check=False
        )

    def output(self, *words: object) -> str:
        """What a verb prints. It must succeed."""
        done = self.attempt(*words)
        assert done.returncode == 0, (
            f"{' '.join(done.args)} gave {done.returncode}:\n{done.stdout[-300:]}{done.stderr}"
        )
        return done.stdout

    def json(self, *words: object) -> Any:
        return json.loads(self.output(*words, "--json"))

    def trace(self, recording: Path, every: int, *words: object, sensors: object = SENSORS) -> str:
        """Every event of a run, and all else that can be read from it at every so many ticks."""
        extras = ("--inputs", "--sensors", json.dumps(sensors))
        return self.output("replay", "trace", recording, "--every", every, *extras, *words)

    @contextmanager
    def serving(self) -> Iterator[int]:
        """A server that records nothing. Gives its port on loopback."""
        command = [str(self.program), "serve", "--no-record", "--listen", "127.0.0.1:0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                line = server.stdout.readline()
                assert line.startswith("listening on "), f"{self.program} does not serve"
                yield int(line.rsplit(":", 1)[1])
            finally:
                server.kill()


CURRENT = Build(Path(os.environ.get("CAMBER", ROOT / "build/camber")).resolve())
RELEASE_1 = Build(ROOT / "build/release-1/build/camber")
