"""Every reader. Each is imported only for output that shows one of its signs."""

from gemdocs_hooks.code.failures.failure import Failure

READERS = {
    "pytest": ("\nE   ", " ERROR collecting ", "= FAILURES =", "= ERRORS ="),
    "python": ("Error", "Exception", "Warning: ", "Deprecat", "Traceback ("),
    "tsc": ("error TS", "Type error: "),
    "node": ("Error", "Exception", "Warning: ", "Deprecation", "[ERROR]", "ERROR in ", "    at "),
    "tap": ("failureType: ",),
    "go": (".go:",),
    "cargo": (".rs:",),
}
MOST_FAILURES = 40
LONGEST_LINE = 1000
READ_BEFORE_SIGNS = 1500
READ_AFTER_SIGNS = 3000
_OF_FRAMES = ('File "', "\n>  ", ": in ", "_ _ _", "____")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gemdocs_hooks.code.failures.failure import Reader


def failures_in(output: str) -> list[Failure]:
    """Errors before warnings, and each only once."""
    output = _around_signs(_without_colours(output))
    lines: list[str] = []
    found: dict[tuple[str, str, str], Failure] = {}
    for name, signs in READERS.items():
        if any(sign in output for sign in signs):
            lines = lines or [line[:LONGEST_LINE].rstrip() for line in output.splitlines()]
            reader: Reader = __import__(f"{__package__}.{name}", fromlist=["failures"])
            for failure in reader.failures(lines):
                found.setdefault((failure.language, failure.kind, failure.message), failure)
    failures = _in_their_languages(list(found.values()))
    return sorted(failures, key=lambda failure: failure.is_warning)[:MOST_FAILURES]


def _around_signs(output: str) -> str:
    """Searching a log is many times faster than reading its lines."""
    if len(output) < READ_BEFORE_SIGNS + READ_AFTER_SIGNS:
        return output
    signs = [sign for sign in set().union(*READERS.values()) if sign in output]
    if not signs:
        return ""
    first = min([at for at in map(output.find, [*signs, *_OF_FRAMES]) if at >= 0])
    last = max(map(output.rfind, signs))
    start = output.rfind("\n", 0, max(first - READ_BEFORE_SIGNS, 0)) + 1
    return output[start : last + READ_AFTER_SIGNS]


def _in_their_languages(failures: list[Failure]) -> list[Failure]:
    """`TypeError: ...` reads as Python and as JavaScript. The frames show which it is."""
    languages = {failure.language for failure in failures if failure.frames}
    return [failure for failure in failures if failure.language in languages or not languages]


def _without_colours(output: str) -> str:
    """A tool keeps them when it believes that it writes to a terminal."""
    if "\x1b" not in output:  # a search for one character is many times faster than a split
        return output
    plain, *coloured = output.split("\x1b[")
    return plain + "".join([piece.lstrip("0123456789;?")[1:] for piece in coloured])
