"""What Node prints, and the test runners and bundlers that run on it."""

from gemdocs_hooks.code.failures.failure import (
    NO_EXPORT,
    NO_MEMBER,
    NO_MODULE,
    NO_VALUE,
    RUNTIME,
    WRONG_CALL,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.wordings import complaint_in, fields_in, frame_at
from gemdocs_hooks.code.typescript.exports import split_import_path

MOST_LINES = 60
MOST_MESSAGE_LINES = 6
MOST_LINES_ABOVE = 6
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
_WORDINGS = {
    "requested module '{holder}' does not provide an export named '{name}'": NO_EXPORT,
    "Named export '{name}' not found. The requested module '{holder}'": NO_EXPORT,
    '"{name}" is not exported by "{holder}"': NO_EXPORT,
    'No matching export in "{holder}" for import "{name}"': NO_EXPORT,
    "export '{name}' (imported as '{alias}') was not found in '{holder}'": NO_EXPORT,
    "'{name}' is not exported from '{holder}'": NO_EXPORT,
    "Package subpath '.{name}' is not {where} in {holder}": NO_MODULE,
    'Missing ".{name}" specifier in "{holder}"': NO_MODULE,
    "Cannot find module '{name}'": NO_MODULE,
    "Can't resolve '{name}'": NO_MODULE,
    "Cannot read properties of undefined (reading '{name}')": NO_VALUE,
    "Cannot set properties of undefined (setting '{name}')": NO_VALUE,
    "Cannot destructure property '{property}' of '{holder}(...)' as it is": WRONG_CALL,
    "Class constructor {holder} cannot be invoked without": WRONG_CALL,
    "{name} is not a function": NO_MEMBER,
    "{name} is not a constructor": NO_MEMBER,
    "{name} is not iterable": NO_MEMBER,
    "{name} is not async iterable": NO_MEMBER,
}
_IMPORTERS = (
    " imported from {path}",
    'imported by "{path}"',
    "Require stack:\n- {path}",
    "' from '{path}'",
)
_NAMES_OF_ERRORS = ("Error", "Exception", "Warning", "Deprecation", "Failed", "Expired", "Invalid")
_BUNDLERS_OPENINGS = (
    "✘ [ERROR] ",
    "ERROR in ",
    "Attempted import error: ",
    "Module not found: ",
    "Cannot find module '",
)
_RUNNERS_OPENINGS = ("Uncaught ", "Caused by: ", "[cause]: ", "⨯ ", "Unhandled Rejection: ")


def failures(lines: list[str]) -> list[Failure]:
    found: list[Failure] = []
    starts = [at for at, line in enumerate(lines) if _heading(line, _is_thrown(lines, at))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        failure = _failure(lines[start : min(end, start + MOST_LINES)])
        above = lines[max(start - MOST_LINES_ABOVE, 0) : start]
        failure.frames = _importer(failure, above) + failure.frames
        if found and lines[start].lstrip().startswith(("Caused by: ", "[cause]: ")):
            found[-1].cause = failure
        else:
            found.append(failure)
    return found


def package_in(path: str) -> str:
    """The import path of a file under `node_modules`, or ""."""
    before, folder, inside = path.replace("\\", "/").rpartition("node_modules/")
    if inside.startswith(".vite/deps/"):
        return inside.removeprefix(".vite/deps/").rpartition(".")[0].replace("_", "/")
    return inside if folder and not before[-1:].isalnum() else ""


def _is_thrown(lines: list[str], at: int) -> bool:
    """Above a stack, or below the marked code that threw, any name is an error's class."""
    if lines[at - 1]:
        return False
    is_below_code = at > 1 and lines[at - 2].endswith("^")
    return is_below_code or (at + 1 < len(lines) and lines[at + 1].startswith("    at "))


def _heading(line: str, is_certain: bool) -> tuple[str, str, str] | None:
    """The class, the code and the start of the message, if an error or warning starts here."""
    line = line.strip()
    if line.startswith(_BUNDLERS_OPENINGS):
        return "Error", "", line
    if line == "Error":  # its message is among its properties
        return line, "", ""
    if ": " not in line:
        return None
    for opening in _RUNNERS_OPENINGS:
        line = line.removeprefix(opening)
    if line.startswith("(node:"):
        line = line.partition(") ")[2]
    name, _, message = line.partition(": ")
    if is_certain and name.istitle():  # as `Invariant Violation` is
        name = name.replace(" ", "")
    before, _, rest = name.partition("[")
    code, _, after = rest.partition("]")
    kind = (before + after).strip(" $")
    if _is_class(kind, is_certain):
        return kind, "" if code == "Error" else code, message
    return None


def _is_class(name: str, is_certain: bool) -> bool:
    is_error = is_certain or name.endswith(_NAMES_OF_ERRORS)
    return is_error and name.isidentifier() and name[0].isupper()


def _failure(lines: list[str]) -> Failure:
    kind, code, first = _heading(lines[0], True) or ("", "", "")
    said = [first]
    for line in lines[1:MOST_MESSAGE_LINES]:
        if not line.strip() or _frame(line) or line.startswith("(Use `node"):
            break
        said.append(line.strip())
    failure = Failure("typescript", kind, "\n".join(said) or _property(lines, "message"))
    failure.code = code or _property(lines, "code")
    failure.frames = list(filter(None, map(_frame, reversed(lines[1:]))))
    failure.is_warning = kind.endswith(("Warning", "Deprecation"))
    failure.complaint = complaint_in(failure.message, _WORDINGS)
    _tidy_complaint(failure)
    return failure


def _property(lines: list[str], name: str) -> str:
    """Node lists an error's properties after its stack."""
    for line in lines:
        if line.startswith(f"  {name}: '"):
            return line.split("'")[1]
    return ""


def _tidy_complaint(failure: Failure) -> None:
    """Messages spell a module as a file, and a member as the whole expression that reaches it."""
    complaint = failure.complaint
    if not complaint:
        return
    if complaint.kind == NO_MEMBER:
        expression = complaint.name.rstrip(")").removesuffix("(...")
        complaint.name = expression.rpartition(".")[2]
        return
    inside = package_in(complaint.holder)
    if inside:
        complaint.holder = split_import_path(inside)[0]
    if complaint.kind == NO_MODULE:
        complaint.name = package_in(complaint.name) or complaint.holder + complaint.name


def _importer(failure: Failure, above: list[str]) -> list[StackFrame]:
    """An import fails before its file runs, so that the file is in no stack."""
    if not failure.complaint or failure.site:
        return []
    for template in _IMPORTERS:
        if fields := fields_in(failure.message, template):
            return [_placed(StackFrame(fields["path"].strip(' ."'), 0))]
    located = [frame for line in above if (frame := frame_at(line.strip()))]
    return list(map(_placed, located[-1:]))


def _frame(line: str) -> StackFrame | None:
    """As in `at async f (path:1:2)`, Vitest's `f path:1:2` after an arrow, or `path:1:2:`."""
    entry = line.strip().removesuffix(" {").removesuffix(":")
    function = ""
    if entry.startswith("at "):
        entry = entry.removeprefix("at ").removeprefix("async ")
        if entry.endswith(")"):
            function, _, entry = entry[:-1].partition(" (")
        if entry in ("<anonymous>", "native"):
            return StackFrame(entry, 0, RUNTIME)
    elif entry.startswith("❯ "):
        function, _, entry = entry.removeprefix("❯ ").rpartition(" ")
    elif " " in entry:
        return None
    frame = frame_at(entry)
    if not frame or not frame.column:
        return None
    frame.function = function.removeprefix("new ").rstrip("]").replace(" [as ", ".")
    return _placed(frame)


def _placed(frame: StackFrame) -> StackFrame:
    path = frame.path.partition("?")[0]
    if path.startswith("file://"):
        path = path.removeprefix("file://").replace("%20", " ")
        path = path[1:] if path[2:3] == ":" else path  # a drive on Windows
    frame.path = path
    frame.package = package_in(path) or ("" if path.endswith(_SCRIPTS) else RUNTIME)
    return frame
