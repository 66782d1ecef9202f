"""Works out the shape of a stored type. `notation.py` describes what is stored."""

from gemdocs_hooks.code.typescript import declarations, operators
from gemdocs_hooks.code.typescript.shapes import (
    UNKNOWN,
    Face,
    Overload,
    Shape,
    either,
    joined,
    loosened,
)
from gemdocs_hooks.core.symbols import Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gemdocs_hooks.code.typescript.notation import Facts, Notation

# Types can be recursive, and conditional ones branch. Past these limits a type is unknown.
MOST_STEPS = 400
MOST_DEPTH = 40


class TypedPackage:
    """One package's symbols and their facts."""

    def __init__(self, symbol: "Callable[[str], Symbol | None]") -> None:
        self.symbol = symbol
        self._plain_types: dict[tuple[str, str], Type] = {}
        self.steps = 0
        self.depth = 0

    def facts(self, name: str) -> "Facts":
        symbol = self.symbol(name)
        return symbol.facts if symbol else {}

    def original(self, name: str) -> Symbol | None:
        """The symbol, or the one that it is another name for."""
        symbol = self.symbol(name)
        return self.symbol(symbol.facts["same"]) if symbol and "same" in symbol.facts else symbol

    def plain_type(self, tag: str, name: str) -> "Type":
        """A type that needs no arguments, so that its shape can be kept."""
        if (tag, name) not in self._plain_types:
            self._plain_types[tag, name] = Type([tag, name], self, {})
        return self._plain_types[tag, name]

    def value(self, name: str) -> Shape:
        return self.plain_type("value", name).shape()


class Type:
    """A stored type, with the arguments of the type parameters that it may mention."""

    def __init__(
        self, notation: "Notation", library: TypedPackage, bound: "dict[str, Type]"
    ) -> None:
        self.notation = notation
        self.library = library
        self.bound = bound
        self._shape: Shape | None = None

    def part(self, notation: "Notation") -> "Type":
        return Type(notation, self.library, self.bound)

    def part_shape(self, notation: "Notation") -> Shape:
        return Type(notation, self.library, self.bound).shape() if notation else UNKNOWN

    def without_arguments(self) -> "Type":
        return Type(None, self.library, {})

    def with_this(self, receiver: Shape) -> "Type":
        return Type(None, self.library, self.bound | {"this": self.part(["shape", receiver])})

    def with_generics(self, generics: "list[Any]") -> "Type":
        """Type arguments are not inferred: each is some subtype of its constraint."""
        if not generics:
            return self
        context = Type(None, self.library, dict(self.bound))
        for name, constraint, _ in generics:
            context.bound[name] = context.part(["loose", constraint])
        return context

    def shape(self) -> Shape:
        if self._shape is None:
            self._shape = UNKNOWN  # what a type that contains itself finds there
            self._shape = self._worked_out()
        return self._shape

    def _worked_out(self) -> Shape:
        library = self.library
        library.steps = library.steps + 1 if library.depth else 0
        if not self.notation or library.steps > MOST_STEPS or library.depth > MOST_DEPTH:
            return UNKNOWN
        library.depth += 1
        shape = _RULES[self.notation[0]](self, *self.notation[1:])
        library.depth -= 1
        return shape


def member_shape(owner: Shape, name: str) -> Shape:
    if not owner.faces and not owner.entries:
        return UNKNOWN
    if name not in owner.known_members:
        owner.known_members[name] = _member_shape(owner, name)
    return owner.known_members[name]


def _member_shape(owner: Shape, name: str) -> Shape:
    shapes = [_member_in(face, name, owner) for face in owner.faces_with(name)]
    shapes = shapes or [entry.shape() for entry in owner.entries]
    if owner.is_vague or owner.may_be_empty or not shapes:
        shapes.append(UNKNOWN)
    return either(shapes)


def result_shape(overloads: list[Overload]) -> Shape:
    shapes = []
    for overload in overloads:
        overload.result = overload.result or in_overload(overload, overload.facts.get("result"))
        shapes.append(overload.result)
    return either(shapes)


def in_overload(overload: Overload, notation: "Notation") -> Shape:
    return overload.context.with_generics(overload.facts.get("generics", [])).part_shape(notation)


def element_shape(array: Shape) -> Shape:
    shapes = [element.shape() for element in array.elements]
    if array.is_open or not shapes:
        shapes.append(UNKNOWN)
    return either(shapes)


def awaited_shape(shape: Shape) -> Shape:
    if not shape.promised:
        return UNKNOWN if shape.faces_with("then") else shape
    rest = joined([shape])
    rest.kinds.discard("promise")
    rest.promised = []
    if shape.faces_with("then"):
        rest.faces = []
    return joined([rest, *(promised.shape() for promised in shape.promised)])


def _member_in(face: Face, name: str, owner: Shape) -> Shape:
    symbol = face.members[name]
    if not face.keeps_types:
        return operators.union_of([entry.shape() for entry in owner.entries] or [UNKNOWN])
    if not symbol:
        return UNKNOWN
    return declarations.declared_value(face.context.with_this(owner), symbol)


def _instance(at: Type, constructor: "Notation") -> Shape:
    overloads = at.part_shape(constructor).constructors
    shape = joined([result_shape(overloads)])
    shape.makers = overloads
    shape.is_open |= at.part_shape(constructor).is_open
    return shape


def _array(at: Type, element: "Notation") -> Shape:
    shape = Shape("array")
    shape.elements = [at.part(element)]
    return shape


def _promise(at: Type, promised: "Notation") -> Shape:
    shape = Shape("promise")
    shape.promised = [at.part(promised)]
    return shape


def _texts(at: Type, *texts: str) -> Shape:
    shape = Shape()
    shape.texts = set(texts)
    return shape


def _index(at: Type, whole: "Notation", keys: "Notation") -> Shape:
    owner = at.part_shape(whole)
    shapes = [
        member_shape(owner, key) for key in sorted(operators.exact_texts(at.part_shape(keys)))
    ]
    return either(shapes)


def _parameter(at: Type, name: str) -> Shape:
    return at.bound[name].shape() if name in at.bound else UNKNOWN


def _unbound(at: Type, names: list[str], part: "Notation") -> Shape:
    bound = {name: given for name, given in at.bound.items() if name not in names}
    return Type(part, at.library, bound).shape()


_RULES: "dict[str, Callable[..., Shape]]" = {
    "and": operators.intersection,
    "array": _array,
    "awaited": lambda at, part: awaited_shape(at.part_shape(part)),
    "class": declarations.class_value,
    "conditional": operators.conditional,
    "constructor": declarations.constructor,
    "element": lambda at, part: element_shape(at.part_shape(part)),
    "function": declarations.function,
    "generic": declarations.generic,
    "index": _index,
    "inline": declarations.declared_type,
    "instance": _instance,
    "keyof": operators.keyof,
    "kind": lambda at, *kinds: Shape(*kinds),
    "loose": lambda at, part: loosened(at.part_shape(part)),
    "mapped": operators.mapped,
    "omit": operators.omit,
    "or": operators.union,
    "parameter": _parameter,
    "pick": operators.pick,
    "promise": _promise,
    "record": operators.record,
    "ref": declarations.reference,
    "result": lambda at, part: result_shape(at.part_shape(part).calls),
    "shape": lambda at, shape: shape,
    "texts": _texts,
    "typeof": lambda at, name: at.library.value(name),
    "unbound": _unbound,
    "value": declarations.declared_value,
}
