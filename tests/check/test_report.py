import dataclasses
import json
import os

import pytest

from gemdocs_hooks.check.report import check_paths
from gemdocs_hooks.check.rules import load_rules
from gemdocs_hooks.core import host_settings
from gemdocs_hooks.core.errors import GemdocsError
from tests.check.cases import PLACES, front, hooks, manifest, place, rule
from tests.support.user import write_files


@pytest.fixture(autouse=True)
def system_settings(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("system") / "settings.json"
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", str(path))
    return path


def test_a_folder_is_searched_and_left_unchanged(tmp_path, rules):
    project = tmp_path / "my プロジェクト"
    files = [place(project, kind, "\ufeff=") for kind in reversed(PLACES)]
    place(project / "node_modules/x", "settings", "{,")
    report = check_paths([project.name], str(tmp_path), rules)
    assert sorted(file.kind for file in report.files) == sorted(PLACES)
    assert {mistake.path for mistake in report.mistakes} == set(map(str, files))
    assert {file.read_text(encoding="utf-8") for file in files} == {"\ufeff="}
    assert json.loads(json.dumps(dataclasses.asdict(report)))["mistakes"][0]["line"] == 1


def test_no_path_means_the_users_and_the_projects_files(tmp_path, home, rules):
    link = home / ".gemini/extensions/mine/.gemini-extension-install.json"
    link.parent.mkdir(parents=True)
    link.write_text(json.dumps({"type": "link", "source": str(tmp_path / "ext")}))
    expected = [
        place(home, "settings", "{}"),
        place(tmp_path / "project", "agent", front()),
        place(tmp_path, "hooks", hooks()),
        place(tmp_path, "extension", manifest()),
    ]
    skill = place(tmp_path / "elsewhere", "skill", front())
    (home / ".gemini/skills").mkdir()
    (home / ".gemini/skills/linked").symlink_to(skill.parent)
    expected.append(home / ".gemini/skills/linked/SKILL.md")
    place(tmp_path / "project/sub", "settings", "{,")
    report = check_paths([], str(tmp_path / "project"), rules)
    assert {file.path for file in report.files} == set(map(str, expected))
    assert report.mistakes == report.notes == ()


def test_overrides_name_the_layer_in_force(tmp_path, home, system_settings, rules, monkeypatch):
    monkeypatch.setattr(
        host_settings, "_is_secure", lambda _: True
    )  # which only root could make it

    def settings(word, tips):
        return {
            "ui": {"theme": word, "hideTips": tips, "hideBanner": True},
            "tools": {"exclude": [word], "core": [word]},
            "mcpServers": {"db": {"command": word}, word: {"command": word}},
            "ignored": word,
        } | json.loads(hooks(command=word))

    place(home, "settings", json.dumps(settings("first", True)))
    place(tmp_path, "settings", json.dumps(settings("second", False)))
    system_settings.write_text('{"ui": {"hideTips": true, "theme": "third"}}')
    overrides = check_paths([], str(tmp_path), rules).overrides
    assert {(o.key, o.winner.name, o.loser.name) for o in overrides} == {
        ("ui.theme", "system", "user"),
        ("ui.theme", "system", "project"),
        ("ui.hideTips", "system", "project"),
        ("tools.core", "project", "user"),
        ("mcpServers.db", "project", "user"),
    }


def test_what_is_not_loaded_or_not_checked_is_noted(tmp_path, rules):
    place(tmp_path, "policy", rule())
    place(tmp_path, "settings", hooks(matcher="Write|Edit"))
    command = place(tmp_path, "command", " " * 1_000_001)
    command.with_name("Other.TOML").touch()
    os.mkfifo(place(tmp_path, "agent"))
    report = check_paths([], str(tmp_path), rules)
    assert report.mistakes == ()
    for words in ("policyPaths", "write_file|replace", "1,000,000", "Other.toml", "regular file"):
        assert sum(words in note for note in report.notes) == 1, words


def test_a_system_file_that_the_host_skips_overrides_nothing(tmp_path, system_settings, rules):
    place(tmp_path, "settings", '{"ui": {"theme": "a"}}')
    system_settings.write_text('{"ui": {"theme": "b"}}')
    system_settings.chmod(0o666)
    report = check_paths([], str(tmp_path), rules)
    assert report.overrides == ()
    assert f"{system_settings} is not loaded" in report.notes[0]


def test_an_extension_that_is_also_a_claude_plugin_is_checked(tmp_path, rules):
    place(tmp_path, "hooks", hooks("PreToolUse"))
    agent = write_files(tmp_path / "ext", {"agents/a.md": front("tools: Read")}) / "agents/a.md"
    (tmp_path / "ext/.claude-plugin").mkdir()
    report = check_paths(["ext"], str(tmp_path), rules)
    assert {mistake.path for mistake in report.mistakes} == {str(agent)}
    assert "`PreToolUse` is not a Gemini CLI hook event" in report.notes[0]


def test_utf16_is_named(tmp_path, rules):
    place(tmp_path, "settings").write_text("{}", encoding="utf-16")
    (mistake,) = check_paths(["."], str(tmp_path), rules).mistakes
    assert "UTF-16" in mistake.cause


def test_without_a_schema_it_checks_what_holds_in_every_version(tmp_path):
    place(tmp_path, "settings", '{"theme": "a",}')
    place(tmp_path, "agent", "---\nname: a\ncolor: red\ntools: [new_tool]\n---\n")
    report = check_paths([], str(tmp_path), load_rules(None))
    assert [mistake.rule for mistake in report.mistakes] == ["syntax", "required"]
    assert "were not checked" in report.notes[0]


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "not exist"), ("a.json", "not a file that")]
)
def test_a_wrong_path_is_an_error(tmp_path, rules, name, cause):
    (tmp_path / "a.json").touch()
    with pytest.raises(GemdocsError, match=cause):
        check_paths([name], str(tmp_path), rules)
