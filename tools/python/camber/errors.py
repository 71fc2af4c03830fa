"""The errors that the package adds."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

ScriptErrors = Literal["raise", "warn"]


class CamberError(Exception):
    """The server or the binary said no. `code` is the protocol's, such as "invalid", or else
    "closed" for a connection that has ended or cannot be made, and "binary" for a failure of
    the program."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class ScriptError(CamberError):
    """A handler of the game's script has failed. The request was carried out all the same.

    `errors` has the first failure of each world: `message`, `line`, `column` and `tick`, and in a
    batch `world` and `seed`.
    """

    def __init__(self, errors: Sequence[Mapping[str, Any]]) -> None:
        first = errors[0]
        when = [f"{key} {first[key]}" for key in ("world", "seed", "tick") if key in first]
        super().__init__("script", f"{_describe(first)} ({', '.join(when)})")
        self.errors = list(errors)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.errors,)


def _describe(error: Mapping[str, Any]) -> str:
    place = f"line {error['line']}, column {error['column']}"
    return f"the game's script failed at {place}: {error['message']}"


class ScriptWatch:
    """Raises a script's failures, or else warns once of each place in the source."""

    def __init__(self, mode: ScriptErrors) -> None:
        if mode not in ("raise", "warn"):
            raise ValueError(f"script_errors: must be 'raise' or 'warn', got {mode!r}")
        self._mode = mode
        self._told: set[tuple[int, int]] = set()

    def tell(self, errors: Sequence[Mapping[str, Any]]) -> None:
        if errors and self._mode == "raise":
            raise ScriptError(errors)
        for error in errors:
            if (place := (error["line"], error["column"])) not in self._told:
                self._told.add(place)
                warnings.warn(_describe(error), RuntimeWarning, stacklevel=4)
