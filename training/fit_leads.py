"""Fits the weights that put a failed run's leads in order: `python -m training.fit_leads`.

Each case is a real run with a model-labelled fix. The fit raises the leads that hold it.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from gemdocs_hooks.hook.situation import Situation
from gemdocs_hooks.hook.triggers.failure import diagnoses
from gemdocs_hooks.hook.wire import Event
from gemdocs_hooks.search.explanations import ways, weights
from gemdocs_hooks.search.explanations.digest import digest
from gemdocs_hooks.search.explanations.explanation import Diagnosis
from gemdocs_hooks.search.explanations.leads import Lead
from gemdocs_hooks.search.index import Index
from tests.support.user import write_files
from training import corpus, data

TROUBLES = 3
ROOM_FOR_A_LINE = 700
WORTH_OF_UNQUOTED_FIX = 0.2
WEIGHT_IF_ALREADY_TOLD = 0.4
SHARED_PENALTY = 1.0
OWN_PENALTY = 3.0
SOFTNESS = 0.5
"""Below 1, a second lead that holds the fix is raised too."""
OPENING = '''"""What each sign adds to a lead's score. `training/fit_leads.py` writes this file.

The three weights are for an error that a library raised, a missing keyword and a missing name.
"""

'''


@dataclass
class Example:
    trouble: int
    weight: float
    signs: list[dict[str, float]]
    worth: list[float]
    """Of each lead: 1 if its line holds the fix."""


def main() -> None:
    ways.MOST_FILLED = 1000  # a lead's label must not depend on its rank so far
    examples = []
    for file in sorted(data.HERE.glob("stacks/**/cases.dev.jsonl")):
        with corpus.stack_index(str(file.parent.relative_to(data.HERE / "stacks"))) as index:
            examples += examples_in(index, data.read_rows(file))
    rows = [f'    "{sign}": {values},\n' for sign, values in fitted(examples).items()]
    Path(weights.__file__).write_text(f"{OPENING}WEIGHTS = {{\n{''.join(rows)}}}\n")
    print(f"Fitted {len(rows)} signs to {len(examples)} runs.")


def examples_in(index: Index, cases: list[dict]) -> Iterator[Example]:
    for case in cases:
        if case["kind"] != "failure" or "run" not in case["steps"][-1]:
            continue
        for found in _diagnoses(index, case):
            worth = [_worth(lead, found, case["fix"]) for lead in found.leads]
            is_told = _holds(" ".join(found.remarks.values()), case["fix"])
            if any(worth):
                weight = WEIGHT_IF_ALREADY_TOLD if is_told else 1.0
                yield Example(found.trouble, weight, [lead.signs for lead in found.leads], worth)


def _diagnoses(index: Index, case: dict) -> list[Diagnosis]:
    step = case["steps"][-1]
    status = f"\nExit Code: {step['exit']}" if step["exit"] else ""
    output = step["output"].replace("{project}", index.cwd)
    event = {
        "hook_event_name": "AfterTool",
        "cwd": index.cwd,
        "tool_name": "run_shell_command",
        "tool_input": {"command": step["run"]},
        "tool_response": {"llmContent": f"Output: {output}{status}"},
    }
    files = case.get("files", {})
    write_files(Path(index.cwd), files)
    try:
        return diagnoses(Situation(Event(event), index))
    finally:
        for name in files:
            os.remove(os.path.join(index.cwd, name))


def _worth(lead: Lead, found: Diagnosis, fixes: list[str]) -> float:
    if not _holds(f"{lead.name} {lead.declaration} {lead.opening} {lead.details}", fixes):
        return 0.0
    line = " ".join(digest([lead], found.fit, ROOM_FOR_A_LINE, ""))
    return 1.0 if _holds(line, fixes) else WORTH_OF_UNQUOTED_FIX


def _holds(text: str, fixes: list[str]) -> bool:
    return any(data.holds_fix(text, fix) for fix in fixes)


def fitted(examples: list[Example]) -> dict[str, tuple[float, ...]]:
    """A sign has one weight for all troubles, and for each a correction that is kept small."""
    names = sorted({name for example in examples for signs in example.signs for name in signs})
    inputs = _inputs(examples, names)
    worth = np.concatenate([example.worth for example in examples])
    sizes = [len(example.worth) for example in examples]
    starts = np.cumsum([0, *sizes[:-1]])
    importance = np.array([example.weight for example in examples])
    penalty = np.repeat([SHARED_PENALTY] + [OWN_PENALTY] * TROUBLES, len(names))

    def loss_and_slope(values: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ values
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        right = worth * odds**SOFTNESS
        all_odds = np.add.reduceat(odds, starts)
        all_right = np.add.reduceat(right, starts)
        loss = importance @ (np.log(all_odds) - np.log(all_right) / SOFTNESS)
        excess = odds / np.repeat(all_odds, sizes) - right / np.repeat(all_right, sizes)
        slope = inputs.T @ (np.repeat(importance, sizes) * excess)
        return loss + penalty @ values**2 / 2, slope + penalty * values

    best = minimize(loss_and_slope, np.zeros(len(penalty)), jac=True, method="L-BFGS-B").x
    shared, *corrections = best.reshape(1 + TROUBLES, len(names))
    table = np.round(shared + np.array(corrections), 1).T + 0.0  # which turns -0.0 into 0.0
    return {name: tuple(row) for name, row in zip(names, table.tolist(), strict=True) if any(row)}


def _inputs(examples: list[Example], names: list[str]) -> csr_matrix:
    """A row for each lead, with its signs among the shared columns and its trouble's own."""
    column_of = {name: column for column, name in enumerate(names)}
    values = []
    columns = []
    row_ends = [0]
    for example in examples:
        own_start = len(names) * (1 + example.trouble)
        for signs in example.signs:
            for name, value in signs.items():
                values += [float(value)] * 2
                columns += [column_of[name], own_start + column_of[name]]
            row_ends.append(len(values))
    shape = (len(row_ends) - 1, len(names) * (1 + TROUBLES))
    return csr_matrix((values, columns, row_ends), shape=shape)


if __name__ == "__main__":
    main()
