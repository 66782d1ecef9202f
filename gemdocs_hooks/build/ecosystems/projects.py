"""The installed dependencies of a project and of the sub-projects in it, in every ecosystem."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Missing, Package
from gemdocs_hooks.build.ecosystems.kinds import ECOSYSTEMS, PROJECT_FILES, ecosystem_named
from gemdocs_hooks.core.files import stamp
from gemdocs_hooks.core.freshness import watch

DEEPEST_PROJECT = 2
MOST_FOLDERS = 300
MOST_PACKAGES = 1000
_NO_PROJECTS = {
    "node_modules", "vendor", "venv", "env", "site-packages", "target", "dist", "build", "docs",
    "examples", "example", "samples", "test", "tests", "testdata", "fixtures", "third_party",
}  # fmt: skip


@dataclass
class Dependencies:
    packages: dict[Package, Path] = field(default_factory=dict)
    """Each with the innermost folder that holds all the projects that depend on it."""
    missing: list[Missing] = field(default_factory=list)
    watched: dict[str, str] = field(default_factory=dict)


def find_dependencies(root: Path) -> Dependencies:
    found = Dependencies()
    found.watched = {str(root / name): stamp(root / name) for name in PROJECT_FILES}
    found.watched[f"{root}{os.sep}"] = watch(f"{root}{os.sep}")  # for a new sub-project
    for folder, names in _folders(root).items():
        for ecosystem, manifests in ECOSYSTEMS.items():
            if names.intersection(manifests):
                _add_stack(found, ecosystem, folder)
    installed = {(package.ecosystem, package.name) for package in found.packages}
    missing = {(each.ecosystem, each.name): each for each in found.missing}
    found.missing = [each for key, each in missing.items() if key not in installed]
    for package in list(found.packages)[MOST_PACKAGES:]:
        del found.packages[package]
        cause = f"The project has more than the limit of {MOST_PACKAGES:,} dependencies."
        found.missing.append(Missing(package.ecosystem, package.name, cause))
    return found


def _add_stack(found: Dependencies, ecosystem: str, folder: Path) -> None:
    try:
        stack = ecosystem_named(ecosystem).stack(folder)
    except Exception as error:  # noqa: BLE001 (an odd project must not cost the user all other docs)
        cause = f"Its dependencies could not be listed ({type(error).__name__})."
        found.missing.append(Missing(ecosystem, str(folder), cause))
        return
    for package in stack.packages:
        found.packages[package] = _shared_folder(found.packages.get(package, folder), folder)
    found.missing += stack.missing
    found.watched |= {path: stamp(path) for path in stack.watched}


def _shared_folder(earlier: Path, folder: Path) -> Path:
    """A workspace's root lists its members' packages too, so there the member is more exact."""
    if folder.is_relative_to(earlier):
        return folder
    return Path(os.path.commonpath([earlier, folder]))


def _folders(root: Path) -> dict[Path, set[str]]:
    """The root and the folders a little below it, outermost first, each with the names in it."""
    found: dict[Path, set[str]] = {}
    waiting = [root]
    for folder in waiting:
        _, subfolders, files = next(os.walk(folder), ("", [], []))
        if folder != root and ".git" in (*subfolders, *files):
            continue  # another repository, which the host may not trust
        found[folder] = {*files, *subfolders}
        if len(folder.relative_to(root).parts) < DEEPEST_PROJECT:
            inside = [
                folder / name for name in sorted(subfolders) if _may_be_project(folder / name)
            ]
            waiting += inside[: max(0, MOST_FOLDERS - len(waiting))]
    return found


def _may_be_project(folder: Path) -> bool:
    is_passed_over = folder.name.startswith((".", "_")) or folder.name.lower() in _NO_PROJECTS
    return not is_passed_over and not folder.is_symlink()
