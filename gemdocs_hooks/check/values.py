"""Words the rule that a value breaks, and finds the value that was meant."""

import math
import re
from collections.abc import Iterator
from typing import Any

from jsonschema import ValidationError

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.config_file import Where, as_dict
from gemdocs_hooks.check.rules import Schema, rule_table

_WORDS_FOR_FALSE = ("0.0", "0", "no", "off", "false", "disabled", "never")


def explain(language: str, where: Where, error: ValidationError) -> Iterator[tuple[str, str, str]]:
    """For each mistake in the error: what tells it apart, the problem and the fix."""
    value: Any = error.instance
    schema = as_dict(error.schema)
    name = wording.subject(where)
    if error.validator != "required":
        detail = "" if error.validator == "type" else wording.digest(value)
        rule = _rule(str(error.validator), value, schema)
        yield detail, f"{name} {rule}", _fix(language, where, value, schema)
        return
    for key in schema["required"]:
        if key not in value:
            sample = wording.example(schema.get("properties", {}).get(key, {}))
            fix = f"Add {wording.snippet(language, (key,), sample)}."
            yield key, f"{name} is missing `{key}`, which is required", fix


def as_number(value: object) -> float | None:
    """The number that JavaScript takes the value for, if it is written in decimal."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return None if math.isnan(number) else number


def _rule(keyword: str, value: object, schema: Schema) -> str:
    if "enum" in schema:
        choices = wording.quoted_list(schema["enum"])
        return f"must be one of {choices}" if len(schema["enum"]) > 1 else f"must be {choices}"
    if keyword == "type":
        if isinstance(value, float) and "integer" in wording.types_of(schema):
            return f"must be {wording.expected_type(schema)}, with no fraction"
        return f"must be {wording.expected_type(schema)}, not {wording.actual_type(value)}"
    if keyword in ("minimum", "exclusiveMinimum", "maximum"):
        return _range_rule(keyword, schema)
    if keyword == "pattern":
        return str(schema.get("rule", f"must match the pattern `{schema['pattern']}`"))
    return str(schema.get("rule", "must not be empty"))


def _range_rule(keyword: str, schema: Schema) -> str:
    if "minimum" in schema and "maximum" in schema:
        return f"must be in the range {schema['minimum']} to {schema['maximum']}"
    limit = schema[keyword]
    if keyword == "maximum":
        return f"must be at most {limit}"
    if keyword == "minimum":
        return f"must be positive, at least {limit}" if limit > 0 else f"must be at least {limit}"
    return "must be positive, greater than 0" if limit == 0 else f"must be greater than {limit}"


def _fix(language: str, where: Where, value: object, schema: Schema) -> str:
    if schema.get("not") == {}:
        return "Remove it."
    better = _better_value(value, schema)
    fix = f"Write {wording.snippet(language, where, better)}."
    if isinstance(better, dict) and where and list(better) in (["enabled"], ["name"]):
        fix = f"The value goes in {wording.subject((*where, *better))}. {fix}"
    return f"{fix} {schema.get('advice', '')}".strip()


def _better_value(value: object, schema: Schema) -> object:
    """What was probably meant, or else an example. Only a name is taken from the file."""
    if isinstance(value, str) and (meant := _better_text(value, schema)):
        return meant
    if wording.types_of(schema) == ["boolean"]:
        return str(value).lower() not in _WORDS_FOR_FALSE
    if isinstance(value, bool) and "enabled" in schema.get("properties", {}):
        return {"enabled": value}
    number = as_number(value)
    if number is not None and "minimum" in schema and "maximum" in schema:
        return round(min(max(number, schema["minimum"]), schema["maximum"]))
    return wording.example(schema)


def _better_text(text: str, schema: Schema) -> str | None:
    if "enum" in schema:
        choices = [choice for choice in schema["enum"] if isinstance(choice, str)]
        for synonym in rule_table("hints")["values"].get(wording.squashed(text), []):
            if synonym in choices:
                return str(synonym)
        return wording.nearest_name(text, choices, 0.5)
    if schema.get("slug") and wording.safe_name(text) == text:
        words = re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])", text)
        return "-".join(words).lower()
    return None
