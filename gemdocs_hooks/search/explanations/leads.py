"""A place in a library's docs that may hold a remedy."""

SAME_START = 40

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.core.cards import Card
    from gemdocs_hooks.core.symbols import Symbol

    Place = tuple[int, Card]
    """A passage's id and card."""


class Lead:
    def __init__(self, kind: str, name: str, opening: str = "", details: str = "") -> None:
        self.kind = kind
        """A symbol's kind; or parameter, guide, `passage` for a later part of a doc, or code."""
        self.name = name
        self.opening = opening
        """The text that says what it is."""
        self.details = details
        """More of its doc, of which only what has the error's words is worth quoting."""
        self.declaration = ""
        self.symbol: Symbol | None = None
        """Itself or, for a parameter or a passage, the one whose doc it is part of."""
        self.place: Place | None = None
        self.last_name = name.rpartition(".")[2]
        self.key = f"{self.last_name} {(opening or details)[:SAME_START]}"
        """Equal for twins, such as a function and the method that it calls."""
        self.signs: dict[str, float] = {}
        """What speaks for it or against it, each from 0 to about 1."""

    @property
    def is_symbol(self) -> bool:
        return self.symbol is not None and self.kind == self.symbol.kind
