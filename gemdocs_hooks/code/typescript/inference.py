"""What a call shows of its type parameters: by type arguments, or by a key such as "close"."""

from gemdocs_hooks.code.typescript.nodes import text
from gemdocs_hooks.code.typescript.shapes import Overload, Shape
from gemdocs_hooks.code.typescript.types import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from gemdocs_hooks.code.typescript.notation import Notation


def with_type_arguments(overload: Overload, given: list[Shape]) -> Overload:
    """One that is not known, as the file's own types are not, still has its constraint."""
    names = [name for name, _, _ in overload.facts.get("generics", [])]
    known: dict[str, Notation] = {}
    for name, shape in zip(names, given, strict=False):
        if shape.faces and not shape.is_vague:
            known[name] = ["shape", shape]
    return _bound(overload, known) if known else overload


def for_key(overloads: list[Overload], first_argument: "Node") -> list[Overload]:
    """The overloads that name this very string. TypeScript prefers them to one for any string."""
    key = text(first_argument)
    return list(filter(None, [_if_it_names(overload, key) for overload in overloads]))


def _if_it_names(overload: Overload, key: str) -> Overload | None:
    match overload.facts.get("parameters"):
        case [["texts", *texts], _, *_] if key in texts:
            return overload
        case [["parameter", name], _, *_] if _allows(overload, name, key):
            return _bound(overload, {name: ["texts", key]})
    return None


def _allows(overload: Overload, parameter: str, key: str) -> bool:
    """Whether the constraint lists the key, as `keyof Events` does."""
    generics = overload.facts.get("generics", [])
    for name, constraint, _ in generics:
        if name == parameter:
            keys = overload.context.with_generics(generics).part_shape(constraint)
            return key in keys.texts or any(whole.faces_with(key) for whole in keys.keys_of)
    return False


def _bound(overload: Overload, known: "dict[str, Notation]") -> Overload:
    context = Type(None, overload.context.library, dict(overload.context.bound))
    for name, notation in known.items():
        context.bound[name] = context.part(notation)
    others = [generic for generic in overload.facts["generics"] if generic[0] not in known]
    return Overload(overload.facts | {"generics": others}, context)
