"""Each case gets the right result, and the real CLI's loaders agree."""

import sys

import pytest

from gemdocs_hooks.check.rules import load_rules
from tests.check.cases import IGNORED, REFUSED, VALID, front, rule

LINE_ENDS = pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])


@LINE_ENDS
@pytest.mark.parametrize(("kind", "content"), VALID)
def test_valid_file_passes(write, kind, content, line_end):
    assert write(kind, content.replace("\n", line_end)) == []


@LINE_ENDS
@pytest.mark.parametrize(("kind", "content", "line", "words"), REFUSED + IGNORED)
def test_mistake_is_named_with_its_line_and_fix(write, kind, content, line, words, line_end):
    if "= {\n" in content and sys.version_info >= (3, 15):
        pytest.skip("tomllib reads TOML 1.1, which lets an inline table span lines")
    found = write(kind, content.replace("\n", line_end))
    assert line in [m.line for m in found if words in f"{m.cause} {m.fix}"], found


def test_the_real_loaders_agree(host_rejects):
    cases = [case[:2] for case in REFUSED + VALID + IGNORED]
    refused = [case for case, no in zip(cases, host_rejects(cases), strict=True) if no]
    assert refused == cases[: len(REFUSED)]


def test_rules_that_changed_follow_the_installed_version(write, host_rejects, schema_file):
    cases = [
        ("policy", rule("commandRegex = 'git (?!status)'")),
        ("settings", '{"experimental": {"jitContext": "x"}}'),
        ("skill", "\ufeff" + front()),
        ("agent", front().replace("---\nBody", "---Body")),
        ("agent", front("tools: [invoke_agent]")),
    ]
    expected = {
        "0.36.0": [False, True, True, False, True],
        "0.72.0": [True, True, False, True, False],
    }
    for version, verdicts in expected.items():
        rules = load_rules(schema_file(version))
        assert [bool(write(*case, rules=rules)) for case in cases] == verdicts
    assert host_rejects(cases, "0.36.0") == expected["0.36.0"]
