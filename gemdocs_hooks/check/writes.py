"""Finds the mistakes that one call of the host's `write_file` or `replace` tool would add."""

import os
from collections import Counter
from typing import Any

from gemdocs_hooks.check.mistake import SUSPICION, Mistake, UncheckedError
from gemdocs_hooks.check.one_file import MAX_FILE_BYTES, FileResult, check_text, read_as_host
from gemdocs_hooks.check.rules import HostRules
from gemdocs_hooks.core.owned import config_kind, is_shared_with_claude


def added_mistakes(
    tool: str, arguments: dict[str, Any], path: str, rules: HostRules
) -> list[Mistake]:
    """The provable mistakes that the file will have and does not have now. Doubt gives none."""
    kind = config_kind(path)
    exists = os.path.exists(path)
    # A write to a file that Claude Code reads too may be right for that tool.
    if not kind or is_shared_with_claude(path) or (exists and not os.path.isfile(path)):
        return []
    try:
        before = read_as_host(path) if exists else None
        after = _content_after(tool, arguments, before)
        return [] if after is None else _added(kind, path, before, after, rules)
    except (OSError, UncheckedError):
        return []


def _added(kind: str, path: str, before: str | None, after: str, rules: HostRules) -> list[Mistake]:
    found = [m for m in check_text(kind, path, after, rules).mistakes if m.rule != SUSPICION]
    # An empty file is a placeholder: what it lacks excuses nothing in its first content.
    if not found or before is None or (after.strip() and not before.strip()):
        return found
    earlier = check_text(kind, path, before, rules)
    return _not_excused(found, earlier, _kept_lines(before, after))


def _kept_lines(before: str, after: str) -> set[int]:
    """The numbers of the new text's lines that the old text has too, anywhere."""
    old_lines = {_bare(line) for line in before.split("\n")}
    return {n for n, line in enumerate(after.split("\n"), 1) if _bare(line) in old_lines}


def _bare(line: str) -> str:
    return line.strip().rstrip(",")


def _not_excused(found: list[Mistake], earlier: FileResult, kept_lines: set[int]) -> list[Mistake]:
    excuses = Counter(mistake.identity for mistake in earlier.mistakes)
    added = []
    # Of two mistakes with one identity, the one on a line that was there before is the old one.
    for mistake in sorted(found, key=lambda mistake: mistake.line not in kept_lines):
        excuses[mistake.identity] -= 1
        may_have_been_hidden = not earlier.is_complete and mistake.line in kept_lines
        if excuses[mistake.identity] < 0 and not may_have_been_hidden:
            added.append(mistake)
    return sorted(added, key=lambda mistake: mistake.line)


def _content_after(tool: str, arguments: dict[str, Any], before: str | None) -> str | None:
    """The file's content after the call, or None if the call fails or its result is not certain."""
    if tool == "write_file":
        content = arguments.get("content")
        return content if isinstance(content, str) else None
    old = arguments.get("old_string")
    new = arguments.get("new_string")
    if tool != "replace" or not isinstance(old, str) or not isinstance(new, str):
        return None
    if before is None:
        return None if old else new
    return _replaced(before, old, new, allows_many=arguments.get("allow_multiple") is True)


def _replaced(before: str, old: str, new: str, allows_many: bool) -> str | None:
    current = before.replace("\r\n", "\n")
    old = old.replace("\r\n", "\n")
    count = current.count(old) if old else 0
    # With no exact match the host tries looser ones, which differ from version to version.
    if count == 0 or (count > 1 and not allows_many) or count * len(new) > MAX_FILE_BYTES:
        return None
    return current.replace(old, new.replace("\r\n", "\n"))
