"""The hook's check of a written file, beside a type checker's run on that file alone."""

import json
import uuid
from typing import NamedTuple

from bench import written_files
from bench.measure import Case
from bench.report import Rows
from tests.support.packages import npm_package
from tests.support.user import User, registered, write_files


class Checker(NamedTuple):
    name: str
    package: tuple[str, str]
    script: str
    arguments: tuple[str, ...]
    file: str
    text: str
    old_name: str
    """Both must report it: a quick wrong answer is no result."""


_TSC_OPTIONS = (
    *("--noEmit", "--skipLibCheck", "--strict", "--jsx", "react-jsx"),
    *("--target", "es2022", "--module", "preserve"),
)
CHECKERS = {
    "python-web": Checker(
        name="pyright",
        package=("pyright", "1.1.414"),
        script="index.js",
        arguments=("--pythonpath", ".venv/bin/python"),
        file="a.py",
        text=written_files.STALE_PYTHON,
        old_name="float_",
    ),
    "node-web": Checker(
        name="tsc",
        package=("typescript", "5.9.3"),
        script="bin/tsc",
        arguments=_TSC_OPTIONS,
        file="a.tsx",
        text=written_files.STALE_TSX,
        old_name="cacheTime",
    ),
}


def cases(user: User, stack: str) -> list[Case]:
    """For a user whose project is that stack."""
    checker = CHECKERS[stack]
    write_files(user.project, {checker.file: checker.text})
    script = npm_package(*checker.package) / checker.script
    # A checker that finds a mistake exits with a failure, which would end the benchmark.
    command = ["bash", "-c", 'node "$@" || true', "-", script, *checker.arguments, checker.file]
    baseline = Case(checker.name, command, expected=checker.old_name)
    return [baseline, _hook_case(user, checker, baseline)]


def rows(pairs: list[list[Case]]) -> Rows:
    table = [["Checker", "Its time", "The hook's time", "Share"]]
    for checker, hook in (pair for pair in pairs if len(pair) == 2):
        times = [f"{checker.median:.1f} s", f"{hook.median * 1000:.0f} ms"]
        table.append([checker.name, *times, f"{hook.ratio:.1%}"])
    return table


def _hook_case(user: User, checker: Checker, baseline: Case) -> Case:
    entry = registered("gemdocs-tools", "AfterTool")
    shown = {"originalContent": "", "newContent": checker.text}
    event = {
        "cwd": str(user.project),
        "hook_event_name": "AfterTool",
        "tool_name": "write_file",
        "tool_input": {"file_path": checker.file, "content": checker.text},
        "tool_response": {"llmContent": "{}", "returnDisplay": shown},
    }
    return Case(
        f"the hook after a stale write of `{checker.file}`",
        ["bash", "-c", entry["command"]],
        baseline=baseline,
        env=entry["env"],
        stdin=lambda: json.dumps(event | {"session_id": str(uuid.uuid4())}),
        expected=checker.old_name,
    )
