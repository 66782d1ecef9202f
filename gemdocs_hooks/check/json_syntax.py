"""Parses JSON as the host's `JSON.parse` does, and says in words what is wrong with it."""

import json
import re

from gemdocs_hooks.check.config_file import MAX_DEPTH, ConfigFile, Where, too_deep
from gemdocs_hooks.check.meant_key import is_note
from gemdocs_hooks.check.mistake import SUSPICION
from gemdocs_hooks.check.wording import subject
from gemdocs_hooks.core.fastjson import blank_comments

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[{{}}\[\],:]|[^\s{{}}\[\],:"]+', re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=[ \t\r\n]*+[}}\]])", re.DOTALL)
_NOT_JSON_NUMBER = re.compile(rf"{_STRING}|(NaN|-?Infinity)", re.DOTALL)
_SPACE = " \t\r\n"
# Each problem and its fix, by a pattern for Python's message, a bar and the character at fault.
# The message itself is never repeated, as it may quote the file.
_PROBLEMS = (
    (
        "escape",
        "a backslash starts an invalid escape",
        "Double each backslash (`\\\\`), or use `/`.",
    ),
    (
        "control character|Unterminated",
        "a string is unterminated, or holds a raw line break or control character",
        "Close the double quote, and escape a newline as `\\n` and a tab as `\\t`.",
    ),
    (r"\|$", "the file ends with an unclosed brace or bracket", "Add the closing `}` or `]`."),
    (r"\|`", "it holds a Markdown code fence (backticks)", "Remove the fence; keep only the JSON."),
    (r"\|#", "`#` does not start a comment in JSON", "Remove the comment."),
    (r"\|['‘’“”]", "it uses single quotes or curly quotes", 'Use straight double quotes (").'),
    (r"\|invisible", "it holds an invisible character", "Replace it with a plain space."),
    (
        "Extra data",
        "extra text follows the end of the top-level value",
        "Keep one top-level object: merge the rest into it, or remove the extra brace.",
    ),
    (
        r"',' delimiter\|[}\]]",
        "a closing brace or bracket is mismatched",
        "Close `{` with `}`, `[` with `]`.",
    ),
    (
        "',' delimiter",
        "a comma is missing before this point",
        'Put a comma between entries, and escape a double quote in a string as `\\"`.',
    ),
    ("':' delimiter", "a colon is missing after a key", 'Write `"key": value`.'),
    (r"\|,", "there is an extra comma or a missing value", "Remove the comma, or add the value."),
    ("property name", "a key is unquoted", 'Put each key in double quotes: `"key": value`.'),
)


def parse_json(file: ConfigFile) -> None:
    """A BOM, comments and trailing commas are reported and then read past, to find the rest."""
    plain = _without_comments(file, file.without_bom())
    # Python reads NaN and Infinity, which JavaScript does not: make them fail as any bare word.
    plain = _NOT_JSON_NUMBER.sub(lambda found: "x" * len(found[0]) if found[1] else found[0], plain)
    plain = _without_trailing_commas(file, plain)
    try:
        file.data = json.loads(plain, parse_int=float)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        _report(file, error, plain)
    else:
        file.is_parsed = True
        _locate_keys(file, plain)


def _without_comments(file: ConfigFile, source: str) -> str:
    plain = blank_comments(source)
    if plain != source and file.is_refused("comment"):
        first = next(at for at, character in enumerate(plain) if character != source[at])
        problem = "This file is strict JSON and cannot hold a comment"
        file.add_syntax(first, "comment", problem, "Remove every `//` and `/* */` comment.")
    return plain


def _without_trailing_commas(file: ConfigFile, source: str) -> str:
    def drop_comma(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        if file.is_refused("trailing comma"):
            problem = "A trailing comma is a JSON syntax error"
            fix = "Remove the comma before the closing `}` or `]`."
            file.add_syntax(found.start(), "trailing comma", problem, fix)
        return " "

    return _TRAILING_COMMA.sub(drop_comma, source)


def _report(file: ConfigFile, error: json.JSONDecodeError, text: str) -> None:
    offset = min(error.pos, len(text.rstrip(_SPACE)))
    is_empty = not text.strip(_SPACE)
    if not file.is_refused("empty file" if is_empty else "loose syntax"):
        raise file.doubt(offset)
    if is_empty:
        problem = "the file is empty"
        fix = "Write a JSON object, at least `{}`."
    else:
        problem, fix = _diagnose(error.msg, text[error.pos : error.pos + 1])
    file.add_syntax(offset, problem, f"JSON syntax error: {problem}", fix)


def _diagnose(message: str, character: str) -> tuple[str, str]:
    if character.isspace() or not character.isprintable():
        character = "invisible"
    for pattern, problem, fix in _PROBLEMS:
        if re.search(pattern, f"{message}|{character}"):
            return problem, fix
    fix = "Put text in double quotes, and write `true`, `false` and `null` in lowercase."
    return "a value is missing or unquoted", fix


def _locate_keys(file: ConfigFile, text: str) -> None:
    """Record where each key and list item of valid JSON starts."""
    where: list[str | int] = []
    previous = ""
    for found in _TOKEN.finditer(text):
        token = found[0]
        if previous in ("{", "[", ",") and token not in ("}", "]"):
            last = where[-1]
            where[-1] = last + 1 if isinstance(last, int) else json.loads(token)
            _record(file, tuple(where), found.start())
        if token in ("{", "["):
            where.append("" if token == "{" else -1)
            if len(where) > MAX_DEPTH:
                raise too_deep()
        elif token in ("}", "]"):
            where.pop()
        previous = token


def _record(file: ConfigFile, where: Where, offset: int) -> None:
    earlier = file.offsets.get(where, -1)
    file.offsets[where] = offset
    # A key from an earlier copy of its parent is no duplicate: the parent is.
    if earlier > file.offsets.get(where[:-1], -1) and not is_note(str(where[-1])):
        cause = f"{subject(where)} is a duplicate key, and only the last one counts."
        file.syntax.append(
            file.mistake(where, f"{SUSPICION}:duplicate", cause, "Merge them into one.")
        )
