"""Small questions about a node of a syntax tree."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function"}


def text(node: "Node | None") -> str:
    """A name, or a string without its quotes."""
    if node is None:
        return ""
    return (node.text or b"").decode(errors="replace").strip("\"'")


def field(node: "Node | None", name: str) -> "Node | None":
    return node.child_by_field_name(name) if node else None


def parts(node: "Node | None") -> "list[Node]":
    """A node's named children, without comments."""
    if node is None:
        return []
    return [child for child in node.named_children if not child.is_extra]


def first_part(node: "Node | None") -> "Node | None":
    child = node.named_child(0) if node and node.named_child_count else None
    while child and child.is_extra:
        child = child.next_named_sibling
    return child


def has_word(node: "Node", word: str) -> bool:
    return any(child.type == word for child in node.children)


def ancestors(node: "Node") -> "Iterator[Node]":
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def contains(outer: "Node | None", inner: "Node") -> bool:
    return outer is not None and outer.start_byte <= inner.start_byte < outer.end_byte


def key_of(entry: "Node") -> "Node | None":
    """The plain name of an entry in an object or in a pattern for one."""
    if entry.type.startswith("shorthand"):
        return entry
    key = field(entry, "key") or field(entry, "name") or field(entry, "left")
    return key if key and key.type != "computed_property_name" else None
