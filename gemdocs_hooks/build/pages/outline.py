"""A page's title, its sections and the blocks in each."""

import re
from collections import Counter
from dataclasses import dataclass, field

from gemdocs_hooks.build.pages.blocks import Block, read_blocks
from gemdocs_hooks.build.pages.cleanup import clean, split_front_matter
from gemdocs_hooks.build.pages.markup import ANCHOR_MARK, CODE_SPAN

LONGEST_HEADING = 200
_EXPLICIT_ANCHOR = re.compile(r"(?:\{:? ?#([^\s{}]{1,200}) ?\}|\[#([^\s\[\]]{1,200})\])$")
_LINK = re.compile(
    rf"(?=[`\[])(?:{CODE_SPAN}|\[(?P<words>(?:[^\[\]]|\[[^\[\]]{{0,40}}+\]){{0,300}}+)\]"
    r"\((?P<address>(?:[^()\s]|\([^()\s]*+\)){0,2000}+)(?: \"[^\"]{0,200}+\")?\))"
)
_BOLD = re.compile(rf"{CODE_SPAN}|\*\*(?P<words>[^*\s][^*]*+)\*\*")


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


def outline(markdown: str, fallback_title: str) -> Outline:
    front_matter, body = split_front_matter(markdown)
    lines, anchors = _without_anchors(clean(body).split("\n"))
    lines, blocks = read_blocks(lines)
    title = front_matter.get("title") or _own_title(lines, blocks) or fallback_title
    title = title[:LONGEST_HEADING]

    sections = [Section([title], "", 0, 0)]
    parents, used = sections[:], Counter({"": 1})
    for block in blocks:
        if not (block.kind[0] == "h" and block.kind[1].isdigit()):
            sections[-1].blocks.append(block)
            continue
        whole, anchor = _heading(lines, block)
        if not whole:
            continue
        text = whole[:LONGEST_HEADING]
        anchor = _unique(anchor or _anchor_beside(lines, block, anchors) or _slug(text), used)
        level = int(block.kind[1])
        parents = [parent for parent in parents if parent.level < level]
        trail = [*parents[-1].trail, text] if [text] != parents[-1].trail else [text]
        sections.append(Section(trail, anchor, level, block.start))
        parents.append(sections[-1])
        if text != whole:
            sections[-1].blocks.append(Block("p", block.start, block.end))
    return Outline(title, front_matter, lines, sections)


def without_links(text: str, kept: tuple[str, ...] = ()) -> str:
    """Links become their words, unless the address starts with one of `kept`. Code stays."""

    def shortened(link: re.Match[str]) -> str:
        stays = link["ticks"] or (link["words"] and link["address"].lstrip("<").startswith(kept))
        return link[0] if stays else link["words"]

    return _LINK.sub(shortened, text) if "](" in text else text


def _without_anchors(lines: list[str]) -> tuple[list[str], dict[int, str]]:
    anchors = {}
    for at, line in enumerate(lines):
        if "\x02" in line and (mark := ANCHOR_MARK.search(line)):
            anchors[at], lines[at] = mark[1], ANCHOR_MARK.sub("", line)
    return lines, anchors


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
    text, anchor = " ".join(words), ""
    if explicit := _EXPLICIT_ANCHOR.search(text):
        text, anchor = text[: explicit.start()], explicit[1] or explicit[2]
    if "**" in text:
        text = _BOLD.sub(lambda bold: bold["words"] or bold[0], text)
    return without_links(text).strip(" ¶"), anchor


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
