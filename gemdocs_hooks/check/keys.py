"""Decides whether an unknown key is a mistake, and finds the key that was meant.

An object's `unknownKeys` says what the host does with one:

- absent: it complains, so each is a mistake.
- `ignored`: it is a mistake unless it is a note or metadata.
- `metadata`: people put anything here, so it is a mistake only if we know what was meant.
"""

import re
from collections.abc import Iterator
from typing import Any

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.document import Document, Where, members
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Schema, table

MAX_LISTED_KEYS = 24
MAX_ECHOED_NUMBER = 1_000_000
SURE_TYPO = 0.8
_OPPOSITES = {"show": "hide", "hide": "show", "enable": "disable", "disable": "enable"}
Keys = tuple[str, ...]


def unknown_keys(
    document: Document, where: Where, error: Any, root: Schema, place: str, consequence: str
) -> Iterator[Mistake]:
    """The mistakes in one `additionalProperties` error of jsonschema."""
    schema = error.schema
    known, treatment = schema.get("properties", {}), schema.get("unknownKeys")
    unused = [key for key in known if key not in error.instance]
    for key, value in error.instance.items():
        if key in known:
            continue
        advice = _hint(key, schema, root, tuple(error.absolute_path), value)
        if not advice and _is_harmless(key, treatment, unused):
            continue
        fix, meant = advice or _guess(key, value, schema, root, where)
        outcome = "Gemini CLI ignores it" if treatment else consequence
        cause = f"{wording.subject((*where, key))} is an unknown key, so {outcome}."
        topic = meant if meant and root.get("title") == "settings" else f"{document.topic} {meant}"
        identity = f"unknown:{place}:{wording.digest(key)}"
        yield document.mistake((*where, key), identity, cause, fix, topic.strip())


def is_note(key: str) -> bool:
    return bool(re.match(table("hints")["notes"], key, re.IGNORECASE))


def _is_harmless(key: str, treatment: str | None, unused: list[str]) -> bool:
    if not treatment:
        return False
    return is_note(key) or (treatment == "metadata" and not wording.nearest(key, unused, SURE_TYPO))


def _hint(
    key: str, schema: Schema, root: Schema, where: Where, value: object
) -> tuple[str, str] | None:
    """The fix for a key of an older version or of another tool, and the key to look up."""
    is_setting = root.get("title") == "settings" and schema.get("title") in (None, "settings")
    name = ".".join(map(str, (*where, key))) if is_setting else wording.squashed(key)
    hint = table("hints")["keys"].get("settings" if is_setting else schema.get("title"), {})
    if not (target := hint.get(name)):
        return None
    if " " in target:
        return target, ""
    keys = tuple(target.removeprefix("!").split("."))
    if keys not in (places := dict(_places(root if is_setting else schema))):
        return None  # this version does not have it
    if is_setting:
        return _move(keys, places[keys], value, opposite=target.startswith("!")), ".".join(keys)
    return f"Use `{target}` instead.", target


def _guess(key: str, value: object, schema: Schema, root: Schema, where: Where) -> tuple[str, str]:
    def in_full(name: str) -> str:
        return wording.dotted((*where, name)) if where in places else name

    known = schema.get("properties", {})
    places = dict(_places(root))
    if is_note(key):
        return "Remove it: this object takes no notes or metadata.", ""
    if twin := wording.nearest(key, known, 1):
        return f"Rename it to `{in_full(twin)}`.", in_full(twin)
    if "." in key and (path := wording.nearest(key, map(".".join, places), 0.9)):
        keys = tuple(path.split("."))
        return f"Keys are nested, not dotted. {_move(keys, places[keys], value)}", path
    leaf = key.rpartition(".")[2]
    inverse = re.sub("^(show|hide|enable|disable)", lambda verb: _OPPOSITES[verb[0]], leaf)
    for name, least in ((leaf, 1), (inverse, 1), (leaf, SURE_TYPO), (leaf, 0.6)):
        if near := wording.nearest(name, known, least):
            flipped = " It means the opposite." if _is_opposite(leaf, near) else ""
            return f"The nearest key is `{in_full(near)}`.{flipped}{_choices(known)}", in_full(near)
        if homes := _homes(name, value, places, max(least, SURE_TYPO)):
            keys = homes[0]
            fix = _move(keys, places[keys], value, opposite=_is_opposite(leaf, keys[-1]))
            others = wording.listed(map(".".join, homes[1:4]))
            return fix + f" There is also {others}." * (len(homes) > 1), ".".join(keys)
        if least < 1 and (inner := _inner_homes(value, places)):
            return f"Move what it holds to {wording.listed(inner, 'and')}.", inner[0]
    return f"Remove it.{_choices(known)}", ""


def _homes(name: str, value: object, places: dict[Keys, Schema], least: float) -> list[Keys]:
    """Where else a key of this name lives; first the place that has most of its children."""
    leaf = wording.nearest(name, dict.fromkeys(keys[-1] for keys in places), least)
    children = members(value).keys()
    homes = [keys for keys in places if keys[-1] == leaf]
    return sorted(homes, key=lambda keys: -len(children & places[keys].get("properties", {})))


def _inner_homes(value: object, places: dict[Keys, Schema]) -> list[str]:
    """The places of the real keys that an invented section holds."""
    found = [
        [".".join(keys) for keys in places if keys[-1] == child]
        for child in list(members(value))[:MAX_LISTED_KEYS]
    ]
    return [homes[0] for homes in found if len(homes) == 1]


def _places(schema: Schema, above: Keys = ()) -> Iterator[tuple[Keys, Schema]]:
    for key, child in schema.get("properties", {}).items():
        if not child.get("deprecated"):
            yield (*above, key), child
            yield from _places(child, (*above, key))


def _move(keys: Keys, schema: Schema, value: object, *, opposite: bool = False) -> str:
    sample = wording.example(schema)
    if isinstance(value, bool) and isinstance(sample, bool):
        sample = value != opposite
    elif isinstance(value, str) and value in schema.get("enum", ()):
        sample = value
    elif isinstance(value, float) and value.is_integer() and abs(value) < MAX_ECHOED_NUMBER:
        sample = int(value) if "number" in wording.types_of(schema) else sample
    meaning = ", with the opposite meaning" if opposite else ""
    return f"The key is `{'.'.join(keys)}`{meaning}: {wording.nested(keys, sample)}."


def _is_opposite(one: str, other: str) -> bool:
    return any(one.startswith(a) and other.startswith(b) for a, b in _OPPOSITES.items())


def _choices(known: Schema) -> str:
    names = [key for key, child in known.items() if not child.get("deprecated")]
    return f" Valid keys here: {', '.join(names)}." if len(names) <= MAX_LISTED_KEYS else ""
