"""What `Cargo.toml` and `Cargo.lock` say."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gemdocs_hooks.build.ecosystems.manifest_values import (
    ManifestTable,
    list_at,
    table_at,
    text_at,
    value_at,
)
from gemdocs_hooks.build.ecosystems.package_folders import read_manifest
from gemdocs_hooks.core.files import decode

_KINDS = ("dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies")
_NAME = re.compile(r"[\w-]++")
_VERSION = re.compile(r"\d++\.\d++\.\d++[\w.+-]*+")


class CargoDependency(NamedTuple):
    key: str
    """The name that the manifest gives it."""
    name: str
    requirement: str
    path: str
    """Its folder, if it is the user's own crate."""
    is_optional: bool


class Locked(NamedTuple):
    name: str
    version: str
    source: str
    """Empty for a crate in a folder of the user's."""
    checksum: str
    dependencies: tuple[str, ...]


class Lock:
    def __init__(self, lock: ManifestTable) -> None:
        self._entries: dict[str, list[Locked]] = {}
        for entry in list_at(lock, "package"):
            name = text_at(entry, "name")
            version = text_at(entry, "version")
            if _NAME.fullmatch(name) and _VERSION.fullmatch(version):  # they become part of a path
                needed = tuple(map(str, list_at(entry, "dependencies")))
                locked = Locked(
                    name, version, text_at(entry, "source"), text_at(entry, "checksum"), needed
                )
                self._entries.setdefault(name, []).append(locked)

    def named(self, name: str) -> list[Locked]:
        return self._entries.get(name, [])

    def chosen(self, user: Locked | None, dependency: CargoDependency) -> Locked | None:
        """The version that this crate gets."""
        used = [entry for entry in self.named(dependency.name) if not user or _uses(user, entry)]
        for entry in used:
            if _is_series(dependency.requirement, entry.version):
                return entry
        return used[-1] if used else None


def load_toml(path: Path, boundary: Path) -> ManifestTable:
    """Raises ValueError with a sentence for the user."""
    data = read_manifest(path, boundary)
    try:
        return tomllib.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from error


def toml_or_nothing(path: Path, boundary: Path) -> ManifestTable:
    try:
        return load_toml(path, boundary)
    except ValueError:
        return {}


def library_of(manifest: ManifestTable, package_name: str) -> tuple[str, str]:
    """The name by which a package's library is imported, and its root file."""
    name = text_at(manifest, "lib", "name") or package_name
    return name.replace("-", "_"), posixpath.normpath(
        text_at(manifest, "lib", "path") or "src/lib.rs"
    )


def dependencies_of(manifest: ManifestTable, workspace: ManifestTable) -> Iterator[CargoDependency]:
    """Of every kind and for every target. They may inherit from the `workspace` manifest."""
    for holder in [manifest, *table_at(manifest, "target").values()]:
        for kind in _KINDS:
            for key, given in table_at(holder, kind).items():
                is_optional = value_at(given, "optional") is True or holder is not manifest
                if value_at(given, "workspace") is True:
                    given = value_at(workspace, "workspace", "dependencies", key)
                requirement = text_at(given) or text_at(given, "version")
                name = text_at(given, "package") or key
                yield CargoDependency(key, name, requirement, text_at(given, "path"), is_optional)


def _uses(user: Locked, entry: Locked) -> bool:
    """The lock lists what a crate uses as `name`, or as `name version` if there are several."""
    listed = [words.split()[:2] for words in user.dependencies]
    return [entry.name] in listed or [entry.name, entry.version] in listed


def _is_series(requirement: str, version: str) -> bool:
    """Whether `0.7` means 0.7.3 rather than 0.8.1. A lock holds one version of each series."""
    numbers = re.findall(r"\d+", requirement)[:2]
    series = numbers if numbers[:1] == ["0"] else numbers[:1]
    return version.split(".")[: len(series)] == series
