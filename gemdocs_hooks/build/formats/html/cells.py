"""A table's own cells, by row and by group of rows."""

from collections.abc import Callable

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.pages.tables import Cell, cell_of


class Cells:
    def __init__(self, table: Element) -> None:
        self._groups: list[list[list[Element]]] = [[[]]]
        self._collect(table)

    def only_lay_out(self) -> bool:
        widths = [len(row) for group in self._groups for row in group if row]
        return len(widths) < 2 or max(widths) == 1

    def take(self, text_of: Callable[[Element], str]) -> list[list[list[Cell]]]:
        """Gives the cells, and leaves the table without them."""
        groups = []
        for group in self._groups:
            groups.append([[_take(cell, text_of(cell)) for cell in row] for row in group])
            group.clear()
        return groups

    def _collect(self, element: Element) -> None:
        for child in element:
            if child.tag in ("td", "th"):
                self._groups[-1][-1].append(child)
                continue
            if child.tag == "tr":
                self._groups[-1].append([])
            elif child.tag in ("thead", "tbody", "tfoot"):
                self._groups.append([[]])
            if child.tag != "table":
                self._collect(child)


def _take(element: Element, text: str) -> Cell:
    holder = next(element.iterancestors("thead", "table"))
    cell = cell_of(text, element.tag == "th" or holder.tag == "thead", dict(element.items()))
    elements.blank_out(element)
    return cell
