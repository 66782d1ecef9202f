"""The members in the body of a class, an interface, an object type or an enum."""

from dataclasses import dataclass, field

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript.scopes import CLASSES, Declaration, Entity
from gemdocs_hooks.build.formats.typescript.syntax import field_text, text, with_comments
from gemdocs_hooks.code.typescript.nodes import first_part, parts

METHODS = {"method_signature", "abstract_method_signature", "method_definition"}
_NAMED = {*METHODS, "property_signature", "public_field_definition", "enum_assignment", "pair"}
_WITH_BODY = {*CLASSES, "interface_declaration", "enum_declaration"}


@dataclass(slots=True)
class Members:
    instance: dict[str, Entity] = field(default_factory=dict)
    static: dict[str, Entity] = field(default_factory=dict)
    private: list[str] = field(default_factory=list)
    calls: list[Declaration] = field(default_factory=list)
    constructors: list[Declaration] = field(default_factory=list)
    makers: list[Declaration] = field(default_factory=list)
    """A class's own constructor."""
    indexes: list[Declaration] = field(default_factory=list)
    is_open: bool = False


def read_members(entity: Entity) -> Members:
    members = Members()
    for declaration in entity.declarations:
        body = body_of(declaration.node)
        if body is None:
            continue
        members.is_open |= declaration.node.has_error or declaration.scope.file.is_javascript
        generics = generics_inside(declaration)
        for node, comment in with_comments(body, declaration.scope.file):
            _add(members, Declaration(node, comment, declaration.scope, generics), body.type)
    return members


def body_of(node: Node) -> Node | None:
    kind = node.type
    if kind in _WITH_BODY:
        return node.child_by_field_name("body")
    if kind in ("object_type", "object"):
        return node
    if kind in ("type_alias_declaration", "variable_declarator"):
        value = node.child_by_field_name("value")
        if value and value.type in ("object_type", "object", "class") and not mapping_of(value):
            return body_of(value)
    return None


def mapping_of(object_type: Node) -> Node | None:
    """The `[K in keyof T]: V` of a mapped type."""
    first = first_part(object_type)
    if first is None or first.type != "index_signature":
        return None
    clause = first_part(first)
    return first if clause and clause.type == "mapped_type_clause" else None


def generics_inside(declaration: Declaration) -> frozenset[str]:
    own = declaration.node.child_by_field_name("type_parameters")
    if own is None:
        return declaration.generics
    return declaration.generics.union(field_text(part, "name") for part in parts(own))


def modifiers(node: Node) -> list[bytes]:
    """The words before a member's name, such as `static` and `get`."""
    name = node.child_by_field_name("name")
    length = name.start_byte - node.start_byte if name else 0
    return (node.text or b"")[:length].split() if length else []


def _add(members: Members, declaration: Declaration, body_kind: str) -> None:
    node = declaration.node
    kind = node.type
    if kind in _NAMED:
        name = node.child_by_field_name("name") or node.child_by_field_name("key")
        _add_named(members, declaration, _unbracketed(name or node), body_kind)
    elif body_kind in ("enum_body", "object"):
        _add_named(members, declaration, node, body_kind)
    elif kind == "call_signature":
        members.calls.append(declaration)
    elif kind == "construct_signature":
        members.constructors.append(declaration)
    elif kind == "index_signature":
        members.indexes.append(declaration)
        members.is_open = True


def _unbracketed(name: Node) -> Node:
    """`["a-b"]` is the name `a-b`."""
    inner = first_part(name) if name.type == "computed_property_name" else None
    return inner if inner and inner.type == "string" else name


def _add_named(members: Members, declaration: Declaration, name: Node, body_kind: str) -> None:
    key = text(name)
    if name.type in ("computed_property_name", "private_property_identifier", "spread_element"):
        members.is_open |= _may_be_any_name(key)
        return
    is_static = body_kind in ("enum_body", "object")
    if body_kind == "class_body":
        words = modifiers(declaration.node)
        is_static = b"static" in words
        if key == "constructor":
            members.makers.append(declaration)
            members.is_open |= not declaration.scope.file.is_ambient
            return
        # A protected member with a doc is there to be overridden, as a component's callbacks are.
        if b"private" in words or (b"protected" in words and declaration.comment is None):
            members.private.append(key)
            return
    side = members.static if is_static else members.instance
    if key not in side:
        side[key] = Entity(key)
    side[key].declarations.append(declaration)


def _may_be_any_name(key: str) -> bool:
    """`[Colour.Red]` can be a string. Other names in brackets are nearly always symbols."""
    return key.partition(".")[2][:1].isupper() or key.startswith("...")
