"""What may explain a finding, so that the code works after all."""

import os

from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.code.python import proofs
from gemdocs_hooks.code.python.judge import (
    DEPRECATED,
    MISSING_KEYWORD,
    MISSING_MEMBER,
    Judge,
    StaleUse,
)
from gemdocs_hooks.code.python.values import BUILT, DECLARED, Named
from gemdocs_hooks.code.suggestions import CLEAR_LIKENESS
from gemdocs_hooks.core.symbols import ADDED_NAMES, Symbol, SymbolTable, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gemdocs_hooks.code.file_search import FileSearch
    from gemdocs_hooks.code.misuse import Additions

# The share of a class's members that another must have, to be mistaken for it in an annotation.
TWIN_IN_PACKAGE = 0.5
TWIN_ELSEWHERE = 0.3
_FEWEST_COMPARED = 5
_WAIVERS = ("type: ignore", "type:ignore", "pyright: ignore", "ty: ignore", "disable=no-member")
_PLUGIN_HOOKS = ("accessor", "namespace")
_PROJECT_MARKS = (".git", "pyproject.toml", "requirements.txt")


class Doubts:
    def __init__(self, judge: Judge, text: str, additions: "Additions") -> None:
        self._judge = judge
        self._lines = text.split("\n")
        self._gather_additions = additions
        self._additions: set[str] | None = None
        self._search: FileSearch | None = None

    def explain(self, finding: StaleUse) -> bool:
        subject = finding.subject
        if finding.kind == DEPRECATED:
            return subject.spelt.rpartition(".")[2] in self._judge.spared
        if finding.kind == MISSING_KEYWORD:
            return self._may_be_of_another_class(finding)
        if finding.kind != MISSING_MEMBER:
            return False
        if finding.name in self._judge.spared:
            return True
        if subject.table.removal(subject.symbol, finding.name) is not None:
            return False
        return self._may_be_of_another_class(finding) or self._may_be_added(finding)

    def _may_be_of_another_class(self, finding: StaleUse) -> bool:
        """Nothing holds a file or a library to its annotations, and one may name a class's twin."""
        receiver = finding.receiver
        if not receiver:
            return False
        line = "".join(self._lines[finding.line - 1 : finding.line])
        if any(waiver in line for waiver in _WAIVERS):
            return True
        return receiver.certainty < BUILT and self._fits_a_twin(finding, receiver.of)

    def _fits_a_twin(self, finding: StaleUse, annotated: Named) -> bool:
        members = {name for name in annotated.table.members(annotated.symbol) if name[0] != "_"}
        if len(members) < _FEWEST_COMPARED:
            return False
        for table in self._judge.imported_tables():
            least = TWIN_IN_PACKAGE if table is annotated.table else TWIN_ELSEWHERE
            for other in _classes_that_fit(table, finding):
                if len(members.intersection(table.members(other))) >= least * len(members):
                    return True
        return False

    def _may_be_added(self, finding: StaleUse) -> bool:
        """By a package that the file imports, by a plugin, or by the project."""
        is_of_module = finding.subject.symbol.kind == "module"
        for table in self._judge.imported_tables():
            added = table.get(proofs.ADDED_TO_MODULES if is_of_module else ADDED_NAMES)
            if added and finding.name in added.members:
                return True
        return not is_of_module and (self._plugin_adds(finding) or self._project_adds(finding))

    def _plugin_adds(self, finding: StaleUse) -> bool:
        """One import anywhere in a program lets a plugin add to a class for all of it."""
        if self._additions is None:
            self._additions = self._gather_additions()
        lineage = finding.subject.table.lineage(finding.subject.symbol)
        holders = [proofs.ANY_HOLDER, *(f"{known.last_name}." for known in lineage)]
        return any(holder + finding.name in self._additions for holder in holders)

    def _project_adds(self, finding: StaleUse) -> bool:
        receiver = finding.receiver
        if receiver and receiver.of.own and receiver.certainty < BUILT:
            if not _seems_inherited(finding):
                return True  # the class's own method, which may be written next
            return self._is_in_project(finding.name, _is_defined) is not False  # by a subclass
        if receiver and receiver.certainty == DECLARED and _is_data(finding):
            # An object that comes from elsewhere may have been given attributes there.
            if not (_seems_inherited(finding) or _seems_moved(finding)):
                return True
            return self._is_in_project(finding.name, _is_mentioned_as_new) is not False
        if _takes_plugins(finding.subject.table):
            return bool(self._is_in_project(finding.name, _is_plugged_in))
        return False

    def _is_in_project(
        self, name: str, fits: "Callable[[bytes, bytes, bytes], bool]"
    ) -> bool | None:
        """`fits` gets a file, and what is around the name. None if the project is too large."""
        from gemdocs_hooks.code import file_search

        def holds(data: bytes) -> bool:
            return any(fits(data, *around) for around in file_search.occurrences(data, name))

        names = [finding.name for finding in self._judge.findings if finding.name]
        self._search = self._search or file_search.FileSearch(names)
        folders = list(file_search.folders_above(self._judge.path))
        root = next(filter(_is_project, folders), folders[0])
        return self._search.any_file([root], (".py",), file_search.NOT_SOURCE, holds)


def _seems_inherited(finding: StaleUse) -> bool:
    """Whether the package tells of the name, or the library's class has one much like it."""
    table = finding.subject.table
    if table.history(finding.name) or table.changes(finding.name):
        return True
    wanted = MissingName(finding.name)
    members = wanted.possibly_alike(table.members(finding.subject.symbol))
    return any(wanted.likeness(member) >= CLEAR_LIKENESS for member in members)


def _seems_moved(finding: StaleUse) -> bool:
    """Whether a name of several words is a property of another of the package's classes."""
    if len(words_of(finding.name)) == 1:
        return False
    namesakes = finding.subject.table.namesakes(finding.name)
    return any(symbol.kind == "property" and symbol.value_type for symbol in namesakes)


def _is_data(finding: StaleUse) -> bool:
    return not finding.is_called and not proofs.is_respelt(finding.subject, finding.name)


def _classes_that_fit(table: SymbolTable, finding: StaleUse) -> list[Symbol]:
    """Those on which the code would work."""
    is_member = finding.kind == MISSING_MEMBER
    classes = []
    for member in table.namesakes(finding.name if is_member else finding.subject.symbol.last_name):
        fits = not member.deprecation and (is_member or _takes(member, finding.name))
        holder = table.get(member.name.rpartition(".")[0]) if fits else None
        if holder and holder.kind == "class":
            classes.append(holder)
    return classes


def _takes(method: Symbol, keyword: str) -> bool:
    return keyword in (method.parameters or ()) and keyword not in method.removed_parameters


def _takes_plugins(table: SymbolTable) -> bool:
    """Whether it has a function such as `register_dataframe_accessor`."""
    return any(name.endswith(_PLUGIN_HOOKS) for name in table.names_with_word("register"))


def _is_project(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in _PROJECT_MARKS)


def _is_defined(file: bytes, before: bytes, after: bytes) -> bool:
    return before.endswith(b"def") or (after.startswith((b"=", b":")) and after[:2] != b"==")


def _is_mentioned_as_new(file: bytes, before: bytes, after: bytes) -> bool:
    """Also in quotes, as `setattr` takes it."""
    return _is_defined(file, before, after) or before.endswith((b'"', b"'"))


def _is_plugged_in(file: bytes, before: bytes, after: bytes) -> bool:
    """As in `@register_accessor("name")`, `@register_method` above a `def`, or `Frame.name = f`."""
    if before.endswith(b"def"):  # other decorators may stand between the two
        return b"register_" in file
    if before.endswith((b'"', b"'")):
        return b"register" in before or b"_accessor(" in before or b"_namespace(" in before
    return before.endswith(b".") and not before.endswith(b"self.") and after.startswith(b"= ")
