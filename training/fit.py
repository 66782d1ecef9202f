"""Fits the word models, the rankers and the gates, and prints cross-validated results."""

import json
from collections import defaultdict
from statistics import mean

from gemdocs_hooks.search.index import Index
from gemdocs_hooks.search.query import Query
from training import data, ranker, signals
from training.gates import Gate, fit_gate
from training.signals import FOLDS, Row, fold_of
from training.words import Words, fit_words, read_meanings

# Of the prompts that must get nothing, most of which were written to be hard, these shares fire.
CLI_FALSE_FIRES, LIBRARY_FALSE_FIRES = 0.008, 0.002


def main() -> None:
    data.fetch_docs().publish()
    index, meanings = Index(str(data.HERE)), read_meanings()
    cases = data.cli_cases() + data.library_cases() + data.silence()
    read = (
        (c, Query(c.prompt, index.lexicon, index.sources[:1]).all_terms)
        for c in cases + data.phrasings()
    )
    examples = [(case, terms) for case, terms in read if terms]
    words = [
        fit_words(
            [e for e in examples if e[0].group == "phrasings" or fold_of(e[0]) != fold], meanings
        )
        for fold in range(FOLDS)
    ]
    index.lexicon.models["rankers"] = rankers = fit_rankers(index, cases, words)
    gates = fit_gates(list(signals.rows(index, cases, words)))
    final = fit_words(examples, meanings)
    final.save()
    models = {
        "biases": final.biases,
        "rankers": rankers,
        "screens": {kind: gate.screen for kind, gate in gates.items()},
        "gates": {kind: gate.layers for kind, gate in gates.items()},
    }
    (data.MODEL / "models.json").write_text(json.dumps(models).replace("], ", "],\n") + "\n")


def fit_rankers(index: Index, cases: list[data.Case], words: list[Words]) -> dict[str, list[float]]:
    sources, lists = {source.name: source for source in index.sources}, defaultdict(list)
    for fold in range(FOLDS):
        words[fold].install(index.lexicon)
        for case in cases:
            if case.source and fold_of(case) == fold:
                source, kind = (
                    sources[case.source],
                    "library" if case.source in data.LIBRARIES else "cli",
                )
                lists[kind].append(
                    ranker.candidates(case, Query(case.prompt, index.lexicon, [source]), source)
                )
    return {kind: ranker.fit_ranker(candidates) for kind, candidates in lists.items()}


def fit_gates(rows: list[Row]) -> dict[str, Gate]:
    of_cli = [row for row in rows if row.source not in data.LIBRARIES]
    of_libraries = [row for row in rows if row.source in data.LIBRARIES]
    cli = fit_gate(of_cli, lambda row: fold_of(row.case), _is_ordinary, CLI_FALSE_FIRES)
    library = fit_gate(of_libraries, lambda row: row.source, _is_ordinary, LIBRARY_FALSE_FIRES)
    report("The CLI's docs, each fifth of the prompts left out in turn", of_cli, cli)
    report("Libraries, each left out in turn", of_libraries, library)
    return {"cli": cli, "library": library}


def _is_ordinary(row: Row) -> bool:
    return not row.case.source and row.case.group not in (*data.LIBRARIES, "joined")


def report(title: str, rows: list[Row], gate: Gate) -> None:
    print(f"\n{title}\n{'':22} fires  present  answered  characters  false fires")
    for group in sorted({row.case.group for row in rows}):
        verdicts = [
            (r, bool(fires))
            for r, fires in zip(rows, gate.fires, strict=True)
            if r.case.group == group
        ]
        wanted = [
            (f, r.is_answered, f and r.is_answered, r.size) for r, f in verdicts if r.is_wanted
        ]
        quiet = [fires for row, fires in verdicts if not row.is_wanted]
        figures = (
            "{:5.0%} {:8.0%} {:9.0%} {:11.0f}".format(*map(mean, zip(*wanted, strict=True)))
            if wanted
            else ""
        )
        print(f"{group:22} {figures:36}  {sum(quiet)}/{len(quiet)}")


if __name__ == "__main__":
    main()
