"""Runs every trial through the real retrieval, with words fitted on the other prompts."""

from collections.abc import Iterator
from dataclasses import dataclass

from gemdocs_hooks.search import extracts
from gemdocs_hooks.search.mentions import extracts_and_mentions
from gemdocs_hooks.search.retrieval import retrieve
from gemdocs_hooks.search.verdict import Verdict
from training.data import Case
from training.trials import FOLDS, Trial
from training.word_examples import NOT_OF_LIBRARIES
from training.words import Words


@dataclass(frozen=True)
class Row:
    """One prompt put to one source."""

    trial: int
    fold: int
    case: Case
    setting: str
    source: str
    model: str
    footing: str
    point_name: str
    doubt: float
    signals: dict[str, float]
    word_signals: list[str]
    """The names of those that are known before any search."""
    is_wanted: bool
    is_answered: bool
    size: int


def verdicts(trials: list[Trial], words: list[Words]) -> Iterator[tuple[int, Trial, Verdict]]:
    for fold in range(FOLDS):
        for lexicon in {id(trial.index): trial.index.lexicon for trial in trials}.values():
            words[fold].install(lexicon)
        for number, trial in enumerate(trials):
            if trial.fold == fold:
                found = retrieve(trial.index, trial.need, is_thorough=True)
                yield from ((number, trial, verdict) for verdict in found.verdicts if verdict.hits)


def is_wanted(trial: Trial, verdict: Verdict) -> bool:
    wanted = trial.case.source
    return wanted == verdict.source.name or (wanted == trial.setting and bool(trial.need.sources))


def _is_unlabelled(trial: Trial, verdict: Verdict) -> bool:
    is_library = verdict.source.record["model"] == "library"
    return is_library and verdict.is_named and trial.case.group in NOT_OF_LIBRARIES


def rows(trials: list[Trial], words: list[Words]) -> Iterator[Row]:
    for number, trial, verdict in verdicts(trials, words):
        if _is_unlabelled(trial, verdict):
            continue
        text = ""
        if trial.case.evidence and (is_wanted(trial, verdict) or not trial.need.sources):
            text = extracts.render(extracts_and_mentions(trial.index, verdict.hits, 4000, 1.0))
        yield Row(
            trial=number,
            fold=trial.fold,
            case=trial.case,
            setting=trial.setting,
            source=verdict.source.name,
            model=verdict.source.record["model"],
            footing=verdict.footing,
            point_name=verdict.point_name,
            doubt=verdict.doubt,
            signals=verdict.signals,
            word_signals=verdict.word_signals,
            is_wanted=is_wanted(trial, verdict),
            is_answered=bool(text) and trial.case.is_answered_by(text),
            size=len(text),
        )
