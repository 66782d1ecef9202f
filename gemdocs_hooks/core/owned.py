"""Which files are Gemini CLI's configuration. A name is tested before the disk is."""

import os

from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.host_settings import ancestors, layer_files
from gemdocs_hooks.core.paths import SYSTEM_FOLDER, gemini_home, system_settings

MANIFEST = "gemini-extension.json"
# The host writes this file into every extension that it installs or links.
INSTALL_RECORD = ".gemini-extension-install.json"
SYSTEM_POLICIES = os.path.join(SYSTEM_FOLDER, "policies")


def config_kind(path: str) -> str | None:
    """What the host takes an absolute, normalised path for, or None if it is not the host's.

    The kinds are settings, extension, hooks, command, policy, skill and agent.
    """
    if path.endswith(".toml"):
        return _toml_kind(path)
    if path.endswith(".md"):
        return _markdown_kind(path)
    folder, name = os.path.split(path)
    parent, folder_name = os.path.split(folder)
    if name == MANIFEST:
        return "extension"
    if (folder_name, name) == ("hooks", "hooks.json") and is_extension(parent):
        return "hooks"
    if (folder_name, name) == (".gemini", "settings.json") or path in system_settings():
        return "settings"
    return None


def config_path(path: str, cwd: str) -> str:
    """The path under which the host reads this file as configuration, or "" if it does not.

    That is another path where a link leads to the file, as with settings kept among dotfiles.
    """
    if config_kind(path):
        return path
    real = os.path.realpath(path)
    if real != path and config_kind(real):
        return real
    for folder in (os.path.join(cwd, ".gemini"), gemini_home()):
        alias = _alias_in(folder, real)
        if alias and config_kind(alias):
            return alias
    return ""


def _alias_in(folder: str, real: str) -> str:
    """The file's path through the folder or one of its parts, if one of those is a link."""
    for part in ("", "settings.json", "agents", "commands", "policies", "skills"):
        link = os.path.normpath(os.path.join(folder, part))
        if os.path.islink(link):
            target = os.path.realpath(link)
            if real == target or real.startswith(target + os.sep):
                return link + real.removeprefix(target)
    return ""


def is_extension(folder: str) -> bool:
    """Where extensions are installed, it is one even before its manifest is written."""
    is_installed = os.path.dirname(folder).endswith(os.path.join(os.sep, ".gemini", "extensions"))
    return is_installed or os.path.isfile(os.path.join(folder, MANIFEST))


def is_shared_with_claude(path: str) -> bool:
    """Whether Claude Code reads this file of an extension too, and in a format of its own."""
    folder = os.path.dirname(path)
    is_shared_part = os.path.basename(folder) in ("hooks", "agents")
    root = os.path.dirname(folder)
    return is_shared_part and os.path.isdir(os.path.join(root, ".claude-plugin"))


def is_named_policy(path: str) -> bool:
    """Whether `policyPaths` or `adminPolicyPaths` names the file or its folder."""
    projects = [f for f in ancestors(path) if os.path.isdir(os.path.join(f, ".gemini"))]
    for project in projects or [os.path.dirname(gemini_home())]:
        named = named_policies(project)
        if path in named or os.path.dirname(path) in named:
            return True
    return False


def named_policies(project: str) -> list[str]:
    """The policy files and folders that the settings name for a CLI started in `project`."""
    named = []
    for settings in layer_files(project).values():
        for entry in _policy_entries(settings):
            named.append(os.path.normpath(os.path.join(project, os.path.expanduser(entry))))
    return named


def _policy_entries(settings: str) -> list[str]:
    content = fastjson.read_object(settings) if os.path.isfile(settings) else {}
    entries = []
    for key in ("policyPaths", "adminPolicyPaths"):
        if isinstance(content.get(key), list):
            entries += content[key]
    return [entry for entry in entries if isinstance(entry, str) and entry.isprintable()]


def _markdown_kind(path: str) -> str | None:
    folder, name = os.path.split(path)
    if name == "SKILL.md" and _is_skill_folder(folder):
        return "skill"
    if not name.startswith("_") and _is_part(folder, "agents"):
        return "agent"
    return None


def _toml_kind(path: str) -> str | None:
    if any(_is_part(folder, "commands") for folder in ancestors(path)):
        return "command"
    folder = os.path.dirname(path)
    if _is_part(folder, "policies") or folder == SYSTEM_POLICIES:
        return "policy"
    # A package's own manifest is never a policy, and is the TOML file that is opened most.
    if os.path.basename(path) in ("pyproject.toml", "Cargo.toml"):
        return None
    return "policy" if is_named_policy(path) else None


def _is_skill_folder(folder: str) -> bool:
    shared_skills = os.path.join(os.sep, ".agents", "skills")
    for skills in (folder, os.path.dirname(folder)):
        if _is_part(skills, "skills") or skills.endswith(shared_skills):
            return True
    return False


def _is_part(folder: str, name: str) -> bool:
    """Whether the folder has this name, and lies in a `.gemini` folder or an extension."""
    root, folder_name = os.path.split(folder)
    return folder_name == name and (os.path.basename(root) == ".gemini" or is_extension(root))
