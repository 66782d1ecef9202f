"""The passage of an added guide that an error points to, or that quotes it."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.rank import Hit

MOST_OF_A_SECTION = 3
MOST_READ = 8
LEAST_SHARED = 10.0
LEAST_SHARE = 0.45


def on_failure(scene: Scene, matcher: Matcher) -> list[Hit]:
    """By the error's address, or else by its code, or else by much of its message."""
    failure = scene.failure
    if failure.is_from_compiler:
        return []
    found = _at_address(scene.index, matcher.source, failure.address) if failure.address else []
    if not found and failure.code:
        found = on_code(scene.index, matcher.source, failure.code)
    return found or _quoting(matcher)


def on_code(index: Index, source: Segments, code: str) -> list[Hit]:
    """A guide that names an error goes on with its cause and its remedy."""
    found = []
    for hit in Matcher(index, source, code).looked_up_in_guides()[:MOST_READ]:
        stored = source.passage(hit.id)
        if code in " ".join(stored["trail"]):
            return _with_sequel(_hits(source, [hit.id - hit.card.place])[0])
        if any(code in line and len(line.split()) > 2 for line in stored["text"].split("\n")):
            found.append(hit)  # and not only a table of contents
    return _with_sequel(found[0]) if found else []


def _quoting(matcher: Matcher) -> list[Hit]:
    best = sorted(matcher.ranked(), key=matcher.shared, reverse=True)[:1]
    least = max(LEAST_SHARED, LEAST_SHARE * matcher.whole)
    return [hit for hit in best if matcher.shared(hit) >= least]


def _at_address(index: Index, source: Segments, address: str) -> list[Hit]:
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


def _with_sequel(hit: Hit) -> list[Hit]:
    following = _hits(hit.source, list(range(hit.id + 1, hit.id + MOST_OF_A_SECTION)))
    return [hit, *[after for after in following if after.card.page == hit.card.page]]


def _hits(source: Segments, ids: list[int]) -> list[Hit]:
    return [Hit(source, id, card) for id in ids if (card := source.card(id))]
