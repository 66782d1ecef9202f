"""What an ecosystem says of a project. It reads files, and runs and fetches nothing."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class Package:
    """One installed version of a package."""

    ecosystem: str
    name: str
    version: str
    language: str
    """The code format that reads its symbols."""
    root: Path
    """The real folder that holds its files. No file outside it is the package's."""
    import_names: tuple[str, ...]
    """What code imports it by: `PIL`, `google.cloud.storage`, `@tanstack/react-query`."""
    fingerprint: str
    """Equal for equal content wherever it is installed, and quick to take."""
    files: tuple[str, ...] = field(default=(), repr=False)
    """Its files, where `root` holds other packages' too. Empty means all of the folder."""


def fingerprint_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:20]


@dataclass(frozen=True)
class Missing:
    """A dependency that is declared and cannot be read."""

    ecosystem: str
    name: str
    cause: str
    """A sentence for the user, with the remedy if there is one."""


@dataclass
class Stack:
    """A project's direct dependencies in one ecosystem."""

    packages: list[Package] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    watched: list[str] = field(default_factory=list)
    """A few paths, present or not, of which one changes at any install, upgrade or removal."""


class Ecosystem(Protocol):
    def stack(self, project: Path) -> Stack:
        """Empty if the project does not use this ecosystem. A bad manifest is `missing`."""

    def neighbour(self, package: Package, import_name: str) -> Package | None:
        """The installed package that this one gets by importing that name."""

    def pages(self, package: Package) -> Mapping[str, bytes]:
        """Its README, changelog and guides, by a relative name that ends in a format's suffix."""

    def guides(self, package: Package) -> list[str]:
        """The locations that may have its full guide, at this version if possible. Best first."""
