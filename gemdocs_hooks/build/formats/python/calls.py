"""What a call of a function or a class may name, and which of that is deprecated."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache

from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.class_openness import gives_new_object
from gemdocs_hooks.build.formats.python.decorators import SETS_ANY_NAME
from gemdocs_hooks.build.formats.python.definitions import (
    Class,
    External,
    Function,
    Variable,
    callee_name,
    last_name,
)
from gemdocs_hooks.build.formats.python.forwarding import forwarding_of, keywords_before_refusal
from gemdocs_hooks.build.formats.python.notices import Notices
from gemdocs_hooks.build.formats.python.parameters import (
    Parameter,
    as_parameter,
    keywords_in,
    parameters_of,
)

_ALTERS_CONSTRUCTOR = re.compile(r"""__(init|new)__( =|["'])|    class """)
_REPLACES_INITIALISER = re.compile(r"""__init__( =|["'])""")
_WRAPS_INITIALISER = re.compile(r"(\S*__init__\S*) = (\w+)\(\1\)")
_DEEPEST_FORWARDING = 6


@dataclass
class Call:
    declared: list[Parameter] = field(default_factory=list)
    keywords: list[str] | None = None
    """None if it may name anything."""
    notices: Notices = field(default_factory=Notices)
    constructor: Function | None = None


class Calls:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._classes = analysis.classes
        self._depth = 0
        self._declared = cache(parameters_of)
        self._notices = cache(analysis.deprecations.of_function)
        self._added_by_hooks_of = cache(self._read_hooks)

    def of_function(self, function: Function, receiver: Class | None) -> Call:
        call = Call(self._declared(function), notices=self._notices(function))
        undeclared = self._analysis.undeclared_keywords(function, call.notices)
        if undeclared is not None:
            call.keywords = _keywords(function, call.declared)
            if call.keywords is None and self._depth < _DEEPEST_FORWARDING:
                self._follow_others(call, function, receiver)
        if call.keywords is not None:
            older = [*call.notices.deprecated, *call.notices.accepted, *(undeclared or ())]
            call.keywords = list(dict.fromkeys(call.keywords + older))
        return call

    def of_class(self, owner: Class) -> Call:
        call = Call()
        if self._has_fields(owner) and "__init__" not in owner.body.names:
            call.declared = self._fields(owner)
            call.keywords = keywords_in(call.declared)
        elif constructor := self._constructor(owner):
            call = self.of_function(constructor, owner)
            call.constructor = constructor
        if call.keywords is not None:
            added = self._added_by_hooks(owner) if self._is_built_plainly(owner) else None
            call.keywords = None if added is None else call.keywords + added
        return call

    def _follow_others(self, call: Call, function: Function, receiver: Class | None) -> None:
        others = call.declared[-1].name if call.declared else ""
        if not others.startswith("**"):
            return
        forwarding = forwarding_of(self._analysis, function, others[2:], receiver)
        if not forwarding:
            taken = keywords_before_refusal(function, others[2:])
            if taken is not None:
                call.keywords = (keywords_in(call.declared[:-1]) or []) + taken
            return
        self._depth += 1
        onward = self._of_target(forwarding.target, receiver)
        self._depth -= 1
        own = (keywords_in(call.declared[:-1]) or []) + forwarding.keywords
        call.notices = call.notices.with_those_of(onward.notices, own)
        if onward.keywords is not None:
            call.keywords = own + onward.keywords

    def _of_target(self, target: Function | Class, receiver: Class | None) -> Call:
        if isinstance(target, Class):
            return self.of_class(target)
        owner = target.scope.owner
        is_related = receiver is not None and owner in self._classes.facts(receiver).ancestors
        return self.of_function(target, receiver if is_related else owner)

    def _constructor(self, owner: Class) -> Function | None:
        for name in ("__init__", "__new__"):
            found = self._analysis.resolver.follow(self._classes.inherited(owner, name))
            if isinstance(found, Function):
                return found
        return None

    def _fields(self, owner: Class) -> list[Parameter]:
        """The parameters of a dataclass or a named tuple."""
        fields = {}
        for holder in filter(
            self._has_fields, reversed([owner, *self._classes.facts(owner).classes])
        ):
            for member in holder.body.names.values():
                if isinstance(member, Variable) and _is_field(member):
                    fields[member.name] = as_parameter(member)
        return list(fields.values())

    def _has_fields(self, owner: Class) -> bool:
        bases = [node for node in owner.bases if not isinstance(node, ast.Call)]
        for node in (*owner.decorators, *bases):
            if last_name(node) in ("dataclass", "NamedTuple") and "arg='init'" not in ast.dump(
                node
            ):
                found = self._analysis.resolver.find(callee_name(node), owner.scope)
                return isinstance(found, External) and found.path.startswith(("datac", "typing"))
        return False

    def _is_built_plainly(self, owner: Class) -> bool:
        """Whether a call of the class goes straight to the one constructor that was found."""
        classes = self._classes
        if classes.inherited(owner, "__init__") and self._may_skip_initialiser(owner):
            return False
        for holder in (owner, *classes.facts(owner).ancestors):
            if isinstance(holder, External) or self._may_alter_constructor(holder):
                return False
            if "__init__" in holder.body.names or self._has_fields(holder):
                break
            if classes.facts(holder).has_unknown_base:
                return False
        return True

    def _may_skip_initialiser(self, owner: Class) -> bool:
        """`__init__` gets every keyword, unless `__new__` gives an object of another class."""
        for holder in (owner, *self._classes.facts(owner).classes):
            maker = holder.body.names.get("__new__")
            if maker and not (isinstance(maker, Function) and gives_new_object(maker)):
                return True
        return False

    def _added_by_hooks(self, owner: Class) -> list[str] | None:
        keywords = []
        for holder in (owner, *self._classes.facts(owner).classes):
            added = self._added_by_hooks_of(holder)
            if added is None:
                return None
            keywords += added
        return keywords

    def _may_alter_constructor(self, holder: Class) -> bool:
        for node in holder.decorators:
            source = self._analysis.decorators.source(node, holder.scope)
            if source is None or _ALTERS_CONSTRUCTOR.search(source) or SETS_ANY_NAME.search(source):
                return True
        return holder.is_uncertain

    def _read_hooks(self, holder: Class) -> list[str] | None:
        """The keywords that a metaclass or `__init_subclass__` may add to a constructor's."""
        metaclasses = self._classes.metaclasses(holder)
        if metaclasses is None or any("__call__" in one.body.names for one in metaclasses):
            return None
        keywords = []
        for hook in _hooks_of(holder, metaclasses):
            if _REPLACES_INITIALISER.search(self._analysis.decorators.source_of(hook) or ""):
                added = self._added_by_wrapping(hook)
                if added is None:
                    return None
                keywords += added
        return keywords

    def _added_by_wrapping(self, hook: Function) -> list[str] | None:
        """For `cls.__init__ = wrap(cls.__init__)`."""
        wrapping = _WRAPS_INITIALISER.search(hook.text.body)
        if not wrapping:
            return None
        return self._analysis.wrappers.keywords_added_by(ast.Name(wrapping[2]), hook.scope)


def _hooks_of(holder: Class, metaclasses: list[Class]) -> list[Function]:
    hooks = [method for method in holder.methods() if method.name == "__init_subclass__"]
    for metaclass in metaclasses:
        hooks += metaclass.methods()
    return hooks


def _keywords(function: Function, declared: list[Parameter]) -> list[str] | None:
    keywords = keywords_in(declared)
    is_in_stub = function.scope.is_stub
    if keywords is None or (is_in_stub and "/" in function.text.parameters):
        return None  # compiled code often takes by name what its stub does not
    for overload in function.overloads:
        more = _keywords(overload, parameters_of(overload))
        if more is None and function.is_decorated("overload"):
            return None
        keywords += more or ()
    return keywords


def _is_field(member: Variable) -> bool:
    is_declared = member.annotation and member.name != "_" and "ClassVar" not in member.annotation
    return bool(is_declared) and "init=False" not in member.value_code
