"""Checks data against a JSON Schema, and words each failure with its fix.

Beside the standard keywords, a schema may hold:

- `unknownKeys`: what the host does with one; see `keys.py`.
- `rule`: the words for a `pattern`, or for a value with a form of its own.
- `advice`: a sentence to add to the fix.
- `slug`: the value is a name, so the fix may show it in a valid spelling.
- `title`: the name of the object's table of hints in `index/rules/hints.json`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.document import Document, Where
from gemdocs_hooks.check.keys import unknown_keys
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Schema, table

_VARIABLE = re.compile(r"\$[\w{]")
_JS_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:e[-+]?\d+)?|infinity)|0[box][\da-f]+")


@dataclass(frozen=True)
class Reading:
    """How the host reads one kind of file."""

    consequence: str
    """What a wrong value leads to, as a clause."""
    converts: bool = False
    """It expands `$VARIABLE`, and takes `"true"` and `"80"` for a boolean and a number."""
    unvalidated: bool = False
    """It validates nothing, so null counts as absent and any scalar does for a string."""


def check_shape(
    document: Document, schema: Schema, reading: Reading, base: Where = ()
) -> Iterator[Mistake]:
    """The mistakes in the part of the document at `base`."""
    data = document.data
    for step in base:
        data = data[step]
    reported = set()
    for error in Draft202012Validator(schema).iter_errors(data):
        where = (*base, *error.absolute_path)
        part: Any = error.schema
        keyword = str(error.validator)
        steps = pairwise(error.absolute_schema_path)
        keys = [str(key) for before, key in steps if before == "properties"]
        place = ".".join([schema.get("title", ""), *keys]).strip(".")
        if keyword == "additionalProperties":
            yield from unknown_keys(document, where, error, schema, place, reading.consequence)
        elif where not in reported and not _is_tolerated(error, reading):
            reported.add(where)  # a value of the wrong type fails its other rules too
            topic = ".".join(keys) if schema.get("title") == "settings" else ""
            for at, identity, cause, fix in _explain(document, where, error, part):
                link = ", so" if keyword == "required" else "; otherwise"
                cause = f"{cause}{link} {reading.consequence}."
                topic = topic or f"{document.topic} {' '.join(keys)}".strip()
                yield document.mistake(at, f"{keyword}:{place}:{identity}", cause, fix, topic)


def as_number(value: object) -> float | None:
    """The number that JavaScript takes the value for, if it is written in decimal."""
    try:
        return float(value) if type(value) in (int, float, str) else None  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        return None


def _is_tolerated(error: ValidationError, reading: Reading) -> bool:
    value, schema = error.instance, dict(error.schema)  # type: ignore[arg-type]
    types = set(wording.types_of(schema))
    does_no_harm = value is None or ("string" in types and isinstance(value, int | float))
    if reading.unvalidated and does_no_harm and error.path and "rule" not in schema:
        return True
    if not (reading.converts and isinstance(value, str)):
        return False
    if _VARIABLE.search(value):
        return not types or bool(types - {"array", "object"})
    if "boolean" in types and value.lower() in ("true", "false"):
        return True
    return "number" in types and bool(_JS_NUMBER.fullmatch(value.strip().lower()))


def _explain(
    document: Document, where: Where, error: ValidationError, schema: Schema
) -> Iterator[tuple[Where, str, str, str]]:
    """For each mistake in the error: its place, what tells it apart, the rule and the fix."""
    value: Any = error.instance
    name = wording.subject(where)
    if error.validator == "required":
        for key in (key for key in schema["required"] if key not in value):
            sample = wording.example(schema.get("properties", {}).get(key, {}))
            fix = f"Add {wording.snippet(document.language, (key,), sample)}."
            yield where, key, f"{name} is missing `{key}`, which is required", fix
        return
    better = _better_value(value, schema)
    fix = f"Write {wording.snippet(document.language, where, better)}."
    if isinstance(better, dict) and where and list(better) in (["enabled"], ["name"]):
        fix = f"The value goes in {wording.subject((*where, *better))}. {fix}"
    if advice := schema.get("advice"):
        fix = f"{fix} {advice}"
    if "enum" in schema:
        rule = f"must be {'one of ' * (len(schema['enum']) > 1)}{wording.listed(schema['enum'])}"
    elif error.validator == "type":
        rule = f"must be {wording.expected_type(schema)}, not {wording.actual_type(value)}"
        if isinstance(value, float) and "integer" in wording.types_of(schema):
            rule = f"must be {wording.expected_type(schema)}, with no fraction"
    elif "maximum" in schema:
        rule = f"must be in the range {schema['minimum']} to {schema['maximum']}"
    elif "minimum" in schema:
        rule = f"must be positive, at least {schema['minimum']}"
    else:
        rule = schema.get("rule", "must not be empty")
    yield where, "" if error.validator == "type" else wording.digest(value), f"{name} {rule}", fix


def _better_value(value: object, schema: Schema) -> object:
    """What was probably meant, or else an example. Only a name is taken from the file."""
    if "enum" in schema and isinstance(value, str):
        choices = [choice for choice in schema["enum"] if isinstance(choice, str)]
        synonyms = table("hints")["values"].get(wording.squashed(value), [])
        meant = next((word for word in synonyms if word in choices), None)
        return meant or wording.nearest(value, choices, 0.5) or wording.example(schema)
    if schema.get("slug") and isinstance(value, str) and wording.shown(value) == value:
        words = re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])", value)
        return "-".join(words).lower() or wording.example(schema)
    if wording.types_of(schema) == ["boolean"]:
        return str(value).lower() not in ("0.0", "0", "no", "off", "false", "disabled", "never")
    if isinstance(value, bool) and "enabled" in schema.get("properties", {}):
        return {"enabled": value}
    if "maximum" in schema and (number := as_number(value)) is not None and number == number:
        return round(min(max(number, schema["minimum"]), schema["maximum"]))
    return wording.example(schema)
