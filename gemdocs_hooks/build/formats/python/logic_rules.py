"""The values of tests, and of the few calls whose meaning is known."""

import ast
from collections.abc import Callable
from textwrap import dedent
from typing import Any

from gemdocs_hooks.build.formats.python.definitions import (
    Class,
    External,
    PythonModule,
    Variable,
    arguments_of,
    last_name,
)
from gemdocs_hooks.build.formats.python.values import (
    ANY_NAME,
    GAP,
    UNKNOWN,
    Evaluator,
    ExpressionRules,
    Frame,
    Mark,
    Raised,
    as_text,
    filled,
    is_whole_string,
    items_of,
)

_NEGATED = (ast.NotIn, ast.NotEq, ast.IsNot)


def truth(value: Any) -> bool | None:
    """None if it is not known."""
    if isinstance(value, Mark | Variable | External) or value == GAP:
        return None
    return bool(value)


def _comparison(evaluator: Evaluator, node: ast.Compare, frame: Frame) -> Any:
    if len(node.ops) > 1:
        return UNKNOWN
    left = evaluator.value(node.left, frame)
    right = evaluator.value(node.comparators[0], frame)
    operator = node.ops[0]
    outcome: Any = UNKNOWN
    if isinstance(operator, ast.In | ast.NotIn):
        outcome = evaluator.has(right, left)
    elif isinstance(operator, ast.Eq | ast.NotEq):
        outcome = (
            evaluator.has([left], right) if right == ANY_NAME else evaluator.has([right], left)
        )
    elif isinstance(operator, ast.Is | ast.IsNot) and right is None and truth(left) is not None:
        outcome = left is None
    if outcome is UNKNOWN:
        return UNKNOWN
    return outcome != isinstance(operator, _NEGATED)


def _negation(evaluator: Evaluator, node: ast.UnaryOp, frame: Frame) -> Any:
    known = truth(evaluator.value(node.operand, frame))
    return UNKNOWN if known is None or not isinstance(node.op, ast.Not) else not known


def _combination(evaluator: Evaluator, node: ast.BoolOp, frame: Frame) -> Any:
    deciding = isinstance(node.op, ast.Or)
    is_certain = True
    for operand in node.values:
        value = evaluator.value(operand, frame)
        if truth(value) is deciding:
            return value if is_certain else deciding
        is_certain = is_certain and truth(value) is not None
    return value if is_certain else UNKNOWN


def _choice(evaluator: Evaluator, node: ast.IfExp, frame: Frame) -> Any:
    known = truth(evaluator.value(node.test, frame))
    if known is None:
        return UNKNOWN
    return evaluator.value(node.body if known else node.orelse, frame)


def _call(evaluator: Evaluator, node: ast.Call, frame: Frame) -> Any:
    name = last_name(node.func)
    if name in _FUNCTIONS:
        arguments = [evaluator.value(argument, frame) for argument in arguments_of(node)]
        return _FUNCTIONS[name](evaluator, arguments, frame)
    if name == "dict" and not node.args:
        return _keywords(evaluator, node, frame)
    if name in ("__getattribute__", "__getattr__") and _passes_to_base(node):
        raise Raised("")  # a base's own `__getattr__` is judged by itself
    if isinstance(node.func, ast.Attribute) and name in _METHODS:
        holder = evaluator.value(node.func.value, frame)
        return _method(evaluator, holder, node, frame)
    return UNKNOWN


def _keywords(evaluator: Evaluator, node: ast.Call, frame: Frame) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for word in node.keywords:
        value = evaluator.value(word.value, frame)
        if word.arg:
            named[word.arg] = value
        else:
            named |= value if isinstance(value, dict) else {GAP: UNKNOWN}
    return named


def _passes_to_base(call: ast.Call) -> bool:
    method = call.func
    is_inherited = isinstance(method, ast.Attribute) and last_name(method.value) in (
        "super",
        "object",
    )
    return is_inherited and bool(call.args) and isinstance(call.args[-1], ast.Name)


def _method(evaluator: Evaluator, holder: Any, node: ast.Call, frame: Frame) -> Any:
    name = last_name(node.func)
    arguments = [evaluator.value(argument, frame) for argument in node.args]
    if isinstance(holder, str):
        return _string_method(holder, name, arguments, _keywords(evaluator, node, frame))
    if name == "get" and arguments:
        return _got(evaluator, holder, [*arguments, None])
    if name == "copy" and isinstance(holder, list | dict):
        return holder
    return _view(holder, name) if isinstance(holder, dict) else UNKNOWN


def _string_method(text: str, name: str, arguments: list[Any], named: dict[str, Any]) -> Any:
    if name == "format":
        return filled(text, arguments, named, "{")
    if name == "startswith" and arguments in (["_"], ["__"]):
        return text.startswith(arguments[0])  # no name with an underscore is ever called missing
    if name == "strip" and not arguments:
        return text.strip()
    is_exact = is_whole_string(text) and ANY_NAME not in text
    return text.split() if name == "split" and is_exact and not arguments else UNKNOWN


def _got(evaluator: Evaluator, table: Any, arguments: list[Any]) -> Any:
    is_there = evaluator.has(table, arguments[0]) if isinstance(table, dict) else UNKNOWN
    if is_there is UNKNOWN:
        return UNKNOWN
    return table[arguments[0]] if is_there else arguments[1]


def _view(table: dict[str, Any], name: str) -> Any:
    if name == "items":
        return [list(item) for item in table.items()]
    if name == "values":
        return list(table.values())
    return list(table) if name == "keys" else UNKNOWN


def _collection(evaluator: Evaluator, arguments: list[Any], frame: Frame) -> Any:
    items = items_of(arguments[0]) if len(arguments) == 1 else None
    return UNKNOWN if items is None else items


def _namespace(evaluator: Evaluator, arguments: list[Any], frame: Frame) -> Any:
    return Mark.NAMESPACE if arguments in ([], [Mark.NAMESPACE]) else UNKNOWN


def _names_in(evaluator: Evaluator, arguments: list[Any], frame: Frame) -> Any:
    """Its public names alone: the others are always left out again."""
    module = arguments[0] if arguments else frame.scope.module
    if not isinstance(module, PythonModule):
        return UNKNOWN
    namespace = evaluator.resolver.namespace(evaluator.resolver.loader.source(module))
    names = [name for name in namespace.bindings if not name.startswith("_")]
    return names if namespace.is_complete else UNKNOWN


def _imported(evaluator: Evaluator, arguments: list[Any], frame: Frame) -> Any:
    if not arguments or not is_whole_string(arguments[0]):
        return UNKNOWN
    code = frame.scope.module.code
    here = code.modules.get(as_text(arguments[-1]), frame.scope.module)
    relative = arguments[0].lstrip(".")
    path = here.absolute(relative, len(arguments[0]) - len(relative))
    if path == f"{evaluator.module_asked}.{ANY_NAME}":
        raise Raised("")  # its submodules are known
    return UNKNOWN if ANY_NAME in path else code.modules.get(path) or External(path, code)


def _attribute_named(evaluator: Evaluator, arguments: list[Any], frame: Frame) -> Any:
    if arguments[1:] == ["__getattr__", None]:
        return None  # a base's own `__getattr__` is judged by itself
    if len(arguments) < 2 or not is_whole_string(arguments[1]) or ANY_NAME in arguments[1]:
        return UNKNOWN
    if not isinstance(arguments[0], PythonModule | Class | External):
        return UNKNOWN
    return evaluator.resolver.attribute(arguments[0], arguments[1]) or UNKNOWN


def _text(evaluator: Evaluator, arguments: list[Any], frame: Frame) -> Any:
    return dedent(arguments[0]) if arguments and isinstance(arguments[0], str) else UNKNOWN


_METHODS = ("format", "get", "copy", "keys", "values", "items", "split", "strip", "startswith")
_FUNCTIONS: dict[str, Callable[[Evaluator, list[Any], Frame], Any]] = {
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "sorted"), _collection),
    **dict.fromkeys(("globals", "locals", "vars"), _namespace),
    **dict.fromkeys(("dedent", "cleandoc"), _text),
    "dir": _names_in,
    "import_module": _imported,
    "getattr": _attribute_named,
}
LOGIC_RULES: ExpressionRules = {
    ast.Compare: _comparison,
    ast.UnaryOp: _negation,
    ast.BoolOp: _combination,
    ast.IfExp: _choice,
    ast.Call: _call,
}
