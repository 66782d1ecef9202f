"""Reads a Python file as the check of a write does, but for one failure that has happened."""

from gemdocs_hooks.code.failures.failure import (
    NO_EXPORT,
    NO_KEYWORD,
    NO_MEMBER,
    WRONG_CALL,
    Complaint,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.sighting import MOST_CALLS, LibraryCall, Sighting
from gemdocs_hooks.code.failures.wordings import last_called
from gemdocs_hooks.code.python import judge
from gemdocs_hooks.code.python.check import parsed
from gemdocs_hooks.code.python.judge import Judge, StaleUse
from gemdocs_hooks.code.python.statements import Statements
from gemdocs_hooks.code.python.values import Instance, Named, Value

MOST_LINES_OF_A_STATEMENT = 25
_DEPRECATIONS = (judge.DEPRECATED, judge.DEPRECATED_KEYWORD)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.misuse import TableFinder


def inspect(failure: Failure, site: StackFrame, code: str, table_for: "TableFinder") -> Sighting:
    witness = _Witness(failure, site, table_for)
    sighting = Sighting()
    try:
        Statements(witness, code).read_file(parsed(code))
    except (SyntaxError, RecursionError):
        return sighting
    findings = [finding for finding in witness.findings if _is_meant(finding, failure, site)]
    if findings:
        from gemdocs_hooks.code.python.findings import misuses_of

        nearest = min(findings, key=lambda finding: abs(finding.line - site.line))
        sighting.misuses = misuses_of([nearest])
    if callee := _failed_callee(witness.calls, failure, site):
        sighting.call = _as_call(callee)
    if _may_have_raised(failure, site):
        sighting.called_name = last_called(site.code)
    nearest_first = sorted(witness.calls, key=lambda call: abs(call[0] - site.line))
    sighting.calls = [_as_call(callee) for _, callee in nearest_first[:MOST_CALLS]]
    return sighting


class _Witness(Judge):
    """The run has shown the name to be missing, so an open namespace or a guard hides nothing."""

    def __init__(self, failure: Failure, site: StackFrame, table_for: "TableFinder") -> None:
        super().__init__(site.path, table_for)
        self._complaint = failure.complaint or Complaint("", "", "")
        self._has_entered_library = bool(failure.library_frames)
        self.calls: list[tuple[int, Named]] = []

    def note(self, finding: StaleUse) -> StaleUse:
        self.findings.append(finding)
        return finding

    def call(self, callee: Named, line: int) -> None:
        self.calls.append((line, callee))
        super().call(callee, line)

    def keyword(self, callee: Named, name: str, literal: str, line: int) -> None:
        complaint = self._complaint
        if (complaint.kind, complaint.name) != (NO_KEYWORD, name) or callee.own:
            super().keyword(callee, name, literal, line)
        elif name not in (callee.symbol.parameters or ()) and (
            self._has_entered_library or _is_named_by(complaint, callee)
        ):
            self.note(StaleUse(judge.MISSING_KEYWORD, line, callee, name)).literal = literal

    def member(
        self, holder: Named | Instance, name: str, line: int, is_called: bool
    ) -> Value | None:
        complaint = self._complaint
        owner = holder.named
        is_complained_of = complaint.kind in (NO_MEMBER, NO_EXPORT) and complaint.name == name
        if not is_complained_of or owner.table.member_name(owner.symbol, name) is not None:
            return super().member(holder, name, line, is_called)
        # What is only read from an object may be one of its data, such as a table's column.
        is_of_library = is_called or complaint.kind == NO_EXPORT
        if not is_of_library or owner.own or not _is_named_by(complaint, owner):
            return super().member(holder, name, line, is_called)
        self.note(StaleUse(judge.MISSING_MEMBER, line, owner, name)).is_called = is_called
        return None


def _is_named_by(complaint: Complaint, named: Named) -> bool:
    """A message names a constructor by the class that defines it, which may be a base."""
    name = complaint.holder.removesuffix(".__init__").removesuffix(".__new__").rpartition(".")[2]
    lineage = named.table.lineage(named.symbol)
    return name == "__init__" or any(symbol.last_name == name for symbol in lineage)


def _is_meant(finding: StaleUse, failure: Failure, site: StackFrame) -> bool:
    if abs(finding.line - site.line) > MOST_LINES_OF_A_STATEMENT:
        return False
    if finding.kind == judge.MISSING_MEMBER and finding.subject.own:
        return False  # it may as well be one that the project's subclass was meant to have
    name = finding.name or finding.subject.symbol.last_name
    complaint = failure.complaint
    if complaint and complaint.name and finding.kind not in _DEPRECATIONS:
        return f"{name}.".startswith(f"{complaint.name}.")
    return _is_told_of(finding, name, failure) and finding.line >= site.line


def _is_told_of(finding: StaleUse, name: str, failure: Failure) -> bool:
    """A library that has dropped a name may say so in words of its own."""
    notice = finding.subject.symbol.deprecation
    is_said = name in failure.message or failure.message[:40] in notice
    return is_said and _may_be_librarys_words(failure)


def _may_be_librarys_words(failure: Failure) -> bool:
    is_of_name = failure.kind in ("AttributeError", "ImportError", "TypeError")
    return bool(failure.message and (failure.library_frames or failure.is_warning or is_of_name))


def _failed_callee(
    calls: list[tuple[int, Named]], failure: Failure, site: StackFrame
) -> Named | None:
    """Of the calls in the statement. Those in a chain count from the line where it starts."""
    on_line = _calls_from(calls, site.line, site.line)
    complaint = failure.complaint
    if complaint and complaint.kind == WRONG_CALL and not failure.library_frames:
        return next(filter(lambda callee: _is_named_by(complaint, callee), on_line), None)
    if failure.is_warning:
        on_line.sort(key=lambda callee: callee.symbol.last_name not in failure.message)
        return on_line[0] if on_line else None
    for callee in _calls_from(calls, site.line - MOST_LINES_OF_A_STATEMENT, site.line):
        if callee.spelt.rpartition(".")[2] == last_called(site.code):
            return callee if _may_have_raised(failure, site) else None
    return _entered(on_line, [frame.function for frame in failure.library_frames])


def _entered(callees: list[Named], functions: list[str]) -> Named | None:
    is_in_constructor = functions[:1] in (["__init__"], ["__new__"])
    for callee in callees:
        is_built = is_in_constructor and callee.symbol.kind == "class"
        if is_built or callee.symbol.last_name in functions:
            return callee
    return None


def _calls_from(calls: list[tuple[int, Named]], first: int, last: int) -> list[Named]:
    """The outermost and latest first."""
    return [callee for line, callee in reversed(calls) if first <= line <= last]


def _may_have_raised(failure: Failure, site: StackFrame) -> bool:
    """Compiled code leaves no frame, so the output must show that no argument was at fault."""
    if failure.library_frames:
        return True
    is_only_candidate = site.is_underlined or site.code.count("(") == 1
    return is_only_candidate and failure.kind != "KeyError" and not failure.complaint


def _as_call(callee: Named) -> LibraryCall:
    """An object that is called stands for its class, or for the variable that holds it."""
    call = LibraryCall(callee.table, callee.symbol)
    if callee.receiver:
        owner = callee.receiver.of
        call.receiver = owner.symbol
        if callee.symbol.last_name == "__call__":
            call.symbol = callee.table.resolve(owner.spelt) or owner.symbol
    return call
