"""Joins a schema of the installed CLI with our own for the same file, which has the wording."""

from collections.abc import Iterator

from gemdocs_hooks.check.config_file import ConfigFile
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import UNLISTED, HostRules, Schema, rule_table
from gemdocs_hooks.check.shape import Handling, check_shape

_WORDING = ("title", "examples", "advice", "unlisted")
_LASTING_RULES = ("type", "required")


def check_by_schema(
    file: ConfigFile, name: str, rules: HostRules, handling: Handling, ours: Schema | None = None
) -> Iterator[Mistake]:
    """By the install's schema of that name. Without it, ours may stand in for types and fields."""
    ours = ours or rule_table(name)
    if name in rules.schemas:
        yield from check_shape(file, worded(rules.schemas[name], ours), handling)
    elif rules.assumes:
        for mistake in check_shape(file, ours, handling):
            if mistake.rule in _LASTING_RULES:
                yield mistake


def worded(installed: Schema, ours: Schema) -> Schema:
    """The installed schema with our titles, examples and advice. It refuses nothing more."""
    schema = installed | _wording_for(installed, ours)
    if "properties" in installed:
        known = ours.get("properties", {})
        schema["properties"] = {
            key: worded(child, known.get(key, {})) for key, child in installed["properties"].items()
        }
    for part in ("items", "additionalProperties"):
        if isinstance(installed.get(part), dict) and isinstance(ours.get(part), dict):
            schema[part] = worded(installed[part], ours[part])
    if "anyOf" in installed:
        schema["anyOf"] = [worded(form, _most_alike(form, ours)) for form in installed["anyOf"]]
    return schema


def _wording_for(installed: Schema, ours: Schema) -> Schema:
    wording = {keyword: ours[keyword] for keyword in _WORDING if keyword in ours}
    if "pattern" in ours and ours["pattern"] == installed.get("pattern"):
        wording |= {keyword: ours[keyword] for keyword in ("rule", "slug") if keyword in ours}
    if "unknownKeys" in ours and "unknownKeys" in installed:
        wording["unknownKeys"] = ours["unknownKeys"]
    return wording


def _most_alike(form: Schema, ours: Schema) -> Schema:
    keys = form.get("properties", {}).keys()
    forms: list[Schema] = ours.get("anyOf", [ours])
    return max(forms, key=lambda other: len(keys & other.get("properties", {}).keys()))


def limited_to(ours: Schema, keys_read: list[str]) -> Schema:
    """Our schema of an object that the CLI does not validate, given the keys that its code reads.

    Any value will do for a key that is new to us. If no key is known to be read, any key will do.
    """
    if not keys_read:
        return ours | {"additionalProperties": True}
    new = {key: UNLISTED for key in keys_read if key not in ours["properties"]}
    return ours | {"properties": ours["properties"] | new}
