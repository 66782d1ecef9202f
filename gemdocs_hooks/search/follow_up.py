"""Lets a short follow-up, such as "and for one project only?", lean on the last answer."""

from gemdocs_hooks.core.cards import code_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.need import Need
from gemdocs_hooks.search.prompt_words import WordReader
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, rank
from gemdocs_hooks.search.terms import chunk_terms, chunks
from gemdocs_hooks.search.verdict import Verdict, unmuted
from gemdocs_hooks.search.wanted import Wanted

LONGEST_FOLLOW_UP = 100
LEAST_TOPICAL = -3.0
LEAST_FOUND = 0.55
TELLING_RARITY = 0.4
TOPIC_TERMS = 3
LEADERS = 4
_OPENINGS = ("and ", "but ", "or ", "what about ", "how about ", "what if ", "same ", "also ")
_QUESTIONS = ("how ", "where ", "what ", "can i", "does ", "is there")
_POINTERS = {"it", "its", "that", "this", "they", "them", "those", "instead", "own", "one"}
_FILLERS = "why when then now else rest so too only just are was will would should mean matter work"


def topic_of(verdict: Verdict) -> list[str]:
    """The source's name, then a few terms of the headings that answered."""
    query = verdict.wanted.query
    headings = "".join([hit.card.heading + hit.card.trail for hit in verdict.hits[:LEADERS]])
    asked = [term for term in query.weights if code_of(term) in headings]
    telling = _telling(query, [term for term in asked if term not in verdict.wanted.name_terms])
    if not telling:
        heading = verdict.source.passage(verdict.hits[0].id)["trail"][-1]
        own = [term for term in _terms(query, heading) if term not in verdict.wanted.name_terms]
        telling = _telling(query, list(filter(str.isalpha, own))[:TOPIC_TERMS])
    return [verdict.source.name, *sorted(telling, key=telling.__getitem__)[-TOPIC_TERMS:]]


def hits_for(index: Index, need: Need, source: Segments) -> list[Hit]:
    topic = need.topic[1:]
    if not topic or not _refers_back(need.text):
        return []
    reader = WordReader(index.lexicon, source.has_term, source, [source.name].copy)
    query = Query([(need.text, True)], index.lexicon, reader, topic)
    telling = _new_words(query)
    # Only a source with phrasings has words that vote on whether a prompt is about it.
    is_off_topic = source.has_phrasings and query.vote(list(telling), "topical") < LEAST_TOPICAL
    if not telling or is_off_topic:
        return []
    hits = unmuted(rank(Wanted(query, source)), index.muted_pages(source))
    return hits if any(_joins(hit, telling, topic) for hit in hits[:LEADERS]) else []


def _terms(query: Query, text: str) -> list[str]:
    return [term for chunk in chunks(text) for term in chunk_terms(chunk, query.lexicon.stem)]


def _new_words(query: Query) -> dict[str, float]:
    saying_little = _terms(query, " ".join([*_OPENINGS, *_QUESTIONS, *_POINTERS, _FILLERS]))
    return _telling(query, [term for term in query.all_terms if term not in saying_little])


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
    found = sum([rarity for term, rarity in telling.items() if code_of(term) in hit.card.terms])
    on_topic = sum([code_of(term) in hit.card.terms for term in topic])
    return 2 * on_topic >= len(topic) and found >= LEAST_FOUND * sum(telling.values())
