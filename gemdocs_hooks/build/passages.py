"""Cuts a page into passages: a few blocks, or one list item or table row that names something."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from gemdocs_hooks.build.cleanup import FENCE
from gemdocs_hooks.build.outline import LINK, Block, Outline

USUAL_SIZE = 700
LARGEST_SIZE = 1300
LONGEST_LEAD = 240
_NAMING_ITEM = re.compile(r"\s*(?:[-*+]|\d+\.)\s+(?:\*\*)?`([^`\n]+)`")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


@dataclass(slots=True)
class Passage:
    text: str
    lead: str = ""
    """What the text cannot be read without: a table's header, or the list item that it is in."""
    names: tuple[str, ...] = ()
    """The settings, flags or commands that it defines."""
    section: int = 0


def cut(page: Outline) -> list[Passage]:
    passages = []
    for number, section in enumerate(page.sections):
        cutter = _Cutter(page.lines)
        for passage in _merged(cutter.pieces(section.blocks, "")):
            passage.section = number
            passages.append(passage)
    return passages


class _Cutter:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    def pieces(self, blocks: list[Block], lead: str) -> Iterator[Passage]:
        for block in blocks:
            if block.kind in ("ul", "ol"):
                yield from self.pieces(block.children, lead)
            elif block.kind == "table":
                yield from self._rows(block)
            elif block.kind != "hr" and (text := self._text(block)).strip():
                yield from self._block_pieces(block, text, lead)

    def _block_pieces(self, block: Block, text: str, lead: str) -> Iterator[Passage]:
        named = _NAMING_ITEM.match(text) if block.kind == "li" else None
        names = (named[1],) if named else ()
        if len(text) <= LARGEST_SIZE:
            yield Passage(text, lead, names)
        elif len(block.children) > 1 or (block.children and block.children[0].children):
            opening = text.partition("\n")[0][:LONGEST_LEAD] if block.kind == "li" else ""
            first, *rest = self.pieces(block.children, lead if "``" in opening else opening or lead)
            yield Passage(first.text, lead if first.lead == opening else first.lead, names)
            yield from rest
        elif block.children and block.children[0].kind == "fence":
            yield from self.pieces(block.children, lead)
        elif block.kind == "fence":
            yield from (Passage(part, lead) for part in _split_code(text))
        else:
            yield from (Passage(part, lead, names) for part in _split_text(text))

    def _rows(self, table: Block) -> Iterator[Passage]:
        header, _rule, *rows = (_tight_row(line) for line in self.lines[table.start : table.end])
        lead = f"{header}\n{'|-' * min(40, max(1, header.count('|') - 1))}|"
        if not rows or len(lead) > LARGEST_SIZE // 2:
            lead, rows = "", [header, *rows]
        for row in rows:
            names = _CODE_SPAN.findall("|".join(row.strip("|").split("|")[:2]))
            first_cell = _CODE_SPAN.findall(row.strip("|").partition("|")[0])
            for part in _split_text(row):
                yield Passage(part, lead, tuple(first_cell or names)[:4])

    def _text(self, block: Block) -> str:
        """The block's Markdown, with wrapped lines joined and blank lines outside code dropped."""
        lines = self.lines[block.start : block.end]
        if block.kind in ("fence", "code_block"):
            return "\n".join(lines).rstrip()
        if block.kind == "p":
            rest = (line.lstrip("> \t").rstrip() for line in lines[1:])
            return _short_links(" ".join([lines[0].rstrip(), *rest]))
        if block.kind == "table" or not block.children:
            return "\n".join(map(_tight_row, lines)).rstrip()
        return "\n".join(map(self._text, block.children))


def _merged(pieces: Iterator[Passage]) -> Iterator[Passage]:
    held = None
    for piece in pieces:
        if held and _belong_together(held, piece):
            lead = [piece.lead] if _needs_lead(held, piece) else []
            held.text = "\n".join([held.text, *lead, piece.text])
            continue
        if held:
            yield held
        held = piece
    if held:
        yield held


def _needs_lead(held: Passage, piece: Passage) -> bool:
    return bool(piece.lead) and piece.lead != held.lead and piece.lead not in held.text


def _belong_together(held: Passage, piece: Passage) -> bool:
    size = len(held.text) + len(piece.text) + len(piece.lead) * _needs_lead(held, piece)
    continues = bool(piece.lead) and held.text.startswith(piece.lead)
    if piece.names or (held.names and not continues):
        return False
    if held.lead and piece.lead != held.lead:
        return False
    introduces = held.text.endswith((":", ":**")) or piece.text.lstrip().startswith(("```", "~~~"))
    return size < (LARGEST_SIZE if introduces else USUAL_SIZE)


def _tight_row(line: str) -> str:
    return _short_links(re.sub(r"-{4,}", "---", " ".join(line.split())))


def _short_links(text: str) -> str:
    """A relative address means nothing outside its site, so only the link's words stay."""
    if "](" not in text:
        return text
    return LINK.sub(lambda link: link[0] if link[2].startswith("http") else link[1], text)


def _split_text(text: str, size: int = LARGEST_SIZE) -> Iterator[str]:
    """Parts of at most `size`, cut at a line or word where there is one; a cut line shows `…`."""
    at, mark = 0, ""
    while len(text) - at > size - len(mark):
        window = text[at : at + size - 2]
        line_end, space = window.rfind("\n"), window.rfind(" ")
        end = next(e for e in (line_end, space, len(window)) if e > size // 4)
        closing = "" if end == line_end else "…"
        yield mark + window[:end] + closing
        at, mark = at + end + (end == line_end), closing
    yield mark + text[at:]


def _split_code(text: str) -> Iterator[str]:
    opening, _, rest = text.partition("\n")
    fence = FENCE.match(opening)
    marker = fence[2][:20] if fence else "```"
    language = "".join(fence[3].split()[:1])[:20] if fence else ""
    code, _, last = rest.rpartition("\n")
    code = textwrap.dedent(code if marker in last else rest)
    for number, part in enumerate(_split_text(code, LARGEST_SIZE - 70)):
        yield f"{'…' * bool(number)}\n{marker}{language}\n{part}\n{marker}".lstrip()


def without_links(text: str) -> str:
    """The words of links without their addresses, which would add terms that nobody asks for."""
    return LINK.sub(r"\1", text) if "](" in text else text
