"""Whether a module's names are all known, and which ones it makes as it runs."""

import ast
from functools import cache
from typing import Any

from gemdocs_hooks.build.formats.python.decorators import Decorators
from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    PythonModule,
    Variable,
)
from gemdocs_hooks.build.formats.python.dynamic_names import DynamicNames, trace_getattr
from gemdocs_hooks.build.formats.python.loading import are_stubs_vouched_for
from gemdocs_hooks.build.formats.python.namespace_writes import NamespaceWrites
from gemdocs_hooks.build.formats.python.publicity import loads_its_stub
from gemdocs_hooks.build.formats.python.values import (
    Evaluator,
)


class ModuleFacts:
    def __init__(self, evaluator: Evaluator, decorators: Decorators, patched: set[str]) -> None:
        self._evaluator = evaluator
        self._resolver = evaluator.resolver
        self._decorators = decorators
        self._patched = patched
        self._made: dict[PythonModule, DynamicNames] = {}
        self.dynamic_names = cache(self._dynamic_names)

    def _dynamic_names(self, module: PythonModule) -> DynamicNames:
        """What it has beside its bindings. `is_closed` is for the module as a whole."""
        made = self._made_by_statements(module)
        scope = self._resolver.loader.main_scope(module)
        hook = self._resolver.namespace(scope).bindings.get("__getattr__")
        if not scope or not hook:
            return made
        if loads_its_stub(scope):
            return made if self._resolver.loader.stub(module) else DynamicNames(is_closed=False)
        traced = (
            DynamicNames(is_closed=False) if scope.is_stub else trace_getattr(self._evaluator, hook)
        )
        bound = self._resolver.namespace(scope).bindings.keys() - scope.typing_only
        return DynamicNames(
            made.given | _without(traced.given, bound),
            made.deprecated | _without(traced.deprecated, bound),
            made.removed | _without(traced.removed, bound),
            made.is_closed and traced.is_closed,
        )

    def _made_by_statements(self, module: PythonModule) -> DynamicNames:
        if module not in self._made:
            self._made[module] = DynamicNames(is_closed=False)  # stars may lead back here
            self._made[module] = self._read(module)
        return self._made[module]

    def _read(self, module: PythonModule) -> DynamicNames:
        loader = self._resolver.loader
        scope = loader.main_scope(module)
        if not scope:
            return DynamicNames(is_closed=False)
        namespace = self._resolver.namespace(scope)
        made = DynamicNames(is_closed=namespace.is_complete)
        if module.name.rpartition(".")[2] in self._patched or _may_move(scope):
            made.is_closed = False
        if scope.is_stub and not (scope.names and are_stubs_vouched_for(module)):
            made.is_closed = False
        NamespaceWrites(self._evaluator, self._decorators, scope, made).read()
        for source in namespace.starred:
            self._add_starred(source, made)
        return made

    def _add_starred(self, source: PythonModule, made: DynamicNames) -> None:
        scope = self._resolver.loader.source(source)
        listed = self._evaluator.listed(scope) if scope else None
        theirs = self._made_by_statements(source)
        if listed is None:
            made.given |= theirs.given
            is_lazy = scope is not None and {"__all__", "__getattr__"} <= scope.names.keys()
            made.is_closed = made.is_closed and theirs.is_closed and not is_lazy
        if source.name.rpartition(".")[2].startswith("_") or listed is None:
            made.removed |= theirs.removed


def _may_move(scope: BindingScope) -> bool:
    return "__path__" in scope.names and not has_extended_path(scope)


def has_extended_path(scope: BindingScope) -> bool:
    """Whether other packages may add submodules to it, and nothing else."""
    path = scope.names.get("__path__")
    return isinstance(path, Variable) and bool(path.value and "extend_path" in ast.dump(path.value))


def _without(table: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name not in names}
