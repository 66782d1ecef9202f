"""A definition's docstring, wherever the package keeps it."""

import ast
import re

from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    Function,
    Variable,
    last_name,
)
from gemdocs_hooks.build.formats.python.values import GAP, Evaluator, Frame

_GIVES_DOC = re.compile(r"(?i)doc|append|wraps|copy|substitut|inherit")
_PLACEHOLDER = re.compile(r"%\(([\w:.]+)\)s|\{(\w+)\}")
_LONE_PLACEHOLDER = re.compile(rf"(?m)^ *(%\([\w:.]+\)s|\{{[\w.]+\}}|%s|{GAP}) *\n")
_OWN_SIGNATURES = re.compile(r"\A(?:\s*[\w.]+\((?:.*\n)+? *(?:--\n *)?\n){1,2}")
_DEEPEST_BORROWING = 3


class AttachedDocs:
    def __init__(
        self, evaluator: Evaluator, patched: dict[str, tuple[ast.expr, BindingScope]]
    ) -> None:
        self._evaluator = evaluator
        self._patched = patched

    def raw(self, definition: Class | Function | Variable, depth: int = 0) -> str:
        doc = definition.doc or self._from_elsewhere(definition, depth)
        if not isinstance(definition, Variable):
            for node in definition.decorators:
                if isinstance(node, ast.Call) and _GIVES_DOC.search(last_name(node)):
                    doc = self._decorated(doc, node, Frame(definition.scope), depth)
        return _LONE_PLACEHOLDER.sub("", doc) if "%" in doc or "}\n" in doc or GAP in doc else doc

    def _from_elsewhere(self, definition: Class | Function | Variable, depth: int) -> str:
        owner = definition.scope.owner
        key = f"{owner.name}.{definition.name}" if owner else definition.name
        patch = self._patched.get(f"{definition.scope.module.name}:{key}") or self._patched.get(key)
        if patch:
            node, scope = patch
            doc = self._text(node, Frame(scope), depth)
            # Docs of compiled code start with a signature of their own.
            return _OWN_SIGNATURES.sub("\n", doc)
        if isinstance(definition, Function):
            return next(filter(None, (overload.doc for overload in definition.overloads)), "")
        declared = definition.body.names.get("__doc__") if isinstance(definition, Class) else None
        if isinstance(declared, Variable) and declared.value:
            return self._text(declared.value, Frame(declared.scope), depth)
        return ""

    def _decorated(self, doc: str, call: ast.Call, frame: Frame, depth: int) -> str:
        if not doc and call.args:
            doc = self._text(call.args[0], frame, depth)
        if not call.keywords:
            return doc
        values = {word.arg: self._text(word.value, frame, depth) for word in call.keywords}
        return _PLACEHOLDER.sub(lambda found: values.get(found[1] or found[2]) or found[0], doc)

    def _text(self, node: ast.expr, frame: Frame, depth: int) -> str:
        if isinstance(node, ast.Attribute) and node.attr == "__doc__":
            node = node.value
        value = self._evaluator.constant(node, frame)
        if isinstance(value, Function | Class) and depth < _DEEPEST_BORROWING:
            return self.raw(value, depth + 1)
        return value if isinstance(value, str) and value.strip(GAP) else ""
