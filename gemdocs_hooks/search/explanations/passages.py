"""The passage of a guide that an error points to, or that quotes it."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.explanations.matcher import Matcher
from gemdocs_hooks.search.explanations.scene import Scene
from gemdocs_hooks.search.index import Index

MOST_OF_A_SECTION = 3
MOST_READ = 8
LEAST_SHARED = 10.0
LEAST_SHARE = 0.45

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gemdocs_hooks.search.explanations.leads import Place


def cited(scene: Scene, source: Segments) -> "list[Place]":
    """By the error's address, or else by its code."""
    failure = scene.failure
    if failure.is_from_compiler or not source.record["pages"]:
        return []
    found = _at_address(scene.index, source, failure.address) if failure.address else []
    return found or (_on_code(scene.index, source, failure.code) if failure.code else [])


def quoting(matcher: Matcher) -> "list[Place]":
    """The passage that has much of the message, if any does."""
    best = sorted(matcher.found(), key=lambda place: -matcher.shared(place[1]))[:1]
    least = max(LEAST_SHARED, LEAST_SHARE * matcher.whole)
    return [place for place in best if matcher.shared(place[1]) >= least]


def telling_of(index: Index, source: Segments, old_name: str) -> "list[Place]":
    """The passages of guides and release notes that tell what became of a name."""
    if not source.record["pages"]:
        return []
    forms = [f"`{old_name}`", f".{old_name}`", f"`{old_name}(", f".{old_name}("]
    if "_" in old_name or not old_name.islower():  # else it may well be a common word too
        forms.append(old_name)
    matcher = Matcher(index, source, f"{old_name} removed renamed deprecated instead")
    places = matcher.in_guides()[:MOST_READ]
    return [place for place in places if any(map(source.passage(place[0])["text"].count, forms))]


def headed(index: Index, source: Segments, name: str) -> "list[Place]":
    """Many a package documents its functions in a guide, each under its name."""
    if not source.record["pages"]:
        return []
    matcher = Matcher(index, source, name)
    return [(id, card) for id, card in matcher.in_guides() if matcher.heads(card)]


def _on_code(index: Index, source: Segments, code: str) -> "list[Place]":
    """A guide that names an error goes on with its cause and its remedy."""
    found = []
    for id, card in Matcher(index, source, code).in_guides()[:MOST_READ]:
        stored = source.passage(id)
        if code in " ".join(stored["trail"]):
            return _with_sequel(source, id - card.place)
        if any(code in line and len(line.split()) > 2 for line in stored["text"].split("\n")):
            found.append(id)  # and not only a table of contents
    return _with_sequel(source, found[0]) if found else []


def _at_address(index: Index, source: Segments, address: str) -> "list[Place]":
    """The start of the page or section that an address means, if the source has that page."""
    from gemdocs_hooks.core.page_names import address_slug

    anchor = address.partition("#")[2]
    number = source.page_number(address_slug(address))
    if number is None or number in index.muted_pages(source):
        return []
    ids = list(source.passage_ids(source.page(number)))
    if anchor:
        ids = [id for id in ids if source.passage(id)["anchor"] == anchor]
    return _places(source, ids[:MOST_OF_A_SECTION])


def _with_sequel(source: Segments, first: int) -> "list[Place]":
    places = _places(source, range(first, first + MOST_OF_A_SECTION))
    return [(id, card) for id, card in places if card.page == places[0][1].page]


def _places(source: Segments, ids: "Iterable[int]") -> "list[Place]":
    return [(id, card) for id in ids if (card := source.card(id))]
