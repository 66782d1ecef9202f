"""Which overloads a call may mean. One is ruled out only if an argument cannot fit it."""

from gemdocs_hooks.code.typescript.nodes import (
    FUNCTION_VALUES,
    field,
    first_part,
    key_of,
    parts,
    text,
)
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Overload, Shape
from gemdocs_hooks.code.typescript.types import element_shape, in_overload, result_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_LITERAL_KINDS = {
    "array": "array",
    "false": "boolean",
    "number": "number",
    "regex": "builtin",
    "string": "string",
    "template_string": "string",
    "true": "boolean",
}
# An interface with no more than these takes a string or an array too.
_COMMON_MEMBERS = {"length", "toString", "valueOf"}


def possible_overloads(overloads: list[Overload], arguments: "list[Node]") -> list[Overload]:
    if any(map(_hides_the_count, arguments)):
        return overloads
    return [overload for overload in overloads if _accepts(overload, arguments)]


def takes_so_many(overload: Overload, count: int) -> bool:
    facts = overload.facts
    is_few_enough = "rest" in facts or count <= len(facts["parameters"])
    return is_few_enough and count >= facts.get("required", 0)


def parameter_shape(overload: Overload, place: int) -> Shape:
    if place not in overload.parameters:
        listed = overload.facts.get("parameters", [])
        if place < len(listed):
            shape = in_overload(overload, listed[place])
        elif "rest" in overload.facts:
            shape = element_shape(in_overload(overload, overload.facts["rest"]))
        else:
            shape = UNKNOWN
        overload.parameters[place] = shape
    return overload.parameters[place]


def _hides_the_count(argument: "Node") -> bool:
    """A spread, or a tagged template."""
    if argument.type == "template_string":
        return argument.parent is not None and argument.parent.type != "arguments"
    return argument.type == "spread_element"


def _accepts(overload: Overload, arguments: "list[Node]") -> bool:
    if not takes_so_many(overload, len(arguments)):
        return False
    for place, argument in enumerate(arguments):
        if _is_literal(argument) and not _fits(argument, parameter_shape(overload, place)):
            return False
    return True


def _is_literal(node: "Node") -> bool:
    return node.type in _LITERAL_KINDS or node.type in FUNCTION_VALUES or node.type == "object"


def _fits(literal: "Node", shape: Shape) -> bool:
    if shape.is_open or shape.may_be_empty or _takes_anything(shape):
        return True
    if literal.type == "object":
        return _object_fits(literal, shape)
    if literal.type in FUNCTION_VALUES:
        return _function_fits(literal, shape)
    return _plain_value_fits(literal, shape)


def _plain_value_fits(literal: "Node", shape: Shape) -> bool:
    kind = _LITERAL_KINDS[literal.type]
    if "key" in shape.kinds and kind in ("string", "number"):
        return True
    if kind == "string" and shape.texts and kind not in shape.kinds:
        return literal.type == "template_string" or text(literal) in shape.texts
    return kind in shape.kinds


def _takes_anything(shape: Shape) -> bool:
    """As `{}` does, and `void` as a result."""
    if shape.calls or shape.constructors or shape.kinds or shape.texts:
        return False
    return all(face.members.keys() <= _COMMON_MEMBERS for face in shape.faces)


def _object_fits(literal: "Node", shape: Shape) -> bool:
    if not any(face.members for face in shape.faces):
        return bool(shape.faces) and not shape.calls
    keys = filter(None, map(key_of, parts(literal)))
    return shape.is_extensible or all(shape.faces_with(text(key)) for key in keys)


def _function_fits(function: "Node", shape: Shape) -> bool:
    if not shape.calls:
        return bool(shape.constructors)
    returned = _returned(function)
    if returned is None or returned.type not in ("object", "array"):
        return True
    result = result_shape(shape.calls)
    if returned.type == "object":
        return result.is_open or bool(result.faces) or "array" not in result.kinds
    return _fits(returned, result) or "promise" in result.kinds


def _returned(function: "Node") -> "Node | None":
    """What a function gives, if it is one expression or begins with its `return`."""
    node = field(function, "body")
    if node and node.type == "statement_block":
        statement = first_part(node)
        node = first_part(statement) if statement and statement.type == "return_statement" else None
    while node and node.type == "parenthesized_expression":
        node = first_part(node)
    return node
