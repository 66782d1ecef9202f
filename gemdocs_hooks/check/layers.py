"""Says which settings file overrides which."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gemdocs_hooks.check.config_file import Where
from gemdocs_hooks.check.rules import HostRules, Schema
from gemdocs_hooks.check.wording import dotted
from gemdocs_hooks.core import fastjson
from gemdocs_hooks.core.host_settings import is_loaded, layer_files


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


def find_overrides(cwd: str, rules: HostRules) -> list[Override]:
    """Each loser names the layer in force. Only the schema tells which keys are merged."""
    if "settings" not in rules.schemas:
        return []
    layers = []
    for name, path in layer_files(cwd).items():
        if is_loaded(name, path):
            layers.append((Layer(name, path), fastjson.read_object(path)))
    overrides = []
    for index, (loser, weak) in enumerate(layers):
        for where, winner in _winners(weak, layers[index + 1 :], rules.schemas["settings"]).items():
            overrides.append(Override(dotted(where), winner, loser))
    return overrides


def _winners(
    weak: dict[str, Any], stronger: list[tuple[Layer, dict[str, Any]]], schema: Schema
) -> dict[Where, Layer]:
    """For each key whose value in force differs from the weak layer's, the layer that gave it."""
    winners = {}
    for layer, strong in stronger:
        for where, differs in _replaced(weak, strong, schema, ()):
            if differs:
                winners[where] = layer
            else:
                winners.pop(where, None)
    return winners


def _replaced(
    weak: object, strong: object, schema: Schema, where: Where
) -> Iterator[tuple[Where, bool]]:
    """Each key whose value the stronger layer replaces, and whether the two values differ."""
    if isinstance(weak, dict) and isinstance(strong, dict):
        yield from _replaced_within(weak, strong, schema, where)
    elif not (isinstance(weak, list) and schema.get("merge") in ("concat", "union")):
        yield where, weak != strong


def _replaced_within(
    weak: dict[str, Any], strong: dict[str, Any], schema: Schema, where: Where
) -> Iterator[tuple[Where, bool]]:
    known = schema.get("properties", {})
    for key in weak:
        if key not in strong:
            continue
        if schema.get("merge") == "shallow_merge":
            yield (*where, key), weak[key] != strong[key]
        elif key in known or schema.get("additionalProperties") is not False:
            yield from _replaced(weak[key], strong[key], known.get(key, {}), (*where, key))
