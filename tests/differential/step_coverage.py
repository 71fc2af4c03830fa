"""Fails unless the corpus runs every line of the step, but for those in unreached.txt.

step_coverage.py BUILD    where BUILD is a folder that make filled with CFLAGS='-O0 --coverage'

The step is whatever the linker keeps of the core for ROOTS, so no list of files can fall behind.
"""

import json
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

import corpus
from builds import ROOT, Build

ROOTS = [
    *("camber_world_create", "camber_world_step", "camber_world_hash", "camber_bot_drive_heard"),
    *("camber_world_next", "camber_world_next_slab", "camber_world_race", "camber_world_standing"),
]
UNREACHED = Path(__file__).with_name("unreached.txt")


class Line(NamedTuple):
    file: str
    number: int
    function: str


class Entry(NamedTuple):
    file: str
    function: str
    text: str

    def excuses(self, line: Line) -> bool:
        return (
            (fnmatchcase(line.file, self.file) or Path(line.file).name == self.file)
            and fnmatchcase(line.function, self.function)
            and self.has_text_of(line)
        )

    def has_text_of(self, line: Line) -> bool:
        if self.is_for_one_line():
            return self.text == text_of(line)
        return self.text.removesuffix("...") in statement_around(line)

    def is_for_one_line(self) -> bool:
        return not self.text.endswith("...")


def tool(*words: object) -> str:
    command = list(map(str, words))
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def source_of(file: str) -> list[str]:
    return [text.strip() for text in (ROOT / file).read_text().splitlines()]


def text_of(line: Line) -> str:
    return source_of(line.file)[line.number - 1]


def statement_around(line: Line) -> str:
    """The line, after those of the call that it goes on with."""
    source, first = source_of(line.file), line.number - 1
    while source[first - 1].endswith((",", "(", '"')):
        first -= 1
    return " ".join(source[first : line.number])


def linked_functions(folder: Path, objects: list[Path]) -> set[str]:
    program = folder / "step-only"
    roots = [f"-Wl,--require-defined={name}" for name in ROOTS]
    bare = ["-nostartfiles", f"-Wl,--gc-sections,--entry={ROOTS[0]}"]
    tool("gcc", "--coverage", *bare, *roots, *objects, "-lm", "-o", program)
    symbols = map(str.split, tool("nm", "--defined-only", program).splitlines())
    return {name for _, kind, name in symbols if kind in "tT"}


def play_corpus(folder: Path) -> None:
    for counts in folder.rglob("*.gcda"):
        counts.unlink()
    corpus.check(Build(folder / "camber"), list(corpus.runs()))


def line_counts(objects: list[Path]) -> Counter[Line]:
    counts: Counter[Line] = Counter()
    for report in tool("gcov", "--json-format", "--stdout", *objects).splitlines():
        for file in json.loads(report)["files"]:
            name = str(Path(file["file"]))
            for line in file["lines"] if name.startswith("core/") else []:
                function = line.get("function_name", "")
                counts[Line(name, line["line_number"], function)] += line["count"]
    return counts


def read_entries() -> list[Entry]:
    """An entry is indented, under the paragraph that gives its reason."""
    entries, has_reason = [], False
    for text in UNREACHED.read_text().splitlines():
        if text.startswith(" "):
            assert has_reason, f"{UNREACHED.name}: no reason stands above: {text}"
            entries.append(Entry(*text.split(maxsplit=2)))
        else:
            has_reason = bool(text) and not text.startswith("#")
    return entries


def judge(missed: list[Line], entries: list[Entry]) -> list[str]:
    faults, left = [], list(missed)
    for entry in sorted(entries, key=Entry.is_for_one_line, reverse=True):
        excused = [line for line in left if entry.excuses(line)]
        if not excused:
            faults.append(f"{UNREACHED.name}: this is run now, or is gone: {' '.join(entry)}")
        for line in excused[:1] if entry.is_for_one_line() else excused:
            left.remove(line)
    return faults + [
        f"{line.file}:{line.number}: not run: {Path(line.file).name} {line.function} "
        + text_of(line)
        for line in left
    ]


def main(folder: Path) -> int:
    if "avx2" not in Path("/proc/cpuinfo").read_text():
        sys.exit("The step has code for AVX2, so measuring it takes a processor with that.")
    sources = sorted((ROOT / "core").rglob("*.c"))
    objects = [folder / "obj" / path.relative_to(ROOT).with_suffix(".o") for path in sources]
    play_corpus(folder)
    counts = line_counts(objects)
    held = linked_functions(folder, objects)
    lines = sorted(line for line in counts if line.function in held)
    missed = [line for line in lines if not counts[line]]
    faults = judge(missed, read_entries())
    print(*faults, sep="\n", end="\n" if faults else "")
    print(f"The corpus runs {len(lines) - len(missed)} of the step's {len(lines)} lines.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
