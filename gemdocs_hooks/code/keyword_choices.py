"""The keywords that a call does take, ranked by how well each could stand in for another."""

from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.code.suggestions import Suggestion
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

_LONGEST_DECLARATION = 100
_MOST_DECLARED = 3
_PER_WORD_IN_DOC = 0.2
_FROM_THE_PLATFORM = -0.3


def keywords_like(
    table: SymbolTable, callee: Symbol, keyword: str, literal: str
) -> list[Suggestion]:
    """The likest first, and those as they are declared, since a long signature may be cut."""
    wanted = MissingName(keyword)
    declared = declarations_of(callee) if callee.parameters else {}
    found = []
    for name, declaration in declared.items():
        if name not in callee.deprecated_parameters and name[:1] != "_":
            score = wanted.likeness(name) + _fit_of_value(literal, declaration)
            option = None
            if callee.kind == "type":
                option = table.member(callee, name)
                score += _fit_of_option(option, wanted)
            found.append(Suggestion(name, option, score))
    found.sort(key=lambda candidate: -candidate.score)
    for candidate in found[:_MOST_DECLARED]:
        candidate.shown = declared[candidate.shown][:_LONGEST_DECLARATION]
    return found


def _fit_of_option(option: Symbol | None, wanted: MissingName) -> float:
    """A component's own props come before the hundreds that it takes from an HTML element."""
    if option is None or option.file.startswith("@types/"):
        return _FROM_THE_PLATFORM
    return _PER_WORD_IN_DOC * wanted.share_in(option.summary)


def _fit_of_value(literal: str, declaration: str) -> float:
    """A string that a parameter has as its default, or among its choices, was meant for it."""
    text = literal.strip("'\"")
    is_telling = text != literal and len(text) > 1
    return 0.4 if is_telling and f'"{text}"' in declaration.replace("'", '"') else 0.0
