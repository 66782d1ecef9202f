"""What is known at one point of a page that is being converted."""

import re
import textwrap
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.includes import Includes, editor_lines
from gemdocs_hooks.build.formats.rst.parser import BlockParser
from gemdocs_hooks.build.formats.rst.project import labelled_titles, project_of
from gemdocs_hooks.core.safety import visible

MAX_NESTING = 50
MAX_LINES_HELD = 1_000_000
DEEPEST_HEADING = 6
LONGEST_ANCHOR = 200
_OPTION = re.compile(r":([\w-]++):(?: ++(.*+)|$)")


class Target(NamedTuple):
    """A directive that only marks the place of the heading below it."""

    name: str
    anchor: str
    text: list[str]
    """What it says, if no heading does."""


class RstPage:
    def __init__(self, original: Original, text: str) -> None:
        self.path = original.path
        self.project = project_of(original)
        self.includes = Includes(original)
        self.parser = BlockParser()
        self.inliner: Any = None
        self.titles = labelled_titles(text)
        self.level = 0
        """Of the latest heading."""
        self.language = self.project.setting("highlight_language")
        self.module = ""
        self.program = ""
        self.anchors: set[str] = set()
        self.label = ""
        """The label that waits for a heading, as `targets` do."""
        self.targets: list[Target] = []
        self.roles: dict[str, str] = {}
        """For each role that the page defines, the one that it is based on."""
        self.addresses: dict[str, str] = {}
        self.substitutions: dict[str, str] = {}
        self.anonymous_links = 0
        self.anonymous_addresses = 0

    def heading(self, level: int, text: str, anchor: str) -> str:
        self.level = level
        self.label = ""
        self.targets = []
        line = f"{'#' * min(level, DEEPEST_HEADING)} {text}"
        if not anchor or anchor in self.anchors or len(anchor) > LONGEST_ANCHOR:
            return line
        self.anchors.add(anchor)
        return f"{line} [#{anchor}]"


@dataclass(frozen=True)
class RstScope:
    page: RstPage
    syntax: Callable[["RstScope", list[str]], list[str]]
    """Turns lines into Markdown blocks. It is `rst` but in a MyST page."""
    rst: Callable[["RstScope", list[str]], list[str]]
    chain: tuple[str, ...]
    depth: int = 0
    lines_held: int = 0
    """Each level of nesting keeps a copy of its lines in memory."""
    has_headings: bool = True
    """False inside a list or table."""
    has_titles: bool = True
    """False inside an object's description, where a title is only a label."""
    styles: list[object] = field(default_factory=list)
    """The kinds of underline met so far. The first is one level below `base_level`."""
    base_level: int = 0
    owner: str = ""
    """The class that is being described."""
    follows_includes: bool = True

    def blocks(self, lines: list[str], **changes: Any) -> list[str]:
        held = self.lines_held + len(lines) if self.depth else 0
        if self.depth >= MAX_NESTING or held > MAX_LINES_HELD:
            raise ValueError("it is nested too deeply")
        if not any(lines):
            return []
        inner = replace(self, depth=self.depth + 1, lines_held=held, **changes)
        return inner.syntax(inner, lines)

    def nested(self, lines: list[str]) -> list[str]:
        return self.blocks(lines, has_headings=False)


class Directive(NamedTuple):
    name: str
    arguments: list[str]
    """The lines before its options."""
    options: dict[str, str]
    body: list[str]

    @property
    def argument(self) -> str:
        return " ".join(" ".join(self.arguments).split())

    @property
    def content(self) -> list[str]:
        """For a directive that takes no argument, so that its text may start on its first line."""
        return [*self.arguments, "", *self.body] if self.arguments else self.body


def directive_of(name: str, lines: list[str]) -> Directive:
    """`lines` start with what follows the name."""
    blank = lines.index("", 1) if "" in lines[1:] else len(lines)
    if blank > 1 and lines[1].lstrip().startswith(":"):  # options may be indented further than text
        lines = [lines[0], *textwrap.dedent("\n".join(lines[1:blank])).split("\n"), *lines[blank:]]
    end = 1
    while end < len(lines) and lines[end] and not re.match(r":\w[^:`]*+:(?: |$)", lines[end]):
        end += 1
    options, body = split_options(lines[end:])
    return Directive(name, list(filter(None, lines[:end])), options, body)


def split_options(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    options: dict[str, list[str]] = {}
    value: list[str] = []
    end = 0
    for line in lines:
        if option := _OPTION.match(line):
            value = options[option[1].lower()] = [option[2] or ""]
        elif value and line.startswith(" "):
            value.append(line.strip())
        else:
            break
        end += 1
    return {name: " ".join(parts).strip() for name, parts in options.items()}, lines[end:]


def rst_lines(text: str) -> list[str]:
    shown = visible("\n".join(editor_lines(text)))  # in this order, since `visible` drops a lone CR
    return [line.expandtabs(8).rstrip() for line in shown.split("\n")]


def sphinx_id(text: str) -> str:
    """The anchor that Sphinx makes for an object. Unlike a title's, it keeps case and dots."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.]+", "-", plain).lstrip("-0123456789._").rstrip("-")


def labelled(label: str, blocks: list[str]) -> list[str]:
    """The blocks after a label, which joins the first of them if that is a paragraph."""
    if blocks and not re.match(r"```|[-#|] |##|\d++\. |\*\*", blocks[0]):
        return [f"{label} {blocks[0]}", *blocks[1:]]
    return [label, *blocks]
