"""The shapes of the checked file's classes, as far as they come from an installed package."""

from gemdocs_hooks.code.typescript.nodes import ancestors, field, first_part, has_word, parts, text
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Face, Overload, Shape, joined
from gemdocs_hooks.code.typescript.source import FUNCTIONS
from gemdocs_hooks.code.typescript.types import result_shape
from gemdocs_hooks.core.symbols import Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from gemdocs_hooks.code.typescript.values import Values


def subclass_shape(values: "Values", declaration: "Node") -> Shape:
    """As a value. Nothing is known of the members that it declares itself, but that it has them."""
    base = _base_of(values, declaration)
    if not base.constructors or not base.faces or base.is_vague:
        return UNKNOWN
    body = field(declaration, "body")
    own = dict.fromkeys(_declared_names(body), "")
    instance = _with_own(result_shape(base.constructors), own)
    shape = _with_own(base, own)
    makers = base.constructors
    if "constructor" in own:
        makers = [Overload({"rest": None}, makers[0].context)]
    result = {"result": ["shape", instance]}
    shape.constructors = [Overload(maker.facts | result, maker.context) for maker in makers]
    return shape


def field_shape(values: "Values", use: "Node", name: str) -> Shape:
    """Of `this.name`."""
    body = _class_body_around(use)
    if body is None:
        return UNKNOWN
    if not values.source.is_compiled:
        return values.shape(values.source.only_value(f"this.{name}", body))
    for member in parts(body):
        if text(field(member, "name")) == name and member.type == "public_field_definition":
            return values.declared(member)
    for parameter in _fields_among_parameters(body):
        if text(field(parameter, "pattern")) == name:
            return values.annotated(field(parameter, "type"))
    return UNKNOWN


def this_shape(values: "Values", this: "Node") -> Shape:
    """In JavaScript, a subclass elsewhere may supply what a method uses."""
    body = _class_body_around(this) if values.source.is_compiled else None
    declaration = body.parent if body else None
    if declaration is None or "static" in text(body):
        return UNKNOWN
    return result_shape(values.pattern_shape(field(declaration, "name")).constructors)


def _base_of(values: "Values", declaration: "Node") -> Shape:
    """Unknown where a decorator, or an interface of the same name, may add to the class."""
    statement = declaration.parent or declaration
    is_decorated = field(declaration, "decorator") or field(statement, "decorator")
    if is_decorated or text(field(declaration, "name")) in values.source.own_types:
        return UNKNOWN
    for part in parts(declaration):
        if part.type == "class_heritage":
            return values.shape(field(first_part(part), "value"))
    return UNKNOWN


def _with_own(inherited: Shape, own: dict[str, str]) -> Shape:
    shape = joined([inherited])
    shape.faces = [face.without(own) for face in inherited.faces]
    if shape.faces:
        shape.faces.append(Face(Symbol("", "type"), own, shape.faces[0].context))
    return shape


def _declared_names(body: "Node | None") -> list[str]:
    names = [text(field(member, "name")) for member in parts(body)]
    return names + [text(field(each, "pattern")) for each in _fields_among_parameters(body)]


def _fields_among_parameters(body: "Node | None") -> "list[Node]":
    for member in parts(body):
        if text(field(member, "name")) == "constructor" and field(member, "body"):
            return list(filter(_is_field_too, parts(field(member, "parameters"))))
    return []


def _is_field_too(parameter: "Node") -> bool:
    return has_word(parameter, "accessibility_modifier") or has_word(parameter, "readonly")


def _class_body_around(use: "Node") -> "Node | None":
    """None inside a function that has a `this` of its own."""
    for around in ancestors(use):
        if around.type == "class_body":
            return around
        parent = around.parent
        has_own_this = around.type in FUNCTIONS and around.type != "arrow_function"
        if has_own_this and (parent is None or parent.type != "class_body"):
            break
    return None
