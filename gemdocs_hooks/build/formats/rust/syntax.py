"""Pieces of Rust's syntax tree, as text and paths."""

import re
from collections.abc import Callable, Iterator

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from gemdocs_hooks.build.formats.doc_comments import node_text, one_line, without_bodies
from gemdocs_hooks.build.formats.rust.attributes import Attributes
from gemdocs_hooks.build.formats.rust.items import RustPath

DEEPEST_USE = 20
_LANGUAGE = Language(tree_sitter_rust.language())
_FUNCTION = re.compile(
    rb"(?P<head>\n( *+)(?:pub(?:\(\w++\))? |async |const |unsafe )*+fn [^{};]{1,2000}+\{\n)"
    rb"(?P<body>(?:\2 .*+\n|\n)++)(?=\2\}\n)"
)
_TYPE_PATH = re.compile(
    r"(?:&(?:'\w++ )?(?:mut )?|dyn |impl )*+(?:::)?((?:\w++::)*+\w++)(?:<|$| \+)"
)
_OUTER_DOC = re.compile(r"///(?!/)|/\*\*(?![*/])")
_WRAPPERS = ("Result", "Option", "Box", "Arc", "Rc")


def parse(code: bytes) -> Node:
    return Parser(_LANGUAGE).parse(without_bodies(code, _FUNCTION, b'"')).root_node


def field(node: Node, name: str) -> str:
    return node_text(node.child_by_field_name(name))


def name_of(node: Node) -> str:
    return field(node, "name").removeprefix("r#")


def is_public(node: Node) -> bool:
    first = node.child(0) if node.child_count else None
    return first is not None and first.text == b"pub"


def head(node: Node, part: str = "body") -> str:
    """Its code up to that part, on one line."""
    rest = node.child_by_field_name(part)
    end = rest.start_byte if rest else node.end_byte
    code = (node.text or b"")[: end - node.start_byte].decode(errors="replace")
    return one_line(code).rstrip("; =")


def type_path(code: str) -> RustPath:
    """For `&'a clay::Pot<T>`: clay, Pot. Empty for a tuple, slice or function."""
    found = _TYPE_PATH.match(code)
    return tuple(found[1].split("::")) if found else ()


def result_path(code: str) -> RustPath:
    """Empty for a `Result<Pot>` and its like, whose members are not those of a `Pot`."""
    path = type_path(code)
    return () if path and path[-1] in _WRAPPERS else path


def attributed(
    parent: Node, given: Attributes, inner: Attributes, read_file: Callable[[str], str]
) -> Iterator[tuple[Node, Attributes]]:
    """Each item, with `given` and its own attributes. Those of the parent go into `inner`."""
    attributes = given.copy()
    for node in parent.named_children:
        kind = node.type
        if kind in ("line_comment", "block_comment"):
            _add_comment(node_text(node), attributes, inner)
        elif kind in ("attribute_item", "inner_attribute_item"):
            target = attributes if kind == "attribute_item" else inner
            target.add(node_text(node).partition("[")[2][:-1].strip(), read_file)
        elif kind != "empty_statement":
            if not attributes.is_for_tests:
                yield node, attributes
            attributes = given.copy()


def _add_comment(comment: str, outer: Attributes, inner: Attributes) -> None:
    if _OUTER_DOC.match(comment):
        outer.add_comment(comment)
    elif comment[2:3] == "!":
        inner.add_comment(comment)


def used(
    node: Node | None, prefix: RustPath = (), depth: int = 0
) -> Iterator[tuple[str, RustPath]]:
    """Each name that a `use` brings in, with its path. The name of a glob is `*`."""
    if node is None or depth > DEEPEST_USE or node.type.endswith("comment"):
        return
    if node.type == "use_list":
        for child in node.named_children:
            yield from used(child, prefix, depth + 1)
    elif node.type == "scoped_use_list":
        inside = prefix + _path(field(node, "path"))
        yield from used(node.child_by_field_name("list"), inside, depth + 1)
    else:
        yield _one_use(node, prefix)


def _one_use(node: Node, prefix: RustPath) -> tuple[str, RustPath]:
    alias = field(node, "alias").removeprefix("r#")
    path = prefix + _path(field(node, "path") if alias else node_text(node))
    if path[-1:] == ("*",):
        return "*", path[:-1]
    if len(path) > 1 and path[-1] == "self":
        path = path[:-1]
    return alias or "".join(path[-1:]), path


def _path(code: str) -> RustPath:
    """A path that starts with `::` starts with an empty name."""
    return tuple(part.strip().removeprefix("r#") for part in code.split("::")) if code else ()
