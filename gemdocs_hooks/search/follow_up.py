"""Lets a short follow-up, such as "and for one project only?", lean on the last answer."""

from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, kind_of, rank

LONGEST_FOLLOW_UP = 120
LEAST_TOPICAL = -2.5
LEAST_COVERED = 0.6
TELLING_RARITY = 0.4
_OPENINGS = ("and ", "but ", "or ", "what about ", "how about ", "what if ", "same ", "also ")
_POINTERS = {"it", "that", "this", "them", "those", "there", "instead"}


def follow_up_hits(index: Index, prompt: str, topic: list[str]) -> list[Hit]:
    """`topic` is a source's name and then terms, as `extracts.topic_of` gave them."""
    source = next((s for s in index.unmuted_sources if s.name == topic[0]), None)
    if not source or len(prompt) > LONGEST_FOLLOW_UP or not prompt.rstrip().endswith(("?", "？")):
        return []
    query = Query(prompt, index.lexicon, [source], tuple(topic[1:]))
    opening = prompt.lower().lstrip().removeprefix("ok").lstrip(", ")
    if not query.all_terms or not (opening.startswith(_OPENINGS) or _POINTERS & {*query.all_terms}):
        return []
    if kind_of(source) == "cli" and max(query.topicality) < LEAST_TOPICAL:
        return []
    telling = [term for term in query.all_terms if index.lexicon.word(term).rarity > TELLING_RARITY]
    hits = rank(query, source, index.unmuted_pages(source))
    is_answered = hits and hits[0].feature("covered") >= LEAST_COVERED
    return hits if is_answered and telling and all(map(source.frequency, telling)) else []
