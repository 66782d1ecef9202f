"""Parses JSON as the host's `JSON.parse` does, and says in words what is wrong with it."""

import json
import re

from gemdocs_hooks.check.document import MAX_DEPTH, Document, Where, too_deep
from gemdocs_hooks.check.keys import is_note
from gemdocs_hooks.check.mistake import SUSPICION
from gemdocs_hooks.check.wording import subject
from gemdocs_hooks.core.fastjson import blank_comments

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_TOKEN = re.compile(rf'{_STRING}|[{{}}\[\],:]|[^\s{{}}\[\],:"]+', re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=[ \t\r\n]*+[}}\]])", re.DOTALL)
_NOT_JSON_NUMBER = re.compile(rf"{_STRING}|(NaN|-?Infinity)", re.DOTALL)
_SPACE = " \t\r\n"


def parse_json(path: str, text: str, topic: str, consequence: str, *, comments: bool) -> Document:
    """A BOM, comments and trailing commas are reported and then read past, to find the rest."""
    document = Document(path, text, "JSON", topic)
    source = document.without_bom(consequence)
    plain = blank_comments(source)
    if plain != source and not comments:
        first = next(at for at, (a, b) in enumerate(zip(plain, source, strict=True)) if a != b)
        cause = f"This file is strict JSON and cannot hold a comment, so {consequence}."
        document.add_syntax(first, "comment", cause, "Remove every `//` and `/* */` comment.")

    def drop_comma(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        cause = f"A trailing comma is a JSON syntax error, so {consequence}."
        fix = "Remove the comma before the closing `}` or `]`."
        document.add_syntax(found.start(), "trailing comma", cause, fix)
        return " "

    # Python reads NaN and Infinity, which JavaScript does not: make them fail as any bare word.
    plain = _NOT_JSON_NUMBER.sub(lambda found: "x" * len(found[0]) if found[1] else found[0], plain)
    plain = _TRAILING_COMMA.sub(drop_comma, plain)
    try:
        document.data = json.loads(plain, parse_int=float)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        problem, fix = _diagnose(error, plain)
        offset = min(error.pos, len(plain.rstrip(_SPACE)))
        cause = f"JSON syntax error: {problem}, so {consequence}."
        document.add_syntax(offset, problem, cause, fix)
    else:
        document.parsed = True
        _locate_keys(document, plain)
    return document


def _diagnose(error: json.JSONDecodeError, text: str) -> tuple[str, str]:
    """The problem and its fix. Nothing of the text is quoted."""
    here, message = text[error.pos : error.pos + 1], error.msg
    if not text.strip(_SPACE):
        return "the file is empty", "Write a JSON object, at least `{}`."
    if "escape" in message:
        return "a backslash starts an invalid escape", "Double each backslash (`\\\\`), or use `/`."
    if "control character" in message or "Unterminated" in message:
        fix = "Close the double quote, and escape a newline as `\\n` and a tab as `\\t`."
        return "a string is unterminated, or holds a raw line break or control character", fix
    if not here:
        return "the file ends with an unclosed brace or bracket", "Add the closing `}` or `]`."
    if here == "`":
        return "it holds a Markdown code fence (backticks)", "Remove the fence; keep only the JSON."
    if here == "#":
        return "`#` does not start a comment in JSON", "Remove the comment."
    if here in "'‘’“”":
        return "it uses single quotes or curly quotes", 'Use straight double quotes (").'
    if here.isspace() or not here.isprintable():
        return "it holds an invisible character", "Replace it with a plain space."
    if "Extra data" in message:
        fix = "Keep one top-level object: merge the rest into it, or remove the extra brace."
        return "extra text follows the end of the top-level value", fix
    if "',' delimiter" in message:
        if here in "}]":
            return "a closing brace or bracket is mismatched", "Close `{` with `}`, `[` with `]`."
        fix = 'Put a comma between entries, and escape a double quote in a string as `\\"`.'
        return "a comma is missing before this point", fix
    if "':' delimiter" in message:
        return "a colon is missing after a key", 'Write `"key": value`.'
    if here == ",":
        return "there is an extra comma or a missing value", "Remove the comma, or add the value."
    if "property name" in message:
        return "a key is unquoted", 'Put each key in double quotes: `"key": value`.'
    fix = "Put text in double quotes, and write `true`, `false` and `null` in lowercase."
    return "a value is missing or unquoted", fix


def _locate_keys(document: Document, text: str) -> None:
    """Record where each key and list item of valid JSON starts."""
    where: list[str | int] = []
    previous = ""
    for found in _TOKEN.finditer(text):
        token = found[0]
        if previous in ("{", "[", ",") and token not in ("}", "]"):
            last = where[-1]
            where[-1] = last + 1 if isinstance(last, int) else json.loads(token)
            _record(document, tuple(where), found.start())
        if token in ("{", "["):
            where.append("" if token == "{" else -1)
            if len(where) > MAX_DEPTH:
                raise too_deep()
        elif token in ("}", "]"):
            where.pop()
        previous = token


def _record(document: Document, where: Where, offset: int) -> None:
    earlier = document.offsets.get(where, -1)
    document.offsets[where] = offset
    # A key from an earlier copy of its parent is no duplicate: the parent is.
    if earlier > document.offsets.get(where[:-1], -1) and not is_note(str(where[-1])):
        cause = f"{subject(where)} is a duplicate key, and only the last one counts."
        document.syntax.append(
            document.mistake(where, f"{SUSPICION}:duplicate", cause, "Merge them into one.")
        )
