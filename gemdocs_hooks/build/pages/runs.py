"""Tells code from prose, so that nothing else mistakes one for the other."""

import re
import textwrap
from typing import NamedTuple

from gemdocs_hooks.build.pages.code_blocks import fence_of, fenced, fenced_code, indent_of
from gemdocs_hooks.build.pages.notation import PROSE_DIRECTIVE

_COMPONENT = re.compile(
    r"<[A-Za-z][\w.]*(?:[\s>]|$)|>$|(?:!!!|\?\?\?\+?)[ \w]|===[+!]? |:::|\{\{[<%]|"
    + PROSE_DIRECTIVE
)
_COMMENT_ENDS = {"<!--": "-->", "{/*": "*/}"}
_CODE_SHORTCODE = re.compile(
    r"\{(?:\{[<%]|%-?) *+"
    r"(?P<name>[\w-]{0,20}?(?:code|highlight)[\w-]*+|command|console|math|mermaid|terminal|text)"
    r"(?: ++\"?(?P<language>[\w+#-]++)(?!=))?[^{}]*+(?<!/[>%])\}\}?\s*+$"
)
_SHORTCODE_NAME = re.compile(r"\s*+\{(?:\{[<%]|%-?) *+(/|end)? *+([\w-]++)")
_DEEPEST_MARGIN = 20


class Run(NamedTuple):
    text: str
    is_code: bool


class _Parent(NamedTuple):
    """The nearest line above that is indented less."""

    indent: int
    text: str
    surplus: int
    """How much of its indent only shows that it is inside a component."""

    @property
    def text_column(self) -> int:
        marker = re.match(r"(?:[-*+:]|\d{1,9}[.)])[ \t]+", self.text)
        return max(self.indent, 0) + (len(marker[0].expandtabs(4)) if marker else 0)


def runs(lines: list[str]) -> list[Run]:
    """Runs of prose and of code, the latter fenced. What a component holds loses its indent."""
    return _Splitter(lines).split()


class _Splitter:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._runs: list[Run] = []
        self._prose: list[str] = []
        self._parents = [_Parent(-1, "", 0)]
        self._comment_ends = dict(_COMMENT_ENDS)

    def split(self) -> list[Run]:
        at = 0
        while at < len(self._lines):
            if text := self._lines[at].lstrip(" \t"):
                at = self._read(at, text)
            else:
                self._prose.append("")
                at += 1
        self._end_prose()
        return self._runs

    def _read(self, at: int, text: str) -> int:
        """Takes the line, or the code or comment that it opens. Gives the next line's number."""
        line = self._lines[at]
        indent = indent_of(line) if len(text) < len(line) else 0
        while self._parents[-1].indent >= indent:
            self._parents.pop()
        parent = self._parents[-1]
        surplus = parent.surplus
        if indent and _COMPONENT.match(parent.text):
            surplus += indent - parent.indent
        if fence := fence_of(line):
            code, end = fenced_code(self._lines, at, fence)
            return self._add_code([_dedent(line, surplus) for line in code], end)
        if indent > 3 and self._opens_indented_code(indent, parent):
            return self._add_indented_code(at, parent)
        if text[0] in "<{":
            return self._read_markup(at, _Parent(indent, text[:40], surplus))
        return self._add_prose(at, _Parent(indent, text[:40], surplus))

    def _read_markup(self, at: int, place: _Parent) -> int:
        shortcode = _CODE_SHORTCODE.match(self._lines[at].lstrip())
        if shortcode and (end := self._shortcode_end(at, shortcode["name"])):
            code = textwrap.dedent("\n".join(self._lines[at + 1 : end])).strip("\n").split("\n")
            margin = " " * min(place.indent - place.surplus, _DEEPEST_MARGIN)
            return self._add_code(fenced(code, margin, shortcode["language"] or ""), end + 1)
        last = self._comment_end(at)
        self._prose += self._lines[at:last]
        return self._add_prose(last, place)

    def _add_prose(self, at: int, place: _Parent) -> int:
        self._parents.append(place)
        self._prose.append(_dedent(self._lines[at], place.surplus))
        return at + 1

    def _add_code(self, code: list[str], end: int) -> int:
        self._end_prose()
        self._runs.append(Run("\n".join(code), is_code=True))
        return end

    def _end_prose(self) -> None:
        if self._prose:
            self._runs.append(Run("\n".join(self._prose), is_code=False))
            self._prose = []

    def _opens_indented_code(self, indent: int, parent: _Parent) -> bool:
        continues_paragraph = any(self._prose[-1:])
        if continues_paragraph or _COMPONENT.match(parent.text):
            return False
        return indent >= parent.text_column + 4

    def _add_indented_code(self, start: int, parent: _Parent) -> int:
        column = parent.text_column
        end = start
        for at in range(start, len(self._lines)):
            if self._lines[at].strip(" \t"):
                if indent_of(self._lines[at]) < column + 4:
                    break
                end = at + 1
        code = [_dedent(line, column + 4) for line in self._lines[start:end]]
        margin = " " * min(column - parent.surplus, _DEEPEST_MARGIN)
        return self._add_code(fenced(code, margin), end)

    def _shortcode_end(self, start: int, name: str) -> int:
        """The line that closes a shortcode with bare code in it, or 0."""
        for at in range(start + 1, len(self._lines)):
            if shortcode := _SHORTCODE_NAME.match(self._lines[at]):
                if shortcode[1] and shortcode[2] == name:
                    return at
                if _CODE_SHORTCODE.match(self._lines[at].lstrip()) or "tab" in shortcode[2]:
                    break
            elif fence_of(self._lines[at]):
                break
        return 0

    def _comment_end(self, start: int) -> int:
        """The last line of a comment that opens at `start`: a fence inside it is no code."""
        for opening, closing in self._comment_ends.items():
            if self._lines[start].lstrip().startswith(opening):
                for at in range(start, len(self._lines)):
                    if closing in self._lines[at]:
                        return at
                # None is left, and to look again each time would be quadratic.
                del self._comment_ends[opening]
                break
        return start


def _dedent(line: str, columns: int) -> str:
    if not columns:
        return line
    if line.startswith(" " * min(columns, len(line))):
        return line[columns:]
    return " " * (indent_of(line) - columns) + line.lstrip(" \t")
