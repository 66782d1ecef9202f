"""Finds the passages of a source that hold a message's words, its code, or its address."""

from gemdocs_hooks.code.suggestions import is_kept_for_old_code
from gemdocs_hooks.core.cards import code_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.core.symbols import Symbol, SymbolTable
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.rank import Hit, rank
from gemdocs_hooks.search.retrieval import read_query
from gemdocs_hooks.search.symbol_docs import doc_passages
from gemdocs_hooks.search.wanted import Wanted

MOST_OF_A_SECTION = 3
HIGHEST_SPECIFICITY = 7.0
USUAL_SIZE = 120
"""In a card's units."""


class Matcher:
    """Weighs one source's passages by the words that they share with a text."""

    def __init__(self, index: Index, source: Segments, text: str) -> None:
        self.source = source
        self._muted = index.muted_pages(source)
        need = Need(text, is_certain=True)
        need.sources = [source.name]
        self._wanted = Wanted(read_query(index, need), source)
        self._worth: dict[str, float] = {}
        for term, weight in self._wanted.weights.items():
            if source.has_term(term):  # the rest is the project's own names and data
                specificity = min(self._wanted.specificity(term), HIGHEST_SPECIFICITY)
                self._worth[code_of(term)] = min(weight, 1.0) * specificity
        self._ranked: list[Hit] | None = None
        self._pairs = ["".join(map(code_of, pair.split())) for pair in self._wanted.query.pairs]

    def shared(self, hit: Hit) -> float:
        """The specificity of the shared words, summed. Words in the same order count again."""
        terms = hit.card.terms
        in_order = [pair for pair in self._pairs if pair in terms]
        worth = sum([value for code, value in self._worth.items() if code in terms])
        return worth + sum([min(self._worth.get(code, 0.0) for code in pair) for pair in in_order])

    def heads(self, hit: Hit) -> bool:
        """Whether its heading has all the words."""
        return all(code in hit.card.heading for code in self._worth)

    def share(self, hit: Hit) -> float:
        return self.shared(hit) / (sum(self._worth.values()) or 1.0)

    def best_of(self, hits: list[Hit], least: float) -> list[Hit]:
        enough = [hit for hit in hits if self.shared(hit) >= least]
        return sorted(enough, key=self._merit, reverse=True)

    def _merit(self, hit: Hit) -> float:
        """A long passage or an example has more words by chance, so it must share more."""
        size = USUAL_SIZE + hit.card.size + (USUAL_SIZE if hit.card.has_code else 0)
        return self.shared(hit) / size

    def ranked(self) -> list[Hit]:
        if self._ranked is None:
            hits = rank(self._wanted) if self._worth else []
            self._ranked = [hit for hit in hits if hit.card.page not in self._muted]
        return self._ranked


def related(matcher: Matcher, table: SymbolTable, least: float) -> list[Symbol]:
    """The symbols whose docs have the text's words, in the ranker's order."""
    found: dict[str, Symbol] = {}
    for hit in matcher.ranked():
        symbol = symbol_of(hit, table) if matcher.shared(hit) >= least else None
        if symbol and symbol.summary and not is_kept_for_old_code(symbol):
            found.setdefault(symbol.last_name, symbol)
    return list(found.values())


def doc_of(source: Segments, symbol_name: str) -> list[Hit]:
    return _hits(source, doc_passages(source, symbol_name))


def text_of(hit: Hit) -> str:
    return hit.source.passage(hit.id)["text"]


def symbol_of(hit: Hit, table: SymbolTable) -> Symbol | None:
    """The symbol whose doc a passage is from, unless it is deprecated."""
    is_current = hit.card.is_symbol and not hit.card.is_minor
    return table.get(hit.source.passage(hit.id)["trail"][-1]) if is_current else None


def on_parameter(doc: list[Hit], name: str) -> list[Hit]:
    """The passage of a symbol's doc that describes this parameter."""
    for hit in doc:
        if f"\n- `{name}`" in f"\n{text_of(hit)}":
            return [hit]
    return []


def at_address(index: Index, source: Segments, address: str) -> list[Hit]:
    """The start of the page or section that an address means, if the source has that page."""
    from gemdocs_hooks.core.page_names import address_slug

    anchor = address.partition("#")[2]
    number = source.page_number(address_slug(address))
    if number is None or number in index.muted_pages(source):
        return []
    ids = list(source.passage_ids(source.page(number)))
    if anchor:
        ids = [id for id in ids if source.passage(id)["anchor"] == anchor]
    return _hits(source, ids[:MOST_OF_A_SECTION])


def under_heading(hit: Hit, words: str) -> list[Hit]:
    """The first passages of the section, around this one, whose heading has these words."""
    source = hit.source
    if hit.card.is_symbol:
        return _hits(source, [hit.id - hit.card.place])
    ids = source.passage_ids(source.page(hit.card.page))
    near = [id for id in ids if abs(id - hit.id) <= MOST_OF_A_SECTION]
    inside = [id for id in near if words in " ".join(source.passage(id)["trail"])]
    return _hits(source, inside[:MOST_OF_A_SECTION])


def with_sequel(hit: Hit) -> list[Hit]:
    """A guide that quotes an error goes on with its cause and its remedy."""
    following = _hits(hit.source, list(range(hit.id + 1, hit.id + MOST_OF_A_SECTION)))
    is_in_guide = not hit.card.is_symbol and not hit.card.is_minor
    return [
        hit,
        *[after for after in following if is_in_guide and after.card.page == hit.card.page],
    ]


def _hits(source: Segments, ids: list[int]) -> list[Hit]:
    return [Hit(source, id, card) for id in ids if (card := source.card(id))]
