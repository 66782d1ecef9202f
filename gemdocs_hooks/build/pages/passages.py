"""Cuts a page into passages: a few blocks, or one list item or table row that names something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import urljoin

from gemdocs_hooks.build.pages.blocks import Block
from gemdocs_hooks.build.pages.escapes import GUARD
from gemdocs_hooks.build.pages.outline import Outline, without_links
from gemdocs_hooks.build.pages.splitting import split_code, split_text, unfenced

USUAL_SIZE = 700
LARGEST_SIZE = 1300
LONGEST_LEAD = 240
LONGEST_LABEL = 160
_MOST_NAMES = 4
_KEPT_LINKS = ("http:", "https:", "mailto:")
_NAMING_ITEM = re.compile(r"\s*+(?:[-*+]|\d++[.)])\s++(?:\*\*)?`([^`\n]++)`")
_CODE_SPAN = re.compile(r"`([^`\n]++)`")
_LABEL = re.compile(r":[*_]*$|\A[\s>]*(?:[-*+] )?\*\*[^*]*[^*.!]\*\*$")
_LONE_INNER_LINK = re.compile(r"\[[^\[\]]++\]\([^():\s]++\)\.?")
_ONLY_MARKS = re.compile(r"[\s>*_#=|:+-]*+")


@dataclass(slots=True)
class Passage:
    text: str
    lead: str = ""
    """What the text cannot be read without: a table's header, or the list item that it is in."""
    names: tuple[str, ...] = ()
    """The settings, flags or commands that it defines."""
    section: int = 0


def cut(page: Outline, url: str = "") -> list[Passage]:
    """Links within the site at `url`, if the page came from one, keep only their words."""
    if _is_signpost(page):
        return []
    passages = []
    cutter = _Cutter(page.guarded_lines, url)
    for number, section in enumerate(page.sections):
        found = _merged(cutter.pieces(section.blocks, ""))
        if found and _is_label(found[-1]):
            found[-1].text += _subheadings(page, number)
        for passage in found:
            passage.section = number
        passages += found
    return passages


def _is_signpost(page: Outline) -> bool:
    """All that a moved page often leaves is its title and a link, which answer nothing."""
    blocks = [block for section in page.sections for block in section.blocks]
    if len(blocks) != 1 or len(page.sections) == 1:
        return False
    text = " ".join(page.lines[blocks[0].start : blocks[0].end])
    return bool(_LONE_INNER_LINK.fullmatch(text.strip()))


class _Cutter:
    def __init__(self, lines: list[str], url: str) -> None:
        self._lines = lines
        self._own_site = (urljoin(url, "/"),) if url.startswith("http") else ()

    def pieces(self, blocks: Sequence[Block], lead: str) -> Iterator[Passage]:
        for block in blocks:
            if block.kind in ("ul", "ol"):
                yield from self.pieces(block.children, lead)
            elif block.kind == "table":
                yield from self._rows(block)
            elif text := self._text(block):
                yield from self._block_pieces(block, text, lead)

    def _block_pieces(self, block: Block, text: str, lead: str) -> Iterator[Passage]:
        if len(text) <= LARGEST_SIZE:
            yield Passage(text, lead, _item_names(block, text))
        elif block.kind == "fence":
            for part in split_code(text, LARGEST_SIZE - LONGEST_LABEL):
                yield Passage(part, lead)
        elif not block.children:
            yield from _text_pieces(text, lead, ())
        elif block.kind == "li" and block.children[0].kind == "p":
            yield from self._long_item_pieces(block, text, lead)
        else:
            yield from self.pieces(block.children, lead)

    def _long_item_pieces(self, item: Block, text: str, lead: str) -> Iterator[Passage]:
        names = _item_names(item, text)
        opening = unfenced(next(split_text(text.partition("\n")[0], LONGEST_LEAD)))
        for at, piece in enumerate(self.pieces(item.children[:1], lead)):
            yield Passage(piece.text, opening if at else lead, names)
        yield from self.pieces(item.children[1:], opening)

    def _rows(self, table: Block) -> Iterator[Passage]:
        header, _rule, *rows = map(self._tight_row, self._lines[table.start : table.end])
        rows = [row for row in rows if not _ONLY_MARKS.fullmatch(row)]
        lead = f"{header}\n{'|-' * min(40, len(_cells(header)))}|"
        if not rows or len(lead) > LARGEST_SIZE // 2:
            lead = ""
            if not _ONLY_MARKS.fullmatch(header):
                rows.insert(0, header)
        for row in rows:
            yield from _text_pieces(row, lead, _row_names(row))

    def _text(self, block: Block) -> str:
        """The block's Markdown, with wrapped lines joined and blank lines outside code dropped."""
        if block.children:
            return "\n".join(filter(None, map(self._text, block.children)))
        lines = self._lines[block.start : block.end]
        if block.kind == "fence":
            code = "\n".join(lines).replace(GUARD, "").rstrip()
            return code if code.strip("`~ \n") else ""
        if block.kind == "table":
            header, rule, *rows = map(self._tight_row, lines)
            return "\n".join([header, re.sub("-{4,}", "---", rule), *rows])
        continued = (line.lstrip("> \t").rstrip() for line in lines[1:])
        text = self._readable(" ".join([lines[0].rstrip(), *continued]).rstrip())
        return "" if _ONLY_MARKS.fullmatch(text) else text

    def _tight_row(self, line: str) -> str:
        return self._readable(" ".join(line.lstrip("> \t").split()))

    def _readable(self, text: str) -> str:
        # A site's links to itself are many, and their addresses would crowd out the words.
        text = without_links(text, _KEPT_LINKS, but_not=self._own_site)
        return unfenced(text.replace(GUARD, ""))


def _text_pieces(text: str, lead: str, names: tuple[str, ...]) -> Iterator[Passage]:
    for part in split_text(text, LARGEST_SIZE - 1):
        yield Passage(unfenced(part), lead, names)


def _item_names(block: Block, text: str) -> tuple[str, ...]:
    named = _NAMING_ITEM.match(text) if block.kind == "li" else None
    return (named[1],) if named else ()


def _row_names(row: str) -> tuple[str, ...]:
    for cell in _cells(row)[:2]:
        if names := _CODE_SPAN.findall(cell):
            return tuple(names[:_MOST_NAMES])
    return ()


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
    text = _joined(label, piece)
    if len(text) <= LARGEST_SIZE:
        piece.text = text
        piece.lead = label.lead
        piece.names = label.names + piece.names
    elif label.names:
        return False
    elif piece.lead != label.text:
        piece.lead = "\n".join(filter(None, (label.text, piece.lead)))
    return True


def _joined(held: Passage, piece: Passage) -> str:
    needs_lead = piece.lead and piece.lead != held.lead and piece.lead.rstrip("…") not in held.text
    return "\n".join([held.text, piece.lead, piece.text] if needs_lead else [held.text, piece.text])


def _belong_together(held: Passage, piece: Passage) -> bool:
    if piece.names or _changes_subject(held, piece):
        return False
    introduces = held.text.endswith((":", ":**")) or piece.text.lstrip().startswith(("```", "~~~"))
    return len(_joined(held, piece)) <= (LARGEST_SIZE if introduces else USUAL_SIZE)


def _changes_subject(held: Passage, piece: Passage) -> bool:
    if piece.lead and held.text.startswith(piece.lead.rstrip("…")):
        return False
    return bool(held.names) or held.lead not in ("", piece.lead)


def _subheadings(page: Outline, number: int) -> str:
    """What a label at the end of a section announces."""
    parent = page.sections[number]
    following = page.sections[number + 1 : number + 100]
    below = takewhile(lambda section: section.level > parent.level, following)
    items = (unfenced(f"- {s.trail[-1]}") for s in below if s.level == following[0].level)
    return next(split_text("\n".join(["", *items]), USUAL_SIZE))


def _cells(row: str) -> list[str]:
    return re.split(r"(?<!\\)\|", row.strip("|"))
