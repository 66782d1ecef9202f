"""Linear models over a prompt's terms and pairs, and how rare each term is in ordinary talk."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from math import log, sqrt

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from gemdocs_hooks.build.indexing.lexicon import read_vectors
from gemdocs_hooks.build.indexing.naming import spoken_names
from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.lexicon import RAREST, Lexicon, Word
from gemdocs_hooks.search.query import Query, gate_features, unnamed
from training import data
from training.logged_words import read_counts

# How closely each model follows its examples, how much it leans on what words mean, and how much
# it favours the words that only one side uses.
TOPICAL, ASKING, NEEDING = (7.0, 0.6, 0.65), (4.0, 0.8, 0.65), (12.0, 0.3, 0.0)
SMALLEST_VOTE = 0.15
SMOOTHING = 2
# Each of these was written to mirror a phrasing, so they are harder than people's prompts.
CONTRAST, CONTRAST_WEIGHT = "silence/contrast", 0.6
CASE_WEIGHT, SENTENCE_WEIGHT, TELLING_WEIGHT = 2.0, 0.4, 3.0
NEEDING_WEIGHTS = {"task": 2.0, "coding": 2.0, "ask": 0.2}
STAND_IN = "zqxlib"
"""A library's name that no prompt has, and no typo is repaired to."""
# These files say only that a prompt is not about Gemini CLI. Many ask about some other tool.
NOT_THE_CLI = (
    CONTRAST, "silence/coding", "silence/general", "silence/languages", "silence/lookalike",
)  # fmt: skip
# In these, a prompt that names a library often does ask about it.
NOT_OF_LIBRARIES = (*NOT_THE_CLI, "silence/everyday", "silence/pasted")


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
    needing: dict[str, float]
    logged: dict[str, float]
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
                found.topical, found.asking, found.needing, found.logged = votes
            return known[term]

        lexicon.word = word

    def save(self) -> None:
        with (data.MODEL / "words.tsv").open("w", encoding="utf-8") as file:
            for term in sorted(set(self.rarity).union(*self._votes)):
                print(term, *(f"{round(n, 2):g}" for n in self._numbers(term)), sep="\t", file=file)

    @property
    def _votes(self) -> list[dict[str, float]]:
        return [self.topical, self.asking, self.needing, self.logged]

    def _numbers(self, term: str) -> list[float]:
        votes = [votes.get(term, 0.0) for votes in self._votes]
        return [*votes, self.rarity.get(term, 1.0)]


def examples_of(case: data.Case, query: Query) -> list[Example]:
    """The gate also votes on single sentences, and none in a silent prompt is about the CLI."""
    if not query.all_terms:
        return []
    examples = [Example(case, query.all_terms, _weight(case))]
    if len(query.sentences) > 1 and case.source != CLI_SOURCE:
        examples += [Example(case, terms, SENTENCE_WEIGHT, False) for terms, _ in query.sentences]
    return examples


def _weight(case: data.Case) -> float:
    if case.group == CONTRAST:
        return CONTRAST_WEIGHT
    return CASE_WEIGHT if "." in case.group else 1.0


def fit_words(every_example: list[Example], meanings: dict[str, np.ndarray]) -> Words:
    examples = [example for example in every_example if example.case.group != data.EDITS]
    is_cli = [example.case.source == CLI_SOURCE for example in examples]
    topical, topical_bias = _fit(examples, is_cli, *TOPICAL, meanings)
    others = [example for example in examples if example.is_whole and _shows_asking(example.case)]
    others = list(map(_for_asking, others))
    wants_docs = [bool(example.case.source) for example in others]
    asking, asking_bias = _fit(others, wants_docs, *ASKING, meanings)
    changes = [_for_needing(example) for example in every_example if _is_about_code(example)]
    needs_docs = [bool(example.case.source) for example in changes]
    needing, needing_bias = _fit(changes, needs_docs, *NEEDING, meanings)
    biases = {
        "topical": topical_bias,
        "asking": asking_bias,
        "needing": needing_bias,
        "logged": 0.0,
    }
    return Words(topical, asking, needing, _logged_votes(examples), _rarities(examples), biases)


def _is_about_code(example: Example) -> bool:
    return example.is_whole and example.case.group in (*data.STACKS, data.CHORES, data.EDITS)


def _for_needing(example: Example) -> Example:
    return replace(_for_asking(example), weight=NEEDING_WEIGHTS.get(example.case.kind, 1.0))


def _shows_asking(case: data.Case) -> bool:
    """Whether its label says if some library's docs are wanted."""
    is_silent_on_that = case.source == CLI_SOURCE or case.group in NOT_OF_LIBRARIES
    return not is_silent_on_that and case.kind != "lookalike"


def _for_asking(example: Example) -> Example:
    case = example.case
    is_telling = case.group in data.STACKS or case.group == data.CHORES
    weight = TELLING_WEIGHT if is_telling else example.weight
    return replace(example, terms=unnamed(example.terms, _name_terms(example)), weight=weight)


def _name_terms(example: Example) -> set[str]:
    """Those of the library that it is put to, if it names that."""
    case = example.case
    library = case.group if case.group in data.LIBRARIES else case.source
    names = _spoken_names(STAND_IN if case.group == data.EDITS else library or STAND_IN)
    if not any(set(name) <= set(example.terms) for name in names):
        return set()
    return {term for name in names for term in name}


@cache
def _spoken_names(library: str) -> list[list[str]]:
    return [] if library == data.ANY_LIBRARY else spoken_names([library])


def _logged_votes(examples: list[Example]) -> dict[str, float]:
    """The gates know only the prompts that we wrote. These votes say how unlike them one is."""
    unrelated = [e for e in examples if e.is_whole and e.case.source != CLI_SOURCE]
    written = Counter(feature for e in unrelated for feature in gate_features(e.terms))
    logged, logged_total = read_counts()
    scale = logged_total / written.total()
    votes = {
        feature: log((count + SMOOTHING) / (scale * written[feature] + SMOOTHING))
        for feature, count in logged.items()
    }
    return {feature: vote for feature, vote in votes.items() if abs(vote) >= SMALLEST_VOTE}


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
    features = sorted(_repeated_features(examples) | meanings.keys())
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


def _repeated_features(examples: list[Example]) -> set[str]:
    counts = Counter(f for e in examples if e.is_whole for f in gate_features(e.terms))
    return {feature for feature, count in counts.items() if count > 1}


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
