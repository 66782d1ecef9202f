"""The items inside a macro's call, as far as they can be told without expanding it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from gemdocs_hooks.build.formats.doc_comments import node_text
from gemdocs_hooks.build.formats.rust import syntax
from gemdocs_hooks.build.formats.rust.attributes import Attributes

_ITEM_PATTERN = re.compile(r"\(\s*+(?:\$\(\s*+)?(\$\w++)\s*+:\s*+item\s*+(?:\)\s*+[*+]\s*+)?\)")
_ITEMS_PATTERN = re.compile(r"\((?:\s*+\$\w++\s*+:\s*+item)++\s*+\)")
_VARIABLE = re.compile(r"\$\w++")
_BEFORE_AN_ITEM = ("attribute_item", "line_comment", "block_comment")
_HOLDS_ITEMS = re.compile(rb"\b(?:pub|impl|mod|fn|macro_rules)\b")
_FLAGS = re.compile(rb"\bstruct (\w++) ?: ?[\w:]++ ?\{")
_FLAG = re.compile(rb"\bconst (\w++) ?=")


class MacroExpansion(NamedTuple):
    blocks: list[bytes]
    attributes: Attributes
    """What the macro puts on each item."""
    is_exact: bool
    """Whether it makes nothing else."""


class _Template(NamedTuple):
    """A rule that puts each of a few items in a place of its own, usually below its doc."""

    variables: list[str]
    result: str

    def filled(self, items: list[str]) -> bytes:
        values = dict(zip(self.variables, items, strict=True))
        # Each is put in once, so that no macro can multiply its code.
        result = _VARIABLE.sub(lambda found: values.pop(found[0], found[0]), self.result)
        return result.encode()


class Macros:
    """The simple macros of one crate: those that take nothing, and those that wrap items."""

    def __init__(self) -> None:
        self._constant: dict[str, bytes] = {}
        self._wrapping: dict[str, Attributes] = {}
        self._templates: dict[str, dict[int, _Template]] = {}
        """By the macro's name and the number of items that the rule takes."""

    def learn(self, definition: Node, read_file: Callable[[str], str]) -> None:
        rules = [rule for rule in definition.children if rule.type == "macro_rule"]
        name = syntax.name_of(definition)
        for rule in rules:
            self._learn_template(name, rule)
        if len(rules) != 1:
            return
        pattern = syntax.field(rules[0], "left")
        result = syntax.field(rules[0], "right")[1:-1]
        if not pattern[1:-1].strip():
            self._constant[name] = result.replace("$crate", "crate").encode()
        elif item := _ITEM_PATTERN.fullmatch(pattern):
            above = result.partition(item[1])[0].strip().removeprefix("$(")
            sample = syntax.parse(f"{above}\nstruct Sample;".encode())
            found = list(syntax.attributed(sample, Attributes(), Attributes(), read_file))
            self._wrapping[name] = found[-1][1] if found else Attributes(is_for_tests=True)

    def _learn_template(self, name: str, rule: Node) -> None:
        pattern = syntax.field(rule, "left")
        if _ITEMS_PATTERN.fullmatch(pattern):
            variables = _VARIABLE.findall(pattern)
            template = _Template(variables, syntax.field(rule, "right")[1:-1])
            self._templates.setdefault(name, {}).setdefault(len(variables), template)

    def _filled_template(self, name: str, inside: bytes) -> bytes:
        """Empty unless a rule of that macro takes just so many items."""
        if name in self._wrapping or name not in self._templates:
            return b""
        items = _items_in(inside)
        template = self._templates[name].get(len(items))
        return template.filled(items) if template else b""

    def expansion(self, call: Node, given: Attributes) -> MacroExpansion:
        name = syntax.field(call, "macro").rpartition("::")[2]
        tokens = call.children[-1]
        inside = (tokens.text or b"")[1:-1]
        attributes = self._wrapping.get(name, Attributes()).copy()
        attributes.features = tuple(dict.fromkeys(attributes.features + given.features))
        attributes.is_hidden |= given.is_hidden
        if name in self._constant:
            # Only its first call is followed: one that calls itself would go on for ever.
            return MacroExpansion([self._constant.pop(name)], attributes, is_exact=True)
        if filled := self._filled_template(name, inside):
            return MacroExpansion([filled], attributes, is_exact=True)
        if name == "cfg_if":
            branches = [child for child in tokens.children[1:] if node_text(child).startswith("{")]
            return MacroExpansion(
                [(b.text or b"")[1:-1] for b in branches], attributes, is_exact=True
            )
        if name.endswith("bitflags"):
            inside = _FLAG.sub(
                rb"pub const \1: Self =", _FLAGS.sub(rb"struct \1; impl \1 {", inside)
            )
        blocks = [inside] if _HOLDS_ITEMS.search(inside) else []
        return MacroExpansion(blocks, attributes, is_exact=name in self._wrapping)


def _items_in(code: bytes) -> list[str]:
    """Each with the attributes and comments above it."""
    items = []
    lines = []
    for node in syntax.parse(code).named_children:
        lines.append(node_text(node))
        if node.type not in _BEFORE_AN_ITEM:
            items.append("\n".join(lines))
            lines = []
    return items
