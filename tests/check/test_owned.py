import json
import subprocess
import sys

import pytest

from gemdocs_hooks.core.owned import config_kind
from tests.support.packages import ROOT

KINDS = {
    ".gemini/settings.json": "settings",
    ".vscode/settings.json": None,
    "gemini/settings.json": None,
    ".gemini/tmp/settings.json": None,
    "any/gemini-extension.json": "extension",
    "ext/hooks/hooks.json": "hooks",
    "ext/hooks.json": None,
    "ext/nested/hooks/hooks.json": None,
    "both/hooks/hooks.json": "hooks",
    "both/agents/a.md": "agent",
    "both/commands/a.toml": "command",
    ".gemini/commands/a b/設定.toml": "command",
    ".gemini/commands/policies/a.toml": "command",
    "src/commands/a.toml": None,
    "ext/policies/a.toml": "policy",
    "ext/policies/old/a.toml": None,
    "infra/policies/a.toml": None,
    "rules/a.toml": "policy",
    "one.toml": "policy",
    "other.toml": None,
    ".agents/skills/a/SKILL.md": "skill",
    ".gemini/skills/SKILL.md": "skill",
    "ext/skills/a/SKILL.md": "skill",
    ".gemini/skills/a/b/SKILL.md": None,
    ".claude/skills/a/SKILL.md": None,
    ".gemini/agents/a.md": "agent",
    ".gemini/agents/_draft.md": None,
    "docs/agents/a.md": None,
}


@pytest.mark.parametrize(("name", "kind"), KINDS.items())
def test_kind(tmp_path, name, kind):
    for folder in ("ext", "both/.claude-plugin", ".gemini"):
        (tmp_path / folder).mkdir(parents=True)
    for folder in ("ext", "both"):
        (tmp_path / folder / "gemini-extension.json").touch()
    named = '// mine\n{"policyPaths": ["./rules/", 7], "adminPolicyPaths": ["one.toml"]}'
    (tmp_path / ".gemini/settings.json").write_text(named)
    assert config_kind(str(tmp_path / name)) == kind


def test_moved_home_and_system_files_are_followed(tmp_path, monkeypatch):
    (tmp_path / "moved/.gemini").mkdir(parents=True)
    settings = json.dumps({"policyPaths": [str(tmp_path / "shared")]})
    (tmp_path / "moved/.gemini/settings.json").write_text(settings)
    paths = [str(tmp_path / n) for n in ("corp.json", "system-defaults.json", "shared/a.toml")]
    assert [config_kind(path) for path in paths] == [None, None, None]
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "moved"))
    monkeypatch.setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", paths[0])
    assert [config_kind(path) for path in paths] == ["settings", "settings", "policy"]


def test_no_slow_module_is_imported():
    code = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); import gemdocs_hooks.core.owned as o; "
        "o.config_kind('/a/b.toml'); print({'re', 'json', 'typing'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-I", "-S", "-c", code]).strip() == b"set()"


def test_an_installed_extensions_hooks_count_before_its_manifest_is_written(home):
    assert config_kind(str(home / ".gemini/extensions/new/hooks/hooks.json")) == "hooks"
