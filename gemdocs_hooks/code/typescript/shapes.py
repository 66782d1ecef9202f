"""What a value of some type may have: members, overloads, elements.

A shape errs on one side only. It may hold more than the type does, as when it joins both branches
of a conditional type, and wherever it may hold less it says so. A name that a closed shape lacks
is therefore missing.
"""

from gemdocs_hooks.core.symbols import Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from gemdocs_hooks.code.typescript.notation import Facts
    from gemdocs_hooks.code.typescript.types import Type

MOST_PARTS = 600
"""Types that build on each other can double in size at each step. A larger one is unknown."""


class Face:
    """The members that one declaration gives to a shape."""

    def __init__(self, symbol: Symbol, members: dict[str, str], context: "Type") -> None:
        self.symbol = symbol
        self.members = members
        self.context = context
        """Holds the library, and the arguments of the declaration's type parameters."""
        self.hidden: tuple[Container[str], ...] = ()
        """Names that an heir overrides, or that `Omit` takes away."""
        self.keeps_types = True
        """False if a mapped type has kept the names and changed their types."""

    def has(self, name: str) -> bool:
        """Whether a name of `members` counts."""
        for names in self.hidden:  # noqa: SIM110 (a generator takes twice as long, in a hook)
            if name in names:
                return False
        return True

    def without(self, names: "Container[str]") -> "Face":
        face = Face(self.symbol, self.members, self.context)
        face.hidden = (*self.hidden, names)
        face.keeps_types = self.keeps_types
        return face


class Overload:
    def __init__(self, facts: "Facts", context: "Type") -> None:
        self.facts = facts
        self.context = context
        self.parameters: dict[int, Shape] = {}
        """Those that have been worked out, by place."""
        self.result: Shape | None = None


class Shape:
    """Shapes are shared, so only the function that makes one may change it."""

    def __init__(self, *kinds: str) -> None:
        self.kinds = set(kinds)
        """What it may be besides a declared object: string, number, boolean, array, builtin."""
        self.texts: set[str] = set()
        """The string literals that it may be."""
        self.faces: list[Face] = []
        self.calls: list[Overload] = []
        self.constructors: list[Overload] = []
        self.makers: list[Overload] = []
        """The constructor of the class that it is an instance of."""
        self.elements: list[Type] = []
        self.promised: list[Type] = []
        self.entries: list[Type] = []
        """What an index signature gives for any name."""
        self.keys_of: list[Shape] = []
        """For `keyof`, the shapes whose members' names it may be."""
        self.is_open = False
        """It may have other members."""
        self.is_vague = False
        """A part is unknown, so even the members that it has may be more than they seem."""
        self.is_extensible = False
        self.may_be_empty = False
        """It may be `{}`, which takes any object, but adds nothing to an intersection."""
        self.known_members: dict[str, Shape] = {}
        """Those that have been worked out. A file uses the same few again and again."""
        self.joined_with: dict[tuple[Shape, ...], Shape] = {}

    def faces_with(self, name: str) -> list[Face]:
        return [face for face in self.faces if name in face.members and face.has(name)]

    def members(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for face in self.faces:
            for name in filter(face.has, face.members):
                found.setdefault(name, face.members[name])
        return found

    @property
    def lists_all(self) -> bool:
        """Whether an object of this shape has some members, and no others than those of `faces`."""
        return not (self.is_open or self.may_be_empty) and any(face.members for face in self.faces)

    @property
    def is_closed(self) -> bool:
        """Whether a value has only the members of `faces`, and those of every object."""
        return bool(self.faces) and not (
            self.is_open or self.may_be_empty or self.kinds or self.texts
        )


def joined(shapes: "Iterable[Shape]") -> Shape:
    """A new shape with all that any of these has."""
    whole = Shape()
    for shape in shapes:
        whole.kinds |= shape.kinds
        whole.texts |= shape.texts
        whole.faces += shape.faces
        whole.calls += shape.calls
        whole.constructors += shape.constructors
        whole.makers += shape.makers
        whole.elements += shape.elements
        whole.promised += shape.promised
        whole.entries += shape.entries
        whole.keys_of += shape.keys_of
        whole.is_open |= shape.is_open
        whole.is_vague |= shape.is_vague
        whole.is_extensible |= shape.is_extensible
        whole.may_be_empty |= shape.may_be_empty
    others = (whole.calls, whole.constructors, whole.makers, whole.elements, whole.promised)
    for listed in (whole.faces, *others, whole.entries, whole.keys_of):
        if len(listed) > MOST_PARTS:
            return joined([UNKNOWN])
    return whole


def either(shapes: list[Shape]) -> Shape:
    """As `joined`, but the same shapes give the same one, with what is known of its members."""
    if len(shapes) < 2:
        return shapes[0] if shapes else UNKNOWN
    first, *others = shapes
    key = tuple(others)
    if first is UNKNOWN:  # it outlives the check, and must not hold on to the others
        return joined(shapes)
    if key not in first.joined_with:
        first.joined_with[key] = joined(dict.fromkeys(shapes))
    return first.joined_with[key]


def loosened(shape: Shape) -> Shape:
    """The shape of any subtype."""
    return shape if shape.is_vague else either([shape, UNKNOWN])


UNKNOWN = Shape()
UNKNOWN.is_open = True
UNKNOWN.is_vague = True
