"""What an installed package expects in a place: an argument, an option, a prop, a callback."""

from gemdocs_hooks.code.typescript.annotations import commented_shape
from gemdocs_hooks.code.typescript.nodes import ancestors, field, first_part, key_of, parts, text
from gemdocs_hooks.code.typescript.operators import union_of
from gemdocs_hooks.code.typescript.overloads import parameter_shape
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Overload, Shape, loosened
from gemdocs_hooks.code.typescript.source import FUNCTIONS
from gemdocs_hooks.code.typescript.types import awaited_shape, member_shape, result_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

    from gemdocs_hooks.code.typescript.values import Values

_VISITING_METHODS = {"every", "filter", "find", "flatMap", "forEach", "map", "some"}


class Expectations:
    def __init__(self, values: "Values") -> None:
        self.values = values
        self._shapes: dict[int, Shape] = {}

    def at(self, node: "Node | None") -> Shape:
        if node is None:
            return UNKNOWN
        if node.id not in self._shapes:
            self._shapes[node.id] = UNKNOWN
            parent = node.parent
            if parent and parent.type in _PLACES:
                self._shapes[node.id] = _PLACES[parent.type](self, parent, node)
        return self._shapes[node.id]

    def props(self, element: "Node | None") -> Shape:
        """What a JSX element's component takes."""
        name = field(element, "name")
        if name is None or (name.type == "identifier" and text(name)[:1].islower()):
            return UNKNOWN
        component = self.values.shape(name)
        props = _argument_of(component.calls + component.constructors, 0)
        return loosened(props) if component.is_vague else props

    def parameter(self, function: "Node", place: int, count: int) -> Shape:
        """What is passed to a callback that has `count` parameters."""
        expected = self.at(function)
        if not expected.calls:
            return self._passed_by_builtin(function) if place == 0 else UNKNOWN
        overloads = [each for each in expected.calls if _passes(each) >= count]
        # An error handler takes an error and then what a handler takes. A function with no more
        # parameters than the handler is one.
        fewest = min(map(_passes, overloads), default=0)
        overloads = [each for each in overloads if not _takes_error_first(each, fewest)]
        shape = _argument_of(overloads, place)
        return loosened(shape) if expected.is_vague else shape

    def _passed_by_builtin(self, function: "Node") -> Shape:
        """By a promise's `then`, or an array's `map` and its like."""
        arguments = function.parent
        if arguments is None or first_part(arguments) != function:
            return UNKNOWN
        callee = field(arguments.parent, "function")
        method = text(field(callee, "property"))
        owner = self.values.shape(field(callee, "object"))
        if method == "then" and owner.promised:
            return awaited_shape(owner)
        if method in _VISITING_METHODS and not owner.faces and not owner.is_open:
            return _elements(owner)
        return UNKNOWN


def _passes(overload: Overload) -> int:
    return 99 if "rest" in overload.facts else len(overload.facts["parameters"])


def _takes_error_first(overload: Overload, handler_count: int) -> bool:
    return _passes(overload) == handler_count + 1 and parameter_shape(overload, 0).is_vague


def _argument_of(overloads: list[Overload], place: int) -> Shape:
    if not overloads:
        return UNKNOWN
    return union_of([parameter_shape(overload, place) for overload in overloads])


def _elements(array: Shape) -> Shape:
    if array.is_vague or not array.elements:
        return UNKNOWN
    return union_of([element.shape() for element in array.elements])


def _argument(expectations: Expectations, arguments: "Node", argument: "Node") -> Shape:
    call = arguments.parent or arguments
    overloads = expectations.values.meant(call)
    if not overloads:
        return UNKNOWN
    listed = parts(arguments)
    place = listed.index(argument)
    if any(earlier.type == "spread_element" for earlier in listed[:place]):
        return UNKNOWN
    shape = _argument_of(overloads, place)
    return loosened(shape) if expectations.values.callee(call).is_vague else shape


def _option(owner: Shape, key: "Node | None") -> Shape:
    return member_shape(owner, text(key))


def _prop(expectations: Expectations, attribute: "Node", value: "Node") -> Shape:
    return _option(expectations.props(attribute.parent), first_part(attribute))


def _returned(expectations: Expectations, place: "Node", value: "Node") -> Shape:
    around = (node for node in (place, *ancestors(place)) if node.type in FUNCTIONS)
    function = next(around, None)
    annotation = field(function, "return_type")
    if annotation:
        return awaited_shape(expectations.values.annotated(annotation))
    expected = expectations.at(function)
    if not expected.calls:
        return UNKNOWN
    # TypeScript lets a callback return more than is asked for.
    return loosened(awaited_shape(result_shape(expected.calls)))


def _cast(expectations: Expectations, cast: "Node", value: "Node") -> Shape:
    operands = parts(cast)
    if len(operands) == 1:  # `as const`
        return expectations.at(cast)
    shape = expectations.values.annotated(operands[1])
    return shape if cast.type == "satisfies_expression" else loosened(shape)


def _annotated(expectations: Expectations, declaration: "Node", value: "Node") -> Shape:
    if not expectations.values.source.is_compiled and not field(declaration, "type"):
        return commented_shape(expectations.values, declaration.parent)
    return expectations.values.annotated(field(declaration, "type"))


def _exported(expectations: Expectations, statement: "Node", value: "Node") -> Shape:
    return commented_shape(expectations.values, statement)


def _assigned(expectations: Expectations, assignment: "Node", value: "Node") -> Shape:
    target = field(assignment, "left")
    if text(target) == "module.exports":
        return commented_shape(expectations.values, assignment.parent)
    if target is None or target.type != "member_expression":
        return UNKNOWN
    return expectations.values.shape(target)


def _as_its_parent(expectations: Expectations, parent: "Node", value: "Node") -> Shape:
    return expectations.at(parent)


_PLACES: "dict[str, Callable[[Expectations, Node, Node], Shape]]" = {
    "arguments": _argument,
    "array": lambda expectations, array, _: _elements(expectations.at(array)),
    "arrow_function": _returned,
    "as_expression": _cast,
    "assignment_expression": _assigned,
    "export_statement": _exported,
    "jsx_attribute": _prop,
    "jsx_expression": _as_its_parent,
    "object": lambda expectations, whole, method: _option(expectations.at(whole), key_of(method)),
    "pair": lambda expectations, pair, _: _option(expectations.at(pair.parent), key_of(pair)),
    "parenthesized_expression": _as_its_parent,
    "public_field_definition": _annotated,
    "return_statement": _returned,
    "satisfies_expression": _cast,
    "ternary_expression": _as_its_parent,
    "variable_declarator": _annotated,
}
