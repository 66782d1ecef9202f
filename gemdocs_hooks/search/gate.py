"""The signals by which the gate decides whether a prompt is about a source.

A score alone cannot: "add a dark theme toggle" matches the CLI's docs well. The weights come from
`training/`. Signals from words alone screen out most prompts before any passage is ranked.
"""

from math import log

from gemdocs_hooks.core.cards import code_of
from gemdocs_hooks.search.lexicon import RAREST
from gemdocs_hooks.search.terms import IDENTIFIER
from gemdocs_hooks.search.vectors import cosine
from gemdocs_hooks.search.wanted import UNSEEN_PASSAGES, Wanted

LEADERS = 5
RARE = 0.9

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.search.rank import Hit


def affinity(frequency: int, passages: int, rarity: float) -> float:
    """How much likelier a term is in these docs than in ordinary programming talk, as a log."""
    return log((frequency + 0.3) / (passages + UNSEEN_PASSAGES)) + RAREST * rarity


class _Term:
    __slots__ = ("affinity", "frequency", "rarity", "text", "worth")

    def __init__(self, text: str, wanted: Wanted) -> None:
        self.text = text
        self.frequency = wanted.source.frequency(text)
        self.rarity = wanted.query.lexicon.word(text).rarity
        self.worth = self.rarity**2 + 0.01
        self.affinity = affinity(self.frequency, wanted.source.passage_count, self.rarity)


def word_signals(wanted: Wanted) -> dict[str, float]:
    terms = [_Term(text, wanted) for text in wanted.query.weights]
    words = [term for term in terms if term.text[0] != IDENTIFIER]
    identifiers = [term for term in terms if term.text[0] == IDENTIFIER]
    return {
        "source_size": log(wanted.source.passage_count + 1),
        "is_installed": wanted.source.record["standing"] == "installed",
        "best_affinity": max([0.0, *[term.affinity for term in terms if term.frequency]]),
        **_coverage(words or terms),
        **_affinities(words or terms, wanted),
        **_identifiers(identifiers),
        **_technologies(wanted),
    }


def _coverage(words: list[_Term]) -> dict[str, float]:
    known = [word.worth for word in words if word.frequency]
    strange = [word for word in words if not word.frequency and word.rarity > RARE]
    return {
        "known_share": sum(known) / sum([word.worth for word in words]),
        "rare_known_words": log(1 + sum([worth**2 for worth in known])),
        "strange_words": log(1 + len(strange)),
    }


def _affinities(words: list[_Term], wanted: Wanted) -> dict[str, float]:
    every = [word.affinity for word in words]
    unnamed = [w.affinity for w in words if w.frequency and w.text not in wanted.name_terms]
    return {
        "unnamed_affinity": sum(sorted(unnamed)[-3:]) / 3,
        "mean_affinity": sum(every) / len(every),
        "least_affinity": min(every),
    }


def _identifiers(identifiers: list[_Term]) -> dict[str, float]:
    known = [term for term in identifiers if term.frequency]
    rare_lengths = [min(len(term.text), 20) for term in known if term.rarity > RARE]
    return {
        "known_identifiers": log(1 + len(known)),
        "unknown_identifiers": log(1 + len(identifiers) - len(known)),
        "rare_identifier": max(rare_lengths, default=0) / 20,
        "identifier_affinity": max([0.0, *[term.affinity for term in known]]),
    }


def _technologies(wanted: Wanted) -> dict[str, float]:
    source = wanted.source
    others = wanted.other_technologies()
    seldom = source.passage_count / 1000
    return {
        "technologies": log(1 + len(others)),
        "alien_technology": any(source.frequency(term) <= seldom for term in others),
    }


def search_signals(wanted: Wanted, hits: "list[Hit]") -> dict[str, float]:
    best, leaders = hits[0], hits[:LEADERS]
    top_score = max([hit.keyword_score for hit in leaders])
    signals = {
        "score": log(1 + top_score / log(wanted.source.passage_count + UNSEEN_PASSAGES)),
        "chance": best.chance,
        "strength": best.strength / 10,
        "centre": cosine(wanted.meaning(), wanted.source.centre),
    }
    for name in ("meaning", "covered", "covered_in_other_words", "name_asked", "pairs"):
        signals[name] = max([hit.features[name] for hit in leaders])
    for name in ("covered_by_heading", "heading_asked", "popularity", "is_minor", "is_symbol"):
        signals[name] = best.features[name]
    signals["is_typed"] = best.features["is_typed"]
    signals["page_chance"] = sum([hit.chance for hit in hits if hit.card.page == best.card.page])
    signals["defining_chance"] = sum([hit.chance for hit in leaders if _defines_a_name(hit)])
    return signals | _matches(wanted, leaders)


def _defines_a_name(hit: "Hit") -> bool:
    """One that the prompt writes as code, or that is no English word."""
    return bool(hit.features["is_typed"] or hit.features["heading_is_own_name"])


def _matches(wanted: Wanted, leaders: "list[Hit]") -> dict[str, float]:
    query = wanted.query
    found = "\n".join([hit.card.terms for hit in leaders])
    headings = "".join([hit.card.heading for hit in leaders])
    matched = unmatched = defined = 0.0
    for term, weight in query.weights.items():
        code = code_of(term)
        worth = weight * query.lexicon.word(term).rarity ** 2
        if code in leaders[0].card.terms:
            matched += worth
        if code not in found:
            unmatched += worth
        if term[0] == IDENTIFIER and code in headings:
            defined = max(defined, worth)
    quote = longest_quote("".join(map(code_of, query.all_terms)), found)
    return {
        "matched": log(1 + matched),
        "unmatched": log(1 + unmatched),
        "defined": defined,
        "quoted": log(1 + quote),
        "quoted_share": quote / len(query.all_terms),
    }


def longest_quote(said: str, found: str) -> int:
    """By how many the longest run of terms that both have exceeds two. Pasted errors have one."""
    longest = 2
    for start in range(len(said)):
        while start + longest < len(said) and said[start : start + longest + 1] in found:
            longest += 1
    return longest - 2
