"""Fits the gates and their screens, and moves each to its point of firing."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from training.signals import Row

HIDDEN_UNITS, NETWORKS, EPOCHS, STIFFNESS = 12, 3, 40, 0.1
# The share of the prompts that a gate would answer which its screen may turn away.
SCREEN_LOSS = 0.003
Layers = list[np.ndarray]


@dataclass(frozen=True)
class Gate:
    layers: list[list[list[float]]]
    screen: list[list[float]]
    fires: np.ndarray
    """For each row, the verdict of a gate that was fitted without the row's part."""


def fit_gate(
    rows: list[Row],
    part_of: Callable[[Row], object],
    weight_of: Callable[[Row], float],
    is_budgeted: Callable[[Row], bool],
    rate: float,
) -> Gate:
    """The gate fires on `rate` of the budgeted rows, which are some of those that want silence."""
    of_words = np.array([list(row.of_words.values()) for row in rows], float)
    inputs = np.hstack([of_words, [list(row.of_search.values()) for row in rows]])
    wanted, parts = np.array([row.is_wanted for row in rows]), np.array([*map(part_of, rows)])
    weights, logits = np.array([*map(weight_of, rows)]), np.zeros(len(rows))
    for part in np.unique(parts):
        held = parts == part
        layers = _fit_networks(inputs[~held], wanted[~held], weights[~held])
        logits[held] = _evaluate(layers, inputs[held])
    point = np.quantile(logits[~wanted & np.array([*map(is_budgeted, rows)])], 1 - rate)
    layers = _fit_networks(inputs, wanted, weights)
    layers[-1][0, 0] -= point

    fires, (mean, spread) = logits > point, _scale(of_words)
    linear = LogisticRegression(class_weight="balanced", max_iter=300)
    linear.fit((of_words - mean) / spread, fires)
    screen = _unscaled(linear.coef_, linear.intercept_, mean, spread)
    screen[0, 0] -= np.quantile(_evaluate([screen], of_words)[fires & wanted], SCREEN_LOSS)
    fires &= _evaluate([screen], of_words) >= 0
    return Gate([layer.round(3).tolist() for layer in layers], screen.round(3).tolist(), fires)


def _fit_networks(inputs: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> Layers:
    """The mean of a few small networks, which is steadier than one, written as one network."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    mean, spread = _scale(inputs)
    networks = [
        MLPClassifier(
            (HIDDEN_UNITS,), alpha=STIFFNESS, batch_size=512, learning_rate_init=0.01,
            max_iter=EPOCHS, random_state=seed,
        ).fit((inputs - mean) / spread, wanted, weights)
        for seed in range(NETWORKS)
    ]  # fmt: skip
    hidden = [_unscaled(net.coefs_[0].T, net.intercepts_[0], mean, spread) for net in networks]
    bias = sum(net.intercepts_[1] for net in networks)
    output = np.hstack([bias, *(net.coefs_[1][:, 0] for net in networks)]) / NETWORKS
    return [np.vstack(hidden), output[None]]


def _scale(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return inputs.mean(0), np.maximum(inputs.std(0), 0.25)


def _unscaled(
    weights: np.ndarray, bias: np.ndarray, mean: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    """Rows of a bias and weights that take the signals as they come."""
    weights = weights / spread
    return np.column_stack([bias - weights @ mean, weights])


def _evaluate(layers: Layers, values: np.ndarray) -> np.ndarray:
    for depth, layer in enumerate(layers):
        values = (np.maximum(values, 0) if depth else values) @ layer[:, 1:].T + layer[:, 0]
    return values[:, 0]
