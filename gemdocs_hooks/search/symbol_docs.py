"""An installed symbol by the name that someone typed, and its whole doc."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.index import Index

MOST_MEMBERS_LISTED = 300


def find_symbol(index: Index, typed: str) -> tuple[Segments, SymbolTable, Symbol] | None:
    """By any public spelling, or else by the end of its name, as in `DataFrame.merge`."""
    name = typed.strip().removesuffix("()").replace("::", ".").replace("#", ".")
    packages = _packages(index)
    for source, table in packages:
        if symbol := table.resolve(name):
            return source, table, symbol
    first, _, rest = name.partition(".")
    found = []
    for source, table in packages:
        for start in table.namesakes(first) + _modules_ending_in(source, table, first):
            if symbol := table.resolve(f"{start.name}.{rest}".rstrip(".")):
                found.append((source, table, symbol))
                break
    # Where several packages have the name, the one that offers it nearest its top is meant.
    return min(found, key=lambda match: match[2].name.count("."), default=None)


def names_near(index: Index, typed: str) -> list[str]:
    """The members of the longest start of the name that is a symbol."""
    holder = typed.strip().rpartition(".")[0]
    while holder and not (found := find_symbol(index, holder)):
        holder = holder.rpartition(".")[0]
    if not holder or not found:
        return []
    _, table, symbol = found
    return [f"{holder}.{member}" for member in table.members(symbol)]


def whole_doc(source: Segments, table: SymbolTable, symbol: Symbol) -> str:
    parts = [f"# {symbol.name}"]
    if symbol.signature:
        parts.append(f"```{source.record['language']}\n{symbol.signature}\n```")
    texts = [source.passage(id)["text"] for id in doc_passages(source, symbol.name)]
    if symbol.deprecation and not texts:
        texts = [f"Deprecated: {symbol.deprecation}"]
    members = sorted(name for name in table.members(symbol) if not name.startswith("_"))
    if members:
        more = " and more" if len(members) > MOST_MEMBERS_LISTED else ""
        texts.append(f"Members: {', '.join(members[:MOST_MEMBERS_LISTED])}{more}")
    return "\n\n".join(filter(None, parts + texts)) + "\n"


def doc_passages(source: Segments, name: str) -> list[int]:
    ids = [id for id, card in source.definitions(name) if card.is_symbol][:1]
    while ids and (card := source.card(ids[-1] + 1)) and card.place:
        ids.append(ids[-1] + 1)
    return ids


def _packages(index: Index) -> list[tuple[Segments, SymbolTable]]:
    packages = []
    for record in index.records():
        source, table = index.open(record), index.symbols(record)
        if source and table:
            packages.append((source, table))
    return packages


def _modules_ending_in(source: Segments, table: SymbolTable, last: str) -> list[Symbol]:
    """Go code says `gin.Context` for what `github.com/gin-gonic/gin` has."""
    paths = [path for path in source.record["import_names"] if last in path.split("/")[-2:]]
    return list(filter(None, map(table.get, paths)))
