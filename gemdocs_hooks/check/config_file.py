"""One of the CLI's configuration files, parsed so that it knows the line of each key."""

import bisect
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gemdocs_hooks.check.mistake import Mistake, UncheckedError
from gemdocs_hooks.check.rules import HostRules

MAX_DEPTH = 64
Where = tuple[str | int, ...]
_LANGUAGES = {"agent": "YAML", "skill": "YAML", "command": "TOML", "policy": "TOML"}


@dataclass
class ConfigFile:
    path: str
    text: str
    kind: str
    rules: HostRules
    consequence: str
    """What a syntax error leads to, as a clause."""
    topic: str
    """Search words for the docs of this kind of file."""
    data: Any = None
    is_parsed: bool = False
    offsets: dict[Where, int] = field(default_factory=dict)
    syntax: list[Mistake] = field(default_factory=list)
    """What parsing found."""

    @property
    def language(self) -> str:
        return _LANGUAGES.get(self.kind, "JSON")

    @cached_property
    def _line_breaks(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def line_at(self, offset: int) -> int:
        return bisect.bisect_left(self._line_breaks, offset) + 1

    def is_refused(self, claim: str) -> bool:
        """Whether the loader of this kind of file refuses what the claim names."""
        return self.rules.refuses(self.kind, claim)

    def mistake(
        self, where: Where, identity: str, cause: str, fix: str, topic: str = ""
    ) -> Mistake:
        """A mistake at a key, or at the nearest key above it whose line is known."""
        while where and where not in self.offsets:
            where = where[:-1]
        line = self.line_at(self.offsets.get(where, 0))
        return Mistake(self.path, line, cause, fix, identity, topic or self.topic)

    def add_syntax(self, offset: int, subject: str, problem: str, fix: str) -> None:
        line = self.line_at(offset)
        cause = f"{problem}, so {self.consequence}."
        self.syntax.append(Mistake(self.path, line, cause, fix, f"syntax:{subject}", self.topic))

    def without_bom(self) -> str:
        """The text, at the same offsets, for a parser that cannot take a byte order mark."""
        if not self.text.startswith("\ufeff"):
            return self.text
        if self.is_refused("byte order mark"):
            problem = "The file starts with a byte order mark (BOM)"
            self.add_syntax(0, "bom", problem, "Save it as UTF-8 without a BOM.")
        return " " + self.text[1:]

    def doubt(self, offset: int) -> UncheckedError:
        return UncheckedError(
            f"Line {self.line_at(offset)} holds {self.language} that Gemini CLI's parser may read "
            "differently from ours.",
            "Write that line in a plainer form.",
        )


def too_deep() -> UncheckedError:
    return UncheckedError(f"It nests deeper than the limit of {MAX_DEPTH} levels.", "Flatten it.")


def as_dict(value: object) -> dict[str, Any]:
    """The value if it is an object, else an empty one. The schema reports the wrong type."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
