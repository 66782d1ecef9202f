"""From a module's skeleton to its scope: which names it binds, and to what."""

import ast
from collections.abc import Callable
from typing import Any

from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    BindingScope,
    Class,
    Function,
    Import,
    PythonModule,
    Variable,
    assigned_in,
    docstring_in,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.skeleton import Skeleton

_LONGEST_VALUE = 100
_ACCESSORS = ("setter", "deleter", "getter", "expression", "comparator", "register")


def read_scope(module: PythonModule, file: str, source: str) -> BindingScope:
    skeleton = Skeleton(source)
    scope = BindingScope(module, file)
    _Collector(skeleton, scope).read_body(skeleton.tree.body)
    return scope


def imports_in(node: ast.Import | ast.ImportFrom, scope: BindingScope) -> list[Import]:
    found = []
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(node, ast.ImportFrom):
            module = scope.module.absolute(node.module or "", node.level)
            is_reexport = alias.asname == alias.name
            found.append(Import(name, scope, node.lineno, module, alias.name, is_reexport))
        else:
            found.append(Import(name, scope, node.lineno, alias.name if alias.asname else name, ""))
    return found


class _Collector:
    def __init__(self, skeleton: Skeleton, scope: BindingScope) -> None:
        self._skeleton = skeleton
        self._scope = scope
        self._branch = 0
        self._is_typing_only = False
        self._last_variable: Variable | None = None

    def read_body(self, statements: list[ast.stmt]) -> None:
        self._scope.doc = docstring_in(statements)
        self._read(statements)

    def _read(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if reader := _READERS.get(type(statement).__name__):
                reader(self, statement)

    def _read_branch(self, statements: list[ast.stmt], is_typing_only: bool = False) -> None:
        outer_branch = self._branch
        was_typing_only = self._is_typing_only
        self._branch = statements[0].lineno if statements else 0
        self._is_typing_only = was_typing_only or is_typing_only
        self._read(statements)
        self._branch = outer_branch
        self._is_typing_only = was_typing_only

    def _bind(self, binding: Binding) -> None:
        self._last_variable = None
        binding.branch = self._branch
        self._scope.deleted.discard(binding.name)
        names = self._scope.names
        earlier = names.get(binding.name)
        if not self._is_typing_only:
            self._scope.typing_only.discard(binding.name)
        elif not earlier:
            self._scope.typing_only.add(binding.name)
        if not earlier or self._branch in (0, earlier.branch):
            names[binding.name] = binding
        else:
            binding.rival = earlier.rival
            earlier.rival = binding

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for imported in imports_in(node, self._scope):
            if imported.name == "*":
                self._scope.stars.append(imported)
            else:
                self._bind(imported)

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        text = self._skeleton.text_of(node)
        is_async = isinstance(node, ast.AsyncFunctionDef)
        function = Function(
            node.name, self._scope, node.lineno, text, node.decorator_list, is_async
        )
        earlier = self._scope.names.get(node.name)
        if earlier and function.is_decorated(*_ACCESSORS):
            return
        if isinstance(earlier, Function) and earlier.is_decorated("overload"):
            function.overloads = (*earlier.overloads, earlier)
            earlier.overloads = ()
            del self._scope.names[node.name]
        self._bind(function)

    def _class(self, node: ast.ClassDef) -> None:
        body = BindingScope(self._scope.module, self._scope.file)
        metaclass = next((word.value for word in node.keywords if word.arg == "metaclass"), None)
        bases_code = ", ".join(map(self._skeleton.code, node.bases))
        place = (node.name, self._scope, node.lineno)
        body.owner = Class(*place, node.bases, bases_code, metaclass, node.decorator_list, body)
        _Collector(self._skeleton, body).read_body(node.body)
        self._bind(body.owner)

    def _assignment(self, node: ast.Assign) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Name):
                self._unpack(target, node)
            elif not self._wraps_earlier(target.id, node.value):
                self._bind_variable(target.id, node, node.value)

    def _unpack(self, target: ast.expr, node: ast.Assign) -> None:
        """Only the first of `__getattr__, __dir__ = attach(…)` is worth following."""
        self._bind_unknown(target)
        names = list(map(dotted_name, target.elts)) if isinstance(target, ast.Tuple) else []
        if "__getattr__" in names:
            value = ast.Subscript(node.value, ast.Constant(names.index("__getattr__")))
            self._bind(Variable("__getattr__", self._scope, node.lineno, value))
        else:
            self._scope.effects.append(node)

    def _annotated(self, node: ast.AnnAssign) -> None:
        if isinstance(node.target, ast.Name):
            variable = self._bind_variable(node.target.id, node, node.value)
            variable.annotation = self._skeleton.code(node.annotation)

    def _type_alias(self, node: Any) -> None:
        self._bind_variable(node.name.id, node, node.value).annotation = "TypeAlias"

    def _bind_variable(self, name: str, node: ast.stmt, value: ast.expr | None) -> Variable:
        variable = Variable(name, self._scope, node.lineno, value)
        if value and value.lineno == value.end_lineno:
            code = self._skeleton.code(value)
            variable.value_code = code if len(code) <= _LONGEST_VALUE else ""
        variable.doc = comment_above(self._skeleton.lines, node.lineno - 1)
        self._bind(variable)
        self._last_variable = variable
        return variable

    def _bind_unknown(self, node: ast.expr | ast.stmt) -> None:
        for name in assigned_in(node):
            self._bind(Variable(name, self._scope, node.lineno))

    def _wraps_earlier(self, name: str, value: ast.expr) -> bool:
        """`f = wrap(f)` is a decorator, spelt out."""
        earlier = self._scope.names.get(name)
        if not isinstance(earlier, Function | Class) or not isinstance(value, ast.Call):
            return False
        if name not in map(dotted_name, value.args):
            return False
        earlier.decorators = [value, *earlier.decorators]
        return True

    def _addition(self, node: ast.AugAssign) -> None:
        self._extend(dotted_name(node.target), node.op, node.value)

    def _extend(self, name: str, operator: ast.operator, more: ast.expr) -> bool:
        earlier = self._scope.names.get(name)
        if isinstance(earlier, Variable) and earlier.value:
            earlier.value = ast.BinOp(earlier.value, operator, more)
            earlier.value_code = ""
            return True
        if isinstance(earlier, Import):
            self._bind(Variable(name, self._scope, earlier.line))
        return False

    def _expression(self, node: ast.Expr) -> None:
        if self._last_variable and (doc := string_in(node.value)):
            self._last_variable.doc = doc
        elif isinstance(node.value, ast.Call) and not self._grows_table(node.value):
            self._scope.effects.append(node)
        self._last_variable = None

    def _grows_table(self, call: ast.Call) -> bool:
        name, _, method = dotted_name(call.func).partition(".")
        if len(call.args) != 1 or method not in ("append", "extend"):
            return False
        more = ast.List(call.args, ast.Load()) if method == "append" else call.args[0]
        return self._extend(name, ast.Add(), more)

    def _delete(self, node: ast.Delete) -> None:
        self._scope.deleted.update(map(dotted_name, node.targets))

    def _condition(self, node: ast.If) -> None:
        test = node.test
        if isinstance(test, ast.Compare) and string_in(test.comparators[0]) == "__main__":
            return
        is_negated = isinstance(test, ast.UnaryOp) and last_name(test.operand) == "TYPE_CHECKING"
        self._bind_unknown(test)
        self._read_branch(node.body, last_name(test) == "TYPE_CHECKING")
        self._read_branch(node.orelse, is_negated)
        if is_negated or last_name(test) == "TYPE_CHECKING":
            hidden = node.body if is_negated else node.orelse
            functions = [one for one in hidden if isinstance(one, ast.FunctionDef)]
            self._scope.runtime_only.update(function.name for function in functions)

    def _attempt(self, node: ast.Try) -> None:
        self._read_branch(node.body + node.orelse)
        for handler in node.handlers:
            self._read_branch(handler.body)
        self._read(node.finalbody)

    def _context(self, node: ast.With) -> None:
        for item in node.items:
            self._bind_unknown(item.optional_vars or item.context_expr)
        self._read(node.body)

    def _loop(self, node: ast.For | ast.While | ast.Match) -> None:
        """What it binds exists, but is not known."""
        self._scope.effects.append(node)
        self._bind_unknown(node)
        for inner in ast.walk(node):
            if isinstance(inner, ast.Import | ast.ImportFrom):
                self._import(inner)
            elif isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                self._bind(Variable(inner.name, self._scope, inner.lineno))


def comment_above(lines: list[str], index: int) -> str:
    """The `#:` comment that Sphinx takes for the docstring of the attribute on this line."""
    start = index
    while start and lines[start - 1].lstrip().startswith("#:"):
        start -= 1
    if start == index:
        return lines[index].partition("  #: ")[2]
    return "\n".join(line.lstrip()[2:].removeprefix(" ") for line in lines[start:index])


_READERS: dict[str, Callable[[_Collector, Any], None]] = {
    "Import": _Collector._import,
    "ImportFrom": _Collector._import,
    "FunctionDef": _Collector._function,
    "AsyncFunctionDef": _Collector._function,
    "ClassDef": _Collector._class,
    "Assign": _Collector._assignment,
    "AnnAssign": _Collector._annotated,
    "AugAssign": _Collector._addition,
    "TypeAlias": _Collector._type_alias,
    "Expr": _Collector._expression,
    "Delete": _Collector._delete,
    "If": _Collector._condition,
    "Try": _Collector._attempt,
    "TryStar": _Collector._attempt,
    "With": _Collector._context,
    "For": _Collector._loop,
    "While": _Collector._loop,
    "Match": _Collector._loop,
}
