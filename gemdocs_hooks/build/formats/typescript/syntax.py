"""Parses a package's file. Newer syntax than the grammar knows is first respelt for it."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript.packages import DECLARATIONS, JAVASCRIPT, PackageFiles
from gemdocs_hooks.code.typescript import nodes
from gemdocs_hooks.code.typescript.grammar import parser

GLOBAL_BLOCK = "$"
"""The name of the namespace that stands in for a `global { }` inside `declare module`."""

_IMPORT_TYPE = re.compile(rb"""import\(\s*["']([^"'\n]*)["'](?:\s*,\s*\{[^()]{0,200}\})?\s*\)""")
_REFERENCE = re.compile(rb"""///\s*<reference\s+(path|types)\s*=\s*["']([^"'\n]+)""")
_VARIANCE = re.compile(
    rb"(?:[<,/]\s*+|\n[ \t]*+)(?:(?:in\s+)?out|in)\s+(?!extends\b|as\b)(?=[A-Za-z_$])"
)
_KEYWORD_AS_NAME = re.compile(rb"\b(?:using|abstract)(?=\??[:(<,]| as | \})|(?<=, )as(?= as )")
_KEYWORDS = {"usin$": "using", "abstrac$": "abstract", "a$": "as"}
_INNER_GLOBAL = re.compile(rb"[ \t]global \{(?<!declare global \{)")
_DESTRUCTURING = re.compile(rb"(?<=\()\{[\w\s,:.]*\}(?=\??:)")
# Each keeps its length, so that a node's place is also its place in the real file.
_RESPELLINGS: list[tuple[re.Pattern[bytes], bytes | Callable[[re.Match[bytes]], bytes]]] = [
    (_VARIANCE, lambda found: found[0][:1].ljust(len(found[0]))),
    (_KEYWORD_AS_NAME, lambda found: found[0][:-1] + b"$"),
    (_DESTRUCTURING, lambda found: b"options"[: len(found[0])].ljust(len(found[0]))),
    (re.compile(rb"\]\? :"), b"] ?:"),
    (re.compile(rb"\\[`\\n]"), b"  "),
    (re.compile(rb"export type \*"), b"export      *"),
    (re.compile(rb"export default function(?= ?[(<])"), b"export function default"),
]


class ParsedFile:
    def __init__(self, package: PackageFiles, name: str, data: bytes) -> None:
        self.package = package
        self.name = name
        self.data = data
        self.is_javascript = name.endswith(JAVASCRIPT)
        self.is_ambient = name.endswith(DECLARATIONS)
        if self.is_javascript or name.endswith(".tsx"):
            self.root = parser("tsx").parse(data).root_node
        else:
            self.root = _parse_declarations(data)

    def written(self, node: Node) -> str:
        """The node as its author wrote it."""
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def imported_path(self, identifier: Node) -> str:
        """The path in `import("path")`, which the grammar was given as a name. Otherwise ""."""
        found = _IMPORT_TYPE.match(self.data, identifier.start_byte)
        return found[1].decode(errors="replace") if found else ""

    def references(self) -> Iterator[tuple[str, str]]:
        """Each `/// <reference>`, as "path" or "types" and what it names."""
        for node in self.root.children:
            if node.type != "comment":
                return
            found = _REFERENCE.match(self.data, node.start_byte, node.end_byte)
            if found:
                yield found[1].decode(), found[2].decode(errors="replace")


def text(node: Node | None) -> str:
    """A name as its author spelt it, or a string without its quotes."""
    name = nodes.text(node)
    return _KEYWORDS.get(name, name)


def field_text(node: Node, field: str) -> str:
    return text(node.child_by_field_name(field))


def with_comments(body: Node, file: ParsedFile) -> Iterator[tuple[Node, Node | None]]:
    """Each statement or member, and the JSDoc comment before it."""
    comment = None
    for node in body.named_children:
        kind = node.type
        if kind == "comment":
            if file.data.startswith(b"/**", node.start_byte):
                comment = node
        elif kind != "decorator":
            yield node, comment
            comment = None


def first_error_line(node: Node) -> int:
    while faulty := [child for child in node.children if child.has_error]:
        node = faulty[0]
    return node.start_point.row + 1


def _parse_declarations(data: bytes) -> Node:
    data = _IMPORT_TYPE.sub(lambda found: b"$" * len(found[0]), data)
    if b"global {" in data:
        data = _INNER_GLOBAL.sub(b"module ${", data)
    root = parser("typescript").parse(data).root_node
    if not root.has_error:
        return root
    for pattern, spelling in _RESPELLINGS:
        data = pattern.sub(spelling, data)
    return parser("typescript").parse(data).root_node
