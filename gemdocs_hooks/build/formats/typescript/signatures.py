"""A declaration as a short line of code."""

import re

from tree_sitter import Node

from gemdocs_hooks.build.formats.typescript.members import METHODS, modifiers
from gemdocs_hooks.build.formats.typescript.scopes import CLASSES, FUNCTIONS, Declaration
from gemdocs_hooks.build.formats.typescript.syntax import field_text
from gemdocs_hooks.code.typescript.nodes import parts
from gemdocs_hooks.core.shortening import shortened

MOST_LINE = 400
MOST_LINES = 6
_MOST_READ = 20_000
_COMMENT_OR_STRING = re.compile(r"""("[^"\n]*"|'[^'\n]*')|/\*.*?(?:\*/|$)|//[^\n]*""", re.DOTALL)
_NOISE = re.compile(r"""import\(["'][^"']*["']\)\.|\$\d+\b|(?<=[(<\[]) |,? (?=[)>\]])""")
_KEYWORDS = {
    "abstract_class_declaration": "abstract class ",
    "class": "class ",
    "class_declaration": "class ",
    "enum_declaration": "enum ",
    "interface_declaration": "interface ",
    "type_alias_declaration": "type ",
}


def signature(name: str, declarations: list[Declaration]) -> str:
    """A line for each declaration, under the name by which it is exported."""
    lines: dict[str, None] = {}
    for declaration in declarations[: 2 * MOST_LINES]:
        lines[_line(name, declaration)] = None
    return "\n".join(list(lines)[:MOST_LINES]).strip()


def function_in(node: Node) -> Node | None:
    """The node with the parameters, if this declares a function or a method."""
    if node.type in FUNCTIONS or node.type in METHODS:
        return node
    value = node.child_by_field_name("value")
    return value if value and value.type in FUNCTIONS else None


def _line(name: str, declaration: Declaration) -> str:
    node = declaration.node
    kind = node.type
    if kind in ("property_signature", "public_field_definition", "enum_assignment"):
        return _compact(declaration, node.start_byte, node.end_byte)
    if kind in _KEYWORDS:
        return shortened(
            _KEYWORDS[kind] + name + _generics(node) + _heritage(declaration), MOST_LINE
        )
    function = function_in(node)
    if function or kind in ("call_signature", "construct_signature"):
        return _function_line(name, declaration, function or node)
    if kind in ("internal_module", "module"):
        return f"namespace {name}"
    annotation = node.child_by_field_name("type")
    if annotation:
        return f"const {name}{_compact(declaration, annotation.start_byte, annotation.end_byte)}"
    return ""


def _function_line(name: str, declaration: Declaration, function: Node) -> str:
    parameters = function.child_by_field_name("parameters")
    if parameters is None:
        return f"function {name}({field_text(function, 'parameter')})"
    last = function.child_by_field_name("return_type") or parameters
    words = ["function"]
    if function.type in METHODS:
        words = [word.decode(errors="replace") for word in modifiers(function)]
    head = " ".join([*words, name]) + _generics(function)
    return head + _compact(declaration, parameters.start_byte, last.end_byte)


def _generics(node: Node) -> str:
    """Only their names: constraints and defaults are often longer than all the rest."""
    generics = node.child_by_field_name("type_parameters")
    if generics is None:
        return ""
    return f"<{', '.join(field_text(part, 'name') for part in parts(generics))}>"


def _heritage(declaration: Declaration) -> str:
    node = declaration.node
    head = node.child_by_field_name("type_parameters") or node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    if head is None:
        return ""
    is_brief = node.type in CLASSES or node.type == "interface_declaration"
    end = body.start_byte if body and is_brief else node.end_byte
    return f" {_compact(declaration, head.end_byte, end)}".rstrip()


def _compact(declaration: Declaration, start: int, end: int) -> str:
    data = declaration.scope.file.data
    code = data[start : min(end, start + _MOST_READ)].decode(errors="replace")
    if "/" in code:
        code = _COMMENT_OR_STRING.sub(lambda found: found[1] or "", code)
    if "\n" in code or "$" in code or "import(" in code:
        code = _NOISE.sub("", " ".join(code.split(maxsplit=MOST_LINE))[: 3 * MOST_LINE])
    return shortened(code.strip().rstrip(";"), MOST_LINE)
