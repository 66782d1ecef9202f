"""Fits the small networks: one half of a gate, and the screen before it."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

HIDDEN_UNITS, NETWORKS, EPOCHS, STIFFNESS = 12, 2, 40, 0.2
SCREEN_UNITS, SCREEN_STIFFNESS, WEIGHT_OF_A_FIRE = 6, 0.05, 8.0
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


def fit_network(examples: Examples) -> Layers:
    return _fit_networks(examples, NETWORKS, HIDDEN_UNITS, STIFFNESS)


def fit_screen(inputs: np.ndarray, fires: np.ndarray, must_pass: np.ndarray) -> Layers:
    """A guess, from a prompt's words, at whether the gate fires. It errs towards yes."""
    examples = Examples(inputs, fires, np.where(fires, WEIGHT_OF_A_FIRE, 1.0))
    layers = _fit_networks(examples, 1, SCREEN_UNITS, SCREEN_STIFFNESS)
    layers[-1][0, 0] -= np.quantile(evaluate(layers, inputs[must_pass]), SCREEN_LOSS)
    return layers


def _fit_networks(examples: Examples, count: int, units: int, stiffness: float) -> Layers:
    """The mean of a few small networks, which is steadier than one, written as one network."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    mean, spread = _scale(examples.inputs)
    networks = [
        MLPClassifier(
            (units,), alpha=stiffness, batch_size=512, learning_rate_init=0.01,
            max_iter=EPOCHS, random_state=seed,
        ).fit((examples.inputs - mean) / spread, examples.wanted, examples.weights)
        for seed in range(count)
    ]  # fmt: skip
    hidden = [_unscaled(net.coefs_[0].T, net.intercepts_[0], mean, spread) for net in networks]
    bias = sum(net.intercepts_[1] for net in networks)
    output = np.hstack([bias, *(net.coefs_[1][:, 0] for net in networks)]) / count
    return [np.vstack(hidden), output[None]]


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
