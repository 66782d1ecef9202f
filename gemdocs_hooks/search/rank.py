"""The one ranker: keyword scores pick candidates, and a small linear model orders them."""

from math import exp, log, sqrt

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.core.segments import PAGE_SHIFT, Segments
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.vectors import DIMENSIONS, cosine, narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CANDIDATES = 32
NEIGHBOURED = 4
PAIR_WEIGHT = 0.3
FEATURES = (
    "keywords", "meaning", "covered", "covered_by_text", "covered_by_heading", "heading_asked",
    "pairs", "page", "section", "opens_section", "size", "has_code", "defines", "is_minor",
    "popularity",
)  # fmt: skip


class Hit:
    """A passage, and the chance that of all the candidates it is the one that answers."""

    __slots__ = ("asked", "chance", "features", "keyword_score", "passage", "source", "terms")

    def __init__(self, source: Segments, passage: int, chance: float = 0.0) -> None:
        self.source, self.passage, self.chance = source, passage, chance
        self.keyword_score, self.terms = 0.0, ""
        self.asked: tuple[int, ...] = ()
        self.features: list[float] = []

    def feature(self, name: str) -> float:
        return self.features[FEATURES.index(name)]


def kind_of(source: Segments) -> str:
    """Which weights apply: those fitted to the CLI's docs and phrasings, or the general ones."""
    return "cli" if source.name == CLI_SOURCE else "library"


def specificity(source: Segments, term: str) -> float:
    """BM25's inverse document frequency."""
    frequency = source.frequency(term)
    return log(1 + (max(source.passage_count - frequency, 0) + 0.5) / (frequency + 0.5))


def meaning(query: Query, source: Segments) -> tuple[int, ...]:
    total = 0
    for term, weight in query.weights.items():
        if vector := query.lexicon.word(term).vector:
            total += widen(vector) * round(8 * weight * min(specificity(source, term), 6) ** 0.7)
    return tuple(narrow(total))


def keyword_scores(query: Query, source: Segments, everything: bool) -> dict[int, float]:
    wanted = dict(query.weights)
    if source.has_phrasings:
        wanted |= {pair: PAIR_WEIGHT * weight for pair, weight in query.pairs.items()}
    scores: dict[int, float] = {}
    so_far = scores.get
    for term, weight in wanted.items():
        weight *= specificity(source, term) / 255
        for passages, impacts in source.postings(term, everything):
            for passage, impact in zip(passages, impacts):  # noqa: B905 (equal by construction)
                scores[passage] = so_far(passage, 0.0) + weight * impact
    return scores


def rank(
    query: Query,
    source: Segments,
    pages: "Callable[[int], bool] | None" = None,
    candidates: int = CANDIDATES,
) -> list[Hit]:
    """The best passages first, from the pages whose number `pages` accepts.

    Asking for more than the usual candidates makes it read every posting.
    """
    scores = keyword_scores(query, source, everything=candidates > CANDIDATES)
    if replaced := source.replaced_pages:
        scores = {id: score for id, score in scores.items() if id >> PAGE_SHIFT not in replaced}
    if pages:
        scores = {id: score for id, score in scores.items() if pages(id >> PAGE_SHIFT)}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:candidates]
    # The example or the detail that answers often follows the passage that has the words.
    following = [passage + 1 for passage in best[:NEIGHBOURED] if passage + 1 not in best]
    hits = _describe(query, source, {id: scores.get(id, 0.0) for id in best + following})
    weights = query.lexicon.models["rankers"][kind_of(source)]
    logits = [sum([w * value for w, value in zip(weights, hit.features)]) for hit in hits]  # noqa: B905
    top = max(logits, default=0.0)
    total = sum([exp(logit - top) for logit in logits])
    for hit, logit in zip(hits, logits, strict=True):
        hit.chance = exp(logit - top) / total
    return sorted(hits, key=lambda hit: -hit.chance)


def _describe(query: Query, source: Segments, scores: dict[int, float]) -> list[Hit]:
    """Give each candidate its FEATURES."""
    if not scores:
        return []
    top, asked = max(scores.values()) or 1.0, meaning(query, source)
    worth = {f" {t} ": w * min(specificity(source, t), 7) for t, w in query.weights.items()}
    whole = sum(worth.values())
    pair_worth = [
        (f" {pair} ", min([worth.get(f" {term} ", 0.0) for term in pair.split()]))
        for pair in query.pairs
    ]
    cards = {passage: card for passage in scores if (card := source.card(passage))}
    page_mass: dict[int, float] = {}
    section_best: dict[int, float] = {}
    for passage, card in cards.items():
        share, page, section = scores[passage] / top, passage >> PAGE_SHIFT, passage - card[0]
        page_mass[page] = page_mass.get(page, 0.0) + share**4
        section_best[section] = max(section_best.get(section, 0.0), share)

    hits = []
    for passage, card in cards.items():
        place, size, has_code, defines, is_minor, phrasings = card[:6]
        terms = card[6 + DIMENSIONS :].decode()
        heading, _, text, _ = terms.split("\n")
        present = [term for term in worth if term in terms]
        in_heading = [worth[term] for term in present if term in heading]
        if not scores[passage] and not place:
            continue  # the neighbour is in the next section
        hit = Hit(source, passage)
        hit.keyword_score, hit.terms, hit.asked = scores[passage], terms, asked
        hit.features = [
            scores[passage] / top,
            cosine(asked, card[6 : 6 + DIMENSIONS]),
            sum([worth[term] for term in present]) / whole,
            sum([worth[term] for term in present if term in text]) / whole,
            sum(in_heading) / whole,
            len(in_heading) / max(1, heading.count(" ") - 1),
            sqrt(sum([value for pair, value in pair_worth if pair in terms]) / whole),
            log(1 + page_mass[passage >> PAGE_SHIFT]),
            section_best[passage - place],
            float(not place),
            log(1 + size) / 5,
            has_code,
            defines,
            is_minor,
            log(1 + phrasings) / 4,
        ]
        hits.append(hit)
    return hits
