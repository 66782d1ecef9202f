"""Fits the forest of boosted trees that is one half of a gate."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier as Forest

from training.networks import Examples

SHAPE = {"max_iter": 260, "max_leaf_nodes": 16, "min_samples_leaf": 60, "max_features": 0.2}
STEP, STIFFNESS = 0.08, 20.0
# More of any of these must never make a gate less sure. It keeps a gate sane on unusual prompts.
IN_FAVOUR = {
    "cli": {"topical", "most_topical", "ask_topical", "impersonal", "strongest_vote", "third_vote"},
    "library": {"asking", "all_asking", "needing", "is_attached", "is_in_play", "own_path"},
}
ALWAYS_IN_FAVOUR = {"named", "chance", "strength", "score", "meaning", "covered", "pairs", "quoted"}


def fit_forest(model: str, names: list[str], examples: Examples) -> Forest:
    rising = [int(name in IN_FAVOUR[model] | ALWAYS_IN_FAVOUR) for name in names]
    forest = Forest(
        learning_rate=STEP, l2_regularization=STIFFNESS, monotonic_cst=rising,
        early_stopping=False, random_state=0, **SHAPE,
    )  # fmt: skip
    return forest.fit(examples.inputs, examples.wanted, examples.weights)


def trees_of(forest: Forest) -> list:
    """As `search/forest.py` reads them. These attributes are private: hence the pin."""
    trees = [_tree(predictor.nodes, 0) for [predictor] in forest._predictors]
    return [round(forest._baseline_prediction.item(), 4), *trees]


def _tree(nodes: np.ndarray, at: int) -> float | list:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    test = [int(node["feature_idx"]), _threshold(node["num_threshold"])]
    return [*test, _tree(nodes, node["left"]), _tree(nodes, node["right"])]


def _threshold(exact: float) -> float:
    """It may be a value that many prompts share, and those must stay at or below it."""
    return round(float(exact) + 1e-5, 5)
