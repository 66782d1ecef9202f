"""Looks up what the code uses in the installed libraries, and notes what it can prove wrong."""

import os

from gemdocs_hooks.code.python.values import (
    BUILT,
    DECLARED,
    RETURNED,
    Instance,
    Named,
    Pending,
    SharedFolder,
    Value,
)
from gemdocs_hooks.core.symbols import ADDED_NAMES, RECEIVER, Symbol, SymbolTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import TableFinder

MISSING_MODULE, MISSING_MEMBER, MISSING_KEYWORD, DEPRECATED, DEPRECATED_KEYWORD = range(5)
_OF_EVERY_CLASS = ("mro", "register")
_MOST_FOLDERS_UP = 12


class Finding:
    def __init__(self, kind: int, line: int, subject: Named, name: str = "") -> None:
        self.kind = kind
        self.line = line
        self.subject = subject
        self.name = name
        """The member, keyword or module path, if it is not the subject itself that is meant."""
        self.is_called = False
        self.imported: list[str] = []


class Judge:
    def __init__(self, path: str, table_for: "TableFinder") -> None:
        self._folder = os.path.dirname(path)
        self._table_for = table_for
        self._tables: dict[str, SymbolTable | None] = {}
        self.findings: list[Finding] = []
        self.guards = 0
        """How many guards, such as `try` and a test of the version, the code is now under."""
        self.spared: set[str] = set()
        """The attributes that the file itself sets, or tests for."""

    def module(self, path: str, line: int, imported: list[str]) -> Value | None:
        """What an import path leads to."""
        table = self._table(path)
        if not table:
            return None
        reached: Named | None = None
        steps = path.split(".")
        for depth, step in enumerate(steps, 1):
            symbol = table.get(".".join(steps[:depth]))
            if reached and not symbol:
                symbol = self._submodule(
                    reached, step, Finding(MISSING_MODULE, line, reached, path), imported
                )
            reached = None
            if symbol and symbol.kind == "module":
                reached = Named(table, symbol, ".".join(steps[:depth]))
                self.use(reached, line)
        return reached

    def top_module(self, path: str, line: int) -> Value | None:
        """What `import a.b.c` binds to `a`."""
        top = path.partition(".")[0]
        if self._table(top):
            return self.module(top, line, [])
        return SharedFolder(top) if self._table(path) else None

    def in_shared_folder(self, folder: str, name: str, line: int) -> Value | None:
        """For a dependency that lies in a namespace package, as `google.cloud.storage` does."""
        path = f"{folder}.{name}"
        table = self._table(path)
        symbol = table.get(path) if table else None
        return self.module(path, line, []) if symbol and symbol.kind == "module" else None

    def member(
        self, holder: Named | Instance, name: str, line: int, is_called: bool
    ) -> Value | None:
        owner = holder.of if isinstance(holder, Instance) else holder
        if owner.own and name in owner.own.names:
            return owner.own.attributes.get(name) if holder is not owner else None
        table = owner.table
        target = table.member_name(owner.symbol, name)
        if target is None:
            if _is_provably_missing(holder, name, is_called):
                self.note(Finding(MISSING_MEMBER, line, owner, name)).is_called = is_called
            return None
        symbol = table.get(target)
        if not symbol:
            return None
        found = Named(table, symbol, f"{owner.spelt}.{name}")
        found.receiver = holder if isinstance(holder, Instance) else None
        self.use(found, line)
        return self._value_of(found, holder)

    def special(self, holder: Value | None, name: str) -> Named | None:
        """A method such as `__enter__`."""
        if not isinstance(holder, Instance) or (holder.of.own and name in holder.of.own.names):
            return None
        symbol = holder.of.table.member(holder.of.symbol, name)
        if not symbol:
            return None
        method = Named(holder.of.table, symbol, holder.of.spelt)
        method.receiver = holder
        return method

    def use(self, used: Named, line: int) -> None:
        if used.symbol.deprecation and not used.own:
            self.note(Finding(DEPRECATED, line, used))

    def keyword(self, callee: Named, name: str, literal: str, line: int) -> None:
        """`literal` is the value as code, if it is a constant."""
        symbol = callee.symbol
        if callee.own and not (callee.own.is_plain and "__init__" not in callee.own.names):
            return
        if name in symbol.removed_parameters or _lacks_keyword(callee, name):
            self.note(Finding(MISSING_KEYWORD, line, callee, name))
        elif _is_deprecated_so(symbol.deprecated_parameters.get(name, ""), name, literal):
            self.note(Finding(DEPRECATED_KEYWORD, line, callee, name))

    def result(self, callee: Named, keywords: list[str]) -> Value | None:
        symbol = callee.symbol
        if symbol.kind == "class":
            return Instance(callee, BUILT)
        if any(keyword in symbol.type_changing_parameters for keyword in keywords):
            return None
        if symbol.value_access == RECEIVER and callee.receiver:
            return callee.receiver
        result = self._instance(callee, RETURNED)
        is_pending = result and symbol.value_access not in ("", RECEIVER)
        return Pending(symbol.value_access, result) if result and is_pending else result

    def note(self, finding: Finding) -> Finding:
        if not self.guards:
            self.findings.append(finding)
        return finding

    def proven(self) -> list[Finding]:
        """The findings, less those that the rest of the file or a library explains."""
        return [finding for finding in self.findings if not self._is_explained(finding)]

    def _is_explained(self, finding: Finding) -> bool:
        if finding.kind == DEPRECATED:
            return finding.subject.spelt.rpartition(".")[2] in self.spared
        if finding.kind not in (MISSING_MEMBER, MISSING_MODULE):
            return False
        name = finding.name.rpartition(".")[2]
        subject = finding.subject
        if name in self.spared or subject.table.removal(subject.symbol, name) is not None:
            return name in self.spared
        added = [table.get(ADDED_NAMES) for table in set(self._tables.values()) if table]
        return any(name in symbol.members for symbol in added if symbol)

    def _submodule(
        self, parent: Named, step: str, absence: Finding, imported: list[str]
    ) -> Symbol | None:
        symbol = parent.symbol
        if step in symbol.members:
            return parent.table.get(symbol.members[step])
        if symbol.has_all_submodules and not step.startswith("_"):
            self.note(absence).imported = imported
        return None

    def _value_of(self, found: Named, holder: Named | Instance) -> Value | None:
        symbol = found.symbol
        if symbol.kind in ("module", "class", "function", "method"):
            return found
        is_instance = isinstance(holder, Instance)
        if symbol.value_access and not (symbol.value_access == RECEIVER and is_instance):
            return None
        if symbol.value_access:
            return holder
        if symbol.kind == "property" and not is_instance:
            return None
        certainty = min(holder.certainty, RETURNED) if isinstance(holder, Instance) else DECLARED
        return self._instance(found, certainty)

    def _instance(self, source: Named, certainty: int) -> Instance | None:
        """An object of the type that a symbol holds or returns, which may be a neighbour's."""
        name = source.symbol.value_type
        table: SymbolTable | None = source.table
        symbol = source.table.get(name) if name else None
        if name and not symbol and (table := self._table_for(name)):
            symbol = table.resolve(name)
        if not table or not symbol or symbol.kind != "class":
            return None
        return Instance(Named(table, symbol, symbol.name), certainty)

    def _table(self, path: str) -> SymbolTable | None:
        if path not in self._tables:
            table = self._table_for(path)
            is_own = table and self._is_own_module(path.partition(".")[0])
            self._tables[path] = None if is_own else table
        return self._tables[path]

    def _is_own_module(self, name: str) -> bool:
        """Whether the project has a module of this name where an import would find it first."""
        folder = self._folder
        for _ in range(_MOST_FOLDERS_UP):
            if not os.path.exists(f"{folder}/__init__.py"):
                places = (
                    f"{name}.py",
                    f"{name}/__init__.py",
                    f"src/{name}.py",
                    f"src/{name}/__init__.py",
                )
                if any(os.path.exists(f"{folder}/{place}") for place in places):
                    return True
            if os.path.exists(f"{folder}/.git") or folder == os.path.dirname(folder):
                break
            folder = os.path.dirname(folder)
        return False


def _is_provably_missing(holder: Named | Instance, name: str, is_called: bool) -> bool:
    owner = holder.of if isinstance(holder, Instance) else holder
    symbol = owner.symbol
    if owner.table.removal(symbol, name) is not None:
        return not owner.own or owner.own.is_plain
    if name.startswith("_") or symbol.kind not in ("module", "class"):
        return False
    if isinstance(holder, Instance):
        return _object_lacks(holder, name, is_called)
    return not owner.own and name not in _OF_EVERY_CLASS and _has_all_methods(owner)


def _object_lacks(instance: Instance, name: str, is_called: bool) -> bool:
    owner = instance.of
    if owner.own and not (owner.own.is_plain and instance.certainty == BUILT and is_called):
        return False
    if _may_be_overridden(instance, name):
        return False
    if is_called:
        return _has_all_methods(owner)
    # An object that comes from elsewhere may have been given attributes there.
    return instance.certainty > DECLARED and owner.table.is_closed(owner.symbol)


def _may_be_overridden(instance: Instance, name: str) -> bool:
    """Whether the object may be of a subclass that has its own member of this name."""
    added = instance.of.symbol.subclass_members
    return instance.certainty < BUILT if added is None else name in added


def _has_all_methods(owner: Named) -> bool:
    lineage = owner.table.lineage(owner.symbol)
    return all(known.is_closed or known.has_all_methods for known in lineage)


def _lacks_keyword(callee: Named, name: str) -> bool:
    if callee.symbol.parameters is None or name in callee.symbol.parameters:
        return False
    receiver = callee.receiver
    if not receiver or receiver.certainty == BUILT:
        return True
    return not _may_be_overridden(receiver, callee.symbol.last_name)


def _is_deprecated_so(notice: str, name: str, literal: str) -> bool:
    """A notice that speaks of `name=True` holds for that value alone."""
    if not notice or literal == "None":
        return False
    spoken_of = notice.partition("deprecated")[0].partition(f"{name}=")[2]
    if not spoken_of[:1].isalnum() and spoken_of[:1] not in ("'", '"'):
        return True
    return bool(literal) and spoken_of.replace('"', "'").startswith(literal)
