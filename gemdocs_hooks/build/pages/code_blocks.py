"""Tells code from prose, so that nothing else mistakes one for the other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_FENCE = 40
MARGIN = re.compile(r"(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*+")
"""The indent, quote marks and list markers before a line's text."""
_FENCE = re.compile(
    rf"({MARGIN.pattern})(`{{3,{LONGEST_FENCE}}}+(?!.*`)|~{{3,{LONGEST_FENCE}}}+(?!~))(.*)"
)
_COMPONENT = re.compile(r"<[A-Za-z][\w.]*(?:[\s>]|$)|>$|(?:!!!|\?\?\?\+?|===) |:::")
_COMMENT_ENDS = {"<!--": "-->", "{/*": "*/}"}


class Fence(NamedTuple):
    margin: str
    marker: str
    info: str

    @property
    def inner_margin(self) -> str:
        return re.sub(r"[^\t>]", " ", self.margin)


def fence_of(line: str) -> Fence | None:
    match = ("```" in line or "~~~" in line) and _FENCE.match(line)
    return Fence(*match.groups()) if match else None


def fenced_code(lines: list[str], start: int, opening: Fence) -> tuple[list[str], int]:
    """The block that opens at `start`, always closed, and where the next one starts."""
    quotes = opening.margin.count(">")
    end, is_nested = start + 1, False
    while end < len(lines) and (not quotes or lines[end].lstrip().startswith(">")):
        line, end = lines[end], end + 1
        if opening.marker not in line:
            continue
        # A fence that opens well inside this one is an example, and takes the next closer there.
        is_inside = _indent(line) >= len(opening.margin.expandtabs(4)) + 4
        is_closer = line.count(">") == quotes and is_closing(line, opening)
        if is_closer and not (is_inside and is_nested):
            return lines[start:end], end
        is_nested = is_inside and not is_closer and (is_nested or bool(fence_of(line)))
    return [*lines[start:end], opening.inner_margin + opening.marker], end


def is_closing(line: str, opening: Fence) -> bool:
    bare = line.lstrip("> \t").rstrip()
    return bare.startswith(opening.marker) and not bare.strip(opening.marker[0])


def fenced(code: list[str], margin: str = "") -> list[str]:
    longest = max((len(fence.marker) for line in code if (fence := fence_of(line))), default=2)
    marker = margin + "`" * min(longest + 1, LONGEST_FENCE)
    return [marker, *(margin + line for line in code), marker]


class _Parent(NamedTuple):
    """The nearest line above that is indented less."""

    indent: int
    text: str
    surplus: int
    """How much of its indent only shows that it is inside a component."""


def runs(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """Runs of prose and of code, the latter fenced. What a component holds loses its indent."""
    prose: list[str] = []
    parents = [_Parent(-1, "", 0)]
    comment_ends = dict(_COMMENT_ENDS)
    at = 0
    while at < len(lines):
        line = lines[at]
        if not (text := line.lstrip(" \t")):
            prose.append("")
            at += 1
            continue
        indent = _indent(line) if len(text) < len(line) else 0
        while parents[-1].indent >= indent:
            parents.pop()
        parent = parents[-1]
        in_component = indent and _COMPONENT.match(parent.text)
        surplus = parent.surplus + (indent - parent.indent if in_component else 0)
        if fence := fence_of(line):
            code, at = fenced_code(lines, at, fence)
            code = [_dedent(line, surplus) for line in code]
        elif indent > 3 and not in_component and not any(prose[-1:]) and _is_code(indent, parent):
            code, at = _indented_code(lines, at, parent)
        else:
            if text[0] in "<{" and (end := _comment_end(lines, at, comment_ends)) > at:
                prose += lines[at:end]
                at, line = end, lines[end]
            parents.append(_Parent(indent, text[:40], surplus))
            prose.append(_dedent(line, surplus))
            at += 1
            continue
        if prose:
            yield False, prose
        yield True, code
        prose = []
    if prose:
        yield False, prose


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _dedent(line: str, columns: int) -> str:
    if not columns:
        return line
    if line.startswith(" " * min(columns, len(line))):
        return line[columns:]
    return " " * (_indent(line) - columns) + line.lstrip(" \t")


def _text_column(parent: _Parent) -> int:
    marker = re.match(r"(?:[-*+:]|\d{1,9}[.)])[ \t]+", parent.text)
    return max(parent.indent, 0) + (len(marker[0].expandtabs(4)) if marker else 0)


def _is_code(indent: int, parent: _Parent) -> bool:
    return indent >= _text_column(parent) + 4


def _indented_code(lines: list[str], start: int, parent: _Parent) -> tuple[list[str], int]:
    column, end = _text_column(parent), start
    for at in range(start, len(lines)):
        if lines[at].strip(" \t"):
            if _indent(lines[at]) < column + 4:
                break
            end = at + 1
    code = [_dedent(line, column + 4) for line in lines[start:end]]
    return fenced(code, " " * min(column - parent.surplus, 20)), end


def _comment_end(lines: list[str], start: int, ends: dict[str, str]) -> int:
    """The last line of a comment that opens at `start`: a fence inside it is no code."""
    for opening, closing in ends.items():
        if lines[start].lstrip().startswith(opening):
            for at in range(start, len(lines)):
                if closing in lines[at]:
                    return at
            del ends[opening]  # none is left, and to look again each time would be quadratic
            break
    return start
