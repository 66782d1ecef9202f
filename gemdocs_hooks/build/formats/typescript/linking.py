"""Follows names through scopes, imports and re-exports to what they stand for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gemdocs_hooks.build.formats.typescript import jsdoc
from gemdocs_hooks.build.formats.typescript.members import Members, read_members
from gemdocs_hooks.build.formats.typescript.program import Program, merge
from gemdocs_hooks.build.formats.typescript.scopes import (
    NAMESPACES,
    TYPES,
    DeclarationScope,
    Entity,
    Link,
)
from gemdocs_hooks.build.formats.typescript.syntax import field_text
from gemdocs_hooks.code.typescript.exports import NODE_TYPES, split_import_path
from gemdocs_hooks.code.typescript.nodes import first_part

MOST_LINKS = 60
_TYPES_ONLY = {"interface_declaration", "type_alias_declaration"}
# A bundler builds a namespace out of `const ns_name: typeof name` and `type ns_Name = Name`.
_BUNDLED_COPY = re.compile(r"(?:typeof )?([\w$]+)(?:<[\w$, ]*>)?")


class Exports(NamedTuple):
    names: dict[str, Entity | Link]
    is_open: bool


class Linker:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._exports: dict[Entity, tuple[int, Exports]] = {}
        self._members: dict[Entity, Members] = {}
        self._deprecated_names: dict[Link, Entity] = {}
        self._depth = 0
        self._augmentations_seen = 0
        self.merged_at_home: set[DeclarationScope] = set()
        """The augmentations of a package by itself, which change no other package's symbols."""

    def members(self, entity: Entity) -> Members:
        if entity not in self._members:
            self._members[entity] = read_members(entity)
        return self._members[entity]

    def exports(self, entity: Entity) -> Exports:
        """What a module or a namespace offers, with what it takes by `export *`."""
        body_count, exports = self._exports.get(entity, (-1, Exports({}, True)))
        if body_count != len(entity.bodies):
            self._exports[entity] = (len(entity.bodies), exports)  # what a cycle finds
            exports = self._gathered(entity)
            self._exports[entity] = (len(entity.bodies), exports)
        return exports

    def assigned(self, module: Entity) -> Entity | None:
        """What the module is, if it has an `export =` that can be followed."""
        for body in module.bodies:
            if body.assigned:
                entity = self.follow(body.assigned)
                return None if entity and _differs_when_required(entity) else entity
        return None

    def follow(self, way: Entity | Link | None, meaning: str = "") -> Entity | None:
        """`meaning` is "type" or "value" where only such a declaration will do."""
        if way is None or self._depth > MOST_LINKS:
            return None
        self._depth += 1
        try:
            if isinstance(way, Entity):
                return self._unbundled(way)
            return self._under_its_deprecation(way, self._end_of(way, meaning))
        finally:
            self._depth -= 1

    def member(self, entity: Entity, name: str) -> Entity | None:
        entity = entity.same or entity
        way = self.exports(entity).names.get(name)
        if way:
            return self.follow(way)
        if name == "default":
            return self.assigned(entity) or entity
        entity = self.assigned(entity) or entity
        holder = self.type_of_variable(entity)
        if holder:
            return self.members(holder).instance.get(name)
        return self.members(entity).static.get(name)

    def type_of_variable(self, entity: Entity) -> Entity | None:
        """The declaration that a variable's annotation names, if it is only a name."""
        for node, _, scope, _ in entity.declarations:
            named = first_part(node.child_by_field_name("type"))
            if named and named.type in ("type_identifier", "nested_type_identifier"):
                return self.follow(scope.link(named), "type")
        return None

    def merge_augmentations(self) -> None:
        """Merge what the files read so far add to their own packages and their dependencies."""
        augmentations = self.program.augmentations
        while self._augmentations_seen < len(augmentations):
            path, block = augmentations[self._augmentations_seen]
            self._augmentations_seen += 1
            package = block.file.package
            name = split_import_path(path)[0]
            if path.startswith(".") or name == package.import_name:
                self._augment(path, block)
                self.merged_at_home.add(block)
            elif package.depends_on(name) or package.depends_on(name, "peerDependencies"):
                self._augment(path, block)

    def _augment(self, path: str, block: DeclarationScope) -> None:
        module = self.program.imported(block.file, path)
        if module is None:
            return
        module = self.assigned(module) or module
        exports = self.exports(module)
        for name, entity in list(block.declared.items()):
            first = self.follow(exports.names.get(name))
            if first:
                merge(first, entity, block)
                self._members.pop(first, None)
        block.owner = module
        module.bodies.append(block)
        _add_exports(exports.names, block, with_default=True)
        self._exports.clear()  # others may pass this module's exports on
        if not block.stars and not block.is_open:
            self._exports[module] = (len(module.bodies), exports)

    def _gathered(self, entity: Entity) -> Exports:
        names: dict[str, Entity | Link] = {}
        is_open = False
        sources = [entity]
        seen = {entity}
        for source in sources:
            for body in source.bodies:
                is_open |= body.is_open
                _add_exports(names, body, with_default=source is entity)
                for other in self._taken_from(body):
                    is_open |= (
                        other is None or self._is_value(other, body) or _is_nodes(other, body)
                    )
                    if other and other not in seen:
                        seen.add(other)
                        sources.append(other)
        return Exports(names, is_open)

    def _taken_from(self, body: DeclarationScope) -> Iterator[Entity | None]:
        for path in body.stars:
            yield self.program.imported(body.file, path)
        if body.assigned:
            yield self.follow(body.assigned)

    def _is_value(self, entity: Entity, body: DeclarationScope) -> bool:
        """Whether `export =` names something with more members than a namespace lists."""
        is_namespace = all(each.node.type in NAMESPACES for each in entity.declarations)
        return bool(body.assigned) and (_differs_when_required(entity) or not is_namespace)

    def _end_of(self, link: Link, meaning: str) -> Entity | None:
        names = link.names
        if link.path:
            entity = self.program.imported(link.scope.file, link.path)
            self.merge_augmentations()
            if entity and not names:
                return self.assigned(entity) or entity
        else:
            if names[1:] and meaning == "type":
                meaning = "namespace"
            entity = self._look_up(link.scope, names[0], meaning)
            names = names[1:]
        for name in names:
            entity = self.member(entity, name) if entity else None
        return entity

    def _look_up(self, scope: DeclarationScope | None, name: str, meaning: str) -> Entity | None:
        while scope:
            entity = scope.declared.get(name)
            if entity and name in scope.imported and not meaning:
                return None  # a type and a value, from two places
            if entity and _means(entity, meaning):
                return self._unbundled(entity)
            if name in scope.imported:
                return self.follow(scope.imported[name])
            entity = self._in_other_blocks(scope.owner, name)
            if entity and _means(entity, meaning):
                return entity
            scope = scope.parent
        return self._in_other_blocks(self.program.globals, name)

    def _in_other_blocks(self, owner: Entity | None, name: str) -> Entity | None:
        if owner is None or (len(owner.bodies) < 2 and not owner.is_global):
            return None
        way = self.exports(owner).names.get(name)
        return way if isinstance(way, Entity) else None

    def _unbundled(self, entity: Entity) -> Entity | None:
        if "_" not in entity.name or len(entity.declarations) != 1:
            return entity
        node, _, scope, _ = entity.declarations[0]
        if node.type not in ("variable_declarator", "type_alias_declaration"):
            return entity
        written = field_text(node, "type").lstrip(": ") or field_text(node, "value")
        copy = _BUNDLED_COPY.fullmatch(written)
        if copy and entity.name.endswith("_" + copy[1]):
            return self.follow(Link(scope, "", (copy[1],)))
        return entity

    def _under_its_deprecation(self, link: Link, entity: Entity | None) -> Entity | None:
        """`export { /** @deprecated */ a as b }` deprecates the name `b` alone."""
        if entity is None or link.declaration is None:
            return entity
        if not jsdoc.deprecation(link.declaration):
            return entity
        if link not in self._deprecated_names:
            name = field_text(link.declaration.node, "alias") or link.names[0]
            renamed = Entity(name, [link.declaration], same=entity.same or entity)
            self._deprecated_names[link] = renamed
        return self._deprecated_names[link]


def _differs_when_required(module: Entity) -> bool:
    """The declarations for `import` are read, and `require` may give their default export."""
    return any("default" in body.exported and body.parent is None for body in module.bodies)


def _is_nodes(module: Entity, importer: DeclarationScope) -> bool:
    """Whether a package passes on a module of Node's, whose exports vary with Node's version."""
    packages = {body.file.package.package.name for body in module.bodies}
    return NODE_TYPES in packages and importer.file.package.package.name != NODE_TYPES


def _add_exports(
    names: dict[str, Entity | Link], body: DeclarationScope, with_default: bool
) -> None:
    for name, way in body.exported.items():
        if name != "default" or with_default:
            names.setdefault(name, way)


def _means(entity: Entity, meaning: str) -> bool:
    if meaning == "type":
        return entity.is_a(TYPES)
    if meaning == "namespace":
        return bool(entity.bodies) or entity.is_a({"enum_declaration"})
    if meaning == "value":
        return any(declaration.node.type not in _TYPES_ONLY for declaration in entity.declarations)
    return True
