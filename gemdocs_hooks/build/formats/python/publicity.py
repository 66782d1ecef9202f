"""Which modules are meant for a package's users, and which of their names they offer."""

import re

from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    BindingScope,
    Class,
    Definition,
    Function,
    Import,
    PythonModule,
    Variable,
    last_name,
)
from gemdocs_hooks.build.formats.python.loading import is_standard
from gemdocs_hooks.build.formats.python.names import Resolver

_TEST = re.compile(
    r"\.(tests|conftest|\w*_tests)(\.|$)|\.(test|testing)\.(\w+\.)*(test_\w+|\w+_test)$"
)
_INCIDENTAL = re.compile(r"(TypeVar|ParamSpec|getLogger)\(")
_NOT_OFFERED = re.compile(
    r"(^|\.)_|\.(vendor(ed)?|extern(als)?|third_?party|examples|benchmarks|setup)(\.|$)"
    r"|\.(locale|migrations)\.(\w+\.formats|\d)"
)


def is_test(module_name: str) -> bool:
    return bool(_TEST.search(module_name))


def is_offered(module_name: str) -> bool:
    """Whether its own path is one that users would import."""
    return not (_NOT_OFFERED.search(module_name) or is_test(module_name))


def is_own_test_harness(module: PythonModule, listed: list[str] | None) -> bool:
    """Helpers for users' tests are one module, or a package that lists what it offers."""
    is_for_tests = module.name.rpartition(".")[2] in ("test", "testing")
    return is_for_tests and module.name.count(".") == 1 and module.is_package and not listed


def loads_its_stub(scope: BindingScope) -> bool:
    """Whether a module's `__getattr__` is made from its stub, whose imports are then its names."""
    hook = scope.names.get("__getattr__")
    return isinstance(hook, Variable) and hook.value is not None and "stub" in last_name(hook.value)


class Offers:
    """Tells the names that a module offers from those that it imports for its own use."""

    def __init__(
        self, resolver: Resolver, scope: BindingScope, others: "dict[PythonModule, Offers]"
    ) -> None:
        """`others` remembers the offers of the modules that stars lead to."""
        self._resolver = resolver
        self._scope = scope
        self._module = scope.module
        self._others = others
        others[scope.module] = self
        self.listed = set(resolver.listed(scope) or ())
        self._is_facade = not scope.is_stub and not any(map(_is_content, scope.names.values()))
        self._star_sources = {star.module.partition(".")[0] for star in scope.stars}

    def is_declared(self, binding: Binding) -> bool:
        """Whether the module says so, by `__all__` or by `import a as a`."""
        return binding.name in self.listed or (isinstance(binding, Import) and binding.is_reexport)

    def is_clear(self, binding: Binding) -> bool:
        if self.is_declared(binding):
            return True
        if not self._is_there(binding.name):
            return False
        return not isinstance(binding, Import) or self._is_clear_import(binding)

    def _is_there(self, name: str) -> bool:
        is_lazy = "__getattr__" in self._scope.names or bool(
            self._scope.effects and self._module.is_package
        )
        return name not in self._scope.deleted and (is_lazy or name not in self._scope.typing_only)

    def _is_clear_import(self, binding: Import) -> bool:
        if self.listed or not binding.member or is_standard(binding.module):
            return False
        if binding.is_starred and not self._is_offered_at_source(binding):
            return False
        if binding.scope.is_stub and not binding.is_starred:
            return False  # a stub says `import a as a` when it means it
        if binding.module.partition(".")[0] != self._module.name.partition(".")[0]:
            return self._passes_on(binding)
        return self._gathers(binding)

    def _is_offered_at_source(self, starred: Import) -> bool:
        """A star also brings all that its source has imported for itself."""
        source = self._module.code.modules.get(starred.module)
        scope = self._resolver.loader.main_scope(source) if source else None
        if not source or not scope:
            return source is not None or self._passes_on(starred)
        offers = self._others.get(source) or Offers(self._resolver, scope, self._others)
        binding = self._resolver.namespace(scope).bindings.get(starred.name)
        if not binding:
            return starred.name in offers.listed
        is_gathered = isinstance(binding, Import) and binding.is_starred and not offers.listed
        return offers._is_offered_at_source(binding) if is_gathered else offers.is_clear(binding)  # type: ignore[arg-type]

    def is_meant(self, name: str, found: Definition) -> bool:
        """Whether something that the module defines is for readers, unlike its logger."""
        is_unlisted = bool(self.listed) and name not in self.listed
        is_incidental = isinstance(found, Variable) and _INCIDENTAL.search(found.value_code)
        if is_unlisted or is_incidental:
            return isinstance(found, Class | Function | Variable) and bool(found.doc)
        return True

    def _gathers(self, binding: Import) -> bool:
        """For what comes from the same top-level name."""
        if not is_offered(binding.module):
            return self._module.is_package or self._is_facade
        return f"{binding.module}.".startswith(f"{self._module.name}.")

    def is_possible(self, binding: Binding) -> bool:
        """Whether it counts if no module offers the same thing clearly."""
        if not isinstance(binding, Import) or binding.scope.is_stub:
            return False
        is_own = binding.module in self._module.code.modules
        return (
            is_own and self._module.is_package and not self.listed and self._is_there(binding.name)
        )

    def _passes_on(self, binding: Import) -> bool:
        """For what comes from another top-level name."""
        if binding.is_starred:
            return len(self._star_sources) == 1
        is_own = binding.module in self._module.code.modules
        return self._is_facade or (is_own and self._module.is_package)


def _is_content(binding: Binding) -> bool:
    is_constant = isinstance(binding, Variable) and not binding.name.startswith("_")
    return is_constant or isinstance(binding, Function | Class)
