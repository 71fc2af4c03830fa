"""What `scene=` takes, turned into what a server does."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from camber.errors import CamberError
from camber.server import StrPath
from camber.tracks import Circuit, track_scene

Scene = StrPath | Mapping[str, Any] | NDArray[Any] | Sequence[Sequence[float]]

_SERVED = (".json", ".csv", ".geojson", ".gpx")  # the files that a server finds in its --scenes
_MOST_SENT_POINTS = 30_000  # which fill most of the 2 MiB that a first message may have


def _path_of(scene: Scene | None) -> Path | None:
    if isinstance(scene, str):  # no bundled scene has a dot in its name
        is_path = "/" in scene or scene.lower().endswith((*_SERVED, ".npy"))
        return Path(scene) if is_path or ("." in scene and os.path.isfile(scene)) else None
    return Path(scene) if isinstance(scene, os.PathLike) else None


def _is_geojson(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("type"), str)


def is_circuit(scene: Scene) -> bool:
    """Whether it is a track's file or points, as against a whole scene with its cars."""
    if not isinstance(scene, str | os.PathLike):
        return isinstance(scene, Circuit) or not isinstance(scene, Mapping)
    path = Path(scene)
    if path.suffix.lower() != ".json":
        return bool(path.suffix)
    try:
        return _is_geojson(json.loads(path.read_bytes()))
    except (OSError, ValueError):  # the server finds it, or says what is wrong with it
        return False


def _read_here(path: Path, rules: int | None) -> Any:
    """A file that a server elsewhere cannot see, or else its name in that server's --scenes."""
    if not path.is_file():
        return path.name
    if path.suffix.lower() == ".json" and not _is_geojson(scene := json.loads(path.read_bytes())):
        return scene
    try:
        scene = track_scene(path, rules=rules)
    except CamberError as error:
        if error.code == "binary":
            return path.name
        raise
    track = scene.get("Circuit", {}).get("components", {}).get("Track", {})
    return path.name if len(track.get("points", ())) > _MOST_SENT_POINTS else scene


def prepare_scene(
    scene: Scene | None, rules: int | None, *, private: bool
) -> tuple[Any, Path | None]:
    """What to send, and the folder that a private server must be given for that."""
    if path := _path_of(scene):
        if path.suffix.lower() not in _SERVED and (private or path.suffix.lower() == ".npy"):
            return track_scene(path.resolve(strict=True), rules=rules), None
        if not private:
            return _read_here(path, rules), None
        file = path.resolve(strict=True)
        return file.name, file.parent
    if scene is None or isinstance(scene, str | Mapping):
        return scene, None
    return track_scene(scene, rules=rules), None


def prepare_scenes(
    scenes: Sequence[Scene], rules: int | None, *, private: bool
) -> tuple[list[Any], Path | None]:
    """What to send for each, and a file in the one folder that a private server is to read."""
    sent, served = [], None
    for scene in scenes:
        each, folder = prepare_scene(scene, rules, private=private)
        served = served or (folder and folder / each)
        if folder and served and folder != served.parent:
            each = _read_here(folder / each, rules)
            if isinstance(each, str):  # which the server would seek in the wrong folder
                raise ValueError(f"{folder / each}: is too big to send; put it in {served.parent}")
        sent.append(each)
    return sent, served
