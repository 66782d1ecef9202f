"""Where else a package has a name, and which of those places a reader should be sent to."""

from gemdocs_hooks.code.likeness import MissingName
from gemdocs_hooks.core.symbols import NEIGHBOURS_NAMES, Symbol, SymbolTable, words_of

_MEMBER_KINDS = ("method", "property")
_OUT_OF_THE_WAY = {"legacy", "deprecated", "compat", "unstable", "unsafe", "internal"}
_RELATED_CLASSES = 0.4
_MOST_LOOKED_INTO = 150


def moved(table: SymbolTable, name: str, old_place: str) -> list[Symbol]:
    """What a module has under this very name, the likeliest place first."""
    found = []
    for symbol in table.namesakes(name):
        is_elsewhere = _place(symbol) != old_place
        if is_elsewhere and not symbol.deprecation and not _needs_object(table, symbol):
            found.append(symbol)
    wanted = MissingName(old_place.replace(".", "_"))
    ranked = sorted(found, key=lambda symbol: -wanted.likeness(_place(symbol).replace(".", "_")))
    ranked = list(dict.fromkeys(ranked[:1] + found[:1] + ranked))  # the shortest is the best known
    return sorted(ranked, key=lambda symbol: is_out_of_the_way(symbol.name, old_place))


def moved_member(table: SymbolTable, name: str, holder: Symbol) -> list[Symbol]:
    """What has a member's name and may do its work. Most classes that have it are unrelated."""
    namesakes = current_namesakes(table, name, holder.name)
    if not namesakes:
        return []
    wanted = MissingName(holder.last_name)
    is_telling = len(words_of(name)) > 1
    held = {member.value_type for member in _first_members(table, holder)}
    found = []
    for symbol in namesakes:
        place = _place(symbol)
        is_related = place in held or _is_related(wanted, place.rpartition(".")[2])
        is_fitting = is_telling or is_related or not _is_in_class(table, symbol)
        if is_fitting and place != holder.name and (holder.is_minor or not symbol.is_minor):
            found.append(symbol)
    return sorted(found, key=lambda symbol: _place(symbol) not in held)


def current_namesakes(table: SymbolTable, name: str, start: str) -> list[Symbol]:
    """Not those that are deprecated, or kept for old code, which may be the very missing one."""
    namesakes = [symbol for symbol in table.namesakes(name) if not symbol.deprecation]
    return [symbol for symbol in namesakes if not is_out_of_the_way(symbol.name, start)]


def attribute_with(table: SymbolTable, holder: Symbol, member: Symbol) -> str:
    """The holder's attribute whose class has this member, or ""."""
    for attribute in _first_members(table, holder):
        if attribute.kind != "method" and attribute.value_type == _place(member):
            return attribute.last_name
    return ""


def _is_related(own: MissingName, other: str) -> bool:
    """Classes of one family end alike, as `GlazeModule` and `ClayModule` do."""
    is_sibling = len(own.words) > 1 and words_of(other)[-1:] == own.words[-1:]
    return is_sibling or own.likeness(other) >= _RELATED_CLASSES


def in_neighbour(table: SymbolTable, name: str) -> str:
    """The path of this name in a package that this one is built on, or ""."""
    neighbours = table.get(NEIGHBOURS_NAMES)
    return neighbours.members.get(name, "") if neighbours else ""


def is_out_of_the_way(name: str, start: str) -> bool:
    """Whether it is kept for old code or marked as not for use, and the start is not."""
    marks = _marks(name)
    return bool(marks) and not marks <= _marks(start)


def is_next_door(symbol: Symbol, old_place: str) -> bool:
    """Whether it lies above, below or beside a place. A namesake far off may be another thing."""
    steps = symbol.name.split(".")[:-1]
    old_steps = old_place.split(".")
    shared = min(len(steps), len(old_steps)) - 1
    return steps[:shared] == old_steps[:shared] and not is_out_of_the_way(symbol.name, old_place)


def distance(holder: str, name: str) -> float:
    """A cost for each step from the holder's place to the name's. Steps up cost less."""
    start = set(holder.replace("/", ".").split("."))
    end = set(name.replace("/", ".").split(".")[:-1])
    return 0.04 * len(end - start) + 0.02 * len(start - end) + 0.01


def _marks(name: str) -> set[str]:
    """Such as `legacy` in `kiln.legacy.fire`, `v3` in `kiln/v3.fire`, and `UNSAFE_`."""
    *places, last = name.lower().replace("/", ".").split(".")
    marks = {step for step in places if step in _OUT_OF_THE_WAY or _is_version(step)}
    prefix, underscore, _ = last.partition("_")
    return marks | {prefix} if underscore and prefix in ("unstable", "unsafe") else marks


def _is_version(step: str) -> bool:
    return step[:1] == "v" and step[1:].isdigit()


def _place(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[0]


def _first_members(table: SymbolTable, holder: Symbol) -> list[Symbol]:
    return list(filter(None, map(table.get, list(holder.members.values())[:_MOST_LOOKED_INTO])))


def _is_in_class(table: SymbolTable, symbol: Symbol) -> bool:
    holder = table.get(_place(symbol))
    return holder.kind != "module" if holder else symbol.kind in _MEMBER_KINDS


def _needs_object(table: SymbolTable, symbol: Symbol) -> bool:
    """A constant in a class, such as an enumeration's, does not."""
    is_constant = symbol.last_name.isupper() and symbol.kind not in _MEMBER_KINDS
    return _is_in_class(table, symbol) and not is_constant
