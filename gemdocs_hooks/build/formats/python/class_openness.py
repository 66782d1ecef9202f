"""Whether a class may have members that no source spells out."""

import ast
import re
from functools import cache

from gemdocs_hooks.build.formats.python.class_facts import Classes
from gemdocs_hooks.build.formats.python.decorators import SETS_ANY_NAME, Decorators
from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    BindingScope,
    Class,
    Definition,
    Function,
    dotted_name,
    last_name,
)
from gemdocs_hooks.build.formats.python.dynamic_names import DynamicNames, trace_getattr
from gemdocs_hooks.build.formats.python.loading import are_stubs_vouched_for
from gemdocs_hooks.build.formats.python.names import callee_of
from gemdocs_hooks.build.formats.python.patches import Patches
from gemdocs_hooks.build.formats.python.values import Evaluator

_PATTERN = re.compile(r"""setattr\(\s*(?:cls|self),\s*f["'](\w{3,})\{[^}]*\}(\w*)["']""")
_SETS_ON_CLASS = re.compile(r"setattr\(\s*(cls|klass|type\(self\)|self\.__class__),\s*[^\s\"']")
_SETS_ON_SELF = re.compile(r"setattr(__)?\(\s*self,.*|__dict__(\.update|\[.*\] =| =).*")
_SETS_METHOD = re.compile(r"partial|[Mm]ethod|lambda|func|wrap|\bfn?\)|call")
_RETURNED = re.compile(r"(?m)^\s+return (.+)")
_COPYING = ("__setstate__", "__setattr__", "__copy__", "__deepcopy__", "copy")
_MAKES_CLASS = re.compile(r"^\s+class |new_class", re.MULTILINE)
_ADDS_ITEM = r"""(\[(?!["']_\w+["']\]).*\] = |\.update\(|\.setdefault\((?!["']_))"""


class ClassOpenness:
    def __init__(
        self, evaluator: Evaluator, classes: Classes, decorators: Decorators, patches: Patches
    ) -> None:
        self._evaluator = evaluator
        self._resolver = evaluator.resolver
        self._classes = classes
        self._decorators = decorators
        self._patches = patches
        self._calls_given = cache(_calls_by_argument)
        self._shapes_classes = cache(self._is_shaping_metaclass)

    def _given_by_getattr(self, owner: Class) -> DynamicNames:
        hook = self._classes.facts(owner).members.get("__getattr__")
        names = DynamicNames()
        if hook and not hook.scope.is_stub:
            names = trace_getattr(self._evaluator, hook)
            # An array holds data, so none of its items is there to be called.
            names.gives_only_items &= self._is_array(owner)
            names.gives_only_items |= self._gives_no_callable(hook) or _is_hidden(hook)
        elif hook:
            names.is_closed = False
        return names

    def dynamic_names(self, owner: Class) -> DynamicNames:
        """`is_closed` is for the class as a whole, its ancestors aside."""
        names = self._given_by_getattr(owner)
        stored = _stored_on_self(owner.methods())
        if self._may_gain_methods(owner) or _SETS_METHOD.search(stored) or _is_a_bag(owner):
            names.is_closed = names.gives_only_items = False
        elif names.is_closed and (stored or self._is_made_like_dataclass(owner)):
            names.is_closed = False
            names.gives_only_items = True
        names.given |= dict.fromkeys(_patterns_made_by(owner))
        return names

    def _gives_no_callable(self, hook: Binding) -> bool:
        """Whether what it gives has no `__call__`, or one that is there only to refuse."""
        returns = hook.text.returns if isinstance(hook, Function) else ""
        named = re.fullmatch(r"""[ "']*([\w.]+)(\[\w+\])?[ "']*""", returns)
        given = self._resolver.find(named[1], hook.scope, in_module=True) if named else None
        if not isinstance(given, Class):
            return False
        call = self._classes.inherited(given, "__call__")
        if isinstance(call, Function):
            return call.text.returns.strip() in ("NoReturn", "Never")
        lineage = [given, *self._classes.facts(given).classes]
        return not call and not any(self._classes.facts(one).has_unknown_base for one in lineage)

    def _is_array(self, owner: Class) -> bool:
        names = ("__array__", "__array_ufunc__", "__array_priority__")
        return any(self._classes.inherited(owner, name) for name in names)

    def _may_gain_methods(self, owner: Class) -> bool:
        if (
            self._classes.facts(owner).has_unknown_base
            or owner.is_doubtful
            or self._patches.reach(owner)
        ):
            return True
        if owner.scope.is_stub and not (
            owner.body.names and are_stubs_vouched_for(owner.scope.module)
        ):
            return True
        if _shapes_itself(owner) or _is_a_factory(owner):
            return True
        return self._is_shaped_by_metaclass(owner) or self._is_shaped_by_helper(owner)

    def _is_made_like_dataclass(self, owner: Class) -> bool:
        makers = [callee_of(self._resolver, node, owner.scope) for node in owner.decorators]
        return any(map(_adds_only_fields, [*makers, *(self._classes.metaclasses(owner) or ())]))

    def _is_shaped_by_metaclass(self, owner: Class) -> bool:
        metaclasses = self._classes.metaclasses(owner)
        if metaclasses is None:
            return True
        return any(self._shapes_classes(one) and not _adds_only_fields(one) for one in metaclasses)

    def _is_shaping_metaclass(self, metaclass: Class) -> bool:
        if "__call__" in metaclass.body.names:
            return True
        hook = metaclass.body.names.get("__getattr__")
        if hook and not trace_getattr(self._evaluator, hook).is_closed:
            return True
        sources = [
            self._decorators.source_of(one) for one in metaclass.methods() if one is not hook
        ]
        source = "".join(filter(None, sources))
        return _sets_any_name(source) or _adds_to_class(source, _namespace_parameter(metaclass))

    def _is_shaped_by_helper(self, owner: Class) -> bool:
        """By a decorator, by its hook for subclasses, or by a function that it is handed to."""
        for node in owner.decorators:
            if _adds_only_fields(callee_of(self._resolver, node, owner.scope)):
                continue
            source = self._decorators.source(node, owner.scope)
            if source is None or _sets_any_name(source) or "    class " in source:
                return True
        return self._is_handed_to_shaper(owner)

    def _is_handed_to_shaper(self, owner: Class) -> bool:
        hook = owner.body.names.get("__init_subclass__")
        sources = [self._decorators.source_of(hook)] if isinstance(hook, Function) else []
        for call in self._calls_given(owner.scope).get(owner.name, ()):
            sources.append(self._decorators.source(call, owner.scope))
        return any(map(_sets_any_name, filter(None, sources)))


def _is_hidden(hook: Binding) -> bool:
    """A package hides its `__getattr__` from type checkers so that they report unknown names."""
    return hook.name in hook.scope.runtime_only and not hook.rival


def _adds_only_fields(maker: Definition | None) -> bool:
    """Whether a metaclass or a decorator declares that it works as `dataclass` does."""
    decorators = maker.decorators if isinstance(maker, Class | Function) else []
    return any("dataclass_transform" in last_name(node) for node in decorators)


def _namespace_parameter(metaclass: Class) -> str:
    """What a metaclass calls the body of the class that it makes, if it keeps that to itself."""
    maker = metaclass.body.names.get("__new__")
    tree = maker.tree() if isinstance(maker, Function) else None
    if not tree or len(tree.args.args) != 4 or "__prepare__" in metaclass.body.names:
        return ""
    _, _, bases, namespace = [parameter.arg for parameter in tree.args.args]
    code = ast.unparse(tree)
    is_replaced = re.search(rf"\b({bases}|{namespace}) [+|]?= ", code)
    handed_over = re.findall(rf"(\w+)\([^()]*\b{namespace}[,)]", code)
    is_made_from_it = re.search(rf"__new__\(.*\b{bases}, {namespace}[,)]", code)
    is_kept = is_made_from_it and not is_replaced and set(handed_over) <= {"f", "__new__"}
    return namespace if is_kept else ""


def _adds_to_class(source: str, namespace: str) -> bool:
    """With no `namespace`, any table that it adds to may be the class's."""
    return bool(_MAKES_CLASS.search(source) or re.search(rf"{namespace}{_ADDS_ITEM}", source))


def _shapes_itself(owner: Class) -> bool:
    if "__getattribute__" in owner.body.names:
        return True
    bodies = [method.text.body for method in owner.methods() if "setattr" in method.text.body]
    if any(_SETS_ON_CLASS.search(_without_known_names(body)) for body in bodies):
        return True
    statements = " ".join(map(ast.dump, owner.body.effects))
    return bool(re.search(r"id='(locals|vars|exec)'", statements))


def _is_a_factory(owner: Class) -> bool:
    """Whether what it makes may be, or become, an object of another class."""
    if any("self.__class__ = " in method.text.body for method in owner.methods()):
        return True
    maker = owner.body.names.get("__new__")
    if not isinstance(maker, Function) or maker.text.returns.strip(" '\"") in ("Self", owner.name):
        return False
    return not gives_new_object(maker)


def gives_new_object(maker: Function) -> bool:
    """Whether a `__new__` only ever gives an object of the class that was called."""
    body = maker.text.body
    made_here = re.findall(r"(\w+) = \S*__new__\(\s*cls\b", body)
    is_own = all(one in made_here or "__new__(cls" in one for one in _RETURNED.findall(body))
    return is_own and " cls = " not in body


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


def _calls_by_argument(scope: BindingScope) -> dict[str, list[ast.Call]]:
    calls: dict[str, list[ast.Call]] = {}
    for call in scope.unconditional_calls():
        for name in map(dotted_name, call.args):
            calls.setdefault(name, []).append(call)
    return calls


def _patterns_made_by(owner: Class) -> list[str]:
    """Such as `set_*_request`."""
    code = "".join(
        [method.text.body for method in owner.methods() if "setattr" in method.text.body]
    )
    return list(map("*".join, _PATTERN.findall(_with_patterns_inline(code)))) if code else []
