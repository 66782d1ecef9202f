"""Parses TOML as the host does. Its parser knows TOML 0.5, and `tomllib` a later version."""

import re
import tomllib
from collections.abc import Iterator

from gemdocs_hooks.check.document import MAX_DEPTH, Document, Where, parser_doubt, too_deep
from gemdocs_hooks.check.wording import subject

_TOKEN = re.compile(
    r'''(?P<long>"""(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})?|'{3}(?:[^']|'(?!''))*+(?:'{3,5})?)'''
    r"""|(?P<short>"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?)"""
    r"|(?P<comment>#[^\n]*)",
    re.DOTALL,
)
_STATEMENT = re.compile(
    r"^[ \t]*+(?:(?P<open>\[\[?)(?P<table>[\w. -]++)\]|(?P<key>[\w-]++)[ \t]*+[=.])", re.MULTILINE
)
_LONG_KEY = re.compile(rf"\.(?:[^.=,\n]*+\.){{{MAX_DEPTH}}}")
# The host's parser lets through some control characters, and a comma that ends an inline table.
_HOST_MAY_ACCEPT = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|,[ \t]*+\}")
_QUOTE = 'Put text in quotes, as in `key = "text"`; booleans are lowercase `true` and `false`.'
_MULTILINE = 'Close the quote. Text of several lines needs triple quotes: `"""..."""`.'
_BACKSLASH = (
    "Double each backslash (`\\\\`), or use a literal string in single quotes: "
    "`'...'`, or `'''...'''` for several lines."
)
# The start of tomllib's message, the problem, and its fix. Its messages may quote the file.
_PROBLEMS = (
    ("Unescaped|Invalid hex|Escaped char", "a backslash starts an invalid escape", _BACKSLASH),
    (
        "Unterminated string|Illegal character|Found invalid character|Expected \"'",
        "a string is unterminated (unclosed), or holds a line break",
        _MULTILINE,
    ),
    ("Cannot overwrite|Duplicate", "a key is defined twice (duplicate)", "Keep only one of them."),
    (
        "Cannot declare",
        "a table is defined twice (duplicate)",
        "Start each entry of a list of tables with double brackets, as in `[[rule]]`.",
    ),
    ("Invalid value", "a value is missing or unquoted", _QUOTE),
    (
        "Expected '='|Invalid statement",
        "the line is not `key = value`",
        'Write TOML, not YAML, JSON or Markdown front matter: `key = "value"`, with an equals '
        "sign. A comment starts with `#`.",
    ),
    (
        "Expected newline",
        "extra text follows a value",
        'Put one `key = value` on a line, with no comma. In a string, escape a quote as `\\"`.',
    ),
    (
        "Unclosed array",
        "a list (array) lacks a comma or its closing bracket",
        'Write `["a", "b"]`.',
    ),
    ("Expected '\\]", "a table header lacks its closing bracket", "Write it as `[[name]]`."),
    (
        "Unclosed inline|Invalid initial character",
        "a key is malformed, or an inline table is not closed on its line",
        "Start a key with a letter, and write an inline table on one line: `{ key = true }`.",
    ),
)


def parse_toml(path: str, text: str, topic: str, consequence: str) -> Document:
    document = Document(path, text, "TOML", topic)
    source = document.without_bom(consequence)
    bare = _TOKEN.sub(lambda found: "\0" * len(found[0]), source)
    if _LONG_KEY.search(bare):  # tomllib takes quadratic time and memory on one
        raise too_deep()

    def report(offset: int, problem: str, fix: str) -> None:
        cause = f"TOML syntax error: {problem}, so {consequence}."
        document.add_syntax(offset, problem, cause, fix)

    try:
        document.data = tomllib.loads(source)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        report(*_diagnose(document, str(error)))
        return document
    document.parsed = True
    _locate_keys(document, bare)
    for found in _TOKEN.finditer(source):
        if _closes_with_extra_quote(found["long"] or ""):
            fix = "Put a space or a line break between the last quote and the closing three."
            report(found.end(), "a quote touches the closing triple quotes", fix)
    for where in _mixed_lists(document.data, ()):
        cause = f"{subject(where)} is a list (array) of mixed types, so {consequence}."
        fix = "Give every item the same type, such as all strings."
        document.syntax.append(document.mistake(where, "syntax:mixed list", cause, fix))
    return document


def _diagnose(document: Document, message: str) -> tuple[int, str, str]:
    place = re.search(r"\(at line (\d+), column \d+\)$", message)
    lines = document.text.split("\n")
    offset = len("\n".join(lines[: int(place[1])]) if place else document.text.rstrip())
    if not _HOST_MAY_ACCEPT.search(document.text):
        for start, problem, fix in _PROBLEMS:
            if re.match(start, message):
                return offset, problem, fix
    raise parser_doubt("TOML", document.line_at(offset))


def _closes_with_extra_quote(string: str) -> bool:
    inside = string[3:-3]
    if string.startswith('"'):
        inside = re.sub(r"\\.", "_", inside, flags=re.DOTALL)
    return bool(inside) and inside[-1] == string[0]


def _mixed_lists(value: object, where: Where) -> Iterator[Where]:
    if len(where) > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _mixed_lists(child, (*where, key))
    elif isinstance(value, list):
        if len({type(item) for item in value}) > 1:
            yield where
        for index, item in enumerate(value):
            yield from _mixed_lists(item, (*where, index))


def _locate_keys(document: Document, bare: str) -> None:
    """Record where each table and unquoted key starts. `bare` has no strings or comments."""
    table: Where = ()
    last_index: dict[Where, int] = {}
    for found in _STATEMENT.finditer(bare):
        if found["key"]:
            document.offsets.setdefault((*table, found["key"]), found.start())
            continue
        table = ()
        names = found["table"].split(".")
        for depth, name in enumerate(names, 1):
            table += (name.strip(),)
            document.offsets.setdefault(table, found.start())
            if found["open"] == "[[" and depth == len(names):
                last_index[table] = last_index.get(table, -1) + 1
            if table in last_index:
                table += (last_index[table],)
        document.offsets.setdefault(table, found.start())
