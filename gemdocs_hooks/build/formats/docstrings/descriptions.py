"""A Python object's signature and docs, as a documentation generator would show them."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gemdocs_hooks.build.formats.docstrings.codebase import Codebase
from gemdocs_hooks.build.formats.docstrings.definitions import (
    FunctionNode,
    PythonObject,
    last_name,
    string_in,
)

LONGEST_VALUE = 120
_RECORD_MAKERS = {"dataclass", "define", "frozen", "mutable", "NamedTuple"}
_LISTS = "Args|Arguments|Attributes|Keyword Arg(?:ument)?s|(?:Other )?Parameters|Raises|Warns"
_TEXTS = "Examples?|Notes?|References|Returns?|See Also|Todo|Warnings?|Yields?"
_SECTION = re.compile(rf"^(?:({_LISTS})|({_TEXTS})):\n((?:\n*+[ \t]++\S.*+)++)", re.M | re.I)
_ENTRY = re.compile(r"`?((?:\\?\*){0,2}[\w.]++)`?( \([^\n]*?\))?:(?=\s|$)")


class Found(NamedTuple):
    """An object under the name by which a page asked for it."""

    name: str
    definition: PythonObject
    owner: PythonObject | None


@dataclass(frozen=True)
class MemberFilter:
    """Which members of a class or module a page shows."""

    named: tuple[str, ...] = ()
    all_public: bool = False
    undocumented: bool = False
    inherited: bool = False
    excluded: tuple[str, ...] = ()


def find_object(codebase: Codebase, dotted: str) -> Found | None:
    definition = codebase.find(dotted)
    if definition is None:
        return None
    parent, _, name = dotted.rpartition(".")
    return Found(name, definition, codebase.find(parent))


def members_of(codebase: Codebase, owner: PythonObject, selection: MemberFilter) -> Iterator[Found]:
    for name in _selected_names(codebase, owner, selection):
        definition = codebase.member(owner, name)
        if definition is None or definition.kind == "module":
            continue
        is_wanted = selection.undocumented or name in selection.named
        if is_wanted or codebase.doc_of(definition, owner, name):
            yield Found(name, definition, owner)


def signature_of(codebase: Codebase, found: Found, shown_name: str) -> str:
    node = found.definition.node
    if isinstance(node, ast.ClassDef):
        return f"class {shown_name}{_class_parameters(codebase, found.definition)}"
    if not isinstance(node, FunctionNode):
        return shown_name + _typed_value(node)
    if found.definition.kind == "property":
        return f"property {shown_name}{_typed(node.returns)}"
    decorators = found.definition.decorators
    is_method = found.owner is not None and found.owner.kind == "class"
    parameters = _parameters(node, is_method and "staticmethod" not in decorators)
    words = [name for name in decorators if name in ("classmethod", "staticmethod")]
    if isinstance(node, ast.AsyncFunctionDef):
        words.append("async")
    result = f" -> {_type(node.returns)}" if node.returns else ""
    return " ".join([*words, shown_name]) + parameters + result


def text_of_object(codebase: Codebase, found: Found) -> list[str]:
    """Its docstring and what else the code says of it: paragraphs in the docstring's own markup."""
    definition = found.definition
    texts = [_deprecation(definition), codebase.doc_of(definition, found.owner, found.name)]
    function = definition.node
    constructor = definition.members.get("__init__")
    if isinstance(constructor, PythonObject):
        texts.append(constructor.doc)
        function = constructor.node
    if isinstance(function, FunctionNode):
        texts.append(_annotated_docs(function))
    return [_SECTION.sub(_google_section, text) for text in texts if text]


def _selected_names(codebase: Codebase, owner: PythonObject, selection: MemberFilter) -> list[str]:
    names = list(selection.named)
    if selection.all_public:
        listed = codebase.member_names(owner, selection.inherited)
        names += [name for name in listed if not name.startswith("_")]
    return [name for name in dict.fromkeys(names) if name not in selection.excluded]


def _class_parameters(codebase: Codebase, definition: PythonObject) -> str:
    assert isinstance(definition.node, ast.ClassDef)
    marks = [*definition.decorators, *map(last_name, definition.node.bases)]
    if _RECORD_MAKERS.intersection(marks) and "__init__" not in definition.members:
        return f"({', '.join(_fields(codebase, definition))})"
    for name in ("__init__", "__new__"):
        constructor = codebase.member(definition, name)
        if constructor and isinstance(constructor.node, FunctionNode):
            return _parameters(constructor.node, is_bound=True)
    return ""


def _fields(codebase: Codebase, record: PythonObject) -> list[str]:
    fields = {}
    for holder in reversed(codebase.lineage(record)):
        for name, member in holder.members.items():
            node = getattr(member, "node", None)
            if isinstance(node, ast.AnnAssign) and last_name(node.annotation) != "ClassVar":
                fields[name] = name + _typed_value(node)
    return list(fields.values())


def _parameters(function: FunctionNode, is_bound: bool) -> str:
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + list(given.defaults)
    parts = list(map(_parameter, positional, defaults))
    if given.posonlyargs:
        parts.insert(len(given.posonlyargs), "/")
    if is_bound:
        del parts[: 2 if parts[1:2] == ["/"] else 1]
    if given.vararg:
        parts.append("*" + _parameter(given.vararg, None))
    elif given.kwonlyargs:
        parts.append("*")
    parts += map(_parameter, given.kwonlyargs, given.kw_defaults)
    if given.kwarg:
        parts.append("**" + _parameter(given.kwarg, None))
    return f"({', '.join(parts)})"


def _parameter(parameter: ast.arg, default: ast.expr | None) -> str:
    text = parameter.arg + _typed(parameter.annotation)
    if default is None:
        return text
    return text + (" = " if parameter.annotation else "=") + _value(default)


def _typed_value(assignment: ast.AST | None) -> str:
    value = getattr(assignment, "value", None)
    return _typed(getattr(assignment, "annotation", None)) + (
        f" = {_value(value)}" if value else ""
    )


def _typed(annotation: ast.expr | None) -> str:
    return f": {_type(annotation)}" if annotation else ""


def _type(annotation: ast.expr) -> str:
    parts = _annotated_parts(annotation)
    if any(last_name(part) == "Doc" for part in parts):
        annotation = parts[0]
    return " ".join(string_in(annotation).split()) or ast.unparse(annotation)


def _value(node: ast.expr) -> str:
    text = ast.unparse(node)
    return text if len(text) <= LONGEST_VALUE else "..."


def _annotated_parts(annotation: ast.expr | None) -> list[ast.expr]:
    if isinstance(annotation, ast.Subscript) and last_name(annotation) == "Annotated":
        return getattr(annotation.slice, "elts", [])
    return []


def _annotated_docs(function: FunctionNode) -> str:
    """The parameters that are documented as `Annotated[str, Doc("...")]`."""
    entries = []
    for parameter in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs):
        notes = list(filter(None, map(_note, _annotated_parts(parameter.annotation))))
        if notes:
            entries.append(_item(f"`{parameter.arg}`: " + "\n\n".join(notes)))
    return "\n\n".join(["**Parameters:**", *entries]) if entries else ""


def _deprecation(definition: PythonObject) -> str:
    return " ".join(filter(None, map(_note, getattr(definition.node, "decorator_list", []))))


def _note(node: ast.expr) -> str:
    """What a call of `Doc` or `deprecated` says."""
    if not isinstance(node, ast.Call) or not node.args:
        return ""
    text = inspect.cleandoc(string_in(node.args[0])).strip()
    if last_name(node) == "deprecated":
        return f"**Deprecated:** {text}".strip()
    return text if last_name(node) == "Doc" else ""


def _google_section(section: re.Match[str]) -> str:
    """`Args:` and its like, in a form that reads the same as Markdown and as reStructuredText."""
    body = textwrap.dedent(section[3]).strip("\n")
    if section[1]:
        body = "\n".join(map(_entry, re.split(r"\n(?=\S)", body)))
    return f"\n**{section[1] or section[2]}:**\n\n{body}\n"


def _entry(text: str) -> str:
    text = inspect.cleandoc(text)
    if named := _ENTRY.match(text):
        name = named[1].replace("\\", "")
        kind = (named[2] or "").replace("~", "")
        text = f"`{name}`{kind}:{text[named.end() :]}"
    return _item(text.removeprefix("- "))


def _item(text: str) -> str:
    return "- " + textwrap.indent(text, "  ")[2:]
