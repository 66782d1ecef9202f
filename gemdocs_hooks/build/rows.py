"""Reads the tab-separated files that users write: phrasings and queries."""

import re
from collections.abc import Iterator
from pathlib import Path

from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import read_text

LARGEST_FILE = 20_000_000
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def read_rows(file: Path) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells, without blank lines, `#` comments and empty outer cells."""
    try:
        if not file.is_file():
            raise GemdocsError(f"{file} is not a file.", "Correct its path.")
        if file.stat().st_size > LARGEST_FILE:
            raise GemdocsError(
                f"{file} is over the limit of {LARGEST_FILE:,} bytes.", "Shorten it."
            )
        text = read_text(file)
    except OSError as error:
        raise GemdocsError(f"{file} cannot be read: {error.strerror}.", "Correct that.") from None
    if "\0" in text or "\ufffd" in text:
        raise GemdocsError(f"{file} is not UTF-8 text.", "Save it as UTF-8.")
    for number, line in enumerate(text.splitlines(), 1):
        cells = [_unquoted(cell.strip()) for cell in line.strip().split("\t")]
        if any(cells) and not cells[0].startswith("#"):
            yield number, cells


def _unquoted(cell: str) -> str:
    """A spreadsheet quotes whole cells. `csv` would also let one stray quote swallow the rest."""
    return quoted[1].replace('""', '"').strip() if (quoted := _QUOTED.fullmatch(cell)) else cell
