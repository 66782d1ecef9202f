"""A parsed file: its nodes by kind, and where each of its names is declared."""

from gemdocs_hooks.code.typescript.grammar import parser
from gemdocs_hooks.code.typescript.nodes import (
    FUNCTION_VALUES,
    ancestors,
    contains,
    field,
    parts,
    text,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

FUNCTIONS = {
    *FUNCTION_VALUES,
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
}
_BLOCKS = {"statement_block", "for_statement", "for_in_statement", "switch_body", "catch_clause"}
_WITHOUT_CODE = ("string", "jsx_closing_element")
_FEW_SCOPES = 12
_PARAMETERS = {"required_parameter", "optional_parameter"}
# For each kind of node that declares values, the field with their names.
_DECLARING = {
    "abstract_class_declaration": "name",
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "class": "name",
    "class_declaration": "name",
    "enum_declaration": "name",
    "for_in_statement": "left",
    "function_declaration": "name",
    "function_expression": "name",
    "generator_function": "name",
    "generator_function_declaration": "name",
    "internal_module": "name",
    "optional_parameter": "pattern",
    "required_parameter": "pattern",
    "variable_declarator": "name",
}
_DECLARING_TYPES = ("interface_declaration", "type_alias_declaration", "type_parameter")
_NAMES = {"identifier", "type_identifier", "shorthand_property_identifier_pattern"}
_PATTERN_FIELDS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}


class WrittenFile:
    def __init__(self, code: str, path: str) -> None:
        self.code = code
        self.path = path
        suffix = path.rpartition(".")[2].lower()
        self.is_compiled = "ts" in suffix and "@ts-nocheck" not in code
        """Whether TypeScript holds it to the declarations. Else only what runs counts."""
        self.may_load_by_call = "require" in code or "import(" in code
        grammar = "typescript" if suffix.endswith("ts") else "tsx"
        self._data = code.encode(errors="replace")
        self.root = parser(grammar).parse(self._data).root_node
        self._by_kind = _by_kind(self.root)
        self._declared: dict[bytes, list[tuple[Node, Node]]] = {}
        self._bindings: dict[bytes, dict[Node, Node | None]] = {}
        for declaration, name in self._declarations():
            self._declared.setdefault(name.text or b"", []).append((declaration, name))
        errors = (field(clause, "parameter") for clause in self.all("catch_clause"))
        self._caught = {error.id for error in errors if error}
        self.own_types = {text(field(node, "name")) for node in self.all(*_DECLARING_TYPES)}
        self.reassigned = self._assignments()
        """The assignments to each variable, and to each member as it is written."""

    def all(self, *kinds: str) -> "Iterator[Node]":
        for kind in kinds:
            yield from self._by_kind.get(kind, ())

    def spelt(self, name: str) -> "Iterator[Node]":
        """Each node that is just this name, also inside a string's quotes."""
        word = name.encode(errors="replace")
        at = self._data.find(word) if word else -1
        while at >= 0:
            node = self.root.descendant_for_byte_range(at, at + len(word))
            if node and node.end_byte - node.start_byte == len(word):
                yield node
            at = self._data.find(word, at + len(word))

    def binding(self, use: "Node") -> "Node | None":
        """The name in the declaration that a use refers to. None if there is not exactly one."""
        name = use.text or b""
        if name not in self._bindings:
            self._bindings[name] = self._by_scope(self._declared.get(name, []))
        by_scope = self._bindings[name]
        if len(by_scope) <= _FEW_SCOPES:  # asking for a node's parents is slow
            around = [scope for scope in by_scope if contains(scope, use)]
            return by_scope[max(around, key=_narrowness)] if around else None
        for scope in ancestors(use):
            if scope in by_scope:
                return by_scope[scope]
        return None

    def only_value(self, target: str, scope: "Node | None") -> "Node | None":
        """What the file's one assignment to a variable or a member gives it, inside this scope."""
        assignments = self.reassigned.get(target, [])
        if len(assignments) != 1 or text(field(assignments[0], "left")) != target:
            return None
        return field(assignments[0], "right") if contains(scope, assignments[0]) else None

    def is_caught(self, binding: "Node") -> bool:
        """Whether it is the error of a `catch`."""
        return binding.id in self._caught

    def _assignments(self) -> "dict[str, list[Node]]":
        assignments: dict[str, list[Node]] = {}
        for node in self.all("assignment_expression", "augmented_assignment_expression"):
            target = field(node, "left")
            for name in list(map(text, _names_in(target))) or [text(target)]:
                assignments.setdefault(name, []).append(node)
        return assignments

    def _declarations(self) -> "Iterator[tuple[Node, Node]]":
        for kind, name_field in _DECLARING.items():
            for declaration in self.all(kind):
                for name in _names_in(field(declaration, name_field)):
                    yield declaration, name
        for specifier in self.all("import_specifier"):
            yield specifier, parts(specifier)[-1]
        kinds = ("import_clause", "namespace_import", "import_require_clause", "import_alias")
        for clause in self.all(*kinds):
            for name in parts(clause)[:1]:
                if name.type == "identifier":
                    yield clause, name

    def _by_scope(self, declarations: "list[tuple[Node, Node]]") -> "dict[Node, Node | None]":
        by_scope: dict[Node, Node | None] = {}
        for declaration, name in declarations:
            scope = _scope_of(declaration) or self.root
            by_scope[scope] = None if scope in by_scope else name
        return by_scope


def _narrowness(scope: "Node") -> int:
    return scope.start_byte - scope.end_byte


def _by_kind(root: "Node") -> "dict[str, list[Node]]":
    nodes = [root]
    by_kind: dict[str, list[Node]] = {}
    for node in nodes:
        if node.named_child_count and (kind := node.type) not in _WITHOUT_CODE:
            nodes += node.named_children
            by_kind.setdefault(kind, []).append(node)
    return by_kind


def _names_in(pattern: "Node | None") -> "Iterator[Node]":
    if pattern is None:
        return
    kind = pattern.type
    if kind in _NAMES:
        yield pattern
    elif kind in _PATTERN_FIELDS:
        yield from _names_in(field(pattern, _PATTERN_FIELDS[kind]))
    elif kind.endswith("_pattern"):
        for part in pattern.named_children:
            yield from _names_in(part)


def _scope_of(declaration: "Node") -> "Node | None":
    kind = declaration.type
    parent = declaration.parent
    if kind in FUNCTION_VALUES or kind in _BLOCKS or kind == "class" or parent is None:
        return declaration
    if kind in _PARAMETERS:
        return parent.parent
    is_hoisted = parent.type == "variable_declaration"
    for around in ancestors(declaration):
        if around.type in (FUNCTIONS if is_hoisted else _BLOCKS):
            return around
    return None
