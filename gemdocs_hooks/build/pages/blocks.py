"""The block structure of clean Markdown.

markdown-it reads a sketch of the page: the start of each line, with a rule in place of each table
and code block. That is several times faster than the page itself, keeps below the depth at which
markdown-it drops text, and lets a fence have any indent.
"""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from gemdocs_hooks.build.pages.code_blocks import MARGIN, fence_of, fenced_code

SKETCH_WIDTH = 32
# A tab is four columns, and a column opens at most one level.
_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 5 * SKETCH_WIDTH})
_PARSER.disable(["inline", "text_join", "reference", "code", "fence"])
_TABLE_RULE = re.compile(r"[ \t>]*+\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++\s*+")


@dataclass(slots=True)
class Block:
    kind: str
    """An HTML tag's name, or `fence`."""
    start: int
    end: int
    children: list["Block"] = field(default_factory=list)


def read_blocks(source: list[str]) -> tuple[list[str], list[Block]]:
    """The lines with every fence closed, and the blocks in them."""
    sketch = _Sketch(source)
    stack = [Block("page", 0, 0)]
    for token in _PARSER.parse("\n".join(sketch.rows) + "\n"):
        if token.nesting < 0:
            stack.pop()
        elif token.map and token.type != "inline":
            first, end = token.map
            kind = sketch.kinds.get(first, "hr") if token.tag == "hr" else token.tag
            block, parent = Block(kind, sketch.starts[first], sketch.starts[end]), stack[-1]
            if parent.kind == "li" and not parent.children and block.start > parent.start:
                parent.children.append(Block("p", parent.start, block.start))  # a lone marker
            parent.children.append(block)
            if token.nesting:
                stack.append(block)
    return sketch.lines, stack[0].children


def margin_of(line: str) -> str:
    return match[0] if (match := MARGIN.match(line)) else ""


class _Sketch:
    def __init__(self, source: list[str]) -> None:
        self.lines: list[str] = []
        self.rows: list[str] = []
        self.starts = [0]
        """For each row, the first of the lines that it stands for."""
        self.kinds: dict[int, str] = {}
        self._quotes = at = 0
        while at < len(source):
            line, end = source[at], at + 1
            if fence := fence_of(line):
                code, end = fenced_code(source, at, fence)
                self._add_whole("fence", code)
            elif "|" in line and (end := _table_end(source, at)) > at + 1:
                self._add_whole("table", source[at:end])
            else:
                self._add(_shortened(line), [line])
            at = end

    def _add_whole(self, kind: str, lines: list[str]) -> None:
        margin = margin_of(lines[0])
        margin = margin if len(margin) <= SKETCH_WIDTH else ""
        self._add(margin[: len(margin) - len(margin.lstrip(" \t>"))], [])  # ends any paragraph
        self._add(margin + "___", lines)
        self.kinds[len(self.rows) - 1] = kind

    def _add(self, row: str, lines: list[str]) -> None:
        quotes = margin_of(row).count(">") if ">" in row else 0
        # markdown-it takes quadratic time over lines that might continue a quote without its mark.
        if quotes < self._quotes and row:
            self.rows.append("")
            self.starts.append(len(self.lines))
        self._quotes = quotes
        self.rows.append(row)
        self.lines += lines
        self.starts.append(len(self.lines))


def _shortened(line: str) -> str:
    line = line.rstrip(" \t")
    if len(line) <= SKETCH_WIDTH:
        return line
    is_rule = line[-1] in "-=*_" and not line.strip(line[-1] + " ") and line[:SKETCH_WIDTH].strip()
    return line[:SKETCH_WIDTH] + ("" if is_rule else "x")


def _table_end(lines: list[str], start: int) -> int:
    end = start + 1
    if end < len(lines) and "|" in lines[end] and _TABLE_RULE.fullmatch(lines[end]):
        end += 1
        while end < len(lines) and "|" in lines[end] and not _interrupts(lines[end]):
            end += 1
    return end


def _interrupts(line: str) -> bool:
    return line[0] != "|" and bool(fence_of(line) or re.match(r"#{1,6} ", line))
