"""Matches what a project's manifests declare with what is installed."""

import os
from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Missing, Package, Stack
from gemdocs_hooks.build.ecosystems.npm import package_json, packages
from gemdocs_hooks.build.ecosystems.npm.members import PNPM_FILE, is_broken_yaml
from gemdocs_hooks.build.ecosystems.npm.package_json import (
    MANIFEST,
    MODULES,
    dependencies,
    fields_in,
)
from gemdocs_hooks.build.ecosystems.npm.packages import ECOSYSTEM, NODE_TYPES, types_name
from gemdocs_hooks.build.ecosystems.npm.workspaces import NpmWorkspace
from gemdocs_hooks.build.folders import real_path
from gemdocs_hooks.build.origins.base import label

# What npm, pnpm, Yarn 1 and later Yarns write into node_modules at each install.
_INSTALL_RECORDS = (".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml")
_PLUG_AND_PLAY = (".pnp.cjs", ".pnp.js")


def stack(project: Path) -> Stack:
    workspace = NpmWorkspace(project)
    installed_apart = [folder for folder in workspace.nested if os.path.isdir(folder / MODULES)]
    survey = _ModulesMatcher(workspace)
    for folder in workspace.folders + installed_apart:
        survey.take(folder)
    if is_broken_yaml(file := workspace.root / PNPM_FILE):
        survey.miss(
            str(file), "It is not valid YAML, so its members are not known. Mend that file."
        )
    watched = [workspace.root / name for name in (PNPM_FILE, *_PLUG_AND_PLAY)]
    watched += [folder / MODULES for folder in (workspace.root, *workspace.nested)]
    return Stack(
        packages=list(survey.packages.values()),
        missing=list(survey.missing.values()),
        watched=list(dict.fromkeys(map(str, watched + survey.watched))),
    )


class _ModulesMatcher:
    def __init__(self, workspace: NpmWorkspace) -> None:
        self._workspace = workspace
        self._own_names = workspace.own_names()
        self._seen: set[tuple[str, Path]] = set()
        self.packages: dict[str, Package] = {}
        self.missing: dict[str, Missing] = {}
        self.watched: list[Path] = []

    def take(self, folder: Path) -> None:
        """Add the dependencies that this folder's manifest declares."""
        if package_json.is_broken(folder):
            self.miss(str(folder / MANIFEST), "It is not a JSON object. Mend that file.")
        fields = fields_in(folder)
        declared = dependencies(fields)
        needed = set(dependencies(fields, package_json.REQUIRED))
        needed -= dependencies(fields, ("optionalDependencies",)).keys()
        self._watch(folder, list(declared))
        typed = {types_name(name) for name in declared if packages.find(folder, name)}
        for name in declared:
            if name not in typed or name == NODE_TYPES:
                self._take_dependency(folder, name, is_needed=name in needed)

    def _take_dependency(self, folder: Path, name: str, is_needed: bool) -> None:
        root = packages.find(folder, name)
        if root is None:
            if cause := self._why_absent(folder, name, is_needed):
                self.miss(name, cause)
        elif (name, root) not in self._seen:
            self._seen.add((name, root))
            try:
                package = packages.package_at(root, name, _types_of(folder, name))
            except OSError as error:
                self.miss(name, f"Its files cannot be read: {error.strerror}.")
            else:
                self.packages.setdefault(package.fingerprint, package)

    def _why_absent(self, folder: Path, name: str, is_needed: bool) -> str:
        """Nothing for the project's own packages, and for those that it can do without."""
        root = self._workspace.root
        if link := packages.installed_folder(folder, name):
            target = real_path(link)
            if target.is_relative_to(root):
                return ""
            return f"It is a link out of the project, to {label(str(target))}. Add it as a source."
        if name in self._own_names or not is_needed:
            return ""
        if any(os.path.isfile(root / file) for file in _PLUG_AND_PLAY):
            return (
                "Yarn's Plug'n'Play keeps it in an archive, which gemdocs does not read. "
                "Set `nodeLinker: node-modules` in .yarnrc.yml, or add it as a source."
            )
        return "It is not installed. Install the project's dependencies."

    def miss(self, name: str, cause: str) -> None:
        self.missing[name] = Missing(ECOSYSTEM, name, cause)

    def _watch(self, folder: Path, names: list[str]) -> None:
        self.watched.append(folder / MANIFEST)
        places = dict.fromkeys([folder / MODULES, self._workspace.root / MODULES])
        records = [place / record for place in places for record in _INSTALL_RECORDS]
        self.watched += filter(os.path.isfile, records)
        if not any(map(os.path.isfile, records)):  # other installers leave no such record
            self.watched += [place / name / MANIFEST for place in places for name in names]


def _types_of(folder: Path, name: str) -> Package | None:
    root = packages.find(folder, types_name(name))
    if root is None or types_name(name) == NODE_TYPES:
        return None
    return packages.package_at(root, types_name(name))
