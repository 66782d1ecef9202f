"""A definition's docstring, wherever the package keeps it."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from textwrap import dedent, indent

from gemdocs_hooks.build.formats.python.decorators import Decorators
from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    Definition,
    Function,
    Variable,
    callee_name,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.doc_parts import DocParts
from gemdocs_hooks.build.formats.python.values import GAP, Evaluator, Frame

_GIVES_DOC = re.compile(r"(?i)doc|append|wraps|copy|substitut|inherit")
_PLACEHOLDER = re.compile(r"%\(([\w:.]+)\)s|\{(\w+)\}")
_LONE_PLACEHOLDER = re.compile(rf"(?m)^( *)(?:%\(([\w:.]+)\)s|\{{([\w.]+)\}}|%s|{GAP}) *\n")
_OWN_SIGNATURES = re.compile(r"\A(?:\s*[\w.]+\((?:.*\n)+? *(?:--\n *)?\n){1,2}")
_LOOKED_INTO = re.compile(r"getattr\(([\w.]+), [\w.]+\)")
_DEEPEST_BORROWING = 3

Documented = Class | Function | Variable


class AttachedDocs:
    def __init__(
        self,
        evaluator: Evaluator,
        decorators: Decorators,
        patched: dict[str, tuple[ast.expr, BindingScope]],
    ) -> None:
        self._evaluator = evaluator
        self._resolver = evaluator.resolver
        self._decorators = decorators
        self._patched = patched
        self._parts = DocParts(self._resolver.loader)
        self._lenders = cache(self._lenders_of)
        self._assigned_in = cache(_docs_assigned_in)

    def raw(self, definition: Documented, depth: int = 0, name: str = "") -> str:
        """`name` is its public one, by which a doc may be attached from a distance."""
        doc = definition.doc or self._from_elsewhere(definition, depth, name)
        if not isinstance(definition, Variable):
            for node in definition.decorators:
                doc = self._decorated(doc, node, definition, depth)
        if "%" in doc or "}\n" in doc or GAP in doc:
            return self._with_parts(doc, definition.scope, depth)
        return doc

    def _from_elsewhere(self, definition: Documented, depth: int, name: str) -> str:
        if patch := self._patch_of(definition, name):
            node, scope = patch
            # Docs of compiled code start with a signature of their own.
            return _OWN_SIGNATURES.sub("\n", self._text(node, scope, depth))
        if isinstance(definition, Function):
            return next(filter(None, (overload.doc for overload in definition.overloads)), "")
        if isinstance(definition, Variable):
            return self._of_made_object(definition, depth)
        declared = definition.body.names.get("__doc__")
        if isinstance(declared, Variable) and declared.value:
            return self._text(declared.value, declared.scope, depth)
        return ""

    def _patch_of(self, definition: Documented, name: str) -> tuple[ast.expr, BindingScope] | None:
        scope = definition.scope
        keys = [definition.name]
        if scope.owner:
            if assigned := self._assigned_in(scope).get(definition.name):
                return assigned, scope
            keys = [f"{scope.owner.name}.{definition.name}", ".".join(name.split(".")[-2:])]
        keys.insert(0, f"{scope.module.name}:{keys[0]}")
        return next(filter(None, map(self._patched.get, keys)), None)

    def _of_made_object(self, variable: Variable, depth: int) -> str:
        """For `day = field("day", "The day…")` and for `table = as_method(tables.table)`."""
        call = variable.value
        if not isinstance(call, ast.Call):
            return ""
        for node in _doc_arguments(call, variable):
            if doc := self._text(node, variable.scope, depth):
                return doc
        names = [*filter(None, map(string_in, call.args)), variable.name]
        return self._lent(call, variable.scope, names, depth)

    def _decorated(self, doc: str, node: ast.expr, definition: Class | Function, depth: int) -> str:
        scope = definition.scope
        if not isinstance(node, ast.Call):
            return doc or self._lent(node, scope, [definition.name], depth)
        if not _GIVES_DOC.search(last_name(node)):
            return doc
        if not doc and node.args:
            doc = self._text(node.args[0], scope, depth)
        return self._with_keywords(doc, node, scope, depth)

    def _lent(self, maker: ast.expr, scope: BindingScope, names: list[str], depth: int) -> str:
        """The doc that a decorator or a factory copies from what it looks up by name."""
        for lender in self._lenders(self._resolver.find(callee_name(maker), scope)):
            for name in names:
                if doc := self._doc_of(self._resolver.attribute(lender, name), depth):
                    return doc
        return ""

    def _lenders_of(self, maker: Definition | None) -> list[Definition]:
        source = self._decorators.source_of(maker) or ""
        if not isinstance(maker, Function | Class) or "__doc__" not in source:
            return []
        holders = [self._resolver.find(name, maker.scope) for name in _LOOKED_INTO.findall(source)]
        return list(filter(None, holders))

    def _with_keywords(self, doc: str, call: ast.Call, scope: BindingScope, depth: int) -> str:
        if not call.keywords:
            return doc
        values = {word.arg: self._text(word.value, scope, depth) for word in call.keywords}
        return _PLACEHOLDER.sub(lambda found: values.get(found[1] or found[2]) or found[0], doc)

    def _with_parts(self, doc: str, scope: BindingScope, depth: int) -> str:
        """A placeholder that has a line to itself gets the piece of that name, or is left out."""

        def part_for(found: re.Match[str]) -> str:
            return indent(self._part(found[2] or found[3] or "", scope, depth), found[1])

        return _LONE_PLACEHOLDER.sub(part_for, doc)

    def _part(self, name: str, user: BindingScope, depth: int) -> str:
        """Empty unless just one paragraph of that name is near."""
        if depth >= _DEEPEST_BORROWING or not name[:1].isidentifier():
            return ""
        parts = self._parts.named(name, user)
        texts = {self._text(part.node, part.scope, depth + 1).strip("\n") for part in parts}
        paragraphs = [dedent(text).rstrip() for text in texts if "\n" in text.strip()]
        if len(paragraphs) != 1:
            return ""
        return self._with_parts(f"{paragraphs[0]}\n", user, depth + 1)

    def _text(self, node: ast.expr, scope: BindingScope, depth: int) -> str:
        if isinstance(node, ast.Attribute) and node.attr == "__doc__":
            node = node.value
        value = self._evaluator.constant(node, Frame(scope))
        if not isinstance(value, str):
            return self._doc_of(value, depth)
        if GAP in value and isinstance(node, ast.Call) and last_name(node) == "format":
            return self._formatted(node, scope, depth)
        return value if value.strip(GAP) else ""

    def _formatted(self, call: ast.Call, scope: BindingScope, depth: int) -> str:
        """With the placeholders left in for which the call gives no known text."""
        template = call.func.value if isinstance(call.func, ast.Attribute) else call.func
        return self._with_keywords(self._text(template, scope, depth), call, scope, depth)

    def _doc_of(self, found: object, depth: int) -> str:
        if isinstance(found, Documented) and depth < _DEEPEST_BORROWING:
            return self.raw(found, depth + 1)
        return ""


def _doc_arguments(call: ast.Call, variable: Variable) -> Iterator[ast.expr]:
    """The arguments that are the variable's doc, or that name what it stands for."""
    yield from (word.value for word in call.keywords if word.arg in ("doc", "docstring"))
    is_named = variable.name in map(string_in, call.args)
    for node in call.args:
        if isinstance(node, ast.Call) and not is_named:
            yield from _doc_arguments(node, variable)
        elif _may_lend_doc(node, variable, is_named):
            yield node


def _may_lend_doc(argument: ast.expr, variable: Variable, is_named: bool) -> bool:
    """A member's maker that is told the member's name is making more than a plain value."""
    if last_name(argument).strip("_").removeprefix("get_") == variable.name:
        return True
    is_telling = "\n" in string_in(argument) or bool(dotted_name(argument))
    return is_telling and is_named and variable.scope.owner is not None


def _docs_assigned_in(body: BindingScope) -> dict[str, ast.expr]:
    """For `fire.__doc__ = …` in a class's body."""
    docs = {}
    for node in body.effects:
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__doc__":
            docs[dotted_name(node.targets[0]).removesuffix(".__doc__")] = node.value
    return docs
