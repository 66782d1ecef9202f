"""Lets a short follow-up, such as "and for one project only?", lean on the last answer."""

from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, model_for, rank
from gemdocs_hooks.search.terms import terms
from gemdocs_hooks.search.verdicts import Verdict, unmuted

LONGEST_FOLLOW_UP = 100
LEAST_TOPICAL = -3.5
LEAST_FOUND = 0.55
TELLING_RARITY = 0.4
TOPIC_TERMS = 3
LEADERS = 4
_OPENINGS = ("and ", "but ", "or ", "what about ", "how about ", "what if ", "same ", "also ")
_QUESTIONS = ("how ", "where ", "what ", "can i", "does ", "is there")
_POINTERS = {"it", "its", "that", "this", "they", "them", "those", "instead", "own", "one"}
_FILLERS = "why when then now else rest so too only just are was will would should mean matter work"


def topic_of(query: Query, verdict: Verdict) -> list[str]:
    """The source's name, then a few terms from the headings of the passages that answered."""
    lines = [line for hit in verdict.hits[:LEADERS] for line in hit.terms.split("\n")[:2]]
    headings = [t for t in " ".join(lines).split() if t not in verdict.source.name_terms]
    asked = _telling(query, [term for term in headings if term in query.weights])
    asked = asked or _telling(query, [term for term in headings if term.isalpha()][:TOPIC_TERMS])
    return [verdict.source.name, *sorted(asked, key=asked.__getitem__)[-TOPIC_TERMS:]]


def follow_up_hits(index: Index, prompt: str, topic: list[str]) -> list[Hit]:
    """`topic` is a source's name and then terms, as `topic_of` gave them."""
    source = next((s for s in index.unmuted_sources if s.name == topic[0]), None)
    if not source or not topic[1:] or not _refers_back(prompt):
        return []
    query = Query(prompt, index.lexicon, [source], tuple(topic[1:]))
    if not query.all_terms or (
        model_for(source) == "cli" and max(query.topicality) < LEAST_TOPICAL
    ):
        return []
    saying_little = terms(" ".join([*_OPENINGS, *_QUESTIONS, *_POINTERS, _FILLERS]))
    telling = _telling(query, [term for term in query.all_terms if term not in saying_little])
    hits = unmuted(index, rank(query, source)) if telling else []
    return hits if any(_joins(hit, telling, topic[1:]) for hit in hits[:LEADERS]) else []


def _telling(query: Query, found: list[str]) -> dict[str, float]:
    rarities = {term: query.lexicon.word(term).rarity for term in found}
    return {term: rarity for term, rarity in rarities.items() if rarity > TELLING_RARITY}


def _refers_back(prompt: str) -> bool:
    if len(prompt) > LONGEST_FOLLOW_UP:
        return False
    text = prompt.lower().strip().removeprefix("okay").removeprefix("ok").lstrip(",. ")
    is_question = text.endswith("?") or text.removeprefix("and ").startswith(_QUESTIONS)
    points = text.startswith(_QUESTIONS) and not _POINTERS.isdisjoint(text.rstrip("?").split())
    return is_question and (text.startswith(_OPENINGS) or points)


def _joins(hit: Hit, telling: dict[str, float], topic: list[str]) -> bool:
    """Whether a passage is on the topic and has most of the new words."""
    found = sum([rarity for term, rarity in telling.items() if f" {term} " in hit.terms])
    is_on_topic = 2 * sum([f" {term} " in hit.terms for term in topic]) >= len(topic)
    return is_on_topic and found >= LEAST_FOUND * sum(telling.values())
