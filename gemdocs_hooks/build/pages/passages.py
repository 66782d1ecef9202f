"""Cuts a page into passages: a few blocks, or one list item or table row that names something."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from gemdocs_hooks.build.pages.blocks import Block
from gemdocs_hooks.build.pages.code_blocks import fence_of, is_closing
from gemdocs_hooks.build.pages.outline import Outline, without_links

USUAL_SIZE = 700
LARGEST_SIZE = 1300
LONGEST_LEAD = 240
LONGEST_LABEL = 160
_LONGEST_INFO = 60
_NAMING_ITEM = re.compile(r"\s*+(?:[-*+]|\d++[.)])\s++(?:\*\*)?`([^`\n]++)`")
_CODE_SPAN = re.compile(r"`([^`\n]++)`")
_LABEL = re.compile(r":[*_]*$|\A[\s>]*(?:[-*+] )?\*\*[^*]*[^*.!]\*\*$")
_ONLY_MARKS = re.compile(r"[\s>*_#=|:+-]*+")


@dataclass(slots=True)
class Passage:
    text: str
    lead: str = ""
    """What the text cannot be read without: a table's header, or the list item that it is in."""
    names: tuple[str, ...] = ()
    """The settings, flags or commands that it defines."""
    section: int = 0


def cut(page: Outline) -> list[Passage]:
    passages, cutter = [], _Cutter(page.lines)
    for number, section in enumerate(page.sections):
        found = _merged(cutter.pieces(section.blocks, ""))
        if found and _is_label(found[-1]):
            found[-1].text += _subheadings(page, number)
        for passage in found:
            passage.section = number
        passages += found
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
            elif text := self._text(block):
                yield from self._block_pieces(block, text, lead)

    def _block_pieces(self, block: Block, text: str, lead: str) -> Iterator[Passage]:
        named = _NAMING_ITEM.match(text) if block.kind == "li" else None
        names = (named[1],) if named else ()
        if len(text) <= LARGEST_SIZE:
            yield Passage(text, lead, names)
        elif block.kind == "fence":
            yield from (Passage(part, lead) for part in _split_code(text))
        elif not block.children:
            yield from (Passage(_unfenced(part), lead) for part in _split_text(text))
        elif block.kind != "li" or block.children[0].kind != "p":
            yield from self.pieces(block.children, lead)
        else:
            opening = _unfenced(next(_split_text(text.partition("\n")[0], LONGEST_LEAD)))
            for at, piece in enumerate(self.pieces(block.children[:1], lead)):
                yield Passage(piece.text, opening if at else lead, names)
            yield from self.pieces(block.children[1:], opening)

    def _rows(self, table: Block) -> Iterator[Passage]:
        header, _rule, *rows = (_tight_row(line) for line in self.lines[table.start : table.end])
        rows = [row for row in rows if not _ONLY_MARKS.fullmatch(row)]
        lead = f"{header}\n{'|-' * min(40, len(_cells(header)))}|"
        if not rows or len(lead) > LARGEST_SIZE // 2:
            lead, rows = "", rows if _ONLY_MARKS.fullmatch(header) else [header, *rows]
        for row in rows:
            first, second, *_ = [*_cells(row), ""]
            names = tuple(_CODE_SPAN.findall(first) or _CODE_SPAN.findall(second))[:4]
            yield from (Passage(_unfenced(part), lead, names) for part in _split_text(row))

    def _text(self, block: Block) -> str:
        """The block's Markdown, with wrapped lines joined and blank lines outside code dropped."""
        if block.children:
            return "\n".join(filter(None, map(self._text, block.children)))
        first, *rest = lines = self.lines[block.start : block.end]
        if block.kind == "fence":
            code = "\n".join(lines).rstrip()
            return code if code.strip("`~ \n") else ""
        if block.kind == "table":
            rows = [_tight_row(line) for line in lines]
            return "\n".join([rows[0], re.sub("-{4,}", "---", rows[1]), *rows[2:]])
        text = " ".join([first.rstrip(), *(line.lstrip("> \t").rstrip() for line in rest)]).rstrip()
        return "" if _ONLY_MARKS.fullmatch(text := _short_links(text)) else _unfenced(text)


def _merged(pieces: Iterator[Passage]) -> list[Passage]:
    """Neighbours join while they are small, and a label goes with what it introduces."""
    passages: list[Passage] = []
    label: Passage | None = None
    for piece in pieces:
        if passages and _belong_together(passages[-1], piece):
            passages[-1].text = _joined(passages[-1], piece)
        else:
            if label and _introduce(label, piece):
                passages[-1].text = passages[-1].text.removesuffix(label.text).rstrip("\n")
                if not passages[-1].text:
                    passages.pop()
            passages.append(Passage(piece.text, piece.lead, piece.names))
        label = piece if _is_label(piece) else None
    return passages


def _is_label(piece: Passage) -> bool:
    return len(piece.text) <= LONGEST_LABEL and bool(_LABEL.search(piece.text))


def _introduce(label: Passage, piece: Passage) -> bool:
    """Put the label before the piece: in its text if there is room, or else in its lead."""
    if label.names and piece.names and piece.lead != label.text:
        return False
    if len(text := _joined(label, piece)) <= LARGEST_SIZE:
        piece.text, piece.lead, piece.names = text, label.lead, label.names + piece.names
    elif label.names:
        return False
    elif piece.lead != label.text:
        piece.lead = "\n".join(filter(None, (label.text, piece.lead)))
    return True


def _joined(held: Passage, piece: Passage) -> str:
    needs_lead = piece.lead and piece.lead != held.lead and piece.lead.rstrip("…") not in held.text
    return "\n".join([held.text, piece.lead, piece.text] if needs_lead else [held.text, piece.text])


def _belong_together(held: Passage, piece: Passage) -> bool:
    continues = bool(piece.lead) and held.text.startswith(piece.lead.rstrip("…"))
    if piece.names or (held.names and not continues):
        return False
    if held.lead and piece.lead != held.lead and not continues:
        return False
    introduces = held.text.endswith((":", ":**")) or piece.text.lstrip().startswith(("```", "~~~"))
    return len(_joined(held, piece)) <= (LARGEST_SIZE if introduces else USUAL_SIZE)


def _subheadings(page: Outline, number: int) -> str:
    """What a label at the end of a section announces."""
    parent = page.sections[number]
    following = page.sections[number + 1 : number + 100]
    below = takewhile(lambda section: section.level > parent.level, following)
    items = (_unfenced(f"- {s.trail[-1]}") for s in below if s.level == following[0].level)
    return next(_split_text("\n".join(["", *items]), USUAL_SIZE))


def _cells(row: str) -> list[str]:
    return re.split(r"(?<!\\)\|", row.strip("|"))


def _tight_row(line: str) -> str:
    return _unfenced(_short_links(" ".join(line.lstrip("> \t").split())))


def _short_links(text: str) -> str:
    """A relative address means nothing outside its site, so only the link's words stay."""
    return without_links(text, kept=("http:", "https:", "mailto:"))


def _unfenced(prose: str) -> str:
    """Joining or cutting lines can leave one that would open a code block."""
    fence = fence_of(prose)
    return f"{fence.margin}\\{fence.marker}{fence.info}" if fence else prose


def _split_text(text: str, size: int = LARGEST_SIZE - 1) -> Iterator[str]:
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
    opening, *lines, _closing = text.split("\n")
    fence = fence_of(opening)
    assert fence
    if quotes := fence.margin.count(">"):
        marks = re.compile(rf"\A(?:[ \t]*+>){{1,{quotes}}}")
        lines = [marks.sub("", line) for line in lines]
        # Without its quote marks, a line of the code might read as the closing fence.
        lines = [f"\\{line}" if is_closing(line, fence) else line for line in lines]
    marker, info = fence.marker, fence.info
    if len(info) > _LONGEST_INFO or not lines:
        info, lines = "".join(info.split()[:1])[:_LONGEST_INFO], [f"…{info}", *lines]
    room = LARGEST_SIZE - LONGEST_LABEL - 2 * len(marker) - len(info) - 4
    for number, part in enumerate(_split_text(textwrap.dedent("\n".join(lines)), room)):
        yield f"{'…' * bool(number)}\n{marker}{info}\n{part}\n{marker}".lstrip()
