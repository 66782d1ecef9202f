"""The warnings of deprecation that a function gives when it is called."""

import ast
import re
from collections.abc import Iterator

from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    arguments_of,
    assigned_in,
    defaults_of,
    dotted_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.notices import (
    SAYS_REMOVED,
    Notices,
    keyword_deprecated_by,
    message_in,
    warning_in,
)
from gemdocs_hooks.build.formats.python.values import UNKNOWN, Evaluator, Frame


class WarningBody:
    """Reads the warnings at the top level of a function, and under tests of one parameter."""

    def __init__(
        self, evaluator: Evaluator, scope: BindingScope, tree: ast.FunctionDef, notices: Notices
    ) -> None:
        self._evaluator = evaluator
        self._tree = tree
        self._notices = notices
        declared = tree.args
        names = [node.arg for node in ast.walk(declared) if isinstance(node, ast.arg)]
        self._frame = Frame(scope, dict.fromkeys(names, UNKNOWN))
        self._keywords = set(defaults_of(tree))
        """With each string in it, if it takes other keywords too."""
        if declared.kwarg:
            self._keywords.update(
                string_in(node) for node in ast.walk(tree) if isinstance(node, ast.Constant)
            )
        self._keywords.discard("")
        self._others = declared.kwarg.arg if declared.kwarg else None
        self._holders = {name: (name, value) for name, value in defaults_of(tree).items()}
        """For a variable, the keyword that it holds and its value when that is not given."""

    def read_refusal(self, name: str) -> None:
        """A function may be kept only to raise an error that says where it went."""
        first = self._tree.body[0]
        message = self._refusal(first) if isinstance(first, ast.Raise) else ""
        if re.search(rf"\b{name}\b", message):
            self._notices.whole = self._notices.whole or message

    def read(self) -> None:
        may_have_left = False
        for statement in self._tree.body:
            if isinstance(statement, ast.If):
                self._condition(statement)
            elif (warning := self._warning(statement)) and not may_have_left:
                self._notices.whole = self._notices.whole or warning
            may_have_left = may_have_left or _may_return(statement)
        for statement in _nested_statements(self._tree.body):
            self._note_stated(self._warning(statement))

    def _note_stated(self, warning: str) -> None:
        """A warning that calls a keyword deprecated outright holds under any condition."""
        keyword = keyword_deprecated_by(warning)
        if keyword in self._keywords and keyword != self._tree.name:
            self._notices.deprecated.setdefault(keyword, warning)

    def _warning(self, statement: ast.stmt) -> str:
        if isinstance(statement, ast.Assign):
            self._frame.assign(
                statement.targets[0], self._evaluator.constant(statement.value, self._frame)
            )
            name = dotted_name(statement.targets[0])
            self._holders.pop(name, None)
            if holder := self._taken_from_others(statement.value):
                self._holders[name] = holder
        elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            return warning_in(statement.value, self._evaluator, self._frame)
        return ""

    def _condition(self, node: ast.If) -> None:
        keywords = list(filter(None, map(self._keyword_given_if, _alternatives(node.test))))
        if keywords:
            self._note(keywords, node.body)
            if len(node.orelse) == 1 and isinstance(node.orelse[0], ast.If):
                self._condition(node.orelse[0])
        for name in assigned_in(node):  # it no longer tells what was given
            self._holders.pop(name, None)

    def _note(self, keywords: list[str], body: list[ast.stmt]) -> None:
        for statement in body:
            told = self._notices.deprecated
            message = self._warning(statement)
            if isinstance(statement, ast.Raise):
                told = self._notices.removed
                message = self._refusal(statement)
            for keyword in keywords:
                if re.search(rf"\b{keyword}\b", message) or message.startswith("Deprecated"):
                    told.setdefault(keyword, message)

    def _refusal(self, node: ast.Raise) -> str:
        arguments = arguments_of(node.exc) if isinstance(node.exc, ast.Call) else []
        message = message_in(arguments, self._evaluator, self._frame)
        return message if SAYS_REMOVED.search(message) else ""

    def _keyword_given_if(self, test: ast.expr) -> str:
        if not isinstance(test, ast.Compare):
            keyword, default = self._holder(test)
            return keyword if isinstance(default, ast.Constant) and not default.value else ""
        operator = test.ops[0]
        compared = test.comparators[0]
        if isinstance(operator, ast.In):
            return string_in(test.left) if dotted_name(compared) == self._others else ""
        keyword, default = self._holder(test.left)
        is_other_value = isinstance(operator, ast.IsNot | ast.NotEq) and default
        return keyword if is_other_value and ast.dump(default) == ast.dump(compared) else ""  # type: ignore[arg-type]

    def _holder(self, node: ast.expr) -> tuple[str, ast.expr | None]:
        if isinstance(node, ast.NamedExpr):
            node = node.value
        return self._holders.get(dotted_name(node)) or self._taken_from_others(node) or ("", None)

    def _taken_from_others(self, node: ast.expr) -> tuple[str, ast.expr] | None:
        """For `kwargs.pop("old", None)`."""
        if (
            not isinstance(node, ast.Call)
            or not node.args
            or not string_in(node.args[0]).isidentifier()
        ):
            return None
        if dotted_name(node.func) not in (f"{self._others}.pop", f"{self._others}.get"):
            return None
        return string_in(node.args[0]), [*node.args, ast.Constant(None)][1]


def _may_return(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.Assign | ast.Expr):
        return False
    return any(isinstance(node, ast.Return) for node in ast.walk(statement))


def _alternatives(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) else [test]


def _nested_statements(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Those inside `if` statements, in order."""
    for statement in statements:
        if isinstance(statement, ast.If):
            for inner in statement.body + statement.orelse:
                yield inner
                yield from _nested_statements([inner])
