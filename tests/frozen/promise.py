"""What it means for today's data to keep the promise of a release's, and how that is stored."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Keys whose values change from run to run, or are for people to read. Only their kind is promised.
LOOSE = {"run", "parent", "resume", "startedAt", "endedAt", "build", "version", "state", "bytes"}
LOOSE |= {"cursor", "message", "help", "error"}


def kind(value: Any) -> str:
    return "number" if type(value) in (int, float) else type(value).__name__


def loosen(value: Any, everything: bool = False) -> Any:
    """Turns what is not promised into {"any": KIND}. With `everything` only a shape is left, in
    which a list of records is {"first": SHAPE}."""
    if isinstance(value, dict):
        return {
            key: item if key == "type" else loosen(item, everything or key in LOOSE)
            for key, item in value.items()
        }
    if isinstance(value, list) and not everything:
        return [loosen(item) for item in value]
    if isinstance(value, list) and value and isinstance(value[0], dict) and "type" not in value[0]:
        return {"first": loosen(value[0], everything)}
    return {"any": kind(value)} if everything else value


def breaks(released: Any, now: Any, path: str = "") -> Iterator[str]:
    """Maps may have gained keys, and lists items at the end. {"atLeast": N} may have risen, and
    {"atMost": N} fallen. Nothing else may have changed."""
    if isinstance(released, dict) and set(released) == {"any"}:
        if "NoneType" not in (released["any"], kind(now)) and released["any"] != kind(now):
            yield f"{path}: was a {released['any']}, is {now!r}"
    elif isinstance(released, dict) and set(released) == {"first"} and isinstance(now, list):
        for item in now[:1]:
            yield from breaks(released["first"], item, f"{path}[0]")
    elif isinstance(released, dict) and set(released) == {"atLeast"} and isinstance(now, dict):
        if now["atLeast"] < released["atLeast"]:
            yield f"{path}: has fallen from {released['atLeast']} to {now['atLeast']}"
    elif isinstance(released, dict) and set(released) == {"atMost"} and isinstance(now, dict):
        if now["atMost"] > released["atMost"]:
            yield f"{path}: has risen from {released['atMost']} to {now['atMost']}"
    elif isinstance(released, dict) and isinstance(now, dict):
        for key, item in released.items():
            if key in now:
                yield from breaks(item, now[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: is gone"
    elif isinstance(released, list) and isinstance(now, list) and len(now) >= len(released):
        for index, item in enumerate(released):
            yield from breaks(item, now[index], f"{path}[{index}]")
    elif kind(released) != kind(now) or released != now:
        yield f"{path}: was {released!r}, is {now!r}"


def write_lines(path: Path, items: list[Any]) -> None:
    def encode(data: bytes) -> dict[str, str]:
        return {"base64": base64.b64encode(data).decode()}

    with path.open("x") as file:
        file.writelines(json.dumps(item, default=encode) + "\n" for item in items)


def read_lines(path: Path) -> list[Any]:
    def decode(item: dict[str, Any]) -> Any:
        return base64.b64decode(item["base64"]) if set(item) == {"base64"} else item

    return [json.loads(line, object_hook=decode) for line in path.read_text().splitlines()]
