"""The bounds that keep the memory for a page in proportion to its size."""

MOST_LINES = 500_000
MOST_ELEMENTS = 500_000
MOST_ADDED_CHARACTERS = 4_000_000
MOST_CHARACTERS = 8_000_000


def refuse_if_too_long(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"its text has more than {MOST_CHARACTERS:,} characters")
    if text.count("\n") > MOST_LINES:
        raise ValueError(f"it has more than {MOST_LINES:,} lines")


def lines_of(text: str) -> list[str]:
    """The lines of a page that is stored already, and so can no longer be refused."""
    lines = text.split("\n", MOST_LINES + 1)
    if len(lines) > MOST_LINES + 1:
        lines[-1] = f"(The rest of this page is left out: it has more than {MOST_LINES:,} lines.)"
    return lines


class Growth:
    """Counts what a page gains as cells are repeated, links completed and lists indented."""

    def __init__(self) -> None:
        self._added = 0

    def add(self, characters: int) -> None:
        self._added += characters
        if self._added > MOST_ADDED_CHARACTERS:
            raise ValueError(
                f"its tables, lists and links would add over {MOST_ADDED_CHARACTERS:,} characters"
            )
