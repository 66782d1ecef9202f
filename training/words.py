"""Linear models over a prompt's terms and pairs, and how rare each term is in ordinary talk."""

from collections import Counter
from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.lexicon import RAREST, Lexicon, Word
from gemdocs_hooks.search.query import START, Query, gate_features
from training import data

TOPICAL_STRENGTH, ASKING_STRENGTH = 15.0, 1.0
MEANING_SCALE = 0.5
SMALLEST_VOTE = 0.15
# Each of these was written to mirror a phrasing, so they are harder than people's prompts.
CONTRAST, CONTRAST_WEIGHT = "silence/contrast", 0.6
CASE_WEIGHT, SENTENCE_WEIGHT = 2.0, 0.4
# `asking` must carry over to other libraries, so it sees only words that any topic uses.
COMMONEST, FEWEST_LIBRARIES = 200, 10


@dataclass(frozen=True)
class Example:
    case: data.Case
    terms: list[str]
    weight: float
    is_whole: bool = True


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
                found.topical, found.asking, found.rarity = self._numbers(term)
            return known[term]

        lexicon.word = word  # type: ignore[method-assign]

    def save(self) -> None:
        with (data.MODEL / "words.tsv").open("w", encoding="utf-8") as file:
            for term in sorted({*self.topical, *self.asking, *self.rarity}):
                print(term, *(f"{round(n, 2):g}" for n in self._numbers(term)), sep="\t", file=file)

    def _numbers(self, term: str) -> tuple[float, float, float]:
        return self.topical.get(term, 0.0), self.asking.get(term, 0.0), self.rarity.get(term, 1.0)


def examples_of(case: data.Case, query: Query) -> list[Example]:
    """The gate also votes on single sentences, and none in a silent prompt is about the CLI."""
    weight = CONTRAST_WEIGHT if case.group == CONTRAST else CASE_WEIGHT if "." in case.group else 1
    parts = query.sentences if len(query.sentences) > 1 and case.source != CLI_SOURCE else []
    whole = [Example(case, query.all_terms, weight)] if query.all_terms else []
    return whole + [Example(case, terms, SENTENCE_WEIGHT, False) for terms, _ in parts]


def fit_words(examples: list[Example], meanings: dict[str, np.ndarray]) -> Words:
    whole = [example for example in examples if example.is_whole]
    ordinary = [e for e in whole if e.case.kind == "silence" and e.case.group != CONTRAST]
    counts = Counter(term for example in ordinary for term in set(example.terms))
    rarity = {t: min(1, log(len(ordinary) / (n + 1)) / RAREST) for t, n in counts.items()}

    is_cli = [example.case.source == CLI_SOURCE for example in examples]
    topical, topical_bias = _fit(examples, is_cli, TOPICAL_STRENGTH, meanings)

    others = [example for example in whole if example.case.source != CLI_SOURCE]
    users = Counter(t for _, t in {(e.case.source, t) for e in others for t in e.terms})
    common = {term for term, _ in counts.most_common(COMMONEST) if users[term] > FEWEST_LIBRARIES}
    wants_docs = [bool(example.case.source) for example in others]
    asking, asking_bias = _fit(others, wants_docs, ASKING_STRENGTH, {}, common | {START})
    return Words(topical, asking, rarity, {"topical": topical_bias, "asking": asking_bias})


def _fit(
    examples: list[Example],
    labels: list[bool],
    strength: float,
    meanings: dict[str, np.ndarray],
    allowed: set[str] | None = None,
) -> tuple[dict[str, float], float]:
    """A word's vote is its own weight plus one for its meaning, so unseen words vote too."""
    bags = [gate_features(example.terms) for example in examples]
    counts = Counter(f for bag, e in zip(bags, examples, strict=True) if e.is_whole for f in bag)
    kept = {f for f, n in counts.items() if n > 1 and (not allowed or allowed >= set(f.split()))}
    column = {feature: at for at, feature in enumerate(sorted(kept | meanings.keys()))}
    cells = [
        (1 / sqrt(len(bag)), row, column[feature])
        for row, bag in enumerate(bags)
        for feature in sorted(bag)
        if feature in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    present = sparse.csr_matrix((values, (rows, columns)), shape=(len(bags), len(column)))
    nothing = np.zeros(len(next(iter(meanings.values()), [0])))
    meaning = MEANING_SCALE * np.array([meanings.get(feature, nothing) for feature in column])
    model = LogisticRegression(C=strength, class_weight="balanced", max_iter=500)
    weights = [example.weight for example in examples]
    model.fit(sparse.hstack([present, present @ meaning]).tocsr(), labels, weights)
    own, shared = np.split(model.coef_[0], [len(column)])
    votes = zip(column, (own + meaning @ shared).tolist(), strict=True)
    return {f: v for f, v in votes if abs(v) >= SMALLEST_VOTE}, round(model.intercept_.item(), 3)


def read_meanings() -> dict[str, np.ndarray]:
    terms = (data.MODEL / "vectors.txt").read_text().split()
    vectors = np.fromfile(data.MODEL / "vectors.bin", np.uint8).reshape(len(terms), -1) - 128.0
    return dict(zip(terms, vectors / np.linalg.norm(vectors, axis=1).mean(), strict=True))
