"""A class's ancestors and members, and whether those are all that it has."""

import ast
import re
import sys
from dataclasses import dataclass, field
from functools import cache, cached_property

from gemdocs_hooks.build.formats.python.decorators import SETS_ANY_NAME, Decorators
from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    Class,
    External,
    Function,
    Variable,
    dotted_name,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.dynamic_names import DynamicNames, trace_getattr
from gemdocs_hooks.build.formats.python.loading import are_stubs_vouched_for
from gemdocs_hooks.build.formats.python.names import callee_of
from gemdocs_hooks.build.formats.python.patches import Patches
from gemdocs_hooks.build.formats.python.scopes import comment_above
from gemdocs_hooks.build.formats.python.skeleton import BRACKETS, STRING
from gemdocs_hooks.build.formats.python.values import Evaluator

_EMPTY_BASE = re.compile(r"builtins\.object|abc\.ABC|typing(_extensions)?\.(Generic|Protocol)")
_PATTERN = re.compile(r"""setattr\(\s*(?:cls|self),\s*f["'](\w{3,})\{[^}]*\}(\w*)["']""")
# The standard modules whose classes gain no attributes as they run, and next to none by version.
_STEADY_MODULES = ("builtins", "collections.abc", "collections", "enum", "contextlib")
_STAND_INS = {"NamedTuple": "tuple", "TypedDict": "dict", "Dict": "dict", "List": "list"}
_STAND_INS |= {"Set": "set", "Tuple": "tuple", "DefaultDict": "defaultdict", "Deque": "deque"}
_UNLISTED_MEMBERS = ("name", "value", "data", "maps")
_MENTION = re.compile(r"self\.([A-Za-z]\w*)")
_ATTRIBUTE = re.compile(
    rf"^[ \t]+self\.([A-Za-z]\w*)(?:: *([^=\n]+?))? = (?:([A-Z]\w*){BRACKETS}$|[^\n]*)"
    rf"(?:\n[ \t]+(?=\"\"\")({STRING}))?",
    re.MULTILINE | re.DOTALL,
)
_SETS_ON_CLASS = re.compile(r"setattr\(\s*(cls|klass|type\(self\)|self\.__class__),\s*[^\s\"']")
_SETS_ON_SELF = re.compile(r"setattr(__)?\(\s*self,.*|__dict__(\.update|\[.*\] =| =).*")
_SETS_METHOD = re.compile(r"partial|[Mm]ethod|lambda|func|wrap|\bfn?\)|call")
_COPYING = ("__setstate__", "__setattr__", "__copy__", "__deepcopy__", "copy")
_SHAPES_CLASS = re.compile(
    r"\w\[.*\] = |\.update\(|\.setdefault\(|^\s+class |new_class", re.MULTILINE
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
    def __init__(self, evaluator: Evaluator, decorators: Decorators, patches: Patches) -> None:
        self._evaluator = evaluator
        self._resolver = evaluator.resolver
        self._decorators = decorators
        self._patches = patches
        self._facts: dict[Class, ClassFacts] = {}
        self.other_names = cache(self._other_names)
        self._shapes_classes = cache(self._is_shaping_metaclass)

    def facts(self, owner: Class) -> ClassFacts:
        if owner not in self._facts:
            self._facts[owner] = ClassFacts([], has_unknown_base=True)  # it may be its own base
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
        if "setattr" in code:
            names += map("*".join, _PATTERN.findall(_with_patterns_inline(code)))
        for metaclass in self.metaclasses(owner) or ():
            names += metaclass.body.names
        return [name for name in dict.fromkeys(names) if not self.inherited(owner, name)]

    def dynamic_names(self, owner: Class) -> DynamicNames:
        """`is_closed` is for the class as a whole, its ancestors aside."""
        hook = self.facts(owner).members.get("__getattr__")
        names = DynamicNames()
        if hook and not hook.scope.is_stub:
            names = trace_getattr(self._evaluator, hook)
            # An array holds data, so none of its items is there to be called.
            names.gives_only_items &= self._is_array(owner)
            names.gives_only_items |= self._gives_no_callable(hook)
        elif hook:
            names.is_closed = False
        stored = _stored_on_self(owner.methods())
        if self._may_gain_methods(owner) or _SETS_METHOD.search(stored) or _is_a_bag(owner):
            names.is_closed = names.gives_only_items = False
        elif stored and names.is_closed:
            names.is_closed = False
            names.gives_only_items = True
        return names

    def _gives_no_callable(self, hook: Binding) -> bool:
        """Whether what it gives has a `__call__` that is there only to refuse."""
        named = (
            hook.text.returns.strip(" '\"").partition("[")[0] if isinstance(hook, Function) else ""
        )
        given = self._resolver.find(named, hook.scope, in_module=True) if named else None
        call = self.inherited(given, "__call__") if isinstance(given, Class) else None
        return isinstance(call, Function) and call.text.returns.strip() in ("NoReturn", "Never")

    def _is_array(self, owner: Class) -> bool:
        names = ("__array__", "__array_ufunc__", "__array_priority__")
        return any(self.inherited(owner, name) for name in names)

    def _may_gain_methods(self, owner: Class) -> bool:
        if self.facts(owner).has_unknown_base or _is_doubtful(owner) or self._patches.reach(owner):
            return True
        if owner.scope.is_stub and not (
            owner.body.names and are_stubs_vouched_for(owner.scope.module)
        ):
            return True
        if _shapes_itself(owner):
            return True
        return self._is_shaped_by_metaclass(owner) or self._is_shaped_by_helper(owner)

    def _is_shaped_by_metaclass(self, owner: Class) -> bool:
        metaclasses = self.metaclasses(owner)
        return metaclasses is None or any(map(self._shapes_classes, metaclasses))

    def _is_shaping_metaclass(self, metaclass: Class) -> bool:
        hook = metaclass.body.names.get("__getattr__")
        if hook and not trace_getattr(self._evaluator, hook).is_closed:
            return True
        sources = [
            self._decorators.source_of(one) for one in metaclass.methods() if one is not hook
        ]
        source = "".join(filter(None, sources))
        return _sets_any_name(source) or bool(_SHAPES_CLASS.search(source))

    def _is_shaped_by_helper(self, owner: Class) -> bool:
        """By a decorator, by its hook for subclasses, or by a function that it is handed to."""
        for node in owner.decorators:
            source = self._decorators.source(node, owner.scope)
            if source is None or _sets_any_name(source) or "    class " in source:
                return True
        hook = owner.body.names.get("__init_subclass__")
        sources = [self._decorators.source_of(hook)] if isinstance(hook, Function) else []
        for call in owner.scope.unconditional_calls():
            if owner.name in map(dotted_name, call.args):
                sources.append(self._decorators.source(call, owner.scope))
        return any(map(_sets_any_name, filter(None, sources)))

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
        facts.ancestors = _merged(lines)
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
        found = getattr(sys.modules.get(steady), _STAND_INS.get(name, name), None)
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


def _shapes_itself(owner: Class) -> bool:
    if "__getattribute__" in owner.body.names:
        return True
    bodies = [method.text.body for method in owner.methods() if "setattr" in method.text.body]
    if any(_SETS_ON_CLASS.search(_without_known_names(body)) for body in bodies):
        return True
    statements = " ".join(map(ast.dump, owner.body.effects))
    return bool(re.search(r"id='(locals|vars|exec)'", statements))


def _stored_on_self(methods: list[Function]) -> str:
    """The lines that give an instance attributes whose names they do not spell out."""
    lines = []
    for method in methods:
        body = method.text.body
        if method.name not in _COPYING and ("setattr" in body or "__dict__" in body):
            lines += [found[0] for found in _SETS_ON_SELF.finditer(body)]
    return "\n".join(line for line in lines if not re.search(r"""(self, |\[)["']\w+["']""", line))


def _is_a_bag(owner: Class) -> bool:
    """Whether it takes on attributes of its user's choice, which may well be functions."""
    for method in owner.methods():
        body = method.text.body
        if method.name == "__new__" and _sets_any_name(body):
            return True
        takes_new_names = method.name == "__init__" or "not hasattr(self" in body
        if takes_new_names and _stored_on_self([method]):
            return True
    return False


def _is_doubtful(owner: Class) -> bool:
    return owner.is_uncertain or owner.is_for_typing_only


def _attributes_set_up(owner: Class) -> dict[str, Binding]:
    """Those that `__init__` assigns with a type or a doc."""
    initialiser = owner.body.names.get("__init__")
    if not isinstance(initialiser, Function):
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


def _sets_any_name(code: str) -> bool:
    return "setattr" in code and bool(SETS_ANY_NAME.search(_without_known_names(code)))


def _without_known_names(code: str) -> str:
    """Less each `setattr` that follows a pattern, or that replaces what `getattr` gave."""
    for arguments in re.findall(r"getattr\((\w+, \w+)\)", code):
        code = code.replace(f"setattr({arguments},", "")
    return _PATTERN.sub("", _with_patterns_inline(code))


def _with_patterns_inline(code: str) -> str:
    for variable, pattern in re.findall(r'(\w+) = (f"\w{3,}\{[^}]*\}\w*")\n', code):
        code = code.replace(f", {variable},", f", {pattern},")
    return code


def _slots(owner: Class) -> list[str]:
    slots = owner.body.names.get("__slots__")
    if not isinstance(slots, Variable) or not slots.value:
        return []
    strings = [string_in(node) for node in ast.walk(slots.value) if isinstance(node, ast.expr)]
    return " ".join(strings).split()
