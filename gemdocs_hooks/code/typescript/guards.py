"""Whether the code itself allows for a name's absence, or knows more than the declarations."""

from gemdocs_hooks.code.typescript.nodes import ancestors, contains, field, first_part, parts, text
from gemdocs_hooks.code.typescript.source import FUNCTIONS, WrittenFile
from gemdocs_hooks.code.typescript.suspects import MEMBER, OPTION, PATH, PROMISE, PROP, Suspect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

_WAIVERS = ("@ts-expect-error", "@ts-ignore")
_TRANSPARENT = {"parenthesized_expression", "non_null_expression", "await_expression"}
_BRANCHING = {"if_statement", "ternary_expression", "while_statement"}
_LOGICAL = {"&&", "||", "??"}
_TESTING = {*_LOGICAL, "==", "===", "!=", "!==", "!", "typeof"}
_GUARD_NAMES = ("is", "has", "assert", "invariant", "ensure", "check", "ok")
_INNER_FIELDS = ("object", "function", "constructor", "module")


class Guards:
    def __init__(self, source: WrittenFile, missing: list[str]) -> None:
        self._source = source
        self._missing = missing
        self._lines = source.code.split("\n")
        self._probed: dict[str, bool] = {}
        self._narrowed: set[str] | None = None

    def cover(self, suspect: Suspect) -> bool:
        if self._is_waived(suspect) or self._is_in_try(suspect):
            return True
        if suspect.role in (OPTION, PROP):
            return False
        if suspect.name not in self._probed:
            self._probed[suspect.name] = self._is_probed(suspect.name)
        if self._probed[suspect.name] or self._is_fallback(suspect.node):
            return True
        return (
            suspect.role in (MEMBER, PROMISE)
            and not suspect.deprecated
            and self._is_explained(suspect.node)
        )

    def _is_waived(self, suspect: Suspect) -> bool:
        """By a comment on its line, or before its line or its statement."""
        statement = next(filter(_is_statement, ancestors(suspect.node)), suspect.node)
        for row in (suspect.node.start_point[0], statement.start_point[0]):
            around = " ".join(self._lines[max(row - 1, 0) : row + 1])
            if any(waiver in around for waiver in _WAIVERS):
                return True
            if suspect.deprecated and "-disable" in around and "deprecat" in around:
                return True
        return False

    def _is_in_try(self, suspect: Suspect) -> bool:
        """A `try` guards only against what throws, unless its one statement makes it a probe."""
        can_throw = suspect.role == PATH or not self._source.is_compiled
        can_throw &= not suspect.deprecated and suspect.role not in (OPTION, PROP)
        for around in ancestors(suspect.node):
            if around.type == "try_statement" and field(around, "handler"):
                body = field(around, "body")
                if len(parts(body)) == 1 or (can_throw and contains(body, suspect.node)):
                    return suspect.role not in (OPTION, PROP)
        return suspect.role == PATH and _is_caught(suspect.node)

    def _is_probed(self, name: str) -> bool:
        """Whether the file tests for the name anywhere, or supplies it itself."""
        return any(map(self._probes_name, self._source.spelt(name)))

    def _probes_name(self, name: "Node") -> bool:
        around = name.parent
        if around is None:
            return False
        if around.type == "string":
            test = around.parent
            return text(field(test, "operator")) == "in" and field(test, "left") == around
        if around.type == "member_expression":
            return field(around, "property") == name and self._is_probe(around)
        has_default = around.type == "object_assignment_pattern" and field(around, "left") == name
        return has_default and not self._source.is_compiled

    def _is_probe(self, member: "Node") -> bool:
        parent = member.parent
        if parent is None:
            return False
        after = member.next_sibling
        if text(field(parent, "operator")) == "typeof" or (after and text(after) == "?."):
            return True
        if self._source.is_compiled:
            return _is_cast(field(member, "object"))
        is_supplied = parent.type == "assignment_expression" and field(parent, "left") == member
        return is_supplied or _is_tested(member) or bool(field(member, "optional_chain"))

    def _is_fallback(self, name: "Node") -> bool:
        """Whether it runs only after a test of the version, or of what the same object has."""
        root = _root_name(name.parent)
        for around in ancestors(name):
            test = _test_before(around, name)
            if test and ("version" in text(test).lower() or self._probes(test, around, root)):
                return True
        return False

    def _probes(self, test: "Node", branching: "Node", root: str) -> bool:
        words = text(test)
        if f"typeof {root}." in words or f" in {root}" in words:
            return True
        # `a.new ?? a.old`, and in JavaScript `if (a.new) ... else a.old()`.
        is_choice = text(field(branching, "operator")) in ("||", "??")
        while test.type in _TRANSPARENT or test.type == "unary_expression":
            test = first_part(test) or branching
        is_member = test.type == "member_expression" or "?." in words
        is_about_root = is_member and _root_name(test) == root
        return is_about_root and (is_choice or self._is_called_in(branching, test))

    def _is_called_in(self, branching: "Node", member: "Node") -> bool:
        return f"{text(member)}(" in text(branching)

    def _is_narrowed(self, root: "Node | None") -> bool:
        if self._narrowed is None:
            self._narrowed = set(map(_root_name, self._narrowed_values()))
        return text(root) in self._narrowed

    def _narrowed_values(self) -> "Iterator[Node | None]":
        """What a test may show to be of a subtype."""
        for node in self._source.all("binary_expression"):
            operator = text(field(node, "operator"))
            if operator in ("instanceof", "in"):
                yield field(node, "left" if operator == "instanceof" else "right")
        for call in self._source.all("call_expression"):
            callee = field(call, "function")
            name = text(field(callee, "property") or callee)
            if name not in self._missing and (name.startswith(_GUARD_NAMES) or _is_tested(call)):
                arguments = parts(field(call, "arguments"))
                yield from arguments or filter(None, [field(callee, "object")])

    def _is_explained(self, name: "Node") -> bool:
        """Whether the owner, or a variable that it comes from, is narrowed somewhere."""
        node = name.parent
        seen = set()
        while node and node.id not in seen:
            seen.add(node.id)
            root = _root(node)
            binding = self._source.binding(root) if root.type == "identifier" else root
            if self._is_narrowed(root) and not (binding and self._source.is_caught(binding)):
                return True
            node = _origin(binding) if binding else None
        return False


def _is_statement(node: "Node") -> bool:
    return node.type.endswith(("_statement", "_declaration"))


def _is_cast(node: "Node | None") -> bool:
    inner = first_part(node) if node and node.type == "parenthesized_expression" else None
    return inner is not None and inner.type == "as_expression" and "any" in text(parts(inner)[-1])


def _is_caught(load: "Node") -> bool:
    """`import("a").catch(...)`"""
    for around in ancestors(load):
        if around.type not in ("member_expression", "call_expression"):
            break
        if text(field(around, "property")) == "catch":
            return True
    return False


def _is_tested(node: "Node") -> bool:
    parent = node.parent
    while parent and parent.type == "parenthesized_expression":
        node = parent
        parent = node.parent
    if parent is None:
        return False
    return field(parent, "condition") == node or text(field(parent, "operator")) in _TESTING


def _test_before(around: "Node", node: "Node") -> "Node | None":
    test = None
    if around.type in _BRANCHING:
        test = field(around, "condition")
    elif around.type == "binary_expression" and text(field(around, "operator")) in _LOGICAL:
        test = field(around, "left")
    return None if contains(test, node) else test


def _root(node: "Node") -> "Node":
    """`a`, for `(await a.b()).c`."""
    while True:
        inner = next(filter(None, map(node.child_by_field_name, _INNER_FIELDS)), None)
        if inner is None and node.type in _TRANSPARENT:
            inner = first_part(node)
        if inner is None:
            return node
        node = inner


def _root_name(node: "Node | None") -> str:
    return text(_root(node)) if node else ""


def _origin(pattern: "Node") -> "Node | None":
    """The expression that a declared name takes its value from."""
    for around in ancestors(pattern):
        if around.type == "variable_declarator":
            return field(around, "value")
        if around.type == "for_in_statement":
            return field(around, "right")
        if around.type in FUNCTIONS or _is_statement(around):
            break
    return None
