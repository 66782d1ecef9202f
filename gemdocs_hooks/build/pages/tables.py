"""An HTML table's cells, laid out so that each row can be read by itself."""

from collections.abc import Mapping
from typing import NamedTuple

from gemdocs_hooks.build.pages.limits import Growth

_MOST_COLUMNS = 1000
_MOST_ROWS = 65534
_LONGEST_COLUMN_NAME = 60


class Cell(NamedTuple):
    text: str
    is_header: bool = False
    rows: int = 1
    columns: int = 1


class MarkdownTable(NamedTuple):
    header: list[str]
    """Empty if the columns have no names."""
    rows: list[list[str]]


_GAP = Cell("")


def cell_of(text: str, is_header: bool, attributes: Mapping[str, str]) -> Cell:
    rows = _span(attributes.get("rowspan", ""), _MOST_ROWS) or _MOST_ROWS  # 0 is "all the rest"
    columns = _span(attributes.get("colspan", ""), _MOST_COLUMNS) or 1
    return Cell(text, is_header, rows, columns)


def laid_out(groups: list[list[list[Cell]]], growth: Growth) -> MarkdownTable:
    """`groups` are the rows of the table's head and bodies. A merged cell ends with its group."""
    grid = _Grid(growth)
    for rows in groups:
        grid.add_group(rows)
    filled = [row[: grid.width] for row in grid.rows if any(cell.text for cell in row)]
    header_rows = _count_header_rows(filled)
    header = []
    if header_rows:
        header = [_column_name(filled[:header_rows], column) for column in range(grid.width)]
    return MarkdownTable(header, [_texts(row) for row in filled[header_rows:]])


def pipe_table(table: MarkdownTable) -> str:
    width = max(map(len, [table.header, *table.rows]))
    if not width:
        return ""
    lines = [_pipe_row(table.header or [""] * width), _pipe_row(["---"] * width)]
    lines += map(_pipe_row, table.rows)
    return "\n".join(lines)


def _pipe_row(texts: list[str]) -> str:
    return f"| {' | '.join(texts)} |"


def _span(written: str, most: int) -> int:
    digits = written.strip()[:9]
    return min(int(digits), most) if digits.isdecimal() else 1


class _Grid:
    """Puts a merged cell in every place that it covers."""

    def __init__(self, growth: Growth) -> None:
        self.rows: list[list[Cell]] = []
        self.width = 0
        """No cell starts further right. Authors write `colspan=99` for "the rest of the row"."""
        self._growth = growth
        self._hanging: dict[int, tuple[Cell, int]] = {}
        """By column: a cell from a row above, and the number of the last row that it covers."""

    def add_group(self, rows: list[list[Cell]]) -> None:
        self._hanging = {}
        for cells in rows:
            self._add_row(cells)

    def _add_row(self, cells: list[Cell]) -> None:
        above = self._hanging
        self._hanging = {}
        row: list[Cell] = []
        for cell in cells:
            while len(row) in above:
                self._repeat(row, *above[len(row)])
            self.width = max(self.width, len(row) + 1)
            last_row = len(self.rows) + cell.rows - 1
            self._place(row, cell, last_row)
            for _ in range(cell.columns - 1):
                self._repeat(row, cell, last_row)
        for column in range(len(row), max(above, default=-1) + 1):
            self._repeat(row, *above.get(column, (_GAP, 0)))
        self.rows.append(row)

    def _repeat(self, row: list[Cell], cell: Cell, last_row: int) -> None:
        self._growth.add(len(cell.text) + len(" | "))
        self._place(row, cell, last_row)

    def _place(self, row: list[Cell], cell: Cell, last_row: int) -> None:
        if last_row > len(self.rows):
            self._hanging[len(row)] = (cell, last_row)
        row.append(cell)


def _count_header_rows(rows: list[list[Cell]]) -> int:
    if len(rows) < 2:
        return 0
    count = 0
    while count < len(rows) - 1 and _is_header(rows[count]):
        if count and not _has_merged_cell(rows[count - 1]):
            break
        count += 1
    return count or int(all(map(_may_name_a_column, rows[0])))


def _is_header(row: list[Cell]) -> bool:
    return all(cell.is_header or not cell.text for cell in row)


def _has_merged_cell(row: list[Cell]) -> bool:
    return any(cell.columns > 1 or cell.rows > 1 for cell in row)


def _may_name_a_column(cell: Cell) -> bool:
    """Many tables name their columns in ordinary cells."""
    text = cell.text
    is_value = text.isdecimal() or text.endswith(".") or "`" in text or "](" in text
    return not (is_value or cell.is_header or cell.rows > 1 or len(text) > _LONGEST_COLUMN_NAME)


def _column_name(header_rows: list[list[Cell]], column: int) -> str:
    names = [row[column].text for row in header_rows if column < len(row) and row[column].text]
    return " ".join(dict.fromkeys(names))


def _texts(row: list[Cell]) -> list[str]:
    if row[0] is row[-1]:
        return [row[0].text]  # a title across the table
    return [cell.text for cell in row]
