"""Fits the word models, the rankers and the gates, and prints cross-validated results."""

import json
from collections import defaultdict
from statistics import mean

from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from gemdocs_hooks.search.rank import model_for
from training import data, ranker, signals
from training.gates import Gate, fit_gate
from training.signals import FOLDS, Row, fold_of
from training.words import CONTRAST, Words, examples_of, fit_words, read_meanings

# Of the prompts in `silence/`, many of which were written to be hard, these shares fire.
CLI_FALSE_FIRES, LIBRARY_FALSE_FIRES = 0.005, 0.002


def main() -> None:
    data.fetch_docs().publish()
    index, meanings = Index(str(data.HERE)), read_meanings()
    cases = data.cli_cases() + data.library_cases() + data.silence() + data.asks()
    examples = [
        example
        for case in cases + data.phrasings()
        for example in examples_of(case, Query(case.prompt, index.lexicon, index.sources[:1]))
    ]
    # Phrasings are in the index, so no signal is ever measured on one, and every fold keeps them.
    folds = [-1 if e.case.group == "phrasings" else fold_of(e.case) for e in examples]
    words = [
        fit_words([e for e, own in zip(examples, folds, strict=True) if own != fold], meanings)
        for fold in range(FOLDS)
    ]
    index.lexicon.models["rankers"] = rankers = fit_rankers(index, cases, words)
    gates = fit_gates(list(signals.rows(index, cases, words)))
    final = fit_words(examples, meanings)
    final.save()
    save_models({"biases": final.biases, "rankers": rankers}, gates)


def save_models(models: dict[str, object], gates: dict[str, Gate]) -> None:
    models["screens"] = {kind: gate.screen for kind, gate in gates.items()}
    models["gates"] = {kind: gate.layers for kind, gate in gates.items()}
    (data.MODEL / "models.json").write_text(json.dumps(models).replace("], ", "],\n") + "\n")


def fit_rankers(index: Index, cases: list[data.Case], words: list[Words]) -> dict[str, list[float]]:
    sources, lists = {source.name: source for source in index.sources}, defaultdict(list)
    for fold in range(FOLDS):
        words[fold].install(index.lexicon)
        for case in cases:
            if case.evidence and case.source not in data.SMALL and fold_of(case) == fold:
                source = sources[case.source]
                query = Query(case.prompt, index.lexicon, [source])
                lists[model_for(source)].append(ranker.candidates(case, query, source))
    return {kind: ranker.fit_ranker(candidates) for kind, candidates in lists.items()}


def fit_gates(rows: list[Row]) -> dict[str, Gate]:
    of_cli, of_libraries = [r for r in rows if not r.library], [r for r in rows if r.library]
    cli = fit_gate(of_cli, lambda row: fold_of(row.case), _weight, _is_ordinary, CLI_FALSE_FIRES)
    library = fit_gate(
        of_libraries,
        lambda row: list(data.LIBRARIES).index(row.library) % FOLDS,
        _weight,
        _is_ordinary,
        LIBRARY_FALSE_FIRES,
    )
    report("The CLI's docs, each fifth of the prompts left out in turn", of_cli, cli)
    report("Libraries, each fifth of them left out in turn", of_libraries, library)
    return {"cli": cli, "library": library}


def _weight(row: Row) -> float:
    """Labelled cases are few, and are most like what the gate will meet."""
    is_own = (
        row.case.group in (row.library, "a few pages") if row.library else "." in row.case.group
    )
    return (3 if row.is_wanted else 7) if is_own else 0.6 if row.case.group == CONTRAST else 1


def _is_ordinary(row: Row) -> bool:
    return row.case.kind == "silence" and row.case.group != CONTRAST


def report(title: str, rows: list[Row], gate: Gate) -> None:
    print(f"\n{title}\n{'':22} fires  present  answered  characters  false fires")
    groups = defaultdict(list)
    for row, fires in zip(rows, gate.fires.tolist(), strict=True):
        groups["small" if row.case.group in data.SMALL else row.case.group].append((row, fires))
    for group, verdicts in sorted(groups.items()):
        wanted = [(row, fires) for row, fires in verdicts if row.is_wanted]
        quiet = [fires for row, fires in verdicts if not row.is_wanted]
        figures = f"{mean(fires for _, fires in wanted):5.0%}" if wanted else ""
        if wanted and wanted[0][0].case.evidence:
            figures += f"{mean(row.is_answered for row, _ in wanted):9.0%}"
            figures += f"{mean(fires and row.is_answered for row, fires in wanted):10.0%}"
            figures += f"{mean(row.size for row, _ in wanted):12.0f}"
        print(f"{group:22} {figures:36}  {sum(quiet)}/{len(quiet)}")


if __name__ == "__main__":
    main()
