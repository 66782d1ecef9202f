"""pytest's reports, with long or short tracebacks. Its warnings are in Python's own form."""

from gemdocs_hooks.code.failures.failure import Failure, StackFrame
from gemdocs_hooks.code.failures.python import (
    CHAINING,
    MOST_MESSAGE_LINES,
    exception,
    python_frame,
    quote,
)
from gemdocs_hooks.code.failures.wordings import frame_at

_ERROR_MARK = "E   "


def failures(lines: list[str]) -> list[Failure]:
    found = []
    for title, report in _reports(lines):
        failure = None
        for part in _chained(report):
            failure = _exception(part, failure) or failure
        if failure:
            found.append(failure)
        elif title.startswith("__") and not any(line.startswith("Traceback (") for line in report):
            found.append(_refusal(report))
    return found


def _reports(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each under its title. Output that was cut may start in the middle of one."""
    report: list[str] = []
    reports = [("", report)]
    for line in lines:
        if line.startswith(("__", "==", "--")) and line.endswith(line[:2]):
            report = []
            reports.append((line, report))
        else:
            report.append(line)
    return reports


def _chained(report: list[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for line in report:
        if line.startswith(CHAINING):
            parts.append([])
        else:
            parts[-1].append(line)
    return parts


def _exception(lines: list[str], cause: Failure | None) -> Failure | None:
    said = [line[1:].strip() for line in lines if line.startswith(_ERROR_MARK)]
    if not said:
        return None
    if not said[0].partition(":")[0].replace(".", "_").isidentifier():
        said[0] = f"AssertionError: {said[0]}"  # pytest leaves that name out
    return exception(said[:MOST_MESSAGE_LINES], _frames(lines), cause)


def _frames(lines: list[str]) -> list[StackFrame]:
    """A long entry ends in its place, after its code. A short one starts with it."""
    frames = []
    function = ""
    quoted = ("", "")
    lines = [*lines, "", ""]
    for at, line in enumerate(lines):
        place, _, rest = line.partition(": ")
        if line.lstrip().startswith(("def ", "async def ")):
            function = function or line.partition("def ")[2].partition("(")[0]
        elif line.startswith(">"):
            quoted = (" " + line[1:], lines[at + 1])
        elif not line.startswith((" ", _ERROR_MARK)) and (located := frame_at(place.rstrip(":"))):
            if rest.startswith("in "):
                function = rest.removeprefix("in ")
                quoted = (lines[at + 1], lines[at + 2])
            frames.append(python_frame(located.path, located.line, function))
            quote(frames[-1], *quoted)
            function = ""
            quoted = ("", "")
    return frames


def _refusal(report: list[str]) -> Failure:
    """pytest shows no traceback where it finds fault with a test's set-up by itself."""
    said = "\n".join(report[:MOST_MESSAGE_LINES]).strip()
    path, separator, rest = said.partition("::")
    failure = Failure("python", "Failed", rest.partition(": ")[2] if separator else said)
    failure.frames = [StackFrame(path, 0, "pytest")]
    return failure
