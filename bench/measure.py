"""Times whole processes in turns, so that a busy moment falls on all of them alike."""

import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from statistics import median

import psutil

from tests.support.user import User

STOPWATCH = Path(__file__).with_name("stopwatch.py")
SAMPLE_SECONDS = 0.1


def nothing() -> str:
    return ""


@dataclass(eq=False)
class Case:
    name: str
    command: list[str | Path]
    baseline: "Case | None" = None
    env: dict[str, str] = field(default_factory=dict)
    stdin: Callable[[], str] = nothing
    expected: str = ""
    """A pattern that its output must hold: a quick wrong answer is no result."""
    before: Callable[[], object] = nothing
    after: Callable[[], object] = nothing
    cwd: Path | None = None
    most_runs: float = inf
    """For a case whose `before` takes far longer than it does."""
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0

    @property
    def median(self) -> float:
        return median(self.seconds[1:] or self.seconds)  # the first run warms the caches

    @property
    def ratio(self) -> float:
        return self.median / self.baseline.median


def measure(user: User, cases: list[Case], rounds: int, seconds_each: float) -> None:
    """Run each case `rounds` times, or fewer if it has used up its seconds."""
    for _ in range(rounds):
        for case in cases:
            if sum(case.seconds) < seconds_each and len(case.seconds) < case.most_runs:
                case.before()
                _run(user, case)
                case.after()


def _run(user: User, case: Case) -> None:
    report, given, printed = (user.home / name for name in ("report", "stdin", "output"))
    given.write_text(case.stdin(), encoding="utf-8")
    command = [sys.executable, "-I", "-S", STOPWATCH, report, *case.command]
    with given.open() as stdin, printed.open("w") as out:
        cwd, env = case.cwd or user.project, user.env | case.env
        process = subprocess.Popen(command, stdin=stdin, stdout=out, stderr=out, cwd=cwd, env=env)
        together = _wait(process)
    output = printed.read_text(encoding="utf-8")
    if process.returncode or not re.search(case.expected, output):
        sys.exit(f"{case.name} exited with {process.returncode} and printed:\n{output[-2000:]}")
    seconds, peak = report.read_text().split()
    case.seconds.append(float(seconds))
    case.peak_bytes = max(case.peak_bytes, int(peak), together)


def _wait(process: subprocess.Popen) -> int:
    """Gives the most memory that the command and its workers were seen to hold together."""
    most = 0
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(SAMPLE_SECONDS)
            return most
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=True)
            most = max(most, sum(member.memory_info().rss for member in family))
