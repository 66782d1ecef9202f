"""Every complete configuration example in the CLI's own docs passes, unless the CLI refuses it."""

import json
import re
import tomllib

import pytest
from markdown_it import MarkdownIt

from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.core.fastjson import blank_comments
from tests.support.packages import cli_package

# The docs show these, but no version's schema has them and no code reads them.
DOCUMENTED_BUT_UNREAD = (
    "`general.proxy`",
    "`context.loadFromIncludeDirectories`",
    "`security.allowedEnvironmentVariables`",
    "`security.blockedEnvironmentVariables`",
)


def example_kind(page, language, text, rules):
    """The kind of file that a code block shows in full, if any."""
    if re.match(r"---\n(?:.*\n)*?\W*name:", text):
        return "agent" if "agent" in page.name else "skill" if "description:" in text else None
    try:
        if language == "toml":
            keys = tomllib.loads(text).keys()
            return "command" if "prompt" in keys else "policy" if "rule" in keys else None
        data = json.loads(blank_comments(text)) if language.startswith("json") else None
    except ValueError:
        return None
    if not isinstance(data, dict):
        return None
    if {"name", "version"} <= data.keys():
        return None if "dependencies" in data else "extension"
    return (
        "settings"
        if data and data.keys() <= rules.schemas["settings"]["properties"].keys()
        else None
    )


@pytest.mark.parametrize("version", ["0.36.0", "0.72.0"])
def test_examples_pass(version, schema_file, write, host_rejects):
    rules = load_rules(schema_file(version))
    examples = [
        (kind, block.content)
        for page in sorted((cli_package(version) / "bundle/docs").rglob("*.md"))
        for block in MarkdownIt().parse(page.read_text(encoding="utf-8"))
        if block.type == "fence" and (kind := example_kind(page, block.info, block.content, rules))
    ]
    assert len(examples) > 100
    accepted = [
        e for e, no in zip(examples, host_rejects(examples, version), strict=True) if not no
    ]
    causes = [mistake.cause for example in accepted for mistake in write(*example, rules=rules)]
    assert [cause for cause in causes if not cause.startswith(DOCUMENTED_BUT_UNREAD)] == []
