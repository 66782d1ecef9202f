"""From a name that is missing or deprecated to the `Misuse` with its fix, in any language.

A check imports this only once it has found something. `spelt` is the thing as the code reaches
it, in full, as in `httpx.Client.get`; it defaults to the symbol's own name.
"""

from gemdocs_hooks.code import suggestions
from gemdocs_hooks.code.likeness import Wanted
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.suggestions import CLEAR_LIKENESS, Candidate, Usage
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

MOST_INSTEAD = 3
MOST_NAMES_LISTED = suggestions.MOST_NAMES_LISTED
LONGEST_LIST = 360
LONGEST_QUOTE = 320
_LONGEST_DECLARATION = 100
_MOST_BESIDE_A_FIX = 6


_ADVISING = (
    *("use ", "instead", "renamed", "replace", "moved", "now ", "import "),
    *("favo", "prefer", "migrat"),
)


def deprecated(table: SymbolTable, line: int, symbol: Symbol, spelt: str = "") -> Misuse:
    spelt = spelt or symbol.name
    cause = f"{_release(table)} deprecates `{spelt}`"
    misuse = Misuse(table, line, spelt, _with_notice(cause, symbol.deprecation))
    holder = table.get(symbol.name.rpartition(".")[0])
    _follow_notice(misuse, symbol.deprecation, holder, symbol.last_name)
    if holder and not misuse.is_fix_known and symbol.kind != "module":
        _suggest(misuse, holder, symbol.last_name, Usage(), CLEAR_LIKENESS)
    return misuse


def missing_member(
    table: SymbolTable,
    line: int,
    holder: Symbol,
    name: str,
    spelt: str = "",
    *,
    is_called: bool = False,
    usage: Usage | None = None,
) -> Misuse:
    """For a name that a module, class or type lacks. `spelt` is the holder."""
    used = f"{spelt or holder.name}.{name}"
    notice = table.removal(holder, name) or ""
    misuse = Misuse(table, line, used, _with_notice(f"{_release(table)} has no `{used}`", notice))
    _follow_notice(misuse, notice, holder, name)
    if not misuse.is_fix_known:
        _suggest(misuse, holder, name, usage or Usage(is_called))
        # What the package says it has removed has not merely moved.
        misuse.is_fix_known &= table.removal(holder, name) is None
    return misuse


def missing_module(
    table: SymbolTable, line: int, path: str, parent: Symbol | None, imported: list[str]
) -> Misuse:
    """For an import path that leads nowhere. `imported` are the names that it was to give."""
    misuse = Misuse(table, line, path, f"{_release(table)} has no module `{path}`.")
    for name in imported[:MOST_INSTEAD]:
        moved = suggestions.moved(table, name, path, wants_member=False)
        misuse.instead += sorted(moved, key=lambda symbol: symbol.kind == "module")[:1]
    if misuse.instead:
        misuse.cause += f" It has {_listed([symbol.name for symbol in misuse.instead])}."
        misuse.is_fix_known = misuse.instead[0].kind != "module"
    if parent and not misuse.is_fix_known:
        step = path.removeprefix(parent.name)[1:].replace("/", ".").partition(".")[0]
        _suggest(misuse, parent, step, Usage())
        for name in imported[:1]:
            _suggest(misuse, parent, name, Usage(), CLEAR_LIKENESS)
    return misuse


def deprecated_keyword(
    table: SymbolTable, line: int, callee: Symbol, keyword: str, spelt: str = ""
) -> Misuse:
    spelt = spelt or callee.name
    notice = callee.deprecated_parameters[keyword]
    cause = _with_notice(f"{_release(table)} deprecates `{keyword}` in `{spelt}()`", notice)
    misuse = Misuse(table, line, f"{spelt}({keyword}=)", cause)
    misuse.instead = [callee]
    misuse.is_fix_known = _advises(notice)
    if not misuse.is_fix_known:
        _list_keywords(misuse, callee, keyword, "")
    return misuse


def missing_keyword(
    table: SymbolTable, line: int, callee: Symbol, keyword: str, spelt: str = "", literal: str = ""
) -> Misuse:
    """For a keyword, or an option in an object, that a call lacks. `literal` is its value."""
    spelt = spelt or callee.name
    told = [sentence for name, sentence in table.history(keyword) if name == callee.name]
    notice = callee.removed_parameters.get(keyword) or "".join(told[:1])
    cause = _with_notice(f"In {_release(table)}, `{spelt}()` takes no `{keyword}`", notice)
    misuse = Misuse(table, line, f"{spelt}({keyword}=)", cause)
    misuse.instead = [callee]
    misuse.is_fix_known = _advises(notice) and len(set(_names_in(notice))) > int(keyword in notice)
    if not misuse.is_fix_known:
        _list_keywords(misuse, callee, keyword, literal)
    if not misuse.is_fix_known:
        misuse.instead += suggestions.related_to_call(table, callee, keyword, literal)
    return misuse


def _list_keywords(misuse: Misuse, callee: Symbol, keyword: str, literal: str) -> None:
    """The likest first, and that one as it is declared, since a long signature may be cut."""
    wanted = Wanted(keyword)
    declared = _declarations(callee.signature)
    scores = {}
    for name in callee.parameters or ():
        if name not in callee.deprecated_parameters and name[:1] != "_":
            scores[name] = wanted.likeness(name) + _fit_of_value(literal, declared.get(name, ""))
    current = sorted(scores, key=scores.__getitem__, reverse=True)
    if current:
        misuse.is_fix_known = scores[current[0]] >= CLEAR_LIKENESS
        if scores[current[0]] > 1:
            del current[_MOST_BESIDE_A_FIX:]
        current[0] = declared.get(current[0], current[0])[:_LONGEST_DECLARATION]
        misuse.cause += f" It takes {_listed(current)}."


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
    """The symbol that a notice means by a name. By a module it means the old name there."""
    last = name.rpartition(".")[2]
    candidates = [table.resolve(f"{name}.{old}"), table.resolve(name)]
    candidates.append(table.member(holder, last) if holder else None)
    if last != old:
        namesakes = table.namesakes(last)
        candidates += [symbol for symbol in namesakes if symbol.name.endswith(f".{name}")][:1]
    current = (found for found in candidates if found and _can_stand_in(found, holder))
    return next(current, None)


def _can_stand_in(symbol: Symbol, holder: Symbol | None) -> bool:
    return not symbol.deprecation and symbol.kind != "module" and symbol is not holder


def _suggest(misuse: Misuse, holder: Symbol, name: str, usage: Usage, least: float = 0.0) -> None:
    """Where the name is now, what the docs say became of it, and the names that are like it."""
    moved = _tell_where_it_is(misuse, holder, name)
    told = _told_of(misuse, holder, name)
    candidates = suggestions.nearest(misuse.table, holder, name, usage)
    if moved and holder.kind == "module":
        candidates = candidates[:_MOST_BESIDE_A_FIX]
    nearest = [candidate for candidate in candidates if candidate.score >= least or not least]
    _tell_nearest(misuse, holder, nearest, usage)
    symbols = [candidate.symbol for candidate in nearest]
    ranked = [*moved, *symbols] if holder.kind == "module" else [*symbols[:1], *moved, *symbols]
    misuse.instead = list(dict.fromkeys(filter(None, [*misuse.instead, *told, *ranked])))
    del misuse.instead[MOST_INSTEAD:]


def _tell_where_it_is(misuse: Misuse, holder: Symbol, name: str) -> list[Symbol]:
    is_in_module = holder.kind == "module"
    moved = suggestions.moved(misuse.table, name, holder.name, not is_in_module)[:2]
    if moved:
        misuse.cause += f" It has {_listed([symbol.name for symbol in moved])}."
        misuse.is_fix_known = is_in_module and suggestions.is_next_door(moved[0], holder.name)
    elif is_in_module and (path := suggestions.in_neighbour(misuse.table, name)):
        misuse.cause += f" A package that it needs has `{path}`."
        misuse.is_fix_known = True
    return moved


def _tell_nearest(misuse: Misuse, holder: Symbol, nearest: list[Candidate], usage: Usage) -> None:
    if usage.passed_as and (
        choices := suggestions.choices_for(misuse.table, holder, usage.passed_as)
    ):
        misuse.cause += f" For `{usage.passed_as}` it has {_listed(choices)}."
    elif nearest:
        misuse.cause += f" Nearest: {_listed([candidate.shown for candidate in nearest])}."


def _told_of(misuse: Misuse, holder: Symbol, name: str) -> list[Symbol]:
    """The symbol whose doc says what became of the name."""
    near = {holder.name, *misuse.table.members(holder).values()}
    for teller, sentence in misuse.table.history(name):
        symbol = misuse.table.get(teller)
        if symbol and not symbol.deprecation and (teller in near or len(name) > 8):
            misuse.cause += f" The doc of `{teller}` says: {_quoted(sentence)}"
            return [] if symbol is holder else [symbol]
    return []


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
