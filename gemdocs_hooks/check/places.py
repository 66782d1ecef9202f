"""Finds the configuration files to check."""

import os
from collections.abc import Iterator

from gemdocs_hooks.core import fastjson, owned
from gemdocs_hooks.core.host_settings import layer_files
from gemdocs_hooks.core.paths import gemini_home

_PARTS = ("commands", "policies", "skills", "agents", "hooks")
_SKIPPED_FOLDERS = {".git", "node_modules", ".venv", "venv", "__pycache__"}


def usual_places(cwd: str) -> Iterator[str]:
    """The files and folders that a CLI started in `cwd` would read. Not all of them exist."""
    yield from layer_files(cwd).values()
    yield owned.SYSTEM_POLICIES
    yield from owned.named_policies(cwd)
    for base in (os.path.dirname(gemini_home()), cwd):
        for part in _PARTS:
            yield os.path.join(base, ".gemini", part)
        yield os.path.join(base, ".agents", "skills")
    for root in filter(owned.is_extension, [*_installed_extensions(), cwd]):
        for part in (owned.MANIFEST, *_PARTS):
            yield os.path.join(root, part)


def _installed_extensions() -> Iterator[str]:
    """Their folders. A linked extension's files stay where they were linked from."""
    parent = gemini_home("extensions")
    if not os.path.isdir(parent):
        return
    for name in sorted(os.listdir(parent)):
        folder = os.path.join(parent, name)
        record = fastjson.read_object(os.path.join(folder, owned.INSTALL_RECORD))
        if record.get("type") == "link" and isinstance(record.get("source"), str):
            yield os.path.abspath(record["source"])
        else:
            yield folder


def files_in(top: str) -> Iterator[str]:
    if os.path.lexists(top) and not os.path.isdir(top):
        yield top
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        for name in sorted(names):
            yield os.path.join(folder, name)
        # `gemini skills link` makes links, which the walk does not follow.
        for name in folders:
            skill = os.path.join(folder, name, "SKILL.md")
            if os.path.islink(os.path.dirname(skill)) and os.path.isfile(skill):
                yield skill


def right_name(path: str) -> str:
    """The name under which the host would read this file, if only its case or suffix is wrong."""
    folder, name = os.path.split(path)
    stem, suffix = os.path.splitext(name)
    spellings = [stem + suffix.lower(), name.lower(), stem.upper() + suffix.lower()]
    if suffix.lower() == ".md" and os.path.basename(folder) == "commands" and stem != "README":
        spellings.append(f"{stem}.toml")
    for spelling in spellings:
        if owned.config_kind(os.path.join(folder, spelling)):
            return spelling
    return ""
