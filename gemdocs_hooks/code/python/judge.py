"""Looks up what the code uses in the installed libraries, and notes what it can prove wrong."""

import os
import sys

from gemdocs_hooks.code.python import proofs
from gemdocs_hooks.code.python.values import (
    BUILT,
    DECLARED,
    RETURNED,
    Instance,
    Named,
    SharedFolder,
    Value,
    pending,
)
from gemdocs_hooks.core.symbols import RECEIVER, TAKEN_MARK, Symbol, SymbolTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import TableFinder

MISSING_MODULE, MISSING_MEMBER, MISSING_KEYWORD, DEPRECATED, DEPRECATED_KEYWORD = range(5)
_NAMED_KINDS = ("module", "class", "function", "method")
_MOST_FOLDERS_UP = 12


class StaleUse:
    def __init__(self, kind: int, line: int, subject: Named, name: str = "") -> None:
        self.kind = kind
        self.line = line
        self.subject = subject
        self.name = name
        """The member, keyword or module path, if it is not the subject itself that is meant."""
        self.is_called = False
        self.imported: list[str] = []
        self.keywords: list[str] = []
        """Those of the call, if it is called."""
        self.passed_as: tuple[Symbol, int | str] | None = None
        """The function that it is an argument of, and its place or keyword there."""
        self.literal = ""
        self.followed_by = ""
        self.receiver: Instance | None = None
        """The object that lacks the member, or whose method lacks the keyword."""


class Absent(Value):
    """A name that a library lacks. How the code goes on to use it helps to find its heir."""

    def __init__(self, finding: StaleUse) -> None:
        self.finding = finding


class Judge:
    def __init__(self, path: str, table_for: "TableFinder") -> None:
        self.path = path
        self._table_for = table_for
        self._tables: dict[str, SymbolTable | None] = {}
        self._is_own: dict[str, bool] = {}
        self.findings: list[StaleUse] = []
        self.guards = 0
        """How many guards, such as `try` and a test of the version, the code is now under."""
        self.spared: set[str] = set()
        """The attributes that the file itself sets, or tests for."""
        self.may_be_mocked = False
        """Whether a library's function may give a stand-in, with attributes of its own."""

    def module(self, path: str, line: int, imported: list[str]) -> Value | None:
        """What an import path leads to."""
        table = self._table(path)
        if not table:
            return None
        reached: Named | None = None
        steps = path.split(".")
        for depth, step in enumerate(steps, 1):
            spelt = ".".join(steps[:depth])
            symbol = _module_named(table, spelt)
            if reached and not symbol and proofs.lacks_submodule(reached, step):
                self.note(StaleUse(MISSING_MODULE, line, reached, path)).imported = imported
            reached = Named(table, symbol, spelt) if symbol else None
            if reached and reached.symbol.deprecation:
                self.note(StaleUse(DEPRECATED, line, reached)).imported = imported
        return reached

    def note_plugin(self, path: str) -> None:
        """A package that adds an attribute to another's objects tends to name it after itself."""
        top = path.partition(".")[0]
        if top not in sys.stdlib_module_names:
            self.spared.add(top)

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
        owner = holder.named
        if owner.own and name in owner.own.names:
            return owner.own.attributes.get(name) if holder is not owner else None
        target = owner.table.member_name(owner.symbol, name)
        if target is None:
            return self._absent_member(holder, name, line, is_called)
        symbol = owner.table.get(target)
        if not symbol:
            return None
        found = Named(owner.table, symbol, f"{owner.spelt}.{name}")
        found.receiver = holder if isinstance(holder, Instance) else None
        self.use(found, line)
        if name in self.spared:
            return None  # the file may have replaced it
        return found if symbol.kind in _NAMED_KINDS else self._held_by(found)

    def _absent_member(
        self, holder: Named | Instance, name: str, line: int, is_called: bool
    ) -> Value | None:
        is_stand_in = self.may_be_mocked and isinstance(holder, Instance) and not is_called
        if not is_stand_in and proofs.lacks_member(holder, name, is_called):
            finding = self.note(StaleUse(MISSING_MEMBER, line, holder.named, name))
            finding.is_called = is_called
            finding.receiver = holder if isinstance(holder, Instance) else None
            return Absent(finding)
        dynamic = None if is_called or name[0] == "_" else self.special(holder, "__getattr__")
        return self.result(dynamic, []) if dynamic else None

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
        if used.symbol.deprecation and not used.own and not used.symbol.is_only_call_deprecated:
            self.note(StaleUse(DEPRECATED, line, used))

    def call(self, callee: Named, line: int) -> None:
        if callee.symbol.deprecation and callee.symbol.is_only_call_deprecated and not callee.own:
            self.note(StaleUse(DEPRECATED, line, callee))

    def keyword(self, callee: Named, name: str, literal: str, line: int) -> None:
        """`literal` is the value as code, if it is a constant."""
        symbol = callee.symbol
        if callee.own and not (callee.own.is_plain and "__init__" not in callee.own.names):
            return
        if proofs.is_refused(symbol, name, literal) or proofs.lacks_keyword(callee, name):
            finding = self.note(StaleUse(MISSING_KEYWORD, line, callee, name))
            finding.literal = literal
            finding.receiver = callee.receiver
        elif proofs.is_deprecated_so(symbol.deprecated_parameters.get(name, ""), name, literal):
            self.note(StaleUse(DEPRECATED_KEYWORD, line, callee, name))

    def result(self, callee: Named, keywords: list[str]) -> Value | None:
        symbol = callee.symbol
        if symbol.kind == "class":
            return Instance(callee, BUILT)
        if not set(keywords).isdisjoint(symbol.type_changing_parameters):
            return None
        receiver = callee.receiver
        if receiver and symbol.value_access == RECEIVER:
            return receiver
        if receiver and receiver.of.own:
            return None  # the file's own subclass may have it give objects of its own
        return self._returned_by(callee)

    def _returned_by(self, callee: Named) -> Value | None:
        result = self._instance(callee, RETURNED)
        if not result:
            return None
        return pending(callee.symbol.value_access.replace(RECEIVER, ""), result)

    def imported_tables(self) -> set[SymbolTable]:
        return set(filter(None, self._tables.values()))

    def note(self, finding: StaleUse) -> StaleUse:
        if not self.guards:
            self.findings.append(finding)
        return finding

    def _held_by(self, attribute: Named) -> Value | None:
        """The value of a variable or a property."""
        receiver = attribute.receiver
        access = attribute.symbol.value_access
        if access == RECEIVER:
            return receiver
        if receiver:
            if proofs.is_overridden(receiver, attribute.symbol.last_name):
                return None
            held = self._instance(attribute, min(receiver.certainty, RETURNED))
            return pending(access, held) if held else None
        instance = self._instance(attribute, DECLARED)
        if not instance or access or attribute.symbol.kind == "property":
            return None
        instance.of.spelt = attribute.spelt
        return instance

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
            top = path.partition(".")[0]
            if table and top not in self._is_own:
                self._is_own[top] = self._is_own_module(top)
            self._tables[path] = None if self._is_own.get(top) else table
        return self._tables[path]

    def _is_own_module(self, name: str) -> bool:
        """Whether the project has a module of this name where an import would find it first."""
        folder = os.path.dirname(self.path)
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


def _module_named(table: SymbolTable, path: str) -> Symbol | None:
    symbol = table.get(path)
    if symbol and symbol.kind != "module":
        symbol = table.get(path + TAKEN_MARK)
    return symbol if symbol and symbol.kind == "module" else None
