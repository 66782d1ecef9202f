"""The named pieces of text that a package keeps for the placeholders in its docstrings."""

import ast
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from gemdocs_hooks.build.formats.python.definitions import BindingScope, Variable, string_in
from gemdocs_hooks.build.formats.python.loading import Loader
from gemdocs_hooks.build.formats.python.publicity import is_offered, is_test


class DocPart(NamedTuple):
    node: ast.expr
    scope: BindingScope
    table: str
    """The variable that holds it, if any."""


class DocParts:
    """Each package fills its templates in its own way, but all name the pieces as keys."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def named(self, placeholder: str, user: BindingScope) -> list[DocPart]:
        """The likeliest. For `params.core.data`, a `data` in `_core_params` goes first."""
        *tables, name = placeholder.split(".")
        steps = set(user.module.name.split("."))

        def likelihood(part: DocPart) -> tuple[int, int]:
            matches = [table for table in tables if table[:3] in part.table]
            return len(matches), len(steps.intersection(part.scope.module.name.split(".")))

        is_own = user.module.code is self._loader.own
        found = self._by_name.get(name, []) if is_own else []
        best = max(map(likelihood, found), default=None)
        return [part for part in found if likelihood(part) == best]

    @cached_property
    def _by_name(self) -> dict[str, list[DocPart]]:
        """From the modules that have been read for their names, and those that are for docs."""
        own = self._loader.own
        for name, module in own.modules.items():
            if is_offered(name) or ("doc" in name.rpartition(".")[2] and not is_test(name)):
                self._loader.source(module)
        parts: dict[str, list[DocPart]] = {}
        for scope in self._loader.scopes_read():
            for name, part in _parts_in(scope) if scope.module.code is own else ():
                parts.setdefault(name, []).append(part)
        return parts


def _parts_in(scope: BindingScope) -> Iterator[tuple[str, DocPart]]:
    tables = [(one.name, one.value) for one in scope.names.values() if isinstance(one, Variable)]
    tables += [("", call) for call in scope.unconditional_calls()]
    for table, value in tables:
        for key, node in _entries(value):
            yield key, DocPart(node, scope, table)


def _entries(table: ast.expr | None) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(table, ast.Call):
        yield from ((word.arg, word.value) for word in table.keywords if word.arg)
    elif isinstance(table, ast.Dict):
        yield from zip(map(string_in, table.keys), table.values, strict=True)
