"""The class of what a function gives back, or of what a variable holds."""

import ast
import re
from typing import NamedTuple

from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    External,
    Function,
    Variable,
    callee_name,
    dotted_name,
)
from gemdocs_hooks.build.formats.python.loading import is_standard
from gemdocs_hooks.build.formats.python.names import Resolver
from gemdocs_hooks.build.formats.python.parameters import compact, parameters_of, required_keywords
from gemdocs_hooks.build.formats.python.skeleton import BRACKETS
from gemdocs_hooks.code.python.values import COLLECTIONS
from gemdocs_hooks.core.symbols import AWAITED, ENTERED, ITERATED, RECEIVER

_DEEPEST_ALIAS = 6
_NOISE = re.compile(r"""["']|\s|\|\s*None\b|\bNone\s*\|""")
_NAMED = re.compile(rf"([A-Za-z_][\w.]*)({BRACKETS})?")
_ARGUMENT = re.compile(rf"(?:[^][,]|{BRACKETS})+")
_ONLY_RETURN = re.compile(rf"^\s+return (self|[A-Z_][\w.]*(?=\())(?:{BRACKETS})?\s*\Z", re.M | re.S)
_ASSIGNMENT = re.compile(r"(?m)^[ \t]++([\w, ]+?)(?:: [^=\n]+)? [+|]?= ")
_MADE_OBJECT = re.compile(rf"([A-Z][\w.]*){BRACKETS}$", re.M | re.S)
_DOCUMENTED_TYPE = re.compile(r":rtype: (?::class:`~?)?([\w.]+)`?\n *(?:\n|:|\"\"\")")
_WRAPPERS = {
    **dict.fromkeys(("Optional", "Final", "ClassVar", "Annotated", "Required"), ""),
    **dict.fromkeys(("Awaitable", "Coroutine"), AWAITED),
    **dict.fromkeys(("ContextManager", "AbstractContextManager"), ENTERED),
    **dict.fromkeys(("AsyncContextManager", "AbstractAsyncContextManager"), ENTERED),
    **dict.fromkeys(COLLECTIONS, ITERATED),
}


class ValueType(NamedTuple):
    of: Class | External
    access: str = ""
    """As `Symbol.value_access`."""
    unless_given: tuple[str, ...] = ()

    def after(self, step: str) -> "ValueType":
        return self._replace(access=f"{step} {self.access}".strip())


class ValueTypes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._annotated: dict[tuple[str, str], ValueType | None] = {}

    def of_variable(self, variable: Variable) -> ValueType | None:
        if variable.annotation and variable.annotation != "Final":
            return self._of_annotation(variable.annotation, variable.scope)
        # What a class body makes is often a field, which an instance shows as something else.
        if isinstance(variable.value, ast.Call) and not variable.rival and not variable.scope.owner:
            found = self._resolver.find(dotted_name(variable.value.func), variable.scope)
            return ValueType(found) if isinstance(found, Class) else None
        return None

    def of_function(self, function: Function) -> ValueType | None:
        twin = None if function.text.returns else self._resolver.twin(function)
        declared = twin if isinstance(twin, Function) else function
        found = self._of_overloads(declared) if declared.overloads else self._result(declared)
        if not found or not _must_be_awaited(function):
            return found
        return found._replace(access=AWAITED) if found.access == RECEIVER else found.after(AWAITED)

    def _of_overloads(self, function: Function) -> ValueType | None:
        """The one result of those that need no keyword. The keywords choose another."""
        usual: list[ValueType | None] = []
        choosing: list[str] = []
        is_simplest_known = False
        for overload in _forms_with_result(function):
            declared = parameters_of(overload)
            required = required_keywords(declared)
            choosing += required
            result = self._result(overload)
            # A last form may sum up the others, for callers whose arguments are not literal.
            is_summing_up = is_simplest_known and not result and "|" in overload.text.returns
            if not required and not is_summing_up:
                usual.append(result)
                is_simplest_known = all(
                    one.has_default or one.name[0] in "*/" for one in declared[1:]
                )
        return _only_one(usual, tuple(dict.fromkeys(choosing)))

    def _result(self, function: Function) -> ValueType | None:
        returns = compact(function.text.returns).strip().strip("\"'") or _evident_result(function)
        owner = function.scope.owner
        if owner and _is_receiver(returns, function):
            return ValueType(owner, RECEIVER)
        if function.is_decorated("contextmanager", "asynccontextmanager"):
            returns = re.sub(r"^[\w.]+\[", "ContextManager[", returns) if "[" in returns else ""
        if not returns:
            return self._documented_result(function)
        return self._of_annotation(returns, function.scope)

    def _documented_result(self, function: Function) -> ValueType | None:
        """By an `:rtype:` that names one of the package's classes, as untyped packages have."""
        named = _DOCUMENTED_TYPE.search(function.text.doc_literal)
        if not named or "yield" in function.text.body:
            return None
        path, _, name = named[1].rpartition(".")
        module = function.scope.module.code.modules.get(path) if path else function.scope.module
        found = self._resolver.lookup(module, name) if module else None
        return ValueType(found) if isinstance(found, Class) else None

    def _of_annotation(self, code: str, scope: BindingScope, depth: int = 0) -> ValueType | None:
        key = (scope.file, code)
        if key not in self._annotated:
            self._annotated[key] = self._read(_NOISE.sub("", code), scope, depth)
        return self._annotated[key]

    def _read(self, code: str, scope: BindingScope, depth: int) -> ValueType | None:
        named = _NAMED.fullmatch(code)
        if not named or depth > _DEEPEST_ALIAS:
            return None
        wrapper = named[1].rpartition(".")[2]
        if wrapper in _WRAPPERS and named[2]:
            return self._wrapped(wrapper, named[2][1:-1], scope, depth)
        found = self._resolver.find(named[1], scope, in_module=True)
        if isinstance(found, Variable) and not isinstance(found.value, ast.Call):
            return self._of_annotation(_aliased(found), found.scope, depth + 1)
        is_neighbours = isinstance(found, External) and not is_standard(found.path)
        return ValueType(found) if is_neighbours or isinstance(found, Class) else None  # type: ignore[arg-type]

    def _wrapped(
        self, wrapper: str, inside: str, scope: BindingScope, depth: int
    ) -> ValueType | None:
        arguments = _ARGUMENT.findall(inside) or [""]
        inner = self._of_annotation(
            arguments[-1 if wrapper == "Coroutine" else 0], scope, depth + 1
        )
        return inner.after(_WRAPPERS[wrapper]) if inner else None


def _aliased(alias: Variable) -> str:
    """Of a long generic type, only the name is kept."""
    if isinstance(alias.value, ast.Subscript):
        return alias.value_code or callee_name(alias.value)
    return alias.value_code


def _must_be_awaited(function: Function) -> bool:
    if function.name == "__aenter__" or function.is_decorated("asynccontextmanager"):
        return False
    return function.is_async and not re.search(r"(?m)^\s+yield\b", function.text.body)


def _is_receiver(returns: str, function: Function) -> bool:
    if returns.rpartition(".")[2] in ("Self", "self"):
        return True
    first = function.text.parameters.lstrip().partition(",")[0].strip().replace('"', "")
    return bool(returns) and first == f"self: {returns}"


def _evident_result(function: Function) -> str:
    """For a body whose one `return` gives `self`, or an object that it has made."""
    body = function.text.body
    if body.count("return") != 1 or "yield" in body:
        return ""
    start = body.rfind("\n", 0, body.index("return")) + 1
    if found := _ONLY_RETURN.match(body, start):
        return found[1]
    variable = body[start:].strip().removeprefix("return ")
    if not variable.isidentifier() or variable in function.text.parameters:
        return ""
    assignments = [one for one in _ASSIGNMENT.finditer(body) if variable in one[1].split(", ")]
    if len(assignments) != 1 or assignments[0][1] != variable:
        return ""
    made = _MADE_OBJECT.match(body, assignments[0].end())
    return made[1] if made else ""


def _only_one(results: list[ValueType | None], unless_given: tuple[str, ...]) -> ValueType | None:
    result = results[0] if len(set(results)) == 1 else None
    return result._replace(unless_given=unless_given) if result else None


def _forms_with_result(function: Function) -> list[Function]:
    forms = (
        [*function.overloads, function] if function.is_decorated("overload") else function.overloads
    )
    return [
        form for form in forms if form.text.returns.strip() not in ("None", "NoReturn", "Never")
    ]
