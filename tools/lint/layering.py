"""Checks the shape of the C sources under the working folder: layering.py CORE_OBJECT..."""

import graphlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["core", "proto", "replays", "server", "tools"]  # each may include those before it

CORE_MAY_CALL = re.compile(
    r"malloc|calloc|realloc|free|qsort|v?snprintf|sqrt|floor|fabs"
    r"|mem(chr|cmp|cpy|move|set)|bcmp|str(chr|n?cmp|n?cpy|c?spn|len|pbrk|rchr|str)"
    # What compilers add by themselves: hardening, and atomics on Arm.
    r"|__stack_chk_(fail|guard)|__(mem|str|v?snprintf)\w*_chk|__aarch64_\w+|_GLOBAL_OFFSET_TABLE_"
    r"|__cpu_model"  # which says whether there is AVX2
)


TRANSPORT = re.compile(r"\bconnection \*|\b(connection|socket|outbox|websocket)_\w+\(")


def sources(layer: str) -> list[Path]:
    return sorted(path for path in Path(layer).rglob("*.[ch]") if "node_modules" not in path.parts)


def includes(source: Path) -> Iterator[Path]:
    for name in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
        for path in (source.parent / name, Path(name)):
            if path.exists():
                yield Path(os.path.normpath(path))
                break


def include_faults() -> Iterator[str]:
    """A source file and the header of the same name count as one module."""
    needs: dict[Path, set[Path]] = {}
    for rank, layer in enumerate(LAYERS):
        for source in sources(layer):
            module = source.with_suffix("")
            for header in includes(source):
                if header.parts[0] not in LAYERS[: rank + 1]:
                    yield f"{source}: {layer}/ may not include {header}"
                needs.setdefault(module, set()).update({header.with_suffix("")} - {module})
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as circle:
        yield "includes go in a circle: " + " -> ".join(map(str, reversed(circle.args[1])))


def seam_faults() -> Iterator[str]:
    """What serves a client speaks to its peer. Only dispatch is handed a connection."""
    for folder in ("room", "message", "playback", "batch"):
        for source in sorted(Path("server", folder).rglob("*.[ch]")):
            if source.stem != "dispatch" and TRANSPORT.search(source.read_text()):
                yield f"{source}: names the transport; use server/net/peer.h"


def name_faults() -> Iterator[str]:
    """A search for a struct's name finds one struct."""
    homes: dict[str, Path] = {}
    for source in (each for layer in LAYERS for each in sources(layer)):
        for name in re.findall(r"^(?:typedef)? *struct (\w+) \{", source.read_text(), re.MULTILINE):
            if homes.setdefault(name, source) != source:
                yield f"{source}: struct {name} is also defined in {homes[name]}"


def symbol_faults(objects: list[str]) -> Iterator[str]:
    listing = subprocess.check_output(["nm", "--format=sysv", "-A", *objects], text=True)
    rows = [[cell.strip() for cell in line.split("|")] for line in listing.splitlines()]
    symbols = [(*row[0].split(":"), row[2], row[6]) for row in rows if len(row) == 7]
    defined = {name for _, name, kind, _ in symbols if kind != "U"}
    if not defined:
        yield "nm found no symbols"
    for file, name, kind, section in symbols:
        if kind == "U" and name not in defined and not CORE_MAY_CALL.fullmatch(name):
            yield f"{file}: the core may not call {name}"
        if re.match(r"\.t?(bss|data)(?!\.rel\.ro)", section):
            yield f"{file}: the core may not have the mutable global {name}"


if __name__ == "__main__":
    faults = [*include_faults(), *seam_faults(), *name_faults(), *symbol_faults(sys.argv[1:])]
    sys.exit("\n".join(faults) or None)
