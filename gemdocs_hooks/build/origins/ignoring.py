"""Files of rules in git's syntax."""

import re
from typing import TYPE_CHECKING

from gemdocs_hooks.core.files import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILE = ".gitignore"


def ignore_rules(data: bytes) -> "GitIgnoreSpec":
    """As git does, this passes over a line that is no rule."""
    from pathspec import GitIgnoreSpec  # only a source with includes, links or filters needs it

    lines = []
    for line in decode(data).splitlines():
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            continue
        lines.append(line)
    return GitIgnoreSpec.from_lines(lines)


def verdict_of(rules: "GitIgnoreSpec", name: str) -> bool | None:
    """Whether the last rule about this very name ignores it. A folder's name ends in `/`.

    git decides on each folder, and then on each thing in it, from all the files of rules.
    pathspec knows only one file, so it also lets a rule about a folder speak for what is inside.
    """
    for rule in reversed(rules.patterns):
        text = str(rule.pattern).rstrip()
        subject = name.rstrip("/")
        if "/" not in text.rstrip("/"):  # such a rule is about the last part, at any depth
            subject = subject.rpartition("/")[2]
        if text.endswith("/") and name.endswith("/"):
            subject += "/"
        found = rule.match_file(subject)
        if found and (found.match.lastindex is None or found.match.end() == len(subject)):
            return rule.include
    return None
