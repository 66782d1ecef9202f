"""Adds to a misuse what may stand in for a name, where the package itself names no fix."""

from gemdocs_hooks.code import places, suggestions
from gemdocs_hooks.code.likeness import MissingName, style_of
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.suggestions import (
    CLEAR_LIKENESS,
    FAIR_LIKENESS,
    MOST_NAMES_LISTED,
    Suggestion,
    Usage,
)
from gemdocs_hooks.core.shortening import shortened
from gemdocs_hooks.core.symbols import Symbol, SymbolTable, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST_INSTEAD = 3
MOST_BESIDE_A_FIX = 6
LONGEST_LIST = 700
LONGEST_QUOTE = 320


def suggest(misuse: Misuse, holder: Symbol, name: str, usage: Usage, least: float = 0.0) -> None:
    """Where the name is now, what the docs say became of it, and the names that are like it."""
    moved = _tell_where_it_is(misuse, holder, name)
    moved += _tell_what_follows(misuse, holder, usage.followed_by)
    told = _told_of(misuse, holder, name)
    if not misuse.is_fix_known:
        tell_of_changes(misuse, name)
    found = suggestions.candidates(misuse.table, holder, name, usage)
    nearest = _at_least(found, max(least, FAIR_LIKENESS))
    is_respelt = _is_plain(nearest, name)
    is_settled = is_respelt or (misuse.is_fix_known and not _is_below(moved, holder))
    del nearest[MOST_BESIDE_A_FIX if is_settled else MOST_NAMES_LISTED :]
    _tell_nearest(misuse, holder, nearest, usage)
    if not is_settled and not least:
        _tell_of_constructor(misuse, holder, name)
        _tell_others(misuse, holder, found[len(nearest) :])
    symbols = [candidate.symbol for candidate in nearest]
    is_in_place = misuse.is_fix_known or holder.kind == "module"
    _offer(misuse, [*told, *([] if is_in_place else symbols[:1]), *moved, *symbols])
    _tell_old_place(misuse, holder, name)
    misuse.is_fix_known |= is_respelt and "." not in nearest[0].shown


def _at_least(found: list[Suggestion], score: float) -> list[Suggestion]:
    return [candidate for candidate in found if candidate.score >= score]


def _is_plain(nearest: list[Suggestion], name: str) -> bool:
    """Whether the likest differs only in its spelling."""
    if not nearest or nearest[0].score < suggestions.SAME_WORDS:
        return False
    return style_of(nearest[0].shown.rpartition(".")[2]) == style_of(name)


def _is_below(moved: list[Symbol], holder: Symbol) -> bool:
    """A submodule's namesake may be a special case of what the module has under a new name."""
    return any(symbol.name.startswith(f"{holder.name}.") for symbol in moved[:1])


def _offer(misuse: Misuse, symbols: "Sequence[Symbol | None]") -> None:
    misuse.instead = list(dict.fromkeys(filter(None, [*misuse.instead, *symbols])))
    del misuse.instead[MOST_INSTEAD:]


def _tell_where_it_is(misuse: Misuse, holder: Symbol, name: str) -> list[Symbol]:
    if holder.kind != "module":
        return _tell_moved_member(misuse, holder, name)
    moved = present_places(misuse.table, name, holder.name)[:2]
    if moved:
        misuse.is_fix_known = places.is_next_door(moved[0], holder.name)
    else:
        misuse.is_fix_known |= tell_of_neighbours(misuse, [name])
    return tell_namesakes(misuse, moved or _as_methods(misuse, holder, name))


def _tell_moved_member(misuse: Misuse, holder: Symbol, name: str) -> list[Symbol]:
    moved = places.moved_member(misuse.table, name, holder)[:2]
    attribute = places.attribute_with(misuse.table, holder, moved[0]) if moved else ""
    if attribute and moved[0].summary:  # what has no doc is mostly for the package's own use
        misuse.cause += f" There is `{attribute}.{name}`."
    return tell_namesakes(misuse, moved)


def _as_methods(misuse: Misuse, module: Symbol, name: str) -> list[Symbol]:
    """A function may have become a method. Many classes share a name of one word by chance."""
    if misuse.is_fix_known or len(words_of(name)) == 1:
        return []
    members = places.moved_member(misuse.table, name, module)
    return [member for member in members if member.kind != "property"][:2]


def _tell_what_follows(misuse: Misuse, holder: Symbol, following: str) -> list[Symbol]:
    """In `kiln.old.Pot`, it may be only the step to `Pot` that is gone."""
    if not following or misuse.is_fix_known:
        return []
    if holder.kind != "module":
        return _tell_moved_member(misuse, holder, following) if words_of(following)[1:] else []
    moved = present_places(misuse.table, following, holder.name)[:1]
    moved = moved or _as_methods(misuse, holder, following)
    if moved or len(words_of(following)) == 1:
        return tell_namesakes(misuse, moved)
    return tell_like(misuse, holder, following, FAIR_LIKENESS)


def tell_like(misuse: Misuse, holder: Symbol, name: str, least: float) -> list[Symbol]:
    """For a name that the code takes from the missing one. Gives the clearly alike."""
    found = suggestions.candidates(misuse.table, holder, name, Usage())
    nearest = _at_least(found, least)[:MOST_BESIDE_A_FIX]
    if nearest:
        misuse.cause += f" Nearest to `{name}`: {listed(shown(nearest))}."
    return [one.symbol for one in _at_least(nearest, CLEAR_LIKENESS)[:1] if one.symbol]


def present_places(table: SymbolTable, name: str, old_place: str) -> list[Symbol]:
    moved = places.moved(table, name, old_place)
    return [symbol for symbol in moved if not places.is_out_of_the_way(symbol.name, old_place)]


def tell_namesakes(misuse: Misuse, symbols: list[Symbol]) -> list[Symbol]:
    if symbols:
        misuse.cause += f" It has {listed([symbol.name for symbol in symbols])}."
    return symbols


def tell_of_neighbours(misuse: Misuse, names: list[str]) -> bool:
    paths = list(filter(None, [places.in_neighbour(misuse.table, name) for name in names]))
    if paths:
        misuse.cause += f" A package that it needs has {listed(paths)}."
    return bool(paths)


def _tell_old_place(misuse: Misuse, holder: Symbol, name: str) -> None:
    """It comes last, so that the present API is read first."""
    moved = places.moved(misuse.table, name, holder.name) if holder.kind == "module" else []
    if moved and places.is_out_of_the_way(moved[0].name, holder.name):
        misuse.cause += f" Away from its main entry it has `{moved[0].name}`."


def _tell_nearest(misuse: Misuse, holder: Symbol, nearest: list[Suggestion], usage: Usage) -> None:
    if usage.passed_as and (
        choices := suggestions.choices_for(misuse.table, holder, usage.passed_as)
    ):
        misuse.cause += f" For `{usage.passed_as}` it has {listed(choices)}."
    elif names := [name for name in shown(nearest) if f"`{name}`" not in misuse.cause]:
        misuse.cause += f" Nearest: {listed(names)}."


def _tell_of_constructor(misuse: Misuse, holder: Symbol, name: str) -> None:
    """What a method used to set is often an argument now, as `glazes` for `add_glaze`."""
    wanted = MissingName(name)
    parameters = holder.parameters or []
    alike = [one for one in parameters if wanted.likeness(one) >= CLEAR_LIKENESS]
    if alike:
        misuse.cause += f" Its constructor takes {listed(alike[:MOST_INSTEAD])}."


def _tell_others(misuse: Misuse, holder: Symbol, others: list[Suggestion]) -> None:
    members = misuse.table.members(holder)
    names = [name for name in shown(others) if name in members]
    if names:
        misuse.cause += f" Its other names: {listed(names)}."


def shown(candidates: list[Suggestion]) -> list[str]:
    return [candidate.shown for candidate in candidates]


def _told_of(misuse: Misuse, holder: Symbol, name: str) -> list[Symbol]:
    """The symbol whose doc says what became of the name."""
    near = {holder.name, *misuse.table.members(holder).values()}
    for teller, sentence in misuse.table.history(name):
        symbol = misuse.table.get(teller)
        if symbol and not symbol.deprecation and (teller in near or len(name) > 8):
            misuse.cause += f" The doc of `{teller}` says: {quoted(sentence)}"
            return [] if symbol is holder else [symbol]
    return []


def tell_of_changes(misuse: Misuse, name: str) -> None:
    if notes := misuse.table.changes(name):
        misuse.cause += f" Its notes say: {' '.join(map(quoted, notes))}"


def tell_of_path(misuse: Misuse, parent: Symbol, path: str) -> None:
    """An entry point that ends as the missing one does, as `kiln/gas` for `kiln/lib/gas`."""
    ending = "/" + path.rpartition("/")[2].removesuffix(".js")
    paths = [name for name in parent.members if name.endswith(ending)]
    if paths:
        misuse.cause += f" Its entry points include {listed(paths)}."


def suggest_modules(misuse: Misuse, parent: Symbol, path: str, lost: list[str]) -> None:
    """Names like the one that was to be imported, and then like the step that is missing."""
    for name in lost:
        tell_of_changes(misuse, name)
        _offer(misuse, tell_like(misuse, parent, name, FAIR_LIKENESS))
    step = path.removeprefix(parent.name)[1:].replace("/", ".").partition(".")[0]
    member = misuse.table.member(parent, step)
    if member and member.kind != "module":
        misuse.cause += f" `{step}` is a {member.kind}, which is imported from `{parent.name}`."
        _offer(misuse, [member])
    else:
        suggest(misuse, parent, step, Usage())


def quoted(text: str) -> str:
    quote = shortened(text, LONGEST_QUOTE)
    return quote if quote.endswith((".", "!", "…")) else f"{quote}."


def listed(names: list[str]) -> str:
    text = ", ".join(f"`{name}`" for name in names)
    if len(text) <= LONGEST_LIST:
        return text
    return text[:LONGEST_LIST].rpartition("`, `")[0] + "` and more"
