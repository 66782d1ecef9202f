"""`gemdocs check`: finds configuration files and checks them all. It changes nothing."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gemdocs_hooks.check import places
from gemdocs_hooks.check.layers import Override, find_overrides
from gemdocs_hooks.check.mistake import SUSPICION, Mistake, UncheckedError
from gemdocs_hooks.check.one_file import MAX_MISTAKES, check_text, read_as_host
from gemdocs_hooks.check.rules import HostRules
from gemdocs_hooks.core import owned
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.host_settings import is_loaded, layer_files
from gemdocs_hooks.core.paths import command, gemini_home
from gemdocs_hooks.core.safety import visible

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


def check_paths(paths: Sequence[str], cwd: str, rules: HostRules) -> Report:
    """Check files and folders; with none, the files that a CLI started in `cwd` would read.

    Raises GemdocsError for a path that does not exist, or a file that is not the host's.
    """
    cwd = os.path.abspath(cwd)
    rules = replace(rules, assumes=True)
    files = []
    mistakes: list[Mistake] = []
    notes = list(_gap_notes(rules))
    for path in _files_to_check(paths, cwd):
        kind = owned.config_kind(path)
        if not kind:
            notes += _misnamed(path)
            continue
        try:
            found = _check_file(kind, path, rules)
        except UncheckedError as error:
            notes.append(f"{path} was not checked. {error}")
            continue
        files.append(CheckedFile(path, kind))
        mistakes += [mistake for mistake in found if mistake.rule != SUSPICION]
        notes += _remarks(kind, path, found)
    overrides = [] if paths else find_overrides(cwd, rules)
    return Report(tuple(files), tuple(mistakes), tuple(overrides), tuple(map(visible, notes)))


def _gap_notes(rules: HostRules) -> Iterator[str]:
    if not rules.version:
        yield (
            "No schema of an installed Gemini CLI is at hand, so the keys and values of settings, "
            "unknown keys, hook events and tool names were not checked. "
            f"Install the CLI and run {command('sync')}."
        )
    elif rules.gaps:
        gaps = ", ".join(rules.gaps)
        yield f"Gemini CLI {rules.version} did not show its rules for {gaps}. Less was checked."


def _files_to_check(paths: Sequence[str], cwd: str) -> list[str]:
    tops = [_resolve(path, cwd) for path in paths] or places.usual_places(cwd)
    files: list[str] = []
    for top in tops:
        files += places.files_in(top)
    return list(dict.fromkeys(files))


def _resolve(given: str, cwd: str) -> str:
    path = os.path.normpath(os.path.join(cwd, os.path.expanduser(given)))
    if not os.path.exists(path):
        raise GemdocsError(f"{visible(path)} does not exist.", "Name a file or a folder.")
    if os.path.isdir(path) or (places.right_name(path) and not owned.config_kind(path)):
        return path
    if read_as := owned.config_path(path, cwd):
        return read_as
    raise GemdocsError(
        f"{visible(path)} is not a file that can be checked: its place decides what it is.",
        "Name a file under `.gemini/` or in a folder that has a gemini-extension.json, "
        "or a Python, JavaScript or TypeScript file.",
    )


def _misnamed(path: str) -> Iterator[str]:
    if right := places.right_name(path):
        yield f"{path} is not loaded under this name. Gemini CLI looks for {right}."


def _check_file(kind: str, path: str, rules: HostRules) -> list[Mistake]:
    text = _read(path)
    if text.startswith(_UTF16_MARK) and "\0" in text:
        cause = "The file is saved as UTF-16."
        fix = "Save it as UTF-8 without a BOM."
        if kind == "skill":  # the only kind that some versions decode
            raise UncheckedError(cause, fix)
        return [Mistake(path, 1, f"{cause} Gemini CLI rejects it.", fix, "syntax:utf-16", kind)]
    mistakes = check_text(kind, path, text, rules).mistakes
    if kind == "hooks" and owned.is_shared_with_claude(path):
        return [_in_shared_hooks(mistake) for mistake in mistakes]
    return mistakes


def _read(path: str) -> str:
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        raise UncheckedError("It is not a regular file.", "Replace it with one.")
    try:
        return read_as_host(path)
    except OSError as error:
        raise UncheckedError(f"{error.strerror}.", "Make it readable.") from None


def _in_shared_hooks(mistake: Mistake) -> Mistake:
    """One file may hold the hooks of both tools, and each tool skips the other's."""
    if mistake.rule == "syntax":
        return mistake
    return replace(mistake, identity=f"{SUSPICION}:{mistake.identity}")


def _remarks(kind: str, path: str, found: list[Mistake]) -> Iterator[str]:
    for mistake in found:
        if mistake.rule == SUSPICION:
            yield f"{path}:{mistake.line}: {mistake.cause} {mistake.fix}"
    if len(found) >= MAX_MISTAKES:
        yield f"{path}: the check stopped at the limit of {MAX_MISTAKES} mistakes."
    if kind == "policy" and _is_idle_policy(path):
        yield f"{path} is not loaded: a project's policies count only if `policyPaths` names them."
    for layer, file in layer_files("").items():
        if file == path and not is_loaded(layer, file):
            yield f"{path} is not loaded: only root may own and write it, and each folder above it."


def _is_idle_policy(path: str) -> bool:
    root = os.path.dirname(os.path.dirname(path))
    is_in_project = os.path.basename(root) == ".gemini" and root != gemini_home()
    return is_in_project and not owned.is_named_policy(path)
