"""A run of prose while it is rewritten."""

_FARTHEST_LOOK = 1000


class Prose:
    def __init__(self, text: str) -> None:
        self.text = text
        """As it was written."""
        self.parts: list[str] = []
        """What has been made of it so far."""
        self._missing: set[str] = set()

    def after(self, closing: str, start: int) -> int:
        """Where the next `closing` ends, or 0. A search that failed is not made again."""
        if closing in self._missing:
            return 0
        found = self.text.find(closing, start)
        if found < 0:
            self._missing.add(closing)
            return 0
        return found + len(closing)

    def line_before(self, at: int) -> str:
        return self.text[max(0, at - _FARTHEST_LOOK) : at].rpartition("\n")[2]

    def line_after(self, at: int) -> str:
        return self.text[at : at + _FARTHEST_LOOK].partition("\n")[0]

    def past_space(self, at: int) -> int:
        following = self.text[at : at + 100]
        text = following.lstrip()
        return at + len(following) - len(text) if text else at

    def last_character(self) -> str:
        """Of what has been made. Tags that touch leave a few empty parts."""
        return next((part[-1] for part in reversed(self.parts[-12:]) if part), "")

    def take_back(self, first_part: int) -> str:
        """Removes what was made from `first_part` on. Every part keeps its number."""
        taken = self.parts[first_part:]
        self.parts[first_part:] = [""] * len(taken)
        return "".join(taken)
