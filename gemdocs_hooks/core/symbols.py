"""The names that an installed package offers, and the table in which they are kept."""

from gemdocs_hooks.core import fastjson, keys
from gemdocs_hooks.core.packed_table import PackedTable, packed_entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

MOST_NAMESAKES = 40
MOST_HISTORY = 12
MOST_WITH_WORD = 60
ADDED_NAMES = "*"
"""A hidden symbol. Its members are the names that the package adds to objects as it runs."""
AUGMENTATIONS = "#augmentations"
"""A hidden symbol. It lists what the package adds to other packages: `name` or `Holder.name`."""
CHANGES = "#changes "
"""Starts the name of a hidden symbol whose summary is what the guides say became of the rest."""
NEIGHBOURS_NAMES = "+"
"""A hidden symbol. Its members are names of the packages that this one needs, with their paths."""
TAKEN_MARK = "'"
"""Ends the name of a hidden symbol whose own name another has, as a function may a module's."""
AWAITED = "awaited"
ENTERED = "entered"
ITERATED = "iterated"
RECEIVER = "receiver"


class Symbol:
    """A module, or a name that can be reached from one. A dataclass would be too slow to import.

    `name` is the one that people would write, and is unique in its package: a module's import
    path, then members joined by dots (`pandas.DataFrame.merge`, `next/server.NextResponse`).
    """

    def __init__(self, name: str, kind: str) -> None:
        self.name = name
        self.kind = kind
        """module, class, function, method, property, variable or type"""
        self.signature = ""
        """Its declaration, as code."""
        self.summary = ""
        """The first sentence of `doc`."""
        self.deprecation = ""
        """What the package says of that, or "Deprecated." if it says no more."""
        self.is_only_call_deprecated = False
        """For a class whose constructor is deprecated, and which still serves as a type."""
        self.parameters: list[str] | None = None
        """The keywords or options that a call may name. None if it may name others too."""
        self.deprecated_parameters: dict[str, str] = {}
        self.removed_parameters: dict[str, str] = {}
        """The keywords that it says it no longer takes, each with what it says."""
        self.members: dict[str, str] = {}
        """For each name inside it, that symbol's name; "" for one of which nothing is known."""
        self.removed_members: dict[str, str] = {}
        """The names that it says it no longer has, each with what it says, if anything."""
        self.bases: list[str] = []
        """The symbols whose members it has too."""
        self.is_closed = False
        """Whether `members` and `bases` are all that it has. Only then is a name proven missing."""
        self.has_all_methods = False
        """Whether all that leaves it open is data, so that a name that is called can be missing."""
        self.has_all_submodules = False
        """Whether a module's `members` prove that an import path below it is missing."""
        self.subclass_members: list[str] | None = []
        """What its subclasses add or override. None if that may be anything."""
        self.value_type = ""
        """The symbol whose members its value has, or for a function its result."""
        self.value_access = ""
        """The steps that come first, such as "awaited iterated". RECEIVER for its own object."""
        self.type_changing_parameters: list[str] = []
        """The keywords with which a call's result is not `value_type`."""
        self.is_public = True
        """False for what must be known to judge code, but that no reader should be sent to."""
        self.is_minor = False
        """Whether it lies in a module that is there for old code, for tools or for the package."""
        self.popularity = 0
        """How often the package's other docs name it: 1 for once, and 1 more at each doubling."""
        self.facts: dict[str, Any] = {}
        """Its types, for TypeScript. `code/typescript/notation.py` describes them."""
        self.file = ""
        """Where it is declared, relative to its package's root."""
        self.doc = ""
        """Markdown. It goes into the package's segment, so a symbol from a table has none."""
        self.is_doc_borrowed = False
        """Whether `doc` was written for another symbol, such as the method that it overrides."""
        self.taken_by: list[str] = []
        """For an option, the last names of the functions that take it. No table keeps them."""
        self.history: dict[str, str] = {}
        """Past names in its doc, each with its sentence. A table gives them by `history`."""

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_only_a_type(self) -> bool:
        """Whether code can name it in an annotation alone. An enumeration is a value too."""
        is_a_value = "value" in self.facts or self.signature.startswith("enum ")
        return self.kind == "type" and not is_a_value


_NOT_STORED = ("name", "doc", "is_doc_borrowed", "taken_by", "history")
_STORED = [field for field in vars(Symbol("", "")) if field not in _NOT_STORED]
_BLANK = [getattr(Symbol("", ""), field) for field in _STORED]


class SymbolTable:
    """One package's symbols."""

    def __init__(self, path: str) -> None:
        self._table = PackedTable(path)
        self._known: dict[str, Symbol | None] = {}
        self.package, self.version = fastjson.loads(self._table.get(keys.SUMMARY))

    def get(self, name: str) -> Symbol | None:
        """The symbol with exactly this name. A module's is its import path."""
        if name not in self._known:
            stored = self._table.get(keys.SYMBOL + name)
            self._known[name] = _decoded(name, stored) if stored else None
        return self._known[name]

    def lineage(self, symbol: Symbol) -> list[Symbol]:
        """The symbol, then its bases and theirs."""
        found = [symbol]
        seen = {symbol.name}
        for known in found:
            for name in known.bases:
                if name not in seen and (base := self.get(name)):
                    seen.add(name)
                    found.append(base)
        return found

    def members(self, symbol: Symbol) -> dict[str, str]:
        """Its own members and the inherited ones."""
        members: dict[str, str] = {}
        for known in reversed(self.lineage(symbol)):
            members |= known.members
        return members

    def member(self, symbol: Symbol, name: str) -> Symbol | None:
        return self.get(self.member_name(symbol, name) or "")

    def member_name(self, symbol: Symbol, name: str) -> str | None:
        """As in `members`, without joining them all. None if it has no such member."""
        if name in symbol.members:
            return symbol.members[name]
        for known in self.lineage(symbol):
            if name in known.members:
                return known.members[name]
        return None

    def is_closed(self, symbol: Symbol) -> bool:
        lineage = self.lineage(symbol)
        return all(known.is_closed and all(map(self.get, known.bases)) for known in lineage)

    def resolve(self, dotted: str) -> Symbol | None:
        """A symbol by any public spelling, such as a re-export or an inherited member."""
        steps: list[str] = []
        while not (symbol := self.get(dotted)) and "." in dotted:
            dotted, _, step = dotted.rpartition(".")
            steps.insert(0, step)
        for step in steps:
            if symbol:
                symbol = self.member(symbol, step) or self._member_of_value(symbol, step)
        return symbol

    def namesakes(self, last_name: str) -> list[Symbol]:
        """The public symbols whose name ends in this one, the shortest names first."""
        names = self._table.get(keys.NAMESAKES + last_name).splitlines()
        return list(filter(None, map(self.get, names)))

    def names_with_word(self, word: str) -> list[str]:
        """Functions and classes with this among their `words_of`. For methods, ask for `.word`."""
        return self._table.get(keys.WITH_WORD + word).splitlines()

    def removal(self, symbol: Symbol, name: str) -> str | None:
        """What the package says of a member that it has removed. None if it does not name it."""
        for known in self.lineage(symbol):
            if name in known.removed_members:
                return known.removed_members[name]
        return None

    def history(self, old_name: str) -> list[list[str]]:
        """The symbols whose docs speak of a name as past: each one's name, and the sentence."""
        stored = self._table.get(keys.HISTORY + old_name)
        return fastjson.loads(stored) if stored else []

    def changes(self, name: str) -> list[str]:
        """What the package's changelog and guides say of its renaming or removal, best first."""
        found = self.get(CHANGES + name)
        return found.summary.split("\n") if found else []

    def close(self) -> None:
        self._table.close()

    def _member_of_value(self, symbol: Symbol, name: str) -> Symbol | None:
        value_type = self.get(symbol.value_type)
        return self.member(value_type, name) if value_type else None


def words_of(name: str) -> list[str]:
    """In lower case: `read`, `csv`, `file` for `readCSVFile` and for `read_csv_file`."""
    if name.islower() or name.isupper():
        return name.lower().replace("_", " ").replace("-", " ").split()
    spaced = []
    for before, letter, after in zip(f" {name}", name, f"{name[1:]} ", strict=False):
        if letter.isupper() and (before.islower() or after.islower()):
            spaced.append(" ")
        spaced.append(letter if letter.isalnum() else " ")
    return "".join(spaced).lower().split()


def table_entries(
    package: str, version: str, symbols: "Iterable[Symbol]"
) -> "Iterator[tuple[str, bytes]]":
    """What `write_table` needs to write a table that `SymbolTable` reads."""
    return packed_entries(_entries(package, version, symbols))


def _entries(
    package: str, version: str, symbols: "Iterable[Symbol]"
) -> "Iterator[tuple[str, str]]":
    lists: dict[str, list[str]] = {}
    history: dict[str, list[list[str]]] = {}
    for symbol in symbols:
        yield keys.SYMBOL + symbol.name, _encoded(symbol)
        for key in _lists_with(symbol):
            lists.setdefault(key, []).append(symbol.name)
        for old_name, sentence in symbol.history.items():
            history.setdefault(old_name, []).append([symbol.name, sentence])
    for old_name, tellers in history.items():
        yield keys.HISTORY + old_name, fastjson.dumps(tellers[:MOST_HISTORY])
    for key, names in lists.items():
        names.sort(key=lambda name: (name.count("."), len(name)))
        most = MOST_WITH_WORD if key[0] == keys.WITH_WORD else MOST_NAMESAKES
        yield key, "\n".join(names[:most])
    yield keys.SUMMARY, fastjson.dumps([package, version])


def _lists_with(symbol: Symbol) -> list[str]:
    """The keys of the lists of names that a symbol belongs in."""
    if not symbol.is_public:
        return []
    found = [keys.NAMESAKES + symbol.last_name]
    is_advisable = not (symbol.deprecation or symbol.is_minor or symbol.is_doc_borrowed)
    if symbol.kind in ("function", "class", "method") and symbol.summary and is_advisable:
        start = keys.WITH_WORD + "." if symbol.kind == "method" else keys.WITH_WORD
        found += [start + word for word in set(words_of(symbol.last_name)) if len(word) > 2]
    return found


def _encoded(symbol: Symbol) -> str:
    """Each field that is not blank, after its number."""
    fields = vars(symbol)
    if symbol.members:
        fields = fields | {"members": _abridged(symbol)}
    stored = []
    for number, value in enumerate(map(fields.get, _STORED)):
        if value != _BLANK[number]:
            stored += [number, value]
    return fastjson.dumps(stored)


def _abridged(symbol: Symbol) -> dict[str, str | None]:
    """Most members are named after their holder, which need not be stored each time."""
    members: dict[str, str | None] = {}
    for name, target in symbol.members.items():
        members[name] = None if target == f"{symbol.name}.{name}" else target
    return members


def _decoded(name: str, stored: str) -> Symbol:
    symbol = Symbol(name, "")
    values = fastjson.loads(stored)
    for at in range(0, len(values), 2):
        setattr(symbol, _STORED[values[at]], values[at + 1])
    for member, target in symbol.members.items():
        if target is None:
            symbol.members[member] = f"{name}.{member}"
    return symbol
