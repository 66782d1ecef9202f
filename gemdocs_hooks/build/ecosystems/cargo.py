"""Rust's dependencies: what `Cargo.toml` names, at the versions in `Cargo.lock`."""

import json
import os
import re
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path

from gemdocs_hooks.build.ecosystems import package_folders as folders
from gemdocs_hooks.build.ecosystems.base import Missing, Package, Stack, fingerprint_of
from gemdocs_hooks.build.ecosystems.cargo_manifests import (
    CargoDependency,
    Lock,
    Locked,
    dependencies_of,
    library_of,
    load_toml,
    toml_or_nothing,
)
from gemdocs_hooks.build.ecosystems.cargo_sources import Sources, manifest_in
from gemdocs_hooks.build.ecosystems.manifest_values import ManifestTable, list_at, text_at
from gemdocs_hooks.build.ecosystems.release_tags import at_version
from gemdocs_hooks.build.folders import boundary_of, real_path
from gemdocs_hooks.core.files import stamp

ECOSYSTEM = "cargo"
MOST_MEMBERS = 1000
_REPOSITORY = re.compile(r"https://[\w.-]+/[\w.~-]+/[\w.-]+?(?=(?:\.git)?(?:[/?#]|$))")


@dataclass(frozen=True)
class InstalledCrate(Package):
    workspace: Path = field(default=Path(), compare=False)
    """The folder whose `Cargo.lock` chose its neighbours' versions."""
    source: str = ""
    """As in the lock."""


def stack(project: Path) -> Stack:
    project = real_path(project)
    found = Stack(watched=[str(project / "Cargo.toml")])
    for folder in folders.marked_folders(project, ["Cargo.toml"]):
        _CargoWorkspace(folder, boundary_of(project), found).add_direct()
    return folders.without_repeats(found)


def neighbour(package: Package, import_name: str) -> Package | None:
    if not isinstance(package, InstalledCrate):
        return None
    boundary = boundary_of(package.workspace)
    lock, needed = _needs(package, package.workspace, stamp(package.workspace / "Cargo.lock"))
    if import_name not in needed:
        return None
    user = next((one for one in lock.named(package.name) if one.version == package.version), None)
    locked = lock.chosen(user, needed[import_name])
    try:
        return (
            _crate(locked, Sources(package.workspace, boundary), package.workspace)
            if locked
            else None
        )
    except ValueError:
        return None


def pages(package: Package) -> dict[str, bytes]:
    return folders.pages_in(package)


def guides(package: Package) -> list[str]:
    """Its repository, at the commit from which this version was published."""
    source = package.source if isinstance(package, InstalledCrate) else ""
    if source.startswith("git+"):
        address = source.removeprefix("git+")
        commit = source.rpartition("#")[2]
    else:
        address = text_at(manifest_in(package.root), "package", "repository")
        commit = _published_commit(package.root)
    repository = _REPOSITORY.match(address)
    if not repository:
        return []
    return at_version([f"git+{repository[0]}"], package, commit)


def _published_commit(root: Path) -> str:
    try:
        return text_at(
            json.loads(folders.read_manifest(root / ".cargo_vcs_info.json", root)), "git", "sha1"
        )
    except (ValueError, RecursionError):
        return ""


@lru_cache(maxsize=16)
def _needs(
    crate: InstalledCrate, workspace: Path, lock_stamp: str
) -> tuple[Lock, dict[str, CargoDependency]]:
    """The lock, and the crate's dependencies by import name. A reader asks about many names."""
    needed: dict[str, CargoDependency] = {}
    for dependency in dependencies_of(manifest_in(crate.root), {}):
        needed.setdefault(dependency.key.replace("-", "_"), dependency)
    return _lock(workspace, lock_stamp), needed


@lru_cache(maxsize=2)
def _lock(workspace: Path, lock_stamp: str) -> Lock:
    return Lock(toml_or_nothing(workspace / "Cargo.lock", workspace))


def _crate(locked: Locked, sources: Sources, workspace: Path) -> InstalledCrate:
    """Raises ValueError with a sentence for the user."""
    root = sources.find(locked)
    name, _ = library_of(manifest_in(root), locked.name)
    crate = InstalledCrate(ECOSYSTEM, locked.name, locked.version, "rust", root, (name,), "")
    content = locked.checksum or locked.source or folders.stamp_of_files(crate, ".rs")
    fingerprint = fingerprint_of(locked.name, locked.version, content)
    return replace(crate, fingerprint=fingerprint, workspace=workspace, source=locked.source)


class _CargoWorkspace:
    """Adds to a stack what one package needs, or at a workspace's root what all its members do."""

    def __init__(self, folder: Path, boundary: Path, found: Stack) -> None:
        self._folder = folder
        self._found = found
        self._root = _workspace_root(folder)
        self._boundary = min(boundary, self._root, key=lambda path: len(path.parts))
        self._sources = Sources(self._root, self._boundary)
        self._manifest = self._read(self._root / "Cargo.toml")

    def add_direct(self) -> None:
        lock_path = self._root / "Cargo.lock"
        self._found.watched.append(str(lock_path))
        lock = Lock(self._read(lock_path) if os.path.lexists(lock_path) else {})
        wanted = []
        for manifest in self._members():
            own = [
                one for one in lock.named(text_at(manifest, "package", "name")) if not one.source
            ]
            for dependency in dependencies_of(manifest, self._manifest):
                if not dependency.path:
                    wanted.append((dependency, lock.chosen(next(iter(own), None), dependency)))
        # Of two versions of a crate, the one that goes by its own name comes first.
        for dependency, locked in sorted(wanted, key=lambda pair: pair[0].key != pair[0].name):
            self._add(dependency, locked)
        self._found.watched += [str(package.root) for package in self._found.packages[:1]]

    def _add(self, dependency: CargoDependency, locked: Locked | None) -> None:
        if locked is None:
            self._miss(
                dependency.name, f"It is not in {self._root / 'Cargo.lock'}. Run `cargo fetch`."
            )
            return
        known = [(package.name, package.version) for package in self._found.packages]
        try:
            if (locked.name, locked.version) not in known:
                folders.add_once(self._found, _crate(locked, self._sources, self._root))
        except ValueError as error:
            note = " It is optional, or for another platform." if dependency.is_optional else ""
            self._miss(dependency.name, f"{error}{note}")
            self._found.watched += map(str, self._sources.awaited())
        if dependency.key != dependency.name:
            self._add_import_name(locked, dependency.key.replace("-", "_"))

    def _add_import_name(self, locked: Locked, name: str) -> None:
        for at, package in enumerate(self._found.packages):
            if (package.name, package.version) == (locked.name, locked.version):
                names = tuple(dict.fromkeys([*package.import_names, name]))
                self._found.packages[at] = replace(package, import_names=names)

    def _members(self) -> list[ManifestTable]:
        """With the crates that they reach by path, which are the project's own code too."""
        members = [self._folder]
        if self._folder == self._root:
            members += _listed_members(self._root, self._manifest)
        manifests = []
        for folder in members:
            manifests.append(self._read(folder / "Cargo.toml"))
            for path in _local_folders(folder, manifests[-1]):
                is_new = path not in members and len(members) < MOST_MEMBERS
                if is_new and path.is_relative_to(self._boundary):
                    members.append(path)
        return manifests

    def _read(self, path: Path) -> ManifestTable:
        self._found.watched.append(str(path))
        try:
            return load_toml(path, self._boundary)
        except ValueError as error:
            self._miss(path.name, str(error))
            return {}

    def _miss(self, name: str, cause: str) -> None:
        self._found.missing.append(Missing(ECOSYSTEM, name, cause))


def _workspace_root(folder: Path) -> Path:
    for above in (folder, *folder.parents):
        manifest = manifest_in(above)
        if "workspace" in manifest:
            excluded = [above / str(path) for path in list_at(manifest, "workspace", "exclude")]
            return folder if any(map(folder.is_relative_to, excluded)) else above
    return folder


def _listed_members(root: Path, manifest: ManifestTable) -> list[Path]:
    members: list[Path] = []
    for pattern in list_at(manifest, "workspace", "members"):
        members += _matching(root, str(pattern))
    excluded = [root / str(path) for path in list_at(manifest, "workspace", "exclude")]
    kept = [folder for folder in members if folder not in [root, *excluded]]
    return [folder for folder in dict.fromkeys(kept) if os.path.isfile(folder / "Cargo.toml")]


def _matching(root: Path, pattern: str) -> list[Path]:
    found = [root]
    for part in Path(pattern).parts:
        if set(part).isdisjoint("*?["):
            found = [folder / part for folder in found]
        else:
            inner = [path for folder in found for path in folders.folders_in(folder)]
            found = [path for path in inner if fnmatch(path.name, part)][:MOST_MEMBERS]
    return found


def _local_folders(folder: Path, manifest: ManifestTable) -> list[Path]:
    paths = [dependency.path for dependency in dependencies_of(manifest, {}) if dependency.path]
    return [Path(os.path.normpath(folder / path)) for path in paths]
