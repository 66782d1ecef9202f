"""The values of names, literals and the operations on them."""

import ast
from typing import Any

from gemdocs_hooks.build.formats.python.definitions import (
    Class,
    External,
    Function,
    PythonModule,
    Variable,
    dotted_name,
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
    items_of,
)


def _name(evaluator: Evaluator, node: ast.Name, frame: Frame) -> Any:
    if node.id in frame.variables:
        return frame.variables[node.id]
    module = frame.scope.module
    if node.id == "__name__":
        return module.name
    if node.id == "__package__":
        return module.absolute("", 1)
    return evaluator.of_definition(evaluator.resolver.find(node.id, frame.scope))


def _attribute(evaluator: Evaluator, node: ast.Attribute, frame: Frame) -> Any:
    if dotted_name(node) == "__spec__.parent":
        return frame.scope.module.absolute("", 1)
    holder = evaluator.value(node.value, frame)
    if holder is Mark.NAMESPACE:
        return holder if node.attr == "__dict__" else UNKNOWN
    if isinstance(holder, PythonModule | Class | Function | Variable) and node.attr in (
        "name",
        "__name__",
    ):
        return holder.name
    if isinstance(holder, PythonModule | Class | External):
        return evaluator.of_definition(evaluator.resolver.attribute(holder, node.attr))
    return UNKNOWN


def _subscript(evaluator: Evaluator, node: ast.Subscript, frame: Frame) -> Any:
    if last_name(node.value) == "modules":
        return Mark.NAMESPACE
    table = evaluator.value(node.value, frame)
    key = evaluator.value(node.slice, frame)
    if isinstance(table, list):
        return table[key] if isinstance(key, int) and key < len(table) else UNKNOWN
    is_there = evaluator.has(table, key)
    if is_there is UNKNOWN:
        return Mark.ITEM if key == ANY_NAME else UNKNOWN
    if table is Mark.NAMESPACE and ANY_NAME not in as_text(key):
        return UNKNOWN
    if not is_there:
        raise Raised("")
    return table[key]


def _sequence(evaluator: Evaluator, node: ast.List | ast.Tuple | ast.Set, frame: Frame) -> Any:
    items = []
    for element in node.elts:
        if isinstance(element, ast.Starred):
            items += items_of(evaluator.value(element.value, frame)) or [UNKNOWN]
        else:
            items.append(evaluator.value(element, frame))
    return items


def _table(evaluator: Evaluator, node: ast.Dict, frame: Frame) -> Any:
    table = {}
    for key_node, value_node in zip(node.keys, node.values, strict=True):
        value = evaluator.value(value_node, frame)
        if key_node:
            table[as_text(evaluator.value(key_node, frame))] = value
        else:
            table |= value if isinstance(value, dict) else {GAP: UNKNOWN}
    return table


def _comprehension(evaluator: Evaluator, node: Any, frame: Frame) -> Any:
    """Its conditions are passed over, so it may give too much."""
    frames = [frame]
    for loop in node.generators:
        outer_frames = frames
        frames = []
        for outer in outer_frames:
            for item in items_of(evaluator.value(loop.iter, outer)) or [UNKNOWN]:
                evaluator.step()
                frames.append(outer.copy())
                frames[-1].assign(loop.target, item)
    if not isinstance(node, ast.DictComp):
        return [evaluator.value(node.elt, inner) for inner in frames]
    keys = [as_text(evaluator.value(node.key, inner)) for inner in frames]
    return dict(zip(keys, (evaluator.value(node.value, inner) for inner in frames), strict=True))


def _formatted(evaluator: Evaluator, node: ast.JoinedStr, frame: Frame) -> str:
    parts = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            text = as_text(evaluator.value(part.value, frame))
            parts.append(f"'{text}'" if part.conversion == ord("r") else text)
        else:
            parts.append(as_text(evaluator.value(part, frame)))
    return "".join(parts)


def _operation(evaluator: Evaluator, node: ast.BinOp, frame: Frame) -> Any:
    left = evaluator.value(node.left, frame)
    right = evaluator.value(node.right, frame)
    if isinstance(node.op, ast.Mod) and isinstance(left, str):
        positional = right if isinstance(right, list) else [right]
        return filled(left, positional, right if isinstance(right, dict) else {}, "%")
    if isinstance(node.op, ast.Sub):
        return left if isinstance(left, list) else UNKNOWN  # too much, as for a comprehension
    return _joined(left, right) if isinstance(node.op, ast.Add | ast.BitOr) else UNKNOWN


def _joined(left: Any, right: Any) -> Any:
    if isinstance(left, str) or isinstance(right, str):
        return as_text(left) + as_text(right)
    if isinstance(left, dict) and isinstance(right, dict):
        return left | right
    return left + right if isinstance(left, list) and isinstance(right, list) else UNKNOWN


def _assigned(evaluator: Evaluator, node: ast.NamedExpr, frame: Frame) -> Any:
    frame.assign(node.target, evaluator.value(node.value, frame))
    return frame.variables[node.target.id]


DATA_RULES: ExpressionRules = {
    ast.Constant: lambda evaluator, node, frame: node.value,
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.List: _sequence,
    ast.Tuple: _sequence,
    ast.Set: _sequence,
    ast.Dict: _table,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.GeneratorExp: _comprehension,
    ast.DictComp: _comprehension,
    ast.JoinedStr: _formatted,
    ast.BinOp: _operation,
    ast.NamedExpr: _assigned,
}
