"""Finds and reads the manifests of a project, and of its workspace's members."""

import configparser
import os
import tomllib
from pathlib import Path

from gemdocs_hooks.build.ecosystems.manifest_values import ManifestTable, table_at, value_at
from gemdocs_hooks.build.ecosystems.python.constraints import pep_440
from gemdocs_hooks.build.ecosystems.python.declared import Declared, PythonDependency, normal_name
from gemdocs_hooks.build.ecosystems.python.requirement_files import (
    read_conda_file,
    read_requirements,
)

_REQUIREMENTS_FILES = (
    "*[Rr]equirements*.txt",
    "*[Rr]equirements*.in",
    "requirements/*.txt",
    "requirements/*.in",
)


def read_project(folder: Path, boundary: Path) -> Declared:
    declared = Declared(boundary)
    declared.add_folder(folder)
    for member in declared.own_folders:
        for manifest in manifests_in(member):
            declared.read(manifest, _READERS.get(manifest.name, read_requirements))
    return declared


def manifests_in(folder: Path) -> list[Path]:
    found = [folder / name for name in _READERS if os.path.isfile(folder / name)]
    for pattern in _REQUIREMENTS_FILES:
        found += sorted(folder.glob(pattern))
    # What is compiled from an `.in` file adds only indirect dependencies.
    return [path for path in found if path.suffix != ".txt" or path.with_suffix(".in") not in found]


def _read_pyproject(declared: Declared, manifest: Path, text: str) -> None:
    fields = tomllib.loads(text)
    for name in (value_at(fields, "project", "name"), value_at(fields, "tool", "poetry", "name")):
        if isinstance(name, str):
            declared.own_names.add(normal_name(name))
    _require_all(declared, value_at(fields, "project", "dependencies"), is_optional=False)
    _require_all(declared, value_at(fields, "tool", "uv", "dev-dependencies"), is_optional=True)
    for key in ("project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"):
        for group in table_at(fields, *key.split(".")).values():
            _require_all(declared, group, is_optional=True)
    _read_poetry(declared, manifest.parent, table_at(fields, "tool", "poetry"))
    _read_uv_workspace(declared, manifest.parent, table_at(fields, "tool", "uv"))
    for name in _strings(value_at(fields, "tool", "setuptools", "dynamic", "dependencies", "file")):
        declared.read(manifest.parent / name, read_requirements)


def _read_poetry(declared: Declared, folder: Path, poetry: ManifestTable) -> None:
    _require_named(declared, folder, table_at(poetry, "dependencies"), is_optional=False)
    _require_named(declared, folder, table_at(poetry, "dev-dependencies"), is_optional=True)
    for group in table_at(poetry, "group").values():
        _require_named(declared, folder, table_at(group, "dependencies"), is_optional=True)


def _read_uv_workspace(declared: Declared, folder: Path, uv: ManifestTable) -> None:
    excluded = _folders_matching(folder, value_at(uv, "workspace", "exclude"))
    for member in _folders_matching(folder, value_at(uv, "workspace", "members")):
        if member not in excluded:
            declared.add_folder(member)
    for name, source in table_at(uv, "sources").items():
        _note_unindexed(declared, name, source)
        for path in _strings(value_at(source, "path")):
            declared.add_folder(folder / path)


def _read_pipfile(declared: Declared, manifest: Path, text: str) -> None:
    fields = tomllib.loads(text)
    _require_named(declared, manifest.parent, table_at(fields, "packages"), is_optional=False)
    _require_named(declared, manifest.parent, table_at(fields, "dev-packages"), is_optional=True)


def _read_setup_cfg(declared: Declared, manifest: Path, text: str) -> None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        raise ValueError("it is not a valid INI file") from None
    read_requirements(declared, manifest, parser.get("options", "install_requires", fallback=""))


def _require_all(declared: Declared, requirements: object, is_optional: bool) -> None:
    for text in _strings(requirements):
        declared.require(text, is_optional)


def _require_named(
    declared: Declared, folder: Path, table: ManifestTable, is_optional: bool
) -> None:
    """Poetry's and Pipenv's form: each name with a version, or with a table of details."""
    for name, details in table.items():
        if name == "python":
            continue
        for path in _strings(value_at(details, "path")):
            declared.add_folder(folder / path)
        extras = frozenset(_strings(value_at(details, "extras")))
        marker = " and ".join(_strings(value_at(details, "markers")))
        may_be_absent = is_optional or value_at(details, "optional") is True
        versions = pep_440("".join(_strings(value_at(details, "version") or details)))
        dependency = PythonDependency(
            normal_name(name), extras, marker, may_be_absent, versions=versions
        )
        declared.dependencies.append(dependency)
        _note_unindexed(declared, name, details)


def _note_unindexed(declared: Declared, name: str, details: object) -> None:
    if any(value_at(details, key) for key in ("git", "path", "url", "file", "workspace")):
        declared.unindexed.add(normal_name(name))


def _folders_matching(folder: Path, patterns: object) -> list[Path]:
    found: list[Path] = []
    for pattern in _strings(patterns):
        path = Path(pattern)
        if path.parts and not path.anchor and ".." not in path.parts:
            found += sorted(folder.glob(pattern))
    return found


def _strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, str)]


_READERS = {
    "pyproject.toml": _read_pyproject,
    "environment.yml": read_conda_file,
    "environment.yaml": read_conda_file,
    "Pipfile": _read_pipfile,
    "setup.cfg": _read_setup_cfg,
}
