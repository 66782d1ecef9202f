"""`gemdocs check`: finds configuration files and checks them all. It changes nothing."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gemdocs_hooks.check import settings
from gemdocs_hooks.check.layers import Layer, Override, find_overrides
from gemdocs_hooks.check.mistake import SUSPICION, Mistake, UncheckedError
from gemdocs_hooks.check.rules import Rules
from gemdocs_hooks.check.verdict import MAX_MISTAKES, judge, read_as_host
from gemdocs_hooks.core import owned
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.fastjson import loads
from gemdocs_hooks.core.paths import gemini_home, system_settings
from gemdocs_hooks.core.safety import visible

_PARTS = ("commands", "policies", "skills", "agents", "hooks")
_SKIPPED_FOLDERS = {".git", "node_modules", ".venv", "venv", "__pycache__"}
_UTF16_MARK = "\ufffd\ufffd"  # how its two bytes read as UTF-8


@dataclass(frozen=True)
class CheckedFile:
    path: str
    kind: str


@dataclass(frozen=True)
class Report:
    files: tuple[CheckedFile, ...]
    mistakes: tuple[Mistake, ...]
    overrides: tuple[Override, ...]
    notes: tuple[str, ...]
    """What was not checked, and what looks wrong but cannot be proven."""


def check_paths(paths: Sequence[str], cwd: str, rules: Rules) -> Report:
    """Check files and folders; with none, the files that a CLI started in `cwd` would read.

    Raises GemdocsError for a path that does not exist, or a file that is not the host's.
    """
    cwd = os.path.abspath(cwd)
    named = [_resolve(path, cwd) for path in paths]
    files, mistakes = [], []
    notes = [rules.gap] if rules.gap else []
    for path in dict.fromkeys(f for top in named or _usual_places(cwd) for f in _files_in(top)):
        if not (kind := owned.config_kind(path)):
            notes += _misnamed(path)
            continue
        if kind == "hooks" and owned.is_shared_with_claude(path):
            continue
        try:
            found = _check_file(kind, path, rules)
        except (OSError, UncheckedError) as error:
            reason = f"{error.strerror}." if isinstance(error, OSError) else str(error)
            notes.append(f"{path} was not checked. {reason}")
            continue
        files.append(CheckedFile(path, kind))
        mistakes += [mistake for mistake in found if mistake.rule != SUSPICION]
        notes += _remarks(kind, path, found)
    overrides = (
        [] if paths or not rules.settings else find_overrides(_layers(cwd, rules), rules.settings)
    )
    return Report(tuple(files), tuple(mistakes), tuple(overrides), tuple(map(visible, notes)))


def _resolve(given: str, cwd: str) -> str:
    path = os.path.normpath(os.path.join(cwd, os.path.expanduser(given)))
    if not os.path.exists(path):
        raise GemdocsError(f"{visible(path)} does not exist.", "Name a file or a folder.")
    if not (os.path.isdir(path) or owned.config_kind(path) or _misnamed(path)):
        raise GemdocsError(
            f"{visible(path)} is not a file that can be checked: its place decides what it is.",
            "Name a file under `.gemini/`, or in a folder that has a gemini-extension.json.",
        )
    return path


def _check_file(kind: str, path: str, rules: Rules) -> list[Mistake]:
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        raise UncheckedError("It is not a regular file.", "Replace it with one.")
    text = read_as_host(path)
    if not (text.startswith(_UTF16_MARK) and "\0" in text):
        return judge(kind, path, text, rules).mistakes
    cause, fix = "The file is saved as UTF-16.", "Save it as UTF-8 without a BOM."
    if kind == "skill":  # the only kind that some versions decode
        raise UncheckedError(cause, fix)
    return [Mistake(path, 1, f"{cause} Gemini CLI rejects it.", fix, "syntax:utf-16", kind)]


def _remarks(kind: str, path: str, found: list[Mistake]) -> Iterator[str]:
    yield from (f"{path}:{m.line}: {m.cause} {m.fix}" for m in found if m.rule == SUSPICION)
    if len(found) >= MAX_MISTAKES:
        yield f"{path}: the check stopped at the limit of {MAX_MISTAKES} mistakes."
    root = os.path.dirname(os.path.dirname(path))
    in_project = os.path.basename(root) == ".gemini" and root != gemini_home()
    if kind == "policy" and in_project and not owned.is_named_policy(path):
        yield f"{path} is not loaded: a project's policies count only if `policyPaths` names them."


def _misnamed(path: str) -> list[str]:
    """A note for a file that the host would read if its letter case or suffix were right."""
    folder, name = os.path.split(path)
    stem, suffix = os.path.splitext(name)
    spellings = [stem + suffix.lower(), name.lower(), stem.upper() + suffix.lower()]
    if suffix.lower() == ".md" and os.path.basename(folder) == "commands" and stem != "README":
        spellings.append(f"{stem}.toml")
    right = next((s for s in spellings if owned.config_kind(os.path.join(folder, s))), None)
    return [f"{path} is not loaded under this name. Gemini CLI looks for {right}."] if right else []


def _usual_places(cwd: str) -> Iterator[str]:
    yield from (layer.path for layer in _layer_files(cwd))
    yield owned.SYSTEM_POLICIES
    yield from owned.named_policies(cwd)
    for base in (os.path.dirname(gemini_home()), cwd):
        yield from (os.path.join(base, ".gemini", part) for part in _PARTS)
        yield os.path.join(base, ".agents", "skills")
    for root in filter(owned.is_extension, [*_installed_extensions(), cwd]):
        yield from (os.path.join(root, part) for part in (owned.MANIFEST, *_PARTS))


def _installed_extensions() -> Iterator[str]:
    """Their folders. A linked extension's files stay where they were linked from."""
    parent = gemini_home("extensions")
    for name in next(os.walk(parent), ("", [], []))[1]:
        folder = os.path.join(parent, name)
        try:
            record = loads(read_as_host(os.path.join(folder, ".gemini-extension-install.json")))
            yield os.path.abspath(record["source"]) if record["type"] == "link" else folder
        except (OSError, ValueError, LookupError, TypeError, UncheckedError):
            yield folder


def _files_in(top: str) -> Iterator[str]:
    if os.path.lexists(top) and not os.path.isdir(top):
        yield top
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        yield from (os.path.join(folder, name) for name in sorted(names))
        # `gemini skills link` makes links, which the walk does not follow.
        linked = (os.path.join(folder, name, "SKILL.md") for name in folders)
        yield from (f for f in linked if os.path.islink(os.path.dirname(f)) and os.path.isfile(f))


def _layer_files(cwd: str) -> list[Layer]:
    user, project = gemini_home("settings.json"), os.path.join(cwd, ".gemini", "settings.json")
    system, defaults = system_settings()
    return [
        Layer("system defaults", defaults),
        Layer("user", user),
        *([Layer("project", project)] if project != user else []),
        Layer("system", system),
    ]


def _layers(cwd: str, rules: Rules) -> list[tuple[Layer, dict[str, Any]]]:
    found = []
    for layer in (layer for layer in _layer_files(cwd) if os.path.isfile(layer.path)):
        try:
            data = settings.parse(layer.path, read_as_host(layer.path), rules).data
        except (OSError, UncheckedError):
            continue  # the report already has a note on this file
        if isinstance(data, dict):
            found.append((layer, data))
    return found
