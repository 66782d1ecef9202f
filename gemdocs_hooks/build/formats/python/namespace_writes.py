"""The ways in which a module adds names to itself without binding them."""

import ast
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gemdocs_hooks.build.formats.python.decorators import Decorators
from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    BindingScope,
    Class,
    Function,
    Variable,
    arguments_of,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.dynamic_names import DynamicNames
from gemdocs_hooks.build.formats.python.notices import BARE_NOTICE, gathered
from gemdocs_hooks.build.formats.python.parameters import parameters_of
from gemdocs_hooks.build.formats.python.values import (
    UNKNOWN,
    Evaluator,
    Frame,
    Mark,
    is_whole_string,
    items_of,
)

_MOST_ROUNDS = 2000
_OWN_NAMESPACE = r"(?:globals\(\)|modules\[__name__\]|import_module\(__name__\))"
_WRITES_NAMESPACE = re.compile(
    rf"{_OWN_NAMESPACE}(?:\[.*\] *=[^=]|\.(?:update|setdefault|__dict__)|\.\w+ *=[^=]| *$)"
    rf"|(?:setattr|exec)\(.*{_OWN_NAMESPACE}",
    re.MULTILINE,
)
_GLOBAL = re.compile(r"^\s+global ([\w, ]+)", re.MULTILINE)
_WRITES = re.compile(
    r"\] *=[^=]|\.update\(|\.setdefault\(|setattr\(|exec\(|\.__(dict|class|getattr)__ *=[^=]"
)
_REACHED_MODULE = re.compile(
    r"(?m)^ *(?:(\w+)(?::[^=\n]*)? = )?"
    r"(.*(?:modules\[|modules\.get|import_module|f_globals|f_locals|__import__).*)"
)
_LOOKING_UP = ("__getattr__", "__getattribute__")
_READERS = {
    "list",
    "set",
    "tuple",
    "sorted",
    "dict",
    "dir",
    "len",
    "vars",
    "getattr",
    "hasattr",
    "eval",
}


class NamespaceWrites:
    """Notes the names that can be worked out, and otherwise that the module is open."""

    def __init__(
        self, evaluator: Evaluator, decorators: Decorators, scope: BindingScope, made: DynamicNames
    ) -> None:
        self._evaluator = evaluator
        self._decorators = decorators
        self._scope = scope
        self._made = made
        self._rounds = 0
        self._statement_calls = {node.value for node in scope.effects if isinstance(node, ast.Expr)}

    def read(self) -> None:
        bodies = "".join([function.text.body for function in self._functions()])
        self._read_bodies(bodies)
        for binding in self._scope.names.values():
            if isinstance(binding, Variable) and isinstance(
                binding.value, ast.Call | ast.Subscript
            ):
                self._variable(binding, binding.value, bodies)
            elif self._decorates_module(binding):
                self._made.is_closed = False
        for statement in self._scope.effects:
            self._statement(statement, Frame(self._scope))

    def _read_bodies(self, bodies: str) -> None:
        if "global " in bodies:
            names = re.findall(r"\w+", " ".join(_GLOBAL.findall(bodies)))
            self._made.given |= dict.fromkeys(sorted(set(names) - self._scope.names.keys()))
        is_mentioned = "globals()" in bodies or "[__name__]" in bodies or "e(__name__)" in bodies
        if is_mentioned and _WRITES_NAMESPACE.search(bodies):
            self._made.is_closed = False

    def _functions(self) -> list[Function]:
        functions = []
        for binding in self._scope.names.values():
            if isinstance(binding, Class):
                functions += binding.methods()
            elif isinstance(binding, Function) and binding.name not in ("__getattr__", "__dir__"):
                functions.append(binding)
        return functions

    def _decorates_module(self, binding: Binding) -> bool:
        """Whether a class's decorator puts names into the module that holds the class."""
        for node in binding.decorators if isinstance(binding, Class) else ():
            if _writes_to_a_module(self._decorators.source(node, self._scope) or ""):
                return True
        return False

    def _variable(self, variable: Variable, value: ast.expr, bodies: str) -> None:
        if self._is_namespace(value, Frame(self._scope)):
            if re.search(rf"\b{variable.name}\[.*\] *=[^=]|setattr\({variable.name}\b", bodies):
                self._made.is_closed = False
        elif isinstance(value, ast.Call) and variable.name != "__getattr__":
            self._call(value, Frame(self._scope))

    def _statement(self, node: ast.AST, frame: Frame) -> None:
        if isinstance(node, ast.For):
            self._loop(node, frame)
            return
        if isinstance(node, ast.Assign):
            self._assignment(node, frame)
        elif isinstance(node, ast.Call):
            self._call(node, frame)
        for inner in ast.iter_child_nodes(node):
            if not isinstance(inner, ast.Constant | ast.Name | ast.Dict):
                self._statement(inner, frame)

    def _loop(self, node: ast.For, frame: Frame) -> None:
        items = items_of(self._evaluator.constant(node.iter, frame)) or [UNKNOWN]
        self._rounds += len(items)
        for item in items if self._rounds < _MOST_ROUNDS else [UNKNOWN]:
            frame.assign(node.target, item)
            for statement in node.body:
                self._statement(statement, frame)

    def _assignment(self, node: ast.Assign, frame: Frame) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                frame.assign(target, self._evaluator.constant(node.value, frame))
            elif isinstance(target, ast.Subscript) and last_name(target) == "modules":
                self._made.is_closed &= self._is_anothers(string_in(target.slice))
            elif isinstance(target, ast.Subscript) and self._is_namespace(target.value, frame):
                self._add(self._evaluator.constant(target.slice, frame), node.value)
            elif isinstance(target, ast.Attribute) and self._is_namespace(target.value, frame):
                self._set_attribute(target.attr, node.value)

    def _is_anothers(self, path: str) -> bool:
        """Whether it is the path of a module in another package."""
        own = self._scope.module.name.partition(".")[0]
        return path.partition(".")[0] not in ("", own)

    def _set_attribute(self, name: str, value: ast.expr) -> None:
        """A module may take on a class of its own, which hardly ever adds names."""
        found = self._scope.names.get(dotted_name(value)) if name == "__class__" else None
        is_plain = isinstance(found, Class) and list(map(last_name, found.bases)) == ["ModuleType"]
        if not isinstance(found, Class) or not is_plain:
            self._made.is_closed = False
            return
        self._made.given |= dict.fromkeys(found.body.names)
        self._made.is_closed &= found.body.names.keys().isdisjoint(_LOOKING_UP)

    def _add(self, name: Any, value: ast.expr) -> None:
        if not is_whole_string(name):
            self._made.is_closed = False
        elif "Removed" in last_name(value):
            self._made.removed[name] = ""
        elif name not in self._scope.names:
            self._made.given[name] = None

    def _call(self, call: ast.Call, frame: Frame) -> None:
        name = last_name(call)
        if name == "setattr" and len(call.args) == 3 and self._is_namespace(call.args[0], frame):
            self._add(self._evaluator.constant(call.args[1], frame), call.args[2])
        elif self._writes_anything(call, frame):
            self._made.is_closed = False
        elif name not in _READERS and self._is_handed_over(call, frame):
            self._made.is_closed = False
            self._note_deprecated(call, frame)

    def _writes_anything(self, call: ast.Call, frame: Frame) -> bool:
        method = call.func
        if isinstance(method, ast.Attribute) and method.attr in ("update", "setdefault"):
            return self._is_namespace(method.value, frame) or last_name(method.value) == "modules"
        name = dotted_name(method)
        return name == "exec" or name.startswith(("__path__.", "sys.meta_path."))

    def _is_handed_over(self, call: ast.Call, frame: Frame) -> bool:
        """Whether a helper is given the module, or can find it, and may write there."""
        arguments = arguments_of(call)
        if any(self._may_be_namespace(argument, frame) for argument in arguments):
            source = self._decorators.source(call, self._scope)
            return source is None or (bool(_WRITES.search(source)) and self._reads_arguments(call))
        is_named = "__name__" in map(dotted_name, arguments)
        if not is_named and call not in self._statement_calls:
            return False
        source = self._decorators.source(call, self._scope) or ""
        return (is_named or "frame" in source) and _writes_to_a_module(source)

    def _reads_arguments(self, call: ast.Call) -> bool:
        helper = self._scope.names.get(dotted_name(call.func))
        if not isinstance(helper, Function):
            return True
        return any(one.name.strip("*") in helper.text.body for one in parameters_of(helper))

    def _may_be_namespace(self, node: ast.expr, frame: Frame) -> bool:
        is_found = isinstance(node, ast.Call) and re.search("module|globals", last_name(node))
        return bool(is_found) or self._is_namespace(node, frame)

    def _note_deprecated(self, call: ast.Call, frame: Frame) -> None:
        """The names in such a call that the helper's name, or a keyword, calls deprecated."""
        is_all = "deprecat" in last_name(call)
        tables = list(call.args) if is_all else []
        for word in call.keywords:
            if is_all and word.arg == "name" and (name := string_in(word.value)):
                others = replace(frame, variables={name: UNKNOWN})
                self._made.deprecated[name] = gathered(call, name, self._evaluator, others)
            elif "deprecat" in (word.arg or ""):
                tables.append(word.value)
        for table in tables:
            if isinstance(table, ast.Dict):
                notices = map(_notice_for, table.values)
                self._made.deprecated |= zip(map(string_in, table.keys), notices, strict=True)

    def _is_namespace(self, node: ast.expr, frame: Frame) -> bool:
        if not isinstance(node, ast.Call | ast.Name | ast.Subscript | ast.Attribute):
            return False
        if isinstance(node, ast.Name) and node.id not in frame.variables:
            bound = self._scope.names.get(node.id)
            if not isinstance(bound, Variable) or not isinstance(
                bound.value, ast.Call | ast.Subscript
            ):
                return False
        elif isinstance(node, ast.Attribute) and node.attr != "__dict__":
            return False
        return self._evaluator.constant(node, frame) in (Mark.NAMESPACE, self._scope.module)


def _notice_for(value: ast.expr) -> str:
    """A table of deprecated names often gives the path of each one's heir."""
    path = string_in(value)
    is_path = "." in path and path.replace(".", "_").isidentifier()
    # A relative path says where the old name is kept, and not what replaces it.
    return f"Use `{path}` instead." if is_path and path[0] != "." else BARE_NOTICE


@lru_cache(maxsize=64)
def _writes_to_a_module(source: str) -> bool:
    """On the line that fetches the module, or through the variable that then holds it."""
    for reached in _REACHED_MODULE.finditer(source):
        if _WRITES.search(reached[2]):
            return True
        held = reached[1]
        written = rf"setattr\(\s*{held}\b|\b{held}(\[.*\] =|\.\w+ =|\.update\(|\.__dict__[\[.])"
        if held and re.search(written, source):
            return True
    return False
