"""What a file or a namespace declares, imports and exports. Nothing is followed here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript.syntax import (
    GLOBAL_BLOCK,
    ParsedFile,
    field_text,
    text,
    with_comments,
)
from gemdocs_hooks.code.typescript.nodes import first_part, has_word, parts

CLASSES = {"class_declaration", "abstract_class_declaration", "class"}
NAMESPACES = {"internal_module", "module"}
FUNCTIONS = {
    "function_signature",
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
}
TYPES = {*CLASSES, "interface_declaration", "type_alias_declaration", "enum_declaration"}
_NAMES = {"identifier", "nested_identifier", "member_expression"}


class Declaration(NamedTuple):
    node: Node
    comment: Node | None
    scope: "DeclarationScope"
    generics: frozenset[str] = frozenset()
    """The type parameters of the declarations around it."""


@dataclass(eq=False, slots=True)
class Entity:
    """All the declarations that merge under one name, or a module."""

    name: str
    declarations: list[Declaration] = field(default_factory=list)
    bodies: list["DeclarationScope"] = field(default_factory=list)
    """The blocks whose exports are its members."""
    same: "Entity | None" = None
    """What it is a deprecated name for."""
    is_global: bool = False

    def is_a(self, kinds: set[str]) -> bool:
        return any(declaration.node.type in kinds for declaration in self.declarations)


class Link(NamedTuple):
    """A way to an entity: from a module if there is a `path`, else from a name in the scope."""

    scope: "DeclarationScope"
    path: str
    names: tuple[str, ...]
    declaration: Declaration | None = None
    """The export that makes the link, if it has a comment."""


@dataclass(eq=False, slots=True)
class DeclarationScope:
    file: ParsedFile
    parent: "DeclarationScope | None" = None
    owner: Entity | None = None
    declared: dict[str, Entity] = field(default_factory=dict)
    imported: dict[str, Link] = field(default_factory=dict)
    exported: dict[str, Entity | Link] = field(default_factory=dict)
    stars: list[str] = field(default_factory=list)
    assigned: Entity | Link | None = None
    """What `export =` names."""
    blocks: list[tuple[str, Declaration, "DeclarationScope"]] = field(default_factory=list)
    """Each `declare module` with its path, and each `declare global` with ""."""
    side_effects: list[str] = field(default_factory=list)
    is_module: bool = False
    lists_exports: bool = False
    is_open: bool = False

    def declare(self, name: str, node: Node, comment: Node | None) -> Entity:
        if name not in self.declared:
            self.declared[name] = Entity(name)
        entity = self.declared[name]
        entity.declarations.append(Declaration(node, comment, self))
        return entity

    def link(self, node: Node) -> Link:
        """To a name such as `a.b`."""
        return Link(self, "", tuple("".join(text(node).split()).split(".")))


def read_scope(scope: DeclarationScope, body: Node | None) -> DeclarationScope:
    if body is None:
        scope.is_open = True
        return scope
    scope.is_open = body.has_error or scope.file.is_javascript
    for node, comment in with_comments(body, scope.file):
        _read_statement(scope, node, comment)
    if (scope.file.is_ambient or scope.parent) and not scope.lists_exports:
        for name, entity in scope.declared.items():
            if entity is not scope.exported.get("default"):
                scope.exported.setdefault(name, entity)
    return scope


def _read_statement(scope: DeclarationScope, node: Node, comment: Node | None) -> list[Entity]:
    """Gives what the statement declares."""
    kind = node.type
    if kind in TYPES or kind in FUNCTIONS:
        return [scope.declare(field_text(node, "name") or "default", node, comment)]
    read = _STATEMENTS.get(kind)
    return (read(scope, node, comment) or []) if read else []


def _read_wrapper(scope: DeclarationScope, node: Node, comment: Node | None) -> list[Entity]:
    """`declare ...`, or a namespace, which the grammar takes for an expression."""
    inner = first_part(node)
    if inner is None:
        return []
    if inner.type == "statement_block":
        _add_block(scope, "", Declaration(node, comment, scope), inner)
        return []
    if node.type == "expression_statement" and inner.type not in NAMESPACES:
        return []
    return _read_statement(scope, inner, comment)


def _add_block(
    scope: DeclarationScope, path: str, declaration: Declaration, body: Node | None
) -> None:
    block = read_scope(DeclarationScope(scope.file, scope), body)
    scope.blocks.append((path, declaration, block))
    scope.blocks += [inner for inner in block.blocks if not inner[0]]


def _read_variables(scope: DeclarationScope, node: Node, comment: Node | None) -> list[Entity]:
    entities = []
    for variable, own_comment in with_comments(node, scope.file):
        name = variable.child_by_field_name("name")
        if name and name.type == "identifier":
            entities.append(scope.declare(text(name), variable, own_comment or comment))
        else:
            scope.is_open = True
    return entities


def _read_namespace(scope: DeclarationScope, node: Node, comment: Node | None) -> list[Entity]:
    name = node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    if name is None or name.type == "string" or text(name) == GLOBAL_BLOCK:
        path = text(name).removeprefix(GLOBAL_BLOCK)
        _add_block(scope, path, Declaration(node, comment, scope), body)
        return []
    chain: list[Entity] = []
    for step in scope.link(name).names:
        entity = scope.declare(step, node, comment)
        if chain:
            scope.exported[step] = entity
        chain.append(entity)
        scope = DeclarationScope(scope.file, scope, entity)
        entity.bodies.append(scope)
    read_scope(scope, body)
    return chain[:1]


def _read_import(scope: DeclarationScope, node: Node, comment: Node | None) -> None:
    scope.is_module = True
    path = field_text(node, "source")
    clause = first_part(node)
    if clause is None or clause.type == "string":
        scope.side_effects.append(path)
    elif clause.type == "import_require_clause":
        scope.imported[text(first_part(clause))] = Link(scope, field_text(clause, "source"), ())
    else:
        for part in parts(clause):
            _read_import_part(scope, part, path)


def _read_import_part(scope: DeclarationScope, part: Node, path: str) -> None:
    if part.type == "identifier":
        scope.imported[text(part)] = Link(scope, path, ("default",))
    elif part.type == "namespace_import":
        scope.imported[text(first_part(part))] = Link(scope, path, ())
    elif not part.named_child_count:
        scope.side_effects.append(path)
    else:
        for specifier in parts(part):
            name = field_text(specifier, "name")
            scope.imported[field_text(specifier, "alias") or name] = Link(scope, path, (name,))


def _read_import_alias(scope: DeclarationScope, node: Node, comment: Node | None) -> None:
    names = parts(node)
    scope.imported[text(names[0])] = scope.link(names[-1])


def _read_export(scope: DeclarationScope, node: Node, comment: Node | None) -> None:
    scope.is_module = True
    declaration = node.child_by_field_name("declaration")
    if declaration is None:
        _read_export_list(scope, node, comment)
        return
    is_default = has_word(node, "default")
    for entity in _read_statement(scope, declaration, comment):
        scope.exported["default" if is_default else entity.name] = entity
    if declaration.type == "import_alias":
        name = text(first_part(declaration))
        scope.exported[name] = scope.imported[name]


def _read_export_list(scope: DeclarationScope, node: Node, comment: Node | None) -> None:
    inner = first_part(node)
    if inner is None or has_word(node, "namespace"):
        return
    path = field_text(node, "source")
    if inner.type == "export_clause":
        _read_specifiers(scope, inner, path, comment)
    elif inner.type == "namespace_export":
        scope.exported[text(inner.children[-1])] = Link(scope, path, ())
    elif path:
        scope.stars.append(path)
    elif has_word(node, "default"):
        scope.exported["default"] = exported_value(scope, inner, comment, "default")
    else:
        scope.assigned = exported_value(scope, inner, comment, "default")
    scope.lists_exports |= inner.type not in CLASSES


def exported_value(
    scope: DeclarationScope, value: Node, comment: Node | None, name: str
) -> Entity | Link:
    if value.type in _NAMES:
        return scope.link(value)
    return Entity(field_text(value, "name") or name, [Declaration(value, comment, scope)])


def _read_specifiers(
    scope: DeclarationScope, clause: Node, path: str, comment: Node | None
) -> None:
    specifiers = list(with_comments(clause, scope.file))
    for specifier, own_comment in specifiers:
        name = field_text(specifier, "name")
        said = own_comment or (comment if len(specifiers) == 1 else None)
        declaration = Declaration(specifier, said, scope) if said else None
        link = Link(scope, path, (name,), declaration)
        exported_name = field_text(specifier, "alias") or name
        # A type and a value of one name can come from two places. Neither then tells all.
        if scope.exported.setdefault(exported_name, link) is not link:
            scope.exported[exported_name] = Link(scope, "", ("",))


_STATEMENTS: dict[str, Callable[[DeclarationScope, Node, Node | None], list[Entity] | None]] = {
    "ambient_declaration": _read_wrapper,
    "export_statement": _read_export,
    "expression_statement": _read_wrapper,
    "import_alias": _read_import_alias,
    "import_statement": _read_import,
    "internal_module": _read_namespace,
    "lexical_declaration": _read_variables,
    "module": _read_namespace,
    "variable_declaration": _read_variables,
}
