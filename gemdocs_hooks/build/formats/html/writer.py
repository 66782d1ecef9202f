"""Writes a tree as blocks of Markdown."""

import re
from collections.abc import Callable, Iterable

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.cells import Cells
from gemdocs_hooks.build.formats.html.code import LANGUAGE
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.formats.html.headings import ANCHOR
from gemdocs_hooks.build.formats.html.inline import Inline
from gemdocs_hooks.build.formats.html.links import Links
from gemdocs_hooks.build.formats.html.nesting import untangle
from gemdocs_hooks.build.formats.html.unseen import DESCRIPTION
from gemdocs_hooks.build.pages.code_blocks import fenced
from gemdocs_hooks.build.pages.escapes import escaped, escaped_start
from gemdocs_hooks.build.pages.limits import Growth
from gemdocs_hooks.build.pages.outline import LONGEST_HEADING
from gemdocs_hooks.build.pages.tables import MarkdownTable, laid_out, pipe_table

_UNSAFE_IN_ANCHOR = re.compile(r"""[\s\[\]{}<>`\\&*$]""")


def markdown_of(body: Element, links: Links, growth: Growth) -> str:
    untangle(body)
    blocks = _BlockWriter(links, growth).content(body)
    return "\n\n".join(blocks) + "\n" if blocks else ""


class _BlockWriter:
    def __init__(self, links: Links, growth: Growth) -> None:
        self._links = links
        self._growth = growth
        self._writers: dict[object, Callable[[Element], list[str]]] = {
            **dict.fromkeys(elements.HEADINGS, self._heading),
            **dict.fromkeys(("ul", "ol", "menu"), self._list),
            "li": self._stray_item,
            "dl": self._definitions,
            "pre": self._code,
            "blockquote": self._quote,
            "table": self._table,
        }

    def content(self, element: Element) -> list[str]:
        return self._blocks(element.text, element)

    def _blocks(self, text: str | None, children: Iterable[Element]) -> list[str]:
        blocks: list[str] = []
        paragraph = Inline(self._links)
        paragraph.add_text(text)
        for child in children:
            if child.tag in elements.BLOCKS:
                blocks += map(escaped_start, paragraph.lines())
                blocks += self._writers.get(child.tag, self.content)(child)
                paragraph = Inline(self._links)
            else:
                paragraph.add_element(child)
            paragraph.add_text(child.tail)
        blocks += map(escaped_start, paragraph.lines())
        return blocks

    def _one_line(self, element: Element, is_in_cell: bool = False) -> str:
        line = Inline(self._links, is_in_cell)
        line.add_content(element)
        return " ".join(line.lines())

    def _heading(self, heading: Element) -> list[str]:
        for link in heading.iter("a"):
            link.tag = "span"
        text = self._one_line(heading)
        if not text:
            return []
        if text == "#" or text.endswith(" #"):
            text = text[:-1] + "\\#"
        anchor = _UNSAFE_IN_ANCHOR.sub(_percent_encoded, heading.get(ANCHOR, ""))
        if 0 < len(anchor) <= LONGEST_HEADING:
            text += f" [#{anchor}]"
        return [f"{'#' * int(elements.tag_of(heading)[1])} {text}"]

    def _code(self, block: Element) -> list[str]:
        if not block.text:
            return []
        return ["\n".join(fenced(block.text.split("\n"), language=block.get(LANGUAGE, "")))]

    def _quote(self, quote: Element) -> list[str]:
        text = "\n\n".join(self.content(quote))
        if not text:
            return []
        self._growth.add(2 * text.count("\n"))
        return ["> " + text.replace("\n", "\n> ")]

    def _list(self, element: Element) -> list[str]:
        number = _number(element.get("start"), 1)
        step = 1
        if "reversed" in element.attrib:
            number = _number(element.get("start"), len(element.findall("li")))
            step = -1
        items = self._blocks(element.text, ())
        for child in element:
            if child.tag != "li":
                items += self._blocks(None, [child])
                continue
            number = _number(child.get("value"), number)
            marker = f"{max(number, 0)}." if element.tag == "ol" else "-"
            items += self._item(marker, self.content(child))
            items += self._loose_text(child.tail)
            number += step
        return _as_one_block(items)

    def _stray_item(self, item: Element) -> list[str]:
        return self._item("-", self.content(item))

    def _loose_text(self, text: str | None) -> list[str]:
        return self._blocks(text, ()) if text and not text.isspace() else []

    def _item(self, marker: str, blocks: list[str]) -> list[str]:
        if not blocks:
            return []
        text = "\n\n".join(blocks)
        indent = " " * (len(marker) + 1)
        self._growth.add(len(indent) * text.count("\n"))
        return [f"{marker} " + re.sub(r"\n(?!\n)", f"\n{indent}", text)]

    def _definitions(self, element: Element) -> list[str]:
        """An item for each term, with its description inside."""
        entries = [self._loose_text(element.text)]
        is_described = True
        for child in element:
            if child.tag == "dt" and is_described:
                entries.append([])
            is_described = child.tag != "dt"
            entries[-1] += self._blocks(None, [child])
        blocks = entries[0]
        for entry in entries[1:]:
            blocks += self._item("-", entry)
        return blocks

    def _table(self, table: Element) -> list[str]:
        """A row is one line, unless a cell holds what needs more: code, or another table."""
        cells = Cells(table)
        needs_lines = elements.holds(table, "table") or any(map(_is_long_code, table.iter("pre")))
        if cells.only_lay_out() or (needs_lines and not elements.names_columns(table)):
            return self.content(table)
        grid = laid_out(
            cells.take(self._cell_blocks if needs_lines else self._cell_line), self._growth
        )
        # What is left is the caption, and any text outside a cell. A browser shows both above.
        blocks = self.content(table)
        blocks += self._records(grid) if needs_lines else [pipe_table(grid)]
        return list(filter(None, blocks))

    def _cell_line(self, cell: Element) -> str:
        text = self._one_line(cell, is_in_cell=True) or _description(cell)
        return text.replace("|", "\\|")

    def _cell_blocks(self, cell: Element) -> str:
        return "\n\n".join(self.content(cell)) or escaped_start(_description(cell))

    def _records(self, table: MarkdownTable) -> list[str]:
        """An item for each row, in which a cell follows the name of its column."""
        names = [" ".join(name.replace("*", "").split()) for name in table.header]
        blocks = [f"**{name}:**" for name in names[:1] if name]
        for first, *others in table.rows:
            entry = [first] if first else []
            for column, text in enumerate(others, 1):
                if text and column < len(names) and names[column]:
                    self._growth.add(len(names[column]))
                    entry.append(f"**{names[column]}:**")
                entry.append(text)
            blocks += self._item("-", list(filter(None, entry)))
        return blocks


def _description(cell: Element) -> str:
    return escaped(" ".join(cell.get(DESCRIPTION, "").split()))


def _is_long_code(block: Element) -> bool:
    return "\n" in (block.text or "")


def _as_one_block(items: list[str]) -> list[str]:
    """Items stay close, unless one has several blocks, or there is other text between them."""
    if items and all("\n" not in item and re.match(r"-|\d+\. ", item) for item in items):
        return ["\n".join(items)]
    return items


def _number(written: str | None, default: int) -> int:
    return int(written) if written and re.fullmatch(r"[0-9]{1,8}", written) else default


def _percent_encoded(character: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in character[0].encode())
