"""A page's title, its sections and the blocks in each, as markdown-it reads them."""

import re
from collections import Counter
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from gemdocs_hooks.build.cleanup import clean, split_front_matter

LONGEST_HEADING = 200
# Only the block structure is needed, and inline parsing would take most of the time.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_PARSER.disable(["inline", "text_join", "reference"])
_EXPLICIT_ANCHOR = re.compile(r"[{\[] ?#([^\s\[\]{}]{1,200}) ?[}\]]")
ANCHOR_MARK = re.compile(r"\{#[^\s{}]{1,200}\}")
LINK = re.compile(r"\[((?:[^\[\]]|\[\]){1,300})\]\(([^()\s]{0,2000})(?: \"[^\"]{0,200}\")?\)")


@dataclass(slots=True)
class Block:
    kind: str
    start: int
    end: int
    children: list["Block"] = field(default_factory=list)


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
    body = clean(body)
    lines = body.split("\n")
    blocks = _blocks(body)
    first = next((block for block in blocks if block.kind in ("h1", "h2")), None)
    opens_page = first and (first.kind == "h1" or (first is blocks[0] and _is_only(first, blocks)))
    own_title = _heading(lines, first)[0] if first and opens_page else ""
    title = (front_matter.get("title") or own_title or fallback_title)[:LONGEST_HEADING]

    sections = [Section([title], "", 0, 0)]
    parents, used = sections[:], Counter[str]()
    for block in blocks:
        if not _is_heading(block):
            sections[-1].blocks.append(block)
            continue
        text, anchor = _heading(lines, block)
        used[anchor] += 1
        while used[anchor] > 1:
            anchor = f"{anchor}-{used[anchor] - 1}"
            used[anchor] += 1
        level = int(block.kind[1])
        parents = [parent for parent in parents if parent.level < level]
        trail = [*parents[-1].trail, text] if [text] != parents[-1].trail else [text]
        sections.append(Section(trail, anchor, level, block.start))
        parents.append(sections[-1])
    return Outline(
        title,
        front_matter,
        [ANCHOR_MARK.sub("", line) if "{#" in line else line for line in lines],
        sections,
    )


def _blocks(body: str) -> list[Block]:
    stack = [Block("page", 0, 0)]
    for token in _PARSER.parse(body):
        if token.nesting < 0:
            stack.pop()
        elif token.type != "inline":
            start, end = token.map or (0, 0)
            kind = token.type if token.tag == "code" else token.tag
            stack[-1].children.append(block := Block(kind, start, end))
            if token.nesting:
                stack.append(block)
    return stack[0].children


def _is_heading(block: Block) -> bool:
    return block.kind[0] == "h" and block.kind[1].isdigit()


def _is_only(block: Block, blocks: list[Block]) -> bool:
    return sum(other.kind == block.kind for other in blocks) == 1


def _heading(lines: list[str], block: Block) -> tuple[str, str]:
    """A heading's text and its anchor: the one that the page gives, else GitHub's."""
    written = " ".join(lines[block.start : max(block.start + 1, block.end - 1)])[:2000]
    below = "".join(lines[block.end : block.end + 1]).strip()
    explicit = _EXPLICIT_ANCHOR.search(written) or _EXPLICIT_ANCHOR.fullmatch(below)
    text = LINK.sub(r"\1", _EXPLICIT_ANCHOR.sub("", written)).replace("**", "")
    text = re.sub(r"^#+ | #+$|^#+$", "", " ".join(text.split()))[:LONGEST_HEADING]
    return text, explicit[1] if explicit else re.sub(r"[^\w\- ]", "", text.lower()).replace(
        " ", "-"
    )
