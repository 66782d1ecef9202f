"""The TypeScript compiler's errors: plain, pretty, and as a framework's build passes them on."""

from gemdocs_hooks.code.failures.failure import (
    NO_EXPORT,
    NO_KEYWORD,
    NO_MEMBER,
    NO_MODULE,
    WRONG_CALL,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.node import package_in
from gemdocs_hooks.code.failures.wordings import complaint_in, frame_at

MOST_DETAILS = 8
_WORDINGS = {
    "'\"{holder}\"' has no exported member {named}'{name}'": NO_EXPORT,
    "'\"{holder}\"' has no {name} export": NO_EXPORT,
    "'\"{holder}\"' declares '{name}' locally": NO_EXPORT,
    "Namespace '{holder}' has no exported member '{name}'": NO_MEMBER,
    "Cannot find module '{name}'": NO_MODULE,
    "only specify known properties, {but} '{name}' does not exist in type '{holder}'": NO_KEYWORD,
    "Property '{name}' does not exist on type '{holder}'": NO_MEMBER,
    "Property '{name}' is missing in type": WRONG_CALL,
    "Generic type '{holder}<{parameters}' requires": WRONG_CALL,
    "Expected {count} arguments, but got": WRONG_CALL,
    "No overload {matches}": WRONG_CALL,
    "Argument of type {type}": WRONG_CALL,
    "Value of type 'typeof {holder}' is not callable": WRONG_CALL,
    "This expression is not {callable}": WRONG_CALL,
    "Constructor of class '{holder}' is {private}": WRONG_CALL,
    "Cannot assign to '{name}' because it is a read-only": WRONG_CALL,
    "' has no properties in common with {type}": WRONG_CALL,
    " is missing the following properties {from}": WRONG_CALL,
    "' is not assignable to type {type}": WRONG_CALL,
}
# A plain value of the wrong type, or one that may be missing, is no matter for a library's docs.
_OF_SLIPS = (
    *("type 'string'.", "type 'number'.", "type 'boolean'.", "type 'never'."),
    *("| undefined' is not assignable", "| null' is not assignable", "'unknown' is not assignable"),
)


def failures(lines: list[str]) -> list[Failure]:
    found = []
    for at, line in enumerate(lines):
        place, mark, rest = line.partition("error TS")
        code, _, first = rest.partition(": ")
        if line.startswith("Type error: ") and at:
            place = lines[at - 1]
            first = line.removeprefix("Type error: ")
        frame = _frame(place) if first else None
        if frame:
            failure = _failure(first, lines[at + 1 : at + MOST_DETAILS], frame)
            failure.code = f"TS{code}" if mark else ""
            found.append(failure)
    return found


def _failure(first: str, following: list[str], frame: StackFrame) -> Failure:
    said = [first]
    for line in following:
        if not line.startswith("  "):
            break
        said.append(line.strip())
    message = "\n".join(said)
    failure = Failure("typescript", "", message)
    failure.frames = [frame]
    failure.is_from_compiler = True
    if not any(words in first for words in _OF_SLIPS):
        failure.complaint = complaint_in(message, _WORDINGS)
    if failure.complaint:
        failure.complaint.holder = package_in(failure.complaint.holder) or failure.complaint.holder
    return failure


def _frame(place: str) -> StackFrame | None:
    """For `path(1,2): ` and `path:1:2 - `, perhaps after the name of a workspace's task."""
    place = place.strip(" -:").rpartition(": ")[2]
    if place.endswith(")"):
        path, _, numbers = place[:-1].rpartition("(")
        place = f"{path}:{numbers.replace(',', ':')}"
    frame = frame_at(place)
    if frame:
        frame.package = package_in(frame.path)
    return frame
