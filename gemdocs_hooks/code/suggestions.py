"""Searches a package's symbols for what could stand in for a name that it lacks."""

from gemdocs_hooks.code.likeness import MissingName, style_of
from gemdocs_hooks.code.places import distance, is_out_of_the_way
from gemdocs_hooks.core.symbols import Symbol, SymbolTable, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

MOST_NAMES_LISTED = 14
CLEAR_LIKENESS = 0.55
FAIR_LIKENESS = 0.3
SAME_WORDS = 1.5
_MOST_UNLIKE = 45
_MOST_UNLIKE_IN_CLASS = 70
"""A class's members lie side by side in the table, so more can be read in the same time."""
_MOST_OF_ANY_STYLE = 10
_MOST_SUBMODULES = 80
_MOST_COMPARED = 120
SLIGHT_LIKENESS = 0.2
_MOST_WEIGHED = 24
_PER_POPULARITY = 0.02
_BY_PRODUCTS = ("Error", "Exception", "Warning", "Event", "Options", "Result", "Response")
_LEAST_LIKENESS_ELSEWHERE = 0.36
_MOST_ELSEWHERE = 9
_MOST_PATHS = 2
_LONGEST_PATH = 3
_UNFIT = -9.0
_CALLABLE_KINDS = ("function", "method", "class")


class Usage:
    """How the code uses the name, which tells what kind of thing it is after."""

    def __init__(
        self, is_called: bool = False, keywords: "Sequence[str]" = (), passed_as: str = ""
    ) -> None:
        self.is_called = is_called
        self.keywords = keywords
        self.passed_as = passed_as
        """The parameter that it is given for."""
        self.followed_by = ""
        """The member that the code takes from it."""
        self.is_value = False
        """Whether a type would not do."""


class Suggestion:
    def __init__(self, shown: str, symbol: Symbol | None, score: float) -> None:
        self.shown = shown
        self.symbol = symbol
        self.score = score


def candidates(table: SymbolTable, holder: Symbol, name: str, usage: Usage) -> list[Suggestion]:
    """The holder's members, and the likest functions, classes and methods elsewhere. Best first."""
    wanted = MissingName(name)
    by_name = {one.shown: one for one in _members_like(table, holder, wanted, usage)}
    for member in list(by_name):
        if member == name or is_out_of_the_way(member, holder.name):
            del by_name[member]
    elsewhere = _like_elsewhere(table, holder, wanted, usage)
    room = len(by_name) + _MOST_ELSEWHERE
    for candidate in elsewhere:
        last_name = candidate.shown.rpartition(".")[2]
        if len(by_name) < room and last_name != name:
            by_name.setdefault(last_name, candidate)
    paths = _paths_like(table, holder, MissingName(f"{name}.{usage.followed_by}"), elsewhere)
    return _best([*by_name.values(), *paths])


def choices_for(table: SymbolTable, holder: Symbol, parameter: str) -> list[str]:
    """The constants of the holder's enumeration that is named like a parameter."""
    wanted = MissingName(parameter)
    likest = max(holder.members, key=wanted.likeness, default="")
    enumeration = table.member(holder, likest)
    if not enumeration or wanted.likeness(likest) < _LEAST_LIKENESS_ELSEWHERE:
        return []
    return [f"{likest}.{constant}" for constant in enumeration.members if constant.isupper()]


def related_to_call(table: SymbolTable, callee: Symbol, keyword: str, literal: str) -> list[Symbol]:
    """What beside a function may have taken over the work of one of its keywords."""
    holder = table.get(callee.name.rpartition(".")[0])
    members = table.members(holder) if holder else {}
    hints = [literal.strip("'\"").lower(), keyword]
    related = []
    for name in _related_names(list(members), callee.last_name, hints):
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
    table: SymbolTable, holder: Symbol, wanted: MissingName, usage: Usage
) -> list[Suggestion]:
    members = _public_members(table, holder)
    compared = wanted.possibly_alike(members) if len(members) > _MOST_COMPARED else members
    scores = {name: wanted.likeness(name) for name in compared}
    likest = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_WEIGHED]
    most = _MOST_UNLIKE if holder.kind == "module" else _MOST_UNLIKE_IN_CLASS
    main = _main_members(members, wanted, most)
    found = []
    for name in dict.fromkeys(likest + main):
        symbol = table.get(members[name])
        score = scores.get(name, 0.0) + _fitness(name, symbol, wanted, usage)
        if score >= SLIGHT_LIKENESS or (symbol and name in main and score > _UNFIT / 2):
            found.append(Suggestion(name, symbol, score))
    return found


def _public_members(table: SymbolTable, holder: Symbol) -> dict[str, str]:
    """The best known first."""
    members = table.members(holder)
    ordered = _by_generation(table.lineage(holder)) if holder.bases else members
    return {name: members[name] for name in ordered if name[:1] != "_" and "*" not in name}


def _by_generation(lineage: list[Symbol]) -> list[str]:
    """The further back a base lies, the fewer of its members come early."""
    places: dict[str, int] = {}
    for generation, known in enumerate(lineage, 1):
        for place, name in enumerate(known.members):
            places.setdefault(name, generation * (place + 1))
    return sorted(places, key=places.__getitem__)


def _main_members(members: dict[str, str], wanted: MissingName, most: int) -> list[str]:
    """A new name need not be like the old, and a reader can pick it out of a short list."""
    known = [name for name in members if members[name]]
    if len(known) <= most:
        return known
    in_its_style = [name for name in known if style_of(name) == wanted.style]
    return known[:_MOST_OF_ANY_STYLE] + in_its_style[: most - _MOST_OF_ANY_STYLE]


def _like_elsewhere(
    table: SymbolTable, holder: Symbol, wanted: MissingName, usage: Usage
) -> list[Suggestion]:
    scores = {}
    for name in _names_sharing_a_word(table, holder, wanted):
        scores[name] = wanted.likeness(name.rpartition(".")[2]) - distance(holder.name, name)
    is_method = holder.kind != "module" and wanted.style == "plain"
    found = []
    for name in sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_WEIGHED]:
        symbol = table.get(name)
        score = scores[name] + _fitness(name.rpartition(".")[2], symbol, wanted, usage)
        if not symbol or not symbol.is_public or symbol.kind == "module":
            continue
        if is_method:
            score -= 0.15 if symbol.kind == "class" else 0.05
        if score >= _LEAST_LIKENESS_ELSEWHERE:
            found.append(Suggestion(name, symbol, score))
    return _best(found)


def _names_sharing_a_word(table: SymbolTable, holder: Symbol, wanted: MissingName) -> list[str]:
    words = wanted.words_and_synonyms()
    if holder.kind != "module" or len(wanted.words) > 2:
        words += [f".{word}" for word in wanted.words]
    names = {name for word in words for name in table.names_with_word(word)}
    if holder.kind == "module":
        names.update(_in_submodules(table, holder, wanted))
    return [name for name in sorted(names) if not is_out_of_the_way(name, holder.name)]


def _in_submodules(table: SymbolTable, holder: Symbol, wanted: MissingName) -> "Iterator[str]":
    """The lists by word lack constants, and names that are split into words in another way."""
    words = [word for word in wanted.words if len(word) > 3]
    for module in _submodules(table, holder):
        for member, target in module.members.items():
            if target and any(map(member.lower().count, words)):
                yield target


def _submodules(table: SymbolTable, holder: Symbol) -> list[Symbol]:
    names = [name for name in holder.members if name.islower()]
    members = [table.member(holder, name) for name in names if len(names) <= _MOST_SUBMODULES]
    return [member for member in members if member and member.kind == "module"]


def _paths_like(
    table: SymbolTable, holder: Symbol, wanted: MissingName, elsewhere: list[Suggestion]
) -> list[Suggestion]:
    """Several steps that share out the name's words, as `chat.create` does `createChat`'s."""
    stems = _stems(wanted.name)
    paths = []
    for path, symbol in _paths(table, holder, stems, elsewhere):
        steps = [step for step in path.split(".") if _stems(step) & stems]
        is_whole = _stems(".".join(steps)) == stems
        score = SAME_WORDS if is_whole else min(wanted.likeness(".".join(steps)), 1.0)
        if len(steps) > 1 and score >= CLEAR_LIKENESS and not symbol.deprecation:
            paths.append(Suggestion(path, symbol, score))
    return _best(paths)[:_MOST_PATHS]


def _paths(
    table: SymbolTable, holder: Symbol, stems: set[str], elsewhere: list[Suggestion]
) -> "Iterator[tuple[str, Symbol]]":
    yield from _paths_from(table, holder, "", stems, _LONGEST_PATH)
    for client in _clients(table, holder):
        yield from _paths_from(table, client, f"{client.last_name}().", stems, _LONGEST_PATH)
    for owner in filter(None, [candidate.symbol for candidate in elsewhere]):
        own_stems = _stems(owner.last_name)
        if owner.kind == "class" and own_stems < stems:
            yield from _paths_from(table, owner, f"{owner.name}.", stems - own_stems, 1)


def _paths_from(
    table: SymbolTable, holder: Symbol, start: str, stems: set[str], most_steps: int
) -> "Iterator[tuple[str, Symbol]]":
    for name, target in _public_members(table, holder).items():
        if not any(map(name.lower().count, stems)):
            continue
        symbol = table.get(target) if start else None
        if symbol and _stems(name) & stems:
            yield start + name, symbol
        if most_steps > 1 and _stems(name) < stems:
            inner = _inside(table, target)
            rest = stems - _stems(name)
            yield from _paths_from(table, inner, f"{start}{name}.", rest, most_steps - 1)


def _inside(table: SymbolTable, name: str) -> Symbol:
    """What has the members that can follow this one after a dot."""
    symbol = table.get(name)
    if symbol and symbol.kind in ("property", "variable"):
        symbol = table.get(symbol.value_type)
    return symbol or Symbol(name, "")


def _clients(table: SymbolTable, holder: Symbol) -> list[Symbol]:
    """A module's functions often become the methods of a class that is named after it."""
    own = holder.last_name.lower()
    names = [name for name in holder.members if name.lower() in (own, f"{own}client", "client")]
    symbols = [table.member(holder, name) for name in names if holder.kind == "module"]
    return [symbol for symbol in symbols if symbol and symbol.kind == "class"]


def _stems(name: str) -> set[str]:
    return {word.removesuffix("s") for word in words_of(name.replace(".", "_")) if word != "s"}


def _fitness(name: str, symbol: Symbol | None, wanted: MissingName, usage: Usage) -> float:
    """What a candidate's style, kind, summary and parameters add to the likeness of its name."""
    if not symbol:
        return -0.15
    is_of_no_use = usage.is_value and symbol.is_only_a_type and name.lower() != wanted.name.lower()
    if symbol.deprecation or is_of_no_use:
        return _UNFIT
    return _fitness_of_name(name, symbol, wanted) + _fitness_for_use(symbol, usage)


def _fitness_of_name(name: str, symbol: Symbol, wanted: MissingName) -> float:
    fitness = 0.2 * wanted.share_in(symbol.summary) + _PER_POPULARITY * symbol.popularity
    if style_of(name) != wanted.style:
        fitness -= 0.1
    if symbol.is_minor or (name.endswith(_BY_PRODUCTS) and not wanted.name.endswith(_BY_PRODUCTS)):
        fitness -= 0.2
    return fitness


def _fitness_for_use(symbol: Symbol, usage: Usage) -> float:
    fitness = 0.0
    if usage.is_called and symbol.kind not in _CALLABLE_KINDS and "(" not in symbol.signature:
        fitness -= 0.15
    if usage.keywords and symbol.parameters:
        fitness += 0.2 * len(set(usage.keywords) & set(symbol.parameters)) / len(usage.keywords)
    return fitness


def _best(found: list[Suggestion]) -> list[Suggestion]:
    return sorted(found, key=lambda candidate: -candidate.score)
