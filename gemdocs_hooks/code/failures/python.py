"""Python's tracebacks and warnings, also as IPython and Rich draw them."""

from gemdocs_hooks.code.failures.failure import (
    NO_EXPORT,
    NO_KEYWORD,
    NO_MEMBER,
    NO_MODULE,
    RUNTIME,
    WRONG_CALL,
    Complaint,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.wordings import (
    complaint_in,
    fields_in,
    frame_at,
    is_number,
    is_plain_name,
)

MOST_MESSAGE_LINES = 8
LONGEST_PATH = 500
CHAINING = ("The above exception was the direct cause", "During handling of the above exception")
_FRAMES = (
    'File "{path}", line {line}, in {function}',
    'File "{path}", line {line}',
    "File {path}:{line}, in {function}(",
    "│ {path}:{line} in {function} ",
)
_WORDINGS = {
    "No module named '{name}'": NO_MODULE,
    "cannot import name '{name}' from '{holder}'": NO_EXPORT,
    "partially initialized module '{name}'": "",
    "module '{holder}' has no attribute '{name}'": NO_EXPORT,
    "module {holder} has no attribute {name}": NO_EXPORT,
    "type object '{holder}' has no attribute '{name}'": NO_MEMBER,
    "'{holder}' object has no attribute '{name}'": NO_MEMBER,
    "{holder}() got an unexpected keyword argument '{name}'": NO_KEYWORD,
    "'{name}' is an invalid keyword argument for {holder}(": NO_KEYWORD,
    "{holder}() got multiple values for argument '{name}'": WRONG_CALL,
    "{holder}() missing {count} required {what}: '{name}'": WRONG_CALL,
    "{holder}() takes {count}": WRONG_CALL,
}
_COMPLAINING = ("AttributeError", "ImportError", "ModuleNotFoundError", "TypeError")


def failures(lines: list[str]) -> list[Failure]:
    found: list[Failure] = []
    frames: list[StackFrame] = []
    cause: Failure | None = None
    lines = _unwrapped(list(map(_without_gutter, lines)))
    for at, line in enumerate(lines):
        if frame := _frame(lines, at):
            frames.append(frame)
        elif line.startswith(CHAINING) and found:
            cause = found.pop()
        elif ".py:" in line and (warning := _warning(lines, at)):
            found.append(warning)
        elif _is_exception(line, bool(frames)):
            found.append(exception(lines[at : at + MOST_MESSAGE_LINES], frames, cause))
            frames = []
            cause = None
    return found[::-1]


def exception(lines: list[str], frames: list[StackFrame], cause: Failure | None) -> Failure:
    """From the lines that start with its name."""
    kind, _, first = lines[0].strip().partition(":")
    failure = Failure(
        "python", kind, "\n".join([first, *_continuation(lines[1:], bool(frames))]).strip()
    )
    failure.frames = frames
    failure.cause = (cause.cause or cause) if cause else None
    if kind in _COMPLAINING:
        complaint = complaint_in(failure.message.partition("\n")[0], _WORDINGS)
        failure.complaint = complaint if complaint and complaint.kind else _refused_name(failure)
    return failure


def _refused_name(failure: Failure) -> Complaint | None:
    """A module's own `__getattr__` may raise with nothing but the name."""
    site = failure.site
    last = failure.frames[-1] if failure.frames else None
    if not site or not last or last.function != "__getattr__":
        return None
    module = last.package.removesuffix(".__init__")
    is_read = f"{module.rpartition('.')[2]}.{failure.message}" in site.code
    return Complaint(NO_EXPORT, module, failure.message) if module and is_read else None


def python_frame(path: str, line: int, function: str = "") -> StackFrame:
    return StackFrame(path, line, _package_of(path.replace("\\", "/"), function), function)


def quote(frame: StackFrame, code: str, marks: str) -> None:
    """Gives the frame its line of code, or the part of it that the next line marks with `^~`."""
    frame.is_underlined = bool(marks.strip()) and not marks.strip(" ^~")
    if frame.is_underlined:
        code = code[len(marks) - len(marks.lstrip()) : len(marks)]
    frame.code = code.strip()


def _package_of(path: str, function: str) -> str:
    if "-packages/" in path:
        return path.rpartition("-packages/")[2].rpartition(".")[0].replace("/", ".")
    if "." in function and function.partition(".")[0].isidentifier():
        return function.partition(".")[0]  # Cython names it in full, in a file that is not there
    if path.endswith((".pyx", ".pxi")):
        return path.partition("/")[0]
    if path.startswith("<"):
        is_script = path.startswith(("<stdin", "<ipython", "<python-input"))
        return "" if is_script or (path, function) == ("<string>", "<module>") else RUNTIME
    return RUNTIME if "/lib/python3" in path or "/Lib/" in path else ""


def _without_gutter(line: str) -> str:
    """An exception group has one, and so have the logs of several containers."""
    if "| " not in line:
        return line
    before, _, after = line.partition("| ")
    is_gutter = not before.strip() or (before.endswith(" ") and is_plain_name(before.rstrip()))
    return after if is_gutter else line


def _unwrapped(lines: list[str]) -> list[str]:
    """Rich breaks a long path where its box ends."""
    joined = [""]
    for line in lines:
        last = joined[-1]
        is_full = (
            last.startswith("│ ")
            and last.endswith(" │")
            and " " not in last[2:-2]
            and len(last) < LONGEST_PATH
        )
        if is_full and line.startswith("│ "):
            joined[-1] = last[:-2] + line[2:]
        else:
            joined.append(line)
    return joined


def _frame(lines: list[str], at: int) -> StackFrame | None:
    line = lines[at].lstrip()
    if not line.startswith(("File ", "│ ")):
        return None
    for template in _FRAMES:
        fields = fields_in(line, template)
        if fields and is_number(fields["line"]):
            frame = python_frame(fields["path"], int(fields["line"]), fields.get("function", ""))
            code, marks, *_ = [*lines[at + 1 : at + 3], "", ""]
            if code.startswith("    "):
                quote(frame, code, marks)
                frame.is_underlined = True  # Python leaves out marks that would fill the line
            return frame
    return None


def _is_exception(line: str, ends_traceback: bool) -> bool:
    """People also paste the last line alone, and then its name must tell."""
    kind, colon, _ = line.strip().partition(":")
    if not kind.replace(".", "_").isidentifier() or (kind.islower() and ".error" not in kind):
        return False
    if ends_traceback and not line.startswith(" "):
        return True
    return bool(colon) and kind.endswith(("Error", "Exception")) and not line.startswith("    ")


def _continuation(lines: list[str], may_have_gaps: bool) -> list[str]:
    """A message may end in a hint after a blank line. What follows a pasted line is prose."""
    kept = []
    for line in lines:
        if line.startswith(("Traceback (", "===", "---", *CHAINING)) or not (line or may_have_gaps):
            break
        kept.append(line)
    return kept


def _warning(lines: list[str], at: int) -> Failure | None:
    place, _, rest = lines[at].strip().partition(": ")
    kind, colon, first = rest.partition(":")
    located = frame_at(place)
    if not located or not colon or not kind.isidentifier() or kind.islower():
        return None
    # The message may have several lines. The line of code follows, indented by two spaces.
    indent = _indent_of(lines[at]) + 2
    following = lines[at + 1 : at + 2 * MOST_MESSAGE_LINES]
    ends = [end for end, line in enumerate(following) if _indent_of(line) == indent]
    said = [first, *following[: ends[0]]] if ends else [first]
    failure = Failure("python", kind, "\n".join(map(str.strip, said)).strip())
    failure.frames = [python_frame(located.path, located.line)]
    failure.is_warning = True
    return failure


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
