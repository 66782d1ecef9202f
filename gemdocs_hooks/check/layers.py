"""Says which settings file overrides which."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gemdocs_hooks.check.document import Where
from gemdocs_hooks.check.rules import Schema
from gemdocs_hooks.check.wording import dotted


@dataclass(frozen=True)
class Layer:
    name: str
    path: str


@dataclass(frozen=True)
class Override:
    """A key to which two layers give different values. The values stay out: they may be secret."""

    key: str
    winner: Layer
    loser: Layer


def find_overrides(layers: list[tuple[Layer, dict[str, Any]]], schema: Schema) -> list[Override]:
    """`layers` runs from the weakest to the strongest. Each loser names the layer in force."""
    overrides = []
    for index, (loser, weak) in enumerate(layers):
        winners = {
            where: winner if differs else None
            for winner, strong in layers[index + 1 :]
            for where, differs in _replaced(weak, strong, schema, ())
        }
        overrides += [Override(dotted(at), layer, loser) for at, layer in winners.items() if layer]
    return overrides


def _replaced(
    weak: object, strong: object, schema: Schema, where: Where
) -> Iterator[tuple[Where, bool]]:
    """Each key whose value the stronger layer replaces, and whether the two values differ."""
    merge = schema.get("merge")
    if isinstance(weak, dict) and isinstance(strong, dict):
        for key in (key for key in weak if key in strong):
            known = schema.get("properties", {})
            if merge == "shallow_merge":
                yield (*where, key), weak[key] != strong[key]
            elif key in known or schema.get("additionalProperties") is not False:
                yield from _replaced(weak[key], strong[key], known.get(key, {}), (*where, key))
    elif not (isinstance(weak, list) and merge in ("concat", "union")):
        yield where, weak != strong
