"""Loads tree-sitter in a fraction of the time that importing it takes.

The `__init__` files of tree-sitter and of the grammar import `typing` and `importlib.resources`,
and the compiled binding imports `re` and `enum`: together, twice a bare start of Python. They
serve queries and logging, which a check does not use. So where none of them is loaded yet, as in a
hook, the compiled modules are loaded alone, and the binding gets placeholders for the two.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tree_sitter import Parser

_parsers: "dict[str, Parser]" = {}
_ModuleType = type(sys)


def parser(grammar: str) -> "Parser":
    """`grammar` is "typescript" or "tsx". The second also reads JavaScript."""
    if grammar not in _parsers:
        binding = _binding("tree_sitter")
        language = getattr(_binding("tree_sitter_typescript"), f"language_{grammar}")()
        _parsers[grammar] = binding.Parser(binding.Language(language))
    return _parsers[grammar]


def _binding(package: str) -> "Any":
    name = f"{package}._binding"
    if "enum" in sys.modules or package in sys.modules:
        __import__(name)
        return sys.modules[name]
    placeholders = {
        package: _bare_package(package),
        "re": _module_with("re", compile=None),
        "enum": _module_with("enum", IntEnum=lambda *arguments: _ModuleType("unused")),
    }
    sys.modules.update(placeholders)
    try:
        __import__(name)
        return sys.modules.pop(name)  # so that a later import gets a whole one
    finally:
        for placeholder in placeholders:
            del sys.modules[placeholder]


def _bare_package(name: str) -> "Any":
    for finder in sys.meta_path:
        spec = finder.find_spec(name, None)
        if spec:
            return _module_with(name, __path__=spec.submodule_search_locations)
    raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _module_with(name: str, **attributes: object) -> "Any":
    module = _ModuleType(name)
    vars(module).update(attributes)
    return module
