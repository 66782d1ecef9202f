"""What a package attaches to its objects from a distance: attributes, and docs."""

import ast
import re

from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    Function,
    PythonModule,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.loading import Loader
from gemdocs_hooks.build.formats.python.publicity import is_test
from gemdocs_hooks.code.python.proofs import ANY_HOLDER

_STORED_NAME = re.compile(r"\.(?<!self\.)([A-Za-z]\w*+)(?: *= |: [^=\n]{1,200}= )")
_STORED_ON = re.compile(r"(?<![\w.])(\w+)[\w.]*\.([A-Za-z]\w*+)(?: *= |: [^=\n]{1,200}= )")
_IMPORTED = re.compile(r"import (\([^)]*\)|.*)")
_FETCHES_MODULE = ("import_module(", "__import__(", "sys.modules")
_NAME_OF_MODULE = re.compile(r"(?i)mod|pkg|package|lib|^_*(m|ns)$")
_LOOSE_METHOD = re.compile(r"\ndef (\w+)\(\s*self\b")
_REGISTERED = re.compile(
    r"""register\w*(?:method|accessor|namespace)"""
    r"""(?:\(\s*["'](\w+)["']|.*\n(?:[@ )].*\n)*?def (\w+))"""
)
_SET_ON_CLASS = re.compile(r"\n[ \t]*+(?:[a-z]\w*+\.)*([A-Z][a-z]\w*+\.[a-z]\w*+) = ")
_SET_NAME = re.compile(r"""setattr(?:__)?\(\s*(?:[\w.]+,\s*)?["'](\w+)["']\s*,""")
_KEYED_NAME = re.compile(r"""(?:__dict__|modules)\[[^]\n]*?(\w+)["']\] *=""")
_SET_ANY_NAME = re.compile(r"""setattr\(\s*(?:\w+\.)*(\w+),\s*(?!["']\w+["']\s*,|\s)""")
_HOOKS_IMPORTS = re.compile(
    r"modules(\[[^]]*\] *=[^=]|\.update|\.setdefault)|meta_path|__path__( \+?=|\.[aei])"
    r"|declare_namespace"
)
_MADE_MODULE = re.compile(r"""modules\[f?["']([\w.]+)\.[\w{}]+["']\] *=""")
_ADDS_DOC = re.compile(r"(?m)^(?:\w+\.)*_*(?:add|set)_?(?:new)?_?doc\w*\(")
_ADDS_MEMBER_DOC = re.compile(r"""(?:add|set)_?(?:new)?_?doc\w*\([^()]*["'](\w+)["'], \(""")
_IS_ADDING_DOC = re.compile(r"_*(add|set)_?(new)?_?doc\w*")


class Patches:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._scanned: set[PythonModule] = set()
        self.names: set[str] = set()
        """The attributes that it sets on something other than `self`."""
        self.names_in_modules: set[str] = set()
        """Those of `names` that it may be setting on a module."""
        # A plugin tends to name what it adds after itself, also where it does not spell that out.
        self.plugged_in = {ANY_HOLDER + name for name in loader.own.package.import_names}
        """As `Class.name`, what it registers or sets on a class, which may be a neighbour's."""
        self.targets: set[str] = set()
        """The last names of what it gives attributes whose names are not spelt out."""
        self.import_hooks: set[str] = set()
        """The modules that may make import paths that are not on disk."""
        self.docs: dict[str, tuple[ast.expr, BindingScope]] = {}
        """By `name` or `Class.member`. With `module:` before it, if that module defines it."""
        for module in loader.own.modules.values():
            if module.source_file and not is_test(module.name):
                self._scan(module)

    def reach(self, owner: Class) -> bool:
        """Whether a class is among the `targets`. Of a neighbour, only its module is scanned."""
        if owner.scope.module not in self._scanned:
            self._scan(owner.scope.module)
        return owner.name in self.targets

    def _scan(self, module: PythonModule) -> None:
        self._scanned.add(module)
        text = self._loader.text(module, module.source_file) or ""
        self._read_names(text)
        if ("modules" in text or "_path" in text) and _HOOKS_IMPORTS.search(text):
            self.import_hooks.update([module.name], _MADE_MODULE.findall(text))
        if _may_attach_docs(text) and (scope := self._loader.source(module)):
            self._read_docs(scope)

    def _read_names(self, text: str) -> None:
        stored = set(_STORED_NAME.findall(text))
        anywhere: set[str] = set()
        if "register" in text:
            anywhere.update(map("".join, _REGISTERED.findall(text)))
        self.plugged_in.update(ANY_HOLDER + name for name in anywhere)
        self.plugged_in.update(_SET_ON_CLASS.findall(text) if stored else ())
        if "setattr" in text:
            anywhere.update(_SET_NAME.findall(text))
            self.targets.update(_SET_ANY_NAME.findall(text))
        if "__dict__[" in text or "modules[" in text:
            anywhere.update(_KEYED_NAME.findall(text))
        self.names.update(stored, anywhere, _LOOSE_METHOD.findall(text))
        self.names_in_modules.update(anywhere, stored - _stored_on_objects(text) if stored else ())

    def _read_docs(self, scope: BindingScope) -> None:
        for call in scope.unconditional_calls():
            if _IS_ADDING_DOC.fullmatch(last_name(call)) and len(call.args) > 1:
                self._add_doc(
                    string_in(call.args[-2]) or last_name(call.args[-2]), call.args[-1], scope
                )
            elif len(call.args) > 1 and (owner := _class_documented_by(call, scope)):
                self._add_doc(f"{owner}.{string_in(call.args[0])}", call.args[-1], scope)
        for node in scope.effects:
            if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__doc__":
                name = dotted_name(node.targets[0]).removesuffix(".__doc__")
                self._add_doc(name, node.value, scope)

    def _add_doc(self, name: str, told: ast.expr, scope: BindingScope) -> None:
        if isinstance(told, ast.Tuple) and len(told.elts) == 2:
            name += "." + string_in(told.elts[0])
            told = told.elts[1]
        if isinstance(scope.names.get(name.partition(".")[0]), Class | Function):
            name = f"{scope.module.name}:{name}"
        self.docs.setdefault(name, (told, scope))


def _class_documented_by(call: ast.Call, scope: BindingScope) -> str:
    """For a call of a helper that attaches a doc to a member of one class."""
    helper = scope.names.get(last_name(call))
    found = _ADDS_MEMBER_DOC.search(helper.text.body) if isinstance(helper, Function) else None
    return found[1] if found else ""


def _stored_on_objects(text: str) -> set[str]:
    """The attributes that a file sets only on variables which hold no module."""
    if any(way in text for way in _FETCHES_MODULE):
        return set()
    imported = set(re.findall(r"\w+", " ".join(_IMPORTED.findall(text))))
    on_objects: set[str] = set()
    on_modules: set[str] = set()
    for line in text.split("\n"):
        for start, name in _STORED_ON.findall(line) if "= " in line else ():
            is_module = start in imported or _NAME_OF_MODULE.search(start)
            (on_modules if is_module else on_objects).add(name)
    return on_objects - on_modules


def _may_attach_docs(text: str) -> bool:
    if "doc(" in text or "docstr" in text:
        return bool(_ADDS_DOC.search(text)) or ".__doc__ = " in text
    return ".__doc__ = " in text
