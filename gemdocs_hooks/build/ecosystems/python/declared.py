"""What a project's manifests ask for, gathered as they are read."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from gemdocs_hooks.build.ecosystems.base import Missing
from gemdocs_hooks.build.folders import real_path

ECOSYSTEM = "python"
MAX_MANIFEST_BYTES = 5_000_000
_LEADING_NAME = re.compile(r"[A-Za-z0-9][\w.-]*(?=$|[\s\[<>=!~@;(])")


@dataclass(frozen=True)
class PythonDependency:
    name: str
    """Normalised, as an index spells it."""
    extras: frozenset[str] = frozenset()
    marker: str = ""
    is_optional: bool = False
    is_conda: bool = False
    versions: str = ""
    """Those that will do, as PEP 440 writes them."""


@dataclass
class Declared:
    """What the manifests of one project, and of its workspace's members, declare."""

    boundary: Path
    """The real folder outside which no manifest is read."""
    dependencies: list[PythonDependency] = field(default_factory=list)
    own_names: set[str] = field(default_factory=set)
    """The packages that the project itself builds."""
    unindexed: set[str] = field(default_factory=set)
    """The packages that it takes from a repository, a folder or an address, and from no index."""
    own_folders: list[Path] = field(default_factory=list)
    """The project's folder and its members'. The list grows while it is read."""
    conda_environments: list[str] = field(default_factory=list)
    """Each is a name or a path."""
    manifests: list[Path] = field(default_factory=list)
    faults: list[Missing] = field(default_factory=list)

    def require(self, text: str, is_optional: bool = False) -> None:
        """Add a requirement as PEP 508 writes it. Of a faulty one, the name still counts."""
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            if name := _LEADING_NAME.match(text.strip()):
                self.dependencies.append(
                    PythonDependency(normal_name(name[0]), is_optional=is_optional)
                )
            return
        self.dependencies.append(from_requirement(requirement, is_optional))
        if requirement.url:
            self.unindexed.add(normal_name(requirement.name))

    def add_folder(self, folder: Path) -> None:
        folder = real_path(folder)
        is_new = folder not in self.own_folders
        if is_new and folder.is_relative_to(self.boundary) and os.path.isdir(folder):
            self.own_folders.append(folder)

    def read(self, manifest: Path, reader: Callable[["Declared", Path, str], None]) -> None:
        """Give a manifest's text to its reader, once. Whatever goes wrong is a fault."""
        real = real_path(manifest)
        if real in self.manifests:
            return
        if not real.is_relative_to(self.boundary):
            self.fault(manifest, "leads out of the project, so it is not read")
            return
        self.manifests.append(real)
        try:
            reader(self, manifest, _manifest_text(real))
        except OSError as error:
            self.fault(manifest, f"cannot be read: {error.strerror}")
        except (ValueError, RecursionError) as error:
            self.fault(manifest, f"cannot be read: {error}")

    def fault(self, manifest: Path, cause: str) -> None:
        self.faults.append(Missing(ECOSYSTEM, manifest.name, f"{manifest} {cause}."))


def from_requirement(requirement: Requirement, is_optional: bool = False) -> PythonDependency:
    marker = str(requirement.marker or "")
    extras = frozenset(requirement.extras)
    name = normal_name(requirement.name)
    return PythonDependency(name, extras, marker, is_optional, versions=str(requirement.specifier))


def normal_name(name: str) -> str:
    return str(canonicalize_name(name))


def _manifest_text(path: Path) -> str:
    if path.stat().st_size > MAX_MANIFEST_BYTES or not path.is_file():
        raise ValueError(f"it is not a file of at most {MAX_MANIFEST_BYTES // 1_000_000} MB")
    data = path.read_bytes()
    return data.decode(json.detect_encoding(data), "replace")  # PowerShell's `>` writes UTF-16
