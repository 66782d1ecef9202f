"""A skill: `skills/*/SKILL.md`. The host tolerates all but a missing name or description."""

import re
from collections.abc import Iterator

from gemdocs_hooks.check.document import Document, members
from gemdocs_hooks.check.front_matter import find_front_matter
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Rules

_CONSEQUENCE = "the skill is silently not found"
_FIELDS = {"name": "my-skill", "description": "What it does, and when to use it"}


def parse(path: str, text: str, rules: Rules) -> Document:
    document = Document(path, text, "YAML", "SKILL.md frontmatter name description")
    if not (span := find_front_matter(document, rules, _CONSEQUENCE)):
        return document
    # When YAML does not give both fields, the host looks for them line by line.
    lines = re.findall(r"^[^\S\n]*+(\w++)[ \t]*+:", text[span], re.MULTILINE)
    found = {key.lower() for key in lines}
    if not found >= _FIELDS.keys():
        from gemdocs_hooks.check.yaml_syntax import parse_yaml

        as_yaml = Document(path, text, "YAML", document.topic)
        parse_yaml(as_yaml, span, _CONSEQUENCE)
        found |= {key for key, value in members(as_yaml.data).items() if isinstance(value, str)}
    document.data, document.parsed = found, True
    return document


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    for key, sample in _FIELDS.items():
        if key not in document.data:
            cause = f"The front matter is missing `{key}`, which is required, so {_CONSEQUENCE}."
            fix = f"Add `{key}: {sample}` between the `---` lines."
            yield document.mistake((), f"required:skill:{key}", cause, fix)
