"""Works out the strings and tables that a module spells out. Nothing of it is executed.

A value is a string, None, a boolean, a number, a list or a dict of values, a definition, or one of
the marks below.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    Function,
    PythonModule,
    Variable,
)
from gemdocs_hooks.build.formats.python.loading import Loader
from gemdocs_hooks.build.formats.python.names import Resolver

GAP = "\N{HORIZONTAL ELLIPSIS}"
"""Stands in a string for a part that is not known."""
ANY_NAME = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands for a name that no table holds."""
LARGEST_VALUE = 50_000
MOST_STEPS = 200_000
_LONGEST_SEARCHED = 400_000
_PLACEHOLDER = re.compile(r"\{(\w*)(![rs])?\}|%(?:\((\w+)\))?([srd])")
_MUTATION = re.compile(r"\[.*\] *=[^=]|\.(update|add|setdefault|insert)\(")


class Mark(Enum):
    UNKNOWN = "unknown"
    NAMESPACE = "the module itself, or its `globals()`"
    ITEM = "an item of something unknown, by the name that was asked for"


UNKNOWN = Mark.UNKNOWN


class Raised(Exception):
    """The expression would raise."""


class TooComplexError(Exception):
    pass


@dataclass
class Frame:
    scope: BindingScope
    variables: dict[str, Any] = field(default_factory=dict)
    warning: str = ""
    """The deprecation that has been warned of on the way here."""

    def copy(self) -> "Frame":
        return Frame(self.scope, dict(self.variables), self.warning)

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(value, list) and len(value) == len(target.elts)
            for place, inner in enumerate(target.elts):
                self.assign(inner, value[place] if fits else UNKNOWN)


class Evaluator:
    def __init__(self, loader: Loader, rules: "ExpressionRules") -> None:
        self._rules = rules
        self.resolver = Resolver(loader, self.listed)
        self.names_tested: dict[str, None] = {}
        """Each name that `ANY_NAME` has been told apart from."""
        self.module_asked = ""
        """The module whose `__getattr__` is being traced."""
        self.steps = 0
        self._variables: dict[Variable, Any] = {}

    def listed(self, scope: BindingScope) -> list[str] | None:
        """A module's `__all__`."""
        binding = scope.names.get("__all__")
        found = self.resolver.follow(binding)
        if not binding or binding.rival or not isinstance(found, Variable):
            return None
        names = self._variable(found)
        return names if isinstance(names, list) and all(map(is_whole_string, names)) else None

    def constant(self, node: ast.expr, frame: Frame) -> Any:
        """As `value`, but it raises nothing, and has a budget of its own."""
        outer_steps = self.steps
        self.steps = 0
        try:
            return self.value(node, frame)
        except (Raised, TooComplexError, RecursionError):
            return UNKNOWN
        finally:
            self.steps = outer_steps

    def value(self, node: ast.expr, frame: Frame) -> Any:
        self.step()
        evaluate = self._rules.get(type(node))
        value = evaluate(self, node, frame) if evaluate else UNKNOWN
        is_large = isinstance(value, str | list) and len(value) > LARGEST_VALUE
        return UNKNOWN if is_large else value

    def step(self) -> None:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise TooComplexError

    def of_definition(self, found: Any) -> Any:
        if not isinstance(found, Variable):
            return found or UNKNOWN
        value = self._variable(found)
        return found if value is UNKNOWN else value

    def has(self, table: Any, key: Any) -> Any:
        """Whether the key is in the table, if that is known."""
        if table is Mark.NAMESPACE:
            return False  # `__getattr__` is asked only for what is not there
        if not isinstance(table, list | dict) or not is_whole_string(key):
            return UNKNOWN
        if key in table:
            return True
        if not all(map(is_whole_string, table)):
            return UNKNOWN
        if ANY_NAME in key:
            self._note_names_tested(table, key)
        return False

    def _note_names_tested(self, table: Iterable[str], key: str) -> None:
        before, _, after = key.partition(ANY_NAME)
        fitting = [one for one in table if one.startswith(before) and one.endswith(after)]
        names = [one.removeprefix(before).removesuffix(after) for one in fitting]
        self.names_tested |= dict.fromkeys(filter(str.isidentifier, names))

    def _variable(self, variable: Variable) -> Any:
        if variable not in self._variables:
            self._variables[variable] = UNKNOWN  # its value may mention itself
            if variable.value and not variable.rival:
                value = self.constant(variable.value, Frame(variable.scope))
                self._variables[variable] = UNKNOWN if self._may_change(variable, value) else value
        return self._variables[variable]

    def _may_change(self, variable: Variable, value: Any) -> bool:
        if not isinstance(value, list | dict):
            return value is None or isinstance(value, bool)
        text = self.resolver.loader.text(variable.scope.module, variable.scope.file) or ""
        if len(text) > _LONGEST_SEARCHED:
            return True
        for line in _lines_with(variable.name, text):
            before, _, after = line.partition(variable.name)
            is_nested_growth = before.isspace() and after.startswith(
                (".append(", ".extend(", " +=")
            )
            if is_nested_growth or _MUTATION.match(after) or before.lstrip().startswith("global "):
                return True
        return not value


def _lines_with(word: str, text: str) -> Iterator[str]:
    end = 0
    while (at := text.find(word, end)) >= 0:
        end = text.find("\n", at) % (len(text) + 1)
        yield text[text.rfind("\n", 0, at) + 1 : end]


def is_whole_string(value: Any) -> bool:
    return isinstance(value, str) and GAP not in value


def as_text(value: Any) -> str:
    """As it would appear in a message."""
    if isinstance(value, PythonModule | Class | Function):
        return value.name
    return str(value) if isinstance(value, str | int | float) else GAP


def filled(template: str, positional: list[Any], named: dict[str, Any], style: str) -> str:
    """A template with its placeholders of one style, `{` or `%`, filled in."""
    remaining = iter(positional)

    def fill(found: re.Match[str]) -> str:
        if found[0][0] != style:
            return found[0]
        key = found[1] or found[3]
        value = named.get(key, UNKNOWN) if key and not key.isdigit() else next(remaining, UNKNOWN)
        return f"'{as_text(value)}'" if found[2] == "!r" or found[4] == "r" else as_text(value)

    return _PLACEHOLDER.sub(fill, template)


def items_of(value: Any) -> list[Any] | None:
    """What a loop over it gives. An enumeration gives its members."""
    if isinstance(value, Class) and value.is_enumeration:
        return [member for member in value.body.names.values() if isinstance(member, Variable)]
    return list(value) if isinstance(value, list | dict) else None


ExpressionRules = dict[type[ast.expr], Callable[[Evaluator, Any, Frame], Any]]
"""How each kind of expression is worked out."""
