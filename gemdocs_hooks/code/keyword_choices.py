"""The keywords that a call does take, ranked by how well each could stand in for another."""

from gemdocs_hooks.code.likeness import Wanted
from gemdocs_hooks.code.suggestions import Candidate
from gemdocs_hooks.core.symbols import Symbol

_LONGEST_DECLARATION = 100
_MOST_DECLARED = 3


def keywords_like(callee: Symbol, keyword: str, literal: str) -> list[Candidate]:
    """The likest first, and those as they are declared, since a long signature may be cut."""
    wanted = Wanted(keyword)
    declared = _declarations(callee.signature)
    found = []
    for name in _offered(callee):
        score = wanted.likeness(name) + _fit_of_value(literal, declared.get(name, ""))
        found.append(Candidate(name, None, score))
    found.sort(key=lambda candidate: -candidate.score)
    for candidate in found[:_MOST_DECLARED]:
        candidate.shown = declared.get(candidate.shown, candidate.shown)[:_LONGEST_DECLARATION]
    return found


def _offered(callee: Symbol) -> list[str]:
    """Less those that only a decorator may take, which are no more than guesses."""
    listed = _all_declared(callee.signature)
    names = []
    for name in callee.parameters or ():
        is_current = name not in callee.deprecated_parameters and name[:1] != "_"
        if is_current and (name in listed or not listed):
            names.append(name)
    return names


def _all_declared(signature: str) -> set[str]:
    """Empty unless it is Python's, and spells out every parameter."""
    names: set[str] = set()
    if signature.startswith(("def ", "async def ", "class ")) and "**" not in signature:
        for overload in signature.split("\n"):
            names.update(_declarations(overload))
    return names


def _declarations(signature: str) -> dict[str, str]:
    """Each parameter of a signature as it is written, by name."""
    declared: dict[str, str] = {}
    name = ""
    for piece in signature.partition("\n")[0].partition("(")[2].rpartition(")")[0].split(", "):
        start = piece.partition(":")[0].partition("=")[0].strip("? ")
        if start.isidentifier() and _is_balanced(declared.get(name, "")):
            name = start
            declared[name] = piece
        elif not _is_balanced(declared.get(name, "")):
            declared[name] += f", {piece}"
    return declared


def _is_balanced(code: str) -> bool:
    return sum(map(code.count, "([{")) == sum(map(code.count, ")]}"))


def _fit_of_value(literal: str, declaration: str) -> float:
    """A string that a parameter has as its default, or among its choices, was meant for it."""
    text = literal.strip("'\"")
    is_telling = text != literal and len(text) > 1
    return 0.4 if is_telling and f'"{text}"' in declaration.replace("'", '"') else 0.0
