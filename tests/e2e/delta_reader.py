"""A reader of the delta stream that knows only docs/protocol.md, and takes its tables from it."""

import re
import struct
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from harness import ROOT

PAGE = (ROOT / "docs/protocol.md").read_text().split("\n## The compact streams\n")[1]
TABLES = {
    name: (texts.split(), [group.split() for group in numbers.split("/")])
    for name, texts, numbers in re.findall(r"^\| `(\w+)` \|(?: `(.*)`)? \| `(.*)` \|$", PAGE, re.M)
}
MEANINGS = {
    name: int(scale) if scale else choices.split()
    for names, scale, choices in re.findall(
        r"^\| `(.*)` \| (?:the value \S (\d+)|one of `(.*)`) \|$", PAGE, re.M
    )
    for name in names.split()
}
CHANGE, END, INSERT, REMOVE = range(4)


class Bits:
    def __init__(self, data: bytes) -> None:
        self.bits = deque("".join(f"{byte:08b}" for byte in data))

    def read(self, count: int) -> int:
        return int("0" + "".join(self.bits.popleft() for _ in range(count)), 2)

    def unsigned(self) -> int:
        zeros = 0
        while not self.read(1):
            zeros += 1
        return (1 << zeros) + self.read(zeros) - 1

    def signed(self) -> int:
        folded = self.unsigned()
        return -(folded + 1) // 2 if folded % 2 else folded // 2

    def string(self) -> str:
        return bytes(self.read(8) for _ in range(self.unsigned())).decode()


@dataclass
class Cell:
    value: int
    change: int


@dataclass
class Row:
    texts: dict[str, str] = field(default_factory=dict)
    cells: dict[str, Cell] = field(default_factory=dict)

    def show(self) -> dict[str, Any]:
        shown: dict[str, Any] = dict(self.texts)
        for name, cell in self.cells.items():
            key = name.rstrip("*")
            meaning = MEANINGS[key]
            shown[key] = cell.value / meaning if isinstance(meaning, int) else meaning[cell.value]
        return shown


def read_row(bits: Bits, table: str) -> Row:
    texts, groups = TABLES[table]
    row = Row()
    for name in texts:
        size = bits.unsigned()
        text = bytes(bits.read(8) for _ in range(size - 1)).decode()
        row.texts[name] = text if size else row.texts[texts[0]]
    for name in (name for group in groups for name in group):
        row.cells[name] = Cell(bits.signed(), bits.signed() if "*" in name else 0)
    return row


def correct_row(bits: Bits, table: str, row: Row) -> None:
    for group in TABLES[table][1]:
        for name in group if bits.read(1) else ():
            miss = bits.signed()
            row.cells[name].value += miss
            row.cells[name].change += miss if "*" in name else 0


def read_change(bits: Bits, old: Any) -> Any:
    if isinstance(old, dict):
        return {name: read_change(bits, value) for name, value in old.items()}
    if isinstance(old, list):
        return [read_change(bits, item) for item in old]
    if not bits.read(1):
        return old
    if isinstance(old, bool):
        return not old
    if isinstance(old, str):
        return bits.string()
    if bits.read(1):
        return old + bits.signed()
    return struct.unpack(">d", bits.read(64).to_bytes(8, "big"))[0]


def read_variable(bits: Bits) -> tuple[str, Any]:
    name, blank, length = bits.string(), (0, False, "")[bits.unsigned()], bits.unsigned()
    return name, read_change(bits, [blank] * length if length else blank)


def edit_vars(bits: Bits, rows: list[tuple[str, Any]]) -> None:
    at = 0
    while "1" in bits.bits and (edit := bits.unsigned()) != END:
        at += bits.unsigned()
        if edit == REMOVE:
            del rows[at]
            continue
        if edit == INSERT:
            entity = bits.string()
            rows.insert(at, (entity, dict(read_variable(bits) for _ in range(bits.unsigned()))))
        else:
            rows[at] = rows[at][0], read_change(bits, rows[at][1])
        at += 1


class Ledger:
    def __init__(self, *tables: str) -> None:
        self.tables: dict[str, list[Row]] = {name: [] for name in tables}
        self.vars: list[tuple[str, Any]] = []
        self.tick = self.span = 0

    def guess(self, tick: int) -> None:
        span = min(max(tick - self.tick, 1), 65535)
        for row in (row for rows in self.tables.values() for row in rows):
            for cell in row.cells.values():
                cell.change = 0 if abs(cell.change) > 8191 else int(cell.change * span / self.span)
                cell.value += cell.change
        self.span = span

    def apply(self, tick: int, data: bytes) -> None:
        bits = Bits(data)
        if start := bits.unsigned():
            self.tables = {name: [] for name in self.tables}
            self.vars = []
            self.span = start
        else:
            self.guess(tick)
        self.tick = tick
        for table, rows in self.tables.items():
            at = 0
            while "1" in bits.bits and (edit := bits.unsigned()) != END:
                at += bits.unsigned()
                if edit == REMOVE:
                    del rows[at]
                    continue
                if edit == INSERT:
                    rows.insert(at, read_row(bits, table))
                else:
                    correct_row(bits, table, rows[at])
                at += 1
        edit_vars(bits, self.vars)


class DeltaReader:
    def __init__(self) -> None:
        self.ledgers = Ledger(*list(TABLES)[:-1]), Ledger("slabs")
        self.names: list[list[str]] = []

    def read(self, message: list[Any]) -> dict[str, Any]:
        """Returns {tick, events, TABLE: [row]}."""
        _, tick, world, slabs, events, _, *names = message
        self.names = names[0] if names else self.names
        snapshot = {"tick": tick, "events": [self.unpack(tick, event) for event in events]}
        for ledger, data in zip(self.ledgers, (world, slabs), strict=True):
            ledger.apply(tick, data)
            snapshot |= {name: [row.show() for row in rows] for name, rows in ledger.tables.items()}
        for table in ("cars", "race", "standings"):
            rest = f"moreOf{table.title()}"
            for row, more in zip(snapshot[table], snapshot.pop(rest), strict=False):
                row |= more
        if self.ledgers[0].vars:
            snapshot["vars"] = dict(self.ledgers[0].vars)
        return snapshot

    def unpack(self, tick: int, event: list[Any]) -> dict[str, Any]:
        code, age, rest, *values = event
        kind, *keys = self.names[code]
        named = dict(zip(keys, values, strict=False))
        return {"type": kind, "tick": tick - age, **named, **(rest or {})}
