"""What the project around a file changes: its path aliases, and what it adds to packages."""

import os

from gemdocs_hooks.code.file_search import (
    NOT_SOURCE,
    FileSearch,
    is_assigned,
    is_quoted,
    occurrences,
)
from gemdocs_hooks.code.typescript import disk
from gemdocs_hooks.code.typescript.exports import split_import_path
from gemdocs_hooks.code.typescript.source import WrittenFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from gemdocs_hooks.code.misuse import TableFinder

MOST_CONFIGS = 12
_AUGMENTING = ("declare module", "declare global", "declare namespace")


class Project:
    def __init__(self, source: WrittenFile, table_for: "TableFinder", names: list[str]) -> None:
        """`names` are all that it may be asked about."""
        self._search = FileSearch([*names, *_AUGMENTING])
        self._source = source
        self._table_for = table_for
        self._manifest = disk.nearest(source.path, "package.json")
        self._options = list(_compiler_options(source.path))

    def redirects(self, import_path: str) -> bool:
        """Whether a tsconfig.json may make the path mean one of the project's own files."""
        package = split_import_path(import_path)[0]
        for folder, options in self._options:
            base = os.path.join(folder, str(options.get("baseUrl", "")))
            if "baseUrl" in options and _has_module(os.path.join(base, import_path)):
                return True
            for pattern, targets in disk.section(options, "paths").items():
                if _is_mapped(pattern, targets, base, import_path, package):
                    return True
        return False

    def has_other_jsx(self) -> bool:
        """Whether a library other than React decides what props every element takes."""
        sources = {str(options.get("jsxImportSource", "react")) for _, options in self._options}
        is_other = "@jsx" in self._source.code or not sources <= {"react"}
        return is_other or self._table_for("react") is None

    def adds(
        self, name: str, owners: set[str], in_code: "Callable[[bytes, bytes], bool] | None" = None
    ) -> bool | None:
        """Whether one of its files declares the name, or has it where `in_code` holds.

        None if the project is too large to tell.
        """

        def holds(data: bytes) -> bool:
            if in_code and any(in_code(*around) for around in occurrences(data, name)):
                return True
            return _declares(data, name, owners)

        if holds(self._source.code.encode(errors="replace")):
            return True
        suffixes = disk.TYPED + disk.SCRIPTS if in_code else disk.TYPED
        root = os.path.dirname(self._manifest or self._source.path)
        return self._search.any_file([root], suffixes, NOT_SOURCE, holds)


def _declares(data: bytes, name: str, owners: set[str]) -> bool:
    for keyword in _AUGMENTING:
        declared = data.partition(keyword.encode())[2]
        if any(occurrences(declared, name)):
            return True
        if declared and any(_opens(declared, owner) for owner in owners):
            return True
    return False


def _opens(declared: bytes, interface: str) -> bool:
    """Whether it gives an interface a base or an index signature, and so names of any kind."""
    for before, after in occurrences(declared, interface):
        head, _, body = after.partition(b"{")
        if before.endswith(b"interface") and (b"extends" in head or body.lstrip().startswith(b"[")):
            return True
    return False


def is_supplied(before: bytes, after: bytes) -> bool:
    """As in `reply.name = f` and `decorate("name", f)`."""
    return is_assigned(before, after) or is_quoted(before, after)


def is_read_back(before: bytes, after: bytes) -> bool:
    """As in `state.name`: the project keeps data of its own among the options."""
    return before.endswith(b".")


def _compiler_options(path: str) -> "Iterator[tuple[str, dict[str, Any]]]":
    """Of the nearest tsconfig.json and those that it extends or refers to, with their folders."""
    files = [disk.nearest(path, "tsconfig.json"), disk.nearest(path, "jsconfig.json")]
    for number, file in enumerate(files):
        config = disk.read_config(file) if number < MOST_CONFIGS else {}
        folder = os.path.dirname(file)
        if config:
            yield folder, disk.section(config, "compilerOptions")
        for name in _linked_configs(config):
            files.append(os.path.join(folder, name.removesuffix(".json") + ".json"))


def _linked_configs(config: "dict[str, Any]") -> "Iterator[str]":
    for key in ("extends", "references"):
        links = config.get(key)
        for link in links if isinstance(links, list) else [links]:
            name = link.get("path") if isinstance(link, dict) else link
            if isinstance(name, str):
                yield name


def _is_mapped(pattern: str, targets: object, base: str, import_path: str, package: str) -> bool:
    if pattern != "*":
        front, star, _ = pattern.partition("*")
        return pattern in (import_path, package) or (bool(star) and import_path.startswith(front))
    for target in map(str, targets if isinstance(targets, list) else []):
        path = os.path.join(base, target.replace("*", import_path))
        if "node_modules" not in target and _has_module(path):
            return True
    return False


def _has_module(path: str) -> bool:
    for stem in (path, os.path.join(path, "index")):
        if any(os.path.isfile(stem + ending) for ending in (*disk.TYPED, *disk.SCRIPTS, ".d.ts")):
            return True
    return False
