"""Finding the `camber` binary, and running a private server."""

import os
import shutil
import subprocess
import sys
import tempfile
import warnings
import weakref
from pathlib import Path
from typing import IO, Any

from camber.errors import CamberError

StrPath = str | os.PathLike[str]

# Stops the server at a line or the end of its input, so it cannot outlive even a killed Python.
_KEEPER = '"$@" </dev/null & exec >&-; read -r _; kill $! 2>/dev/null; wait $!'

# So that Ctrl-C interrupts only Python. Linux schedules a session apart, which `nice` cannot reach.
_OWN_GROUP: dict[str, Any] = (
    {"process_group": 0} if sys.version_info >= (3, 11) else {"start_new_session": True}
)


def find_binary() -> str:
    """$CAMBER, or else the program that this package was installed with, or else `camber` on PATH,
    or else build/camber of the checkout that holds this."""
    if named := os.environ.get("CAMBER"):
        if found := shutil.which(named):
            return found
        raise CamberError("binary", f"$CAMBER is {named!r}, which is not a program")
    own = Path(__file__).absolute().with_name("bin") / "camber"
    built = Path(__file__, "../../../../build/camber").resolve()
    if found := shutil.which(own) or shutil.which("camber") or shutil.which(built):
        return found
    raise CamberError(
        "binary",
        "the camber program was not found: install this package from a whole checkout on Linux,"
        " set $CAMBER to the program, or put it on PATH",
    )


def private_environment() -> dict[str, str]:
    """The settings of some other server are not meant for a program that is started here."""
    return {name: text for name, text in os.environ.items() if not name.startswith("CAMBER_")}


def _read(log: IO[bytes]) -> str:
    """Leaves alone the offset that the server writes at."""
    return "" if log.closed else os.pread(log.fileno(), 1 << 16, 0).decode(errors="replace").strip()


def _stop(keeper: "subprocess.Popen[bytes]", log: IO[bytes]) -> str:
    with log:
        keeper.communicate(b"\n")
        return _read(log)


def _disown_servers() -> None:
    """A forked child neither stops its parent's servers nor keeps them alive."""
    for server in _servers:
        if server._stop.detach() and server._keeper.stdin:
            server._keeper.stdin.close()


_servers: "weakref.WeakSet[Server]" = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_servers)


class Server:
    """`camber serve` on a free port of loopback, until `close` or the end of this process.

    It records to `db` if that is given. Clients may name the files in the folder `scenes`.
    """

    def __init__(
        self,
        *,
        db: StrPath | None = None,
        scenes: StrPath | None = None,
        threads: int | None = None,
    ) -> None:
        command = [find_binary(), "serve", "--listen", "127.0.0.1:0", "--log-level", "warning"]
        command += [f"--db={os.fspath(db)}"] if db else ["--no-record"]
        command += [f"--scenes={os.fspath(scenes)}"] if scenes else []
        command += [f"--threads={threads}"] if threads else []
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed with the server)
        self._keeper = subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=private_environment(),
            **_OWN_GROUP,
        )
        self._stop = weakref.finalize(self, _stop, self._keeper, self._log)
        _servers.add(self)
        assert self._keeper.stdout
        ready = self._keeper.stdout.readline().decode()
        if not ready.startswith("listening on "):
            raise CamberError("binary", f"the server did not start: {self._stop()}")
        self.address = ready.split()[-1]

    def log(self) -> str:
        """Its warnings and errors so far."""
        return _read(self._log)

    def close(self) -> None:
        """Returns once the server has committed its recordings and gone. Its log is a warning."""
        if log := self._stop():
            warnings.warn(f"the Camber server logged:\n{log}", stacklevel=2)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
