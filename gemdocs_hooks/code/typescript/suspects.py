"""The uses that the declarations lack or deprecate. `verdicts.py` decides which of them count."""

from gemdocs_hooks.code.typescript.imports import Dependency, ImportedModule, loaded_path
from gemdocs_hooks.code.typescript.nodes import field, first_part, key_of, parts, text
from gemdocs_hooks.code.typescript.overloads import possible_overloads
from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Face, Shape
from gemdocs_hooks.code.typescript.values import Values, arguments_of, is_real_loader
from gemdocs_hooks.core.symbols import Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

PATH = "path"
DEFAULT = "default"
EXPORT = "export"
MEMBER = "member"
OPTION = "option"
PROP = "prop"
OVERLOAD = "overload"
CALL = "call"
"""A module that is used as a function."""
PROMISE = "promise"
VALUE = "value"
"""A type that is used as a value."""

_OF_EVERY_OBJECT = {
    *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"),
    *("toLocaleString", "toString", "valueOf", "__proto__", "__esModule", "default"),
}
_OF_EVERY_FUNCTION = {"apply", "arguments", "bind", "call", "caller", "length", "name", "prototype"}
_OF_EVERY_PROMISE = {"then", "catch", "finally"}
_NEEDING_A_VALUE = {"new_expression", "call_expression", "member_expression"}
_OF_EVERY_ELEMENT = {"key", "ref", "children"}


class Suspect:
    def __init__(self, role: str, node: "Node", name: str, dependency: Dependency) -> None:
        self.role = role
        self.node = node
        self.name = name
        self.dependency = dependency
        self.owner = UNKNOWN
        """What lacks the name, or has it."""
        self.deprecated: Symbol | None = None
        """None if the name is missing."""
        self.notice = ""


def find_suspects(values: Values) -> list[Suspect]:
    found: list[Suspect] = []
    for search in _SEARCHES:
        found += search(values)
    return found


def dependency_of(face: Face) -> Dependency:
    library = face.context.library
    assert isinstance(library, Dependency)
    return library


def is_called(suspect: Suspect) -> bool:
    member = suspect.node.parent
    after = member.next_named_sibling if member else None
    return after is not None and after.type in ("arguments", "type_arguments")


def is_of_module(suspect: Suspect) -> bool:
    return suspect.role == EXPORT or suspect.owner.faces[0].symbol.kind == "module"


def _in_imports(values: Values) -> "Iterator[Suspect]":
    source = values.source
    for node in source.all("import_statement", "export_statement", "import_require_clause"):
        path = field(node, "source")
        yield from _in_path(values.imports.module(text(path)), path or node)
    for node in source.all("import_specifier", "export_specifier"):
        module = values.imports.module_of(node)
        if module:
            yield from _judged(EXPORT, field(node, "name"), module.shape)
            yield from _if_only_a_type(values, module, node)
    for clause in source.all("import_clause"):
        name = first_part(clause)
        module = values.imports.module_of(clause)
        if module and name and name.type == "identifier":
            yield from _in_default(module, name)


def _if_only_a_type(
    values: Values, module: ImportedModule, specifier: "Node"
) -> "Iterator[Suspect]":
    name = field(specifier, "name") or specifier
    faces = module.shape.faces_with(text(name))
    symbol = module.dependency.symbol(faces[0].members[text(name)]) if len(faces) == 1 else None
    if not symbol or not symbol.is_only_a_type or "same" in symbol.facts:
        return
    if not symbol.facts.get("static") and _is_used_as_value(values, parts(specifier)[-1]):
        suspect = Suspect(VALUE, name, text(name), module.dependency)
        suspect.owner = module.shape
        yield suspect


def _is_used_as_value(values: Values, declared: "Node") -> bool:
    for use in values.source.spelt(text(declared)):
        is_operand = use.parent is not None and use.parent.type in _NEEDING_A_VALUE
        if is_operand and use.type == "identifier" and values.source.binding(use) == declared:
            return True
    return False


def _in_path(module: ImportedModule | None, node: "Node") -> "Iterator[Suspect]":
    if module and (module.symbol is None or module.symbol.deprecation):
        suspect = Suspect(PATH, node, module.path, module.dependency)
        suspect.deprecated = module.symbol
        yield suspect


def _in_default(module: ImportedModule, name: "Node") -> "Iterator[Suspect]":
    if module.symbol is None or module.assigned:
        return
    suspect = Suspect(DEFAULT, name, "default", module.dependency)
    suspect.owner = module.shape
    if module.shape.faces_with("default"):
        suspect.deprecated = _deprecated(module.shape.faces_with("default"), "default")
        if suspect.deprecated:
            yield suspect
    elif module.shape.is_closed:
        yield suspect


def _in_members(values: Values) -> "Iterator[Suspect]":
    source = values.source
    sound: set[tuple[Shape, str]] = set()  # a file uses the same few again and again
    for node in source.all("member_expression", "nested_identifier"):
        owner = values.shape(field(node, "object"))
        name = field(node, "property")
        if owner.faces and (use := (owner, text(name))) not in sound:
            suspects = list(_judged(MEMBER, name, owner))
            yield from suspects
            if not suspects:
                sound.add(use)
        if owner.promised and source.is_compiled:
            yield from _in_promise(node, owner)


def _in_types_and_patterns(values: Values) -> "Iterator[Suspect]":
    source = values.source
    for node in source.all("nested_type_identifier"):
        yield from _judged(MEMBER, field(node, "name"), values.shape(field(node, "module")))
    for pattern in source.all("object_pattern"):
        owner = values.pattern_shape(pattern)
        for entry in parts(pattern):
            yield from _judged(MEMBER, key_of(entry), owner)


def _in_promise(member: "Node", owner: Shape) -> "Iterator[Suspect]":
    """A function that has become asynchronous, used as it was before."""
    name = text(field(member, "property"))
    library = owner.promised[0].library
    if owner.faces or owner.is_open or owner.kinds != {"promise"} or owner.texts:
        return
    is_of_promise = name in _OF_EVERY_PROMISE or name in _OF_EVERY_OBJECT
    may_be_a_type = text(field(field(member, "object"), "function")) == "import"
    if isinstance(library, Dependency) and not (is_of_promise or may_be_a_type):
        yield Suspect(PROMISE, field(member, "property") or member, name, library)


def _in_options(values: Values) -> "Iterator[Suspect]":
    for literal in values.source.all("object"):
        expected = values.expectations.at(literal)
        for entry in parts(literal) if expected.faces else ():
            yield from _judged(OPTION, key_of(entry), expected)


def _in_props(values: Values) -> "Iterator[Suspect]":
    for element in values.source.all("jsx_opening_element", "jsx_self_closing_element"):
        props = values.expectations.props(element)
        for attribute in element.children_by_field_name("attribute") if props.faces else ():
            name = first_part(attribute)
            is_plain = attribute.type == "jsx_attribute" and text(name).isidentifier()
            if is_plain and text(name) not in _OF_EVERY_ELEMENT:
                yield from _judged(PROP, name, props)


def _in_calls(values: Values) -> "Iterator[Suspect]":
    for call in values.source.all("call_expression", "new_expression"):
        path = loaded_path(call) if values.source.may_load_by_call else ""
        if not path:
            yield from _in_overloads(values, call)
        elif is_real_loader(values.source, call):
            module = values.imports.module(path)
            yield from _in_path(module, call)
            yield from _if_called(values, module, call)


def _if_called(values: Values, module: ImportedModule | None, load: "Node") -> "Iterator[Suspect]":
    """A package that was one function, and now exports names."""
    if module is None or module.assigned or not module.shape.is_closed:
        return
    calls = values.source.all("call_expression", "new_expression")
    if values.shape(load) is module.shape and module.shape in map(values.callee, calls):
        suspect = Suspect(CALL, load, module.path, module.dependency)
        suspect.owner = module.shape
        yield suspect


def _in_overloads(values: Values, call: "Node") -> "Iterator[Suspect]":
    offered = values.offered(call)
    if not any("deprecation" in each.facts for each in offered) or values.callee(call).is_vague:
        return
    possible = possible_overloads(offered, arguments_of(call))
    if not possible or not all("deprecation" in overload.facts for overload in possible):
        return
    dependency = possible[0].context.library
    symbol = dependency.symbol(possible[0].facts.get("symbol", ""))
    if isinstance(dependency, Dependency) and symbol and not symbol.deprecation:
        suspect = Suspect(OVERLOAD, call, symbol.last_name, dependency)
        suspect.deprecated = symbol
        suspect.notice = possible[0].facts["deprecation"]
        yield suspect


def _judged(role: str, node: "Node | None", owner: Shape) -> "Iterator[Suspect]":
    if node is None or not owner.faces:
        return
    name = text(node)
    faces = owner.faces_with(name)
    deprecated = _deprecated(faces, name) if faces else None
    if deprecated or (not faces and _is_missing(role, name, owner)):
        suspect = Suspect(role, node, name, dependency_of((faces or owner.faces)[0]))
        suspect.owner = owner
        suspect.deprecated = deprecated
        yield suspect


def _deprecated(faces: list[Face], name: str) -> Symbol | None:
    """The member, if it is deprecated wherever it is declared."""
    first = None
    for face in faces:
        symbol = face.context.library.symbol(face.members[name])
        if symbol is None or not symbol.deprecation:
            return None
        first = first or symbol
    return first


def _is_missing(role: str, name: str, owner: Shape) -> bool:
    if not owner.lists_all or name in _OF_EVERY_OBJECT:
        return False
    if name in _OF_EVERY_FUNCTION and (owner.calls or owner.constructors):
        return False
    return role in (OPTION, PROP) or owner.is_closed


_SEARCHES = (_in_imports, _in_members, _in_types_and_patterns, _in_options, _in_props, _in_calls)
