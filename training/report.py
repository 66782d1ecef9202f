"""Prints what the gates do on prompts and libraries that they were fitted without."""

from collections import defaultdict
from statistics import mean

from training import data
from training.points import kind_of_silence
from training.signals import Row


def report(title: str, rows: list[Row], margins: list[float]) -> None:
    """A margin above 0 fires. Where several sources fire for a prompt, the surest speaks."""
    by_trial = defaultdict(list)
    for row, margin in zip(rows, margins, strict=True):
        by_trial[row.trial].append((margin, row))
    groups = defaultdict(list)
    for found in by_trial.values():
        margin, best = max(found, key=lambda pair: pair[0])
        is_present = any(row.is_answered for _, row in found)
        for group in _groups(best):
            groups[group].append((best, margin > 0, is_present))
    print(f"\n{title}\n{'':36} fires  present  answered  characters  false fires")
    for group, outcomes in sorted(groups.items()):
        print(f"{group:36} {_answers(outcomes):36}  {_false_fires(outcomes)}")


def _groups(row: Row) -> list[str]:
    case = row.case
    if case.group == row.setting and case.source and not case.evidence:
        return ["WANTS DOCS, WITH NO PASSAGE LABELLED"]
    if case.group == row.setting and case.group in data.STACKS:
        return [f"{case.group}: {case.kind}", f"ALL STACKS: {case.kind}"]
    if case.kind == "a few pages" or case.group in data.SMALL:
        return ["small guides"]
    if case.group == row.setting:
        return [case.group, "ALL GUIDES"]
    return list(filter(None, [case.group, kind_of_silence(row).upper()]))


def _wants_docs(row: Row) -> bool:
    return row.is_wanted or (bool(row.case.source) and row.case.group == row.setting)


def _answers(outcomes: list[tuple[Row, bool, bool]]) -> str:
    wanted = [outcome for outcome in outcomes if _wants_docs(outcome[0])]
    if not wanted:
        return ""
    figures = f"{mean(fires for _, fires, _ in wanted):5.0%}"
    if wanted[0][0].case.evidence:
        figures += f"{mean(is_present for _, _, is_present in wanted):9.0%}"
        figures += f"{mean(fires and row.is_answered for row, fires, _ in wanted):10.0%}"
        figures += f"{mean(row.size for row, _, _ in wanted):12.0f}"
    return figures


def _false_fires(outcomes: list[tuple[Row, bool, bool]]) -> str:
    quiet = [fires for row, fires, _ in outcomes if not _wants_docs(row)]
    return f"{sum(quiet)}/{len(quiet)}" if quiet else ""
