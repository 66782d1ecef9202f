"""Checks of source files against the installed packages, as the hook makes after a write."""

import os
from typing import TYPE_CHECKING

from gemdocs_hooks.api.access import open_index
from gemdocs_hooks.core.errors import GemdocsError

if TYPE_CHECKING:
    from gemdocs_hooks.check.mistake import Mistake
    from gemdocs_hooks.code.misuse import Misuse


def is_source_file(path: str) -> bool:
    from gemdocs_hooks.code.imports import CHECKED_LANGUAGES, language_of

    return language_of(path) in CHECKED_LANGUAGES and not os.path.isdir(path)


def sources_in(folders: list[str]) -> tuple[list[str], list[str]]:
    """Their source files, but for hidden and git-ignored ones; and notes on those past reading."""
    if not folders or not _has_indexed_packages():
        return [], []
    from pathlib import Path

    from gemdocs_hooks.build.origins.disk import DiskTree

    sources = []
    notes = []
    for folder in folders:
        names = sorted(DiskTree(Path(folder)).shared_files())
        paths = [os.path.abspath(os.path.join(folder, name)) for name in names]
        for path in filter(is_source_file, paths):
            try:
                read_source(path)
            except GemdocsError as error:
                notes.append(error.cause)
            else:
                sources.append(path)
    return sources, notes


def _has_indexed_packages() -> bool:
    """Configuration can be checked with no index at all."""
    try:
        with open_index() as index:
            return any(record["symbols"] for record in index.records())
    except GemdocsError:
        return False


def read_source(path: str | os.PathLike[str]) -> str:
    from gemdocs_hooks.build.formats.base import Original
    from gemdocs_hooks.build.formats.decoding import text_of
    from gemdocs_hooks.code.imports import LARGEST_SOURCE
    from gemdocs_hooks.core.files import read_bytes

    if not os.path.isfile(path):
        raise GemdocsError(f"{path} does not exist, or is no regular file.", "Name a file.")
    if os.path.getsize(path) > LARGEST_SOURCE:
        raise GemdocsError(f"{path} is over the limit of {LARGEST_SOURCE:,} bytes.", "Split it.")
    try:
        return text_of(Original(read_bytes(path)))
    except (OSError, ValueError) as error:
        raise GemdocsError(f"{path} cannot be read: {error}.", "Name a text file.") from None


def check_sources(paths: list[str]) -> "tuple[list[Mistake], list[str]]":
    """The mistakes, and notes on what could not be checked."""
    from gemdocs_hooks.search.code_check import check_source

    mistakes = []
    with open_index() as index:
        for path in paths:
            misuses = check_source(index, path, read_source(path))
            mistakes += [_mistake(path, misuse) for misuse in misuses]
        notes = [f"{name} was not checked: {cause}" for name, cause in index.missing.items()]
        if not any(record["symbols"] for record in index.records()):
            notes.append(
                "No installed dependency is indexed here, so no name was checked. Gemini CLI must "
                "trust the folder; in CI, set GEMINI_CLI_TRUST_WORKSPACE=true."
            )
    return mistakes, notes


def _mistake(path: str, misuse: "Misuse") -> "Mistake":
    from gemdocs_hooks.check.mistake import Mistake
    from gemdocs_hooks.search.code_check import in_brief

    fix = "\n  ".join(map(in_brief, misuse.instead)) or "Follow what the package says."
    return Mistake(path, misuse.line, misuse.cause, fix, f"code:{misuse.name}", misuse.name)
