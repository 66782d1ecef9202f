"""Turns findings into misuses. It is imported only once something has been found."""

from gemdocs_hooks.code import advice
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.python import judge
from gemdocs_hooks.code.python.judge import StaleUse
from gemdocs_hooks.code.suggestions import Usage

MOST_NAMES = 50


def misuses_of(findings: list[StaleUse]) -> list[Misuse]:
    advised: dict[tuple[int, str, str], Misuse] = {}
    by_place: dict[tuple[int, str], Misuse] = {}
    for finding in sorted(findings, key=lambda finding: finding.line):
        key = (finding.kind, finding.subject.spelt, finding.name)
        if key not in advised and len(advised) < MOST_NAMES:
            advised[key] = _advised(finding)
        if first := advised.get(key):
            by_place.setdefault((finding.line, first.name), _on_line(first, finding.line))
    return list(by_place.values())


def _on_line(first: Misuse, line: int) -> Misuse:
    misuse = Misuse(first.table, line, first.name, first.cause)
    misuse.instead = first.instead
    misuse.is_fix_known = first.is_fix_known
    return misuse


def _advised(finding: StaleUse) -> Misuse:
    table = finding.subject.table
    symbol = finding.subject.symbol
    spelt = finding.subject.spelt
    line = finding.line
    if finding.kind == judge.DEPRECATED and finding.imported:
        return advice.deprecated_module(table, line, symbol, spelt, finding.imported)
    if finding.kind == judge.DEPRECATED:
        return advice.deprecated(table, line, symbol, spelt)
    if finding.kind == judge.MISSING_MODULE:
        return advice.missing_module(table, line, finding.name, symbol, finding.imported)
    if finding.kind == judge.MISSING_MEMBER:
        usage = Usage(finding.is_called, finding.keywords, _parameter(finding))
        usage.followed_by = finding.followed_by
        return advice.missing_member(table, line, symbol, finding.name, spelt, usage=usage)
    if finding.kind == judge.MISSING_KEYWORD:
        return advice.missing_keyword(table, line, symbol, finding.name, spelt, finding.literal)
    return advice.deprecated_keyword(table, line, symbol, finding.name, spelt)


def _parameter(finding: StaleUse) -> str:
    """The parameter that a missing constant is given for."""
    if not finding.passed_as or not finding.name.isupper():
        return ""
    callee, place = finding.passed_as
    return (
        place if isinstance(place, str) else "".join((callee.parameters or [])[place : place + 1])
    )
