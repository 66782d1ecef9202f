"""Writes a declaration's types in the notation of `code/typescript/notation.py`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript.linking import Linker
from gemdocs_hooks.build.formats.typescript.members import generics_inside, mapping_of
from gemdocs_hooks.build.formats.typescript.naming import Naming
from gemdocs_hooks.build.formats.typescript.plain_notes import (
    BUILTINS,
    PRIMITIVES,
    UTILITIES,
    Notation,
    union_note,
)
from gemdocs_hooks.build.formats.typescript.scopes import (
    TYPES,
    Declaration,
    DeclarationScope,
    Entity,
    Link,
)
from gemdocs_hooks.build.formats.typescript.syntax import field_text, text
from gemdocs_hooks.code.typescript.nodes import first_part, parts


@dataclass(slots=True)
class TypeNotes:
    """Where a type is written. The declarations that it mentions get names on the way."""

    linker: Linker
    naming: Naming
    scope: DeclarationScope
    generics: frozenset[str]
    prefix: str
    """What the members of an object type that is written here are named after."""
    distance: int
    is_head: bool = True
    """Whether the type is what `prefix` is, and not only a part of that."""

    def note(self, node: Node | None) -> Notation:
        rule = _RULES.get(node.type) if node else None
        return rule(self, node) if rule and node else None

    def inside(self, suffix: str = "") -> "TypeNotes":
        prefix = self.prefix + suffix
        return TypeNotes(
            self.linker, self.naming, self.scope, self.generics, prefix, self.distance, False
        )

    def type_parameters(self, node: Node) -> list[Any]:
        noted = []
        inside = self.inside("<>")
        for part in parts(node.child_by_field_name("type_parameters")):
            constraint = inside.note(part.child_by_field_name("constraint"))
            default = inside.note(part.child_by_field_name("value"))
            noted.append([field_text(part, "name"), constraint, default])
        return noted

    def overload(self, node: Node) -> dict[str, Any]:
        declaration = Declaration(node, None, self.scope, self.generics)
        notes = self.inside()
        notes.generics = generics_inside(declaration)
        facts = notes._parameters(node)
        result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        facts["result"] = notes.inside("()").note(result)
        if notes.generics is not self.generics:
            facts["generics"] = notes.type_parameters(node)
        return facts

    def entity(self, node: Node, meaning: str) -> Entity | None:
        """What a name such as `a.B` or `import("a").B` stands for."""
        link = self.scope.link(node)
        if link.names[0].startswith("$$$$"):
            link = Link(self.scope, self.scope.file.imported_path(node), link.names[1:])
        return self.linker.follow(link, meaning) if link.path or link.names else None

    def name_of(self, entity: Entity) -> str:
        if self.is_head:
            return self.naming.inner(entity, self.distance, self.prefix).name
        return self.naming.inner(entity, self.distance + 1).name

    def named(self, name: Node, arguments: Node | None = None) -> Notation:
        written = text(name)
        if written in self.generics:
            return ["parameter", written]
        entity = self.entity(name, "type")
        if entity is None or (entity.is_global and "." not in written and _is_top(entity)):
            return self._builtin(written, parts(arguments))
        if not (entity.same or entity).is_a(TYPES):
            return None
        reference = ["ref", self.name_of(entity)]
        return reference + [self.inside().note(part) for part in parts(arguments)]

    def _builtin(self, name: str, arguments: list[Node]) -> Notation:
        if name in BUILTINS:
            return ["kind", "builtin"]
        if name not in UTILITIES:
            return PRIMITIVES.get(name)
        tag, count = UTILITIES[name]
        if len(arguments) < count:
            return None
        notes = self if tag in ("and", "omit", "pick") else self.inside()
        return [tag, *map(notes.note, arguments[:count])]

    def _parameters(self, function: Node) -> dict[str, Any]:
        listed = function.child_by_field_name("parameters")
        if listed is None or self.scope.file.is_javascript:
            return {"rest": None}
        facts: dict[str, Any] = {"parameters": [], "required": 0}
        for parameter in parts(listed):
            self._add_parameter(facts, parameter)
        return facts

    def _add_parameter(self, facts: dict[str, Any], parameter: Node) -> None:
        pattern = parameter.child_by_field_name("pattern") or parameter
        kind = pattern.type
        if kind == "this":
            return
        name = text(pattern) if kind == "identifier" else "options"
        noted = self.inside(f"({name})").note(parameter.child_by_field_name("type"))
        if kind == "rest_pattern":
            _add_rest(facts, noted, text(parameter))
            return
        facts["parameters"].append(noted)
        if parameter.type == "required_parameter" and not parameter.child_by_field_name("value"):
            facts["required"] = len(facts["parameters"])


def _add_rest(facts: dict[str, Any], noted: Notation, written: str) -> None:
    """`...rest: [A, B]` is two parameters."""
    is_plain = written.partition(":")[2].lstrip().startswith("[") and "..." not in written[3:]
    if noted and noted[0] == "array" and noted[1] and is_plain and not written.endswith("[]"):
        facts["parameters"] += noted[1][1:]
        if "?" not in written:
            facts["required"] = len(facts["parameters"])
    else:
        facts["rest"] = noted


def _is_top(entity: Entity) -> bool:
    """A global interface merges with TypeScript's own, which are not read."""
    owner = entity.declarations[0].scope.owner if entity.declarations else None
    return owner is None or not owner.declarations


def _inner(notes: TypeNotes, node: Node) -> Notation:
    return notes.note(first_part(node))


def _generic(notes: TypeNotes, node: Node) -> Notation:
    name = node.child_by_field_name("name")
    return notes.named(name, node.child_by_field_name("type_arguments")) if name else None


def _flattened(node: Node) -> list[Node]:
    """The grammar nests `a | b | c` to the left, as deep as it is long."""
    kind = node.type
    found = []
    stack = [node]
    while stack:
        part = stack.pop()
        if part.type == kind:
            stack += reversed(part.named_children)
        elif not part.is_extra:
            found.append(part)
    return found


def _union(notes: TypeNotes, node: Node) -> Notation:
    return union_note(list(map(notes.note, _flattened(node))))


def _literal(notes: TypeNotes, node: Node) -> Notation:
    inner = first_part(node) or node
    if inner.type == "string":
        return ["texts", text(inner)]
    return PRIMITIVES.get(inner.type, PRIMITIVES["number"])


def _object(notes: TypeNotes, node: Node) -> Notation:
    if mapping := mapping_of(node):
        return _mapped(notes, mapping)
    entity = Entity("", [Declaration(node, None, notes.scope, notes.generics)])
    return ["inline", notes.naming.inner(entity, notes.distance, notes.prefix).name]


def _mapped(notes: TypeNotes, mapping: Node) -> Notation:
    clause = first_part(mapping) or mapping
    if clause.child_by_field_name("alias"):
        return None
    keys = clause.child_by_field_name("type")
    value = first_part(mapping.child_by_field_name("type"))
    operands = parts(value) if value and value.type == "lookup_type" else []
    if len(operands) == 2 and text(operands[1]) == field_text(clause, "name"):
        is_whole = text(keys) == f"keyof {text(operands[0])}"
        source = notes.note(operands[0])
        return source if is_whole else ["pick", source, notes.inside().note(keys)]
    return ["mapped", notes.inside().note(keys), None]


def _conditional(notes: TypeNotes, node: Node) -> Notation:
    inferred = _inferred_names(node.child_by_field_name("right"))
    if inferred:
        return _with_inferred(notes, node, inferred)
    branches = map(node.child_by_field_name, ("consequence", "alternative"))
    return ["conditional", *map(notes.note, branches)]


def _inferred_names(node: Node | None) -> list[str]:
    words = text(node).replace("(", " ").replace("<", " ").replace("[", " ").split("infer ")
    return [word.split(None, 1)[0].strip(",;)]>}") for word in words[1:] if word.strip()]


def _with_inferred(notes: TypeNotes, node: Node, inferred: list[str]) -> Notation:
    """What `infer` names is unknown, and hides any type of the same name."""
    inside = replace(notes, generics=notes.generics.union(inferred))
    consequence = ["unbound", inferred, inside.note(node.child_by_field_name("consequence"))]
    return ["conditional", consequence, notes.note(node.child_by_field_name("alternative"))]


def _type_query(notes: TypeNotes, node: Node) -> Notation:
    name = first_part(node)
    if name is None or name.type not in ("identifier", "member_expression"):
        return None
    entity = notes.entity(name, "value")
    if entity is None or entity.is_global:
        return None
    return ["typeof", notes.name_of(entity)]


def _lookup(notes: TypeNotes, node: Node) -> Notation:
    operands = parts(node)
    return ["index", *map(notes.inside().note, operands)] if len(operands) == 2 else None


def _labelled(notes: TypeNotes, node: Node) -> Notation:
    """An element of a tuple that has a label."""
    noted = notes.note(node.child_by_field_name("type"))
    return ["element", noted] if text(node).startswith("...") else noted


_RULES: dict[str, Callable[[TypeNotes, Node], Notation]] = {
    "array_type": lambda notes, node: ["array", _inner(notes.inside(), node)],
    "conditional_type": _conditional,
    "constraint": _inner,
    "constructor_type": lambda notes, node: ["constructor", notes.overload(node)],
    "default_type": _inner,
    "function_type": lambda notes, node: ["function", notes.overload(node)],
    "generic_type": _generic,
    "index_type_query": lambda notes, node: ["keyof", _inner(notes.inside(), node)],
    "intersection_type": lambda notes, node: ["and", *map(notes.note, _flattened(node))],
    "literal_type": _literal,
    "lookup_type": _lookup,
    "nested_type_identifier": TypeNotes.named,
    "object_type": _object,
    "optional_parameter": _labelled,
    "optional_type": _inner,
    "parenthesized_type": _inner,
    "predefined_type": lambda notes, node: PRIMITIVES.get(text(node)),
    "readonly_type": _inner,
    "required_parameter": _labelled,
    "rest_type": lambda notes, node: ["element", _inner(notes, node)],
    "template_literal_type": lambda notes, node: PRIMITIVES["string"],
    "this_type": lambda notes, node: ["parameter", "this"],
    "tuple_type": lambda notes, node: ["array", ["or", *map(notes.inside().note, parts(node))]],
    "type_annotation": _inner,
    "type_identifier": TypeNotes.named,
    "type_query": _type_query,
    "union_type": _union,
}
