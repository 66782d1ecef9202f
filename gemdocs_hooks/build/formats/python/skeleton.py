"""Parses a module without the insides of its functions.

They are most of a file and say little about its names. So each is cut out first and kept as text,
to be parsed only if it proves to matter. Newer syntax in a body then costs nothing, either.
"""

import ast
import re
from typing import NamedTuple

_DEEPEST_BRACKETS = 10

# Groups repeat inside `(?>...)`, since `*+` after a group is faulty before Python 3.11.5.
STRING = (
    r'"""(?>(?:[^"\\]++|\\.|"(?!""))*)"""'
    r"|'''(?>(?:[^'\\]++|\\.|'(?!''))*)'''"
    r'|"(?>(?:[^"\\\n]++|\\.)*)"'
    r"|'(?>(?:[^'\\\n]++|\\.)*)'"
)
COMMENT = r"#[^\n]*+"


def _inside_brackets(depth: int) -> str:
    nested = rf"|[(\[{{]{_inside_brackets(depth - 1)}[)\]}}]" if depth else ""
    return rf"""(?>(?:[^][(){{}}"'#]++|{STRING}|{COMMENT}{nested})*)"""


_INSIDE = _inside_brackets(_DEEPEST_BRACKETS)
BRACKETS = rf"[(\[{{]{_INSIDE}[)\]}}]"
LINE = rf"""(?>(?:[^\n"'#\\]++|{STRING}|{COMMENT}|\\.)*)\n"""
_DEF = r"(?:async[ \t]++)?def[ \t]"
_OTHER_LINES = re.compile(rf"(?>(?:(?![ \t]*+{_DEF}){LINE})*)", re.DOTALL)
_FUNCTION = re.compile(
    rf"(?P<start>(?P<indent>[ \t]*+){_DEF}[ \t]*+\w++)[ \t]*+(?:{BRACKETS}(?=\())?"
    rf"\((?P<parameters>{_INSIDE})\)[ \t\\\n]*+"
    rf"""(?:->(?P<returns>(?>(?:[^][(){{}}"'#:]++|{STRING}|{BRACKETS})*)))?:"""
    rf"(?>(?:[ \t]*+(?:{COMMENT})?\n(?>(?:[ \t]*+(?:{COMMENT})?\n)*)"
    rf"(?:[ \t]++(?P<doc>[rRuU]?(?:{STRING}))[ \t]*+(?:{COMMENT})?\n)?"
    rf"(?P<body>(?>(?:(?:(?P=indent)[ \t]|[ \t\f]*+(?=[#\n])){LINE})*))"
    rf"|(?P<one_line>{LINE})))",
    re.DOTALL,
)
# What Python 3.12 and 3.15 added outside functions. The project's Python may be newer than ours.
_NEWER_SYNTAX = (
    (re.compile(rf"^([ \t]*class \w+)(?=\[){BRACKETS}", re.MULTILINE | re.DOTALL), r"\1"),
    (re.compile(rf"^([ \t]*)type (\w+)(?:{BRACKETS})? =", re.M | re.S), r"\1\2: TypeAlias ="),
    (re.compile(r"^([ \t]*)lazy (?=import |from )", re.MULTILINE), r"\1"),
)
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class FunctionText(NamedTuple):
    parameters: str
    returns: str
    doc_literal: str
    body: str


class Skeleton:
    """A module's tree. Each function has no parameters, and its body is its place in `functions`.

    Raises one of `PARSE_ERRORS`.
    """

    def __init__(self, source: str) -> None:
        self.functions: list[FunctionText] = []
        source = source.replace("\r", "\n").replace("\n\f", "\n")
        try:
            self._read(source + "\n")
        except SyntaxError:  # an odd layout misleads the cutting, and unparsing tidies any layout
            self._read(ast.unparse(ast.parse(source)) + "\n")
        self.lines = self.text.split("\n")

    def text_of(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> FunctionText:
        place = self.lines[function.lineno - 1].rpartition("():")[2]
        if not place.isdecimal() or int(place) >= len(self.functions):
            raise SyntaxError(f"the definition of {function.name} is laid out oddly")
        return self.functions[int(place)]

    def code(self, node: ast.expr) -> str:
        """An expression as it is written, on one line."""
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        line = self.lines[node.lineno - 1]
        if line.isascii():
            return line[node.col_offset : node.end_col_offset]
        return line.encode()[node.col_offset : node.end_col_offset].decode()

    def _read(self, source: str) -> None:
        self.text = self._without_functions(source)
        try:
            self.tree = ast.parse(self.text)
        except SyntaxError:
            for pattern, older in _NEWER_SYNTAX:
                self.text = pattern.sub(older, self.text)
            self.tree = ast.parse(self.text)

    def _without_functions(self, source: str) -> str:
        self.functions.clear()
        kept = []
        at = 0
        while (others := _OTHER_LINES.match(source, at)) and others.end() < len(source):
            function = _FUNCTION.match(source, others.end())
            if not function:
                raise SyntaxError("its brackets or strings do not close")
            kept += [others[0], f"{function['start']}():{len(self.functions)}\n"]
            self.functions.append(_function_text(function))
            at = function.end()
        return "".join(kept) + source[at:]


def _function_text(function: re.Match[str]) -> FunctionText:
    body = function["body"]
    if body is None:
        body = " " + function["one_line"].lstrip()
    return FunctionText(
        function["parameters"], function["returns"] or "", function["doc"] or "", body
    )
