"""pip's requirements files, and conda's environment files, which may hold one."""

import re
from pathlib import Path

import yaml

from gemdocs_hooks.build.ecosystems.python.constraints import pep_440
from gemdocs_hooks.build.ecosystems.python.declared import Declared, PythonDependency, normal_name

_COMMENT = re.compile(r"(^|\s)#.*")
_INCLUDE = re.compile(r"(?:-r|--requirement[\s=])\s*(.+)")
_EDITABLE = re.compile(r"(?:-e|--editable[\s=])\s*")
_OPTIONS = re.compile(r"\s--[a-z].*")
_NAME_IN_ADDRESS = re.compile(r"[#&]egg=([\w.-]+)|([\w.]+)-\d[^/\\]*\.(?:whl|tar\.gz|zip)\b")
_FOLDER = re.compile(r"(?:file:(?://)?)?((?:[./]|[\w.-]+/)[^\[;]*)")
_CONDA_NAME = re.compile(r"(?:\S*::)?([\w.-]+)")
_PIN_NOTE = re.compile(r"(?m)^\s+# via\b|^\S.*\s# via\s")
_DIRECT_NOTE = re.compile(r"#\s+(?:via\s+)?(?:-r |\S+ \(\S*(?:\.toml|setup\.py|setup\.cfg))")
_CONDA_TOOLS = ("python", "pip")


def read_requirements(declared: Declared, manifest: Path, text: str) -> None:
    text = re.sub(r"\\\r?\n", " ", text)
    if _PIN_NOTE.search(text):
        text = _direct_pins(text)
    for line in text.splitlines():
        _read_line(declared, manifest, _COMMENT.sub("", line).strip())


def read_conda_file(declared: Declared, manifest: Path, text: str) -> None:
    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        raise ValueError("it is not valid YAML") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("dependencies"), list):
        return  # other tools use this file name too
    for key in ("name", "prefix"):
        if isinstance(fields.get(key), str):
            declared.conda_environments.append(fields[key])
    for entry in fields["dependencies"]:
        _read_conda_entry(declared, manifest, entry)


def _read_conda_entry(declared: Declared, manifest: Path, entry: object) -> None:
    if isinstance(entry, dict):
        lines = [line for line in entry.get("pip", ()) if isinstance(line, str)]
        read_requirements(declared, manifest, "\n".join(lines))
    elif isinstance(entry, str):
        name = _CONDA_NAME.match(entry)
        if name and name[1] not in _CONDA_TOOLS:
            # To conda, `numpy=1.26` means any 1.26.
            versions = re.sub(
                r"^=([\d.]*\d)(?:\.\*)?(?:=.*)?$", r"==\1.*", entry[name.end() :].strip()
            )
            dependency = PythonDependency(
                normal_name(name[1]), is_conda=True, versions=pep_440(versions)
            )
            declared.dependencies.append(dependency)


def _direct_pins(text: str) -> str:
    """A compiled file pins everything, and notes under each pin what asked for it."""
    pins = re.split(r"\n(?=[^\s#])", text)
    return "\n".join(pin for pin in pins if _DIRECT_NOTE.search(pin) or "# via" not in pin)


def _read_line(declared: Declared, manifest: Path, line: str) -> None:
    if included := _INCLUDE.fullmatch(line):
        if "://" not in included[1]:
            declared.read(manifest.parent / included[1].strip("\"'"), read_requirements)
        return
    if editable := _EDITABLE.match(line):
        line = line[editable.end() :].strip("\"'")
    if line.startswith("-"):
        return
    line = _OPTIONS.sub("", line)
    if named := _NAME_IN_ADDRESS.search(line):
        declared.require(named[1] or named[2])
        declared.unindexed.add(normal_name(named[1] or named[2]))
    elif folder := _FOLDER.match(line):
        declared.add_folder(manifest.parent / folder[1].strip())
    else:
        declared.require(line)
