"""Turns a package's symbols into their share of its segment."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby
from math import log2

from gemdocs_hooks.build.indexing.change_notes import change_notes
from gemdocs_hooks.build.indexing.framing import as_quoted
from gemdocs_hooks.build.indexing.share import Poster, Traits, next_free_id
from gemdocs_hooks.build.indexing.weighing import Fields, Phrased
from gemdocs_hooks.build.pages.outline import outline
from gemdocs_hooks.build.pages.passages import LARGEST_SIZE, Passage, cut
from gemdocs_hooks.code.signatures import declarations_of
from gemdocs_hooks.core.shortening import short_line, shortened
from gemdocs_hooks.core.symbols import Symbol
from gemdocs_hooks.search.terms import chunks
from gemdocs_hooks.search.typed_names import term_of_name

LONGEST_SIGNATURE = 320
LONGEST_NAME = 120
SIGNATURE_READ, SHORTEST_BARE_NAME = 200, 5
USUAL_SIZE = 500
MOST_TAKERS = 3
SHORTEST_PARAMETER = 60
"""A parameter that says less stays with its neighbours."""
_CALLABLE = ("function", "class", "method")
# A fenced block, a list item with what is indented below it, or a paragraph.
_BLOCK = re.compile(
    r"^(`{3,}).*?^\1[ \t]*$|^[-*] [^\n]*(?:\n+[ \t][^\n]*)*|^[^\n]+(?:\n(?![-*] |```)[^\n]+)*",
    re.M | re.S,
)
_PARAMETER = re.compile(r"[-*] (?:`\**|\*\*`?)([\w.$]+)")
_LISTED_PARAMETER = re.compile(f"\n{_PARAMETER.pattern}")
_MENTION = re.compile(r"(?<=[.`@<])[A-Za-z_]\w+|\b[A-Za-z_]\w+(?=\()")
_NO_PHRASINGS = Phrased()


def disarm(symbol: Symbol) -> None:
    """Whatever of a symbol reaches the model is a package's text, like any page."""
    symbol.doc = as_quoted(symbol.doc)
    symbol.summary = as_quoted(symbol.summary)
    symbol.signature = as_quoted(symbol.signature)
    symbol.deprecation = as_quoted(symbol.deprecation)
    notices = (symbol.deprecated_parameters, symbol.removed_parameters, symbol.removed_members)
    for by_name in (*notices, symbol.history):
        for name, message in by_name.items():
            by_name[name] = as_quoted(message)


class SymbolAnalyst:
    """Symbols of one class or module are neighbours in the index, as a page's passages are."""

    def __init__(self, poster: Poster, language: str, import_names: Iterable[str]) -> None:
        self._poster = poster
        self._words = poster.words
        self._language = language
        self._roots = sorted(import_names, key=len, reverse=True)
        self._mentions = Counter[str]()
        self._known_parameters: set[str] = set()
        self._ids: dict[tuple[str, str], int] = {}

    def add(self, symbols: list[Symbol], guides: Collection[str], first_id: int) -> int:
        """Gives the next free id. `symbols` gain what the docs as a whole tell of each name."""
        public = [symbol for symbol in symbols if _is_worth_finding(symbol)]
        self._count_mentions(public, guides)
        self._note_popularity(symbols)
        self._known_parameters = _documented_parameters(public)
        known_names = self._known_parameters | {symbol.last_name for symbol in public}
        public += self._bare_values(symbols, known_names)
        symbols += change_notes(guides)
        public.sort(key=self._precedence)
        for _, members in groupby(public, key=_parent):
            first_id = self._add_namespace(list(members), first_id)
        return first_id

    def _bare_values(self, symbols: list[Symbol], known_names: set[str]) -> list[Symbol]:
        """Of a value with no doc only the name can be found, so one stands for its namesakes."""
        first: dict[str, Symbol] = {}
        values = [s for s in symbols if s.last_name not in known_names and _is_telling_value(s)]
        for symbol in sorted(values, key=self._precedence):
            first.setdefault(symbol.last_name, symbol)
        return list(first.values())

    def _precedence(self, symbol: Symbol) -> tuple[bool, bool, int, int, str]:
        """The first stands for all with the same doc, such as its async twin and its overrides."""
        parent = _parent(symbol)
        return symbol.is_minor, symbol.is_doc_borrowed, self._depth(symbol), len(parent), parent

    def _count_mentions(self, symbols: list[Symbol], guides: Iterable[str]) -> None:
        """What the package's other docs point to is what people use."""
        for doc, own_name in {symbol.doc: symbol.last_name for symbol in symbols}.items():
            self._mentions.update(set(_MENTION.findall(doc)) - {own_name})
        for guide in guides:
            for name, count in Counter(_MENTION.findall(guide)).items():
                self._mentions[name] += min(count, 5)

    def _note_popularity(self, symbols: list[Symbol]) -> None:
        """A hook has time for only some of many members, so the likeliest to be wanted go first."""
        types = {symbol.name for symbol in symbols if symbol.is_only_a_type}
        for symbol in symbols:
            if symbol.is_public:
                symbol.popularity = self._mentions[symbol.last_name].bit_length()
            if symbol.members and (symbol.is_public or symbol.kind != "module"):
                symbol.members = self._most_wanted_first(symbol.members, types)

    def _most_wanted_first(self, members: dict[str, str], types: set[str]) -> dict[str, str]:
        def rank(name: str) -> tuple[bool, int]:
            return not members[name] or members[name] in types, -self._mentions[name]

        return {name: members[name] for name in sorted(members, key=rank)}

    def _add_namespace(self, members: list[Symbol], first_id: int) -> int:
        share = self._poster.share
        stored: list[object] = []
        for symbol in members:
            content = (symbol.last_name, symbol.doc or symbol.signature)
            if content not in self._ids:
                self._ids[content] = first_id + len(stored)
                passages = self._passages(symbol) + self._bare_parameters(symbol)
                self._post(symbol, passages, first_id, self._ids[content])
                stored += [([symbol.name], "", p.lead, p.text, symbol.file) for p in passages]
            if symbol.doc:
                share.definitions[symbol.name].append(self._ids[content])
        share.add_texts(first_id, stored)
        return next_free_id(first_id, len(stored))

    def _passages(self, symbol: Symbol) -> list[Passage]:
        """Together they hold the whole doc. The first leads with the signature."""
        doc = symbol.doc
        if symbol.deprecation and symbol.deprecation[:40] not in doc:
            doc = f"Deprecated: {symbol.deprecation}\n\n{doc}"
        passages = _cut_doc(doc) or [Passage("")]
        if symbol.signature:
            signature = shortened(symbol.signature, LONGEST_SIGNATURE)
            passages[0].lead = f"```{self._language}\n{signature}\n```"
        return passages

    def _bare_parameters(self, symbol: Symbol) -> list[Passage]:
        """Those that no doc explains, and that come too late in a signature to be found by it."""
        if len(symbol.signature) <= SIGNATURE_READ or symbol.is_minor or symbol.deprecation:
            return []
        known = symbol.signature[:SIGNATURE_READ] + symbol.doc
        passages = []
        for name, declaration in declarations_of(symbol).items():
            is_new = name not in known and name not in self._known_parameters
            if is_new and _is_telling_name(name) and name not in symbol.deprecated_parameters:
                self._known_parameters.add(name)
                text = f"- `{name}`: `{short_line(declaration, LONGEST_NAME)}`"
                passages.append(Passage(text, "", (name,)))
        return passages

    def _post(self, symbol: Symbol, passages: list[Passage], page: int, first_id: int) -> None:
        words, share = self._words, self._poster.share
        heading = words.terms(symbol.last_name)
        trail = [*words.terms(" ".join(self._path(symbol)[-3:-1])), term_of_name(symbol.last_name)]
        trail += self._takers(symbol)
        summary = words.terms(symbol.summary)
        popularity = self._mentions[symbol.last_name]
        siblings = self._mentions[_parent(symbol).rpartition(".")[2]]
        depth = self._depth(symbol)
        for place, passage in enumerate(passages):
            signature = "" if place else symbol.signature[:SIGNATURE_READ]
            written = chunks(f"{passage.text} {signature}")
            names = words.terms(" ".join(passage.names))
            own_trail = trail if place else trail + summary
            fields = Fields(
                words.terms_of_chunks(written), heading, own_trail, names, _NO_PHRASINGS
            )
            is_minor = symbol.is_minor or bool(symbol.deprecation)
            traits = Traits(place, passage.text, is_minor, popularity, True, depth, siblings)
            traits.name = _short_name(symbol, passage)
            self._poster.post(first_id + place, page, fields, traits)
            share.spellings.update(written if not place else ())
            self._note_name(names, 0.3)
        self._note_name(heading, _prominence(symbol, popularity, depth))

    def _takers(self, option: Symbol) -> list[str]:
        """An option stands under the best known functions that take it, as a parameter does."""
        names = sorted(dict.fromkeys(option.taken_by), key=lambda name: -self._mentions[name])
        return list(map(term_of_name, names[:MOST_TAKERS]))

    def _note_name(self, terms: list[str], prominence: float) -> None:
        known = self._poster.share.prominence
        for term in terms[:1]:
            known[term] = max(known.get(term, 0.0), prominence)

    def _path(self, symbol: Symbol) -> list[str]:
        """The steps of its name below the package's import name."""
        root = next((root for root in self._roots if symbol.name.startswith(root)), "")
        return re.findall(r"[^./:]+", symbol.name[len(root) :])

    def _depth(self, symbol: Symbol) -> int:
        """A type that the package does not export, which has a tilde, is as good as far down."""
        return len(self._path(symbol)) + 2 * ("~" in symbol.name)


def _is_worth_finding(symbol: Symbol) -> bool:
    has_text = bool(symbol.doc or symbol.deprecation)
    if symbol.taken_by and not has_text:  # an option's name says much by itself
        return bool(symbol.signature)
    return symbol.is_public and (has_text or (symbol.kind in _CALLABLE and bool(symbol.signature)))


def _documented_parameters(symbols: list[Symbol]) -> set[str]:
    docs = {symbol.doc for symbol in symbols}
    return {name for doc in docs for name in _LISTED_PARAMETER.findall(doc)}


def _is_telling_value(symbol: Symbol) -> bool:
    is_value = symbol.is_public and not symbol.is_minor and symbol.kind in ("property", "variable")
    return is_value and _is_telling_name(symbol.last_name)


def _is_telling_name(name: str) -> bool:
    """Constants are many, and are found in the docs of what takes them."""
    return len(name) >= SHORTEST_BARE_NAME and name[0] != "_" and not name.isupper()


def _short_name(symbol: Symbol, passage: Passage) -> str:
    if passage.names:
        name = f"{symbol.last_name}().{passage.names[0].rpartition('.')[2]}"
    else:
        name = ".".join(symbol.name.split(".")[-2:])
    return as_quoted(name) if len(name) <= LONGEST_NAME else ""


def _parent(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[0]


def _prominence(symbol: Symbol, mentions: int, depth: int) -> float:
    """A function or class at the top of the package, which its docs often name, is at 1."""
    is_main = symbol.kind in _CALLABLE and depth <= 2 and not symbol.is_minor
    start = 0.6 if is_main and symbol.doc else 0.25
    return min(start + 0.1 * log2(1 + mentions), start + 0.4)


def _cut_doc(doc: str) -> list[Passage]:
    """Short blocks join up, and each parameter that has something to say stands alone."""
    passages: list[Passage] = []
    for found in _BLOCK.finditer(doc):
        block = found[0]
        names = _parameter_of(block) if passages else ()
        if len(block) > LARGEST_SIZE:
            passages += [Passage(part.text, "", names) for part in cut(outline(block, ""))]
        elif passages and not names and _has_room(passages[-1], block):
            passages[-1].text += ("\n" if block.startswith(("- ", "* ")) else "\n\n") + block
        else:
            passages.append(Passage(block, "", names))
    return passages


def _parameter_of(block: str) -> tuple[str, ...]:
    parameter = _PARAMETER.match(block)
    return (parameter[1],) if parameter and len(block) >= SHORTEST_PARAMETER else ()


def _has_room(passage: Passage, block: str) -> bool:
    is_introduced = passage.text.endswith((":", "**")) or block.startswith("```")
    room = 2 * USUAL_SIZE if is_introduced else USUAL_SIZE
    return not passage.names and len(passage.text) + len(block) <= room
