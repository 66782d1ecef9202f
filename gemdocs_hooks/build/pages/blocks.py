"""The block structure of clean Markdown.

markdown-it reads a sketch of the page: the start of each line, with a rule in place of each table
and code block. That is several times faster than the page itself, keeps below the depth at which
markdown-it drops text, and lets a fence have any indent.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from sys import intern

from markdown_it import MarkdownIt
from markdown_it.token import Token

from gemdocs_hooks.build.pages.code_blocks import MARGIN, fence_of, fenced_code

SKETCH_WIDTH = 32
# markdown-it needs up to 20 kB for a row, so it gets the sketch in parts.
_USUAL_ROWS = 1000
_MOST_ROWS = 3000
_MOST_INNER_BLOCKS = 300_000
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
    children: Sequence["Block"] = ()


def read_blocks(source: list[str]) -> tuple[list[str], list[Block]]:
    """The lines with every fence closed, and the blocks in them."""
    sketch = _BlockDraft(source)
    blocks: list[Block] = []
    inner_blocks = 0
    for first, end in _parts(sketch.rows):
        tokens = _PARSER.parse("\n".join(sketch.rows[first:end]) + "\n")
        if inner_blocks > _MOST_INNER_BLOCKS:
            tokens = list(filter(_is_outer, tokens))
        inner_blocks += sum(token.nesting > 0 and not _is_outer(token) for token in tokens)
        blocks += _tree(tokens, sketch, first)
    return sketch.lines, blocks


def _parts(rows: list[str]) -> Iterator[tuple[int, int]]:
    """Ranges of rows. Each starts where no block is open, if there is such a place."""
    first = 0
    while first < len(rows):
        end = min(first + _USUAL_ROWS, len(rows))
        last = min(first + _MOST_ROWS, len(rows))
        while end < last and not _starts_afresh(rows[end], rows[end - 1]):
            end += 1
        yield first, end
        first = end


def _starts_afresh(row: str, previous: str) -> bool:
    return row.startswith(("- ", "* ")) or (not previous and bool(row[:1].strip()))


def _is_outer(token: Token) -> bool:
    """What is left of a page with too many blocks: its items and quotes are read as text."""
    return token.level == 0 or (token.level == 1 and token.tag == "li")


def _tree(tokens: list[Token], sketch: "_BlockDraft", first_row: int) -> list[Block]:
    siblings: list[list[Block]] = [[]]
    for token in tokens:
        if token.nesting < 0:
            children = siblings.pop()
            _adopt(siblings[-1][-1], children)
        elif token.map and token.type != "inline":
            first = first_row + token.map[0]
            end = first_row + token.map[1]
            kind = sketch.kinds.get(first, "hr") if token.tag == "hr" else token.tag
            siblings[-1].append(Block(intern(kind), sketch.starts[first], sketch.starts[end]))
            if token.nesting:
                siblings.append([])
    return siblings[0]


def _adopt(parent: Block, children: list[Block]) -> None:
    if not children:
        return
    if parent.kind == "li" and children[0].start > parent.start:
        children.insert(0, Block("p", parent.start, children[0].start))  # a lone marker
    parent.children = tuple(children)


def _margin_of(line: str) -> str:
    match = MARGIN.match(line)
    return match[0] if match else ""


class _BlockDraft:
    def __init__(self, source: list[str]) -> None:
        self.lines: list[str] = []
        self.rows: list[str] = []
        self.starts = [0]
        """For each row, the first of the lines that it stands for."""
        self.kinds: dict[int, str] = {}
        self._quotes = 0
        at = 0
        while at < len(source):
            at = self._add_block(source, at)

    def _add_block(self, source: list[str], start: int) -> int:
        line = source[start]
        if fence := fence_of(line):
            code, end = fenced_code(source, start, fence)
            self._add_whole("fence", code)
            return end
        if "|" in line and (end := _table_end(source, start)) > start + 1:
            self._add_whole("table", source[start:end])
            return end
        self._add(_shortened(line), [line])
        return start + 1

    def _add_whole(self, kind: str, lines: list[str]) -> None:
        margin = _margin_of(lines[0])
        if len(margin) > SKETCH_WIDTH:
            margin = ""
        self._add(margin[: len(margin) - len(margin.lstrip(" \t>"))], [])  # ends any paragraph
        self._add(margin + "___", lines)
        self.kinds[len(self.rows) - 1] = kind

    def _add(self, row: str, lines: list[str]) -> None:
        quotes = _margin_of(row).count(">") if ">" in row else 0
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
