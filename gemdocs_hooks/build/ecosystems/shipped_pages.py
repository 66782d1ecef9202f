"""Reads the prose that an installed package ships. Each ecosystem says which files that is."""

import re
from collections.abc import Iterable

from gemdocs_hooks.build.ecosystems.base import Package
from gemdocs_hooks.build.formats.source_files import SourceFiles
from gemdocs_hooks.build.origins.base import MAX_PAGE_BYTES, MAX_SOURCE_BYTES

_HOUSEKEEPING = re.compile(
    r"licen[cs]e|(?:^|/)(?:\.|copying|notice|authors|contribut|code.of.conduct|security"
    r"|maintainers|governance|patents|agents|claude|gemini|releasing|todo)[^/]*$",
    re.IGNORECASE,
)


def is_housekeeping(name: str) -> bool:
    """Whether the file is about the project, and not about using the package."""
    return bool(_HOUSEKEEPING.search(name))


def files_of_package(package: Package) -> SourceFiles:
    """With no word of the files that cannot be read."""
    return SourceFiles(package, lambda name, cause: None)


def read_shipped(package: Package, names: Iterable[str]) -> dict[str, bytes]:
    """Those that can be read, within the limits of a source."""
    files = files_of_package(package)
    found = {}
    room = MAX_SOURCE_BYTES
    for name in names:
        data = files.read(name)
        if data and len(data) <= min(MAX_PAGE_BYTES, room):
            found[name] = data
            room -= len(data)
    return found
