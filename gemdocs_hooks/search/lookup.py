"""Passages of the CLI's docs for something that is known to concern them, so with no gate."""

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.segments import PAGE_SHIFT, Segments
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, rank

MOST_DEFINITIONS = 8
MOST_RANKED = 4


def look_up(
    index: Index, ask: str, names: list[str], pages: list[str], *, only_those_pages: bool
) -> list[Hit]:
    """The best passage for `ask`, the definitions in `pages` of `names`, then more for `ask`."""
    source = next((source for source in index.unmuted_sources if source.name == CLI_SOURCE), None)
    if not source:
        return []
    is_unmuted = index.unmuted_pages(source) or (lambda _: True)
    existing = [number for number in map(source.page_number, pages) if number is not None]
    numbers = list(filter(is_unmuted, existing))
    query = Query(ask, index.lexicon, [source])
    ranked = rank(
        query, source, numbers.__contains__ if only_those_pages and existing else is_unmuted
    )
    defining = dict.fromkeys(id for name in names for id in _definition(source, name, numbers))
    defined = [Hit(source, id, 1.0) for id in list(defining)[:MOST_DEFINITIONS]]
    return ranked[:1] + defined + ranked[1:MOST_RANKED]


def _definition(source: Segments, name: str, pages: list[int]) -> list[int]:
    """By a key's whole path or, where only one passage of a page has it, by its last part."""
    for spelling in (name, name.rpartition(".")[2]):
        found = source.definitions(spelling[:200])
        for page in pages:
            on_page = [id for id in found if id >> PAGE_SHIFT == page]
            if len(on_page) == 1 or (on_page and name[:1] == "-"):
                return on_page[:1]
    return []
