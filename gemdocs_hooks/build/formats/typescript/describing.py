"""Turns each entity that has been named into a symbol and its facts."""

import re

from tree_sitter import Node

from gemdocs_hooks.build.formats.history import history_in
from gemdocs_hooks.build.formats.typescript import jsdoc
from gemdocs_hooks.build.formats.typescript.facts import FactFinder, Facts, is_accessor
from gemdocs_hooks.build.formats.typescript.linking import Linker
from gemdocs_hooks.build.formats.typescript.members import Members
from gemdocs_hooks.build.formats.typescript.naming import Naming, Place
from gemdocs_hooks.build.formats.typescript.packages import PackageFiles
from gemdocs_hooks.build.formats.typescript.scopes import (
    CLASSES,
    FUNCTIONS,
    NAMESPACES,
    TYPES,
    Declaration,
    Entity,
)
from gemdocs_hooks.build.formats.typescript.signatures import function_in, signature
from gemdocs_hooks.code.typescript.exports import NODE_TYPES
from gemdocs_hooks.code.typescript.notation import declared_name
from gemdocs_hooks.core.symbols import Symbol

MOST_PUBLIC_DISTANCE = 2
MOST_DOCS = 4
MOST_SYMBOLS = 80_000
_WRAPPED_LINE = re.compile(r"\n(?<!\n\n)(?![\n-])")
_TYPE_SIDES = {*TYPES, "object_type"} - {"enum_declaration"}
_PLAIN_MEMBERS = {"property_signature", "method_signature", "public_field_definition"}


class EntityDescriber:
    def __init__(self, linker: Linker, naming: Naming, own: PackageFiles) -> None:
        self._linker = linker
        self._naming = naming
        self._own = own
        self._family = {own}
        self.symbols: dict[str, Symbol] = {}

    def describe_all(self) -> None:
        for place in self._naming.waiting:
            self._family.update(each.scope.file.package for each in place.entity.declarations)
        while self._naming.waiting:
            place = self._naming.waiting.popleft()
            place.is_described = True
            symbol = Symbol(place.name, _kind(place))
            self.symbols[place.name] = symbol
            try:
                self._describe(place, symbol)
            except RecursionError:
                symbol.facts = {"open": True, "value": None}

    def _describe(self, place: Place, symbol: Symbol) -> None:
        entity = place.entity
        symbol.is_public = place.is_public
        if entity.same:
            symbol.facts = {"same": self._naming.inner(entity.same, 0).name}
            self._add_text(place, symbol, None)
            return
        members = None
        facts: Facts = {}
        if entity.bodies or entity.declarations[0].node.type not in _PLAIN_MEMBERS:
            members = self._linker.members(entity)
            facts = self._add_members(place, symbol, members)
        facts |= FactFinder(self._linker, self._naming, place).facts(members)
        self._add_text(place, symbol, members)
        if _is_extensible(entity, symbol, facts):
            facts["extensible"] = True
        symbol.facts = facts

    def _add_members(self, place: Place, symbol: Symbol, members: Members) -> Facts:
        facts: Facts = {}
        exports = self._linker.exports(place.entity)
        instance = self._member_names(place, members.instance)
        static = self._member_names(place, members.static)
        for name, way in exports.names.items():
            entity = self._linker.follow(way)
            static[name] = self._export_name(place, name, entity) if entity else ""
        symbol.members = static | instance
        if place.entity.is_a(_TYPE_SIDES):
            facts["static"] = static
            declared = place.entity.name.partition("$")[0]
            if declared and declared != declared_name(place.name):
                facts["declared"] = declared
        if members.private:
            facts["private"] = members.private
        if members.is_open or exports.is_open:
            facts["open"] = True
        return facts

    def _export_name(self, owner: Place, name: str, entity: Entity) -> str:
        """Where `Pot` extends `typeof glazes`, that module's functions are its methods."""
        is_lent = owner.prefix != owner.name and entity not in self._naming.places
        is_value = name == entity.name and entity.is_a({*FUNCTIONS, "variable_declarator"})
        if is_lent and is_value and self._is_family(entity.declarations[0].scope.file.package):
            return self._member_names(owner, {name: entity})[name]
        return self._naming.inner(entity, owner.distance + 1).name

    def _member_names(self, owner: Place, members: dict[str, Entity]) -> dict[str, str]:
        names = {}
        for name, entity in members.items():
            place = self._naming.places.get(entity) or self._new_member(owner, entity)
            names[name] = place.name if place else ""
        return names

    def _new_member(self, owner: Place, entity: Entity) -> Place | None:
        """Of a stranger's type, such as Node's `Readable`, only the members' names are kept."""
        file = entity.declarations[0].scope.file
        is_family = self._is_family(file.package)
        if not is_family and not _deprecation(entity.declarations):
            return None
        if len(self._naming.places) > MOST_SYMBOLS:
            file.package.files.refuse(
                file.name, f"only {MOST_SYMBOLS:,} names of a package get docs"
            )
            return None
        is_public = is_family and _has_public_members(owner) and not entity.name.startswith("_")
        return self._naming.member(entity, owner, is_public)

    def _is_family(self, package: PackageFiles) -> bool:
        name = package.package.name
        return package in self._family or (name != NODE_TYPES and self._own.depends_on(name))

    def _file_of(self, entity: Entity) -> str:
        """A neighbour's file has that package's name and a colon before it."""
        scopes = [declaration.scope for declaration in _telling(entity)] or entity.bodies
        if not scopes:
            return ""
        file = scopes[0].file
        if file.package is self._linker.program.home:
            return file.name
        return f"{file.package.package.name}:{file.name}"

    def _add_text(self, place: Place, symbol: Symbol, members: Members | None) -> None:
        entity = place.entity
        declarations = _telling(entity)
        symbol.file = self._file_of(entity)
        symbol.deprecation = _deprecation(declarations)
        if not entity.name:
            return
        shown = _telling(entity.same) if entity.same else _current_first(declarations)
        name = entity.name if place.is_member else declared_name(place.name)
        symbol.signature = signature(name, shown)
        if members:
            symbol.signature += _ways_to_call(members)
            declarations = declarations + members.makers + members.calls
        _add_doc(symbol, _current_first(declarations))
        if place.is_member and not symbol.doc and _is_remote(place):
            symbol.is_public = False


def _ways_to_call(members: Members) -> str:
    lines = [signature("constructor", members.makers), signature("", _current_first(members.calls))]
    return "".join(f"\n{line}" for line in lines if line)


def _add_doc(symbol: Symbol, declarations: list[Declaration]) -> None:
    """Overloads often repeat their text, so each paragraph is kept once."""
    docs = [jsdoc.read(each) for each in declarations if each.comment][:MOST_DOCS]
    if not docs:
        return
    symbol.summary = next(filter(None, (doc.summary for doc in docs)), "")
    if docs[0].is_internal:
        symbol.is_public = False
    symbol.doc = docs[0].markdown
    for doc in docs[1:]:
        if doc.summary not in " ".join(symbol.doc.split()) or not symbol.doc:
            symbol.doc = f"{symbol.doc}\n\n{doc.markdown}".strip()
    symbol.history = history_in(_WRAPPED_LINE.sub(" ", symbol.doc), {})


def _is_remote(member: Place) -> bool:
    """Whether nobody would look for a member by its name, unless it had docs to find."""
    return member.distance > 0 or "(" in member.name or not member.entity.name.isidentifier()


def _has_public_members(owner: Place) -> bool:
    return owner.distance <= MOST_PUBLIC_DISTANCE and "<>" not in owner.prefix


def _telling(entity: Entity) -> list[Declaration]:
    """Its declarations, without a namespace that only adds members to the others."""
    if len(entity.declarations) == 1:
        return entity.declarations
    others = [each for each in entity.declarations if each.node.type not in NAMESPACES]
    return others or entity.declarations


def _current_first(declarations: list[Declaration]) -> list[Declaration]:
    if len(declarations) == 1:
        return declarations
    return sorted(declarations, key=lambda declaration: bool(jsdoc.deprecation(declaration)))


def _deprecation(declarations: list[Declaration]) -> str:
    """A name is deprecated only if each of its declarations is."""
    if declarations and all(map(jsdoc.deprecation, declarations)):
        return jsdoc.deprecation(declarations[0])
    return ""


def _is_extensible(entity: Entity, symbol: Symbol, facts: Facts) -> bool:
    """A global or an empty interface is how a package invites others to add members."""
    if entity.is_global:
        return entity.name != "EventEmitter"  # Node's, which is global only for old code's sake
    is_empty = not symbol.members and facts.keys().isdisjoint(("bases", "calls", "constructors"))
    return is_empty and entity.is_a({"interface_declaration"})


def _member_kind(node: Node) -> str:
    return "method" if function_in(node) and not is_accessor(node) else "property"


def _kind(place: Place) -> str:
    entity = place.entity.same or place.entity
    nodes = [declaration.node for declaration in _telling(entity)]
    if not nodes or nodes[0].type in NAMESPACES:
        return "module"
    if place.is_member:
        return _member_kind(nodes[0])
    if entity.is_a(CLASSES):
        return "class"
    if any(map(function_in, nodes)):
        return "function"
    return "type" if entity.is_a({*TYPES, "object_type"}) else "variable"
