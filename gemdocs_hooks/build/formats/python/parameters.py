"""A function's parameters and its signature, from the text between its brackets."""

import ast
import re
from typing import NamedTuple

from gemdocs_hooks.build.formats.python.definitions import (
    Function,
    Variable,
    arguments_of,
    last_name,
    string_in,
)
from gemdocs_hooks.build.formats.python.notices import BARE_NOTICE
from gemdocs_hooks.build.formats.python.skeleton import (
    BRACKETS,
    COMMENT,
    PARSE_ERRORS,
    STRING,
)

_LONGEST_DETAILS = 140
_LONGEST_BRACKETS = 80
_PARAMETER = re.compile(
    rf"(?>(?:\s++|{COMMENT})*)(/|\*{{1,2}}\w*+|\w++|\Z)"
    rf"""((?>(?:[^][(){{}}"'#,]++|{STRING}|{COMMENT}|{BRACKETS})*)),?""",
    re.DOTALL,
)
_COMMENTS = re.compile(rf"({STRING})|{COMMENT}", re.DOTALL)
_BRACKETS = re.compile(BRACKETS, re.DOTALL)
_STRINGS_AND_BRACKETS = re.compile(f"{STRING}|{BRACKETS}", re.DOTALL)
_SLACK = re.compile(r"(?<=[(\[{]) |,? (?=[)\]}])")


class Parameter(NamedTuple):
    name: str
    """With its stars. It may be `/` or `*` alone."""
    details: str
    """Its annotation and default, as they follow the name."""
    doc: str = ""
    deprecation: str = ""

    @property
    def has_default(self) -> bool:
        return "=" in _STRINGS_AND_BRACKETS.sub("", self.details)


def parameters_of(function: Function) -> list[Parameter]:
    """Without `self` or `cls`."""
    found = []
    for name, details in _PARAMETER.findall(function.text.parameters):
        if "Annotated[" in details:
            found.append(without_annotated(name, details))
        elif name:
            found.append(Parameter(name, compact(details)))
    if found and function.scope.owner and found[0].name[0] != "*":
        if not function.is_decorated("staticmethod"):
            del found[0]
        if found and found[0].name == "/":
            del found[0]
    return found


def keywords_in(parameters: list[Parameter]) -> list[str] | None:
    """What a call may name. None if it may name anything."""
    names = [parameter.name for parameter in parameters]
    if names and names[-1].startswith("**"):
        return None
    if "/" in names:
        del names[: names.index("/") + 1]
    return [name for name in names if name[0] != "*"]


def required_keywords(parameters: list[Parameter]) -> list[str]:
    """The keyword-only parameters that have no default."""
    required = []
    is_keyword_only = False
    for parameter in parameters:
        if parameter.name[0] == "*":
            is_keyword_only = True
        elif is_keyword_only and not parameter.has_default:
            required.append(parameter.name)
    return required


def is_uninformative(parameters: list[Parameter]) -> bool:
    """Whether they are `*args, **kwargs` or the like."""
    return bool(parameters) and all(parameter.name[0] == "*" for parameter in parameters)


def listed(parameters: list[Parameter]) -> str:
    return ", ".join([parameter.name + parameter.details for parameter in parameters])


def compact(code: str) -> str:
    """On one line, without comments, and with what is very long left out."""
    if "#" in code:
        code = _COMMENTS.sub(r"\1", code)
    if "\n" in code:
        code = _SLACK.sub("", " ".join(code.split()))
    if len(code) > _LONGEST_DETAILS:
        code = _BRACKETS.sub(_shortened, code)
    return code.rstrip()


def _shortened(found: re.Match[str]) -> str:
    text = found[0]
    if len(text) <= _LONGEST_BRACKETS:
        return text
    start = text[1:_LONGEST_BRACKETS].rpartition(", ")[0]
    is_whole = start and not re.search(r"""[][(){}"']""", _STRINGS_AND_BRACKETS.sub("", start))
    return f"{text[0]}{start}, ...{text[-1]}" if is_whole else f"{text[0]}...{text[-1]}"


def without_annotated(name: str, details: str) -> Parameter:
    """`Annotated[int, Doc("...")]` is an `int`, with a doc."""
    try:
        function = ast.parse(f"def f(x{details}\n): pass").body[0]
    except PARSE_ERRORS:
        return Parameter(name, compact(details))
    declared = function.args  # type: ignore[attr-defined]
    annotation = declared.args[0].annotation
    if not isinstance(annotation, ast.Subscript) or not isinstance(annotation.slice, ast.Tuple):
        return Parameter(name, compact(details))
    if last_name(annotation) != "Annotated":
        return Parameter(name, compact(details))
    kind, *notes = annotation.slice.elts
    code = " = ".join(map(ast.unparse, [kind, *declared.defaults]))
    return Parameter(name, compact(f": {code}"), _noted(notes, "Doc"), _noted(notes, "deprecated"))


def _noted(notes: list[ast.expr], kind: str) -> str:
    for note in notes:
        if isinstance(note, ast.Call) and last_name(note) == kind:
            text = "".join(map(string_in, arguments_of(note)))
            return text or (BARE_NOTICE if kind == "deprecated" else "")
    return ""


def as_parameter(variable: Variable) -> Parameter:
    details = f": {variable.annotation}" if variable.annotation else ""
    if variable.value:
        details += f" = {variable.value_code or '...'}"
    if "Annotated[" in variable.annotation:
        return without_annotated(variable.name, details)
    return Parameter(variable.name, compact(details))
