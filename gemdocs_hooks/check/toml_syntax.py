"""Parses TOML as the host does. So far its parser knows TOML 0.5, and `tomllib` a later one."""

import re
import tomllib
from collections.abc import Iterator

from gemdocs_hooks.check.config_file import MAX_DEPTH, ConfigFile, Where, too_deep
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
# The starts of tomllib's messages for new escapes, and for an inline table over several lines.
_ALLOWED_BY_TOML_1_1 = "Unescaped|Unclosed inline|Invalid initial character"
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


def parse_toml(file: ConfigFile) -> None:
    source = file.without_bom()
    bare = _TOKEN.sub(lambda found: "\0" * len(found[0]), source)
    if _LONG_KEY.search(bare):  # tomllib takes quadratic time and memory on one
        raise too_deep()
    try:
        file.data = tomllib.loads(source)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        _report_error(file, str(error))
        return
    file.is_parsed = True
    _locate_keys(file, bare)
    _report_newer_syntax(file, source)


def _report(file: ConfigFile, offset: int, problem: str, fix: str) -> None:
    file.add_syntax(offset, problem, f"TOML syntax error: {problem}", fix)


def _report_error(file: ConfigFile, message: str) -> None:
    offset = len(file.text.rstrip())
    if place := re.search(r"\(at line (\d+), column \d+\)$", message):
        lines = file.text.split("\n")[: int(place[1])]
        offset = len("\n".join(lines))
    may_be_newer = re.match(_ALLOWED_BY_TOML_1_1, message) and not file.is_refused("TOML 1.1")
    if may_be_newer or _HOST_MAY_ACCEPT.search(file.text):
        raise file.doubt(offset)
    for start, problem, fix in _PROBLEMS:
        if re.match(start, message):
            return _report(file, offset, problem, fix)
    raise file.doubt(offset)


def _report_newer_syntax(file: ConfigFile, source: str) -> None:
    """What TOML 1.0 allows and 0.5 does not."""
    if file.is_refused("quote before the closing three"):
        for found in _TOKEN.finditer(source):
            if _closes_with_extra_quote(found["long"] or ""):
                fix = "Put a space or a line break between the last quote and the closing three."
                _report(file, found.end(), "a quote touches the closing triple quotes", fix)
    for where in _mixed_lists(file.data, ()):
        if file.is_refused("mixed list"):
            cause = f"{subject(where)} is a list (array) of mixed types, so {file.consequence}."
            fix = "Give every item the same type, such as all strings."
            file.syntax.append(file.mistake(where, "syntax:mixed list", cause, fix))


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


def _locate_keys(file: ConfigFile, bare: str) -> None:
    """Record where each table and unquoted key starts. `bare` has no strings or comments."""
    table: Where = ()
    last_index: dict[Where, int] = {}
    for found in _STATEMENT.finditer(bare):
        if found["key"]:
            file.offsets.setdefault((*table, found["key"]), found.start())
            continue
        table = ()
        names = found["table"].split(".")
        for depth, name in enumerate(names, 1):
            table += (name.strip(),)
            file.offsets.setdefault(table, found.start())
            if found["open"] == "[[" and depth == len(names):
                last_index[table] = last_index.get(table, -1) + 1
            if table in last_index:
                table += (last_index[table],)
        file.offsets.setdefault(table, found.start())
