"""Linear models over a prompt's terms and pairs, and how rare each term is in ordinary talk."""

from collections import Counter
from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from gemdocs_hooks.build.indexing.lexicon import read_vectors
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.lexicon import RAREST, Lexicon, Word
from gemdocs_hooks.search.query import gate_features
from training import data
from training.word_examples import CONTRAST, Example, for_asking, for_needing, repeated_features

# How closely each model follows its examples, how much it leans on what words mean, and how much
# it favours the words that only one side uses.
TOPICAL, ASKING, NEEDING = (12.0, 0.6, 0.65), (5.0, 0.8, 0.65), (5.0, 0.5, 0.15)
SMALLEST_VOTE = 0.15


@dataclass(frozen=True)
class Words:
    topical: dict[str, float]
    asking: dict[str, float]
    needing: dict[str, float]
    rarity: dict[str, float]
    biases: dict[str, float]

    def install(self, lexicon: Lexicon) -> None:
        """Make an open lexicon answer with these numbers, in place of those that it stores."""
        lexicon.models.constants.update(self.biases)
        known: dict[str, Word] = {}

        def word(term: str) -> Word:
            if term not in known:
                found = known[term] = Word(lexicon.table.get(term))
                *votes, found.rarity = self._numbers(term)
                found.topical, found.asking, found.needing = votes
            return known[term]

        lexicon.word = word

    def save(self) -> None:
        with (data.MODEL / "words.tsv").open("w", encoding="utf-8") as file:
            for term in sorted(set(self.rarity).union(*self._votes)):
                print(term, *(f"{round(n, 2):g}" for n in self._numbers(term)), sep="\t", file=file)

    @property
    def _votes(self) -> list[dict[str, float]]:
        return [self.topical, self.asking, self.needing]

    def _numbers(self, term: str) -> list[float]:
        votes = [votes.get(term, 0.0) for votes in self._votes]
        return [*votes, self.rarity.get(term, 1.0)]


def fit_words(every_example: list[Example], meanings: dict[str, np.ndarray]) -> Words:
    examples = [example for example in every_example if example.case.group != data.EDITS]
    is_cli = [example.case.source == CLI_SOURCE for example in examples]
    topical, topical_bias = _fit(examples, is_cli, *TOPICAL, meanings)
    asking, asking_bias = _fit(*_with_labels(for_asking(examples)), *ASKING, meanings)
    needing, needing_bias = _fit(*_with_labels(for_needing(every_example)), *NEEDING, meanings)
    biases = {"topical": topical_bias, "asking": asking_bias, "needing": needing_bias}
    return Words(topical, asking, needing, _rarities(examples), biases)


def _with_labels(examples: list[Example]) -> tuple[list[Example], list[bool]]:
    return examples, [bool(example.case.source) for example in examples]


def _rarities(examples: list[Example]) -> dict[str, float]:
    silent = [e for e in examples if e.is_whole and e.case.kind == "silence"]
    ordinary = [example for example in silent if example.case.group != CONTRAST]
    counts = Counter(term for example in ordinary for term in set(example.terms))
    return {t: min(1, log(len(ordinary) / (n + 1)) / RAREST) for t, n in counts.items()}


def _fit(
    examples: list[Example],
    labels: list[bool],
    strength: float,
    scale: float,
    one_sidedness: float,
    meanings: dict[str, np.ndarray],
) -> tuple[dict[str, float], float]:
    """A word's vote is its own weight plus one for its meaning, so unseen words vote too."""
    bags = [gate_features(example.terms) for example in examples]
    features = sorted(repeated_features(examples) | meanings.keys())
    present = _presence(bags, features)
    nothing = np.zeros(len(next(iter(meanings.values()))))
    meaning = scale * np.array([meanings.get(feature, nothing) for feature in features])
    model = LogisticRegression(C=strength, class_weight="balanced", max_iter=500)
    weights = [example.weight for example in examples]
    leeway = _leeway(present, np.array(labels)) ** one_sidedness
    inputs = sparse.hstack([present @ sparse.diags(leeway), present @ meaning])
    model.fit(inputs.tocsr(), labels, weights)
    own, shared = np.split(model.coef_[0], [len(features)])
    votes = zip(features, (own * leeway + meaning @ shared).tolist(), strict=True)
    return {f: v for f, v in votes if abs(v) >= SMALLEST_VOTE}, round(model.intercept_.item(), 3)


def _leeway(present: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    """A word that both sides use alike may hardly vote, or "my" would count as much as "MCP"."""
    with_it, without_it = (1 + present[side].getnnz(axis=0) for side in (labels, ~labels))
    odds = (with_it / with_it.sum()) / (without_it / without_it.sum())
    return np.abs(np.log(odds))


def _presence(bags: list[list[str]], features: list[str]) -> sparse.csr_matrix:
    column = {feature: at for at, feature in enumerate(features)}
    cells = []
    for row, bag in enumerate(bags):
        cells += [(1 / sqrt(len(bag)), row, column[f]) for f in bag if f in column]
    values, rows, columns = zip(*cells, strict=True)
    return sparse.csr_matrix((values, (rows, columns)), shape=(len(bags), len(features)))


def read_meanings() -> dict[str, np.ndarray]:
    stored = read_vectors(data.MODEL)
    vectors = np.array([np.frombuffer(vector, np.uint8) for vector in stored.values()]) - 128.0
    return dict(zip(stored, vectors / np.linalg.norm(vectors, axis=1).mean(), strict=True))
