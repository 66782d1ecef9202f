"""The errors of Go's compiler and `go vet`, and panics."""

from gemdocs_hooks.code.failures.failure import (
    DEPRECATED,
    NO_EXPORT,
    NO_MEMBER,
    RUNTIME,
    WRONG_CALL,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.wordings import complaint_in, frame_at

MOST_STACK_LINES = 120
_WORDINGS = {
    "undefined: {holder}.{name}": NO_EXPORT,
    "undefined (type {holder} has no field or method {name})": NO_MEMBER,
    "unknown field {name} in struct literal of type {holder}": NO_MEMBER,
    "arguments in call to {holder}": WRONG_CALL,
    " value in argument to {holder}": WRONG_CALL,
    "assignment mismatch: {count} but {holder} returns": WRONG_CALL,
    "multiple-value {holder}(": WRONG_CALL,
    "{holder}.{name} is deprecated": DEPRECATED,
}


def failures(lines: list[str]) -> list[Failure]:
    found = []
    for at, line in enumerate(lines):
        place, _, message = line.strip().removeprefix("vet: ").partition(": ")
        frame = frame_at(place)
        if place == "panic":
            found.append(_panic(message, lines[at + 1 : at + MOST_STACK_LINES]))
        elif frame and frame.column and frame.path.endswith(".go"):
            found.append(_compile_error(message, frame))
    return found


def _compile_error(message: str, frame: StackFrame) -> Failure:
    failure = Failure("go", "", message)
    failure.frames = [frame]
    failure.is_from_compiler = True
    failure.complaint = complaint_in(message, _WORDINGS)
    if complaint := failure.complaint:
        holder = complaint.holder.partition(": ")[0].partition("[")[0]
        complaint.holder = holder.lstrip("*").replace('"', "")
        complaint.name = complaint.name.partition(",")[0]
    return failure


def _panic(message: str, stack: list[str]) -> Failure:
    """Each frame is a call, and below it a place."""
    failure = Failure("go", "panic", message.partition(" [recovered")[0])
    for call, place in zip(stack, stack[1:], strict=False):  # noqa: RUF007
        frame = frame_at(place.strip().partition(" +0x")[0])
        if call.startswith("created by "):
            break
        if call.startswith("panic("):
            failure.frames = []  # those above it only passed the panic on
        elif frame and frame.path.endswith(".go"):
            name = call.rpartition("(")[0].replace("[...]", "")
            folder, slash, last = name.rpartition("/")
            package, _, function = last.partition(".")
            frame.function = function.replace("(*", "").replace(")", "")
            frame.package = _package_of(frame.path, folder + slash + package)
            failure.frames.insert(0, frame)
    return failure


def _package_of(path: str, import_path: str) -> str:
    if "@v" in path or "/vendor/" in path:
        return import_path
    is_standard = "." not in import_path.partition("/")[0] and f"/src/{import_path}/" in path
    return RUNTIME if is_standard else ""
