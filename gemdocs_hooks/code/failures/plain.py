"""A complaint that a program printed by itself, with no class and no place."""

from gemdocs_hooks.code.failures.failure import Failure

MOST_READ = 4000
MOST_COMPLAINTS = 3
MOST_PHRASES = 3
MOST_WORDS = 4
SHORTEST_PHRASE = 14
_COMPLAINING = (
    "error", "warn", "deprecat", "invalid", "unknown", "not ", "n't ", "non-", " no ", "fail",
    "must ", "missing", "instead", "unable", "unsupported", "expected", "removed", "renamed",
    "required", "will stop", "no longer",
)  # fmt: skip


def failures(output: str, language: str) -> list[Failure]:
    """The first lines that sound like one."""
    found: list[Failure] = []
    if "\n    at " in output:  # then it only passes on an error
        return found
    for line in dict.fromkeys(output[-MOST_READ:].splitlines()):
        if len(found) < MOST_COMPLAINTS and _is_complaint(line) and phrases_of(line):
            found.append(Failure(language, "", line))
            found[-1].is_plain = True
    return found


def _is_complaint(line: str) -> bool:
    """A help text indents its entries, and a warning with a class has a reader of its own."""
    if line.startswith(("  ", "(")) or "Warning: " in line[1:]:
        return False
    return any(map(line.lower().count, _COMPLAINING))


def _is_plain(word: str) -> bool:
    return word.replace("-", "").isalpha() and word[0] != "-"


def phrases_of(message: str) -> list[str]:
    """Its first runs of plain words, which the code that printed it is likely to hold as is."""
    runs: list[list[str]] = [[]]
    for written in message.partition("\n")[0].split():
        word = written.rstrip(".,:;!")
        is_plain = _is_plain(word)
        if is_plain:
            runs[-1].append(word)
        if not is_plain or word != written:
            runs.append([])
    phrases = [" ".join(run[:MOST_WORDS]) for run in runs if len(run) > 1]
    return [phrase for phrase in phrases if len(phrase) >= SHORTEST_PHRASE][:MOST_PHRASES]
