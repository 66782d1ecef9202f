"""Where Cargo has put a locked crate's files."""

import os
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from gemdocs_hooks.build.ecosystems import package_folders as folders
from gemdocs_hooks.build.ecosystems.cargo_manifests import (
    Locked,
    toml_or_nothing,
)
from gemdocs_hooks.build.ecosystems.manifest_values import ManifestTable, table_at, text_at
from gemdocs_hooks.build.folders import real_path

_CRATES_IO_FOLDERS = ("index.crates.io-", "github.com-")
_SHORT_HASH = 7
_DEEPEST_MEMBER = 3


def cargo_home() -> Path:
    return Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))


def manifest_in(folder: Path) -> ManifestTable:
    return toml_or_nothing(folder / "Cargo.toml", real_path(folder))


class Sources:
    def __init__(self, workspace: Path, boundary: Path) -> None:
        self._workspace = workspace
        self._boundary = boundary

    def find(self, crate: Locked) -> Path:
        """Raises ValueError with a sentence for the user."""
        if not crate.source:
            return self._patched(crate)
        is_git = crate.source.startswith("git+")
        found = self._vendored(crate) or (_checked_out(crate) if is_git else _downloaded(crate))
        if found is None:
            raise ValueError(f"{crate.version} is not in {cargo_home()}. Run `cargo fetch`.")
        return real_path(found)

    def awaited(self) -> list[Path]:
        """The folders that change when a crate arrives."""
        stores = [cargo_home() / "registry" / "src", cargo_home() / "git" / "checkouts"]
        return [*stores, *folders.folders_in(stores[0]), *self._vendor_folders]

    @cached_property
    def _vendor_folders(self) -> list[Path]:
        """A project may name a folder inside itself, and the user's own settings any."""
        above = [self._workspace, *self._workspace.parents]
        found = []
        for folder in above:
            if folder.is_relative_to(self._boundary):
                found += _directory_sources(folder / ".cargo", self._boundary)
        found.append(self._workspace / "vendor")
        inside = [folder for folder in found if folders.is_inside(folder, self._boundary)]
        return inside + _directory_sources(cargo_home(), Path(cargo_home().anchor))

    def _vendored(self, crate: Locked) -> Path | None:
        for vendor in self._vendor_folders:
            for folder in (vendor / f"{crate.name}-{crate.version}", vendor / crate.name):
                manifest = {} if os.path.islink(folder) else manifest_in(folder)
                if text_at(manifest, "package", "version") == crate.version:
                    return folder
        return None

    def _patched(self, crate: Locked) -> Path:
        for patches in table_at(manifest_in(self._workspace), "patch").values():
            for key, patch in table_at(patches).items():
                folder = self._workspace / text_at(patch, "path")
                is_named = (text_at(patch, "package") or key) == crate.name and text_at(
                    patch, "path"
                )
                if is_named and folders.is_inside(folder, self._boundary):
                    return real_path(folder)
        raise ValueError("It is patched with a folder outside the project.")


def _directory_sources(settings_folder: Path, boundary: Path) -> list[Path]:
    found = []
    for name in ("config.toml", "config"):
        for source in table_at(
            toml_or_nothing(settings_folder / name, boundary), "source"
        ).values():
            if directory := text_at(source, "directory"):
                found.append(settings_folder.parent / directory)
    return found


def _downloaded(crate: Locked) -> Path | None:
    """A registry's folder is named by its host. With a mirror, it is not the host in the lock."""
    host = urlsplit(crate.source.partition("+")[2]).hostname
    own = _CRATES_IO_FOLDERS if "crates.io" in crate.source else (f"{host}-",)
    registries = folders.folders_in(cargo_home() / "registry" / "src")
    for registry in sorted(registries, key=lambda folder: not folder.name.startswith(own)):
        folder = registry / f"{crate.name}-{crate.version}"
        if os.path.isfile(folder / "Cargo.toml"):
            return folder
    return None


def _checked_out(crate: Locked) -> Path | None:
    """A checkout is named by the start of its commit's hash, and may hold several crates."""
    commit = crate.source.rpartition("#")[2]
    for repository in folders.folders_in(cargo_home() / "git" / "checkouts"):
        for checkout in folders.folders_in(repository):
            is_hash = len(checkout.name) >= _SHORT_HASH and re.fullmatch("[0-9a-f]+", checkout.name)
            if is_hash and commit.startswith(checkout.name):
                return _crate_below(checkout, crate.name)
    return None


def _crate_below(checkout: Path, name: str) -> Path | None:
    level = [checkout]
    for _ in range(_DEEPEST_MEMBER + 1):
        for folder in level:
            if text_at(manifest_in(folder), "package", "name") == name:
                return folder
        level = [inner for folder in level for inner in folders.folders_in(folder)]
    return None
