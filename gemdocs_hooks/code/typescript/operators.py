"""The types that combine others, or choose among their names: `A | B`, `Omit<A, K>`, `keyof A`."""

from gemdocs_hooks.code.typescript.shapes import Face, Shape, either, joined, loosened
from gemdocs_hooks.core.symbols import Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.typescript.notation import Notation
    from gemdocs_hooks.code.typescript.types import Type

_EMPTY = Shape()
_EMPTY.may_be_empty = True


def record(at: "Type", entry: "Notation") -> Shape:
    shape = Shape()
    shape.entries = [at.part(entry)]
    shape.is_open = True
    return shape


def union(at: "Type", *parts: "Notation") -> Shape:
    return union_of([at.part_shape(part) for part in parts])


def union_of(shapes: list[Shape]) -> Shape:
    whole = either(shapes)
    # An open part may give the others' names other types.
    if any(shape.is_open and len(whole.faces) > len(shape.faces) for shape in shapes):
        return loosened(whole)
    return either([whole, _EMPTY]) if any(map(_is_empty_object, shapes)) else whole


def intersection(at: "Type", *parts: "Notation") -> Shape:
    shapes = list(map(at.part_shape, parts))
    whole = either(shapes)
    if whole.may_be_empty and any(shape.lists_all for shape in shapes):
        whole = joined([whole])
        whole.may_be_empty = False
    return whole


def _is_empty_object(shape: Shape) -> bool:
    if shape.calls or shape.constructors or shape.entries or not shape.is_closed:
        return False
    return not any(face.members for face in shape.faces)


def exact_texts(keys: Shape) -> set[str]:
    return set() if keys.is_open or keys.kinds else keys.texts


def omit(at: "Type", whole: "Notation", keys: "Notation") -> Shape:
    shape = joined([at.part_shape(whole)])
    # Keys that come from a conditional type are those of both branches, which may be too many.
    omitted = at.part_shape(keys)
    if "conditional" not in omitted.kinds:
        shape.faces = [face.without(omitted.texts) for face in shape.faces]
    return shape


def pick(at: "Type", whole: "Notation", keys: "Notation") -> Shape:
    shape = joined([at.part_shape(whole)])
    picked = exact_texts(at.part_shape(keys))
    if picked:
        shape.faces = [face.without(face.members.keys() - picked) for face in shape.faces]
    return shape


def keyof(at: "Type", whole: "Notation") -> Shape:
    shape = Shape("key")
    shape.keys_of = [at.part_shape(whole)]
    return shape


def mapped(at: "Type", keys: "Notation", entry: "Notation") -> Shape:
    """`Record<K, V>`, or a mapped type that gives its names other types than they had."""
    names = at.part_shape(keys)
    if names.is_open or names.kinds - {"key", "conditional"}:
        return record(at, entry)
    source = joined(names.keys_of)
    shape = Shape(*source.kinds)
    shape.is_open = source.is_open or source.may_be_empty
    shape.is_extensible = source.is_extensible
    shape.entries = [at.part(entry)]
    shape.faces = [face.without(()) for face in source.faces]
    if names.texts:
        shape.faces.append(Face(Symbol("", "type"), dict.fromkeys(sorted(names.texts), ""), at))
    for face in shape.faces:
        face.keeps_types = False
    return shape


def conditional(at: "Type", *branches: "Notation") -> Shape:
    shape = union(at, *branches)
    if shape.texts:
        shape.kinds.add("conditional")
    return shape
