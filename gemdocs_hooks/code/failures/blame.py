"""Tells the failures that no library's docs can explain, by their class and message alone."""

from gemdocs_hooks.code.failures.failure import Failure
from gemdocs_hooks.code.failures.named_types import types_in

LONGEST_EXTENSION = 4
WORDS_OF_AN_EXPLANATION = 14
_ASSERTIONS = ("AssertionError", "JestAssertionError", "AssertionFailedError", "AssertError")
_OF_TESTS = ("test", "assert", "expect", "chai", "mock", "should", "equal", "match")
_SURROUNDINGS = (
    "Connect", "Timeout", "NetworkError", "Socket", "SSL", "Proxy", "gaierror", "URLError",
    "FileNotFound", "FileExists", "Permission", "ADirectory", "BrokenPipe", "MemoryError",
    "MaxRetry", "Authentication", "Credentials", "RateLimit", "CalledProcess",
    "KeyboardInterrupt", "SystemExit", "Cancelled", "AbortError", "ResourceWarning",
    "ExperimentalWarning",
)  # fmt: skip
_OF_SURROUNDINGS = (
    "[errno ", "[winerror ", "(os error ", "enoent", "eacces", "eperm:", "eexist", "eisdir",
    "enospc", "econn", "enotfound", "etimedout", "eai_again", "eaddrinuse", "fetch failed",
    "connection refused", "connection reset", "connection to server", "could not connect",
    "no such file", "unable to open", "permission denied", "with status code", "status code:",
    "client error",
    "server error", "error code: ", "http error", "failed with exit code", "database is locked",
    "file is missing",
)  # fmt: skip
_LANGUAGES_SLIPS = (
    "NameError", "ReferenceError", "UnboundLocalError", "ZeroDivisionError", "IndexError",
    "RecursionError", "IndentationError", "StopIteration",
)  # fmt: skip
_SLIPS = (
    "JSONDecodeError", "DoesNotExist", "NoResult", "IntegrityError", "UndefinedError",
    "UndefinedVariable", "UndefinedTable", "UndefinedColumn",
)  # fmt: skip
_OF_SLIPS = (
    "not in index", "does not appear", "'nonetype' object", "is not valid json", " in json at ",
    "syntax error", "maximum call stack", "constraint failed", "runtime error: ",
    "` on a `none` value", "invalid literal for int()",
)  # fmt: skip
_ABSENCES = ("NotFound", "NoSuch")
_OF_ABSENCE = (
    "no such ",
    "not found",
    " not exist",
    "n't exist",
    "unable to find",
    "could not resolve",
)
_OF_DATA = (
    "column", "table", "relation", "field", "key", "label", "node", "file", "path", "template",
    "record", "row", "sheet", "url", "process", "collection", "bucket", "database",
)  # fmt: skip
_OF_THE_ENGINE = (
    "Cannot read ",
    "Cannot set properties ",
    "Cannot destructure ",
    "Cannot convert ",
)
_MISSING_KEYS = ("KeyError", "LookupError")
_ADVISING = {"try", "use", "set", "pass", "must", "should", "instead"}


def why_no_library(failure: Failure) -> str:
    """A phrase such as "a failing assertion", or "" if a library may be concerned."""
    for each in filter(None, (failure, failure.cause)):
        if _is_assertion(each):
            return "a failing assertion"
        if _shows(each, _SURROUNDINGS, _OF_SURROUNDINGS) and not each.complaint:
            return "a failure of the network, the file system or another program"
    if failure.kind.endswith("ExceptionGroup"):
        return "only a wrapper of other errors"
    if failure.complaint:
        return ""
    if failure.is_from_compiler:
        return "" if types_in(failure) else "an error that names no import, member, call or type"
    if _is_slip(failure):
        return "a slip in the project's own names or data"
    return "raised by the project's own code" if _is_raised_by_project(failure) else ""


def _is_assertion(failure: Failure) -> bool:
    """Some libraries check their input with `assert`, and say what is wrong."""
    if failure.kind not in _ASSERTIONS and failure.code not in _ASSERTIONS:
        return failure.message.startswith(("expect(", "assertion `"))
    frames = failure.library_frames
    places = " ".join([f"{frame.package} {frame.function}" for frame in frames]).lower()
    return not frames or not failure.message or any(word in places for word in _OF_TESTS)


def _shows(failure: Failure, in_kind: tuple[str, ...], in_message: tuple[str, ...]) -> bool:
    kind = failure.kind.rpartition(".")[2].replace("WebSocket", "")
    said = " ".join([failure.code, failure.message.partition("\n\n")[0]]).lower()
    return any(part in kind for part in in_kind) or any(words in said for words in in_message)


def _is_slip(failure: Failure) -> bool:
    if failure.kind.endswith(_MISSING_KEYS):
        return _is_projects_key(failure)
    if _is_about_data(failure):
        return True
    # A library may borrow one of these classes for an explanation of its own.
    is_explained = (
        failure.library_frames and len(failure.message.split()) >= WORDS_OF_AN_EXPLANATION
    )
    # One that is made for a browser misses `window` or `document`.
    lacks_a_global = failure.kind == "ReferenceError" and failure.library_frames
    if failure.kind in _LANGUAGES_SLIPS and not (is_explained or lacks_a_global):
        return True
    return _shows(failure, _SLIPS, _OF_SLIPS)


def _is_about_data(failure: Failure) -> bool:
    if failure.kind == "AttributeError" and failure.message.isidentifier():
        return True
    if failure.message.startswith("[\n"):
        return True  # a list of what is wrong with some data
    return _shows(failure, _ABSENCES, _OF_ABSENCE) and _speaks_of_data(failure)


def _is_projects_key(failure: Failure) -> bool:
    """Else the library may miss one of its own, such as an argument."""
    words = failure.message.lower().split()
    if not _ADVISING.isdisjoint(words):
        return False
    frames = failure.library_frames
    if not frames or not failure.site or frames[0].function.endswith("item__"):
        return True
    if len(words) == 1:
        return failure.message in failure.site.code.replace('"', "'")
    return _names_data(failure.message) or "not in" in failure.message


def _names_data(text: str) -> bool:
    return any(map(text.lower().count, _OF_DATA))


def _speaks_of_data(failure: Failure) -> bool:
    """Else what is absent is a setting or a feature."""
    for quoted in failure.message.replace('"', "'").split("'")[1::2]:
        _, dot, ending = quoted.rpartition(".")
        if "/" in quoted or (dot and ending.islower() and len(ending) <= LONGEST_EXTENSION):
            return True
    return _names_data(f"{failure.kind} {failure.message}")


def _is_raised_by_project(failure: Failure) -> bool:
    """Also where a library has caught the project's error, and raised one of its own for it."""
    cause = failure.cause
    if cause and cause.site and not cause.library_frames and not failure.address:
        return True
    site = failure.site
    if not site or failure.library_frames:
        return False
    return failure.message.startswith(_OF_THE_ENGINE) or is_raising(site.code)


def is_raising(code: str) -> bool:
    words = code.replace("(", " ").replace(".", " ").split()
    return not {"raise", "throw", "assert", "warn", "panic", "panic!", "reject"}.isdisjoint(words)
