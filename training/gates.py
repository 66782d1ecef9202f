"""Fits a gate: the mean of a forest and a network.

The trees are better with odd prompts, such as people's own, and the network where many weak
signs add up.
"""

from dataclasses import dataclass

import numpy as np

from training import forests, networks
from training.networks import Examples

OTHER_ROWS_STEP = 8
"""A network also learns from every eighth row of the others, for what its own show too seldom."""


@dataclass(frozen=True)
class Gate:
    forest: forests.Forest
    networks: dict[str, networks.Layers]


@dataclass(frozen=True)
class Lesson:
    """All that one gate learns from."""

    model: str
    names: list[str]
    examples: Examples
    network_names: np.ndarray
    """For each example, the network that judges it."""

    def fit(self, chosen: np.ndarray) -> Gate:
        shared = np.arange(len(chosen)) % OTHER_ROWS_STEP == 0
        by_name = {}
        for name in sorted(set(self.network_names.tolist())):
            seen = chosen & (shared | (self.network_names == name))
            by_name[name] = networks.fit_network(self.examples.part(seen))
        return Gate(forests.fit_forest(self.model, self.names, self.examples.part(chosen)), by_name)

    def held_out_logits(self, folds: np.ndarray) -> np.ndarray:
        """For each example, the logit of a gate that was fitted without the example's fold."""
        logits = np.zeros(len(folds))
        for fold in np.unique(folds):
            held = folds == fold
            logits[held] = self.logits(self.fit(~held), held)
        return logits

    def logits(self, gate: Gate, chosen: np.ndarray) -> np.ndarray:
        inputs = self.examples.inputs[chosen]
        total = gate.forest.decision_function(inputs)
        for name, layers in gate.networks.items():
            its_own = self.network_names[chosen] == name
            total[its_own] += networks.evaluate(layers, inputs[its_own])
        return total / 2
