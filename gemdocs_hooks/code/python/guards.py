"""Recognises code that expects a name to be absent or deprecated, and copes with it."""

import _ast

from gemdocs_hooks.code.python.values import VERSION_TEST, Instance, Named, VariableScope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_EXPECTED_ERRORS = {"ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"}
_ANY_ERROR = {"", "Exception", "BaseException"}
_FEATURE_TESTS = {"hasattr", "getattr", "dir", "find_spec", "signature", "getfullargspec"}
_FLAG_STARTS = ("HAS_", "HAVE_", "IS_", "SUPPORTS_", "PY")
_FLAG_WORDS = (
    "version",
    "legacy",
    "compat",
    "_lt_",
    "_ge_",
    "_gt_",
    "_le_",
    "_under",
    "_v1",
    "_v2",
)
_EXPECTING = ("raises", "warns", "suppress", "deprecat", "catch_warn", "produces_warn", "expect_")
_SKIPPING = ("skip", "xfail", "filterwarnings", "deprecat", "ignore_warn")


def walk(root: _ast.AST) -> "Iterator[_ast.AST]":
    nodes = [root]
    for node in nodes:
        yield node
        for field in node._fields:
            value = getattr(node, field)
            children = value if isinstance(value, list) else [value]
            nodes += [child for child in children if isinstance(child, _ast.AST)]


def last_name(node: _ast.AST | None) -> str:
    """`c` for `a.b.c` and for `a.b.c(x)`."""
    while isinstance(node, _ast.Call):
        node = node.func
    if isinstance(node, _ast.Attribute):
        return node.attr
    return node.id if isinstance(node, _ast.Name) else ""


def may_test_version(text: str) -> bool:
    return "ersion" in text or "VERSION" in text or "hasattr" in text


def tests_version(test: _ast.expr, scope: VariableScope) -> bool:
    """Whether an expression depends on a version, or on whether a feature is there."""
    for node in walk(test):
        if isinstance(node, _ast.Name | _ast.Attribute):
            name = last_name(node)
            if _is_flag(name) or (isinstance(node, _ast.Name) and scope.get(name) is VERSION_TEST):
                return True
        elif isinstance(node, _ast.Constant) and _is_requirement(node.value):
            return True
    return False


def _is_requirement(value: object) -> bool:
    """Such as "kiln>=1.6"."""
    return isinstance(value, str) and value[-1:].isdigit() and (">" in value or "<" in value)


def _is_flag(name: str) -> bool:
    if name in _FEATURE_TESTS or name.lstrip("_").startswith(_FLAG_STARTS):
        return True
    if name.isupper() and name[-1].isdigit() and not name.startswith("HTTP"):
        return True
    lowered = name.lower()
    return any(word in lowered for word in _FLAG_WORDS)


def is_fallback(attempt: _ast.Try) -> bool:
    """Whether a `try` is there for a name that may be absent, and not for the work's own errors."""
    for handler in attempt.handlers:
        caught = handler.type.elts if isinstance(handler.type, _ast.Tuple) else [handler.type]
        names = set(map(last_name, caught))
        if names & _EXPECTED_ERRORS or (names & _ANY_ERROR and _is_trial(attempt.body, handler)):
            return True
    return False


def _is_trial(body: list[_ast.stmt], handler: _ast.ExceptHandler) -> bool:
    if any(isinstance(statement, _ast.Import | _ast.ImportFrom) for statement in body):
        return True
    goes_on = all(isinstance(one, _ast.Assign | _ast.Pass | _ast.Return) for one in handler.body)
    return goes_on and len(body) <= 2 and not handler.name


def expects_trouble(manager: _ast.expr) -> bool:
    """For `with pytest.raises(...)` and the like."""
    name = last_name(manager).lower()
    return any(word in name for word in _EXPECTING)


def may_be_skipped(decorator: _ast.expr) -> bool:
    name = last_name(decorator).lower()
    return any(word in name for word in _SKIPPING)


def note_fallbacks(node: _ast.Try, scope: VariableScope) -> None:
    """After `except ImportError: New = None`, a test of `New` is a test of the version."""
    for statement in [one for handler in node.handlers for one in handler.body]:
        if isinstance(statement, _ast.Assign) and isinstance(statement.value, _ast.Constant):
            for name in map(last_name, statement.targets):
                if name in scope.now and not isinstance(scope.now[name], Named | Instance):
                    scope.now[name] = scope.ever[name] = VERSION_TEST


def chooses_import(node: _ast.If) -> bool:
    has_import = any(isinstance(one, _ast.Import | _ast.ImportFrom) for one in node.body)
    return has_import and bool(node.orelse) and last_name(node.test) != "TYPE_CHECKING"


def may_end_block(body: list[_ast.stmt]) -> bool:
    last = body[-1]
    is_skip = isinstance(last, _ast.Expr) and may_be_skipped(last.value)
    return is_skip or isinstance(last, _ast.Return | _ast.Continue)


def replaced_in(statements: list[_ast.stmt]) -> "Iterator[str]":
    """The names that are assigned, other than by a method of their own: `a = a.more()`."""
    for statement in statements:
        if isinstance(statement, _ast.Assign):
            value = statement.value
            method = value.func if isinstance(value, _ast.Call) else None
            receiver = last_name(method.value) if isinstance(method, _ast.Attribute) else ""
            names = (one.id for one in statement.targets if isinstance(one, _ast.Name))
            yield from (name for name in names if name != receiver)
        for field in ("body", "orelse", "handlers"):
            yield from replaced_in(getattr(statement, field, []))
