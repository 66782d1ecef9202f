"""The shapes of what a package declares: its interfaces, classes, functions and values."""

from gemdocs_hooks.code.typescript.shapes import UNKNOWN, Face, Overload, Shape, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gemdocs_hooks.code.typescript.notation import Facts, Notation
    from gemdocs_hooks.code.typescript.types import Type

MOST_GENERATIONS = 30
"""What a type inherits through more bases than this is unknown."""


def reference(at: "Type", name: str, *arguments: "Notation") -> Shape:
    if not arguments:
        return at.library.plain_type("generic", name).shape()
    return generic(at, name, *arguments)


def generic(at: "Type", name: str, *arguments: "Notation") -> Shape:
    symbol = at.library.original(name)
    if symbol is None:
        return UNKNOWN
    context = at.without_arguments()
    generics = symbol.facts.get("generics", [])
    for place, (parameter, _, default) in enumerate(generics):
        is_given = place < len(arguments)
        context.bound[parameter] = at.part(arguments[place]) if is_given else context.part(default)
    return declared_type(context, symbol.name)


def declared_type(context: "Type", name: str) -> Shape:
    """An interface, a class's instance, an alias, or an object type written in place."""
    symbol = context.library.symbol(name)
    if symbol is None:
        return UNKNOWN
    facts = symbol.facts
    if "alias" in facts:
        return context.part_shape(facts["alias"])
    static = facts.get("static", {})
    members = symbol.members
    if static:
        members = {key: member for key, member in members.items() if static.get(key) != member}
    shape = joined(map(context.part_shape, facts.get("bases", [])))
    if any(len(face.hidden) > MOST_GENERATIONS for face in shape.faces):
        shape = joined([UNKNOWN])
    shape.faces = [Face(symbol, members, context), *(face.without(members) for face in shape.faces)]
    shape.may_be_empty = False
    shape.is_vague = False  # what is unknown of a base cannot change a member that is declared
    _add_own_facts(shape, facts, context)
    return shape


def _add_own_facts(shape: Shape, facts: "Facts", context: "Type") -> None:
    shape.calls[:0] = _overloads(context, facts.get("calls", []))
    shape.constructors[:0] = _overloads(context, facts.get("constructors", []))
    shape.makers = _overloads(context, facts.get("makers", [])) or shape.makers
    shape.is_open |= "open" in facts
    shape.is_extensible |= "extensible" in facts


def declared_value(context: "Type", name: str) -> Shape:
    symbol = context.library.original(name)
    if symbol is None:
        return UNKNOWN
    facts = symbol.facts
    members = facts.get("static", symbol.members)
    if not members and symbol.kind not in ("module", "class"):
        return context.part_shape(facts.get("value"))
    shape = joined([context.part_shape(facts["value"])] if "value" in facts else [])
    shape.faces = [Face(symbol, members, context), *(face.without(members) for face in shape.faces)]
    shape.is_open |= "open" in facts
    shape.is_extensible |= "extensible" in facts
    return shape


def class_value(at: "Type", name: str, base: "Notation" = None) -> Shape:
    """A class as a value: what `new` takes and gives, and the static members that it inherits."""
    context = at.without_arguments().with_generics(at.library.facts(name).get("generics", []))
    instance = declared_type(context, name)
    shape = joined([at.part_shape(base)] if base else [])
    makers = instance.makers or [Overload({"rest": None}, context)]
    shape.is_vague = False
    shape.constructors = []
    for maker in makers:
        facts = maker.facts | {"result": ["shape", instance]}
        shape.constructors.append(Overload(facts, maker.context))
    return shape


def _overloads(context: "Type", stored: "Any") -> list[Overload]:
    return [Overload(facts, context) for facts in stored]


def function(at: "Type", *overloads: "Facts") -> Shape:
    shape = Shape()
    shape.calls = _overloads(at, overloads)
    return shape


def constructor(at: "Type", *overloads: "Facts") -> Shape:
    shape = Shape()
    shape.constructors = _overloads(at, overloads)
    return shape
