"""Makes tables of what a style sheet draws as one."""

from itertools import takewhile

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element

_TAGS_BY_ROLE = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
}


def rewrite(body: Element) -> None:
    for element in list(body.iter("div", "span")):
        if tag := _TAGS_BY_ROLE.get(element.get("role", "")):
            element.tag = tag
        elif "summary-table" in elements.classes(element):
            _share_out_cells(element)


def _share_out_cells(grid: Element) -> None:
    """Javadoc writes all the cells in one run, the names of the columns first."""
    cells = list(grid)
    width = len(list(takewhile(lambda cell: "table-header" in elements.classes(cell), cells)))
    if not width:
        return
    grid.tag = "table"
    for start in range(0, len(cells), width):
        row = elements.new("tr", "")
        for cell in cells[start : start + width]:
            cell.tag = "td" if start else "th"
            row.append(cell)
        grid.append(row)
