"""Fits the weights that order a query's candidate passages."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from gemdocs_hooks.core.segments import Segments
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import FEATURES, rank
from training.data import Case

STIFFNESS = 0.15
Candidates = tuple[np.ndarray, np.ndarray]


def candidates(case: Case, query: Query, source: Segments) -> Candidates:
    """Each candidate's features, and whether it holds the answer."""
    hits = rank(query, source)
    texts = [" ".join(source.passage(hit.passage)[2:]) for hit in hits]
    return np.array([hit.features for hit in hits]), np.array([*map(case.is_answered_by, texts)])


def fit_ranker(lists: list[Candidates]) -> list[float]:
    """Maximises the chance, by a softmax over each list, of picking a passage that answers."""
    lists = [(features, answers) for features, answers in lists if answers.any()]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = STIFFNESS * weights @ weights, 2 * STIFFNESS * weights
        for features, answers in lists:
            for sign, rows in (1, features), (-1, features[answers]):
                logits = rows @ weights
                total += sign * (mass := logsumexp(logits))
                slope += sign * np.exp(logits - mass) @ rows
        return total, slope

    fitted = minimize(loss, np.zeros(len(FEATURES)), jac=True, method="L-BFGS-B", tol=1e-6)
    return [round(float(weight), 3) for weight in fitted.x]
