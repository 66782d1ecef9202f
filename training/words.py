"""Linear models over a prompt's terms and pairs, and how rare each term is in ordinary talk."""

from collections import Counter
from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from gemdocs_hooks.search.gate import RAREST
from gemdocs_hooks.search.lexicon import Lexicon, Word
from gemdocs_hooks.search.query import START, gate_features
from training import data

TOPICAL_STRENGTH, ASKING_STRENGTH = 12.0, 1.0
MEANING_SCALE = 0.5
SMALLEST_VOTE = 0.12
CASE_WEIGHT = 3.0
# `asking` must carry over to other libraries, so it sees only words that any topic uses.
COMMONEST = 200

Example = tuple[data.Case, list[str]]


@dataclass(frozen=True)
class Words:
    topical: dict[str, float]
    asking: dict[str, float]
    rarity: dict[str, float]
    biases: dict[str, float]

    def install(self, lexicon: Lexicon) -> None:
        """Make an open lexicon answer with these numbers, in place of those that it stores."""
        lexicon.models["biases"] = self.biases
        known: dict[str, Word] = {}

        def word(term: str) -> Word:
            if term not in known:
                found = known[term] = Word(lexicon.table.get(term))
                found.topical, found.asking = self.topical.get(term, 0), self.asking.get(term, 0)
                found.rarity = self.rarity.get(term, 1.0)
            return known[term]

        lexicon.word = word  # type: ignore[method-assign]

    def save(self) -> None:
        terms = sorted(self.topical.keys() | self.asking.keys() | self.rarity.keys())
        rows = [
            (t, self.topical.get(t, 0), self.asking.get(t, 0), self.rarity.get(t, 1)) for t in terms
        ]
        lines = [
            "\t".join([term, *(f"{round(n, 2):g}" for n in numbers)]) for term, *numbers in rows
        ]
        (data.MODEL / "words.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


def fit_words(examples: list[Example], meanings: dict[str, np.ndarray]) -> Words:
    ordinary = [terms for case, terms in examples if case.kind == case.group]
    counts = Counter(term for terms in ordinary for term in set(terms))
    rarity = {t: min(1, log(len(ordinary) / (n + 1)) / RAREST) for t, n in counts.items()}

    bags = [gate_features(terms) for _, terms in examples]
    is_cli = np.array([case.source == "gemini-cli" for case, _ in examples])
    weights = np.array(
        [CASE_WEIGHT if case.group.endswith(("fit", "dev")) else 1 for case, _ in examples]
    )
    topical, topical_bias = _fit(bags, is_cli, weights, TOPICAL_STRENGTH, meanings)

    libraries = [
        {t for c, terms in examples if c.source == n for t in terms} for n in data.LIBRARIES
    ]
    common = {t for t, _ in counts.most_common(COMMONEST) if sum(t in lib for lib in libraries) > 4}
    asked = [
        (case, bag)
        for (case, _), bag in zip(examples, bags, strict=True)
        if case.source != "gemini-cli"
    ]
    asking, asking_bias = _fit(
        [bag for _, bag in asked],
        np.array([bool(case.source) for case, _ in asked]),
        np.ones(len(asked)),
        ASKING_STRENGTH,
        {},
        allowed=common | {START},
    )
    return Words(topical, asking, rarity, {"topical": topical_bias, "asking": asking_bias})


def _fit(
    bags: list[set[str]],
    labels: np.ndarray,
    weights: np.ndarray,
    strength: float,
    meanings: dict[str, np.ndarray],
    allowed: set[str] | None = None,
) -> tuple[dict[str, float], float]:
    """A word's vote is its own weight plus one for its meaning, so unseen words vote too."""
    counts = Counter(feature for bag in bags for feature in bag)
    kept = {f for f, n in counts.items() if n > 1 and (not allowed or allowed >= set(f.split()))}
    features = sorted(kept | meanings.keys())
    column = {feature: at for at, feature in enumerate(features)}
    cells = [
        (1 / sqrt(len(bag)), row, column[feature])
        for row, bag in enumerate(bags)
        for feature in sorted(bag)
        if feature in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    present = sparse.csr_matrix((values, (rows, columns)), shape=(len(bags), len(features)))
    nothing = np.zeros(len(next(iter(meanings.values()), [0])))
    meaning = MEANING_SCALE * np.array([meanings.get(feature, nothing) for feature in features])
    model = LogisticRegression(C=strength, class_weight="balanced", max_iter=500)
    model.fit(sparse.hstack([present, present @ meaning]).tocsr(), labels, weights)
    own, shared = np.split(model.coef_[0], [len(features)])
    votes = dict(zip(features, map(float, own + meaning @ shared), strict=True))
    return {f: v for f, v in votes.items() if abs(v) >= SMALLEST_VOTE}, round(
        float(model.intercept_[0]), 3
    )


def read_meanings() -> dict[str, np.ndarray]:
    terms = (data.MODEL / "vectors.txt").read_text().split()
    vectors = np.fromfile(data.MODEL / "vectors.bin", np.uint8).reshape(len(terms), -1) - 128.0
    return dict(zip(terms, vectors / np.linalg.norm(vectors, axis=1).mean(), strict=True))
