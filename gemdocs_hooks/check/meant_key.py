"""Finds the key that was meant where an unknown one stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.config_file import Where, as_dict
from gemdocs_hooks.check.rules import Schema, rule_table

MAX_LISTED_KEYS = 24
MAX_ECHOED_NUMBER = 1_000_000
SAME_WORD = 1.0
SURE_TYPO = 0.8
POSSIBLE_TYPO = 0.6
_OPPOSITES = {"show": "hide", "hide": "show", "enable": "disable", "disable": "enable"}
Keys = tuple[str, ...]
# The fix, and the key whose docs explain it, if any.
Advice = tuple[str, str]


def is_note(key: str) -> bool:
    return bool(re.match(rule_table("hints")["notes"], key, re.IGNORECASE))


@dataclass
class StrayKey:
    """An unknown key of the object at `where`. That has the schema `parent`, within `root`."""

    key: str
    value: object
    where: Where
    parent: Schema
    root: Schema

    @cached_property
    def _places(self) -> dict[Keys, Schema]:
        return dict(_places_in(self.root))

    def hint(self) -> Advice | None:
        """For a key that `hints.json` knows from an older version, or from another tool."""
        hints = rule_table("hints")["keys"]
        title = self.parent.get("title")
        if self.root.get("title") == "settings" and title in (None, "settings"):
            name = ".".join(map(str, (*self.where, self.key)))
            return self._hint_for_setting(hints["settings"].get(name, ""))
        target = hints.get(title, {}).get(wording.squashed(self.key), "")
        if " " in target:
            return target, ""
        if tuple(target.split(".")) in dict(_places_in(self.parent)):
            return f"Use `{target}` instead.", target
        return None

    def _hint_for_setting(self, target: str) -> Advice | None:
        """`target` is a sentence or a key. A `!` marks a key with the opposite meaning."""
        if " " in target:
            return target, ""
        keys = tuple(target.removeprefix("!").split("."))
        if keys not in self._places:
            return None  # this version does not have it
        return self._move_to(keys, is_opposite=target.startswith("!")), ".".join(keys)

    def guess(self) -> Advice:
        if is_note(self.key):
            return "Remove it: this object takes no notes or metadata.", ""
        for advice in self._guesses():
            if advice:
                return advice
        return f"Remove it.{self._choices()}", ""

    def _guesses(self) -> Iterator[Advice | None]:
        """From the surest to the weakest."""
        leaf = self.key.rpartition(".")[2]
        inverse = re.sub("^(show|hide|enable|disable)", lambda verb: _OPPOSITES[verb[0]], leaf)
        yield self._respelt()
        yield self._undotted()
        for name, least in ((leaf, SAME_WORD), (inverse, SAME_WORD), (leaf, SURE_TYPO)):
            yield self._near_sibling(name, least)
            yield self._misplaced(name, least)
        yield self._invented_section()
        yield self._near_sibling(leaf, POSSIBLE_TYPO)

    def _respelt(self) -> Advice | None:
        twin = wording.nearest_name(self.key, self.parent.get("properties", {}), SAME_WORD)
        if not twin:
            return None
        return f"Rename it to `{self._in_full(twin)}`.", self._in_full(twin)

    def _undotted(self) -> Advice | None:
        if "." not in self.key:
            return None
        path = wording.nearest_name(self.key, map(".".join, self._places), 0.9)
        if not path:
            return None
        return f"Keys are nested, not dotted. {self._move_to(tuple(path.split('.')))}", path

    def _near_sibling(self, name: str, least: float) -> Advice | None:
        near = wording.nearest_name(name, wording.offered_keys(self.parent), least)
        if not near:
            return None
        fix = f"The nearest key is `{self._in_full(near)}`."
        if self._is_opposite_of(near):
            fix += " It means the opposite."
        return fix + self._choices(), self._in_full(near)

    def _misplaced(self, name: str, least: float) -> Advice | None:
        """Of the places where a key of this name lives, the one with most of its children."""
        leaves = dict.fromkeys(keys[-1] for keys in self._places)
        homes = self._homes_of(wording.nearest_name(name, leaves, least))
        if not homes:
            return None
        children = as_dict(self.value).keys()
        homes.sort(key=lambda keys: -len(children & self._places[keys].get("properties", {})))
        best, *others = homes
        fix = self._move_to(best, is_opposite=self._is_opposite_of(best[-1]))
        if others:
            fix += f" There is also {wording.quoted_list(map('.'.join, others[:3]))}."
        return fix, ".".join(best)

    def _invented_section(self) -> Advice | None:
        """It may hold real keys, which have a home elsewhere."""
        targets = []
        for child in list(as_dict(self.value))[:MAX_LISTED_KEYS]:
            homes = self._homes_of(child)
            if len(homes) == 1:
                targets.append(".".join(homes[0]))
        if not targets:
            return None
        return f"Move what it holds to {wording.quoted_list(targets, 'and')}.", targets[0]

    def _homes_of(self, name: str | None) -> list[Keys]:
        return [keys for keys in self._places if keys[-1] == name]

    def _move_to(self, keys: Keys, is_opposite: bool = False) -> str:
        schema = self._places[keys]
        words = f"The key is `{'.'.join(keys)}`"
        if is_opposite:
            words += ", with the opposite meaning"
        if "enum" in schema and self.value not in schema["enum"]:
            words += f", which takes {wording.quoted_list(schema['enum'])}"
        sample = wording.nested(keys, _carried_over(self.value, schema, is_opposite))
        return f"{words}: {sample}. {schema.get('advice', '')}".strip()

    def _in_full(self, name: str) -> str:
        return wording.dotted((*self.where, name)) if self.where in self._places else name

    def _is_opposite_of(self, other: str) -> bool:
        leaf = self.key.rpartition(".")[2]
        return any(leaf.startswith(a) and other.startswith(b) for a, b in _OPPOSITES.items())

    def _choices(self) -> str:
        names = wording.offered_keys(self.parent)
        return f" Valid keys here: {', '.join(names)}." if len(names) <= MAX_LISTED_KEYS else ""


def _places_in(schema: Schema, above: Keys = ()) -> Iterator[tuple[Keys, Schema]]:
    for key in wording.offered_keys(schema):
        child = schema["properties"][key]
        yield (*above, key), child
        yield from _places_in(child, (*above, key))


def _carried_over(value: object, schema: Schema, is_opposite: bool) -> object:
    """The value for the right key. Text is repeated only if it is one of the key's choices."""
    if "enum" in schema:
        return _choice_for(value, schema)
    sample = wording.example(schema)
    if isinstance(value, bool) and isinstance(sample, bool):
        return value != is_opposite
    if not isinstance(value, float) or "number" not in wording.types_of(schema):
        return sample
    return int(value) if value.is_integer() and abs(value) < MAX_ECHOED_NUMBER else sample


def _choice_for(value: object, schema: Schema) -> object:
    """Whoever switches something on wants a change, which the default would not bring."""
    if value in schema["enum"]:
        return value
    changes = [choice for choice in schema["enum"] if choice != schema.get("default")]
    return changes[0] if value and changes else schema.get("default", schema["enum"][0])
