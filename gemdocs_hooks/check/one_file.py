"""Checks one configuration file's text."""

import importlib
import itertools
from dataclasses import dataclass

from gemdocs_hooks.check.mistake import Mistake, UncheckedError
from gemdocs_hooks.check.rules import HostRules

MAX_FILE_BYTES = 1_000_000
MAX_MISTAKES = 200


@dataclass(frozen=True)
class FileResult:
    mistakes: list[Mistake]
    is_complete: bool
    """False if a syntax error or `MAX_MISTAKES` hides part of the file."""


def check_text(kind: str, path: str, text: str, rules: HostRules) -> FileResult:
    """The mistakes in the text, by line. Raises UncheckedError if it cannot be checked.

    Each kind of `core.owned.config_kind` has a module with `parse` and `check`. Only that one is
    imported, since a hook pays for every parser that it loads.
    """
    if len(text) > MAX_FILE_BYTES:
        raise _too_large()
    module = importlib.import_module(f"gemdocs_hooks.check.{kind}")
    file = module.parse(path, text, rules)
    others = module.check(file, rules) if file.is_parsed else ()
    mistakes = list(itertools.islice(itertools.chain(file.syntax, others), MAX_MISTAKES))
    mistakes.sort(key=lambda mistake: mistake.line)
    return FileResult(mistakes, file.is_parsed and len(mistakes) < MAX_MISTAKES)


def read_as_host(path: str) -> str:
    """A file's text as Node reads it, byte order mark and all. Raises OSError or UncheckedError."""
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise _too_large()
    return data.decode("utf-8", "replace")


def _too_large() -> UncheckedError:
    return UncheckedError(f"It is over the limit of {MAX_FILE_BYTES:,} bytes.", "Make it smaller.")
