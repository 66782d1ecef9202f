"""The functions and classes of the packages that a package is built on.

A name that a package once passed on, and no longer does, is usually still there.
"""

import re

from gemdocs_hooks.build.formats.python.definitions import Import, PackageCode
from gemdocs_hooks.build.formats.python.loading import Loader, is_standard
from gemdocs_hooks.build.formats.python.publicity import is_offered

MOST_MODULES = 60
_DEFINED = re.compile(r"\n(?:async def|def|class) ([A-Za-z]\w{3,})")


def neighbours_names(loader: Loader) -> dict[str, str]:
    """Each name with its import path."""
    names: dict[str, str] = {}
    imports = _unconditional_imports(loader)
    for binding in imports:
        if _is_from_neighbour(binding, loader):
            names.setdefault(binding.member, f"{binding.module}.{binding.member}")
    for code in _close_packages(imports, loader):
        for module in sorted(code.modules.values(), key=lambda module: module.name.count(".")):
            if is_offered(module.name):
                for name in _DEFINED.findall(loader.text(module, module.source_file) or ""):
                    names.setdefault(name, f"{module.name}.{name}")
    return names


def _unconditional_imports(loader: Loader) -> list[Import]:
    """What it imports under no condition, it requires. The shortest paths come first."""
    imports = []
    for scope in loader.scopes_read():
        for binding in scope.names.values() if scope.module.code is loader.own else ():
            if isinstance(binding, Import) and not binding.branch:
                imports.append(binding)
    return sorted(imports, key=lambda binding: binding.module.count("."))


def _is_from_neighbour(binding: Import, loader: Loader) -> bool:
    is_own = binding.module.partition(".")[0] in loader.own.modules
    is_public = len(binding.member) > 3 and is_offered(f"{binding.module}.{binding.member}")
    return is_public and not is_own and not is_standard(binding.module)


def _close_packages(imports: list[Import], loader: Loader) -> list[PackageCode]:
    """The small ones, and those that were split off from it, as `kiln_core` from `kiln`."""
    paths = {binding.module.partition(".")[0]: binding.module for binding in imports}
    family = tuple(f"{name}_" for name in loader.own.package.import_names)
    packages = {}
    for path in paths.values():
        module = loader.neighbours_module(path, loader.own, may_open=True)
        if module and module.code is not loader.own:
            is_close = len(module.code.modules) <= MOST_MODULES or path.startswith(family)
            packages[module.code] = is_close
    return [code for code, is_close in packages.items() if is_close]
