"""The functions and classes of the small packages that a package is built on.

A name that a package once passed on, and no longer does, is usually still there.
"""

import re

from gemdocs_hooks.build.formats.python.definitions import Import, Module, PackageCode
from gemdocs_hooks.build.formats.python.loading import Loader
from gemdocs_hooks.build.formats.python.publicity import is_offered

MOST_MODULES = 60
_DEFINED = re.compile(r"\n(?:async def|def|class) ([A-Za-z]\w{3,})")


def neighbours_names(loader: Loader) -> dict[str, str]:
    """Each name with its import path."""
    names: dict[str, str] = {}
    for code in _imported_packages(loader):
        for module in sorted(code.modules.values(), key=lambda module: module.name.count(".")):
            if is_offered(module.name):
                for name in _DEFINED.findall(loader.text(module, module.source_file) or ""):
                    names.setdefault(name, f"{module.name}.{name}")
    return names


def _imported_packages(loader: Loader) -> list[PackageCode]:
    """Those that it imports under no condition, and so requires."""
    paths = {}
    for scope in loader.scopes_read():
        for binding in scope.names.values() if scope.module.code is loader.own else ():
            if isinstance(binding, Import) and not binding.branch:
                paths[binding.module.partition(".")[0]] = binding.module
    modules = [loader.neighbours_module(path, loader.own, may_open=True) for path in paths.values()]
    return list(
        dict.fromkeys(
            module.code for module in modules if _is_small_neighbour(module, loader) and module
        )
    )


def _is_small_neighbour(module: Module | None, loader: Loader) -> bool:
    return (
        module is not None
        and module.code is not loader.own
        and len(module.code.modules) <= MOST_MODULES
    )
