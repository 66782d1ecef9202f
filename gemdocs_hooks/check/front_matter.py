"""Finds the YAML front matter of a skill or an agent, as the host does."""

import re

from gemdocs_hooks.check.config_file import ConfigFile
from gemdocs_hooks.check.mistake import UncheckedError

MAX_FRONT_MATTER_CHARS = 64_000


def find_front_matter(file: ConfigFile) -> slice | None:
    """Where the YAML is. If there is none, the file gets the mistake."""
    file.without_bom()
    padding = "" if file.is_refused("space after the opening fence") else "[ \t]*"
    line_end = r"[ \t]*(?:\r?\n|\Z)" if file.is_refused("text after the closing fence") else ""
    opening = re.match(rf"\ufeff?---{padding}\r?\n", file.text)
    if not opening:
        problem = "The file does not start with YAML front matter (frontmatter) on its first line"
        _report_missing(file, problem)
        return None
    closing = re.compile(rf"\r?\n---{line_end}").search(file.text, opening.end())
    if not closing:
        problem = "The YAML front matter (frontmatter) is empty or has no closing `---` line"
        _report_missing(file, problem)
        return None
    if closing.start() > MAX_FRONT_MATTER_CHARS:
        raise UncheckedError(
            f"Its front matter is over the limit of {MAX_FRONT_MATTER_CHARS:,} characters.",
            "Move long text below the closing `---`.",
        )
    return slice(opening.end(), closing.start())


def _report_missing(file: ConfigFile, problem: str) -> None:
    if not file.is_refused("no front matter"):
        raise file.doubt(0)
    fix = (
        "Begin the file with these four lines, with nothing before them: "
        "`---`, `name: my-name`, `description: When to use it`, `---`."
    )
    file.add_syntax(0, "front matter", problem, fix)
