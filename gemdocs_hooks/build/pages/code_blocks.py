"""Reads and writes fenced code."""

import re
from typing import NamedTuple

LONGEST_FENCE = 40
MARGIN = re.compile(r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*+")
"""The indent, quote marks and list markers before a line's text."""
_FENCE = re.compile(
    rf"({MARGIN.pattern})(`{{3,{LONGEST_FENCE}}}+(?!.*`)|~{{3,{LONGEST_FENCE}}}+(?!~))(.*)"
)


class Fence(NamedTuple):
    margin: str
    marker: str
    info: str

    @property
    def inner_margin(self) -> str:
        return re.sub(r"[^\t>]", " ", self.margin)

    @property
    def closing_line(self) -> str:
        return self.inner_margin + self.marker


def fence_of(line: str) -> Fence | None:
    if "```" not in line and "~~~" not in line:
        return None
    match = _FENCE.match(line)
    return Fence(*match.groups()) if match else None


def fenced_code(lines: list[str], start: int, opening: Fence) -> tuple[list[str], int]:
    """The block that opens at `start`, always closed, and where the next one starts."""
    quotes = opening.margin.count(">")
    is_in_example = False
    for at in range(start + 1, len(lines)):
        line = lines[at]
        if quotes and not line.lstrip().startswith(">"):
            return [*lines[start:at], opening.closing_line], at
        if opening.marker not in line:
            continue
        # A fence that opens well inside this one is an example, and takes the next closer there.
        is_inside = indent_of(line) >= len(opening.margin.expandtabs(4)) + 4
        if line.count(">") != quotes or not is_closing(line, opening):
            is_in_example = _is_in_example(line, is_inside, is_in_example)
        elif is_inside and is_in_example:
            is_in_example = False
        else:
            return lines[start : at + 1], at + 1
    return [*lines[start:], opening.closing_line], len(lines)


def _is_in_example(line: str, is_inside: bool, was_in_example: bool) -> bool:
    return is_inside and (was_in_example or fence_of(line) is not None)


def is_closing(line: str, opening: Fence) -> bool:
    bare = line.lstrip("> \t").rstrip()
    return bare.startswith(opening.marker) and not bare.strip(opening.marker[0])


def fenced(code: list[str], margin: str = "", language: str = "") -> list[str]:
    longest = max((len(fence.marker) for line in code if (fence := fence_of(line))), default=2)
    marker = margin + "`" * min(longest + 1, LONGEST_FENCE)
    return [marker + language, *(margin + line for line in code), marker]


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))
