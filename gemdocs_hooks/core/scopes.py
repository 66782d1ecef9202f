"""Which sources count in a folder: the user's, a project's, and its installed dependencies.

Each of these is a scope, with two tables. Its roster lists the sources. Its directory leads from a
term to the few sources that have it, so that a hook opens no others.
"""

import os

from gemdocs_hooks.core import fastjson, keys, paths
from gemdocs_hooks.core.table import Table

USER, PROJECT, STACK = "user", "project ", "stack "
"""A scope's key is one of these and, but for the user's, a folder."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from gemdocs_hooks.core.records import Manifest, Scope, SourceRecord


def trusted_roots(cwd: str, project_files: "Sequence[str]" = ()) -> tuple[str, str]:
    """The folder with a file of sources, and the one with dependencies, where the host trusts them.

    With no `project_files`, dependencies are not looked for.
    """
    project = paths.project_root(cwd)
    stack = _stack_root(cwd, project_files) if project_files else ""
    if not project and not stack:
        return "", ""
    from gemdocs_hooks.core.trust import is_trusted

    here = os.path.realpath(cwd)
    trusted = set(filter(is_trusted, {here, project, stack} - {""}))
    if here not in trusted:
        return "", ""
    return project if project in trusted else "", stack if stack in trusted else ""


def trusted_project(cwd: str) -> str:
    """The root of the project that we are in, if it has sources and the host trusts it."""
    return trusted_roots(cwd)[0]


def _stack_root(cwd: str, project_files: "Sequence[str]") -> str:
    """The nearest folder with a manifest. With none, sub-projects may lie below this folder."""
    start = os.path.realpath(cwd)
    home = os.path.realpath(os.path.expanduser("~"))
    folder = start
    while folder not in (home, os.path.dirname(folder)):
        for name in (*project_files, ".git"):
            if os.access(os.path.join(folder, name), os.F_OK):
                return folder
        folder = os.path.dirname(folder)
    return "" if folder == start else start


def scope_keys(project: str, stack: str) -> list[str]:
    """A project's source takes the place of the user's of that name, so it comes first."""
    found = [PROJECT + project] if project else []
    found.append(USER)
    return [*found, STACK + stack] if stack else found


def keys_in_force(manifest: "Manifest", cwd: str, reads_dependencies: bool) -> list[str]:
    """Also those of the scopes that count here and have not been indexed yet."""
    project_files = manifest["project_files"] if reads_dependencies else []
    return scope_keys(*trusted_roots(cwd, project_files))


class ScopeTables:
    """A scope's roster and directory, each opened when it is first needed."""

    def __init__(self, folder: str, key: str, scope: "Scope") -> None:
        self.key = key
        self.is_stack = key.startswith(STACK)
        self._folder = folder
        self._scope = scope
        self._tables: dict[str, Table] = {}
        self._weights: dict[str, bytes] = {}
        self._summary: dict[str, Any] = {"names": [], "standings": [], "packages": []}

    def weights(self, term: str) -> list[tuple[int, int]]:
        """The numbers of the sources that have a term, each with how telling it is there."""
        stored = self._stored_weights(term)
        split = len(stored) // 3 * 2
        return list(zip(memoryview(stored[:split]).cast("H"), stored[split:], strict=True))

    def has_term(self, term: str) -> bool:
        return bool(self._stored_weights(term))

    def is_subject(self, term: str) -> bool:
        return self.has_term(keys.SUBJECT + term)

    def summary(self) -> "dict[str, Any]":
        """For each source by number: its `names`, `standings` and `packages`."""
        if not self._summary["names"]:
            self._summary = self._from_roster(keys.SUMMARY) or self._summary
        return self._summary

    def record(self, number: int) -> "SourceRecord":
        found: SourceRecord = self._from_roster(f"{keys.SOURCE}{number}")
        return found

    def records(self) -> "list[SourceRecord]":
        return self._from_roster(keys.ALL_SOURCES) or []

    def named(self, name: str) -> list[int]:
        return self._from_roster(keys.SOURCE_NAME + name) or []

    def imported_as(self, import_name: str) -> list[int]:
        return self._from_roster(keys.IMPORT_NAME + import_name) or []

    def watched(self) -> "dict[str, Any]":
        """The `stamps` of its segments, and by name each source's `upkeep`."""
        return self._from_roster(keys.WATCHED) or {"stamps": {}, "upkeep": []}

    def has_file(self, path: str) -> bool:
        return os.path.basename(path) in (self._scope["roster"], self._scope["directory"])

    def close(self) -> None:
        for table in self._tables.values():
            table.close()

    def _stored_weights(self, term: str) -> bytes:
        if term not in self._weights:
            file = self._scope["directory"]
            self._weights[term] = self._table(file).get(term) if file else b""
        return self._weights[term]

    def _from_roster(self, key: str) -> "Any":
        file = self._scope["roster"]
        stored = self._table(file).get(key) if file else b""
        return fastjson.loads(stored.decode()) if stored else None

    def _table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(os.path.join(self._folder, name))
        return self._tables[name]
