"""Spells keys, types and snippets for a message, without repeating a secret."""

import json
import re
import zlib
from collections.abc import Iterable

from gemdocs_hooks.check.config_file import Where
from gemdocs_hooks.check.rules import Schema

HIDDEN = "(name withheld)"
_TYPE_WORDS = {
    "array": "a list (array)",
    "boolean": "a boolean (true or false)",
    "integer": "a whole number (integer)",
    "null": "null",
    "number": "a number",
    "object": "an object (table, mapping)",
    "string": "a string",
}
_TYPES = {list: "array", bool: "boolean", int: "number", float: "number", dict: "object"}
_PLACEHOLDERS = {"boolean": True, "integer": 1, "number": 1, "string": "..."}


def safe_name(name: str) -> str:
    """A key or name, unless it could be a credential that was pasted in the wrong place.

    Names are words. A token has runs of digits, or letter case that changes too often for words.
    """
    pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]+", name)
    is_words = (
        re.fullmatch(r"[\w$#/*. -]{0,60}", name)
        and sum(map(str.isdigit, name)) <= 3
        and sum(len(piece) <= 2 for piece in pieces) <= 3
        and all(len(piece) <= 20 for piece in pieces)
    )
    return name if is_words else HIDDEN


def digest(value: object) -> str:
    """Tells two values apart in an identity. It is too short to give one away."""
    return f"{zlib.crc32(ascii(value).encode()) & 0xFFFF:04x}"


def dotted(where: Where) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{safe_name(part)}" for part in where)
    return "".join(parts).removeprefix(".")


def subject(where: Where) -> str:
    return f"`{dotted(where)}`" if where else "The top level"


def quoted_list(names: Iterable[object], conjunction: str = "or") -> str:
    *first, last = [f"`{name}`" for name in names] or ["nothing"]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def types_of(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else list(types)


def offered_keys(schema: Schema) -> list[str]:
    return [key for key, child in schema.get("properties", {}).items() if not child.get("unlisted")]


def expected_type(schema: Schema) -> str:
    words = " or ".join(_TYPE_WORDS[name] for name in types_of(schema))
    inner = types_of(schema.get("items", {}))
    return words.replace("(array)", f"(array) of {inner[0]}s") if inner else words


def actual_type(value: object) -> str:
    if value is None:
        return "empty (null)"
    name = "string" if isinstance(value, str) else _TYPES.get(type(value))
    return _TYPE_WORDS[name].partition(" (")[0] if name else "a date"


def example(schema: Schema) -> object:
    """A value that fits the schema. It never comes from the user's file."""
    for source in ("examples", "enum"):
        if schema.get(source):
            return schema[source][0]
    if "anyOf" in schema:
        return example(schema["anyOf"][0])
    kind = next(iter(types_of(schema)), "string")
    if kind == "array":
        return [example(schema.get("items", {}))]
    if kind != "object":
        return schema.get("default", _PLACEHOLDERS.get(kind))
    return _example_object(schema)


def _example_object(schema: Schema) -> dict[str, object]:
    if isinstance(entry := schema.get("additionalProperties"), dict):
        return {"NAME": example(entry)}
    keys = schema.get("properties", {})
    wanted = schema.get("required") or (["enabled"] if "enabled" in keys else list(keys)[:1])
    return {key: example(keys.get(key, {})) for key in wanted}


def snippet(language: str, where: Where, value: object) -> str:
    """The last key of `where` with a value, in the file's own language."""
    text = json.dumps(value)
    if language == "TOML":
        text = text.replace('": ', '" = ')
    if not where or isinstance(key := where[-1], int):
        return f"`{text}`"
    forms = {"JSON": '`"{}": {}`', "TOML": "`{} = {}`", "YAML": "`{}: {}`"}
    return forms[language].format(safe_name(key), text)


def nested(keys: Iterable[str], value: object) -> str:
    for key in reversed(list(keys)):
        value = {key: value}
    return f"`{json.dumps(value)}`"


def squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def nearest_name(name: str, choices: Iterable[str], least: float = 0.7) -> str | None:
    """The choice that the name is most likely a slip for. Letter case and separators are free."""
    from rapidfuzz.distance import OSA, Indel

    wanted = squashed(name[:100])

    def likeness(choice: str) -> float:
        other = squashed(choice)
        return max(
            OSA.normalized_similarity(wanted, other), Indel.normalized_similarity(wanted, other)
        )

    best = max(choices, key=likeness, default=None)
    return best if best is not None and likeness(best) >= least else None
