"""Decides whether an unknown key is a mistake.

An object's `unknownKeys` says what the host does with one:

- absent: it complains, so each is a mistake.
- `ignored`: it is a mistake unless it is a note or metadata.
- `metadata`: people put anything here, so it is a mistake only if we know what was meant.
"""

from collections.abc import Iterator
from typing import Any

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.config_file import ConfigFile, Where
from gemdocs_hooks.check.meant_key import SURE_TYPO, StrayKey, is_note
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Schema


def unknown_keys(
    file: ConfigFile, where: Where, error: Any, root: Schema, place: str, consequence: str
) -> Iterator[Mistake]:
    """The mistakes in one `additionalProperties` error of jsonschema."""
    known = error.schema.get("properties", {})
    outcome = "Gemini CLI ignores it" if "unknownKeys" in error.schema else consequence
    for key, value in error.instance.items():
        if key in known:
            continue
        stray = StrayKey(key, value, where, error.schema, root)
        advice = stray.hint()
        if not advice and _is_harmless(key, error.schema, error.instance):
            continue
        fix, meant = advice or stray.guess()
        cause = f"{wording.subject((*where, key))} is an unknown key, so {outcome}."
        is_setting = meant and root.get("title") == "settings"
        topic = meant if is_setting else f"{file.topic} {meant}".strip()
        identity = f"unknown:{place}:{wording.digest(key)}"
        yield file.mistake((*where, key), identity, cause, fix, topic)


def _is_harmless(key: str, schema: Schema, written: dict[str, object]) -> bool:
    if "unknownKeys" not in schema:
        return False
    if is_note(key):
        return True
    if schema["unknownKeys"] != "metadata":
        return False
    unused = [name for name in wording.offered_keys(schema) if name not in written]
    return not wording.nearest_name(key, unused, SURE_TYPO)
