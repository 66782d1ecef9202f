"""Gives each definition the one name that people would import it by."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeGuard

from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.definitions import (
    Binding,
    Class,
    Definition,
    Function,
    Import,
    PythonModule,
    Variable,
)
from gemdocs_hooks.build.formats.python.loading import refuse_as_too_deep
from gemdocs_hooks.build.formats.python.publicity import Offers, is_offered, loads_its_stub
from gemdocs_hooks.core.symbols import TAKEN_MARK

Nameable = PythonModule | Class | Function | Variable


class Entry(NamedTuple):
    name: str
    definition: Nameable
    is_public: bool


class _Rank(NamedTuple):
    """The least is the best."""

    is_doubtful: bool
    import_place: int
    depth: int
    is_renamed: bool
    is_from_elsewhere: bool
    is_borrowed: bool
    length: int


class _Offer(NamedTuple):
    rank: _Rank
    entry: Entry


class Names:
    """The names given so far. `entries` grows as more definitions are reached."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.entries: list[Entry] = []
        self.of: dict[Definition | None, Entry] = {}
        self.taken: set[str] = set()
        self._offers_by_module: dict[PythonModule, Offers] = {}
        self.offered: set[tuple[PythonModule, str]] = set()

    def give(self, name: str, definition: Nameable, is_public: bool) -> Entry:
        """Unless it has a name already."""
        if definition not in self.of:
            while name in self.taken:
                name += TAKEN_MARK
            self.taken.add(name)
            self.of[definition] = Entry(
                name, definition, is_public and not name.endswith(TAKEN_MARK)
            )
            self.entries.append(self.of[definition])
        return self.of[definition]

    def reach(self, definition: Class) -> Entry:
        """For a class that is met as a base or as a type. With no public name it is hidden."""
        if definition in self.of:
            return self.of[definition]
        owner = definition.scope.owner
        holder = self.reach(owner).name if owner else definition.scope.module.name
        return self.give(f"{holder}.{definition.name}", definition, False)

    def give_public_names(self) -> None:
        own = self._analysis.loader.own
        paths = {module: name for name, module in own.modules.items() if is_offered(name)}
        for offer in sorted(self._best_offers(paths), key=lambda offer: offer.rank):
            self.give(*offer.entry)
        for module, path in paths.items():
            self.give(path, module, True)  # after `from .fire import fire`, that name is taken
        self._name_inherited_members()

    def _best_offers(self, paths: dict[PythonModule, str]) -> Iterable[_Offer]:
        """A module that is offered and has no public path, as a neighbour's, joins `paths`."""
        best: dict[Nameable, _Offer] = {}
        queue = sorted(paths, key=lambda module: module.name.count("."))
        for module in queue:
            for offer in self._readable_offers(module, paths[module]):
                found = offer.entry.definition
                if not isinstance(found, PythonModule):
                    if found not in best or offer.rank < best[found].rank:
                        best[found] = offer
                elif found not in paths:
                    paths[found] = offer.entry.name
                    queue.append(found)
        return best.values()

    def _readable_offers(self, module: PythonModule, path: str) -> Iterator[_Offer]:
        try:
            yield from self._offers(module, path)
        except RecursionError:
            refuse_as_too_deep(module)

    def _offers(self, module: PythonModule, path: str) -> Iterator[_Offer]:
        scope = self._analysis.loader.main_scope(module)
        if not scope:
            return
        offers = Offers(self._analysis.resolver, scope, self._offers_by_module)
        is_outdated = bool(self._analysis.deprecations.of_module(scope))
        place = self._import_place(path)
        for name, found, is_clear in (*self._bound(module, offers), *self._given(module, offers)):
            if is_clear:
                self.offered.add((module, name))
            is_doubtful = is_outdated or not is_clear
            is_borrowed = isinstance(found, PythonModule) or found.scope.module is not module
            rank = _Rank(
                is_doubtful=is_doubtful,
                import_place=place,
                depth=path.count("."),
                is_renamed=found.name != name,
                is_from_elsewhere=not _lies_below(found, module),
                is_borrowed=is_borrowed,
                length=len(path),
            )
            is_public = is_borrowed or offers.is_meant(name, found)
            yield _Offer(rank, Entry(f"{path}.{name}", found, is_public))

    def _bound(self, module: PythonModule, offers: Offers) -> Iterator[tuple[str, Nameable, bool]]:
        """Each name with its definition, and whether it is clearly offered."""
        resolver = self._analysis.resolver
        for name, binding in resolver.bindings(module).items():
            if name.startswith("_"):
                continue
            if offers.is_clear(binding) or self._is_reexported_by_stub(module, name):
                found = resolver.entered(resolver.lookup(module, name)) or _unknown(binding)
                if _is_named_here(
                    found, offers.is_declared(binding) and not _is_stray(found, binding)
                ):
                    yield name, found, True
            elif offers.is_possible(binding):
                possible = resolver.lookup(module, name)
                if isinstance(possible, Class | Function):
                    yield name, possible, False

    def _given(self, module: PythonModule, offers: Offers) -> Iterator[tuple[str, Nameable, bool]]:
        dynamic = self._analysis.modules.dynamic_names(module)
        for name, given in dynamic.given.items():
            is_current = name not in dynamic.deprecated and name[0] != "_"
            if is_current and _is_named_here(given, name in offers.listed):
                yield name, given, name in offers.listed

    def _is_reexported_by_stub(self, module: PythonModule, name: str) -> bool:
        stub = self._analysis.loader.stub(module)
        declared = stub.names.get(name) if stub else None
        if not stub or not isinstance(declared, Import):
            return declared is not None
        source = self._analysis.loader.source(module)
        if declared.is_reexport or (source and loads_its_stub(source)):
            return True
        return name in (self._analysis.resolver.listed(stub) or ())

    def _import_place(self, path: str) -> int:
        """The first import name is the package's own; the others are often for old habits."""
        names = self._analysis.loader.own.package.import_names
        return 0 if names and f"{path}.".startswith(f"{names[0]}.") else 1

    def _name_inherited_members(self) -> None:
        """A member of a base that lies deeper, or is private, is named as its heir has it."""
        unnamed: dict[Class, dict[str, Binding]] = {}
        for host, owner in sorted(self._hosts(), key=self._prominence):
            overridden: list[dict[str, Binding]] = []
            for holder in (owner, *self._analysis.classes.facts(owner).classes):
                members = self._analysis.classes.facts(holder).members
                if self._is_less_known(holder, host):
                    self._adopt(host, unnamed.setdefault(holder, dict(members)), overridden)
                overridden.append(members)

    def _hosts(self) -> Iterator[tuple[str, Class]]:
        """The public classes, and the public objects whose class is not."""
        for entry in list(self.entries):
            if entry.is_public and isinstance(entry.definition, Class):
                yield entry.name, entry.definition
            elif entry.is_public and isinstance(entry.definition, Variable):
                held = self._analysis.types.of_variable(entry.definition)
                if held and isinstance(held.of, Class) and held.of not in self.of:
                    yield entry.name, held.of

    def _remoteness(self, name: str) -> tuple[int, int]:
        return self._import_place(name), name.count(".")

    def _prominence(self, host: tuple[str, Class]) -> tuple[tuple[int, int], bool, int]:
        """A class that is called like its package, as `redis.Redis` is, is the main one."""
        name, owner = host
        is_namesake = owner.name.lower() == name.partition(".")[0].lower()
        return self._remoteness(name), not is_namesake, -len(owner.body.names)

    def _is_less_known(self, holder: Class, host: str) -> bool:
        entry = self.of.get(holder)
        return (
            not entry
            or not entry.is_public
            or self._remoteness(entry.name) > self._remoteness(host)
        )

    def _adopt(
        self, host: str, unnamed: dict[str, Binding], overridden: list[dict[str, Binding]]
    ) -> None:
        for name in list(unnamed):
            if not any(name in members for members in overridden):
                member = unnamed.pop(name)
                if name[0] != "_" and self._analysis.resolver.follow(member) is member:
                    self.give(f"{host}.{name}", member, True)


def _lies_below(found: Nameable, module: PythonModule) -> bool:
    home = found if isinstance(found, PythonModule) else found.scope.module
    return f"{home.name}.".startswith(f"{module.name}.")


def _unknown(binding: Binding) -> Variable:
    """Stands for something that is offered and cannot be read, such as compiled code."""
    return Variable(binding.name, binding.scope, binding.line)


def _is_stray(found: Definition, binding: Binding) -> bool:
    """A star also brings the other packages that its source has imported."""
    is_starred = isinstance(binding, Import) and binding.is_starred
    return (
        is_starred
        and isinstance(found, PythonModule)
        and found.code is not binding.scope.module.code
    )


def _is_named_here(found: Definition | None, is_declared: bool) -> TypeGuard[Nameable]:
    """A module gets a new path only where that is plainly meant."""
    return isinstance(found, Class | Function | Variable) or (
        is_declared and isinstance(found, PythonModule)
    )
