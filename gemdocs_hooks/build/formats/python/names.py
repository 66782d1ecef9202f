"""Follows a name through imports, aliases, stars and stubs, to where it is defined."""

import ast
import builtins
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    BindingScope,
    Class,
    Definition,
    External,
    Function,
    Import,
    PythonModule,
    Variable,
    callee_name,
    dotted_name,
    last_name,
)
from gemdocs_hooks.build.formats.python.loading import Loader, are_stubs_vouched_for, is_standard

_MOST_PACKAGES_CROSSED = 5
_MOST_BASES_SEARCHED = 100
_EXPORTING_DECORATOR = re.compile("export|public", re.IGNORECASE)


@dataclass
class Namespace:
    """The names of one module's source or stub, with those that its stars bring."""

    bindings: dict[str, Binding] = field(default_factory=dict)
    starred: list[PythonModule] = field(default_factory=list)
    is_complete: bool = False


class Resolver:
    """It stays inside a package: what lies outside is `External` until it is `entered`."""

    def __init__(self, loader: Loader, listed: Callable[[BindingScope], list[str] | None]) -> None:
        self.loader = loader
        self.listed = listed
        """Gives a module's `__all__`, if that can be worked out."""
        self._namespaces: dict[BindingScope | None, Namespace] = {None: Namespace()}
        self._found: dict[tuple[PythonModule, str], Definition | None] = {}
        self._following: set[Binding] = set()

    def namespace(self, scope: BindingScope | None) -> Namespace:
        if scope and scope not in self._namespaces:
            namespace = Namespace(dict(scope.names) if scope.stars else scope.names)
            self._namespaces[scope] = namespace
            outcomes = [self._add_star(namespace, star) for star in scope.stars]
            namespace.is_complete = all(outcomes)
        return self._namespaces[scope]

    def bindings(self, module: PythonModule) -> dict[str, Binding]:
        """The source's, and those that only the stub has."""
        from_source = self.namespace(self.loader.source(module)).bindings
        from_stub = self.namespace(self.loader.stub(module)).bindings
        return from_stub | from_source if from_stub else from_source

    def lookup(self, module: PythonModule, name: str) -> Definition | None:
        """What `module.name` is."""
        key = (module, name)
        if key not in self._found:
            self._found[key] = None  # imports may lead back here
            self._found[key] = self._best_definition(module, name)
        return self._found[key] or module.children.get(name)

    def find(self, dotted: str, scope: BindingScope, in_module: bool = False) -> Definition | None:
        """What a dotted name means where it is written, or else in that place's module."""
        first, *rest = dotted.split(".")
        local = scope.names.get(first) if scope.owner and not in_module else None
        if local and local not in self._following:
            found = self.follow(local)
        else:
            found = self.lookup(scope.module, first)
        if not found and hasattr(builtins, first):
            found = External(f"builtins.{first}", scope.module.code)
        for step in rest:
            found = self.attribute(found, step)
        return found

    def attribute(self, holder: Definition | None, name: str) -> Definition | None:
        if isinstance(holder, PythonModule):
            is_shared = not holder.source_file and not holder.stub_file and not holder.is_compiled
            elsewhere = External(f"{holder.name}.{name}", holder.code) if is_shared else None
            return self.lookup(holder, name) or elsewhere
        if isinstance(holder, External):
            return External(f"{holder.path}.{name}", holder.importer)
        if isinstance(holder, Variable):
            holder = self._class_of(holder)
        return self.follow(self._declared(holder, name)) if isinstance(holder, Class) else None

    def _class_of(self, variable: Variable) -> Definition | None:
        written = variable.annotation
        if not written and isinstance(variable.value, ast.Call) and not variable.rival:
            written = dotted_name(variable.value.func)
        return self.lookup(variable.scope.module, written) if written.isidentifier() else None

    def _declared(self, owner: Class, name: str) -> Binding | None:
        """In a class or in its bases, each with its own bases before the next."""
        waiting = [owner]
        for _ in range(_MOST_BASES_SEARCHED):
            if not waiting:
                break
            owner = waiting.pop(0)
            if name in owner.body.names:
                return owner.body.names[name]
            bases = [self.lookup(owner.scope.module, callee_name(base)) for base in owner.bases]
            waiting[:0] = [base for base in bases if isinstance(base, Class)]
        return None

    def follow(self, binding: Binding | None) -> Definition | None:
        """Past imports and aliases. Of rival bindings, the first that leads somewhere counts."""
        if binding is None or binding in self._following:
            return None
        self._following.add(binding)
        try:
            found = self._target(binding)
            return _better(binding, found, self.follow(binding.rival)) if binding.rival else found
        finally:
            self._following.discard(binding)

    def entered(self, found: Definition | None, may_open: bool = True) -> Definition | None:
        """Follows an external name into the neighbour that has it, where there is one."""
        for _ in range(_MOST_PACKAGES_CROSSED):
            if not isinstance(found, External):
                break
            module = self.loader.neighbours_module(found.path, found.importer, may_open)
            if not module:
                break
            steps = found.path.removeprefix(module.name).split(".")[1:]
            found = module
            for step in steps:
                found = self.attribute(found, step)
        return found

    def twin(self, definition: Binding) -> Binding | None:
        """What a stub declares for something that is defined in source."""
        scope = definition.scope
        if scope.is_stub:
            return None
        if scope.owner:
            owner = self.twin(scope.owner)
            return owner.body.names.get(definition.name) if isinstance(owner, Class) else None
        stub = self.loader.stub(scope.module)
        return stub.names.get(definition.name) if stub else None

    def star_names(self, module: PythonModule) -> list[str]:
        """What `from module import *` binds. In doubt, it is too many."""
        scope = self.loader.main_scope(module)
        listed = self.listed(scope) if scope else None
        if scope and listed:
            return listed + [name for name, bound in scope.names.items() if _is_exported(bound)]
        return [name for name in (*self.bindings(module), *module.children) if name[0] != "_"]

    def _best_definition(self, module: PythonModule, name: str) -> Definition | None:
        found = self.follow(self.namespace(self.loader.source(module)).bindings.get(name))
        if not module.stub_file or self._is_telling(found):
            return found
        declared = self.follow(self.namespace(self.loader.stub(module)).bindings.get(name))
        if isinstance(found, Variable) and isinstance(declared, Variable):
            declared.doc = declared.doc or found.doc
            declared.value = found.value or declared.value
        return declared or found

    def _is_telling(self, found: Definition | None) -> bool:
        """Whether the source says enough about something that a stub is not needed."""
        if not isinstance(found, Variable):
            return found is not None
        if isinstance(found.value, ast.Call):
            return isinstance(self.find(dotted_name(found.value.func), found.scope), Class)
        return isinstance(found.value, ast.List | ast.Tuple | ast.Dict | ast.BinOp)

    def _target(self, binding: Binding) -> Definition | None:
        if isinstance(binding, Import):
            code = binding.scope.module.code
            module = code.modules.get(binding.module) or External(binding.module, code)
            return self.attribute(module, binding.member) if binding.member else module
        if isinstance(binding, Variable):
            return self._aliased(binding) or binding
        return binding if isinstance(binding, Class | Function) else None

    def _aliased(self, variable: Variable) -> Definition | None:
        name = dotted_name(variable.value)
        owner = variable.scope.owner
        if not name or (owner and owner.is_enumeration):
            return None
        found = self.find(name, variable.scope)
        if isinstance(found, Variable):
            return found if _is_brought_object(found, variable) else None
        return found

    def _add_star(self, namespace: Namespace, star: Import) -> bool:
        """Says whether all that it brings is known."""
        module = star.scope.module
        source = module.code.modules.get(star.module) or self.entered(
            External(star.module, module.code)
        )
        if not isinstance(source, PythonModule):
            return False
        namespace.starred.append(source)
        for name in self._names_brought(source, module):
            known = namespace.bindings.get(name)
            brought = Import(name, star.scope, star.line, star.module, name, is_starred=True)
            if not known or known.line < star.line:
                brought.rival = known if isinstance(known, Function | Class) else None
                namespace.bindings[name] = brought
        return self._is_all_known(source)

    def _names_brought(self, source: PythonModule, importer: PythonModule) -> list[str]:
        """Of two submodules with one name, the importer's own is the one that is meant."""
        shared = source.children.keys() & importer.children.keys()
        hidden = {name for name in shared if isinstance(self.lookup(source, name), PythonModule)}
        return [name for name in self.star_names(source) if name not in hidden]

    def _is_all_known(self, source: PythonModule) -> bool:
        scope = self.loader.main_scope(source)
        if not scope or (scope.is_stub and not are_stubs_vouched_for(source)):
            return False
        return bool(self.listed(scope)) or self.namespace(scope).is_complete


def _better(
    binding: Binding, one: Definition | None, other: Definition | None
) -> Definition | None:
    known = [found for found in dict.fromkeys((one, other)) if isinstance(found, Function | Class)]
    if not known:
        return one or other
    is_written_here = known[0] in (binding, binding.rival)
    if (
        len(known) == 2
        or _has_foreign(one, other)
        or (is_written_here and not _is_placeholder(one, other))
    ):
        for found in known:
            found.is_uncertain = True
    return known[0]


def _is_brought_object(found: Variable, alias: Variable) -> bool:
    """For `cache = _cache` after `from .x import cache as _cache`. It is the same thing."""
    is_same_name = found.name == alias.name and not found.scope.owner and not alias.scope.owner
    return is_same_name and found.scope is not alias.scope and not alias.doc


def _has_foreign(*found: Definition | None) -> bool:
    return any(isinstance(one, External) and not is_standard(one.path) for one in found)


def _is_placeholder(*found: Definition | None) -> bool:
    return any(isinstance(one, Variable) and one.value_code == "None" for one in found)


def _is_exported(binding: Binding) -> bool:
    """Whether a decorator may add it to `__all__`."""
    if not isinstance(binding, Function | Class):
        return False
    return any(_EXPORTING_DECORATOR.search(last_name(node)) for node in binding.decorators)


def callee_of(resolver: Resolver, node: ast.expr, scope: BindingScope) -> Definition | None:
    """What a call, a decorator or a base class names, even if it is a neighbour's."""
    name = callee_name(node)
    return resolver.entered(resolver.find(name, scope)) if name else None
