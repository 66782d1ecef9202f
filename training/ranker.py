"""Fits the weights that order a query's candidate passages."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from gemdocs_hooks.search.rank import Hit
from training.data import Case

STIFFNESS = 0.15


@dataclass(frozen=True)
class Candidates:
    case: Case
    features: list[dict[str, float]]
    answers: list[bool]


def candidates(case: Case, hits: list[Hit]) -> Candidates:
    """Each candidate's features, and whether it holds the answer."""
    answers = []
    for hit in hits:
        passage = hit.source.passage(hit.id)
        symbol = passage["trail"][-1] if hit.card.is_symbol else ""
        answers.append(case.is_answered_by(f"{symbol}\n{passage['lead']}\n{passage['text']}"))
    return Candidates(case, [hit.features for hit in hits], answers)


def fit_ranker(lists: list[Candidates]) -> tuple[list[str], list[float]]:
    """Maximises the chance, by a softmax over each list, of picking a passage that answers."""
    lists = [found for found in lists if any(found.answers)]
    names = list(lists[0].features[0])
    rows = np.array([[row[name] for name in names] for found in lists for row in found.features])
    answers = np.array([answer for found in lists for answer in found.answers])
    owner = np.repeat(np.arange(len(lists)), [len(found.answers) for found in lists])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = rows @ weights
        odds = np.exp(logits - logits.max())
        of_all, of_answers = np.bincount(owner, odds), np.bincount(owner, odds * answers)
        total = np.log(of_all / of_answers).sum() + STIFFNESS * weights @ weights
        shares = odds / of_all[owner] - odds * answers / of_answers[owner]
        return total, shares @ rows + 2 * STIFFNESS * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-8)
    return names, [round(float(weight), 3) for weight in fitted.x]
