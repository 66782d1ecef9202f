"""Searches a package's symbols for what could stand in for a name that it lacks."""

from gemdocs_hooks.code.likeness import Wanted
from gemdocs_hooks.core.symbols import NEIGHBOURS_NAMES, Symbol, SymbolTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_NAMES_LISTED = 14
_FEW_MEMBERS = 25
CLEAR_LIKENESS = 0.55
_MOST_WEIGHED = 30
_LEAST_LIKENESS = 0.2
_LEAST_LIKENESS_ELSEWHERE = 0.36
_MOST_ELSEWHERE = 4
_PLAIN_LIKENESS = 0.9
_MOST_BESIDE_CLEAR = 6
_MEMBER_KINDS = ("method", "property")
_CALLABLE_KINDS = ("function", "method", "class")
_OLD_PLACES = (".v1.", ".legacy.", ".deprecated.", ".compat.", "/v3.", "/legacy.")


class Usage:
    """How the code uses the name, which tells what kind of thing it is after."""

    def __init__(
        self, is_called: bool = False, keywords: "Sequence[str]" = (), passed_as: str = ""
    ) -> None:
        self.is_called = is_called
        self.keywords = keywords
        self.passed_as = passed_as
        """The parameter that it is given for."""


class Candidate:
    def __init__(self, shown: str, symbol: Symbol | None, score: float) -> None:
        self.shown = shown
        self.symbol = symbol
        self.score = score


def moved(table: SymbolTable, name: str, old_place: str, wants_member: bool) -> list[Symbol]:
    """What has this very name in another place, the likeliest place first."""
    found = [symbol for symbol in table.namesakes(name) if not symbol.deprecation]
    if not wants_member:
        found = [symbol for symbol in found if not _needs_object(table, symbol)]
    wanted = Wanted(old_place.replace(".", "_"))

    def remoteness(symbol: Symbol) -> tuple[bool, float]:
        place = symbol.name.rpartition(".")[0].replace(".", "_")
        return is_kept_for_old_code(symbol), -wanted.likeness(place)

    ranked = sorted(found, key=remoteness)
    return list(dict.fromkeys(ranked[:1] + found[:1] + ranked))  # the shortest is the best known


def is_kept_for_old_code(symbol: Symbol) -> bool:
    return any(place in symbol.name for place in _OLD_PLACES)


def is_next_door(symbol: Symbol, old_place: str) -> bool:
    """Whether it lies above, below or beside a place. A namesake far off may be another thing."""
    steps = symbol.name.split(".")[:-1]
    old_steps = old_place.split(".")
    shared = min(len(steps), len(old_steps)) - 1
    return steps[:shared] == old_steps[:shared] and not is_kept_for_old_code(symbol)


def in_neighbour(table: SymbolTable, name: str) -> str:
    """The path of this name in a package that this one is built on, or ""."""
    neighbours = table.get(NEIGHBOURS_NAMES)
    return neighbours.members.get(name, "") if neighbours else ""


def nearest(table: SymbolTable, holder: Symbol, name: str, usage: Usage) -> list[Candidate]:
    """The holder's likest members, and the likest functions, classes and methods elsewhere."""
    wanted = Wanted(name)
    elsewhere = _like_elsewhere(table, holder, wanted, usage, wanted.words_and_synonyms())
    if holder.kind != "module":
        elsewhere += _like_elsewhere(
            table, holder, wanted, usage, [f".{word}" for word in wanted.words]
        )
    by_name = {one.shown: one for one in _members_like(table, holder, wanted, usage)}
    by_name.pop(name, None)
    room = len(by_name) + _MOST_ELSEWHERE
    for candidate in _best(elsewhere):
        last_name = candidate.shown.rpartition(".")[2]
        if len(by_name) < room and last_name != name:
            by_name.setdefault(last_name, candidate)
    ranked = _best(list(by_name.values()))
    is_clear = bool(ranked) and ranked[0].score >= _PLAIN_LIKENESS
    return ranked[: _MOST_BESIDE_CLEAR if is_clear else MOST_NAMES_LISTED]


def choices_for(table: SymbolTable, holder: Symbol, parameter: str) -> list[str]:
    """The constants of the holder's enumeration that is named like a parameter."""
    wanted = Wanted(parameter)
    likest = max(holder.members, key=wanted.likeness, default="")
    enumeration = table.member(holder, likest)
    if not enumeration or wanted.likeness(likest) < _LEAST_LIKENESS_ELSEWHERE:
        return []
    return [f"{likest}.{constant}" for constant in enumeration.members if constant.isupper()]


def related_to_call(table: SymbolTable, callee: Symbol, keyword: str, literal: str) -> list[Symbol]:
    """What beside a function may have taken over the work of one of its keywords."""
    holder = table.get(callee.name.rpartition(".")[0])
    members = table.members(holder) if holder else {}
    related = []
    for name in _related_names(
        list(members), callee.last_name, [literal.strip("'\"").lower(), keyword]
    ):
        symbol = table.get(members[name])
        if symbol and symbol.kind == callee.kind and not symbol.deprecation:
            related.append(symbol)
    return related[:2]


def _related_names(names: list[str], own: str, hints: list[str]) -> list[str]:
    """Those that the call spells out, and then the variants of the function's own name."""
    spelt_out = [hint for hint in hints if len(hint) > 3 and hint in names]
    variants = [name for name in names if own in name and name != own] if len(own) > 4 else []
    return spelt_out + sorted(variants, key=len)


def _members_like(
    table: SymbolTable, holder: Symbol, wanted: Wanted, usage: Usage
) -> list[Candidate]:
    members = table.members(holder)
    scores = {
        name: wanted.likeness(name) for name in members if name[:1] != "_" and "*" not in name
    }
    few = _if_few(holder, members)
    likest = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_WEIGHED]
    found = []
    for name in dict.fromkeys(likest + few):
        symbol = table.get(members[name])
        score = scores[name] + _fitness(symbol, wanted, usage)
        if score >= _LEAST_LIKENESS or (name in few and score > -1):
            found.append(Candidate(name, symbol, score))
    return found


def _if_few(holder: Symbol, members: dict[str, str]) -> list[str]:
    """Where the holder has few members of its own, even the unlike are worth naming."""
    own = [name for name, target in members.items() if target == f"{holder.name}.{name}"]
    public = [name for name in own if name[:1] != "_" and "*" not in name]
    return public if len(public) <= _FEW_MEMBERS else []


def _like_elsewhere(
    table: SymbolTable, holder: Symbol, wanted: Wanted, usage: Usage, words: list[str]
) -> list[Candidate]:
    scores = {}
    for name in {name for word in words for name in table.names_with_word(word)}:
        scores[name] = wanted.likeness(name.rpartition(".")[2]) - _distance(holder.name, name)
    found = []
    for name in sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:_MOST_WEIGHED]:
        symbol = table.get(name)
        score = scores[name] + _fitness(symbol, wanted, usage)
        if symbol and score >= _LEAST_LIKENESS_ELSEWHERE and not is_kept_for_old_code(symbol):
            found.append(Candidate(name, symbol, score))
    return found


def _distance(holder: str, name: str) -> float:
    """A cost for each step from the holder's place to the name's. Steps up cost less."""
    start = set(holder.split("."))
    end = set(name.split(".")[:-1])
    return 0.04 * len(end - start) + 0.02 * len(start - end) + 0.01


def _fitness(symbol: Symbol | None, wanted: Wanted, usage: Usage) -> float:
    """What a candidate's kind, summary and parameters add to the likeness of its name."""
    if not symbol:
        return -0.15
    if symbol.deprecation:
        return -9.0
    fitness = 0.2 * wanted.share_in(symbol.summary)
    if usage.is_called and symbol.kind not in _CALLABLE_KINDS:
        fitness -= 0.15
    if usage.keywords and symbol.parameters:
        fitness += 0.2 * len(set(usage.keywords) & set(symbol.parameters)) / len(usage.keywords)
    return fitness


def _best(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _needs_object(table: SymbolTable, symbol: Symbol) -> bool:
    """A constant in a class, such as an enumeration's, does not."""
    holder = table.get(symbol.name.rpartition(".")[0])
    is_inside = holder is not None and holder.kind != "module"
    return symbol.kind in _MEMBER_KINDS or (is_inside and not symbol.last_name.isupper())
