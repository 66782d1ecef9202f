"""Fills in what every reader of symbols knows: bases, value types, options and closedness."""

from gemdocs_hooks.build.formats.typescript.borrowed_docs import borrow_docs
from gemdocs_hooks.build.formats.typescript.facts import Facts
from gemdocs_hooks.build.formats.typescript.plain_notes import NOTHING, Notation
from gemdocs_hooks.code.typescript.notation import declared_name
from gemdocs_hooks.code.typescript.shapes import Shape
from gemdocs_hooks.code.typescript.types import TypedPackage
from gemdocs_hooks.core.symbols import AUGMENTATIONS, Symbol

MOST_BASES = 24
_FURTHER_MEMBERS = ("alias", "bases", "same")


def complete(symbols: dict[str, Symbol]) -> None:
    library = TypedPackage(symbols.get)
    for symbol in symbols.values():
        known = symbol.facts
        if symbol.kind in ("class", "type"):
            _complete_type(library, symbol, known)
            _give_chained_methods_their_owner(symbol, symbols)
        elif symbol.kind == "module":
            _complete_module(library, symbol, known)
        elif not symbol.value_type:
            symbol.value_type = known.get("same") or _named_type(known.get("value"))
        borrow_docs(library, symbol)
    if AUGMENTATIONS in symbols:
        _open_the_augmented(symbols)


def _open_the_augmented(symbols: dict[str, Symbol]) -> None:
    augmented = symbols[AUGMENTATIONS].members
    for symbol in symbols.values():
        if symbol.is_closed and declared_name(symbol.name) in augmented:
            symbol.is_closed = False


def _complete_type(library: TypedPackage, symbol: Symbol, facts: Facts) -> None:
    symbol.is_closed = facts.keys().isdisjoint(("open", "extensible", "private"))
    if facts.keys().isdisjoint(_FURTHER_MEMBERS) or symbol.signature.startswith("enum "):
        return
    # With no arguments for them, type parameters are unknown, which leaves open what they reach.
    unknown = [None] * len(facts.get("generics", []))
    shape = library.plain_type("generic", symbol.name).part_shape(["ref", symbol.name, *unknown])
    _take_bases(symbol, shape)


def _complete_module(library: TypedPackage, symbol: Symbol, facts: Facts) -> None:
    symbol.is_closed = facts.keys().isdisjoint(("open", "extensible", "same"))
    value = facts.get("assigned") or facts.get("same") or symbol.members.get("default")
    if value:
        symbol.value_type = _main_face(library.value(value), besides=value) or value


def _take_bases(symbol: Symbol, shape: Shape) -> None:
    bases = dict.fromkeys(face.symbol.name for face in shape.faces)
    bases.pop(symbol.name, None)
    symbol.bases = list(bases)[:MOST_BASES]
    is_exact = all(face.keeps_types for face in shape.faces) and len(bases) <= MOST_BASES
    symbol.is_closed &= is_exact and shape.is_closed and not shape.is_extensible


def _named_type(notation: Notation) -> str:
    """The one symbol that a value, a promise or a function's first overload gives, if any."""
    if not notation:
        return ""
    tag, *parts = notation
    if tag in ("ref", "inline", "typeof"):
        return str(parts[0])
    if tag == "function":
        return _named_type(parts[0].get("result"))
    choices = [part for part in parts if part != NOTHING]
    if tag in ("or", "promise") and len(choices) == 1:
        return _named_type(choices[0])
    return ""


def _give_chained_methods_their_owner(owner: Symbol, symbols: dict[str, Symbol]) -> None:
    for member in filter(None, owner.members.values()):
        value = symbols[member].facts.get("value")
        if value and value[0] == "function" and value[1].get("result") == ["parameter", "this"]:
            symbols[member].value_type = owner.name


def _main_face(shape: Shape, besides: str) -> str:
    for face in shape.faces:
        if face.symbol.name != besides:
            return face.symbol.name
    return ""
