"""Finds an installed package as Node does, and describes it."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Package, fingerprint_of
from gemdocs_hooks.build.ecosystems.npm.package_json import (
    MANIFEST,
    MODULES,
    NAME,
    dependencies,
    fields_in,
    release_of,
)
from gemdocs_hooks.build.folders import real_path
from gemdocs_hooks.build.formats.kinds import PAGE_FORMATS
from gemdocs_hooks.build.origins.disk import DiskTree
from gemdocs_hooks.code.typescript.exports import split_import_path
from gemdocs_hooks.core.files import decode

ECOSYSTEM = "npm"
TYPES_SCOPE = "@types/"
NODE_TYPES = "@types/node"
MAX_HASHED_BYTES = 12_000_000
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_GLOBAL_STORE = re.compile(rf"/v\d+/links/.+/{MODULES}/")  # pnpm's, when projects share it
_DECLARED_MODULE = re.compile(r"""^declare module ["']([\w:]+)["']""", re.MULTILINE)


@dataclass(frozen=True)
class PackageWithTypes(Package):
    """Only the project knows which `@types` it means: they need not lie near the package."""

    types: Package | None = None


def installed_folder(importer: Path, name: str) -> Path | None:
    """The folder that Node would load the package from. It may be a link."""
    if not NAME.fullmatch(name):
        return None
    for up in (importer, *importer.parents):
        if os.path.isfile(up / MODULES / name / MANIFEST):
            return up / MODULES / name
    return None


def is_installed_copy(importer: Path, real_folder: Path) -> bool:
    """Whether a package manager put it there for this importer. A link may lead anywhere."""
    if _GLOBAL_STORE.search(real_folder.as_posix()):
        return True
    stores = [up / MODULES for up in (importer, *importer.parents)]
    return any(real_folder.is_relative_to(store) for store in stores)


def find(importer: Path, name: str) -> Path | None:
    """The real folder of the package that code in the real folder `importer` gets."""
    folder = installed_folder(importer, name)
    if folder is None:
        return None
    real_folder = real_path(folder)
    return real_folder if is_installed_copy(importer, real_folder) else None


def neighbour(package: Package, import_name: str) -> Package | None:
    name, _ = split_import_path(import_name)
    own_types = map(types_name, (package.name, *package.import_names))
    if isinstance(package, PackageWithTypes) and name in own_types:
        return package.types
    folder = find(package.root, name)
    return package_at(folder, name) if folder else None


def types_name(name: str) -> str:
    """`@types/scope__a` for `@scope/a`."""
    return TYPES_SCOPE + name.removeprefix("@").replace("/", "__")


def package_at(root: Path, imported_as: str, types: Package | None = None) -> Package:
    name, version = release_of(fields_in(root))
    name = name or imported_as
    import_names = _import_names(root, imported_as)
    marks = [*import_names, _content_digest(root), *_releases_needed(root)]
    if types:
        marks.append(types.fingerprint)
    fingerprint = fingerprint_of(*marks)
    facts = (ECOSYSTEM, name, version, "typescript", root, import_names, fingerprint)
    return PackageWithTypes(*facts, types=types) if types else Package(*facts)


def _import_names(root: Path, imported_as: str) -> tuple[str, ...]:
    if imported_as == NODE_TYPES:
        return _built_in_modules(root)
    if not imported_as.startswith(TYPES_SCOPE):
        return (imported_as,)
    scope, _, name = imported_as.removeprefix(TYPES_SCOPE).rpartition("__")
    return (f"@{scope}/{name}" if scope else name,)


def _built_in_modules(root: Path) -> tuple[str, ...]:
    """`fs`, `node:fs` and the others that this version declares."""
    tree = DiskTree(root)
    modules = set()
    for file in tree.children(""):
        if file.endswith(_DECLARATIONS):
            text = decode(tree.read_small(file, MAX_HASHED_BYTES) or b"")
            modules.update(_DECLARED_MODULE.findall(text))
    return tuple(sorted(modules)) or ("node",)


def _content_digest(root: Path) -> str:
    """Of the files that docs are read from. A patched copy must not pass for the published one."""
    tree = DiskTree(root)
    digest = hashlib.sha256()
    suffixes = (MANIFEST, *_DECLARATIONS, *PAGE_FORMATS)
    for name, real in sorted(tree.files("", lambda name, cause: None).items()):
        if name.endswith(suffixes):
            digest.update(os.fsencode(f"\0{name}\0"))
            digest.update(tree.read_small(real, MAX_HASHED_BYTES) or b"")
    return digest.hexdigest()


def _releases_needed(root: Path) -> list[str]:
    """A package offers what it takes from these, so their versions shape its docs too."""
    releases = []
    for name in sorted(dependencies(fields_in(root), ("dependencies",))):
        if folder := find(root, name):
            releases.append("@".join(release_of(fields_in(folder))))
    return releases
