"""Works out what each expression is, and has each use of a library judged on the way."""

import _ast

from gemdocs_hooks.code.python.guards import expects_trouble, last_name, tests_version
from gemdocs_hooks.code.python.judge import Absent, Judge
from gemdocs_hooks.code.python.values import (
    COLLECTIONS,
    DECLARED,
    NOTHING,
    Instance,
    Named,
    OwnFunction,
    OwnObject,
    Pending,
    SharedFolder,
    Value,
    VariableScope,
    either,
    result_of,
)
from gemdocs_hooks.core.symbols import AWAITED, ENTERED, ITERATED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SEE_THROUGH = ("Optional", "Annotated", "Final", "ClassVar")
_NAMING_ATTRIBUTES = ("hasattr", "getattr", "setattr", "object")
_NARROWING = ("isinstance", "type", "issubclass")
_TESTING_KIND = ("is_", "_is_")


class Expressions:
    def __init__(self, judge: Judge, text: str) -> None:
        self.judge = judge
        self.scope = VariableScope(None)
        self.inherited: Instance | None = None
        """What `super()` gives here."""
        self._text = text

    def value(self, node: "Any") -> Value | None:
        if reader := _READERS.get(type(node)):
            return reader(self, node)
        for field in node._fields:
            child = getattr(node, field)
            for one in child if isinstance(child, list) else (child,):
                if isinstance(one, _ast.expr | _ast.keyword):
                    self.value(one)
        return None

    def declared(self, node: _ast.expr | None) -> Value | None:
        """An object of the class that an annotation names."""
        if isinstance(node, _ast.BinOp):
            return either(self.declared(node.left), self.declared(node.right))
        if isinstance(node, _ast.Subscript):
            return self._declared_generic(node)
        found = self.value(node) if node else None
        if isinstance(found, Named) and found.symbol.kind == "class":
            return Instance(found, DECLARED)
        return found if found is NOTHING else None

    def entered(self, manager: Value | None, method: str) -> Value | None:
        if isinstance(manager, Pending):
            return result_of(manager, ENTERED)
        entering = self.judge.special(manager, method)
        result = self.judge.result(entering, []) if entering else None
        return result_of(result, AWAITED) or result

    def iterated(self, collection: Value | None) -> Value | None:
        iterating = self.judge.special(collection, "__iter__")
        return result_of(self.judge.result(iterating, []) if iterating else collection, ITERATED)

    def assign(self, target: _ast.expr, value: Value | None) -> None:
        if isinstance(target, _ast.Name):
            self.scope.bind(target.id, value)
        elif isinstance(target, _ast.Attribute):
            self._assign_attribute(target, value)
        elif isinstance(target, _ast.Tuple | _ast.List):
            for element in target.elts:
                self.assign(element, None)
        elif isinstance(target, _ast.Starred):
            self.assign(target.value, None)
        else:
            self.value(target)

    def _assign_attribute(self, target: _ast.Attribute, value: Value | None) -> None:
        self.judge.spared.add(target.attr)
        holder = self.value(target.value)
        if isinstance(holder, OwnObject) and value:
            name = target.attr
            is_only_value = self._text.count(f".{name} =") + self._text.count(f".{name}:") == 1
            holder.own.attributes[name] = value if is_only_value else None

    def _declared_generic(self, node: _ast.Subscript) -> Value | None:
        inside = node.slice.elts if isinstance(node.slice, _ast.Tuple) else [node.slice]
        arguments = [self.declared(argument) for argument in inside]
        generic = self.declared(node.value)
        if generic or not arguments or not arguments[0]:
            return generic
        if last_name(node.value) in COLLECTIONS:
            return Pending(ITERATED, arguments[0])
        return arguments[0] if last_name(node.value) in _SEE_THROUGH else None

    def _constant(self, node: _ast.Constant) -> Value | None:
        return NOTHING if node.value is None else None

    def _name(self, node: _ast.Name) -> Value | None:
        found = self.scope.get(node.id)
        if isinstance(found, Named) and found.symbol.kind != "module":
            self.judge.use(found, node.lineno)
        return found

    def _attribute(self, node: _ast.Attribute, is_called: bool = False) -> Value | None:
        holder = self.value(node.value)
        line = node.end_lineno or node.lineno
        if isinstance(holder, OwnObject):
            if node.attr in holder.own.attributes:
                return holder.own.attributes[node.attr]
            holder = holder.inherited
        if isinstance(holder, Named | Instance):
            return self.judge.member(holder, node.attr, line, is_called)
        if isinstance(holder, Absent):
            holder.finding.followed_by = node.attr
        if isinstance(holder, SharedFolder):
            found = self.judge.in_shared_folder(holder.path, node.attr, line)
            return found or SharedFolder(f"{holder.path}.{node.attr}")
        return None

    def _call(self, node: _ast.Call) -> Value | None:
        callee = self.callee(node.func)
        if isinstance(callee, Absent):
            callee.finding.is_called = True
            callee.finding.keywords = [word.arg for word in node.keywords if word.arg]
        self._notice_builtin(node)
        self._arguments(node, callee)
        if isinstance(callee, Named):
            return self._library_call(callee, node)
        if isinstance(node.func, _ast.Name) and node.func.id == "super" and not node.args:
            return self.inherited
        return callee.result if isinstance(callee, OwnFunction) else None

    def _arguments(self, node: _ast.Call, callee: Value | None) -> None:
        arguments: list[tuple[int | str, _ast.expr]] = list(enumerate(node.args))
        arguments += [(word.arg or "", word.value) for word in node.keywords]
        for place, argument in arguments:
            if isinstance(argument, _ast.Lambda) and expects_trouble(node):
                continue
            given = self.value(argument)
            if isinstance(given, Absent) and isinstance(callee, Named):
                given.finding.passed_as = (callee.symbol, place)

    def callee(self, node: _ast.expr) -> Value | None:
        if not isinstance(node, _ast.Attribute):
            callee = self.value(node)
        elif node.attr == "__init__" and last_name(node.value) == "super":
            base = self.value(node.value)
            return base.of if isinstance(base, Instance) else None
        else:
            callee = self._attribute(node, is_called=True)
        return self.judge.special(callee, "__call__") or callee

    def _library_call(self, callee: Named, node: _ast.Call) -> Value | None:
        if last_name(node.func) != "__init__":
            self.judge.call(callee, node.lineno)
        keywords = node.keywords
        for word in keywords:
            if word.arg:
                literal = repr(word.value.value) if isinstance(word.value, _ast.Constant) else ""
                self.judge.keyword(callee, word.arg, literal, word.lineno)
        if callee.symbol.type_changing_parameters and not all(word.arg for word in keywords):
            return None
        return self.judge.result(callee, [word.arg or "" for word in keywords])

    def _notice_builtin(self, node: _ast.Call) -> None:
        name = last_name(node.func)
        if name in _NAMING_ATTRIBUTES and len(node.args) > 1:
            if isinstance(node.args[1], _ast.Constant):
                self.judge.spared.add(str(node.args[1].value))
            elif name == "setattr":
                self._forget(node.args[0])
        elif (name in _NARROWING or name.startswith(_TESTING_KIND)) and node.args:
            self._forget(node.args[0])

    def _forget(self, node: _ast.expr) -> None:
        """The code knows more of this object than its class tells."""
        while isinstance(node, _ast.Attribute | _ast.Subscript):
            node = node.value
        if isinstance(node, _ast.Name) and not isinstance(self.scope.get(node.id), OwnObject):
            self.scope.now[node.id] = None

    def _item(self, node: _ast.Subscript) -> Value | None:
        """An object's item is trusted only where an attribute would give the same."""
        holder = self.value(node.value)
        self.value(node.slice)
        if isinstance(holder, Pending):
            return result_of(holder, ITERATED) if _is_a_number(node.slice) else None
        by_key = self.judge.special(holder, "__getitem__")
        by_name = self.judge.special(holder, "__getattr__")
        if by_key and by_name and by_key.symbol.value_type == by_name.symbol.value_type:
            return self.judge.result(by_key, [])
        return None

    def _await(self, node: _ast.Await) -> Value | None:
        return result_of(self.value(node.value), AWAITED)

    def _choice(self, node: _ast.IfExp) -> Value | None:
        is_guard = int(tests_version(node.test, self.scope))
        self.judge.guards += is_guard
        self.value(node.test)
        found = either(self.value(node.body), self.value(node.orelse))
        self.judge.guards -= is_guard
        return None if is_guard else found

    def _combination(self, node: _ast.BoolOp) -> None:
        is_guard = int(tests_version(node.values[0], self.scope))
        self.judge.guards += is_guard
        for operand in node.values:
            self.value(operand)
        self.judge.guards -= is_guard

    def _assignment(self, node: _ast.NamedExpr) -> Value | None:
        found = self.value(node.value)
        self.assign(node.target, found)
        return found

    def _lambda(self, node: _ast.Lambda) -> None:
        outer = self.scope
        self.scope = outer.inner()
        self.scope.now |= {parameter.arg: None for parameter in parameters_of(node.args)}
        self.value(node.body)
        self.scope = outer

    def _comprehension(self, node: "Any") -> None:
        outer = self.scope
        self.scope = outer.inner()
        for loop in node.generators:
            self.assign(loop.target, self.iterated(self.value(loop.iter)))
            for condition in loop.ifs:
                self.value(condition)
        for part in (node.key, node.value) if isinstance(node, _ast.DictComp) else (node.elt,):
            if part:
                self.value(part)
        self.scope = outer


def _is_a_number(node: _ast.expr) -> bool:
    number = node.operand if isinstance(node, _ast.UnaryOp) else node
    return isinstance(number, _ast.Constant) and isinstance(number.value, int)


def parameters_of(declared: _ast.arguments) -> list[_ast.arg]:
    starred = [parameter for parameter in (declared.vararg, declared.kwarg) if parameter]
    return [*declared.posonlyargs, *declared.args, *declared.kwonlyargs, *starred]


_READERS: "dict[type, Callable[[Expressions, Any], Value | None]]" = {
    _ast.Constant: Expressions._constant,
    _ast.Name: Expressions._name,
    _ast.Attribute: Expressions._attribute,
    _ast.Call: Expressions._call,
    _ast.Subscript: Expressions._item,
    _ast.Await: Expressions._await,
    _ast.IfExp: Expressions._choice,
    _ast.BoolOp: Expressions._combination,
    _ast.NamedExpr: Expressions._assignment,
    _ast.Lambda: Expressions._lambda,
    _ast.ListComp: Expressions._comprehension,
    _ast.SetComp: Expressions._comprehension,
    _ast.DictComp: Expressions._comprehension,
    _ast.GeneratorExp: Expressions._comprehension,
}
