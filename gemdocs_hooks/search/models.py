"""Applies the fitted weights. Each is bound to its feature by name, and a mismatch is refused."""

from gemdocs_hooks.core import fastjson, keys
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any


class Models:
    """A model has the names of its `inputs`. A network also has `layers` of rows, each a bias and
    then the weights. The others are forests, whose trees are stored apart."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._read: dict[str, Any] = {}

    def constant(self, name: str) -> float:
        value: float = self._model("constants")[name]
        return value

    def evaluate(self, name: str, features: dict[str, float]) -> float:
        model = self._model(name)
        _check_names(name, model["inputs"], features)
        values = [features[feature] for feature in model["inputs"]]
        if "layers" not in model:
            from gemdocs_hooks.search.forest import evaluate_forest

            return evaluate_forest(self._table.get(keys.TREES + name), values)
        for depth, rows in enumerate(model["layers"]):
            if depth:
                values = [max(value, 0.0) for value in values]
            inputs = [1.0, *values]
            values = [sum(map(float.__mul__, row, inputs)) for row in rows]
        return values[0]

    def evaluate_all(self, name: str, candidates: list[dict[str, float]]) -> list[float]:
        """For a linear model, and candidates that one piece of code described."""
        if not candidates:
            return []
        model = self._model(name)
        _check_names(name, model["inputs"], candidates[0])
        by_name = dict(zip(model["inputs"], model["layers"][0][0][1:], strict=True))
        weights = [by_name[feature] for feature in candidates[0]]
        return [sum(map(float.__mul__, weights, features.values())) for features in candidates]

    def _model(self, name: str) -> "Any":
        if name not in self._read:
            self._read[name] = fastjson.loads(self._table.get(keys.MODEL + name).decode())
        return self._read[name]


def _check_names(model: str, fitted: list[str], given: "Collection[str]") -> None:
    if strange := set(fitted).symmetric_difference(given):
        raise GemdocsError(
            f"The weights of the {model} do not fit its features: {', '.join(sorted(strange))}.",
            "Sync again or, after a change of the features, run `make weights`.",
        )
