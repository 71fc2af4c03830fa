"""The `camber` that a wheel puts on PATH. It is outside the package, which is slow to import."""

import os
import signal
import sys


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "camber", "bin", "camber")
    os.environ.setdefault("PYTHON", sys.executable)  # for `camber bench`
    os.execv(program, [program, *sys.argv[1:]])
