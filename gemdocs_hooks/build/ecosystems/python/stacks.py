"""Matches what a project declares with what its environment holds."""

import os
import re
from dataclasses import replace
from pathlib import Path

from gemdocs_hooks.build.ecosystems.base import Missing, Package, Stack
from gemdocs_hooks.build.ecosystems.python import environments, installed, manifests, packages
from gemdocs_hooks.build.ecosystems.python.declared import (
    ECOSYSTEM,
    Declared,
    PythonDependency,
    normal_name,
)
from gemdocs_hooks.build.ecosystems.python.environments import PythonEnvironment
from gemdocs_hooks.build.ecosystems.python.installed import Distribution
from gemdocs_hooks.build.folders import boundary_of, real_path, subfolders, up_to_boundary
from gemdocs_hooks.core.errors import GemdocsError

MOST_FOLDERS_SEARCHED = 200
_ALWAYS_WATCHED = ("pyproject.toml", "requirements.txt", "environment.yml")
_RECORD_FOLDER = re.compile(r"site-packages/([^/-]+)-[^/]*\.(?:dist|egg)-info/")
_NO_ENVIRONMENT = (
    "No virtual or conda environment was found for {folder}. "
    "Install the dependencies in .venv there, or start with their environment activated."
)


def stack(project: Path) -> Stack:
    project = real_path(project)
    found = Stack(watched=[str(project / name) for name in _ALWAYS_WATCHED])
    for folder in _python_folders(project):
        declared = manifests.read_project(folder, boundary_of(project))
        found.missing += declared.faults
        found.watched += map(str, declared.manifests)
        _add_installed(found, folder, declared)
    found.missing = list(dict.fromkeys(found.missing))
    found.watched = list(dict.fromkeys(found.watched))
    return found


def wanted_versions(project: Path, name: str) -> str:
    """The installed one, be it a direct dependency or not; else the declared range; else "".

    Raises GemdocsError if an install would take it from no index, since its namesake is a stranger.
    """
    project = real_path(project)
    folders = _python_folders(project) or [project]
    projects = [manifests.read_project(folder, boundary_of(project)) for folder in folders]
    for folder, declared in zip(folders, projects, strict=True):
        if version := _installed_version(folder, declared, name):
            # What follows a `+` marks a build, such as for one processor, and no other source.
            return f"=={version.partition('+')[0]}"
    return next(filter(None, (_declared_versions(declared, name) for declared in projects)), "")


def _installed_version(folder: Path, declared: Declared, name: str) -> str:
    environment = _environment_of(folder, declared)
    distributions = installed.distributions_in(environment.site) if environment else {}
    return distributions[name].version if name in distributions else ""


def _declared_versions(declared: Declared, name: str) -> str:
    if name in declared.unindexed:
        raise GemdocsError(
            f"{name} is not installed, and this project takes it from elsewhere than an index.",
            "Add its repository or its folder as the source.",
        )
    ranges = [each.versions for each in declared.dependencies if each.name == name]
    return next(filter(None, ranges), "")


def _python_folders(project: Path) -> list[Path]:
    """The nearest folder with a manifest, and those just below with an environment of their own."""
    nearest = next(filter(_is_python_project, up_to_boundary(project)), None)
    below = _plain_folders(project)[:MOST_FOLDERS_SEARCHED]
    for folder in list(below):
        below += _plain_folders(folder)
    separate = [folder for folder in below[:MOST_FOLDERS_SEARCHED] if _has_usual_prefix(folder)]
    return ([nearest] if nearest else []) + list(filter(_is_python_project, separate))


def _is_python_project(folder: Path) -> bool:
    return bool(manifests.manifests_in(folder)) or os.path.isfile(folder / "setup.py")


def _has_usual_prefix(folder: Path) -> bool:
    return any(environments.is_prefix(folder / name) for name in environments.USUAL_FOLDERS)


def _plain_folders(folder: Path) -> list[Path]:
    inside = subfolders(folder)
    return [path for path in inside if not path.name.startswith((".", "node_modules"))]


def _environment_of(folder: Path, declared: Declared) -> PythonEnvironment | None:
    """The likeliest one that holds any dependency: an active one may be another project's."""
    names = {dependency.name for dependency in declared.dependencies}
    found = environments.environments_for(folder, declared.boundary, declared.conda_environments)
    for environment in found:
        if names & installed.distributions_in(environment.site).keys():
            return environment
    return found[0] if found else None


def _add_installed(found: Stack, folder: Path, declared: Declared) -> None:
    found.watched += [str(folder / name / "pyvenv.cfg") for name in (".venv", "venv")]
    if environment := _environment_of(folder, declared):
        found.watched.append(str(environment.site))
        _EnvironmentMatcher(found, declared, environment).add_all()
        return
    cause = _NO_ENVIRONMENT.format(folder=folder)
    for dependency in declared.dependencies:
        if dependency.name not in declared.own_names:
            found.missing.append(Missing(ECOSYSTEM, dependency.name, cause))


class _EnvironmentMatcher:
    """Adds one environment's share of the declared dependencies to a stack."""

    def __init__(self, found: Stack, declared: Declared, environment: PythonEnvironment) -> None:
        self._found = found
        self._declared = declared
        self._environment = environment
        self._installed = installed.distributions_in(environment.site)
        self._seen = set(declared.own_names)

    def add_all(self) -> None:
        wanted = self._declared.dependencies + self._built_requirements()
        for dependency in sorted(wanted, key=lambda dependency: dependency.is_optional):
            self._add(dependency)

    def _built_requirements(self) -> list[PythonDependency]:
        """Only running `setup.py` would tell what it asks for, but installing it has done that."""
        folders = self._declared.own_folders
        addresses = [path.as_uri() for path in folders if os.path.isfile(path / "setup.py")]
        needed = []
        for distribution in self._installed.values():
            if addresses and distribution.origin.get("url") in addresses:
                needed += distribution.requirements()
        return needed

    def _add(self, dependency: PythonDependency) -> None:
        if dependency.is_conda and self._add_from_conda(dependency):
            return
        distribution = self._installed.get(dependency.name)
        if dependency.name in self._seen or not (distribution or self._applies(dependency)):
            return
        self._seen.add(dependency.name)
        if not distribution:
            self._miss(dependency.name, self._why_absent(dependency))
        elif distribution.is_editable:
            self._miss(dependency.name, "It is an editable install, whose files lie elsewhere.")
        else:
            self._add_distribution(distribution, dependency)

    def _add_distribution(self, distribution: Distribution, dependency: PythonDependency) -> None:
        package = packages.package_of(distribution, self._installed)
        if not package.version:
            self._miss(package.name, f"{distribution.folder} gives no version. Install it again.")
        elif packages.is_stubs_only(package):
            self._add_described(package)
        elif package.import_names:
            self._keep(package)
        elif any(map(packages.module_of, distribution.recorded())):
            self._miss(package.name, "Its files are gone, or are links. Install it as copies.")
        else:  # a program, or a metapackage that stands for what it requires
            self._keep(package)
            for needed in distribution.requirements(dependency.extras):
                if needed.name in self._installed:
                    self._add(needed)

    def _add_described(self, stubs: Package) -> None:
        described = [packages.neighbour(stubs, name) for name in stubs.import_names]
        if not any(described):
            self._miss(stubs.name, "It holds type stubs for a package that is not installed.")
        for package in filter(None, described):
            self._add(PythonDependency(package.name))

    def _add_from_conda(self, dependency: PythonDependency, is_variant: bool = False) -> bool:
        """Conda has its own names: `pytorch` holds `torch`, and `matplotlib-base` `matplotlib`."""
        record = installed.conda_record(self._environment.prefix, dependency.name)
        if record is None:
            return False
        names = set(_RECORD_FOLDER.findall(str(record.get("files"))))
        for name in sorted(names):
            self._add(PythonDependency(normal_name(name)))
        if not names and not is_variant:
            for needed in re.findall(r"'([\w.-]+)", str(record.get("depends"))):
                if dependency.name in normal_name(needed):
                    self._add_from_conda(replace(dependency, name=normal_name(needed)), True)
        return True

    def _applies(self, dependency: PythonDependency) -> bool:
        values = self._environment.marker_values()
        return not dependency.marker or installed.marker_holds(dependency.marker, values)

    def _why_absent(self, dependency: PythonDependency) -> str:
        prefix = self._environment.prefix
        if dependency.is_optional:
            return f"It is optional, and is not installed in {prefix}."
        return f"It is not installed in {prefix}. Install the project's dependencies."

    def _keep(self, package: Package) -> None:
        rival = next((kept for kept in self._found.packages if kept.name == package.name), None)
        if not rival:
            self._found.packages.append(package)
        elif rival.version != package.version:
            cause = f"{self._environment.prefix} has {package.version}; {rival.version} is used."
            self._miss(package.name, f"{cause} Start in that environment's project to use its own.")

    def _miss(self, name: str, cause: str) -> None:
        self._found.missing.append(Missing(ECOSYSTEM, name, cause))
