"""Puts a prompt to every source: the gate's verdict on each, and the passages to send."""

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search import gate
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import Hit, rank

RUNNER_UP_SHARE = 0.4
LEAST_UNMUTED_CHANCE = 0.15


class Verdict:
    """`hits` is empty if the prompt's words alone ruled the source out, or nothing matched."""

    def __init__(self, index: Index, query: Query, source: Segments, thorough: bool) -> None:
        self.source, self.confidence = source, 0.0
        self.hits: list[Hit] = []
        self.signals = gate.word_signals(query, source) if query.all_terms else {}
        threshold = index.settings["threshold"]
        # The screen was fitted for the usual threshold, so a lower one goes without it.
        is_candidate = bool(self.signals) and (
            threshold < gate.USUAL_THRESHOLD or gate.passes_screen(query, source, self.signals)
        )
        if is_candidate or (thorough and self.signals):
            self.hits = unmuted(index, rank(query, source))
        if self.hits:
            self.signals |= gate.search_signals(query, source, self.hits)
            self.confidence = gate.confidence(query, source, self.signals)
        self.fires = is_candidate and bool(self.hits) and self.confidence >= threshold


def unmuted(index: Index, hits: list[Hit]) -> list[Hit]:
    """Nothing, if the answer was on a muted page: weaker passages do not take its place."""
    if not hits or not (is_unmuted := index.unmuted_pages(hits[0].source)):
        return hits
    kept = [hit for hit in hits if is_unmuted(hit.page)]
    return kept if sum([hit.chance for hit in kept]) >= LEAST_UNMUTED_CHANCE else []


def judge(index: Index, prompt: str, thorough: bool = False) -> tuple[Query, list[Verdict]]:
    """The surest source comes first. `thorough` also ranks those that the screen rules out."""
    sources = index.unmuted_sources
    query = Query(prompt, index.lexicon, sources)
    verdicts = [Verdict(index, query, source, thorough) for source in sources]
    return query, sorted(verdicts, key=lambda verdict: (-verdict.fires, -verdict.confidence))


def wanted_hits(verdicts: list[Verdict]) -> list[Hit]:
    """The passages of all sources that fire, in one order, since they share one budget."""
    firing = [verdict for verdict in verdicts if verdict.fires]
    hits, is_claimed = [], False
    for place, verdict in enumerate(firing):
        is_named = verdict.signals["named"] > gate.TELLING_NAME
        # Once a surer source is named, the prompt is not about one that merely matches.
        if is_named or not is_claimed:
            share = verdict.confidence / firing[0].confidence
            share *= RUNNER_UP_SHARE if place and not is_named else 1
            hits += [Hit(hit.source, hit.passage, hit.chance * share) for hit in verdict.hits]
        is_claimed |= is_named
    return sorted(hits, key=lambda hit: -hit.chance)
