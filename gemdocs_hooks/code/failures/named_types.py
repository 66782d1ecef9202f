"""The types that a language's own message names, any of which may be a library's."""

import builtins

from gemdocs_hooks.code.failures.failure import Failure

MOST_TYPES = 4
_ABOUT_OBJECTS = ("TypeError", "AttributeError")
_OF_SLIPS = (
    "type 'number' is not", "type 'string' is not", "type 'boolean' is not", "| undefined' is not",
    "| null' is not", "is possibly '", "Cannot find name", "is declared but", "implicitly has",
)  # fmt: skip
_BUILT_IN = (
    "NoneType", "function", "method", "module", "generator", "coroutine", "Array", "Date", "Error",
    "Map", "Object", "Omit", "Partial", "Pick", "Promise", "Record", "Set", "JSON",
)  # fmt: skip
_AROUND_A_NAME = str.maketrans("'\"`#<>()[]|,", " " * 12)


def types_in(failure: Failure) -> list[str]:
    """But for the language's own."""
    first_line = failure.message.partition("\n")[0]
    if failure.language == "python":
        is_telling = failure.kind in _ABOUT_OBJECTS and not failure.complaint
        names = _spelt_as_types(first_line) if is_telling else []
    elif failure.is_from_compiler:
        is_telling = failure.language == "typescript" and not any(map(first_line.count, _OF_SLIPS))
        names = _quoted_types(first_line) if is_telling else []
    else:
        names = [rest.partition(">")[0] for rest in first_line.split("#<")[1:]]
    return [n for n in names if not hasattr(builtins, n) and n not in _BUILT_IN][:MOST_TYPES]


def _spelt_as_types(line: str) -> list[str]:
    """As in `not Shelf`, `type int64` and `'kiln.Kiln' object`."""
    words = line.translate(_AROUND_A_NAME).split()
    names = []
    for before, word in zip(["", *words], words, strict=False):
        is_capitalised = bool(before) and not word.islower()
        if is_capitalised or before == "type" or f"'{word}'" in line:
            names.append(word.partition(".__")[0])
    return [name for name in names if name.replace(".", "_").isidentifier()]


def _quoted_types(line: str) -> list[str]:
    """The last first, which is the one that was wanted. Their arguments do not count."""
    starts = [quoted.translate(_AROUND_A_NAME).split()[:1] for quoted in line.split("'")[1::2]]
    return [name for start in reversed(starts) for name in start if name[0].isupper()]
