"""Chooses where each gate fires: as low as the budgets for false fires allow."""

import math
from collections import defaultdict

import numpy as np

from training import data
from training.signals import Row
from training.word_examples import CONTRAST, NOT_THE_CLI

LOWEST_POINT = -1.0
# For each point, the share of each kind of prompt that may fire wrongly.
_CLI_BUDGETS = {"cli point": {"ordinary": 0.015, "logged": 0.0055}}
_LIBRARY_BUDGETS = {
    "library point, named": {"a guide's own": 0.009, "a chore": 0.014},
    "library point, in play": {"a guide's own": 0.001, "logged": 0.0003},
    "library point, words": {"a guide's own": 0.021, "logged": 0.006},
    "package point, named": {
        "a stack's own": 0.0065,
        "a chore": 0.014,
        "logged, in a stack": 0.0013,
    },
    "package point, in play": {"a stack's own": 0.032, "logged, in a stack, after a read": 0.01},
    "package point, words": {"ordinary, in a stack": 0.0015, "logged, in a stack": 0.0006},
}
BUDGETS = {"cli": _CLI_BUDGETS, "library": _LIBRARY_BUDGETS}


def kind_of_silence(row: Row) -> str:
    """Empty for a prompt that wants docs, or that was written to be harder than people's."""
    case = row.case
    if case.group == data.LOGS:
        return "" if row.is_wanted or case.kind != data.LOGS else _in_its_setting("logged", row)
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
    return _in_its_setting("ordinary", row)


def _in_its_setting(kind: str, row: Row) -> str:
    if row.setting not in data.STACKS:
        return kind
    return f"{kind}, in a stack, after a read" if row.case.read else f"{kind}, in a stack"


def choose_points(model: str, rows: list[Row], logits: np.ndarray) -> dict[str, float]:
    trials = defaultdict(set)
    # For each prompt, the logit of the source that is likeliest to fire.
    highest: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for row, logit in zip(rows, logits.tolist(), strict=True):
        kind = kind_of_silence(row)
        trials[kind].add(row.trial)
        by_trial = highest[row.point_name, kind]
        by_trial[row.trial] = max(by_trial.get(row.trial, logit), logit)
    points = {}
    for name, budgets in BUDGETS[model].items():
        least = [
            _least_point(list(highest[name, kind].values()), int(share * len(trials[kind])))
            for kind, share in budgets.items()
        ]
        points[name] = round(max(LOWEST_POINT, *least), 3)
    return points


def _least_point(logits: list[float], allowed: int) -> float:
    ordered = sorted(logits, reverse=True)
    return ordered[allowed] + 0.001 if allowed < len(ordered) else -math.inf
