"""The models while they are being fitted. One that does not exist yet has no opinion."""

from gemdocs_hooks.search.models import Models

# How many characters a sure answer is worth. With less, fewer runners-up are sent.
ANSWERS_WORTH = {"cli answer's worth": 70_000, "library answer's worth": 17_000}


class DraftModels(Models):
    def __init__(self) -> None:
        self.constants: dict[str, float] = dict(ANSWERS_WORTH)
        self._read = {}

    def constant(self, name: str) -> float:
        return self.constants.get(name, 0.0)

    def evaluate(self, name: str, features: dict[str, float]) -> float:
        return super().evaluate(name, features) if name in self._read else 0.0

    def evaluate_all(self, name: str, candidates: list[dict[str, float]]) -> list[float]:
        if name in self._read:
            return super().evaluate_all(name, candidates)
        return [0.0] * len(candidates)

    def adopt(self, name: str, inputs: list[str], **layers_or_trees: list) -> None:
        self._read[name] = {"inputs": inputs, **layers_or_trees}

    def as_json(self) -> dict[str, object]:
        return {"constants": self.constants, **self._read}
