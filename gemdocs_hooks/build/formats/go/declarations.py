"""What one Go file declares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from gemdocs_hooks.build.formats.doc_comments import node_text, one_line, without_bodies
from gemdocs_hooks.build.formats.go.comments import comment_text, deprecation_in

LONGEST_VALUE = 100
MOST_MEMBERS_SHOWN = 30
MOST_SHARING_A_COMMENT = 20
_LANGUAGE = Language(tree_sitter_go.language())
_FUNCTION = re.compile(rb"(?P<head>\nfunc .*+(?<=\{)\n)(?P<body>(?:\t.*+\n|\n)++)(?=\}\n)")
_TYPE_NAME = re.compile(r"[&*(]*+(\w++(?:\.\w++)?)(?=[\[{)]|$)")
_SPECS = ("type_spec", "type_alias", "const_spec", "var_spec")


@dataclass(eq=False, slots=True)
class GoDeclaration:
    name: str
    kind: str
    signature: str
    comment: str
    file: "GoFile"
    deprecation: str = ""
    value_type: str = ""
    """As it is written in `file`, such as `Pot` or `clay.Pot`. So are `embedded` and `alias_of`."""
    embedded: list[str] = field(default_factory=list)
    alias_of: str = ""
    members: dict[str, "GoDeclaration"] = field(default_factory=dict)
    has_unseen_fields: bool = False


def is_exported(name: str) -> bool:
    return name[:1].isupper()


class GoFile:
    def __init__(self, path: str, import_path: str, code: bytes) -> None:
        self.path = path
        self.import_path = import_path
        self.package = ""
        self.comment = ""
        self.imports: dict[str, str] = {}
        """Import paths by the name that the file gives them, or else by a guess at it."""
        self.declarations: list[GoDeclaration] = []
        """Every type, and whatever else is exported."""
        self.methods: list[tuple[str, GoDeclaration]] = []
        self._code = without_bodies(code + b"\n", _FUNCTION, b"`")
        root = Parser(_LANGUAGE).parse(self._code).root_node
        self.has_errors = root.has_error
        for node, comment in self._commented(root):
            self._read(node, comment)
        del self._code

    def _read(self, node: Node, comment: list[Node]) -> None:
        if node.type == "package_clause":
            self.package = node_text(node.named_child(0))
            self.comment = _text(comment)
        elif node.type == "import_declaration":
            self._read_imports(node)
        elif node.type in ("function_declaration", "method_declaration"):
            self._read_function(node, comment)
        elif node.type in ("type_declaration", "const_declaration", "var_declaration"):
            self._read_group(node, _text(comment))

    def _commented(self, parent: Node) -> Iterator[tuple[Node, list[Node]]]:
        """Each child, with the comments right above it or else the one after it on its line."""
        children = parent.named_children
        above: list[Node] = []
        for node, following in zip(children, [*children[1:], None], strict=False):
            if above and self._breaks_between(above[-1], node) > 1:
                above = []
            if node.type != "comment":
                yield node, above or self._beside(node, following)
                above = []
            elif self._starts_line(node):
                above.append(node)

    def _beside(self, node: Node, following: Node | None) -> list[Node]:
        if following and following.type == "comment" and not self._breaks_between(node, following):
            return [following]
        return []

    def _breaks_between(self, first: Node, second: Node) -> int:
        return self._code.count(b"\n", first.end_byte, second.start_byte)

    def _starts_line(self, node: Node) -> bool:
        before = self._code[max(node.start_byte - 100, 0) : node.start_byte]
        return not before.rpartition(b"\n")[2].strip()

    def _read_imports(self, node: Node) -> None:
        for child in node.named_children:
            if child.type == "import_spec_list":
                self._read_imports(child)
            elif child.type == "import_spec":
                path = _field(child, "path").strip('"`')
                last = re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]
                self.imports[_field(child, "name") or last.removeprefix("go-")] = path

    def _read_function(self, node: Node, comment: list[Node]) -> None:
        name = _field(node, "name")
        if not is_exported(name):
            return
        body = node.child_by_field_name("body")
        end = body.start_byte if body else node.end_byte
        signature = one_line(self._code[node.start_byte : end].decode(errors="replace"))
        receiver = node.child_by_field_name("receiver")
        found = self._declare(name, "method" if receiver else "function", signature, _text(comment))
        found.value_type = _first_type(node.child_by_field_name("result"))
        if receiver:
            self.methods.append((_first_type(receiver), found))
        else:
            self.declarations.append(found)

    def _read_group(self, node: Node, group_comment: str) -> None:
        specs = self._specs(node)
        shared_comment = group_comment if len(specs) <= MOST_SHARING_A_COMMENT else ""
        group_deprecation = deprecation_in(group_comment)
        latest_type = ""
        for spec, comment in specs:
            text = _text(comment) or shared_comment
            if spec.type.startswith("type"):
                found = [self._type(spec, text)]
            else:
                latest_type = _type_of_value(spec, latest_type)
                found = self._values(spec, text, latest_type)
            for declaration in found:
                declaration.deprecation = declaration.deprecation or group_deprecation
            self.declarations += found

    def _specs(self, group: Node) -> list[tuple[Node, list[Node]]]:
        last = group.children[-1]
        holder = last if last.type == "var_spec_list" else group
        return [pair for pair in self._commented(holder) if pair[0].type in _SPECS]

    def _values(self, spec: Node, comment: str, written_type: str) -> list[GoDeclaration]:
        keyword = spec.type.removesuffix("_spec")
        names = _names(spec)
        value = _field(spec, "value")
        is_shown = value and len(names) == 1 and len(value) <= LONGEST_VALUE
        ending = f" = {value}" if is_shown else ""
        value_type = _type_name(written_type or value[: value.find("{") + 1])
        found = []
        for name in filter(is_exported, names):
            signature = one_line(f"{keyword} {name} {written_type}".rstrip() + ending)
            found.append(self._declare(name, "variable", signature, comment))
            found[-1].value_type = value_type
        return found

    def _type(self, spec: Node, comment: str) -> GoDeclaration:
        found = self._declare(_field(spec, "name"), "type", "", comment)
        shape = spec.child_by_field_name("type")
        if shape and shape.type in ("struct_type", "interface_type"):
            found.kind = "class"
            head = self._code[spec.start_byte : shape.start_byte].decode(errors="replace")
            keyword = shape.type.removesuffix("_type")
            found.signature = one_line(f"type {head}{keyword}") + self._body(shape, found)
            return found
        found.signature = one_line(f"type {node_text(spec)}")
        other = _type_name(node_text(shape))
        if spec.type == "type_alias":
            found.alias_of = other
        # `type A B` has the fields of B, and `type A = []B` is nothing that can be looked up.
        found.has_unseen_fields = bool(other) != (spec.type == "type_alias")
        return found

    def _body(self, shape: Node, owner: GoDeclaration) -> str:
        """Note a struct's or interface's members, and return the exported ones as code."""
        holder = shape.named_children[-1] if shape.type == "struct_type" else shape
        lines = []
        for node, comment in self._commented(holder):
            if code := self._read_member(node, _text(comment), owner):
                lines.append(f"\t{code}\n")
        if len(lines) > MOST_MEMBERS_SHOWN:
            lines[MOST_MEMBERS_SHOWN:] = ["\t// …\n"]
        return f" {{\n{''.join(lines)}}}" if lines else ""

    def _read_member(self, node: Node, comment: str, owner: GoDeclaration) -> str:
        """Its code, if it is exported."""
        names = _names(node)
        written_type = _field(node, "type")
        if node.type == "type_elem":
            owner.embedded.append(_type_name(node_text(node)))
            return one_line(node_text(node))
        if not names:
            owner.embedded.append(_type_name(written_type))
            names = [owner.embedded[-1].rpartition(".")[2]]
        kind = "method" if node.type == "method_elem" else "property"
        exported = list(filter(is_exported, names))
        if not exported:
            return ""
        signature = " ".join(one_line(node_text(node)).split())
        value_type = _type_name(written_type) or _first_type(node.child_by_field_name("result"))
        for name in exported:
            owner.members[name] = self._declare(name, kind, signature, comment)
            owner.members[name].value_type = value_type
        return signature

    def _declare(self, name: str, kind: str, signature: str, comment: str) -> GoDeclaration:
        return GoDeclaration(name, kind, signature, comment, self, deprecation_in(comment))


def _text(comments: list[Node]) -> str:
    return comment_text(list(map(node_text, comments))) if comments else ""


def _field(node: Node, name: str) -> str:
    return node_text(node.child_by_field_name(name))


def _names(node: Node) -> list[str]:
    return [node_text(name) for name in node.children_by_field_name("name") if name.is_named]


def _type_of_value(spec: Node, previous: str) -> str:
    """A constant with no value of its own repeats the one before it."""
    repeats = spec.type == "const_spec" and not spec.child_by_field_name("value")
    return previous if repeats else _field(spec, "type")


def _first_type(node: Node | None) -> str:
    """The type of a result or receiver, or of the first of several."""
    if node and node.type == "parameter_list":
        node = node.named_children[0].child_by_field_name("type") if node.named_children else None
    return _type_name(node_text(node))


def _type_name(code: str) -> str:
    """For `*clay.Pot[T]`: `clay.Pot`. Empty for a slice, map or function."""
    found = _TYPE_NAME.match(code)
    return found[1] if found and found[1] not in ("map", "struct", "interface") else ""
