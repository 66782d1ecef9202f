"""Goes through a file's statements in order, keeping track of what each name is."""

import _ast

from gemdocs_hooks.code.python import guards
from gemdocs_hooks.code.python.expressions import Expressions, parameters_of
from gemdocs_hooks.code.python.judge import Judge
from gemdocs_hooks.code.python.values import (
    DECLARED,
    RETURNED,
    VERSION_TEST,
    Instance,
    Named,
    OwnClass,
    OwnFunction,
    OwnObject,
    Pending,
    Value,
    VariableScope,
)
from gemdocs_hooks.core.symbols import AWAITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


_LEAVING = (_ast.Return, _ast.Raise, _ast.Continue, _ast.Break)


class _Owner:
    """The class whose body is being read."""

    def __init__(self, own: OwnClass, base: Named | None, outer: VariableScope) -> None:
        self.own = own
        self.base = base
        self.outer = outer
        """What its methods see: a class's own names are not theirs."""


class Statements(Expressions):
    def __init__(self, judge: Judge, text: str) -> None:
        super().__init__(judge, text)
        self._owner: _Owner | None = None
        self._waiting: list[tuple[Any, VariableScope, _Owner | None, int]] = []
        """Functions are read last, when all that their outer names can be is known."""
        self._rebound = _names_rebound_from_within(text)
        self._may_test = guards.may_test_version(text)

    def read_file(self, tree: _ast.Module) -> None:
        self._block(tree.body)
        self._owner = None
        for function, scope, owner, guard_count in self._waiting:
            scope.now = dict.fromkeys(self._rebound) | scope.now
            self.scope = scope
            self.judge.guards = guard_count
            self.inherited = _inherited(owner)
            self._block(function.body)

    def _block(self, statements: list[_ast.stmt], is_guarded: bool = False) -> None:
        outer_guards = self.judge.guards
        self.judge.guards += int(is_guarded)
        for statement in statements:
            _READERS.get(type(statement), Statements.value)(self, statement)
        self.judge.guards = outer_guards

    def _branches(self, branches: list[list[_ast.stmt]], is_guarded: bool = False) -> None:
        """Reads each from the same start. Those that do not leave are joined."""
        start = self.scope.now
        ends = []
        for branch in branches:
            self.scope.now = dict(start)
            self._block(branch, is_guarded)
            if not branch or not isinstance(branch[-1], _LEAVING):
                ends.append(self.scope.now)
        self.scope.now = ends[-1] if ends else start
        for end in ends[:-1]:
            self.scope.join(end)

    def _import(self, node: _ast.Import) -> None:
        for alias in node.names:
            self.judge.note_plugin(alias.name)
            found = self.judge.module(alias.name, alias.lineno, [])
            if alias.asname:
                is_hidden = isinstance(found, Named) and found.symbol.name != alias.name
                self.scope.bind(alias.asname, None if is_hidden else found)
            else:
                top = self.judge.top_module(alias.name, alias.lineno)
                self.scope.bind(alias.name.partition(".")[0], top)

    def _import_from(self, node: _ast.ImportFrom) -> None:
        path = "" if node.level else node.module or ""
        names = [alias.name for alias in node.names]
        module = self.judge.module(path, node.lineno, names) if path else None
        for alias in node.names:
            if alias.name == "*":
                self._forget_what_a_star_may_hide()
            else:
                self.scope.bind(alias.asname or alias.name, self._imported(module, path, alias))

    def _imported(self, module: Value | None, path: str, alias: _ast.alias) -> Value | None:
        if isinstance(module, Named) and module.symbol.file:
            return self.judge.member(module, alias.name, alias.lineno, is_called=False)
        return self.judge.in_shared_folder(path, alias.name, alias.lineno) if path else None

    def _forget_what_a_star_may_hide(self) -> None:
        for name, value in list(self.scope.now.items()):
            if not isinstance(value, Named) or value.symbol.kind != "module":
                self.scope.bind(name, None)

    def _assign(self, node: _ast.Assign) -> None:
        found = self.value(node.value)
        is_test = isinstance(node.value, _ast.Compare | _ast.BoolOp | _ast.Call | _ast.Subscript)
        if (
            not found
            and is_test
            and self._may_test
            and guards.tests_version(node.value, self.scope)
        ):
            found = VERSION_TEST
        for target in node.targets:
            self.assign(target, found)

    def _annotated(self, node: _ast.AnnAssign) -> None:
        declared = self.declared(node.annotation)
        found = self.value(node.value) if node.value else None
        self.assign(node.target, found if isinstance(found, Instance) else declared or found)
        if self._owner and isinstance(node.target, _ast.Name) and not node.value:
            is_descriptor = self.judge.special(declared, "__get__") is not None
            self._owner.own.attributes[node.target.id] = None if is_descriptor else declared

    def _augmented(self, node: _ast.AugAssign) -> None:
        self.value(node.value)
        self.assign(node.target, None)

    def _delete(self, node: _ast.Delete) -> None:
        for target in node.targets:
            self.assign(target, None)

    def _condition(self, node: _ast.If) -> None:
        is_guard = guards.tests_version(node.test, self.scope)
        self.judge.guards += int(is_guard)
        self.value(node.test)
        self._branches([node.body, node.orelse], guards.chooses_import(node))
        if not guards.may_end_block(node.body):  # otherwise the guard holds for what follows, too
            self.judge.guards -= int(is_guard)

    def _loop(self, node: "Any") -> None:
        """It is judged as its first round finds it, less what a later round may find otherwise."""
        if any(isinstance(value, Instance) for value in self.scope.now.values()):
            self.scope.now |= dict.fromkeys(guards.replaced_in(node.body))
        if isinstance(node, _ast.While):
            self.value(node.test)
        else:
            self.assign(node.target, self.iterated(self.value(node.iter)))
        self._branches([[*node.body, _ast.Pass()], []])
        self._block(node.orelse)

    def _attempt(self, node: _ast.Try) -> None:
        handlers: list[Any] = [[handler, *handler.body] for handler in node.handlers]
        if guards.is_fallback(node):
            for handler in filter(None, [handler.type for handler in node.handlers]):
                self.value(handler)  # the guard does not cover the names of the errors
            self._branches([node.body, *handlers], True)
            guards.note_fallbacks(node, self.scope)
        else:
            before = dict(self.scope.now)
            self._block(node.body)
            self.scope.join(before)
            self._branches([[], *handlers])
        self._block(node.orelse + node.finalbody)

    def _catch(self, node: _ast.ExceptHandler) -> None:
        """Only its head. `_attempt` has the body follow."""
        error = self.declared(node.type)
        if node.name:
            self.scope.bind(node.name, error)

    def _with(self, node: _ast.With | _ast.AsyncWith) -> None:
        method = "__aenter__" if isinstance(node, _ast.AsyncWith) else "__enter__"
        is_guard = any(guards.expects_trouble(item.context_expr) for item in node.items)
        self.judge.guards += int(is_guard)
        for item in node.items:
            manager = self.value(item.context_expr)
            if item.optional_vars:
                self.assign(item.optional_vars, self.entered(manager, method))
        self._block(node.body)
        self.judge.guards -= int(is_guard)

    def _match(self, node: _ast.Match) -> None:
        self.value(node.subject)
        self._forget(node.subject)
        for case in node.cases:
            for pattern in guards.walk(case.pattern):
                if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
                    self.scope.bind(name, None)
        is_guard = guards.tests_version(node.subject, self.scope)
        self._branches([*(case.body for case in node.cases), []], is_guard)

    def _function(self, node: _ast.FunctionDef | _ast.AsyncFunctionDef) -> None:
        for decorator in node.decorator_list:
            self.callee(decorator)
        for expression in (*node.args.defaults, *node.args.kw_defaults):
            if expression:
                self.value(expression)
        scope = VariableScope(self._owner.outer if self._owner else self.scope)
        self._bind_parameters(node, scope)
        is_guarded = any(map(guards.may_be_skipped, node.decorator_list))
        self._waiting.append((node, scope, self._owner, self.judge.guards + int(is_guarded)))
        result = self.declared(node.returns)
        if result and isinstance(node, _ast.AsyncFunctionDef):
            result = Pending(AWAITED, result)
        is_plain = result and not node.decorator_list
        self.scope.bind(node.name, OwnFunction(result) if result and is_plain else None)

    def _bind_parameters(
        self, node: _ast.FunctionDef | _ast.AsyncFunctionDef, scope: VariableScope
    ) -> None:
        for parameter in parameters_of(node.args):
            declared = self.declared(parameter.annotation)
            is_starred = parameter is node.args.vararg or parameter is node.args.kwarg
            scope.bind(parameter.arg, None if is_starred else declared)
        if self._owner and "self" in scope.now:
            base = _subclass(self._owner.base, self._owner.own)
            scope.ever.pop("self")
            inherited = Instance(base, DECLARED) if base else None
            scope.bind("self", OwnObject(self._owner.own, inherited))

    def _class(self, node: _ast.ClassDef) -> None:
        for expression in (*node.decorator_list, *node.keywords):
            self.value(expression)
        base = self._library_base(node)
        is_plain = len(node.bases) == 1 and not node.decorator_list and not node.keywords
        own = OwnClass(set(), is_plain)
        own.may_have_heirs = any(word in node.name for word in ("Base", "Abstract", "Mixin"))
        outer = self.scope
        outer_owner = self._owner
        self._owner = _Owner(own, base, outer_owner.outer if outer_owner else outer)
        self.scope = outer.inner()
        self._block(node.body)
        own.names.update(self.scope.ever)
        own.is_plain &= own.names.isdisjoint(("__getattr__", "__new__", "__getattribute__"))
        if base and base.own:
            base.own.may_have_heirs = True
            own.names |= base.own.names
            own.is_plain &= base.own.is_plain
        self.scope = outer
        self._owner = outer_owner
        outer.bind(node.name, _subclass(base, own))

    def _library_base(self, node: _ast.ClassDef) -> Named | None:
        """Its first base, since any other may be overridden by one that is not known."""
        bases = [self.declared(base) for base in node.bases]
        return bases[0].of if bases and isinstance(bases[0], Instance) else None


def _subclass(base: Named | None, own: OwnClass) -> Named | None:
    if not base:
        return None
    subclass = Named(base.table, base.symbol, base.spelt)
    subclass.own = own
    return subclass


def _inherited(owner: _Owner | None) -> Instance | None:
    """A class with several bases, or a mixin, may have anything behind `super()`."""
    if not owner or not owner.base or not owner.own.is_plain:
        return None
    return Instance(owner.base, RETURNED)


def _names_rebound_from_within(text: str) -> set[str]:
    names: set[str] = set()
    if "global " in text or "nonlocal " in text:
        for line in text.splitlines():
            words = line.replace(",", " ").replace(";", " ").split()
            if words[:1] in (["global"], ["nonlocal"]):
                names.update(words[1:])
    return names


_READERS: "dict[type, Callable[[Statements, Any], object]]" = {
    _ast.Import: Statements._import,
    _ast.ImportFrom: Statements._import_from,
    _ast.Assign: Statements._assign,
    _ast.AnnAssign: Statements._annotated,
    _ast.AugAssign: Statements._augmented,
    _ast.Delete: Statements._delete,
    _ast.If: Statements._condition,
    _ast.For: Statements._loop,
    _ast.AsyncFor: Statements._loop,
    _ast.While: Statements._loop,
    _ast.Try: Statements._attempt,
    _ast.TryStar: Statements._attempt,
    _ast.ExceptHandler: Statements._catch,
    _ast.With: Statements._with,
    _ast.AsyncWith: Statements._with,
    _ast.Match: Statements._match,
    _ast.FunctionDef: Statements._function,
    _ast.AsyncFunctionDef: Statements._function,
    _ast.ClassDef: Statements._class,
}
