"""Gathers an entity's facts, which `code/typescript/notation.py` lists."""

from typing import Any

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript import jsdoc
from gemdocs_hooks.build.formats.typescript.linking import Linker
from gemdocs_hooks.build.formats.typescript.members import (
    METHODS,
    Members,
    body_of,
    generics_inside,
    modifiers,
)
from gemdocs_hooks.build.formats.typescript.naming import Naming, Place
from gemdocs_hooks.build.formats.typescript.plain_notes import Notation
from gemdocs_hooks.build.formats.typescript.scopes import CLASSES, NAMESPACES, TYPES, Declaration
from gemdocs_hooks.build.formats.typescript.signatures import function_in
from gemdocs_hooks.build.formats.typescript.type_notes import TypeNotes
from gemdocs_hooks.code.typescript.nodes import first_part, parts

Facts = dict[str, Any]


class FactFinder:
    def __init__(self, linker: Linker, naming: Naming, place: Place) -> None:
        self._linker = linker
        self._naming = naming
        self._place = place
        self._facts: Facts = {}
        self._overloads: list[Facts] = []
        self._values: list[Notation] = []

    def facts(self, members: Members | None) -> Facts:
        for declaration in self._place.entity.declarations:
            if declaration.node.type in TYPES:
                self._add_type(declaration)
            elif declaration.node.type not in NAMESPACES:
                self._add_value(declaration)
        if members:
            self._add_unnamed(members)
        if self._overloads:
            self._values.append(["function", *self._overloads])
        if self._values:
            is_one = len(self._values) == 1
            self._facts["value"] = self._values[0] if is_one else ["and", *self._values]
        return self._facts

    def _notes(self, declaration: Declaration) -> TypeNotes:
        place = self._place
        notes = TypeNotes(
            self._linker,
            self._naming,
            declaration.scope,
            declaration.generics,
            place.prefix,
            place.distance,
        )
        # `Options.retry` is no good name for the members of a `RetryOptions` that others use too.
        notes.is_head = not place.is_member
        return notes

    def _add_unnamed(self, members: Members) -> None:
        self._add_overloads("calls", members.calls)
        self._add_overloads("constructors", members.constructors)
        self._add_overloads("makers", members.makers)
        for index in members.indexes:
            entry = self._notes(index).inside("[]").note(index.node.child_by_field_name("type"))
            self._facts.setdefault("bases", []).append(["record", entry])

    def _add_overloads(self, key: str, declarations: list[Declaration]) -> None:
        for declaration in declarations:
            self._facts.setdefault(key, []).append(self._overload(declaration, declaration.node))

    def _overload(self, declaration: Declaration, function: Node) -> Facts:
        overload = self._notes(declaration).overload(function)
        deprecation = jsdoc.deprecation(declaration)
        if deprecation:
            overload |= {"deprecation": deprecation, "symbol": self._place.name}
        return overload

    def _add_value(self, declaration: Declaration) -> None:
        node = declaration.node
        if node.type == "object_type":
            return
        notes = self._notes(declaration)
        annotation = node.child_by_field_name("type")
        function = None if annotation else function_in(node)
        if function is None:
            self._values.append(notes.note(annotation))
        elif is_accessor(node):
            self._values.append(notes.note(_accessor_type(node)))
        else:
            self._overloads.append(self._overload(declaration, function))

    def _add_type(self, declaration: Declaration) -> None:
        node = declaration.node
        notes = self._notes(declaration)
        notes.generics = generics_inside(declaration)
        if notes.generics and "generics" not in self._facts:
            self._facts["generics"] = notes.type_parameters(node)
        if node.type in CLASSES:
            self._add_class(notes, node)
        elif node.type == "interface_declaration":
            for base in parts(_child_of_type(node, "extends_type_clause")):
                self._facts.setdefault("bases", []).append(notes.note(base))
        elif node.type == "enum_declaration":
            self._facts["alias"] = ["kind", "number", "string"]
        elif body_of(node) is None:
            is_whole = not node.has_error
            self._facts["alias"] = (
                notes.note(node.child_by_field_name("value")) if is_whole else None
            )

    def _add_class(self, notes: TypeNotes, node: Node) -> None:
        value: list[Any] = ["class", self._place.name]
        self._values.append(value)
        clause = _child_of_type(_child_of_type(node, "class_heritage"), "extends_clause")
        name = clause.child_by_field_name("value") if clause else None
        if clause is None or name is None:
            return
        base = notes.entity(name, "value")
        instance = notes.named(name, clause.child_by_field_name("type_arguments"))
        static: Notation = None
        if base and not base.is_global:
            static = ["typeof", notes.name_of(base)]
            if not (base.same or base).is_a(CLASSES):
                instance = ["instance", static]
        value.append(static or ["record", None])
        self._facts.setdefault("bases", []).append(instance)


def is_accessor(node: Node) -> bool:
    return node.type in METHODS and not {b"get", b"set"}.isdisjoint(modifiers(node))


def _accessor_type(node: Node) -> Node | None:
    parameter = first_part(node.child_by_field_name("parameters"))
    if parameter:
        return parameter.child_by_field_name("type")
    return node.child_by_field_name("return_type")


def _child_of_type(node: Node | None, kind: str) -> Node | None:
    for child in node.named_children if node else []:
        if child.type == kind:
            return child
    return None
