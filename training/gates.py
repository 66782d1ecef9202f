"""Fits a gate and its screen."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

HIDDEN_UNITS, NETWORKS, EPOCHS, STIFFNESS = 12, 5, 40, 0.2
# The share of the prompts that a gate would answer which its screen may turn away.
SCREEN_LOSS = 0.002
Layers = list[np.ndarray]


@dataclass(frozen=True)
class Examples:
    inputs: np.ndarray
    wanted: np.ndarray
    weights: np.ndarray

    def part(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.inputs[chosen], self.wanted[chosen], self.weights[chosen])


def held_out_logits(examples: Examples, parts: np.ndarray) -> np.ndarray:
    """For each example, the logit of a gate that was fitted without the example's part."""
    logits = np.zeros(len(parts))
    for part in np.unique(parts):
        held = parts == part
        logits[held] = evaluate(fit_gate(examples.part(~held)), examples.inputs[held])
    return logits


def fit_gate(examples: Examples) -> Layers:
    """The mean of a few small networks, which is steadier than one, written as one network."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    mean, spread = _scale(examples.inputs)
    networks = [
        MLPClassifier(
            (HIDDEN_UNITS,), alpha=STIFFNESS, batch_size=512, learning_rate_init=0.01,
            max_iter=EPOCHS, random_state=seed,
        ).fit((examples.inputs - mean) / spread, examples.wanted, examples.weights)
        for seed in range(NETWORKS)
    ]  # fmt: skip
    hidden = [_unscaled(net.coefs_[0].T, net.intercepts_[0], mean, spread) for net in networks]
    bias = sum(net.intercepts_[1] for net in networks)
    output = np.hstack([bias, *(net.coefs_[1][:, 0] for net in networks)]) / NETWORKS
    return [np.vstack(hidden), output[None]]


def fit_screen(inputs: np.ndarray, fires: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """A linear guess, from a prompt's words, at whether the gate fires. It errs towards yes.

    `margins` is, for each example that the gate rightly answers, what the screen must exceed.
    """
    mean, spread = _scale(inputs)
    linear = LogisticRegression(class_weight="balanced", max_iter=300)
    linear.fit((inputs - mean) / spread, fires)
    screen = _unscaled(linear.coef_, linear.intercept_, mean, spread)
    screen[0, 0] -= np.nanquantile(evaluate([screen], inputs) - margins, SCREEN_LOSS)
    return screen


def _scale(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return inputs.mean(0), np.maximum(inputs.std(0), 0.25)


def _unscaled(
    weights: np.ndarray, bias: np.ndarray, mean: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    """Rows of a bias and weights that take the signals as they come."""
    weights = weights / spread
    return np.column_stack([bias - weights @ mean, weights])


def evaluate(layers: Layers, values: np.ndarray) -> np.ndarray:
    for depth, layer in enumerate(layers):
        values = (np.maximum(values, 0) if depth else values) @ layer[:, 1:].T + layer[:, 0]
    return values[:, 0]
