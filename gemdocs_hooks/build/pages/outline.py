"""A page's title, its sections and the blocks in each."""

import re
from collections import Counter
from dataclasses import dataclass, field

from gemdocs_hooks.build.pages.blocks import Block, read_blocks
from gemdocs_hooks.build.pages.cleanup import clean, split_front_matter
from gemdocs_hooks.build.pages.escapes import GUARD
from gemdocs_hooks.build.pages.limits import lines_of
from gemdocs_hooks.build.pages.markup import CODE_SPAN
from gemdocs_hooks.build.pages.tags import ANCHOR_MARK

LONGEST_HEADING = 200
MOST_SECTIONS = 50_000
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_EXPLICIT_ANCHOR = re.compile(
    rf"(?<!{GUARD})" r"(?:\{:? ?#([^\s{}]{1,200}) ?\}|\[#([^\s\[\]]{1,200})\])$"
)
_LINK = re.compile(
    rf"(?=[`\[])(?<!{GUARD})(?:{CODE_SPAN}"
    r"|\[(?P<words>(?:[^\[\]]|\[[^\[\]]{0,40}+\]){0,300}+)\]"
    r"\((?P<address>(?:[^()\s]|\([^()\s]*+\)){0,2000}+)(?: \"[^\"]{0,200}+\")?\))"
)
_BOLD = re.compile(rf"(?<!{GUARD})(?:{CODE_SPAN}|\*\*(?P<words>[^*\s][^*]*+)\*\*)")


@dataclass(slots=True)
class Section:
    trail: list[str]
    anchor: str
    level: int
    start: int
    blocks: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    title: str
    front_matter: dict[str, str]
    lines: list[str]
    sections: list[Section]
    guarded_lines: list[str]
    """`lines`, with a `GUARD` for each backslash that only keeps text from reading as markup."""


def outline(markdown: str, fallback_title: str) -> Outline:
    front_matter, body = split_front_matter(markdown)
    lines = lines_of(clean(body))
    anchors = _take_anchors(lines)
    lines, blocks = read_blocks(lines)
    title = front_matter.get("title") or _own_title(lines, blocks) or fallback_title
    title = title[:LONGEST_HEADING]
    sections = _Sections(title, lines, anchors)
    for block in blocks:
        sections.add(block)
    escaped_lines = [line.replace(GUARD, "\\") for line in lines]
    return Outline(title, front_matter, escaped_lines, sections.found, lines)


class _Sections:
    def __init__(self, title: str, lines: list[str], anchors: dict[int, str]) -> None:
        self.found = [Section([title], "", 0, 0)]
        self._lines = lines
        self._anchors = anchors
        self._parents = self.found[:]
        self._used = Counter({"": 1})

    def add(self, block: Block) -> None:
        if block.kind not in _LEVELS or len(self.found) > MOST_SECTIONS:
            self.found[-1].blocks.append(block)
            return
        whole, anchor = _heading(self._lines, block)
        if not whole:
            return
        text = whole[:LONGEST_HEADING]
        anchor = anchor or _anchor_beside(self._lines, block, self._anchors) or _slug(text)
        self._open(text, _unique(anchor, self._used), block)
        if text != whole:
            self.found[-1].blocks.append(Block("p", block.start, block.end))

    def _open(self, text: str, anchor: str, heading: Block) -> None:
        level = _LEVELS[heading.kind]
        while self._parents[-1].level >= level:
            self._parents.pop()
        above = self._parents[-1].trail
        trail = [text] if above == [text] else [*above, text]
        section = Section(trail, anchor, level, heading.start)
        self.found.append(section)
        self._parents.append(section)


def without_links(text: str, kept: tuple[str, ...] = (), but_not: tuple[str, ...] = ()) -> str:
    """Links become their words, unless the address starts with one of `kept`. Code stays."""

    def shortened(link: re.Match[str]) -> str:
        if link["ticks"]:
            return link[0]
        address = link["address"].lstrip("<")
        if link["words"] and address.startswith(kept) and not address.startswith(but_not):
            return link[0]
        return link["words"]

    return _LINK.sub(shortened, text) if "](" in text else text


def _take_anchors(lines: list[str]) -> dict[int, str]:
    """Takes the marks of HTML anchors out of the lines. Gives each line's first anchor."""
    anchors = {}
    for at, line in enumerate(lines):
        if "\x02" in line and (mark := ANCHOR_MARK.search(line)):
            anchors[at] = mark[1]
            lines[at] = ANCHOR_MARK.sub("", line)
    return anchors


def _own_title(lines: list[str], blocks: list[Block]) -> str:
    """The first H1, or an H2 that opens the page and has no other beside it."""
    tops = [block for block in blocks if block.kind in ("h1", "h2")]
    if not tops:
        return ""
    is_only_h2 = tops[0] is blocks[0] and all(block.kind == "h1" for block in tops[1:])
    return _heading(lines, tops[0])[0] if tops[0].kind == "h1" or is_only_h2 else ""


def _heading(lines: list[str], block: Block) -> tuple[str, str]:
    """A heading's text, and the anchor written in it."""
    words = " ".join(lines[block.start : max(block.start + 1, block.end - 1)]).split()
    if block.end == block.start + 1:
        words = words[1:] if words[-1].strip("#") else words[1:-1]
    text = " ".join(words)
    anchor = ""
    if explicit := _EXPLICIT_ANCHOR.search(text):
        text = text[: explicit.start()]
        anchor = explicit[1] or explicit[2]
    if "**" in text:
        text = _BOLD.sub(lambda bold: bold["words"] or bold[0], text)
    return without_links(text).replace(GUARD, "").strip(" ¶"), anchor.replace(GUARD, "")


def _anchor_beside(lines: list[str], heading: Block, anchors: dict[int, str]) -> str:
    """An HTML anchor in the heading, or else on a line of its own just below or above it."""
    for at in (heading.start, heading.end, heading.start - 1, heading.start - 2):
        between = lines[at : heading.start] if at <= heading.start else lines[at : at + 1]
        if at in anchors and not "".join(between).strip():
            return anchors.pop(at)[:LONGEST_HEADING]
    return ""


def _slug(text: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def _unique(anchor: str, used: Counter[str]) -> str:
    used[anchor] += 1
    while used[anchor] > 1:
        anchor = f"{anchor}-{used[anchor] - 1}"
        used[anchor] += 1
    return anchor
