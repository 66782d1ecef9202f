"""Which files are Gemini CLI's configuration. A name is tested before the disk is."""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.paths import SYSTEM_FOLDER, gemini_home, system_settings

MANIFEST = "gemini-extension.json"
SYSTEM_POLICIES = os.path.join(SYSTEM_FOLDER, "policies")


def kind_of(path: str) -> str | None:
    """What the host takes an absolute, normalised path for, or None if it is not the host's.

    The kinds are settings, extension, hooks, command, policy, skill and agent.
    """
    folder, name = os.path.split(path)
    parent, folder_name = os.path.split(folder)
    if name == MANIFEST:
        return "extension"
    if (folder_name, name) == (".gemini", "settings.json"):
        return "settings"
    if (folder_name, name) == ("hooks", "hooks.json"):
        return "hooks" if is_extension(parent) and not _is_claude_plugin(parent) else None
    if name == "SKILL.md" and _is_skill_folder(folder):
        return "skill"
    if folder_name == "agents" and name.endswith(".md") and not name.startswith("_"):
        return "agent" if _is_root(parent) and not _is_claude_plugin(parent) else None
    if name.endswith(".toml"):
        return _toml_kind(path)
    return "settings" if path in system_settings() else None


def is_extension(folder: str) -> bool:
    """Where extensions are installed, it is one even before its manifest is written."""
    is_installed = os.path.dirname(folder).endswith(os.path.join(os.sep, ".gemini", "extensions"))
    return is_installed or os.path.isfile(os.path.join(folder, MANIFEST))


def is_named_policy(path: str) -> bool:
    """Whether `policyPaths` or `adminPolicyPaths` names the file or its folder."""
    projects = [f for f in _ancestors(path) if os.path.isdir(os.path.join(f, ".gemini"))]
    return any(
        named in (path, os.path.dirname(path))
        for project in projects or [os.path.dirname(gemini_home())]
        for named in named_policies(project)
    )


def named_policies(project: str) -> list[str]:
    """The policy files and folders that the settings name for a CLI started in `project`."""
    own = os.path.join(project, ".gemini", "settings.json")
    return [
        os.path.normpath(os.path.join(project, os.path.expanduser(entry)))
        for settings in (own, gemini_home("settings.json"), system_settings()[0])
        for entry in _policy_entries(settings)
    ]


def _policy_entries(settings: str) -> list[str]:
    data = fastjson.read_object(settings) if os.path.isfile(settings) else {}
    lists = [data.get("policyPaths"), data.get("adminPolicyPaths")]
    entries = [entry for found in lists if isinstance(found, list) for entry in found]
    return [entry for entry in entries if isinstance(entry, str) and entry.isprintable()]


def _toml_kind(path: str) -> str | None:
    if any(_is_part(folder, "commands") for folder in _ancestors(path)):
        return "command"
    folder = os.path.dirname(path)
    if _is_part(folder, "policies") or folder == SYSTEM_POLICIES:
        return "policy"
    # A package's own manifest is never a policy, and is the TOML file that is opened most.
    if os.path.basename(path) in ("pyproject.toml", "Cargo.toml"):
        return None
    return "policy" if is_named_policy(path) else None


def _is_skill_folder(folder: str) -> bool:
    return any(
        _is_part(skills, "skills") or skills.endswith(os.path.join(os.sep, ".agents", "skills"))
        for skills in (folder, os.path.dirname(folder))
    )


def _is_part(folder: str, name: str) -> bool:
    return os.path.basename(folder) == name and _is_root(os.path.dirname(folder))


def _is_root(folder: str) -> bool:
    return os.path.basename(folder) == ".gemini" or is_extension(folder)


def _is_claude_plugin(folder: str) -> bool:
    """Claude Code reads the same `hooks/` and `agents/` in another format, so nothing is proven."""
    return os.path.isdir(os.path.join(folder, ".claude-plugin"))


def _ancestors(path: str) -> list[str]:
    found = []
    while (folder := os.path.dirname(path)) != path:
        found.append(path := folder)
    return found
