"""Reads a package.json."""

import os
import re
from pathlib import Path

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.build.ecosystems.manifest_values import ManifestTable, table_at
from gemdocs_hooks.core.files import decode, read_bytes

MANIFEST = "package.json"
MODULES = "node_modules"
MAX_MANIFEST_BYTES = 5_000_000
NAME = re.compile(r"(?:@[A-Za-z0-9][\w.-]*/(?=[.-]*\w)[\w.-]+|[A-Za-z0-9][\w.-]*)", re.ASCII)
REQUIRED = ("dependencies", "devDependencies")
OPTIONAL = ("optionalDependencies", "peerDependencies")

_VERSION = re.compile(r"\w[\w.+-]{0,255}", re.ASCII)


def read_small(file: Path) -> bytes:
    """Nothing if it is missing, or is a pipe, a link to another folder or too large to be one."""
    try:
        is_here = file.resolve().parent == file.parent.resolve()
        is_usable = is_here and file.is_file() and os.path.getsize(file) <= MAX_MANIFEST_BYTES
        return read_bytes(file) if is_usable else b""
    except (OSError, RuntimeError):
        return b""


def fields_of(data: bytes) -> ManifestTable:
    """No fields, if it is not a JSON object."""
    try:
        return table_at(json_bytes.loads(decode(data)))
    except ValueError:
        return {}


def fields_in(folder: Path) -> ManifestTable:
    return fields_of(read_small(folder / MANIFEST))


def is_broken(folder: Path) -> bool:
    data = read_small(folder / MANIFEST)
    is_empty_object = "".join(decode(data).split()) == "{}"
    return os.path.lexists(folder / MANIFEST) and not (fields_of(data) or is_empty_object)


def release_of(fields: ManifestTable) -> tuple[str, str]:
    """The package's name and version. One that npm would refuse is ""."""
    name = str(fields.get("name", ""))
    version = str(fields.get("version", ""))
    return name if NAME.fullmatch(name) else "", version if _VERSION.fullmatch(version) else ""


def dependencies(
    fields: ManifestTable, groups: tuple[str, ...] = REQUIRED + OPTIONAL
) -> dict[str, str]:
    """What is asked for, such as `^1.2` or `npm:real@1`, by the name that code imports."""
    found: dict[str, str] = {}
    for group in groups:
        for name, wanted in table_at(fields.get(group)).items():
            if NAME.fullmatch(name):
                found.setdefault(name, str(wanted).strip())
    return found
