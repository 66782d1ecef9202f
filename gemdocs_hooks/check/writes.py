"""Finds the mistakes that one call of the host's `write_file` or `replace` tool would add."""

import os
from collections import Counter
from typing import Any

from gemdocs_hooks.check.mistake import SUSPICION, Mistake, UncheckedError
from gemdocs_hooks.check.rules import Rules
from gemdocs_hooks.check.verdict import MAX_FILE_BYTES, judge, read_as_host
from gemdocs_hooks.core.owned import config_kind, is_shared_with_claude


def added_mistakes(tool: str, arguments: dict[str, Any], path: str, rules: Rules) -> list[Mistake]:
    """The provable mistakes that the file will have and does not have now. Doubt gives none."""
    kind = config_kind(path)
    exists = os.path.exists(path)
    if (
        not kind
        or rules.gap
        or is_shared_with_claude(path)
        or (exists and not os.path.isfile(path))
    ):
        return []
    try:
        before = read_as_host(path) if exists else None
        after = _written(tool, arguments, before)
        if after is None:
            return []
        found = [m for m in judge(kind, path, after, rules).mistakes if m.rule != SUSPICION]
        # An empty file is a placeholder: what it lacks excuses nothing in its first content.
        if not found or before is None or (after.strip() and not before.strip()):
            return found
        earlier = judge(kind, path, before, rules)
    except (OSError, UncheckedError):
        return []

    old_lines = {_bare(line) for line in before.split("\n")}
    new_lines = after.split("\n")
    on_old_line = {m.line: _bare(new_lines[m.line - 1]) in old_lines for m in found}
    excuses = Counter(mistake.identity for mistake in earlier.mistakes)
    added = []
    # Of two mistakes with one identity, the one on a line that was there before is the old one.
    for mistake in sorted(found, key=lambda mistake: not on_old_line[mistake.line]):
        excuses[mistake.identity] -= 1
        may_have_been_hidden = not earlier.complete and on_old_line[mistake.line]
        if excuses[mistake.identity] < 0 and not may_have_been_hidden:
            added.append(mistake)
    return sorted(added, key=lambda mistake: mistake.line)


def _bare(line: str) -> str:
    return line.strip().rstrip(",")


def _written(tool: str, arguments: dict[str, Any], before: str | None) -> str | None:
    """The file's content after the call, or None if the call fails or its result is not certain."""
    if tool == "write_file":
        content = arguments.get("content")
        return content if isinstance(content, str) else None
    old, new = arguments.get("old_string"), arguments.get("new_string")
    if tool != "replace" or not isinstance(old, str) or not isinstance(new, str):
        return None
    if before is None or not old:
        return new if before is None and not old else None
    current, old, new = (text.replace("\r\n", "\n") for text in (before, old, new))
    count = current.count(old)
    # With no exact match the host tries looser ones, which differ from version to version.
    if count == 0 or (count > 1 and arguments.get("allow_multiple") is not True):
        return None
    if count * len(new) > MAX_FILE_BYTES:
        return None
    return current.replace(old, new)
