"""The one ranker: keyword scores pick candidates, and a small linear model orders them."""

from math import exp, fsum, log, sqrt

from gemdocs_hooks.core.cards import Card, code_of
from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.terms import IDENTIFIER
from gemdocs_hooks.search.vectors import cosine
from gemdocs_hooks.search.wanted import Wanted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

# Without phrasings the keyword scores are less sure, so more candidates get a closer look. Of a
# package's symbols, even unlikely ones are worth their bare names.
CANDIDATES, CANDIDATES_WITH_PHRASINGS, CANDIDATES_WITH_SYMBOLS = 48, 24, 72
PACKAGE_RANKER = "package ranker"
NEIGHBOURED = 4
MOST_REPLACED = 10
SELF_CONTAINED = 20
DEEP_POSTINGS = 4000
VARIANTS_SHARE, VARIANTS_COMPARED = 0.7, 4
_LOGS = list(map(log, range(1, 257)))
"""For each value of a card's trait, the log of one more."""


class Hit:
    """A passage, and the chance that of all the candidates it is the one that answers."""

    __slots__ = ("card", "chance", "features", "id", "keyword_score", "source", "strength")

    def __init__(self, source: Segments, id: int, card: Card, chance: float = 0.0) -> None:
        self.source = source
        self.id = id
        self.card = card
        self.chance = chance
        self.keyword_score = 0.0
        self.strength = 0.0
        """The ranker's score, which unlike the chance does not depend on the other candidates."""
        self.features: dict[str, float] = {}


def rank(wanted: Wanted, within: "Container[int] | None" = None, extra: int = 0) -> list[Hit]:
    """The best passages first, from the ids `within`. A deliberate search asks for `extra`."""
    source = wanted.source
    scores = wanted.keyword_scores(_further_postings(source, within, extra))
    if within is not None:
        scores = {id: score for id, score in scores.items() if id in within}
    hits = _candidates(source, scores, _usual_count(source) + extra)
    if not hits:
        return []
    _describe(wanted, hits)
    models = wanted.query.lexicon.models
    logits = models.evaluate_all(ranker_name(source), [hit.features for hit in hits])
    top = max(logits)
    total = sum([exp(logit - top) for logit in logits])
    for hit, logit in zip(hits, logits, strict=True):
        hit.strength = logit
        hit.chance = exp(logit - top) / total
    return sorted(hits, key=lambda hit: -hit.chance)


def ranker_name(source: Segments) -> str:
    return PACKAGE_RANKER if source.record["symbols"] else f"{source.record['model']} ranker"


def _usual_count(source: Segments) -> int:
    if source.has_phrasings:
        return CANDIDATES_WITH_PHRASINGS
    return CANDIDATES_WITH_SYMBOLS if source.record["symbols"] else CANDIDATES


def _further_postings(source: Segments, within: "Container[int] | None", extra: int) -> int:
    if not extra:
        return 0
    if within is not None:
        return source.passage_count  # the wanted pages may be anywhere in the list
    return DEEP_POSTINGS


def _candidates(source: Segments, scores: dict[int, float], count: int) -> list[Hit]:
    hits: dict[int, Hit] = {}
    for hit in _distinct(source, sorted(scores, key=scores.__getitem__, reverse=True), count):
        hits[hit.id] = hit
    # The example or the detail that answers often follows the passage that has the words.
    for id in list(hits)[:NEIGHBOURED]:
        card = None if id + 1 in hits else source.card(id + 1)
        if card and card.place:
            hits[id + 1] = Hit(source, id + 1, card)
    for id, hit in hits.items():
        hit.keyword_score = scores.get(id, 0.0)
    return list(hits.values())


def _distinct(source: Segments, ids: list[int], count: int) -> "Iterator[Hit]":
    """Of repeated passages the first stands for all. A short one differs by its heading."""
    seen = set()
    by_heading: dict[str, list[Card]] = {}
    for id in ids[: 3 * count]:
        card = source.card(id)
        if not card:
            continue
        identity = card.text if len(card.text) > SELF_CONTAINED else f"{card.heading}\n{card.text}"
        namesakes = by_heading.setdefault(card.heading, [])
        if identity not in seen and not _is_variant(card, namesakes):
            seen.add(identity)
            namesakes.append(card)
            yield Hit(source, id, card)
        if len(seen) == count:
            return


def _is_variant(card: Card, others: list[Card]) -> bool:
    """As one example is in a tab for each Python version, or a method in two classes."""
    if not others or len(card.text) <= SELF_CONTAINED:
        return False
    terms = set(card.text)
    for other in others[:VARIANTS_COMPARED]:
        other_terms = set(other.text)
        shared = len(terms & other_terms)
        if shared > VARIANTS_SHARE * (len(terms) + len(other_terms) - shared):
            return True
    return False


class _Describer:
    """Holds what all candidates are compared with, in the codes that cards use for terms."""

    def __init__(self, wanted: Wanted, top_score: float) -> None:
        self.top_score = top_score or 1.0
        self.meaning = wanted.meaning()
        worth = {t: w * min(wanted.specificity(t), 7) for t, w in wanted.weights.items()}
        whole = sum(worth.values()) or 1.0
        self.worth = {code_of(term): value / whole for term, value in worth.items()}
        self.understood = _share_with_vectors(wanted, worth)
        self.least_telling = max(self.worth.values(), default=0.0) / 5
        self.synonyms = set(map(code_of, wanted.synonyms))
        self.stand_ins = self._stand_ins(wanted, worth)
        self.own_names = {code_of(term) for term in worth if wanted.is_own_name(term)}
        self.typed = set(map(code_of, wanted.typed_symbols))
        self.pair_worth = {}
        for pair in wanted.query.pairs:
            first, second = map(code_of, pair.split())
            least = min(self.worth.get(first, 0.0), self.worth.get(second, 0.0))
            self.pair_worth[first + second] = least

    def _stand_ins(self, wanted: Wanted, worth: dict[str, float]) -> dict[str, dict[str, float]]:
        """For each, the query's terms whose work it may do, with the worth that it then has."""
        found: dict[str, dict[str, float]] = {}
        telling = sorted(worth, key=worth.__getitem__, reverse=True)[:MOST_REPLACED]
        stand_ins = wanted.other_words.stand_ins(telling) if wanted.other_words else {}
        for term, others in stand_ins.items():
            code = code_of(term)
            for other, share in others.items():
                found.setdefault(code_of(other), {})[code] = share * self.worth[code]
        return found

    def features(self, hit: Hit) -> dict[str, float]:
        card = hit.card
        in_pairs = [value for pair, value in self.pair_worth.items() if pair in card.terms]
        covered, by_text, by_trail, by_heading, telling = self._coverage(card)
        in_other_words = self.synonyms.intersection(card.heading)
        heading_length = len(card.heading) or 1
        return {
            "keywords": hit.keyword_score / self.top_score,
            "meaning": self.understood * cosine(self.meaning, card.vector),
            "covered": covered,
            "covered_by_text": by_text,
            "covered_by_trail": by_trail,
            "covered_by_heading": by_heading,
            "covered_in_other_words": self._in_other_words(card),
            "covered_by_name": by_heading * card.is_symbol,
            "heading_asked": telling / heading_length,
            "name_asked": telling / heading_length * card.is_symbol,
            "heading_in_other_words": len(in_other_words) / heading_length,
            "heading_is_own_name": not self.own_names.isdisjoint(card.heading),
            "is_typed": not self.typed.isdisjoint(card.trail),
            "pairs": sqrt(sum(in_pairs)),
            "opens_section": not card.place,
            "size": _LOGS[card.size] / 5,
            "has_code": card.has_code,
            "defines": card.defines,
            "is_minor": card.is_minor,
            "popularity": _LOGS[card.popularity] / 4,
            "is_symbol": card.is_symbol,
            "depth": card.depth / 4,
            "siblings": _LOGS[card.siblings] / 4,
            "page_place": _LOGS[card.page_place] / 5,
            "page_length": _LOGS[card.page_length] / 5,
        }

    def _coverage(self, card: Card) -> tuple[float, float, float, float, int]:
        """The query's share in the card and in each field, and its telling terms in the heading."""
        covered = by_text = by_trail = by_heading = 0.0
        telling = 0
        for code, worth in self.worth.items():
            if code not in card.terms:
                continue
            covered += worth
            if code in card.text:
                by_text += worth
            if code in card.trail:
                by_trail += worth
            if code in card.heading:
                by_heading += worth
                telling += worth > self.least_telling
        return covered, by_text, by_trail, by_heading, telling

    def _in_other_words(self, card: Card) -> float:
        """The query's share that the card lacks, but has stand-ins for."""
        replaced: dict[str, float] = {}
        for other in self.stand_ins.keys() & card.terms if self.stand_ins else ():
            for code, worth in self.stand_ins[other].items():
                if code not in card.terms and worth > replaced.get(code, 0.0):
                    replaced[code] = worth
        return fsum(replaced.values())  # a set's order differs from run to run


def _share_with_vectors(wanted: Wanted, worth: dict[str, float]) -> float:
    """The meaning of "difference between selectinload and joinedload" is only its filler's."""
    words = [term for term in worth if term[0] != IDENTIFIER and wanted.source.has_term(term)]
    known = [worth[term] for term in words if wanted.query.lexicon.word(term).vector]
    return sum(known) / (sum([worth[term] for term in words]) or 1.0)


def _describe(wanted: Wanted, hits: list[Hit]) -> None:
    describer = _Describer(wanted, hits[0].keyword_score)
    for hit in hits:
        hit.features = describer.features(hit)
    _add_surroundings(hits, "page", [hit.card.page for hit in hits])
    _add_surroundings(hits, "section", [hit.id - hit.card.place for hit in hits])


def _add_surroundings(hits: list[Hit], name: str, groups: list[int]) -> None:
    """Two more features: how well the hits of the same group match, by keywords and by meaning."""
    keywords = dict.fromkeys(groups, 1.0)
    meaning = dict.fromkeys(groups, 0.0)
    for hit, group in zip(hits, groups, strict=True):
        keywords[group] += hit.features["keywords"] ** 4
        meaning[group] = max(meaning[group], hit.features["meaning"])
    by_keywords, by_meaning = f"{name}_keywords", f"{name}_meaning"
    for hit, group in zip(hits, groups, strict=True):
        hit.features[by_keywords] = log(keywords[group])
        hit.features[by_meaning] = meaning[group]
