"""The shape of a type that the checked file writes. Its own types are unknown."""

from gemdocs_hooks.code.typescript.nodes import field, first_part, parts, text
from gemdocs_hooks.code.typescript.operators import union_of
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Shape, joined
from gemdocs_hooks.code.typescript.types import Type, TypedPackage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from gemdocs_hooks.code.typescript.values import Values

_WRAPPERS = {"type_annotation", "parenthesized_type", "readonly_type"}
_NAMES = {"type_identifier", "nested_type_identifier"}
_BUILTINS = {
    "Array": "array",
    "NonNullable": "and",
    "Partial": "and",
    "Promise": "promise",
    "Readonly": "and",
    "ReadonlyArray": "array",
    "Required": "and",
}
_NO_LIBRARY = TypedPackage(lambda name: None)


def annotated_shape(values: "Values", node: "Node | None") -> Shape:
    while node and node.type in _WRAPPERS:
        node = first_part(node)
    if node is None:
        return UNKNOWN
    if node.type in _NAMES:
        return _named(values, node, [])
    if node.type == "generic_type":
        return _named(values, field(node, "name") or node, parts(field(node, "type_arguments")))
    return _compound(values, node)


def commented_shape(values: "Values", statement: "Node | None") -> Shape:
    """By `/** @type {import("package").Name} */`, as configuration files are typed."""
    comment = statement.prev_sibling if statement else None
    if comment is None or comment.type != "comment":
        return UNKNOWN
    written = text(comment).partition("@type {import(")[2].partition("}")[0]
    path, _, name = written.partition(").")
    module = values.imports.module(path.strip("\"'"))
    library, symbol = _member(module.shape if module else UNKNOWN, name)
    return _applied(library, ["ref", symbol], values, []) if symbol else UNKNOWN


def own_function(values: "Values", function: "Node") -> Shape:
    """Only what it returns is known, and only by its annotation."""
    annotation = field(function, "return_type")
    if annotation is None or any(values.source.all("function_signature")):  # it may have overloads
        return UNKNOWN
    facts = {"parameters": [], "rest": None, "result": ["shape", values.annotated(annotation)]}
    return Type(["function", facts], _NO_LIBRARY, {}).shape()


def _compound(values: "Values", node: "Node") -> Shape:
    if node.type == "array_type":
        return _applied(_NO_LIBRARY, ["array"], values, parts(node))
    if node.type == "union_type":
        return union_of([annotated_shape(values, part) for part in parts(node)])
    if node.type == "intersection_type":
        return joined(annotated_shape(values, part) for part in parts(node))
    return Shape() if text(node) in ("null", "undefined") else UNKNOWN


def _named(values: "Values", name: "Node", arguments: "list[Node]") -> Shape:
    written = text(name)
    if written in values.source.own_types:
        return UNKNOWN
    if written in _BUILTINS and len(arguments) == 1 and not values.source.binding(name):
        return _applied(_NO_LIBRARY, [_BUILTINS[written]], values, arguments)
    library, symbol = _declaration(values, name)
    return _applied(library, ["ref", symbol], values, arguments) if symbol else UNKNOWN


def _declaration(values: "Values", name: "Node") -> tuple[TypedPackage, str]:
    if name.type == "nested_type_identifier":
        return _member(values.shape(field(name, "module")), text(field(name, "name")))
    binding = values.source.binding(name)
    clause = binding.parent if binding else None
    if clause is None or not clause.type.startswith("import_"):
        return _NO_LIBRARY, ""
    module = values.imports.module_of(clause)
    if module is None:
        return _NO_LIBRARY, ""
    if clause.type == "import_specifier":
        return _member(module.shape, text(field(clause, "name")))
    if module.assigned:
        return module.dependency, module.assigned
    return _member(module.shape, "default")


def _member(owner: Shape, name: str) -> tuple[TypedPackage, str]:
    for face in owner.faces_with(name):
        return face.context.library, face.members[name]
    return _NO_LIBRARY, ""


def _applied(
    library: TypedPackage, head: list[str], values: "Values", arguments: "list[Node]"
) -> Shape:
    given = [["shape", annotated_shape(values, argument)] for argument in arguments]
    return Type([*head, *given], library, {}).shape()
