"""A parsed file that knows the line of each of its keys."""

import bisect
import re
from dataclasses import dataclass, field
from typing import Any

from gemdocs_hooks.check.mistake import Mistake, UncheckedError

MAX_DEPTH = 64
Where = tuple[str | int, ...]


@dataclass
class Document:
    path: str
    text: str
    language: str
    """JSON, TOML or YAML: the spelling of suggested snippets."""
    topic: str
    data: Any = None
    parsed: bool = False
    offsets: dict[Where, int] = field(default_factory=dict)
    syntax: list[Mistake] = field(default_factory=list)
    """What parsing found."""
    _breaks: list[int] | None = None

    def line_at(self, offset: int) -> int:
        if self._breaks is None:
            self._breaks = [found.start() for found in re.finditer("\n", self.text)]
        return bisect.bisect_left(self._breaks, offset) + 1

    def mistake(
        self, where: Where, identity: str, cause: str, fix: str, topic: str = ""
    ) -> Mistake:
        """A mistake at a key, or at the nearest key above it whose line is known."""
        while where and where not in self.offsets:
            where = where[:-1]
        line = self.line_at(self.offsets.get(where, 0))
        return Mistake(self.path, line, cause, fix, identity, topic or self.topic)

    def add_syntax(self, offset: int, subject: str, cause: str, fix: str) -> None:
        line = self.line_at(offset)
        self.syntax.append(Mistake(self.path, line, cause, fix, f"syntax:{subject}", self.topic))

    def without_bom(self, consequence: str) -> str:
        """The text, at the same offsets, for a parser that cannot take a byte order mark."""
        if not self.text.startswith("\ufeff"):
            return self.text
        cause = f"The file starts with a byte order mark (BOM), so {consequence}."
        self.add_syntax(0, "bom", cause, "Save it as UTF-8 without a BOM.")
        return " " + self.text[1:]


def too_deep() -> UncheckedError:
    return UncheckedError(f"It nests deeper than the limit of {MAX_DEPTH} levels.", "Flatten it.")


def parser_doubt(language: str, line: int) -> UncheckedError:
    return UncheckedError(
        f"Line {line} holds {language} that Gemini CLI's parser may read differently from ours.",
        "Write that line in a plainer form.",
    )


def members(value: object, kind: type = dict) -> Any:
    """The value if it is of that container type, else an empty one. The schema reports the rest."""
    return value if type(value) is kind else kind()
