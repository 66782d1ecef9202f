"""What `Cargo.toml` and `Cargo.lock` say."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gemdocs_hooks.build.ecosystems.package_folders import read_manifest
from gemdocs_hooks.core.files import decode

Table = dict[str, Any]
_KINDS = ("dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies")
_NAME = re.compile(r"[\w-]++")
_VERSION = re.compile(r"\d++\.\d++\.\d++[\w.+-]*+")


class Dependency(NamedTuple):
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
    def __init__(self, table: Table) -> None:
        self._entries: dict[str, list[Locked]] = {}
        for entry in items(table, "package"):
            name = text(entry, "name")
            version = text(entry, "version")
            if _NAME.fullmatch(name) and _VERSION.fullmatch(version):  # they become part of a path
                needed = tuple(map(str, items(entry, "dependencies")))
                locked = Locked(
                    name, version, text(entry, "source"), text(entry, "checksum"), needed
                )
                self._entries.setdefault(name, []).append(locked)

    def named(self, name: str) -> list[Locked]:
        return self._entries.get(name, [])

    def chosen(self, user: Locked | None, dependency: Dependency) -> Locked | None:
        """The version that this crate gets."""
        used = [entry for entry in self.named(dependency.name) if not user or _uses(user, entry)]
        for entry in used:
            if _is_series(dependency.requirement, entry.version):
                return entry
        return used[-1] if used else None


def load_toml(path: Path, boundary: Path) -> Table:
    """Raises ValueError with a sentence for the user."""
    data = read_manifest(path, boundary)
    try:
        return tomllib.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from error


def toml_or_nothing(path: Path, boundary: Path) -> Table:
    try:
        return load_toml(path, boundary)
    except ValueError:
        return {}


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table(value: Any, *keys: str) -> Table:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def items(value: Any, *keys: str) -> list[Any]:
    found = at(value, *keys)
    return found if isinstance(found, list) else []


def text(value: Any, *keys: str) -> str:
    found = at(value, *keys)
    return found if isinstance(found, str) else ""


def library_of(manifest: Table, package_name: str) -> tuple[str, str]:
    """The name by which a package's library is imported, and its root file."""
    name = text(manifest, "lib", "name") or package_name
    return name.replace("-", "_"), posixpath.normpath(text(manifest, "lib", "path") or "src/lib.rs")


def dependencies_of(manifest: Table, workspace: Table) -> Iterator[Dependency]:
    """Of every kind and for every target. They may inherit from the `workspace` manifest."""
    for holder in [manifest, *table(manifest, "target").values()]:
        for kind in _KINDS:
            for key, given in table(holder, kind).items():
                is_optional = at(given, "optional") is True or holder is not manifest
                if at(given, "workspace") is True:
                    given = at(workspace, "workspace", "dependencies", key)
                requirement = text(given) or text(given, "version")
                name = text(given, "package") or key
                yield Dependency(key, name, requirement, text(given, "path"), is_optional)


def _uses(user: Locked, entry: Locked) -> bool:
    """The lock lists what a crate uses as `name`, or as `name version` if there are several."""
    listed = [words.split()[:2] for words in user.dependencies]
    return [entry.name] in listed or [entry.name, entry.version] in listed


def _is_series(requirement: str, version: str) -> bool:
    """Whether `0.7` means 0.7.3 rather than 0.8.1. A lock holds one version of each series."""
    numbers = re.findall(r"\d+", requirement)[:2]
    series = numbers if numbers[:1] == ["0"] else numbers[:1]
    return version.split(".")[: len(series)] == series
