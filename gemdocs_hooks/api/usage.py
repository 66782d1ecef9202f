"""How often the hooks spoke, and what it cost. No prompt is kept."""

import re
import time
from collections import Counter
from dataclasses import dataclass

from gemdocs_hooks.core import journal


@dataclass(frozen=True)
class SourceUsage:
    """How often a source fired, the characters that it added, and the hook's median time then."""

    name: str
    fired: int
    characters: int
    median_ms: float


@dataclass(frozen=True)
class Stats:
    """The last few thousand hook runs. Times are the whole process's processor time."""

    since: str
    prompts: int
    prompts_answered: int
    tool_calls_answered: int
    median_ms: float
    sources: list[SourceUsage]


def stats() -> Stats:
    """What the hooks have added lately."""
    from statistics import median

    runs = _runs()
    characters = Counter[str]()
    times: dict[str, list[float]] = {}
    for _, _, milliseconds, added in runs:
        for name, size in re.findall(r"(\S+)=(\d+)", added):
            characters[name] += int(size)
            times.setdefault(name, []).append(float(milliseconds))
    answered = Counter(event for _, event, _, added in runs if added)
    events = [run[1] for run in runs]
    return Stats(
        since=time.strftime("%Y-%m-%d", time.localtime(int(runs[0][0]))) if runs else "",
        prompts=events.count("BeforeAgent"),
        prompts_answered=answered["BeforeAgent"],
        tool_calls_answered=answered["AfterTool"],
        median_ms=round(median([float(run[2]) for run in runs] or [0]), 1),
        sources=[
            SourceUsage(name, len(times[name]), size, round(median(times[name]), 1))
            for name, size in characters.most_common()
        ],
    )


def _runs() -> list[tuple[str, ...]]:
    """Each has the time, the event, milliseconds, and each source's characters."""
    form = re.compile(r"(\d{1,11})\t(\w+)\t(\d+\.\d)\t((?:\S+=\d+ ?)*)")
    return [run.groups() for run in map(form.fullmatch, journal.lines(journal.USAGE)) if run]
