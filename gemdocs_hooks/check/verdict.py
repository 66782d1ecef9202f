"""Checks one configuration file's text."""

import importlib
import itertools
from dataclasses import dataclass

from gemdocs_hooks.check.mistake import Mistake, UncheckedError
from gemdocs_hooks.check.rules import Rules

MAX_FILE_BYTES = 1_000_000
MAX_MISTAKES = 200
# What holds whichever version is installed.
_TIMELESS_RULES = ("syntax", "type", "required")


@dataclass(frozen=True)
class Verdict:
    mistakes: list[Mistake]
    complete: bool
    """False if a syntax error or `MAX_MISTAKES` hides part of the file."""


def judge(kind: str, path: str, text: str, rules: Rules) -> Verdict:
    """The mistakes in the text, by line. Raises UncheckedError if it cannot be judged.

    Each kind of `core.owned.kind_of` has a module with `parse` and `check`. Only that one is
    imported, since a hook pays for every parser that it loads.
    """
    if len(text) > MAX_FILE_BYTES:
        raise too_large()
    module = importlib.import_module(f"gemdocs_hooks.check.{kind}")
    document = module.parse(path, text, rules)
    every = itertools.chain(
        document.syntax, module.check(document, rules) if document.parsed else ()
    )
    found = list(itertools.islice(every, MAX_MISTAKES))
    kept = [mistake for mistake in found if not rules.gap or mistake.rule in _TIMELESS_RULES]
    kept.sort(key=lambda mistake: mistake.line)
    return Verdict(kept, document.parsed and len(found) < MAX_MISTAKES)


def read_as_host(path: str) -> str:
    """A file's text as Node reads it, byte order mark and all. Raises OSError or UncheckedError."""
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise too_large()
    return data.decode("utf-8", "replace")


def too_large() -> UncheckedError:
    return UncheckedError(f"It is over the limit of {MAX_FILE_BYTES:,} bytes.", "Make it smaller.")
