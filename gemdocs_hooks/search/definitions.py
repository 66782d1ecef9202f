"""Passages for a need that is certain, so with no gate: definitions by name, and the best match."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.rank import Hit, rank
from gemdocs_hooks.search.wanted import Wanted

MOST_DEFINITIONS = 8
MOST_RANKED = 4


def look_up(index: Index, need: Need, searched: list[Wanted]) -> list[Hit]:
    """The need's own passages, the best for its text, its names' definitions, then more matches."""
    given = [Hit(hit.source, hit.id, hit.card, 1.0) for hit in need.passages]
    ranked: list[Hit] = []
    defined: dict[tuple[str, int], Hit] = {}
    for wanted in searched:
        source = wanted.source
        muted = index.muted_pages(source)
        listed = [number for number in map(source.page_number, need.pages) if number is not None]
        ranked += _matches(need, wanted, listed, muted)
        for hit in _definitions(source, need.names, listed, muted):
            defined[source.name, hit.id] = hit
    ranked.sort(key=lambda hit: -hit.chance)
    return given + ranked[:1] + list(defined.values())[:MOST_DEFINITIONS] + ranked[1:MOST_RANKED]


def _matches(need: Need, wanted: Wanted, listed: list[int], muted: set[int]) -> list[Hit]:
    within = None
    if need.only_those_pages and listed:
        within = _passage_ids(wanted.source, [page for page in listed if page not in muted])
    return [hit for hit in rank(wanted, within) if hit.card.page not in muted]


def _definitions(
    source: Segments, names: list[str], listed: list[int], muted: set[int]
) -> list[Hit]:
    pages = [page for page in listed if page not in muted]
    return [hit for name in names for hit in _definition(source, name, pages)]


def _passage_ids(source: Segments, pages: list[int]) -> set[int]:
    return {id for number in pages for id in source.passage_ids(source.page(number))}


def _definition(source: Segments, name: str, pages: list[int]) -> list[Hit]:
    """By a key's whole path or, where only one passage of a page has it, by its last part."""
    for spelling in (name, name.rpartition(".")[2]):
        found = [Hit(source, id, card, 1.0) for id, card in source.definitions(spelling[:200])]
        for page in pages:
            on_page = [hit for hit in found if hit.card.page == page]
            if len(on_page) == 1 or (on_page and name[:1] == "-"):
                return on_page[:1]
    return []
