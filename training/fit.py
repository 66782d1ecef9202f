"""Fits the word models, the rankers and the gates, and prints cross-validated results.

Two runs give the same bytes: every order is fixed, every draw seeded, and sums use one thread.
"""

import json
from collections import defaultdict

import numpy as np
from threadpoolctl import threadpool_limits

from gemdocs_hooks.core.manifest import CLI_SOURCE
from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.rank import PACKAGE_RANKER, ranker_name
from gemdocs_hooks.search.verdict import network_name
from training import corpus, data, forests, gates, networks, ranker, signals, trials
from training.draft_models import DraftModels
from training.points import choose_points
from training.public_logs import FIT
from training.report import report
from training.row_weights import weight_of
from training.signals import Row
from training.trials import FOLDS, Trial, fold_of, query_of
from training.word_examples import STAND_IN, examples_of
from training.words import Words, fit_words, read_meanings


def main() -> None:
    models = DraftModels()
    cases = data.written_cases() + data.logged(FIT)
    guides = corpus.guides_index()
    stacks = {name: corpus.stack_index(name) for name in data.STACKS}
    for index in (guides, *stacks.values()):
        index.lexicon.models = models
    *words, final_words = fit_all_words(guides, cases)
    every_trial = all_trials(guides, stacks, cases)
    fit_rankers(models, every_trial, words)
    rows = list(signals.rows(every_trial, words))
    fit_gate(models, "cli", [row for row in rows if row.setting == CLI_SOURCE])
    fit_gate(models, "library", [row for row in rows if row.model == "library"])
    save(models, final_words)


def fit_all_words(index: Index, cases: list[data.Case]) -> list[Words]:
    """One fit without each fold, and then one with all."""
    examples = []
    for case in cases + data.phrasings():
        examples += examples_of(case, query_of(index, case.prompt))
    for chore in data.chores() + data.edits():
        examples += examples_of(chore, query_of(index, data.naming(chore, STAND_IN).prompt))
    # No signal is ever measured on a phrasing or an edit, so every fold keeps them.
    folds = [-1 if e.case.group in ("phrasings", data.EDITS) else fold_of(e.case) for e in examples]
    meanings = read_meanings()
    return [
        fit_words([e for e, own in zip(examples, folds, strict=True) if own != fold], meanings)
        for fold in range(FOLDS + 1)
    ]


def all_trials(guides: Index, stacks: dict[str, Index], cases: list[data.Case]) -> list[Trial]:
    found = [*trials.cli_trials(guides, cases), *trials.guide_trials(guides, cases)]
    for name, index in stacks.items():
        found += trials.stack_trials(name, index, cases)
    return found


def ranker_lists(
    every_trial: list[Trial], words: list[Words]
) -> dict[str, list[ranker.Candidates]]:
    labelled = [trial for trial in every_trial if _teaches_ranking(trial)]
    lists = defaultdict(list)
    for _, trial, verdict in signals.verdicts(labelled, words):
        if signals.is_wanted(trial, verdict):
            found = ranker.candidates(trial.case, verdict.hits)
            lists[ranker_name(verdict.source)].append(found)
    # Packages ship guides too, and only the guides' labels show that a changelog is no answer.
    lists[PACKAGE_RANKER] += lists["library ranker"]
    return lists


def _teaches_ranking(trial: Trial) -> bool:
    case = trial.case
    is_small = case.group in data.SMALL or case.kind == "a few pages"
    return bool(case.evidence) and trial.setting in (case.source, case.group) and not is_small


def fit_rankers(models: DraftModels, every_trial: list[Trial], words: list[Words]) -> None:
    for name, lists in ranker_lists(every_trial, words).items():
        names, weights = ranker.fit_ranker(lists)
        models.adopt(name, names, layers=[[[0.0, *weights]]])


def fit_gate(models: DraftModels, model: str, rows: list[Row]) -> None:
    names, word_names = list(rows[0].signals), rows[0].word_signals
    examples = networks.Examples(
        inputs=np.array([[row.signals[name] for name in names] for row in rows], float),
        wanted=np.array([row.is_wanted or row.is_answered for row in rows]),
        weights=np.array(list(map(weight_of, rows))),
    )
    network_names = np.array([network_name(model, row.footing) for row in rows])
    lesson = gates.Lesson(model, names, examples, network_names)
    logits = lesson.held_out_logits(np.array([row.fold for row in rows]))
    logits -= np.array([row.doubt for row in rows])
    points = choose_points(model, rows, logits)
    margins = logits - np.array([points[row.point_name] for row in rows])

    of_words = examples.inputs[:, [names.index(name) for name in word_names]]
    screen = networks.fit_screen(of_words, margins > 0, (margins > 0) & examples.wanted)
    margins[networks.evaluate(screen, of_words) < 0] = -np.inf
    report(f"The {model} gate, each fifth of the data left out in turn", rows, margins.tolist())

    gate = lesson.fit(np.ones(len(rows), bool))
    models.adopt(f"{model} forest", names, trees=forests.trees_of(gate.forest))
    for name, layers in gate.networks.items():
        models.adopt(name, names, layers=_rounded(layers))
    models.adopt(f"{model} screen", word_names, layers=_rounded(screen))
    models.constants |= points


def _rounded(layers: networks.Layers) -> list[list[list[float]]]:
    return [layer.round(3).tolist() for layer in layers]


def save(models: DraftModels, words: Words) -> None:
    words.save()
    models.constants.update(words.biases)
    text = json.dumps(models.as_json(), separators=(",", ":"))
    (data.MODEL / "models.json").write_text(text.replace("],", "],\n") + "\n")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
