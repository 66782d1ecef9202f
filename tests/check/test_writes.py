"""Only what a write adds is a mistake, and any doubt passes."""

import pytest

from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.check.writes import added_mistakes
from tests.check.cases import IGNORED, REFUSED, VALID, front, hooks, manifest, place, rule, server

BEFORE = '{\n  "ui": {\n    "hideTips": true,\n    "hideBanner": true\n  }\n}\n'
EDITS = {
    "one match": (BEFORE, '"hideTips"', '"hideTps"', {}, [3]),
    "CRLF file": (BEFORE.replace("\n", "\r\n"), "true\n  }", "true,\n  }", {}, [4]),
    "CRLF search": (BEFORE, "true\r\n  }", "true,\r\n  }", {}, [4]),
    "valid result": (BEFORE, "true,", "false,", {}, []),
    "two matches fail": (BEFORE, "true", "1", {}, []),
    "two matches allowed": (BEFORE, "true", "1", {"allow_multiple": True}, [3, 4]),
    "no match": (BEFORE, "absent", ",,", {}, []),
    "new file": (None, "", '{"theme": "a"}', {}, [1]),
    "creating an existing file fails": (BEFORE, "", "{,", {}, []),
    "editing a missing file fails": (None, "a", "{,", {}, []),
    "wrong argument type": (BEFORE, "true,", None, {}, []),
}


@pytest.mark.parametrize(("before", "old", "new", "more", "lines"), EDITS.values(), ids=EDITS)
def test_replace_is_computed_as_the_host_does(tmp_path, rules, before, old, new, more, lines):
    path = str(place(tmp_path, "settings", before))
    arguments = {"old_string": old, "new_string": new} | more
    assert [m.line for m in added_mistakes("replace", arguments, path, rules)] == lines


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("settings", '{"theme": "a"}', '{\n"ui": {},\n"theme": "b"}'),
        ("settings", server(bad=1), server(bad=1).replace("db", "renamed")),
        ("settings", '{"theme": "a",}', '{\n"theme": "a"}'),
        ("settings", '{\n"theme": "a"\n"ui": {}\n}', '{\n"theme": "a",\n"ui": {}\n}'),
        ("hooks", hooks("BeforeTool", timeout=5), hooks("AfterTool", timeout=5)),
        ("policy", rule(decision='"ask"'), rule() + rule(decision='"ask"')),
        ("agent", front("color: red"), front("model: inherit\ncolor: red")),
    ],
)
def test_an_old_mistake_is_not_added_when_it_moves(write, kind, before, after):
    assert write(kind, after) != []
    assert write(kind, after, before) == []


def test_a_second_copy_of_an_old_mistake_is_added(write):
    old = rule(priority="1.5")
    assert [mistake.line for mistake in write("policy", rule(priority="2.5") + old, old)] == [4]


def test_a_broken_or_empty_file_does_not_excuse_a_new_mistake(write):
    assert [m.line for m in write("settings", '{\n"theme": "a"\n}', '{\n"ui"\n}')] == [2]
    assert [m.rule for m in write("command", 'description = "a"', "")] == ["required"]


def test_different_mistakes_have_different_identities(write):
    found = write("settings", '{"theme": 1, "vimMode": 1, "ui": {"vimMode": 1, "hideTips": 1}}')
    assert len({mistake.identity for mistake in found}) == 4


def test_an_extension_cannot_allow_a_tool(tmp_path, rules):
    place(tmp_path, "extension", "{}")
    arguments = {"content": rule(decision='"allow"') + rule('modes = ["yolo"]') + rule()}
    found = added_mistakes("write_file", arguments, str(tmp_path / "ext/policies/a.toml"), rules)
    assert [mistake.line for mistake in found] == [3, 10]


@pytest.mark.parametrize("name", [None, "missing.json", __file__])
def test_without_a_schema_only_broken_syntax_is_denied(write, name):
    rules = load_rules(name)
    denied = [case for case in VALID + REFUSED + IGNORED if write(*case[:2], rules=rules)]
    assert [case for case in denied if case not in REFUSED] == []
    assert write("settings", '{"ui": {},}', rules=rules)
    assert write("command", 'prompt = "a', rules=rules)
    assert write("agent", front("color: red"), rules=rules) == []


def test_a_file_that_claude_code_reads_too_may_be_written(tmp_path, rules):
    place(tmp_path, "extension", manifest())
    arguments = {"content": front("tools: Read, Grep")}
    path = str(tmp_path / "ext/agents/a.md")
    assert added_mistakes("write_file", arguments, path, rules)
    (tmp_path / "ext/.claude-plugin").mkdir()
    assert added_mistakes("write_file", arguments, path, rules) == []
