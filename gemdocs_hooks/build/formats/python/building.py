"""Makes a symbol of each named definition, and names what those lead to."""

from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.class_facts import standard_members
from gemdocs_hooks.build.formats.python.decorators import is_property
from gemdocs_hooks.build.formats.python.definitions import (
    BindingScope,
    Class,
    Definition,
    External,
    Function,
    PythonModule,
    Variable,
    last_name,
)
from gemdocs_hooks.build.formats.python.describing import DefinitionDescriber
from gemdocs_hooks.build.formats.python.docstrings import read_docstring
from gemdocs_hooks.build.formats.python.dynamic_names import DynamicNames
from gemdocs_hooks.build.formats.python.loading import names_on_disk, refuse_as_too_deep
from gemdocs_hooks.build.formats.python.module_facts import has_extended_path
from gemdocs_hooks.build.formats.python.naming import Entry, Nameable, Names
from gemdocs_hooks.build.formats.python.neighbours_names import neighbours_names
from gemdocs_hooks.build.formats.python.notices import tidied
from gemdocs_hooks.build.formats.python.publicity import is_own_test_harness
from gemdocs_hooks.build.formats.python.value_types import ValueType
from gemdocs_hooks.code.python.proofs import ADDED_TO_MODULES
from gemdocs_hooks.core.symbols import (
    ADDED_NAMES,
    AUGMENTATIONS,
    NEIGHBOURS_NAMES,
    TAKEN_MARK,
    Symbol,
)

MOST_SUBCLASS_MEMBERS = 600
# The special methods that tell what a value is once it has been used in some way.
_TELLING_SPECIALS = (
    *("__call__", "__enter__", "__aenter__", "__iter__"),
    *("__getitem__", "__getattr__", "__get__"),
)


class Builder:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._describer = DefinitionDescriber(analysis)
        self._names = Names(analysis)
        self._symbols: dict[str, Symbol] = {}
        self._aliases: dict[tuple[Nameable, str], Symbol] = {}

    def symbols(self) -> list[Symbol]:
        self._names.give_public_names()
        for entry in self._names.entries:
            try:
                self._add_entry(entry)
            except RecursionError:
                found = entry.definition
                refuse_as_too_deep(found if isinstance(found, PythonModule) else found.scope.module)
        self._note_subclasses()
        for (definition, _), alias in self._aliases.items():
            _describe_alias(alias, self._symbols[self._names.of[definition].name])
        patches = self._analysis.patches
        self._add_list(ADDED_NAMES, patches.names)
        self._add_list(ADDED_TO_MODULES, patches.names_in_modules)
        self._add_list(AUGMENTATIONS, patches.plugged_in)
        neighbours = self._new(NEIGHBOURS_NAMES, "module", is_public=False)
        neighbours.members = neighbours_names(self._analysis.loader)
        return list(self._symbols.values())

    def _new(self, name: str, kind: str, is_public: bool) -> Symbol:
        symbol = self._symbols[name] = Symbol(name, kind)
        symbol.is_public = is_public
        self._names.taken.add(name)
        return symbol

    def _add_list(self, name: str, members: set[str]) -> None:
        self._new(name, "module", is_public=False).members = dict.fromkeys(sorted(members), "")

    def _add_entry(self, entry: Entry) -> None:
        symbol = self._new(entry.name, "module", entry.is_public)
        definition = entry.definition
        if isinstance(definition, Variable):
            self._variable(symbol, definition)
        elif isinstance(definition, Function):
            self._function(symbol, definition)
        elif isinstance(definition, Class):
            self._class(symbol, definition)
        else:
            self._module(symbol, definition)

    def _variable(self, symbol: Symbol, variable: Variable) -> None:
        self._describer.variable(symbol, variable)
        held = self._analysis.types.of_variable(variable)
        if not held or not isinstance(held.of, Class):
            self._set_type(symbol, held)
            return
        hooks = [self._analysis.classes.inherited(held.of, name) for name in ("__get__", "__set__")]
        if not (variable.scope.owner and any(hooks)):
            self._set_type(symbol, held)
        if symbol.is_public and not symbol.doc and not variable.scope.owner:
            self._borrow_doc(symbol, variable, held.of)

    def _borrow_doc(self, symbol: Symbol, variable: Variable, held: Class) -> None:
        """An object whose class is hidden, or is named after it, has its class's doc."""
        if not self._names.reach(held).is_public or held.name.startswith(f"{variable.name}_"):
            doc = read_docstring(self._analysis.docs.raw(held))
            symbol.doc = doc.text
            symbol.summary = doc.summary

    def _function(self, symbol: Symbol, function: Function) -> None:
        self._describer.function(symbol, function)
        if is_property(function) or self._analysis.keeps_result(function):
            self._set_type(symbol, self._analysis.types.of_function(function))

    def _set_type(self, symbol: Symbol, held: ValueType | None) -> None:
        if not held:
            return
        found: Definition | None = held.of
        if isinstance(held.of, External):
            found = self._analysis.resolver.entered(held.of, may_open=False)
            symbol.value_type = held.of.path
        if isinstance(found, Class):
            is_own = found.scope.module.code is self._analysis.loader.own
            if is_own or found in self._names.of:
                symbol.value_type = self._names.reach(found).name
        if symbol.value_type:
            symbol.value_access = held.access
            symbol.type_changing_parameters = list(held.unless_given)

    def _module(self, symbol: Symbol, module: PythonModule) -> None:
        resolver = self._analysis.resolver
        scope = resolver.loader.main_scope(module)
        if scope:
            doc = read_docstring(scope.doc)
            symbol.doc = doc.text
            symbol.summary = doc.summary
            symbol.file = scope.file
            symbol.deprecation = self._analysis.deprecations.of_module(scope)
        listed = resolver.listed(scope) if scope else None
        symbol.is_minor = is_own_test_harness(module, listed)
        for name in (
            *resolver.bindings(module),
            *module.children,
            *names_on_disk(module),
            *(listed or ()),
        ):
            if not name.startswith("_") and name.isidentifier():
                is_offered = (module, name) in self._names.offered
                found = resolver.lookup(module, name)
                found = resolver.entered(found) if is_offered else found
                symbol.members[name] = self._member(symbol, name, found, is_offered)
        self._add_dynamic(symbol, self._analysis.modules.dynamic_names(module))
        if scope and module.source_file:
            self._note_submodules(symbol, scope)

    def _note_submodules(self, symbol: Symbol, scope: BindingScope) -> None:
        symbol.has_all_submodules = scope.module.name not in self._analysis.patches.import_hooks
        if symbol.is_closed and has_extended_path(scope):
            symbol.is_closed = False
            symbol.has_all_methods = True

    def _class(self, symbol: Symbol, owner: Class) -> None:
        self._describer.klass(symbol, owner)
        classes = self._analysis.classes
        facts = classes.facts(owner)
        symbol.bases = list(map(self._ancestor, facts.ancestors))
        for name, binding in facts.members.items():
            if name[0] != "_" or name in _TELLING_SPECIALS:
                found = self._analysis.resolver.follow(binding)
                symbol.members[name] = self._class_member(symbol, name, found, found is binding)
        symbol.members |= {name: "" for name in classes.other_names(owner) if name[0] != "_"}
        dynamic = self._analysis.openness.dynamic_names(owner)
        for name in list(dynamic.deprecated):
            if name in symbol.members or classes.inherited(owner, name):
                del dynamic.deprecated[name]  # `__getattr__` is never asked for it
        self._add_dynamic(symbol, dynamic)
        symbol.has_all_methods = dynamic.gives_only_items and not dynamic.is_closed

    def _class_member(
        self, holder: Symbol, name: str, found: Definition | None, is_own: bool
    ) -> str:
        if isinstance(found, Class) and not is_own:
            return ""  # a default, such as `response_class`, which users may replace
        if isinstance(found, Class | Function | Variable):
            self._names.give(f"{holder.name}.{name}", found, holder.is_public and name[0] != "_")
        return self._member(holder, name, found, True)

    def _ancestor(self, ancestor: Class | External) -> str:
        if isinstance(ancestor, Class):
            return self._names.reach(ancestor).name
        if ancestor.path not in self._symbols:
            standard = self._new(ancestor.path, "class", is_public=False)
            standard.members = dict.fromkeys(standard_members(ancestor.path) or (), "")
            standard.is_closed = True
        return ancestor.path

    def _member(self, holder: Symbol, name: str, found: Definition | None, is_offered: bool) -> str:
        """The symbol that a member is. One that is offered under a new name gets its own."""
        entry = self._names.of.get(found)
        if not entry:
            return ""
        own_name = f"{holder.name}.{name}"
        is_renamed = is_offered and not entry.name.rstrip(TAKEN_MARK).endswith(f".{name}")
        if not is_renamed or isinstance(found, PythonModule):
            return entry.name
        key = (entry.definition, name)
        if key not in self._aliases and own_name not in self._names.taken:
            self._aliases[key] = self._new(own_name, "", holder.is_public and name[0] != "_")
        return self._aliases[key].name if key in self._aliases else entry.name

    def _add_dynamic(self, symbol: Symbol, dynamic: DynamicNames) -> None:
        symbol.is_closed = dynamic.is_closed
        for name, found in dynamic.given.items():
            if not symbol.members.get(name):
                symbol.members[name] = self._member(symbol, name, found, False)
        for name, message in dynamic.deprecated.items():
            symbol.members[name] = self._outdated(symbol, name, tidied(message))
        for name, message in dynamic.removed.items():
            if not symbol.members.get(name):
                symbol.members.pop(name, None)
                symbol.removed_members[name] = tidied(message)

    def _outdated(self, holder: Symbol, name: str, message: str) -> str:
        """It is the way to the thing that is deprecated here, and not the thing."""
        own_name = f"{holder.name}.{name}"
        while own_name in self._names.taken:
            own_name += TAKEN_MARK
        symbol = self._new(own_name, "variable", holder.is_public and own_name.endswith(name))
        symbol.deprecation = message
        symbol.signature = name
        symbol.file = holder.file
        return own_name

    def _note_subclasses(self) -> None:
        classes = self._analysis.classes
        relatives: dict[Class, set[Class]] = {}
        read = [
            one for scope in self._analysis.loader.scopes_read() for one in scope.names.values()
        ]
        for heir in (one for one in read if isinstance(one, Class)):
            ancestors = classes.facts(heir).classes
            for base in ancestors:
                relatives.setdefault(base, set()).update(ancestors, [heir])
        for entry in self._names.entries:
            if isinstance(entry.definition, Class):
                added = self._added_by(entry.definition, relatives.get(entry.definition, set()))
                self._symbols[entry.name].subclass_members = added

    def _added_by(self, base: Class, relatives: set[Class]) -> list[str] | None:
        """The members of a class's heirs, and of their other bases."""
        if _is_for_subclassing(base):
            return None
        classes = self._analysis.classes
        added: set[str] = set()
        for relative in relatives - {base, *classes.facts(base).classes}:
            added.update(classes.facts(relative).members, classes.other_names(relative))
            if len(added) > MOST_SUBCLASS_MEMBERS:
                return None
        return sorted(name for name in added if name[0] != "_")


def _is_for_subclassing(owner: Class) -> bool:
    if owner.name.lstrip("_").startswith(("Base", "Abstract")) or owner.name.endswith(
        ("Base", "Mixin")
    ):
        return True
    marks = [*map(last_name, owner.bases), last_name(owner.metaclass) if owner.metaclass else ""]
    return not {"Protocol", "ABC", "ABCMeta"}.isdisjoint(marks)


def _describe_alias(alias: Symbol, original: Symbol) -> None:
    name = alias.name
    is_public = alias.is_public
    vars(alias).update(vars(original))
    alias.name = name
    alias.history = {}
    alias.is_public = is_public
    alias.signature = original.signature.replace(f" {original.last_name}(", f" {alias.last_name}(")
    alias.doc = f"{original.summary}\n\nAnother name for `{original.name}`.".strip()
    if original.kind == "class":
        alias.members = {}
        alias.bases = [original.name, *original.bases]
        alias.subclass_members = None
