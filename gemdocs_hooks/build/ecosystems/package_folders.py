"""What Go and Cargo have in common: projects marked by a file, and packages that own a folder."""

import os
from collections.abc import Iterable
from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Missing, Package, Stack, fingerprint_of
from gemdocs_hooks.build.ecosystems.shipped_pages import (
    files_of_package,
    is_housekeeping,
    read_shipped,
)
from gemdocs_hooks.build.folders import real_path, subfolders, up_to_boundary

MAX_MANIFEST_BYTES = 10_000_000
MOST_FOLDERS_SEARCHED = 200
MOST_PAGES = 500
_NOT_PROJECTS = {"node_modules", "vendor", "target", "testdata", "examples", "tests"}
_GUIDE_FOLDERS = {"doc", "docs", "documentation", "guide", "guides", "book"}


def is_inside(path: Path, folder: Path) -> bool:
    return "\0" not in str(path) and real_path(path).is_relative_to(folder)


def marked_folders(project: Path, marks: Iterable[str]) -> list[Path]:
    """The nearest folder with one of these files, or else those one or two levels below."""

    def is_marked(folder: Path) -> bool:
        return any(os.path.lexists(folder / mark) for mark in marks)

    for folder in up_to_boundary(project):
        if is_marked(folder):
            return [folder]
    below = folders_in(project)[:MOST_FOLDERS_SEARCHED]
    for folder in list(below):
        if not is_marked(folder):
            below += folders_in(folder)
    return list(filter(is_marked, below[:MOST_FOLDERS_SEARCHED]))


def folders_in(folder: Path) -> list[Path]:
    """Its plain folders: none that is hidden, a link, or full of other people's code."""
    inside = [path for path in subfolders(folder) if path.name not in _NOT_PROJECTS]
    return [path for path in inside if not path.name.startswith(".")]


def read_manifest(path: Path, boundary: Path) -> bytes:
    """Raises ValueError with a sentence for the user."""
    if not is_inside(path, boundary):
        raise ValueError(f"{path} leads out of the project.")
    if not os.path.isfile(path):
        raise ValueError(f"{path} is missing.")
    try:
        if path.stat().st_size > MAX_MANIFEST_BYTES:
            raise ValueError(f"{path} is larger than {MAX_MANIFEST_BYTES // 1_000_000} MB.")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from error


def stamp_of_files(package: Package, suffix: str) -> str:
    """For a folder that people edit, where the version does not tell the content."""
    stamps = []
    for name in files_of_package(package).names((suffix, ".md"), _may_hold_source):
        try:
            status = os.lstat(package.root / name)
        except OSError:
            continue
        stamps.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return fingerprint_of(*stamps)


def add_once(stack: Stack, package: Package) -> None:
    """A project answers from one version of each package."""
    rival = next((kept for kept in stack.packages if kept.name == package.name), None)
    if rival is None:
        stack.packages.append(package)
    elif rival.version != package.version:
        cause = f"The project also uses {package.version}. The docs are those of {rival.version}."
        stack.missing.append(Missing(package.ecosystem, package.name, cause))


def without_repeats(stack: Stack) -> Stack:
    stack.missing = list(dict.fromkeys(stack.missing))
    stack.watched = [path for path in dict.fromkeys(stack.watched) if "\0" not in path]
    return stack


def pages_in(package: Package) -> dict[str, bytes]:
    """The Markdown at its top and in its docs folders."""
    endings = (".md", ".markdown", ".MD", "README", "CHANGELOG")
    names = files_of_package(package).names(endings, _is_guide_folder)
    names = [name for name in names if not is_housekeeping(name)]
    names.sort(key=lambda name: name.count("/"))
    pages = {}
    for name, data in read_shipped(package, names[:MOST_PAGES]).items():
        pages[name if name.endswith(("md", "markdown", "MD")) else f"{name}.md"] = data
    return pages


def _is_guide_folder(folder: str) -> bool:
    return folder.partition("/")[0].lower() in _GUIDE_FOLDERS and "/." not in folder


def _may_hold_source(folder: str) -> bool:
    last = folder.rpartition("/")[2]
    return last not in _NOT_PROJECTS and not last.startswith(".")
