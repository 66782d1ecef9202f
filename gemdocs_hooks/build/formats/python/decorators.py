"""What a decorator may do to what it decorates, judged by the decorator's own source."""

import ast
import re
from collections.abc import Iterator

from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    Definition,
    External,
    Function,
    Variable,
    last_name,
)
from gemdocs_hooks.build.formats.python.loading import is_standard
from gemdocs_hooks.build.formats.python.names import Resolver, callee_of

SETS_ANY_NAME = re.compile(r"""setattr\(\s*[^,]+,\s*(?!["']\w+["']\s*,|\s)""")
_PROPERTY = re.compile(r"(?i)property|memoized_attr|cache_readonly|reify|lazy_?attr|^cached_attr")
_DEPRECATES = re.compile(
    r"(?i)_*(deprecated?|obsolete)(_?(function|func|method|class|cls|property|api|alias|v?\d+))*"
)
_DISPATCHING = ("singledispatch", "singledispatchmethod", "wraps", "partial")
_CALLED_NAME = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)\(")
_WRAPS = re.compile(r"wraps\(|update_wrapper\(|\n\s+(async )?def \w+\([^)]*\*\*")
_FIRST_PARAMETER = re.compile(r"def \w+\(\s*(?:(?:self|cls),\s*)?(\w+)")
_RETURNED_NAME = re.compile(r"(?m)^\s+return (?:(?:\w+\.)?cast\(.*, )?(\w+)\)?\s*(?:#.*)?$")
_IDENTITY = re.compile(r"Callable\[\[(_?[A-Z]\w?|\w+T)\], \1\]")
_DEEPEST_HELPER = 2
_Wrapper = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def is_property(function: Function) -> bool:
    return any(_PROPERTY.search(last_name(node)) for node in function.decorators)


class Decorators:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._keeping: dict[Definition, bool] = {}
        self._sources: dict[Definition | None, str | None] = {}

    def deprecates(self, node: ast.expr, scope: BindingScope) -> bool:
        """Whether it deprecates the whole of what it decorates."""
        if _DEPRECATES.fullmatch(last_name(node)):
            return True
        found = callee_of(self._resolver, node, scope)
        if not isinstance(found, Function):
            return False
        return bool(re.search(r"(?m)^    return _?deprecated\(", found.text.body))

    def keeps_keywords(self, node: ast.expr, scope: BindingScope) -> bool:
        """Whether the decorated function takes no keyword but its own."""
        if last_name(node) in ("classmethod", "staticmethod", "overload", "override"):
            return True
        found = callee_of(self._resolver, node, scope)
        if isinstance(found, External):
            return is_standard(found.path) and last_name(node) not in _DISPATCHING
        if found is None:
            return False
        if found not in self._keeping:
            functions = self.functions_behind(found)
            is_kept = any(map(gives_function_back, functions))
            self._keeping[found] = is_kept and all(map(_only_forwards, functions))
        return self._keeping[found]

    def keeps_type(self, node: ast.expr, scope: BindingScope) -> bool:
        """Whether it is declared to give back what it is given, as by `-> Callable[[F], F]`."""
        found = callee_of(self._resolver, node, scope)
        return isinstance(found, Function) and bool(_IDENTITY.search(found.text.returns))

    def source(self, node: ast.expr, scope: BindingScope) -> str | None:
        """Its code and its helpers'. None if that is not known."""
        return self.source_of(callee_of(self._resolver, node, scope))

    def source_of(self, found: Definition | None) -> str | None:
        if isinstance(found, External):
            return "" if is_standard(found.path) else None
        if found not in self._sources:
            bodies = [function.text.body for function in self.functions_behind(found)]
            self._sources[found] = "".join(bodies) if bodies else None
        return self._sources[found]

    def functions_behind(self, found: Definition | None) -> list[Function]:
        """The function, or a class's methods, with the helpers that they call."""
        return list(self._functions_behind(found, 0))

    def _functions_behind(self, found: Definition | None, depth: int) -> Iterator[Function]:
        if isinstance(found, Variable) and isinstance(found.value, ast.Call):
            is_partial = last_name(found.value) == "partial" and found.value.args
            made_by = found.value.args[0] if is_partial else found.value
            found = callee_of(self._resolver, made_by, found.scope)
        functions = [found] if isinstance(found, Function) else []
        if isinstance(found, Class):
            functions = found.methods()
        for function in functions:
            if not function.scope.is_stub:
                yield function
                yield from self._helpers_of(function, depth)

    def _helpers_of(self, function: Function, depth: int) -> Iterator[Function]:
        if depth < _DEEPEST_HELPER:
            for name in sorted(set(_CALLED_NAME.findall(function.text.body))):
                helper = self._resolver.find(name, function.scope)
                if helper is not function and helper is not function.scope.owner:
                    yield from self._functions_behind(helper, depth + 1)


def gives_function_back(function: Function) -> bool:
    """As it is or wrapped, and not as an object that holds it, such as a command or a task."""
    code = f"def f({function.text.parameters}):\n{function.text.body}"
    if _WRAPS.search(code):
        return True
    return not set(_FIRST_PARAMETER.findall(code)).isdisjoint(_RETURNED_NAME.findall(code))


def _only_forwards(function: Function) -> bool:
    """Whether each wrapper that this function makes, or is, passes its keywords on untouched."""
    if function.name == "__get__" or "exec(" in function.text.body:
        return False
    is_wrapper_itself = function.name == "__call__"
    if not is_wrapper_itself and not re.search(r"\bdef |lambda\b", function.text.body):
        return True
    tree = function.tree()
    if tree is None:
        return False
    wrappers = [node for node in ast.walk(tree) if isinstance(node, _Wrapper)]
    return not any(map(_alters_keywords, wrappers if is_wrapper_itself else wrappers[1:]))


def _alters_keywords(wrapper: _Wrapper) -> bool:
    declared = wrapper.args
    if not declared.kwarg:
        decorators = getattr(wrapper, "decorator_list", ())
        is_replacement = any("wraps" in last_name(node) for node in decorators)
        return is_replacement and len(declared.args + declared.kwonlyargs) > 1
    if declared.kwonlyargs or declared.defaults or len(declared.args) > 1:
        return True
    name = declared.kwarg.arg
    code = ast.unparse(wrapper).partition(f"**{name}")[2]
    altered = rf"\b{name}\.(pop|clear)|del {name}\b|\b{name} = |[(,] ?{name}[,)]"
    return f"**{name}" not in code or bool(re.search(altered, code))
