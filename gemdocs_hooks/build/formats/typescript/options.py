"""Links each option to the functions that take it.

People ask about "`useForm`'s default values", but TypeScript declares them in a type of their own.
"""

from collections.abc import Iterator

from gemdocs_hooks.build.formats.typescript.facts import Facts
from gemdocs_hooks.build.formats.typescript.plain_notes import Notation
from gemdocs_hooks.core.symbols import Symbol

MOST_STEPS = 5
"""Through aliases and bases."""
_NAMING_TAGS = ("ref", "inline")
_TAGS_OF_OTHER_VALUES = ("function", "texts", "kind", "parameter", "typeof", "index")


def note_takers(symbols: dict[str, Symbol]) -> None:
    types = _Types(symbols)
    for function in symbols.values():
        if function.is_public and not function.is_only_a_type and not function.deprecation:
            for option in types.options_of(function):
                option.taken_by.append(function.last_name)


class _Types:
    def __init__(self, symbols: dict[str, Symbol]) -> None:
        self._symbols = symbols
        self._parts: dict[str, dict[str, Symbol]] = {}

    def options_of(self, function: Symbol) -> list[Symbol]:
        holders: dict[str, Symbol] = {}
        for overload in self._overloads(function.facts):
            for parameter in overload.get("parameters", []):
                holders |= self._named_in(parameter, MOST_STEPS)
        names = dict.fromkeys(name for one in holders.values() for name in one.members.values())
        members = filter(None, map(self._symbols.get, names))
        return [member for member in members if not member.last_name.startswith("_")]

    def _overloads(self, facts: Facts) -> Iterator[Facts]:
        yield from facts.get("makers", [])
        value = facts.get("value")
        yield from _calls(value)
        for named in self._named_in(value, 1).values():
            yield from named.facts.get("calls", [])
            yield from _calls(named.facts.get("alias"))

    def _named_in(self, notation: Notation, steps: int) -> dict[str, Symbol]:
        """The types that make up this one. A callback's are not among them."""
        if not notation or not steps or notation[0] in _TAGS_OF_OTHER_VALUES:
            return {}
        if notation[0] in _NAMING_TAGS:
            found = self._parts_of(notation[1], steps)
            if found:
                return found
        found = {}
        for part in notation[1:]:
            if isinstance(part, list):
                found |= self._named_in(part, steps)
        return found

    def _parts_of(self, name: str, steps: int) -> dict[str, Symbol]:
        named = self._symbols.get(name)
        if not named or not named.is_only_a_type:
            return {}
        key = f"{name} {steps}"
        if key not in self._parts:
            found = {name: named}
            for part in [named.facts.get("alias"), *named.facts.get("bases", [])]:
                found |= self._named_in(part, steps - 1)
            self._parts[key] = found
        return self._parts[key]


def _calls(notation: Notation) -> list[Facts]:
    return notation[1:] if notation and notation[0] == "function" else []
