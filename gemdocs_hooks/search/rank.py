"""The one ranker: keyword scores pick candidates, and a small linear model orders them."""

from math import exp, log, sqrt

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.segments import PAGE_SHIFT, Segments
from gemdocs_hooks.search.lexicon import RAREST
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.vectors import DIMENSIONS, cosine, narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Without phrasings the keyword scores are less sure, so more candidates get a closer look.
CANDIDATES, CANDIDATES_WITH_PHRASINGS = 48, 24
NEIGHBOURED = 4
SELF_CONTAINED = 150
FURTHER_POSTINGS = 4000
UNSEEN_PASSAGES = 100
PAIR_WEIGHT, SYNONYM_WEIGHT, NAME_WEIGHT = 0.3, 0.45, 0.2
FEATURES = (
    "keywords", "meaning", "covered", "covered_by_text", "covered_by_heading", "heading_asked",
    "pairs", "opens_section", "size", "has_code", "defines", "is_minor", "popularity",
    "page_keywords", "page_meaning", "section_keywords", "section_meaning",
)  # fmt: skip


class Hit:
    """A passage, and the chance that of all the candidates it is the one that answers."""

    __slots__ = ("asked", "chance", "features", "keyword_score", "passage", "source", "terms")

    def __init__(self, source: Segments, passage: int, chance: float = 0.0) -> None:
        self.source, self.passage, self.chance = source, passage, chance
        self.keyword_score, self.terms = 0.0, ""
        self.asked: tuple[int, ...] = ()
        self.features: list[float] = []

    @property
    def page(self) -> int:
        return self.passage >> PAGE_SHIFT

    def feature(self, name: str) -> float:
        return self.features[FEATURES.index(name)]


def model_for(source: Segments) -> str:
    """Which weights apply: those fitted to the CLI's docs and phrasings, or the general ones."""
    return "cli" if source.name == CLI_SOURCE else "library"


def identity_of(heading: str, text: str) -> str:
    """Equal for a repeated passage. A short one, as "Off by default.", needs its heading."""
    return text if len(text) > SELF_CONTAINED else f"{heading}\n{text}"


def rank(
    query: Query, source: Segments, pages: "Callable[[int], bool] | None" = None, extra: int = 0
) -> list[Hit]:
    """The best passages first, from the pages whose number `pages` accepts.

    Asking for `extra` candidates also makes it read more postings or, to filter pages, all.
    """
    wanted = Wanted(query, source)
    scores = wanted.keyword_scores(extra and (source.passage_count if pages else FURTHER_POSTINGS))
    if replaced := source.replaced_pages:
        scores = {id: score for id, score in scores.items() if id >> PAGE_SHIFT not in replaced}
    if pages:
        scores = {id: score for id, score in scores.items() if pages(id >> PAGE_SHIFT)}
    count = extra + (CANDIDATES_WITH_PHRASINGS if source.has_phrasings else CANDIDATES)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
    # The example or the detail that answers often follows the passage that has the words.
    following = [passage + 1 for passage in best[:NEIGHBOURED] if passage + 1 not in best]
    hits = _describe(wanted, {id: scores.get(id, 0.0) for id in best + following}) if best else []
    weights = query.lexicon.models["rankers"][model_for(source)]
    logits = [sum(map(float.__mul__, weights, hit.features)) for hit in hits]
    top = max(logits, default=0.0)
    total = sum([exp(logit - top) for logit in logits])
    for hit, logit in zip(hits, logits, strict=True):
        hit.chance = exp(logit - top) / total
    return sorted(hits, key=lambda hit: -hit.chance)


class Wanted:
    """A query as one source sees it: each term's weight, times how specific it is there."""

    def __init__(self, query: Query, source: Segments) -> None:
        self.query, self.source = query, source
        # The source's name says which docs are meant, but not which passage.
        self.weights = {
            term: weight * (NAME_WEIGHT if term in source.name_terms else 1)
            for term, weight in query.weights.items()
        }
        # Phrasings say it in people's own words already.
        synonyms = {} if source.has_phrasings else query.synonyms()
        self.synonyms = {term: SYNONYM_WEIGHT * weight for term, weight in synonyms.items()}

    def specificity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        frequency, count = self.source.frequency(term), self.source.passage_count
        # A few passages cannot show which words are common, so ordinary talk stands in for more.
        ordinary = exp(-RAREST * self.query.lexicon.word(term).rarity) * UNSEEN_PASSAGES
        return log(1 + (max(count - frequency, 0) + UNSEEN_PASSAGES) / (frequency + ordinary + 0.5))

    def keyword_scores(self, further: int) -> dict[int, float]:
        weights = self.weights | self.synonyms
        if self.source.has_phrasings:
            weights |= {pair: PAIR_WEIGHT * weight for pair, weight in self.query.pairs.items()}
        scores: dict[int, float] = {}
        so_far = scores.get
        for term, weight in weights.items():
            weight *= self.specificity(term) / 255
            for passages, impacts in self.source.postings(term, further):
                for passage, impact in zip(passages, impacts):  # noqa: B905 (equal as built)
                    scores[passage] = so_far(passage, 0.0) + weight * impact
        return scores

    def meaning(self) -> tuple[int, ...]:
        total = 0
        for term, weight in (self.weights | self.synonyms).items():
            if vector := self.query.lexicon.word(term).vector:
                total += widen(vector) * round(8 * weight * min(self.specificity(term), 6) ** 0.7)
        return tuple(narrow(total))


def _describe(wanted: Wanted, scores: dict[int, float]) -> list[Hit]:
    """Give each candidate its FEATURES. Of repeated passages, the first stands for all."""
    top, asked = max(scores.values()) or 1.0, wanted.meaning()
    # Keyed as the terms stand in a card, between spaces.
    worth = {f" {t} ": w * min(wanted.specificity(t), 7) for t, w in wanted.weights.items()}
    whole = sum(worth.values()) or 1.0
    pair_worth = [
        (f" {pair} ", min([worth.get(f" {term} ", 0.0) for term in pair.split()]))
        for pair in wanted.query.pairs
    ]
    hits, sections, seen = [], [], set()
    for passage, score in scores.items():
        card = wanted.source.card(passage)
        if not card or not (score or card[0]):
            continue  # the neighbour is on the next page, or opens the next section
        place, size, has_code, defines, is_minor, phrasings = card[:6]
        terms = card[6 + DIMENSIONS :].decode()
        heading, _, text, _ = terms.split("\n")
        if (identity := identity_of(heading, text)) in seen:
            continue
        seen.add(identity)
        present = [term for term in worth if term in terms]
        in_heading = [worth[term] for term in present if term in heading]
        hit = Hit(wanted.source, passage)
        hit.keyword_score, hit.terms, hit.asked = score, terms, asked
        hit.features = [
            score / top,
            cosine(asked, card[6 : 6 + DIMENSIONS]),
            sum([worth[term] for term in present]) / whole,
            sum([worth[term] for term in present if term in text]) / whole,
            sum(in_heading) / whole,
            len(in_heading) / max(1, heading.count(" ") - 1),
            sqrt(sum([value for pair, value in pair_worth if pair in terms]) / whole),
            not place,
            log(1 + size) / 5,
            has_code,
            defines,
            is_minor,
            log(1 + phrasings) / 4,
        ]
        hits.append(hit)
        sections.append(passage - place)
    _add_surroundings(hits, [hit.page for hit in hits])
    _add_surroundings(hits, sections)
    return hits


def _add_surroundings(hits: list[Hit], groups: list[int]) -> None:
    """Two more features: how well the hits of the same group match, by keywords and by meaning."""
    keywords, meaning = dict.fromkeys(groups, 1.0), dict.fromkeys(groups, 0.0)
    for hit, group in zip(hits, groups, strict=True):
        keywords[group] += hit.features[0] ** 4
        meaning[group] = max(meaning[group], hit.features[1])
    for hit, group in zip(hits, groups, strict=True):
        hit.features += (log(keywords[group]), meaning[group])
