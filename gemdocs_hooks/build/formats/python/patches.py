"""What a package attaches to its objects from a distance: attributes, and docs."""

import ast
import re
from dataclasses import dataclass, field

from gemdocs_hooks.build.formats.python.definitions import (
    Module,
    Scope,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.loading import Loader
from gemdocs_hooks.build.formats.python.publicity import is_test

_STORED_NAME = re.compile(r"\.(?<!self\.)([A-Za-z]\w*+)(?: *= |: [^=\n]++= )")
_SET_NAME = re.compile(r"""setattr(?:__)?\(\s*(?:[\w.]+,\s*)?["'](\w+)["']\s*,""")
_KEYED_NAME = re.compile(r"""(?:__dict__|modules)\[[^]\n]*?(\w+)["']\] *=""")
_SET_ANY_NAME = re.compile(r"""setattr\(\s*(?:\w+\.)*(\w+),\s*(?!["']\w+["']\s*,|\s)""")
_HOOKS_IMPORTS = re.compile(
    r"modules(\[.*\] *=[^=]|\.update|\.setdefault)|meta_path|__path__( \+?=|\.[aei])|declare_namesp"
)
_ADDS_DOC = re.compile(r"\n(?:\w+\.)*_*(?:add|set)_?(?:new)?_?doc\w*\(")
_IS_ADDING_DOC = re.compile(r"_*(add|set)_?(new)?_?doc\w*")


@dataclass
class Patches:
    names: set[str] = field(default_factory=set)
    """The attributes that it sets on something other than `self`."""
    targets: set[str] = field(default_factory=set)
    """The last names of what it gives attributes whose names are not spelt out."""
    import_hooks: set[str] = field(default_factory=set)
    """The modules that may make import paths that are not on disk."""
    docs: dict[str, str] = field(default_factory=dict)
    """By a last name, or by a class's and then a member's."""


def find_patches(loader: Loader) -> Patches:
    patches = Patches()
    for module in loader.own.modules.values():
        if module.source_file and not is_test(module.name):
            _scan(loader, module, patches)
    return patches


def _scan(loader: Loader, module: Module, patches: Patches) -> None:
    text = loader.text(module, module.source_file) or ""
    _read_names(text, patches)
    if ("modules" in text or "_path" in text) and _HOOKS_IMPORTS.search(text):
        patches.import_hooks.add(module.name)
    is_documenting = ("doc(" in text or "docstr" in text) and _ADDS_DOC.search(text)
    if (is_documenting or ".__doc__ = " in text) and (scope := loader.source(module)):
        _read_docs(scope, patches.docs)


def _read_names(text: str, patches: Patches) -> None:
    patches.names.update(_STORED_NAME.findall(text))
    if "setattr" in text:
        patches.names.update(_SET_NAME.findall(text))
        patches.targets.update(_SET_ANY_NAME.findall(text))
    if "__dict__[" in text or "modules[" in text:
        patches.names.update(_KEYED_NAME.findall(text))


def _read_docs(scope: Scope, docs: dict[str, str]) -> None:
    for call in scope.unconditional_calls():
        if _IS_ADDING_DOC.fullmatch(last_name(call)) and len(call.args) > 1:
            _add_doc(_named(call.args[-2]), call.args[-1], docs)
    for node in scope.effects:
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__doc__":
            _add_doc(dotted_name(node.targets[0]).removesuffix(".__doc__"), node.value, docs)


def _named(node: ast.expr) -> str:
    return string_in(node) or last_name(node)


def _add_doc(name: str, told: ast.expr, docs: dict[str, str]) -> None:
    if isinstance(told, ast.Tuple) and len(told.elts) == 2:
        name += "." + string_in(told.elts[0])
        told = told.elts[1]
    while isinstance(told, ast.BinOp | ast.Call | ast.Attribute):  # "...".format(x), "..." % x
        told = next(node for node in ast.iter_child_nodes(told) if isinstance(node, ast.expr))
    if doc := string_in(told):
        docs.setdefault(name, doc)
