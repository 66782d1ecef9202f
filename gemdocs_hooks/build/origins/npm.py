"""A package from the registry that the user's npm configuration names, or as a project has it."""

import re
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gemdocs_hooks.build.ecosystems.manifest_values import ManifestTable
from gemdocs_hooks.build.ecosystems.npm.package_json import (
    MANIFEST,
    MAX_MANIFEST_BYTES,
    NAME,
    fields_of,
    release_of,
)
from gemdocs_hooks.build.ecosystems.npm.workspaces import NpmWorkspace
from gemdocs_hooks.build.origins import network, npm_download, npmrc, published
from gemdocs_hooks.build.origins.archive import unpack
from gemdocs_hooks.build.origins.base import Planned, Survey, Visit, label
from gemdocs_hooks.build.origins.disk import DiskTree
from gemdocs_hooks.build.origins.location import tidy_subfolder, with_hosts
from gemdocs_hooks.build.origins.tree import Tree
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.files import stamp

_VERSION = r"[\w^~<>=*][\w.+^~<>=*| -]*"
_LOCATION = re.compile(
    rf"npm:(?P<name>{NAME.pattern})(?:@(?P<version>{_VERSION}))?(?:/(?P<folder>.*))?", re.ASCII
)
# npm takes a version that ends like an archive for a file's name.
_ARCHIVE = re.compile(r"\.(tgz|tar|tar.gz)\s*$", re.IGNORECASE)
_EXACT_VERSION = re.compile(r"[=v]?\d+\.\d+\.\d+([-+][\w.+-]+)?")


def parse(location: str) -> tuple[str, str, str]:
    """The package's name; a version, range or tag; and the subfolder."""
    found = _LOCATION.fullmatch(location)
    if not found or _ARCHIVE.search(found["version"] or ""):
        raise GemdocsError(
            f"{label(location)!r} does not name a package in a registry.",
            "Write npm:PACKAGE[@VERSION][/SUBFOLDER], as in npm:fastify@5/docs.",
        )
    return found["name"], found["version"] or "", tidy_subfolder(found["folder"] or "")


def as_recorded(location: str, project: str) -> str:
    parse(location)
    return location


def plan(planned: Planned) -> Planned:
    planned = _plan_release(planned)
    if planned.is_local or not planned.project:
        return planned
    addresses = npmrc.projects_addresses(Path(planned.project), planned.package)
    watched = Path(planned.project, ".npmrc")
    return replace(
        planned,
        addresses=with_hosts(addresses),
        watched=planned.watched | {str(watched): stamp(watched)},
    )


def _plan_release(planned: Planned) -> Planned:
    name, version, subfolder = parse(planned.source.location)
    planned = replace(planned, package=name)
    if version or not planned.project:
        return planned
    workspace = NpmWorkspace(Path(planned.project))
    watched = {path: stamp(path) for path in workspace.watched(name)}
    planned = replace(planned, follows=planned.source.location, watched=watched)
    if installed := workspace.installed(name):
        return _plan_installed(planned, installed, subfolder)
    with suppress(GemdocsError):  # its refresh says why, and an install is still noticed
        real_name, version = workspace.declared_release(name)
        return _from_registry(planned, real_name, version, subfolder)
    return planned


def _plan_installed(planned: Planned, package: Path, subfolder: str) -> Planned:
    tree = DiskTree(package)
    name, version = release_of(_manifest_of(tree))
    selection = published.select(tree, subfolder, or_readme=True)
    if not selection.names:  # some installers prune a package's docs
        return _from_registry(planned, name or planned.package, version, subfolder)
    return replace(
        planned.located_at(str(package / selection.top)),
        package=name or planned.package,
        installed_version=version,
        is_local=True,
        local_paths=(tree.root,),
    )


def _from_registry(planned: Planned, name: str, version: str, subfolder: str) -> Planned:
    if name == planned.package and not version:
        return planned
    location = f"npm:{name}@{version or 'latest'}/{subfolder}".rstrip("/")
    parse(location)
    return replace(planned.located_at(location), package=name)


def survey(visit: Visit) -> Survey:
    name, version, subfolder = parse(visit.source.location)
    found = Survey(pinned=bool(_EXACT_VERSION.fullmatch(version)))
    if found.pinned and visit.validator:
        return found.unchanged(visit, visit.validator)
    if visit.cwd and not version:
        workspace = NpmWorkspace(visit.cwd)
        if installed := workspace.installed(name):
            return _read(visit, DiskTree(installed), name, subfolder, found)
        name, version = workspace.declared_release(name)
    with tempfile.TemporaryDirectory(prefix="gemdocs-") as scratch:
        tarball = _download(visit, name, version, Path(scratch))
        return _read(visit, unpack(tarball, found.skip), name, subfolder, found)


def _manifest_of(tree: Tree) -> ManifestTable:
    return fields_of(tree.read_small(MANIFEST, MAX_MANIFEST_BYTES) or b"")


def _read(visit: Visit, tree: Tree, asked: str, subfolder: str, found: Survey) -> Survey:
    manifest = _manifest_of(tree)
    name, version = release_of(manifest)
    release = f"npm:{name or asked}@{version}".rstrip("@")
    found.version = version
    found.validator = version
    selection = published.select(tree, subfolder, or_readme=True)
    published.read(visit, selection, subfolder, lambda file: f"{release}/{file}", found)
    if not manifest.get("private"):
        found.learn_package(name, version)
    return found


def _download(visit: Visit, name: str, version: str, scratch: Path) -> Path:
    spec = f"{name}@{version or 'latest'}"
    if visit.cwd and visit.public_only:
        addresses = npmrc.projects_addresses(visit.cwd, name)
        for address in addresses:
            network.public_addresses(address)
        if addresses:
            return npm_download.pack_public(spec, scratch, visit.cwd)
    return npm_download.pack(spec, scratch, visit.cwd)
