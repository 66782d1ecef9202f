"""What a CommonJS file plainly exports. It may export more, so its scope stays open."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript.scopes import (
    DeclarationScope,
    Entity,
    Link,
    exported_value,
)
from gemdocs_hooks.build.formats.typescript.syntax import field_text, text, with_comments
from gemdocs_hooks.code.typescript.nodes import first_part, parts

_REQUIRE = re.compile(r"""(?:\w+\()?require\(["']([^"']+)["']\)\)?((?:\.\w+)*)""")
_EXPORTS = ("exports", "module.exports")
_BRANCHES = {"if_statement", "else_clause", "statement_block"}
_LONGEST_REQUIRE = 300


def read_commonjs(scope: DeclarationScope) -> None:
    for node, comment in _statements(scope, scope.file.root):
        if node.type == "variable_declarator":
            _read_variable(scope, node, comment)
        elif node.type == "assignment_expression":
            _read_assignment(scope, node, comment)
        elif node.type == "call_expression":
            _read_helper_call(scope, node)


def _statements(scope: DeclarationScope, body: Node) -> Iterator[tuple[Node, Node | None]]:
    for node, comment in with_comments(body, scope.file):
        if node.type in _BRANCHES:
            yield from _statements(scope, node)
        elif node.type in ("expression_statement", "lexical_declaration", "variable_declaration"):
            for part in parts(node):
                yield part, comment


def _required(scope: DeclarationScope, value: Node) -> Link | None:
    if value.end_byte - value.start_byte > _LONGEST_REQUIRE:
        return None
    found = _REQUIRE.fullmatch(text(value))
    return Link(scope, found[1], tuple(found[2].split(".")[1:])) if found else None


def _read_variable(scope: DeclarationScope, node: Node, comment: Node | None) -> None:
    name = node.child_by_field_name("name")
    value = node.child_by_field_name("value")
    if name is None or value is None:
        return
    if value.type == "assignment_expression":
        _read_assignment(scope, value, comment)
        if field_text(value, "left") in _EXPORTS:
            scope.assigned = scope.link(name)
    link = _required(scope, value)
    if link:
        _import(scope, name, link)


def _import(scope: DeclarationScope, name: Node, link: Link) -> None:
    if name.type == "identifier":
        scope.declared.pop(text(name), None)
        scope.imported[text(name)] = link
    else:
        for part in parts(name):
            key = field_text(part, "key") or text(part)
            local = field_text(part, "value") or key
            scope.imported[local] = Link(scope, link.path, (*link.names, key))


def _read_assignment(scope: DeclarationScope, node: Node, comment: Node | None) -> None:
    targets = []
    value: Node | None = node
    while value and value.type == "assignment_expression":
        targets.append(field_text(value, "left"))
        value = value.child_by_field_name("right")
    if value is None:
        return
    for target in targets:
        _assign(scope, target, value, comment)


def _assign(scope: DeclarationScope, target: str, value: Node, comment: Node | None) -> None:
    owner, _, name = target.rpartition(".")
    if target == "module.exports":
        _assign_module(scope, value, comment)
    elif owner in _EXPORTS:
        scope.exported[name] = _entity_or_link(scope, value, comment, name)
    elif entity := scope.declared.get(owner.removesuffix(".prototype")):
        if not entity.bodies:
            entity.bodies.append(DeclarationScope(scope.file, scope, entity, is_open=True))
        entity.bodies[0].exported[name] = _entity_or_link(scope, value, comment, name)


def _assign_module(scope: DeclarationScope, value: Node, comment: Node | None) -> None:
    if value.type != "object":
        if text(value) != "exports":
            scope.assigned = _entity_or_link(scope, value, comment, "default")
        return
    for entry, said in with_comments(value, scope.file):
        name = field_text(entry, "key") or field_text(entry, "name")
        if entry.type == "shorthand_property_identifier":
            scope.exported[text(entry)] = scope.link(entry)
        elif entry.type == "spread_element":
            _add_star(scope, first_part(entry))
        elif name:
            inner = entry.child_by_field_name("value") or entry
            scope.exported[name] = _entity_or_link(scope, inner, said, name)


def _entity_or_link(
    scope: DeclarationScope, value: Node, comment: Node | None, name: str
) -> Entity | Link:
    return _required(scope, value) or exported_value(scope, value, comment, name)


def _add_star(scope: DeclarationScope, value: Node | None) -> None:
    link = _required(scope, value) if value else None
    if link:
        scope.stars.append(link.path)


def _read_helper_call(scope: DeclarationScope, call: Node) -> None:
    """What compilers write for `export { a } from` and `export *`."""
    callee = call.child_by_field_name("function")
    arguments = parts(call.child_by_field_name("arguments"))
    if callee is None or not arguments:
        return
    if text(callee).endswith(("__exportStar", "__export")):
        _add_star(scope, arguments[0])
    elif text(callee) == "Object.defineProperty" and text(arguments[0]) in _EXPORTS:
        _define_export(scope, arguments)


def _define_export(scope: DeclarationScope, arguments: list[Node]) -> None:
    if len(arguments) < 3 or arguments[1].type != "string" or text(arguments[1]) == "__esModule":
        return
    returned = re.search(r"(?:return|=>|value:) ([\w$.]+)", text(arguments[2]))
    names = returned[1].split(".") if returned else [""]
    scope.exported[text(arguments[1])] = Link(scope, "", tuple(names))
