"""Turns the syntax of one item into its record."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from gemdocs_hooks.build.formats.doc_comments import node_text, one_line
from gemdocs_hooks.build.formats.rust import syntax
from gemdocs_hooks.build.formats.rust.attributes import Attributes
from gemdocs_hooks.build.formats.rust.items import (
    MACRO,
    TYPE,
    VALUE,
    Impl,
    Mention,
    RustItem,
    RustModule,
    RustPath,
)
from gemdocs_hooks.core.shortening import shortened

LONGEST_CONSTANT = 160
MOST_MEMBERS_SHOWN = 30
MOST_RULES_SHOWN = 4
FUNCTIONS = ("function_item", "function_signature_item")
CONSTANTS = ("const_item", "static_item")
RECORDS = ("struct_item", "enum_item", "union_item")
_MEMBER_KINDS = {
    **dict.fromkeys(FUNCTIONS, "method"),
    **dict.fromkeys(["type_item", "associated_type"], "type"),
    **dict.fromkeys(["const_item", "enum_variant"], "variable"),
    "field_declaration": "property",
}
_INNER_NOTES = re.compile(r"#\[[^\[\]]*+\]\s*+")


@dataclass(frozen=True)
class Declarer:
    """Declares the items of one file in one module."""

    module: RustModule
    file: str
    read_file: Callable[[str], str]
    """Is given the code of an `include_str!`."""
    expand: Callable[[Node, Attributes], Iterator[tuple[Node, Attributes]]]
    """The items in a block, also those inside the macros that it calls."""

    def declare(self, node: Node, attributes: Attributes) -> None:
        kind = node.type
        if kind == "impl_item":
            self._impl(node, attributes)
        elif kind == "macro_definition":
            self._macro(node, attributes)
        elif kind in (*RECORDS, "trait_item", "type_item"):
            self.module.declare(self._type(node, attributes), TYPE)
        elif attributes.procedural:
            self._procedural_macro(node, attributes)
        elif kind in (*FUNCTIONS, *CONSTANTS) and syntax.is_public(node):
            item = self._item(node, "function" if kind in FUNCTIONS else "variable", attributes)
            self.module.declare(item, VALUE)

    def _item(self, node: Node, kind: str, attributes: Attributes) -> RustItem:
        name = syntax.name_of(node)
        item = RustItem(name, kind, _signature(node), attributes, self.file, syntax.is_public(node))
        written = syntax.field(node, "return_type" if node.type in FUNCTIONS else "type")
        if kind != "type" and "async fn" not in item.signature:
            item.value_type = self._mention(syntax.result_path(written))
        return item

    def _mention(self, path: RustPath) -> Mention | None:
        return Mention(self.module, path) if path else None

    def _add_base(self, item: RustItem, written: str) -> None:
        if base := self._mention(syntax.type_path(written)):
            item.bases.append(base)

    def _type(self, node: Node, attributes: Attributes) -> RustItem:
        item = self._item(node, "type" if node.type == "type_item" else "class", attributes)
        if node.type == "type_item":
            self._add_base(item, syntax.field(node, "type"))
        bounds = node.child_by_field_name("bounds")
        for bound in bounds.named_children if bounds else []:
            self._add_base(item, node_text(bound))
        if item.is_public:
            are_public = node.type in ("enum_item", "trait_item")
            self._add_members(item, node, Attributes(), are_public)
        if node.type in RECORDS:
            item.signature += _fields(item, node)
        return item

    def _add_members(
        self, owner: RustItem, node: Node, given: Attributes, are_public: bool
    ) -> None:
        body = node.child_by_field_name("body")
        for child, attributes in self.expand(body, given) if body else []:
            kind = _MEMBER_KINDS.get(child.type)
            if kind and (are_public or syntax.is_public(child)):
                member = self._item(child, kind, attributes)
                member.is_public = True
                owner.members.setdefault(member.name, member)

    def _impl(self, node: Node, attributes: Attributes) -> None:
        target = self._mention(syntax.type_path(syntax.field(node, "type")))
        trait = syntax.field(node, "trait")
        if target is None or "!" in syntax.head(node):
            return
        holder = RustItem("", "", "", attributes, self.file, is_public=False)
        given = attributes.copy()
        given.doc = []
        self._add_members(holder, node, given, are_public=bool(trait))
        if trait:
            self._keep_what_is_its_own(holder, trait)
        self.module.crate.impls.append(Impl(target, holder))

    def _keep_what_is_its_own(self, holder: RustItem, trait: str) -> None:
        """A trait's method is described by the trait, unless the impl says more."""
        self._add_base(holder, trait)
        if trait.endswith("Deref") and "Target" in holder.members:
            self._add_base(holder, holder.members["Target"].signature.partition("= ")[2])
        for name, member in list(holder.members.items()):
            if not member.attributes.doc:
                holder.trait_methods.append(name)
                del holder.members[name]

    def _macro(self, node: Node, attributes: Attributes) -> None:
        name = syntax.name_of(node)
        rules = [syntax.field(rule, "left") for rule in node.children if rule.type == "macro_rule"]
        calls = [f"{name}!{shortened(one_line(rule), 200)}" for rule in rules if "@" not in rule]
        signature = "\n".join(calls[:MOST_RULES_SHOWN]) or f"{name}!(…)"
        is_exported = attributes.is_exported_macro
        item = RustItem(name, "function", signature, attributes, self.file, is_exported)
        (self.module.crate.root if is_exported else self.module).declare(item, MACRO)

    def _procedural_macro(self, node: Node, attributes: Attributes) -> None:
        name = syntax.name_of(node)
        signature = f"#[{name}]" if "_attribute" in attributes.procedural else f"{name}!(…)"
        if derived := re.match(r"proc_macro_derive\s*+\(\s*+(\w++)", attributes.procedural):
            name = derived[1]
            signature = f"#[derive({name})]"
        self.module.declare(
            RustItem(name, "function", signature, attributes, self.file, True), MACRO
        )


def _signature(node: Node) -> str:
    if node.type == "enum_variant":
        return _INNER_NOTES.sub("", one_line(node_text(node))).replace(", }", " }")
    if node.type in CONSTANTS and node.end_byte - node.start_byte > LONGEST_CONSTANT:
        return syntax.head(node, "value")
    return syntax.head(node)


def _fields(record: RustItem, node: Node) -> str:
    """The code of a struct's public fields, or of an enum's variants."""
    body = node.child_by_field_name("body")
    if body and body.type == "ordered_field_declaration_list":
        code = _INNER_NOTES.sub("", one_line(node_text(body)))
        return code if "pub " in code else "(/* private */)"
    shown = [member for member in record.members.values() if not member.attributes.is_hidden]
    lines = [f"    {member.signature},\n" for member in shown[:MOST_MEMBERS_SHOWN]]
    if len(shown) > MOST_MEMBERS_SHOWN:
        lines.append("    // …\n")
    return f" {{\n{''.join(lines)}}}" if lines else ""
