"""From a name that is missing or deprecated to the `Misuse` with its fix, in any language.

A check imports this only once it has found something. `spelt` is the thing as the code reaches
it, in full, as in `httpx.Client.get`; it defaults to the symbol's own name.
"""

from gemdocs_hooks.code.likeness import Wanted
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

MOST_INSTEAD = 3
MOST_NAMES_LISTED = 12
LONGEST_LIST = 420
LONGEST_QUOTE = 320
_MOST_WEIGHED = 40
_LEAST_LIKENESS = 0.2
_CLEAR_LIKENESS = 0.6
_ADVISING = (
    "use ",
    "instead",
    "renamed",
    "replace",
    "moved",
    "favor",
    "favour",
    "prefer",
    "migrat",
    "now ",
)
_MEMBER_KINDS = ("method", "property")
_CALLABLE_KINDS = ("function", "method", "class")


def deprecated(table: SymbolTable, line: int, symbol: Symbol, spelt: str = "") -> Misuse:
    spelt = spelt or symbol.name
    cause = f"{_release(table)} deprecates `{spelt}`"
    misuse = Misuse(table, line, spelt, _with_notice(cause, symbol.deprecation))
    holder = table.get(symbol.name.rpartition(".")[0])
    _follow_notice(misuse, symbol.deprecation, holder, symbol.last_name)
    if holder and not misuse.is_fix_known:
        _suggest(misuse, holder, symbol.last_name, is_called=False)
    return misuse


def missing_member(
    table: SymbolTable,
    line: int,
    holder: Symbol,
    name: str,
    spelt: str = "",
    *,
    is_called: bool = False,
) -> Misuse:
    """For a name that a module, class or type lacks. `spelt` is the holder."""
    used = f"{spelt or holder.name}.{name}"
    notice = table.removal(holder, name) or ""
    misuse = Misuse(table, line, used, _with_notice(f"{_release(table)} has no `{used}`", notice))
    _follow_notice(misuse, notice, holder, name)
    if not misuse.is_fix_known:
        _suggest(misuse, holder, name, is_called)
    return misuse


def missing_module(
    table: SymbolTable, line: int, path: str, parent: Symbol | None, imported: list[str]
) -> Misuse:
    """For an import path that leads nowhere. `imported` are the names that it was to give."""
    misuse = Misuse(table, line, path, f"{_release(table)} has no module `{path}`.")
    for name in imported[:MOST_INSTEAD]:
        misuse.instead += _moved(table, name, path, wants_member=False)[:1]
    if misuse.instead:
        misuse.cause += f" It has {_listed([symbol.name for symbol in misuse.instead])}."
        misuse.is_fix_known = True
    elif parent:
        step = path.removeprefix(parent.name)[1:].replace("/", ".").partition(".")[0]
        _suggest(misuse, parent, step, is_called=False)
    return misuse


def deprecated_keyword(
    table: SymbolTable, line: int, callee: Symbol, keyword: str, spelt: str = ""
) -> Misuse:
    spelt = spelt or callee.name
    notice = callee.deprecated_parameters[keyword]
    cause = _with_notice(f"{_release(table)} deprecates `{keyword}` in `{spelt}()`", notice)
    return _keyword_misuse(
        Misuse(table, line, f"{spelt}({keyword}=)", cause), callee, keyword, notice
    )


def missing_keyword(
    table: SymbolTable, line: int, callee: Symbol, keyword: str, spelt: str = ""
) -> Misuse:
    """For a keyword, or an option in an object, that a call does not take."""
    spelt = spelt or callee.name
    notice = callee.removed_parameters.get(keyword, "")
    for name, sentence in table.history(keyword):
        if name == callee.name:
            notice = notice or sentence
    cause = _with_notice(f"In {_release(table)}, `{spelt}()` takes no `{keyword}`", notice)
    return _keyword_misuse(
        Misuse(table, line, f"{spelt}({keyword}=)", cause), callee, keyword, notice
    )


def _keyword_misuse(misuse: Misuse, callee: Symbol, keyword: str, notice: str) -> Misuse:
    misuse.instead = [callee]
    misuse.is_fix_known = _advises(notice)
    current = [name for name in callee.parameters or () if name not in callee.deprecated_parameters]
    if current and not misuse.is_fix_known:
        wanted = Wanted(keyword)
        current.sort(key=wanted.likeness, reverse=True)
        misuse.cause += f" It takes {_listed(current)}."
        misuse.is_fix_known = wanted.likeness(current[0]) >= _CLEAR_LIKENESS
    return misuse


def _follow_notice(misuse: Misuse, notice: str, holder: Symbol | None, old: str) -> None:
    """The package's own words come first, with the symbols that they name."""
    misuse.is_fix_known = _advises(notice)
    for name in _names_in(notice):
        found = _named(misuse.table, name, holder, old)
        if found and found not in misuse.instead and len(misuse.instead) < MOST_INSTEAD:
            misuse.instead.append(found)


def _names_in(notice: str) -> list[str]:
    """What is set off as code, or is spelt as only code is."""
    names = []
    for word in notice.replace("(", "( ").replace(":", ".").split():
        name = word.strip("`'\".,;()[]{}*@")
        is_marked = word[0] in "`'\"" or word[-1] == "(" or "_" in name or "." in name
        if is_marked and name.replace(".", "_").isidentifier():
            names.append(name)
    return names


def _named(table: SymbolTable, name: str, holder: Symbol | None, old: str) -> Symbol | None:
    last = name.rpartition(".")[2]
    candidates = [table.resolve(name), table.member(holder, last) if holder else None]
    if last != old:
        namesakes = table.namesakes(last)
        candidates += [symbol for symbol in namesakes if symbol.name.endswith(f".{name}")][:1]
    for found in filter(None, candidates):
        if not found.deprecation and found.kind != "module" and found is not holder:
            return found
    return None


def _suggest(misuse: Misuse, holder: Symbol, name: str, is_called: bool) -> None:
    """Where the name is now, what the docs say became of it, and the names that are like it."""
    table = misuse.table
    moved = _moved(table, name, holder.name, wants_member=holder.kind != "module")[:2]
    if moved:
        misuse.cause += f" It has {_listed([symbol.name for symbol in moved])}."
    told = _told_of(misuse, holder, name)
    misuse.is_fix_known = bool(moved) and holder.kind == "module"
    nearest = [] if misuse.is_fix_known else _nearest(table, holder, name, is_called)
    if nearest:
        misuse.cause += f" Nearest: {_listed([near for near, _ in nearest])}."
    symbols = [*misuse.instead, *told, *moved, *(symbol for _, symbol in nearest if symbol)]
    misuse.instead = list(dict.fromkeys(symbols))[:MOST_INSTEAD]


def _moved(table: SymbolTable, name: str, old_place: str, wants_member: bool) -> list[Symbol]:
    found = [symbol for symbol in table.namesakes(name) if not symbol.deprecation]
    if not wants_member:
        found = [symbol for symbol in found if not _is_member(table, symbol)]
    wanted = Wanted(old_place.replace(".", "_"))
    return sorted(
        found, key=lambda one: -wanted.likeness(one.name.rpartition(".")[0].replace(".", "_"))
    )


def _is_member(table: SymbolTable, symbol: Symbol) -> bool:
    """Whether it needs an object. A constant in a class, such as an enumeration's, does not."""
    holder = table.get(symbol.name.rpartition(".")[0])
    is_inside = holder is not None and holder.kind != "module"
    return symbol.kind in _MEMBER_KINDS or (is_inside and not symbol.last_name.isupper())


def _told_of(misuse: Misuse, holder: Symbol, name: str) -> list[Symbol]:
    """The symbol whose doc says what became of the name."""
    near = {holder.name, *misuse.table.members(holder).values()}
    for teller, sentence in misuse.table.history(name):
        symbol = misuse.table.get(teller)
        if symbol and not symbol.deprecation and (teller in near or len(name) > 8):
            misuse.cause += f" The doc of `{teller}` says: {_quoted(sentence)}"
            return [] if symbol is holder else [symbol]
    return []


def _nearest(
    table: SymbolTable, holder: Symbol, name: str, is_called: bool
) -> list[tuple[str, Symbol | None]]:
    wanted = Wanted(name)
    members = table.members(holder)
    scores = {
        one: wanted.likeness(one)
        for one in members
        if one != name and one[:1] != "_" and "*" not in one
    }
    found = []
    for one in sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_WEIGHED]:
        symbol = table.get(members[one])
        score = scores[one] + _fitness(symbol, wanted, is_called)
        if score >= _LEAST_LIKENESS or len(scores) <= MOST_NAMES_LISTED:
            found.append((score, one, symbol))
    found.sort(key=lambda entry: -entry[0])
    return [entry[1:] for entry in found if entry[0] > -1][:MOST_NAMES_LISTED]


def _fitness(symbol: Symbol | None, wanted: Wanted, is_called: bool) -> float:
    """What a candidate's kind and summary add to the likeness of its name."""
    if not symbol:
        return -0.15
    if symbol.deprecation:
        return -9.0
    unfit = 0.15 if is_called and symbol.kind not in _CALLABLE_KINDS else 0.0
    return 0.2 * wanted.share_in(symbol.summary) - unfit


def _release(table: SymbolTable) -> str:
    return f"{table.package} {table.version}"


def _advises(notice: str) -> bool:
    notice = notice.lower().replace("removed", "")
    return any(word in notice for word in _ADVISING)


def _with_notice(statement: str, notice: str) -> str:
    return f"{statement}." if notice in ("", "Deprecated.") else f"{statement}: {_quoted(notice)}"


def _quoted(text: str) -> str:
    if len(text) > LONGEST_QUOTE:
        return text[:LONGEST_QUOTE].rpartition(" ")[0] + " …"
    return text if text.endswith((".", "!", "…")) else f"{text}."


def _listed(names: list[str]) -> str:
    text = ", ".join(f"`{name}`" for name in names)
    return (
        text if len(text) <= LONGEST_LIST else text[:LONGEST_LIST].rpartition(",")[0] + " and more"
    )
