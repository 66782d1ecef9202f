"""Which modules are meant for a package's users, and which of their names they offer."""

import re

from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    Class,
    Definition,
    Function,
    Import,
    Module,
    Scope,
    Variable,
)
from gemdocs_hooks.build.formats.python.loading import is_standard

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


class Offers:
    """Tells the names that a module offers from those that it imports for its own use."""

    def __init__(self, module: Module, scope: Scope, listed: list[str]) -> None:
        self._module = module
        self.listed = set(listed)
        self._is_facade = not any(map(_is_public_code, scope.names.values()))
        self._star_sources = {star.module.partition(".")[0] for star in scope.stars}

    def is_clear(self, binding: Binding) -> bool:
        if not isinstance(binding, Import) or binding.name in self.listed or binding.is_reexport:
            return True
        if self.listed or not binding.member or is_standard(binding.module):
            return False
        if binding.module.partition(".")[0] != self._module.name.partition(".")[0]:
            return self._passes_on(binding)
        return self._gathers(binding)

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
        is_own = isinstance(binding, Import) and binding.module in self._module.code.modules
        return is_own and self._module.is_package and not self.listed

    def _passes_on(self, binding: Import) -> bool:
        """For what comes from another top-level name."""
        if binding.is_starred:
            return len(self._star_sources) == 1
        is_own = binding.module in self._module.code.modules
        return self._is_facade or (is_own and self._module.is_package)


def _is_public_code(binding: Binding) -> bool:
    return isinstance(binding, Function | Class) and not binding.name.startswith("_")
