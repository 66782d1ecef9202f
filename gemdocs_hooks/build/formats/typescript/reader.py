"""The entry point: an installed npm package's symbols."""

import gc
from collections.abc import Iterator

from gemdocs_hooks.build.formats.base import SymbolRequest
from gemdocs_hooks.build.formats.minor_modules import mark_minor
from gemdocs_hooks.build.formats.typescript import entries, options, outline
from gemdocs_hooks.build.formats.typescript.describing import EntityDescriber
from gemdocs_hooks.build.formats.typescript.facts import Facts
from gemdocs_hooks.build.formats.typescript.linking import Linker
from gemdocs_hooks.build.formats.typescript.members import read_members
from gemdocs_hooks.build.formats.typescript.naming import Naming
from gemdocs_hooks.build.formats.typescript.plain_notes import NOTHING
from gemdocs_hooks.build.formats.typescript.program import Program
from gemdocs_hooks.build.formats.typescript.scopes import DeclarationScope, Entity
from gemdocs_hooks.code.typescript.nodes import has_word
from gemdocs_hooks.code.typescript.notation import ANY_MEMBER
from gemdocs_hooks.core.symbols import AUGMENTATIONS, Symbol


def read_symbols(request: SymbolRequest) -> Iterator[Symbol]:
    was_collecting = gc.isenabled()
    gc.disable()  # nothing becomes garbage before the end, and looking for it takes a third
    try:
        symbols = _read(request)
        outline.complete(symbols)
        options.note_takers(symbols)
    finally:
        if was_collecting:
            gc.enable()
    mark_minor(symbols.values(), request.package.import_names, request.package.version)
    gc.collect(0)  # the syntax trees are held by cycles, all of them new
    for symbol in symbols.values():
        if not _tells_more(symbol.facts):
            symbol.facts = {}
        yield symbol


def _read(request: SymbolRequest) -> dict[str, Symbol]:
    program = Program(request)
    linker = Linker(program)
    name = program.home.import_name
    package = entries.declaring_package(program, name)
    modules = entries.entry_modules(program, package, name)
    for module in modules.values():
        linker.exports(module)  # reads the files behind each `export *`
    linker.merge_augmentations()
    naming = Naming(name)
    entries.name_exports(linker, naming, modules)
    describer = EntityDescriber(linker, naming, package)
    merged = set(linker.merged_at_home)  # what is merged later may come too late for its target
    describer.describe_all()
    for module in modules.values():
        _finish_module(describer, naming, naming.places[module].name, linker.assigned(module))
    others = []
    for path, block in program.augmentations:
        if block not in merged:
            # A global `Response` is the platform's. Packages extend each other in namespaces.
            others += [block] if path else _namespaces_in(block)
    _add_augmentations(describer, others)
    return describer.symbols


def _finish_module(
    describer: EntityDescriber, naming: Naming, name: str, value: Entity | None
) -> None:
    module = describer.symbols[name]
    module.signature = ""
    names_some = any(member.startswith(f"{name}.") for member in module.members.values())
    module.is_public = bool(module.doc) or names_some or name == naming.package
    if value:
        assigned = describer.symbols[naming.places[value].name]
        module.facts["assigned"] = assigned.name
        if not assigned.is_public and assigned.kind != "module":
            module.signature = assigned.signature.replace(f" {value.name}", f" {module.name}")
            module.summary = module.summary or assigned.summary
            module.doc = module.doc or assigned.doc


def _add_augmentations(describer: EntityDescriber, blocks: list[DeclarationScope]) -> None:
    symbol = Symbol(AUGMENTATIONS, "module")
    symbol.is_public = False
    for block in blocks:
        for entity in block.declared.values():
            own = [each for each in entity.declarations if each.scope is block]
            symbol.members |= dict.fromkeys(_added_names(Entity(entity.name, own)), "")
        blocks += _namespaces_in(block)
    if symbol.members:
        describer.symbols[symbol.name] = symbol


def _namespaces_in(block: DeclarationScope) -> list[DeclarationScope]:
    bodies = [body for entity in block.declared.values() for body in entity.bodies]
    return [body for body in bodies if body.parent is block]


def _added_names(entity: Entity) -> Iterator[str]:
    members = read_members(entity)
    yield entity.name
    for name in members.instance:
        yield f"{entity.name}.{name}"
    nodes = [declaration.node for declaration in entity.declarations]
    if members.is_open or any(has_word(node, "extends_type_clause") for node in nodes):
        yield entity.name + ANY_MEMBER


def _tells_more(facts: Facts) -> bool:
    """Most properties are strings, numbers and the like, of which a check needs to know nothing."""
    if facts.keys() != {"value"}:
        return bool(facts)
    value = facts["value"]
    return bool(value) and (value == NOTHING or value[0] not in ("kind", "texts"))
