"""The breaks that CHANGELOG.md owns up to."""

import re


def named_breaks(changelog: str, release: int) -> list[str]:
    """The names in backticks in the first column of each "What breaks" since that release."""
    later = changelog.split(f"\n## {release}.0.0")[0]
    sections = re.findall(r"^### What breaks\n(.*?)(?=^###? |\Z)", later, re.MULTILINE | re.DOTALL)
    cells = re.findall(r"^\|([^|]*)\|", "".join(sections), re.MULTILINE)
    return re.findall(r"`([^`]+)`", "".join(cells))


def words_of(path: str) -> str:
    return " ".join(["", *re.findall(r"[A-Za-z_-][\w-]*", path), ""])


def is_named(finding: str, names: list[str]) -> bool:
    """Whether a name, such as Race.laps, is part of the path that the finding starts with."""
    return any(words_of(name) in words_of(finding.split(": ")[0]) for name in names)
