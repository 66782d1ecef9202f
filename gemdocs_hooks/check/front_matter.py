"""Finds the YAML front matter of a skill or an agent, as the host does."""

import re

from gemdocs_hooks.check.document import Document
from gemdocs_hooks.check.mistake import UncheckedError
from gemdocs_hooks.check.rules import Rules

MAX_FRONT_MATTER_CHARS = 64_000


def find_front_matter(document: Document, rules: Rules, consequence: str) -> slice | None:
    """Where the YAML is. If there is none, the document gets the mistake."""
    padding = "[ \t]*"
    if rules.has("bare_front_matter_fence"):
        document.without_bom(consequence)
        padding = ""
    line_end = r"[ \t]*(?:\r?\n|\Z)" if rules.has("whole_line_closing_fence") else ""
    opening = re.match(rf"\ufeff?---{padding}\r?\n", document.text)
    closer = re.compile(rf"\r?\n---{line_end}")
    if opening and (closing := closer.search(document.text, opening.end())):
        if closing.start() > MAX_FRONT_MATTER_CHARS:
            raise UncheckedError(
                f"Its front matter is over the limit of {MAX_FRONT_MATTER_CHARS:,} characters.",
                "Move long text below the closing `---`.",
            )
        return slice(opening.end(), closing.start())
    if opening:
        problem = "The YAML front matter (frontmatter) is empty or has no closing `---` line"
    else:
        problem = "The file does not start with YAML front matter (frontmatter) on its first line"
    fix = (
        "Begin the file with these four lines, with nothing before them: "
        "`---`, `name: my-name`, `description: When to use it`, `---`."
    )
    document.add_syntax(0, "front matter", f"{problem}, so {consequence}.", fix)
    return None
