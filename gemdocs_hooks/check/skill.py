"""A skill: `skills/*/SKILL.md`. The host tolerates all but a missing name or description."""

import re
from collections.abc import Iterator
from dataclasses import replace

from gemdocs_hooks.check.config_file import ConfigFile, as_dict
from gemdocs_hooks.check.front_matter import find_front_matter
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import HostRules

_CONSEQUENCE = "the skill is silently not found"
_FIELDS = {"name": "my-skill", "description": "What it does, and when to use it"}


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    """The file's data is the set of its front matter's keys."""
    topic = "SKILL.md frontmatter name description"
    file = ConfigFile(path, text, "skill", rules, _CONSEQUENCE, topic)
    span = find_front_matter(file)
    if not span:
        return file
    # When YAML does not give both fields, the host looks for them line by line.
    written = re.findall(r"^[^\S\n]*+(\w++)[ \t]*+:", text[span], re.MULTILINE)
    file.data = {key.lower() for key in written}
    if not file.data >= _FIELDS.keys():
        file.data |= _keys_by_yaml(file, span)
    file.is_parsed = True
    return file


def _keys_by_yaml(file: ConfigFile, span: slice) -> set[str]:
    from gemdocs_hooks.check.yaml_syntax import parse_yaml

    trial = replace(file, data=None, syntax=[], offsets={})
    parse_yaml(trial, span)
    return {key for key, value in as_dict(trial.data).items() if isinstance(value, str)}


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    for key, sample in _FIELDS.items():
        if key not in file.data and file.is_refused(f"no {key}"):
            cause = f"The front matter is missing `{key}`, which is required, so {_CONSEQUENCE}."
            fix = f"Add `{key}: {sample}` between the `---` lines."
            yield file.mistake((), f"required:skill:{key}", cause, fix)
