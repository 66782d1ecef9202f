"""The places in a library's docs that may hold a remedy, and their order."""

from gemdocs_hooks.core.symbols import Symbol

SAME_START = 40
HEAD_START = 1.2
"""The larger, the less a kind's first lead outweighs its second."""


class Lead:
    """A symbol, one of its parameters, or a passage of a guide."""

    def __init__(self, name: str, opening: str = "", details: str = "") -> None:
        self.name = name
        self.opening = opening
        """The text that says what it is."""
        self.details = details
        """More of its doc, of which only what has the error's words is worth quoting."""
        self.declaration = ""
        self.symbol: Symbol | None = None
        self.owner: Symbol | None = None
        """For a parameter, its function."""
        self.last_name = name.rpartition(".")[2]
        self.key = f"{self.last_name} {opening[:SAME_START]}"
        """Equal for twins, such as a function and the method that it calls."""


def in_order(kinds: list[tuple[float, list[Lead]]]) -> list[Lead]:
    """Joins lists that each have a weight. A lead gains by its place in each one that has it."""
    leads: dict[str, Lead] = {}
    scores: dict[str, float] = {}
    for weight, found in kinds:
        distinct: dict[str, Lead] = {}
        for lead in found:
            distinct.setdefault(lead.key, lead)
        for place, (key, lead) in enumerate(distinct.items()):
            known = leads.setdefault(key, lead)
            known.details = known.details or lead.details
            scores[key] = scores.get(key, 0.0) + weight / (HEAD_START + place)
    return [leads[key] for key in sorted(scores, key=scores.__getitem__, reverse=True)]
