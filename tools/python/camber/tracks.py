"""Scenes from real tracks: arrays, .npy files, and the circuit files that the server reads."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from camber.errors import CamberError
from camber.server import StrPath, find_binary, private_environment

_HEADERS = {2: "x,y", 3: "x,y,height", 4: "x_m,y_m,w_tr_right_m,w_tr_left_m", 6: "x,y,width"}
_SHAPES = (
    "rows of x, y; of x, y, height; of x, y and the widths to the right and the left;"
    " or DeepRacer's centre, inner and outer x, y"
)


class Circuit(dict[str, Any]):
    """A scene that stands for its track, so a task takes only that and keeps its own car."""


def _table(points: ArrayLike) -> str:
    try:
        rows = np.asarray(points, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"points: must be {_SHAPES}: {error}") from error
    if rows.ndim != 2 or rows.shape[1] not in _HEADERS:
        raise ValueError(f"points: must be {_SHAPES}, got an array of shape {rows.shape}")
    if len(bad := np.argwhere(~np.isfinite(rows))):
        raise ValueError(f"points[{bad[0][0]}]: must be finite, got {rows[bad[0][0]].tolist()}")
    header = _HEADERS[rows.shape[1]]
    if rows.shape[1] == 6:
        dx, dy = (rows[:, 2:4] - rows[:, 4:]).T
        rows = np.column_stack([rows[:, :2], np.sqrt(dx * dx + dy * dy)])  # hypot varies by machine
    return "\n".join([header, *(",".join(f"{cell:.17e}" for cell in row) for row in rows.tolist())])


def _load(path: Path) -> ArrayLike:
    try:
        rows: ArrayLike = np.load(path, allow_pickle=False)
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path}: must hold an array of numbers, as np.save writes it") from error
    return rows


def track_scene(
    points: ArrayLike | StrPath,
    width: float | None = None,
    *,
    scale: float | None = None,
    rules: int | None = None,
) -> Circuit:
    """The race that `camber run` makes of a circuit, as a scene that any server takes.

    `points` is the path of a circuit file or a .npy file, or rows in metres of one of these:

    - x, y, with or without a height
    - x, y, and the widths to the right and the left
    - x, y of the centre, the inner edge and the outer edge, as DeepRacer has them

    `width` is the lane's: by default its own, or else 12. `scale` multiplies all else. `rules` are
    those that it will run under, by default the newest.
    """
    table = None
    if not isinstance(points, str | os.PathLike):
        source, table = "/dev/stdin", _table(points)
    elif Path(points).suffix.lower() == ".npy":
        source, table = "/dev/stdin", _table(_load(Path(points)))
    else:
        source = os.fspath(Path(points).absolute())
    command = [find_binary(), "track", source, "--scene", "-"]
    command += [] if width is None else [f"--width={float(width)!r}"]
    command += [] if scale is None else [f"--scale={float(scale)!r}"]
    command += [] if rules is None else [f"--rules={rules}"]
    done = subprocess.run(
        command, input=table or "", capture_output=True, encoding="utf-8", env=private_environment()
    )
    if done.returncode:
        cause = done.stderr.strip().removeprefix("camber: ")
        cause = re.sub("--(width|rules)", r"\1", cause)
        if table:
            cause = re.sub(
                r"^/dev/stdin: line (\d+)", lambda at: f"points[{int(at[1]) - 2}]", cause
            )
        raise CamberError("invalid", cause.replace("/dev/stdin", "points"))
    return Circuit(json.loads(done.stdout))
