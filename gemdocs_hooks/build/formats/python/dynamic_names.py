"""What a `__getattr__` gives, warns of and refuses.

Its paths are traced once for a name that no table holds. That shows whether it can give any name,
and which names it tells apart. They are then traced one by one.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    Definition,
    Function,
    Variable,
    arguments_of,
    assigned_in,
    defaults_of,
)
from gemdocs_hooks.build.formats.python.logic_rules import truth
from gemdocs_hooks.build.formats.python.notices import warning_in
from gemdocs_hooks.build.formats.python.scopes import imports_in
from gemdocs_hooks.build.formats.python.values import (
    ANY_NAME,
    GAP,
    UNKNOWN,
    Evaluator,
    Frame,
    Mark,
    Raised,
    TooComplexError,
    as_text,
    items_of,
)

_DEEPEST_CALL = 4
_MOST_NAMES_TRACED = 3000


@dataclass
class DynamicNames:
    given: dict[str, Definition | None] = field(default_factory=dict)
    deprecated: dict[str, str] = field(default_factory=dict)
    removed: dict[str, str] = field(default_factory=dict)
    is_closed: bool = True
    gives_only_items: bool = False
    """Whether any other name that it gives is an item that the object holds."""


class _Closure(NamedTuple):
    tree: ast.FunctionDef
    frame: Frame


class _Path(NamedTuple):
    """One way through some statements."""

    ending: str
    """return, raise, or "" if it goes on."""
    value: Any
    frame: Frame


def trace_getattr(evaluator: Evaluator, binding: Binding) -> DynamicNames:
    tracer = _Tracer(evaluator)
    try:
        return tracer.names_given_by(binding)
    except (TooComplexError, Raised, RecursionError):
        return DynamicNames(is_closed=False)


class _Tracer:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._depth = 0
        self._tree_of = lru_cache(maxsize=None)(Function.tree)

    def names_given_by(self, binding: Binding) -> DynamicNames:
        self._evaluator.steps = 0
        closure = self._closure_bound_by(binding)
        if not closure:
            return DynamicNames(is_closed=False)
        receiver = [UNKNOWN] if binding.scope.owner else []
        self._evaluator.names_tested = {}
        self._evaluator.module_asked = binding.scope.module.name
        paths = self._ask(closure, [*receiver, ANY_NAME])
        given = [path.value for path in paths if path.ending != "raise"]
        names = DynamicNames(is_closed=not given)
        names.gives_only_items = all(value is Mark.ITEM for value in given)
        refusals = {as_text(path.value) for path in paths}
        tested = list(self._evaluator.names_tested)
        names.given = dict.fromkeys(tested[_MOST_NAMES_TRACED:])
        for name in tested[:_MOST_NAMES_TRACED]:
            usual = {refusal.replace(ANY_NAME, name) for refusal in refusals}
            _note(names, name, self._ask(closure, [*receiver, name]), usual)
        return names

    def _ask(self, closure: _Closure, arguments: list[Any]) -> list[_Path]:
        self._evaluator.steps = 0
        return self._run(closure, arguments, {})

    def _closure_bound_by(self, binding: Binding) -> _Closure | None:
        found: Any = self._evaluator.resolver.follow(binding)
        if isinstance(found, Variable) and found.value:
            found = self._only_value(found.value, Frame(found.scope))
        return None if binding.rival else self._as_closure(found)

    def _only_value(self, node: ast.expr, frame: Frame) -> Any:
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            unpacked = self._only_value(node.value, frame)
            items: dict[Any, Any] = dict(enumerate(unpacked)) if isinstance(unpacked, list) else {}
            return items.get(node.slice.value)
        paths = list(self._values(node, frame))
        return paths[0].value if len(paths) == 1 else None

    def _as_closure(self, value: Any) -> _Closure | None:
        if isinstance(value, Function) and (tree := self._tree_of(value)):
            return _Closure(tree, Frame(value.scope, self._own_caches(value)))
        return value if isinstance(value, _Closure) else None

    def _own_caches(self, function: Function) -> dict[str, Any]:
        """A table that starts empty, and that only this code mentions, holds its past answers."""
        scope = function.scope
        text = self._evaluator.resolver.loader.text(scope.module, scope.file) or ""
        caches: dict[str, Any] = {}
        for name, binding in scope.names.items():
            is_empty = isinstance(binding, Variable) and binding.value_code == "{}"
            if (
                is_empty
                and name[0] == "_"
                and text.count(name) == function.text.body.count(name) + 1
            ):
                caches[name] = {}
        return caches

    def _run(self, closure: _Closure, positional: list[Any], named: dict[str, Any]) -> list[_Path]:
        frame = closure.frame.copy()
        frame.variables |= self._defaults(closure)
        declared = closure.tree.args
        names = [parameter.arg for parameter in declared.posonlyargs + declared.args]
        frame.variables |= dict(zip(names, positional, strict=False)) | named
        self._depth += 1
        try:
            return self._block(closure.tree.body, frame)
        finally:
            self._depth -= 1

    def _defaults(self, closure: _Closure) -> dict[str, Any]:
        declared = closure.tree.args
        everyone = [*declared.posonlyargs, *declared.args, *declared.kwonlyargs]
        values = {parameter.arg: UNKNOWN for parameter in everyone}
        for name, default in defaults_of(closure.tree).items():
            values[name] = self._evaluator.constant(default, closure.frame)
        return values

    def _block(self, statements: list[ast.stmt], frame: Frame) -> list[_Path]:
        ended = []
        going = [frame]
        for statement in statements:
            paths = [path for current in going for path in self._statement(statement, current)]
            ended += [path for path in paths if path.ending]
            going = [path.frame for path in paths if not path.ending]
        return ended + [_Path("", None, current) for current in going]

    def _statement(self, statement: ast.stmt, frame: Frame) -> list[_Path]:
        self._evaluator.step()
        if type(statement) not in _STATEMENTS:
            raise TooComplexError
        try:
            return list(_STATEMENTS[type(statement)](self, statement, frame))
        except Raised:
            return [_Path("raise", "", frame)]

    def _values(self, node: ast.expr, frame: Frame) -> Iterator[_Path]:
        """The ways through an expression. A call of the package's own function is followed."""
        if not isinstance(node, ast.Call):
            yield _Path("", self._evaluator.value(node, frame), frame)
        elif warning := warning_in(node, self._evaluator, frame):
            frame.warning = warning
            yield _Path("", None, frame)
        elif paths := self._followed(node, frame):
            for path in paths:
                after = frame.copy()
                after.warning = path.frame.warning or frame.warning
                yield _Path("raise" if path.ending == "raise" else "", path.value, after)
        else:
            yield _Path("", self._evaluator.value(node, frame), frame)

    def _followed(self, call: ast.Call, frame: Frame) -> list[_Path]:
        closure = self._callee(call, frame)
        if not closure or self._depth >= _DEEPEST_CALL:
            return []
        positional = [self._evaluator.value(node, frame) for node in call.args]
        named = {str(word.arg): self._evaluator.value(word.value, frame) for word in call.keywords}
        return self._run(closure, positional, named)

    def _callee(self, call: ast.Call, frame: Frame) -> _Closure | None:
        callee = self._evaluator.value(call.func, frame)
        if isinstance(callee, Variable):
            return self._closure_bound_by(callee) if self._depth else None
        is_plain = not isinstance(callee, Function) or not callee.scope.owner
        return self._as_closure(callee) if is_plain else None

    def _expression(self, node: ast.Expr, frame: Frame) -> Iterator[_Path]:
        return self._values(node.value, frame)

    def _return(self, node: ast.Return, frame: Frame) -> Iterator[_Path]:
        for path in self._values(node.value or ast.Constant(None), frame):
            yield path._replace(ending=path.ending or "return")

    def _raise(self, node: ast.Raise, frame: Frame) -> Iterator[_Path]:
        arguments = arguments_of(node.exc) if isinstance(node.exc, ast.Call) else []
        yield _Path("raise", self._evaluator.value(arguments[0], frame) if arguments else "", frame)

    def _assignment(self, node: ast.Assign | ast.AnnAssign, frame: Frame) -> Iterator[_Path]:
        for path in self._values(node.value or ast.Constant(None), frame):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                path.frame.assign(target, path.value)
            yield path

    def _addition(self, node: ast.AugAssign, frame: Frame) -> Iterator[_Path]:
        total = ast.BinOp(node.target, node.op, node.value)
        frame.assign(node.target, self._evaluator.value(total, frame))
        yield _Path("", None, frame)

    def _import(self, node: ast.Import | ast.ImportFrom, frame: Frame) -> Iterator[_Path]:
        for imported in imports_in(node, frame.scope):
            found = self._evaluator.resolver.follow(imported)
            frame.variables[imported.name] = self._evaluator.of_definition(found)
        yield _Path("", None, frame)

    def _function(self, node: ast.FunctionDef, frame: Frame) -> Iterator[_Path]:
        frame.variables[node.name] = _Closure(node, frame)
        yield _Path("", None, frame)

    def _condition(self, node: ast.If, frame: Frame) -> Iterator[_Path]:
        holds = truth(self._evaluator.value(node.test, frame))
        if holds is not False:
            yield from self._block(node.body, frame.copy())
        if holds is not True:
            yield from self._block(node.orelse, frame)

    def _loop(self, node: ast.For, frame: Frame) -> Iterator[_Path]:
        """Each round is traced by itself, for the ways out of the function that it has."""
        if any(isinstance(inner, ast.Return | ast.Raise) for inner in ast.walk(node)):
            for item in items_of(self._evaluator.value(node.iter, frame)) or [UNKNOWN]:
                this_round = frame.copy()
                this_round.assign(node.target, item)
                yield from (path for path in self._block(node.body, this_round) if path.ending)
        frame.variables |= dict.fromkeys(assigned_in(node), UNKNOWN)
        yield from self._block(node.orelse, frame)

    def _attempt(self, node: ast.Try, frame: Frame) -> Iterator[_Path]:
        paths = self._block(node.body + node.orelse, frame.copy())
        yield from (path for path in paths if path.ending != "raise" or not node.handlers)
        if any(path.ending == "raise" or path.value is UNKNOWN for path in paths):
            for handler in node.handlers:
                yield from self._block(handler.body, frame.copy())

    def _context(self, node: ast.With, frame: Frame) -> Iterator[_Path]:
        for path in self._block(node.body, frame):
            yield path
            if path.ending == "raise":
                yield _Path("", None, path.frame.copy())  # it may suppress the error

    def _nothing(self, node: ast.stmt, frame: Frame) -> Iterator[_Path]:
        yield _Path("", None, frame)


def _note(names: DynamicNames, name: str, paths: list[_Path], usual_refusals: set[str]) -> None:
    giving = [path for path in paths if path.ending != "raise"]
    if giving:
        value = giving[0].value
        names.given[name] = value if isinstance(value, Definition) else None
        if all(path.frame.warning for path in giving):
            names.deprecated[name] = giving[0].frame.warning
    elif paths and as_text(paths[0].value) not in {"", GAP, *usual_refusals}:
        names.removed[name] = as_text(paths[0].value)


_STATEMENTS: dict[type[ast.stmt], Callable[[_Tracer, Any, Frame], Iterator[_Path]]] = {
    ast.Expr: _Tracer._expression,
    ast.Return: _Tracer._return,
    ast.Raise: _Tracer._raise,
    ast.Assign: _Tracer._assignment,
    ast.AnnAssign: _Tracer._assignment,
    ast.AugAssign: _Tracer._addition,
    ast.Import: _Tracer._import,
    ast.ImportFrom: _Tracer._import,
    ast.FunctionDef: _Tracer._function,
    ast.If: _Tracer._condition,
    ast.For: _Tracer._loop,
    ast.Try: _Tracer._attempt,
    ast.With: _Tracer._context,
    **dict.fromkeys((ast.Pass, ast.Global, ast.Nonlocal, ast.Assert, ast.Delete), _Tracer._nothing),
    ast.Continue: _Tracer._nothing,
}
