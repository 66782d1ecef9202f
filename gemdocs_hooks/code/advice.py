"""From a name that is missing or deprecated to the `Misuse` with its fix, in any language.

A check imports this only once it has found something. `spelt` is the thing as the code reaches
it, in full, as in `httpx.Client.get`; it defaults to the symbol's own name.
"""

from gemdocs_hooks.code import hints, suggestions
from gemdocs_hooks.code.hints import listed, quoted, suggest
from gemdocs_hooks.code.misuse import Misuse
from gemdocs_hooks.code.suggestions import CLEAR_LIKENESS, FAIR_LIKENESS, SLIGHT_LIKENESS, Usage
from gemdocs_hooks.core.symbols import Symbol, SymbolTable

MOST_INSTEAD = hints.MOST_INSTEAD
MOST_NAMES_LISTED = suggestions.MOST_NAMES_LISTED
_ADVISING = (
    *("use ", "instead", "renamed", "replace", "moved", "now ", "import "),
    *("favo", "prefer", "migrat"),
)


def deprecated(
    table: SymbolTable, line: int, symbol: Symbol, spelt: str = "", followed_by: str = ""
) -> Misuse:
    """`followed_by` is the member that the code takes from it."""
    spelt = spelt or symbol.name
    cause = f"{_release(table)} deprecates `{spelt}`"
    misuse = Misuse(table, line, spelt, _with_notice(cause, symbol.deprecation))
    holder = table.get(symbol.name.rpartition(".")[0])
    _follow_notice(misuse, symbol.deprecation, holder, symbol.last_name)
    if holder and not misuse.is_fix_known and symbol.kind != "module":
        suggest(misuse, holder, symbol.last_name, Usage(), FAIR_LIKENESS)
    if holder and followed_by and not misuse.instead:
        misuse.instead = hints.tell_like(misuse, holder, followed_by, CLEAR_LIKENESS)
    return misuse


def deprecated_module(
    table: SymbolTable, line: int, module: Symbol, spelt: str, imported: list[str]
) -> Misuse:
    """`imported` are the names that the code takes from it."""
    misuse = deprecated(table, line, module, spelt)
    for name in imported[:MOST_INSTEAD]:
        moved = hints.present_places(table, name, module.name)[:1]
        if moved and moved[0] not in misuse.instead:
            misuse.instead[:0] = hints.tell_namesakes(misuse, moved)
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
        suggest(misuse, holder, name, usage or Usage(is_called))
        # What the package says it has removed has not merely moved.
        misuse.is_fix_known &= table.removal(holder, name) is None
    return misuse


def missing_module(
    table: SymbolTable, line: int, path: str, parent: Symbol | None, imported: list[str]
) -> Misuse:
    """For an import path that leads nowhere. `imported` are the names that it was to give."""
    misuse = Misuse(table, line, path, f"{_release(table)} has no module `{path}`.")
    if parent:
        hints.tell_of_path(misuse, parent, path)
    lost = []
    for name in imported[:MOST_INSTEAD]:
        moved = hints.present_places(table, name, path)
        misuse.instead += sorted(moved, key=lambda symbol: symbol.kind == "module")[:1]
        lost += [] if moved else [name]
    hints.tell_namesakes(misuse, misuse.instead)
    is_next_door = hints.tell_of_neighbours(misuse, lost)
    misuse.is_fix_known = misuse.instead[0].kind != "module" if misuse.instead else is_next_door
    if parent and not misuse.is_fix_known:
        hints.suggest_modules(misuse, parent, path, lost[:1])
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
    if misuse.is_fix_known:
        _declare_advised(misuse, callee, keyword, notice)
    else:
        _list_keywords(misuse, callee, keyword, "")
    return misuse


def _declare_advised(misuse: Misuse, callee: Symbol, old: str, notice: str) -> None:
    """The new keyword may take another type, and a long signature is cut before it."""
    from gemdocs_hooks.code.signatures import declarations_of

    words = {word.strip("`'\".,;=") for word in notice.split()}
    declared = declarations_of(callee)
    advised = [declared[name] for name in declared if name in words and name != old]
    if typed := [declaration for declaration in advised if ":" in declaration]:
        misuse.cause += f" It takes {listed(typed[:MOST_INSTEAD])}."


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
    from gemdocs_hooks.code.keyword_choices import keywords_like

    hints.tell_of_changes(misuse, keyword)
    current = keywords_like(misuse.table, callee, keyword, literal)
    if current:
        misuse.is_fix_known = current[0].score >= CLEAR_LIKENESS
        if current[0].score > 1:
            del current[hints.MOST_BESIDE_A_FIX :]
        misuse.cause += f" It takes {listed(hints.shown(current))}."
    alike = [one.symbol for one in current if one.symbol and one.score >= SLIGHT_LIKENESS]
    misuse.instead += alike[:MOST_INSTEAD]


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


def _release(table: SymbolTable) -> str:
    return f"{table.package} {table.version}"


def _advises(notice: str) -> bool:
    notice = notice.lower().replace("removed", "")
    return any(word in notice for word in _ADVISING)


def _with_notice(statement: str, notice: str) -> str:
    return f"{statement}." if notice in ("", "Deprecated.") else f"{statement}: {quoted(notice)}"
