"""The Rust compiler's errors and warnings, and panics."""

from gemdocs_hooks.code.failures.failure import (
    DEPRECATED,
    NO_EXPORT,
    NO_MEMBER,
    RUNTIME,
    WRONG_CALL,
    Complaint,
    Failure,
    StackFrame,
)
from gemdocs_hooks.code.failures.wordings import complaint_in, frame_at

MOST_NOTE_LINES = 40
_WORDINGS = {
    "use of deprecated {what} `{name}`": DEPRECATED,
    "unresolved import{s} `{name}`": NO_EXPORT,
    "could not find `{name}` in `{holder}`": NO_EXPORT,
    "cannot find {what} `{name}` in crate `{holder}`": NO_EXPORT,
    "cannot find {what} `{name}` in module `{holder}`": NO_EXPORT,
    " named `{name}` found for {what} `{holder}`": NO_MEMBER,
    "no field `{name}` on type `{holder}`": NO_MEMBER,
    " `{holder}` has no field named `{name}`": NO_MEMBER,
}


def failures(lines: list[str]) -> list[Failure]:
    found = []
    for at, line in enumerate(lines):
        following = [*lines[at + 1 : at + MOST_NOTE_LINES], ""]
        if line.startswith(("error", "warning: ")) and "--> " in following[0]:
            found.append(_diagnostic(line, following[: following.index("")]))
        elif " panicked at " in line:
            found.append(_panic(line, following[0]))
        elif ": error" in line or ": warning: " in line:  # with --message-format short
            place, _, heading = line.partition(": ")
            found.append(_diagnostic(heading, [f"--> {place}"]))
    return [failure for failure in found if failure.frames]


def _diagnostic(heading: str, notes: list[str]) -> Failure:
    level, _, message = heading.partition(": ")
    failure = Failure("rust", "", message)
    failure.code = level.partition("[")[2].rstrip("]")
    failure.is_warning = level == "warning"
    failure.is_from_compiler = True
    failure.frames = list(filter(None, [_frame(notes[0].partition("--> ")[2])]))
    failure.complaint = _complaint(message, "\n".join(notes))
    if not failure.complaint and (definition := _definition(notes)):
        failure.frames.append(definition)
        failure.complaint = Complaint(WRONG_CALL, definition.function, "")
    return failure


def _complaint(message: str, notes: str) -> Complaint | None:
    """A method whose trait is not imported is not missing, and the compiler names that fix."""
    complaint = complaint_in(message, _WORDINGS)
    if not complaint or "is implemented but not in scope" in notes:
        return None
    path = f"{complaint.holder.partition('<')[0]}::{complaint.name}".replace("::", ".")
    path = path.removeprefix("&mut ").lstrip("&.")
    complaint.holder, _, complaint.name = path.rpartition(".")
    return complaint


def _definition(notes: list[str]) -> StackFrame | None:
    """The function of another crate that a note points at, for a call that does not fit it."""
    for at, note in enumerate(notes[:-1]):
        frame = _frame(notes[at + 1].partition("--> ")[2])
        is_about_call = note.endswith(" defined here") or "required by a bound in" in note
        if is_about_call and frame and frame.package not in ("", RUNTIME):
            declared = "\n".join(notes[at:]).partition(" fn ")[2]
            name = note.partition("`")[2].rstrip("`") or declared.partition("(")[0]
            frame.function = name.partition("<")[0].rpartition(":")[2]
            return frame
    return None


def _panic(heading: str, message: str) -> Failure:
    failure = Failure("rust", "panic", message)
    frame = _frame(heading.partition(" panicked at ")[2].rstrip(":"))
    failure.frames = [frame] if frame else []
    return failure


def _frame(place: str) -> StackFrame | None:
    frame = frame_at(place.strip())
    if not frame or not frame.path.endswith(".rs"):
        return None
    path = frame.path.replace("\\", "/")
    if "/registry/src/" in path:
        frame.package = _crate_in(path.partition("/registry/src/")[2].partition("/")[2])
    elif "vendor/" in path:
        frame.package = _crate_in(path.rpartition("vendor/")[2])
    elif path.startswith("/rustc/") or "/rustlib/" in path:
        frame.package = RUNTIME
    return frame


def _crate_in(path: str) -> str:
    """`serde_json` for `serde_json-1.0.9/src/de.rs`."""
    folder = path.partition("/")[0]
    name = folder.partition(".")[0].rpartition("-")[0] if "." in folder else folder
    return name.replace("-", "_")
