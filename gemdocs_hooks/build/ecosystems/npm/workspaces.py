"""The package.json files that count for a project, and what they ask for."""

import os
import re
from pathlib import Path

from gemdocs_hooks.build.ecosystems.manifest_values import table_at
from gemdocs_hooks.build.ecosystems.npm import members
from gemdocs_hooks.build.ecosystems.npm.package_json import (
    MANIFEST,
    MODULES,
    NAME,
    dependencies,
    fields_in,
    is_broken,
    release_of,
)
from gemdocs_hooks.build.ecosystems.npm.packages import installed_folder
from gemdocs_hooks.build.folders import git_root, real_path, up_to_boundary
from gemdocs_hooks.build.origins.base import shown
from gemdocs_hooks.core.errors import GemdocsError

NESTED_DEPTH = 2
_ALIAS = re.compile(rf"npm:(?P<name>{NAME.pattern})(?:@(?P<range>.*))?", re.ASCII)
_RANGE = re.compile(r"(?:npm:)?(?P<range>(?:[\w^~<>=*][\w.+^~<>=*| -]*)?)", re.ASCII)
_YARN_RANGE = re.compile(r"npm:v?\d+(?:\.[\dx]+)*(?:-[\w.]+)?")


class NpmWorkspace:
    """From a workspace's root, all its members count. From a member, it and the root do."""

    def __init__(self, project: Path) -> None:
        above = _within_repository(real_path(project))
        self.folder = next(filter(_has_manifest, above), above[0])
        self.root = _root_of(self.folder, above[above.index(self.folder) + 1 :])
        self.folders = list(dict.fromkeys([self.folder, self.root]))
        self.nested: list[Path] = []
        """Packages in its subfolders that no workspace lists, such as a `frontend`."""
        if patterns := members.patterns_of(self.folder):
            self.folders += members.member_folders(self.folder, patterns)
        elif not Path.home().is_relative_to(self.folder):
            self.nested = members.folders_with_manifests(self.folder, NESTED_DEPTH)

    def installed(self, name: str) -> Path | None:
        """The copy that the project's own code gets, and not one that only others depend on."""
        declaring = self._declaring(name)
        for folder in declaring or [*self.folders, *self.nested]:
            if package := installed_folder(folder, name):
                return package
        return None

    def watched(self, name: str) -> list[str]:
        """The files of which one changes when this package is declared, installed or upgraded."""
        folders = list(dict.fromkeys([self.folder, self.root, *self._declaring(name)]))
        packages = [folder / MODULES / name for folder in folders]
        if package := self.installed(name):
            packages.append(package)
        return [str(folder / MANIFEST) for folder in folders + packages]

    def declared_release(self, name: str) -> tuple[str, str]:
        """The package and range that an install would take from the registry; "" for any range.

        Raises GemdocsError if it would come from elsewhere, since its namesake is a stranger.
        """
        wanted = self._from_catalogue(name, self._wanted(name))
        alias = None if _YARN_RANGE.fullmatch(wanted) else _ALIAS.fullmatch(wanted)
        plain = _RANGE.fullmatch((alias["range"] or "") if alias else wanted)
        if not plain or name in self.own_names():
            raise GemdocsError(
                f"{name} is not installed, and this project takes it from {shown(wanted)!r}, "
                "which is not in the registry.",
                "Install the project's dependencies.",
            )
        version = "" if plain["range"] in ("*", "latest") else plain["range"]
        return alias["name"] if alias else name, version

    def own_names(self) -> set[str]:
        """The names of the workspace's members."""
        patterns = members.patterns_of(self.root)
        folders = members.member_folders(self.root, patterns) if patterns else []
        return {release_of(fields_in(folder))[0] for folder in folders}

    def _declaring(self, name: str) -> list[Path]:
        folders = self.folders + self.nested
        return [folder for folder in folders if name in dependencies(fields_in(folder))]

    def _wanted(self, name: str) -> str:
        for folder in self._declaring(name):
            return dependencies(fields_in(folder))[name]
        for folder in filter(is_broken, self.folders):  # it may be declared there
            raise GemdocsError(f"{folder / MANIFEST} is not a JSON object.", "Mend that file.")
        return ""

    def _from_catalogue(self, name: str, wanted: str) -> str:
        """pnpm, Yarn and Bun let `catalog:` stand for a range that the root gives."""
        if not wanted.startswith("catalog:"):
            return wanted
        chosen = wanted.removeprefix("catalog:") or "default"
        manifest = fields_in(self.root)
        files = [members.yaml_fields(self.root / f) for f in (members.PNPM_FILE, ".yarnrc.yml")]
        for fields in (*files, table_at(manifest.get("workspaces")), manifest):
            catalogues = {"default": fields.get("catalog")} | table_at(fields.get("catalogs"))
            catalogue = table_at(catalogues.get(chosen))
            if name in catalogue:
                return str(catalogue[name])
        return wanted


def _within_repository(folder: Path) -> list[Path]:
    """The folder and those above it, up to its repository's root and short of the home folder."""
    home = real_path(Path.home())
    parents = up_to_boundary(folder)[1:] if git_root(folder) else folder.parents
    return [folder, *(up for up in parents if not home.is_relative_to(up))]


def _has_manifest(folder: Path) -> bool:
    return os.path.lexists(folder / MANIFEST) or os.path.isfile(folder / members.PNPM_FILE)


def _root_of(folder: Path, above: list[Path]) -> Path:
    for up in above:
        patterns = members.patterns_of(up)
        if patterns and members.matching(up, patterns, [folder]):
            return up
    return folder
