"""Which parameter of a call an error is about."""

from gemdocs_hooks.code.failures.failure import Failure
from gemdocs_hooks.core.symbols import words_of

SHORTEST_NAME = 3
MOST_FUNCTIONS = 3
_OF_ANY_ERROR = {
    "error", "exception", "warning", "type", "value", "runtime", "attribute", "key", "range",
    "syntax", "user", "os", "not", "implemented", "invalid", "import", "panic",
}  # fmt: skip
_OF_SWITCHES = {
    "allow", "ignore", "skip", "strict", "check", "verify", "validate", "relax", "force", "errors",
    "handle", "silent", "safe", "raise", "throw", "disable", "enable", "enforce", "max", "limit",
    "tolerance", "unknown", "invalid", "missing", "default", "fallback", "only", "auto",
}  # fmt: skip


def names_in(text: str) -> list[str]:
    spaced = "".join([letter if letter.isalnum() or letter == "_" else " " for letter in text])
    return list(dict.fromkeys(filter(str.isidentifier, spaced.split())))


def concerned(parameters: list[str], failure: Failure, tested: list[str]) -> list[str]:
    """Those that the message names as code, that the library tested, or that share its words."""
    said = said_in(failure)
    quoted = [name for name in said if is_written_as_code(name, failure.message)]
    raising = [frame.function for frame in failure.library_frames[-MOST_FUNCTIONS:]]
    raising += words_of_class(failure)
    in_words = [name.lower() for name in said]
    guessed = [
        *_made_of(parameters, raising),
        *tested,
        *in_words,
        *_sharing_a_word(parameters, said),
    ]
    names = dict.fromkeys([*quoted, *[name for name in guessed if len(name) >= SHORTEST_NAME]])
    return [name for name in names if name in parameters]


def _made_of(parameters: list[str], functions: list[str]) -> list[str]:
    """As `encoding` is of the words of `validateEncoding`."""
    words = set(words_of("_".join(functions)))
    return [name for name in parameters if words.issuperset(words_of(name) or [""])]


def _sharing_a_word(parameters: list[str], said: list[str]) -> list[str]:
    words = {name.lower() for name in said if len(name) > SHORTEST_NAME or not name.islower()}
    return [name for name in parameters if not words.isdisjoint(words_of(name))]


def words_of_class(failure: Failure) -> list[str]:
    """`markup` for a `MarkupError`. Those of the language's own classes say nothing."""
    return [word for word in words_of(failure.kind.rpartition(".")[2]) if word not in _OF_ANY_ERROR]


def said_in(failure: Failure) -> list[str]:
    """A compiler's message spells out whole types, so only the name that it complains of counts."""
    names = [] if failure.is_from_compiler else names_in(failure.message)
    return [failure.complaint.name, *names] if failure.complaint else names


def is_switch(name: str) -> bool:
    """Whether it is named like what turns a check off."""
    return not _OF_SWITCHES.isdisjoint(words_of(name))


def is_written_as_code(name: str, text: str) -> bool:
    forms = (f"`{name}`", f"`{name}:", f"'{name}'", f'"{name}"', f"{name}=", f"{name}(", f".{name}")
    return is_compound(name) or any(form in text for form in forms)


def is_compound(name: str) -> bool:
    """Whether it is made of several words, as no word of a sentence is."""
    return len(words_of(name)) > 1
