"""How much a gate's mistake on each row counts."""

from training import data
from training.composing import AMONG_WORK, NAMED_IN_PASSING
from training.signals import Row
from training.word_examples import CONTRAST

LOGS_WEIGHTS = {"cli": 10.0, "library": 3.0}
"""People's own prompts are few beside the written ones, and mislead a gate more."""
MISSES_OF_THE_CLI = {
    "sentences.fit": 7.5,
    "gemini-cli.dev": 7.5,
    "terse.fit": 4.2,
    "own-words.dev": 4.2,
    "asks/pasted": 2.0,
    "asks/sentences": 1.3,
    "asks/terse": 1.4,
}
"""By group. To miss a labelled, whole question is worst."""
AMONG_WORK_WEIGHT = 0.2
"""With more, people's long prompts fire on one sentence that matches by chance."""


def weight_of(row: Row) -> float:
    if row.case.group == AMONG_WORK:
        return AMONG_WORK_WEIGHT
    if not (row.is_wanted or row.is_answered):
        return _of_a_false_fire(row)
    if row.model == "library":
        return _of_a_missed_library(row)
    return MISSES_OF_THE_CLI.get(row.case.group, 3.0 if _is_labelled_for(row) else 1.0)


def _of_a_missed_library(row: Row) -> float:
    """Docs that miss the answer are little use, but where the library is meant they do no harm."""
    if row.is_answered or row.footing != "words":
        return 4.5
    return 1.5 if row.case.evidence else 3.0


def _of_a_false_fire(row: Row) -> float:
    group = row.case.group
    if group == data.LOGS:
        return LOGS_WEIGHTS[row.model]
    if group in (data.CHORES, NAMED_IN_PASSING):
        return 3.0
    if not _is_labelled_for(row):
        return 0.6 if group == CONTRAST else 1.0
    return 1.0 if row.case.source else 7.0  # another library of the stack is a smaller mistake


def _is_labelled_for(row: Row) -> bool:
    """Labelled cases are few, and are most like what the gate will meet."""
    return row.case.group == row.setting or (row.model == "cli" and "." in row.case.group)
