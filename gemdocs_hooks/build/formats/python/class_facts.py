"""A class's ancestors and members."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module

from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    Class,
    External,
    Function,
    Variable,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.names import Resolver, callee_of
from gemdocs_hooks.build.formats.python.scopes import comment_above
from gemdocs_hooks.build.formats.python.skeleton import BRACKETS, STRING

MOST_ANCESTORS = 60
_LONGEST_INITIALISER = 50_000
_EMPTY_BASE = re.compile(r"builtins\.object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol)")

# The standard modules whose classes gain no attributes as they run, and next to none by version.
_STEADY_MODULES = (
    *("builtins", "collections.abc", "collections", "enum", "contextlib"),
    *("datetime", "io"),
)
_STAND_INS = {"NamedTuple": "tuple", "TypedDict": "dict", "Dict": "dict", "List": "list"}
_STAND_INS |= {"Set": "set", "Tuple": "tuple", "DefaultDict": "defaultdict", "Deque": "deque"}
_UNLISTED_MEMBERS = ("name", "value", "data", "maps")
_MENTION = re.compile(r"self\.([A-Za-z]\w*)")
_ATTRIBUTE = re.compile(
    rf"^[ \t]+self\.([A-Za-z]\w*)(?:: *([^=\n]+?))? = (?:([A-Z]\w*){BRACKETS}$|[^\n]*)"
    rf"(?:\n[ \t]+(?=\"\"\")({STRING}))?",
    re.MULTILINE | re.DOTALL,
)


Ancestor = Class | External


@dataclass
class ClassFacts:
    ancestors: list[Ancestor]
    """In the order in which Python looks through them."""
    members: dict[str, Binding] = field(default_factory=dict)
    """Its own, with those that only its stub has."""
    has_unknown_base: bool = False

    @cached_property
    def classes(self) -> list[Class]:
        return [ancestor for ancestor in self.ancestors if isinstance(ancestor, Class)]


class Classes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._facts: dict[Class, ClassFacts] = {}
        self.other_names = cache(self._other_names)

    def facts(self, owner: Class) -> ClassFacts:
        if owner not in self._facts:
            self._facts[owner] = ClassFacts([], has_unknown_base=True)  # it may be its own base
            with suppress(RecursionError):
                self._facts[owner] = self._read(owner)
        return self._facts[owner]

    def inherited(self, owner: Class, name: str) -> Binding | None:
        for holder in (owner, *self.facts(owner).classes):
            if member := self.facts(holder).members.get(name):
                return member
        return None

    def next_after(self, receiver: Class, owner: Class | None, name: str) -> Binding | None:
        """What `super()` finds in a method of `owner`. None if an unknown base may come first."""
        line = [receiver, *self.facts(receiver).ancestors]
        for holder in line[line.index(owner) :] if owner in line else ():
            if isinstance(holder, External):
                break
            if holder is not owner and name in self.facts(holder).members:
                return self.facts(holder).members[name]
            if self.facts(holder).has_unknown_base:
                break
        return None

    def metaclasses(self, owner: Class) -> list[Class] | None:
        """The one that it names, with that one's ancestors. None if it is not known."""
        if not owner.metaclass or last_name(owner.metaclass) in ("ABCMeta", "type"):
            return []
        found = callee_of(self._resolver, owner.metaclass, owner.scope)
        return [found, *self.facts(found).classes] if isinstance(found, Class) else None

    def _other_names(self, owner: Class) -> list[str]:
        """The attributes that its code mentions, and that no class body declares."""
        code = "".join([method.text.body for method in _all_methods(owner)])
        names = _MENTION.findall(code) + _slots(owner)
        for metaclass in self.metaclasses(owner) or ():
            names += metaclass.body.names
        return [name for name in dict.fromkeys(names) if not self.inherited(owner, name)]

    def _read(self, owner: Class) -> ClassFacts:
        facts = ClassFacts([], _attributes_set_up(owner) | owner.body.names)
        twin = self._resolver.twin(owner)
        if isinstance(twin, Class):
            facts.members = twin.body.names | facts.members
        lines: list[list[Ancestor]] = []
        for node in owner.bases:
            base = self._base(node, owner)
            if base is None:
                facts.has_unknown_base = True
            elif not _is_empty(base):
                lines.append(self._line_of(base))
        ancestors = _merged(lines)
        facts.ancestors = ancestors[:MOST_ANCESTORS]
        facts.has_unknown_base |= len(ancestors) > MOST_ANCESTORS
        return facts

    def _base(self, node: ast.expr, owner: Class) -> Ancestor | None:
        if isinstance(node, ast.Call):
            return None
        found = callee_of(self._resolver, node, owner.scope)
        if isinstance(found, Variable) and isinstance(found.value, ast.Subscript):
            found = callee_of(self._resolver, found.value, found.scope)
        if isinstance(found, External):
            return found if _is_empty(found) or standard_members(found.path) is not None else None
        return found if isinstance(found, Class) and found is not owner else None

    def _line_of(self, base: Ancestor) -> list[Ancestor]:
        return [base, *self.facts(base).ancestors] if isinstance(base, Class) else [base]


def standard_members(path: str) -> list[str] | None:
    """The members of a class in the standard library, if they can be relied on."""
    module, _, name = path.rpartition(".")
    if module not in (*_STEADY_MODULES, "typing", "typing_extensions"):
        return None
    for steady in _STEADY_MODULES:
        found = getattr(import_module(steady), _STAND_INS.get(name, name), None)
        if isinstance(found, type):
            return [member for member in (*dir(found), *_UNLISTED_MEMBERS) if member[0] != "_"]
    return None


def _is_empty(base: Ancestor) -> bool:
    return isinstance(base, External) and bool(_EMPTY_BASE.fullmatch(base.path))


def _merged(lines: list[list[Ancestor]]) -> list[Ancestor]:
    """As Python merges them, in all but odd cases: a shared ancestor takes its last place."""
    if len(lines) == 1:
        return lines[0]
    everyone = [ancestor for line in lines for ancestor in line]
    return list(dict.fromkeys(reversed(everyone)))[::-1]


def _all_methods(owner: Class) -> list[Function]:
    rivals = [method.rival for method in owner.methods()]
    return owner.methods() + [rival for rival in rivals if isinstance(rival, Function)]


def _attributes_set_up(owner: Class) -> dict[str, Binding]:
    """Those that `__init__` assigns with a type or a doc."""
    initialiser = owner.body.names.get("__init__")
    if not isinstance(initialiser, Function) or len(initialiser.text.body) > _LONGEST_INITIALISER:
        return {}
    attributes: dict[str, Binding] = {}
    for found in _ATTRIBUTE.finditer(initialiser.text.body):
        variable = Variable(found[1], owner.body, initialiser.line)
        _describe_attribute(variable, found)
        if variable.annotation or variable.doc:
            attributes.setdefault(variable.name, variable)
    return attributes


def _describe_attribute(variable: Variable, found: re.Match[str]) -> None:
    body = found.string
    _, annotation, made_by, doc = found.groups("")
    is_only_value = body.count(f"self.{variable.name} =") == 1
    variable.annotation = annotation or (made_by if is_only_value else "")
    variable.doc = doc.strip('"')
    if "#:" in body and not doc:
        variable.doc = comment_above(body.split("\n"), body.count("\n", 0, found.start()))


def _slots(owner: Class) -> list[str]:
    slots = owner.body.names.get("__slots__")
    if not isinstance(slots, Variable) or not slots.value:
        return []
    strings = [string_in(node) for node in ast.walk(slots.value) if isinstance(node, ast.expr)]
    return " ".join(strings).split()
