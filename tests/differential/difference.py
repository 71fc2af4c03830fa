"""What counts as the same answer as release 1's: a map may gain keys, and nothing else differs."""

import json
from typing import Any


def exact_lines(text: str) -> list[Any]:
    """JSON Lines with each number left as its digits, since to Python 0 == -0.0 == False."""
    decoder = json.JSONDecoder(parse_float=str.encode, parse_int=str.encode)
    return [decoder.decode(line) for line in text.splitlines()]


def difference(old: Any, new: Any, place: str = "") -> str | None:
    """Says where `new` first departs from `old`, or gives None."""
    if old == new:
        return None
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                return f"{place}.{key} is gone"
            if found := difference(value, new[key], f"{place}.{key}"):
                return found
        return None
    if isinstance(old, list) and isinstance(new, list):
        for index, (was, now) in enumerate(zip(old, new, strict=False)):
            if found := difference(was, now, f"{place}[{index}]"):
                return found
        return None if len(old) == len(new) else f"{place} had {len(old)} items, has {len(new)}"
    return f"{place} was {old!r:.200}, is {new!r:.200}"


def trace_difference(old: str, new: str) -> str | None:
    """The same for two traces, with the tick named."""
    was, now = exact_lines(old), exact_lines(new)
    for before, after in zip(was, now, strict=False):
        if found := difference(before, after, "snapshot"):
            return f"at tick {int(before['tick'])}, {found}"
    return None if len(was) == len(now) else f"the trace had {len(was)} lines, has {len(now)}"
