"""Tables: drawn ones, `list-table` and `csv-table`."""

import csv
import re
import textwrap
from itertools import zip_longest
from typing import Any

from docutils import nodes

from gemdocs_hooks.build.formats.markdown_text import list_item
from gemdocs_hooks.build.formats.rst.inclusion import find_file
from gemdocs_hooks.build.formats.rst.inline import inline
from gemdocs_hooks.build.formats.rst.parser import RstTable
from gemdocs_hooks.build.formats.rst.scope import Directive, RstScope, labelled

LONGEST_REPEAT = 300
Row = list[str]
"""Each cell's Markdown."""


def drawn(scope: RstScope, table: RstTable) -> list[str]:
    """A cell that spans is repeated, so that each row is true by itself."""
    cells = [*table.head, *table.body]
    rows = [[""] * len(row) for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            if cell:
                more_rows, more_columns, _, lines = cell
                text = _cell(scope, lines.data)
                repeated = text if len(text) <= LONGEST_REPEAT else "(the same)"
                for spanned in rows[top : top + more_rows + 1]:
                    spanned[left : left + more_columns + 1] = [repeated] * (more_columns + 1)
                rows[top][left] = text
    return _table(rows, len(table.head))


def list_table(scope: RstScope, directive: Directive) -> list[str]:
    rows = []
    for row in _items(scope, directive.body):
        rows.append([_cell(scope, cell) for cell in _items(scope, row)])
    if not any(rows):
        return table_caption(scope, directive) + scope.blocks(directive.body)
    return table_caption(scope, directive) + _table(rows, _header_rows(directive))


def csv_table(scope: RstScope, directive: Directive) -> list[str]:
    options = directive.options
    lines = directive.body
    if "file" in options:
        file = find_file(scope, options["file"])
        lines = scope.page.includes.take(file.lines) if file else []
    delimiter = {"tab": "\t", "space": " "}.get(options.get("delim", ""), options.get("delim", ","))
    try:
        header = _csv_rows(scope, [options.get("header", "")], ",")
        if header and len(header[0]) == 1:
            header = _csv_rows(scope, [options["header"]], delimiter)
        rows = header + _csv_rows(scope, lines, delimiter)
    except (csv.Error, TypeError, ValueError):
        return table_caption(scope, directive) + scope.nested(lines)
    return table_caption(scope, directive) + _table(rows, len(header) + _header_rows(directive))


def table_caption(scope: RstScope, directive: Directive) -> list[str]:
    return [f"**{inline(scope.page, directive.argument)}**"] if directive.argument else []


def _csv_rows(scope: RstScope, lines: list[str], delimiter: str) -> list[Row]:
    ended = [line + "\n" for line in lines]
    records = list(csv.reader(ended, delimiter=delimiter, skipinitialspace=True))
    return [[_cell(scope, _cell_lines(text)) for text in record] for record in records if record]


def _cell_lines(text: str) -> list[str]:
    first, _, rest = text.partition("\n")
    return [first.strip(), *textwrap.dedent(rest).splitlines()]


def _header_rows(directive: Directive) -> int:
    count = directive.options.get("header-rows", "")
    return int(count) if re.fullmatch("[0-9]{1,3}", count) else 0


def _items(scope: RstScope, lines: list[str]) -> list[list[str]]:
    items: list[Any] = []
    for node in scope.page.parser.parse(lines):
        if isinstance(node, nodes.bullet_list):
            items += [item[0].lines if len(item) else [] for item in node]  # type: ignore
    return items


def _cell(scope: RstScope, lines: list[str]) -> str:
    return "\n\n".join(scope.nested([line.rstrip() for line in lines]))


def _table(rows: list[Row], header_rows: int) -> list[str]:
    if not any(map(any, rows)):
        return []
    columns = zip_longest(*rows[:header_rows], fillvalue="")
    header = [" ".join(dict.fromkeys(column)).strip() for column in columns]
    body = rows[header_rows:]
    if any("```" in cell for row in body for cell in row):
        return [_row_as_item(header, row) for row in body]
    width = max(map(len, rows))
    header += [""] * (width - len(header))
    return ["\n".join([_line(header), "|" + " --- |" * width, *map(_line, body)])]


def _line(row: Row) -> str:
    cells = [" ".join(cell.split()).replace("|", "\\|") for cell in row]
    return f"| {' | '.join(cells)} |"


def _row_as_item(header: Row, row: Row) -> str:
    """A Markdown table has no room for a block of code."""
    blocks = []
    for name, cell in zip_longest(header[: len(row)], row, fillvalue=""):
        if cell:
            blocks += labelled(f"**{name[:LONGEST_REPEAT]}:**", [cell]) if name else [cell]
    return list_item("- ", "\n\n".join(blocks))
