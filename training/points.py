"""Chooses where each gate fires: as low as the budgets for false fires allow."""

import math
from collections import defaultdict

import numpy as np

from gemdocs_hooks.core.manifest import CLI_SOURCE
from training import data
from training.signals import Row
from training.words import CONTRAST, NOT_THE_CLI

LOWEST_POINTS = {"named": -1.0, "in play": 0.0, "words": -0.5}
# For each gate and footing, the share of each kind of prompt that may fire wrongly.
BUDGETS = {
    "cli": {
        "named": {"ordinary": 0.0001, "ordinary, of other tools": 0.0002},
        "in play": {"ordinary": 0.0002, "ordinary, of other tools": 0.0005},
        "words": {"ordinary": 0.0108, "ordinary, of other tools": 0.014},
    },
    "library": {
        "named": {
            "a guide's own": 0.012,
            "a stack's own": 0.014,
            "a chore": 0.02,
            "ordinary, in a stack": 0.006,
        },
        "in play": {
            "a stack's own": 0.024,
            "ordinary, in a stack": 0.002,
            "ordinary, in a stack, after a read": 0.015,
        },
        "words": {"a guide's own": 0.017, "ordinary, in a stack": 0.002, "ordinary": 0.004},
    },
}


def kind_of_silence(row: Row) -> str:
    """Empty for a prompt that wants docs, or that was written to be harder than people's."""
    case = row.case
    if case.source or case.group == CONTRAST:
        return ""
    if case.group == data.CHORES:
        return "a chore"
    if case.group == row.setting:
        return "a stack's own" if row.setting in data.STACKS else "a guide's own"
    if case.kind != "silence":
        return ""
    if case.group in NOT_THE_CLI:
        return "ordinary, of other tools"
    if row.setting in (CLI_SOURCE, *data.LIBRARIES):
        return "ordinary"
    return "ordinary, in a stack, after a read" if case.read else "ordinary, in a stack"


def choose_points(model: str, rows: list[Row], logits: np.ndarray) -> dict[str, float]:
    trials = defaultdict(set)
    for row in rows:
        trials[kind_of_silence(row)].add(row.trial)
    points = {}
    for footing, budgets in BUDGETS[model].items():
        least = [
            _least_point(_highest(rows, logits, footing, kind), int(share * len(trials[kind])))
            for kind, share in budgets.items()
        ]
        points[footing] = round(max(LOWEST_POINTS[footing], *least), 3)
    return points


def _highest(rows: list[Row], logits: np.ndarray, footing: str, kind: str) -> list[float]:
    """For each prompt, the logit of the source that is likeliest to fire."""
    highest: dict[int, float] = {}
    for row, logit in zip(rows, logits.tolist(), strict=True):
        if footing == row.footing and kind_of_silence(row) == kind:
            highest[row.trial] = max(highest.get(row.trial, logit), logit)
    return list(highest.values())


def _least_point(logits: list[float], allowed: int) -> float:
    ordered = sorted(logits, reverse=True)
    return ordered[allowed] + 0.001 if allowed < len(ordered) else -math.inf
