"""The functions and classes that shipped Cython source declares, as a Python stub with docs."""

import re
from collections.abc import Callable
from textwrap import dedent, indent

from gemdocs_hooks.build.formats.python.skeleton import BRACKETS, COMMENT, LINE, STRING

_DEEPEST_INCLUDE = 3
_INCLUDE = re.compile(r"""^include ["']([\w./-]+)["']""", re.MULTILINE)
_STATEMENT = re.compile(rf"(?>(?:@{LINE})*){LINE}(?>(?:(?=[ \t\n#)\]}}]){LINE})*)", re.DOTALL)
_DECORATORS = r"(?P<decorators>(?:@[^\n]*\n)*)"
_CLASS = re.compile(
    rf"{_DECORATORS}(?:cdef (?:\w+ )*?)?class (?P<head>\w+(?:(?=\(){BRACKETS})?)[^:]*:"
)
_FUNCTION = re.compile(
    rf"{_DECORATORS}(?:def|cpdef)[ \t][^(\n]*?(?P<name>\w+) *(?=\()"
    rf"(?P<parameters>{BRACKETS})[^:]*:",
    re.DOTALL,
)
_KEPT_DECORATOR = re.compile(r"@(property|classmethod|staticmethod|\w+\.(setter|deleter))\n")
_DOC = re.compile(rf"[rRuU]?(?:{STRING})\s*(?:{COMMENT}\s*)*\Z", re.DOTALL)
_C_TYPE = re.compile(
    r"(?<=[(,])(\s*)(?:[\w.]+(?:\[[^]]*\])?[ *&]+)*?(\w+)(?: (?:not|or) None)?(?=\s*[=,)])"
)
_C_IN_BODY = re.compile(
    r"(?m)^( +)cdef\b.*\n(?:\1[] )].*\n|\n)*|<[\w.\[\]]+ ?\**>|(?<=[(, ])&(?=\w)"
)


def as_python(source: str, read_beside: Callable[[str], str]) -> str:
    for _ in range(_DEEPEST_INCLUDE):
        source = _INCLUDE.sub(lambda found: read_beside(found[1]), source)
    return _declarations(source, is_nested=False)


def _declarations(source: str, is_nested: bool) -> str:
    kept = []
    source += "\n"
    at = 0
    while found := _STATEMENT.match(source, at):
        kept.append(_declaration(found[0].lstrip("\n"), is_nested))
        at = found.end()
    return "".join(kept)


def _declaration(statement: str, is_nested: bool) -> str:
    if function := _FUNCTION.match(statement):
        decorators = "".join(found[0] for found in _KEPT_DECORATOR.finditer(function["decorators"]))
        parameters = _C_TYPE.sub(r"\1\2", function["parameters"])
        body = _C_IN_BODY.sub("", statement[function.end() :])
        return f"{decorators}def {function['name']}{parameters}:{body}"
    if not is_nested and (declared := _CLASS.match(statement)):
        body = _declarations(dedent(statement[declared.end() :].partition("\n")[2]), is_nested=True)
        return f"class {declared['head']}:\n{indent(body + 'pass', '    ')}\n"
    is_import = statement.startswith(("from ", "import ")) and "cimport" not in statement
    return statement if is_import or _DOC.match(statement) else ""
