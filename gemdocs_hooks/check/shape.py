"""Checks data against a JSON Schema, and words each failure with its fix.

Beside the standard keywords, a schema may hold:

- `unknownKeys`: what the host does with one; see `keys.py`.
- `unlisted`: the key is valid, but no message offers it as a choice.
- `rule`: the words for a `pattern`, or for a value with a form of its own.
- `advice`: a sentence to add to the fix.
- `slug`: the value is a name, so the fix may show it in a valid spelling.
- `title`: the name of the object's table of hints in `index/rules/hints.json`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from gemdocs_hooks.check import values, wording
from gemdocs_hooks.check.config_file import ConfigFile, Where, as_dict
from gemdocs_hooks.check.keys import unknown_keys
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Schema

_VARIABLE = re.compile(r"\$[\w{]")
_JS_NUMBER = re.compile(r"[-+]?(?:(?:\d++\.?\d*+|\.\d+)(?:e[-+]?\d+)?|infinity)|0[box][\da-f]+")


@dataclass(frozen=True)
class Handling:
    """How the host reads one kind of file."""

    consequence: str
    """What a wrong value leads to, as a clause."""
    converts: bool = False
    """It expands `$VARIABLE`, and takes `"true"` and `"80"` for a boolean and a number."""
    unvalidated: bool = False
    """It validates nothing, so null counts as absent and any scalar does for a string."""


def check_shape(
    file: ConfigFile, schema: Schema, handling: Handling, base: Where = ()
) -> Iterator[Mistake]:
    """The mistakes in the part of the file at `base`."""
    data = file.data
    for step in base:
        data = data[step]
    errors = Draft202012Validator(schema).iter_errors(data)
    return _Explainer(file, schema, handling, base).mistakes(errors)


@dataclass(frozen=True)
class _Explainer:
    """Turns jsonschema's errors into mistakes."""

    file: ConfigFile
    root: Schema
    handling: Handling
    base: Where

    def mistakes(self, errors: Iterable[ValidationError]) -> Iterator[Mistake]:
        wrong_values: set[Where] = set()
        for error in errors:
            where = (*self.base, *error.absolute_path)
            if error.validator == "additionalProperties":
                place = self._place(error)
                consequence = self.handling.consequence
                yield from unknown_keys(self.file, where, error, self.root, place, consequence)
            elif error.validator == "anyOf":
                # If the key that tells the forms apart is wrong, no form can be told to be meant.
                if not any(where in (other, other[:-1]) for other in wrong_values):
                    yield from self._in_likeliest_form(error)
            elif where not in wrong_values and not _is_tolerated(error, self.handling):
                wrong_values.add(where)  # a value of the wrong type fails its other rules too
                yield from self._wrong_value(where, error)

    def _in_likeliest_form(self, error: ValidationError) -> list[Mistake]:
        """A value may take several forms, and fits none. Its mistakes are those in the nearest."""
        ranked = []
        forms: Any = error.validator_value
        for index, form in enumerate(forms):
            errors = [inner for inner in error.context or () if inner.schema_path[0] == index]
            mistakes = list(self.mistakes(errors))
            if not mistakes:
                return []
            ranked.append((_distance(error.instance, form, errors), index, mistakes))
        return min(ranked)[2]

    def _wrong_value(self, where: Where, error: ValidationError) -> Iterator[Mistake]:
        keyword = str(error.validator)
        keys = _keys_to(error)
        if self.root.get("title") == "settings" and keys:
            topic = ".".join(keys)
        else:
            topic = " ".join([self.file.topic, *keys])
        link = ", so" if keyword == "required" else "; otherwise"
        for detail, problem, fix in values.explain(self.file.language, where, error):
            identity = f"{keyword}:{self._place(error)}:{detail}"
            cause = f"{problem}{link} {self.handling.consequence}."
            yield self.file.mistake(where, identity, cause, fix, topic)

    def _place(self, error: ValidationError) -> str:
        """Where the error is in the schema, which unlike its place in the file survives a move."""
        return ".".join([self.root.get("title", ""), *_keys_to(error)]).strip(".")


def _keys_to(error: ValidationError) -> list[str]:
    steps = pairwise(error.absolute_schema_path)
    return [str(key) for before, key in steps if before == "properties"]


def _distance(value: object, form: Schema, errors: list[ValidationError]) -> tuple[bool, int, int]:
    """Whether the value is of another kind altogether, its keys that the form lacks, its errors."""
    is_other_kind = False
    for error in errors:
        is_other_type = error.validator == "type" and not error.path
        choices: Any = error.validator_value if error.validator == "enum" else ()
        if is_other_type or (len(choices) == 1 and len(error.path) <= 1):
            is_other_kind = True
    foreign_keys = as_dict(value).keys() - form.get("properties", {}).keys()
    return is_other_kind, len(foreign_keys), len(errors)


def _is_tolerated(error: ValidationError, handling: Handling) -> bool:
    value = error.instance
    schema = as_dict(error.schema)
    types = wording.types_of(schema)
    is_optional_part = bool(error.path) and "rule" not in schema
    if handling.unvalidated and is_optional_part and _does_no_harm(value, types):
        return True
    return handling.converts and isinstance(value, str) and _may_convert(value, types)


def _does_no_harm(value: object, types: list[str]) -> bool:
    return value is None or ("string" in types and isinstance(value, int | float))


def _may_convert(text: str, types: list[str]) -> bool:
    if _VARIABLE.search(text):
        return not types or bool(set(types) - {"array", "object"})
    if "boolean" in types and text.lower() in ("true", "false"):
        return True
    return "number" in types and bool(_JS_NUMBER.fullmatch(text.strip().lower()))
