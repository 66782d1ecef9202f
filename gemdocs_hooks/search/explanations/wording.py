"""The names in a message, a doc or a piece of code, and what their spelling tells."""

from gemdocs_hooks.code.failures.failure import Failure
from gemdocs_hooks.core.symbols import words_of

_OF_ANY_ERROR = {
    "error", "exception", "warning", "type", "value", "runtime", "attribute", "key", "range",
    "syntax", "user", "os", "not", "implemented", "invalid", "import", "panic",
}  # fmt: skip
_NOT_IN_NAMES = bytes(code for code in range(128) if not f"a{chr(code)}".isidentifier())
_TO_SPACES = bytes.maketrans(_NOT_IN_NAMES, b" " * len(_NOT_IN_NAMES))


def names_in(text: str) -> list[str]:
    spaced = text.encode("ascii", "replace").translate(_TO_SPACES).decode()
    return list(dict.fromkeys(filter(str.isidentifier, spaced.split())))


def keywords_in(code: str) -> list[str]:
    """The names that its calls give values to, as keywords or as an object's keys."""
    arguments = code.partition("(")[2]
    return [name for name in names_in(arguments) if f"{name}=" in code or f"{name}: " in code]


def code_in_message(message: str) -> list[str]:
    """The names, perhaps dotted, that it does not write as words of a sentence."""
    found = []
    for word in message.replace("(", "( ").replace("<", " <").split():
        name = word.strip("`'\".,;:()[]<>?")
        is_code = "." in name or word[0] == "<" or is_written_as_code(name, word)
        if is_code and name.replace(".", "_").isidentifier():
            found.append(name)
    return list(dict.fromkeys(found))


def code_in_doc(doc: str) -> list[str]:
    """The names, perhaps dotted, that its prose sets off as code."""
    prose = " ".join(doc.split("```")[::2])
    starts = [code.partition("(")[0].partition("=")[0] for code in prose.split("`")[1::2]]
    names = dict.fromkeys([start.strip("~.@ ") for start in starts])
    return [name for name in names if name.replace(".", "_").isidentifier()]


def words_of_class(failure: Failure) -> list[str]:
    """`markup` for a `MarkupError`. Those of the language's own classes say nothing."""
    return [word for word in words_of(failure.kind.rpartition(".")[2]) if word not in _OF_ANY_ERROR]


def said_in(failure: Failure) -> list[str]:
    """A compiler's message spells out whole types, so only the name that it complains of counts."""
    names = [] if failure.is_from_compiler else names_in(failure.message)
    return [failure.complaint.name, *names] if failure.complaint else names


def is_written_as_code(name: str, text: str) -> bool:
    forms = (f"`{name}`", f"`{name}:", f"'{name}'", f'"{name}"', f"{name}=", f"{name}(", f".{name}")
    return is_compound(name) or any(map(text.count, forms))


def is_compound(name: str) -> bool:
    """Whether it is made of several words, as no word of a sentence is."""
    return len(words_of(name)) > 1
