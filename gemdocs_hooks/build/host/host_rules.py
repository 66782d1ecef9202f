"""Turns the pieces that Node took from an installed CLI into rules. Any piece may be missing."""

from collections.abc import Callable
from typing import Any

from gemdocs_hooks.check.config_file import as_dict
from gemdocs_hooks.check.rules import UNLISTED, HostRules, Schema, rule_table

_TYPES = ("array", "boolean", "number", "object", "string")
_EVENT_DEFINITION = "HookDefinitionArray"
_TELEMETRY_DEFINITION = "TelemetrySettings"


def rules_from(version: str, pieces: dict[str, Any]) -> HostRules:
    schemas = _settings_schemas(pieces)
    for name in ("agent", "agent list", "command", "policy"):
        if pieces.get(name):
            schemas[name] = _with_merged_forms(pieces[name])
    claims = pieces.get("claims", {})
    if pieces.get("dropsServerTrust"):
        claims["extension: trusted server"] = True
    return HostRules(
        version=version,
        schemas=schemas,
        # Without its old names, the list would make a valid name look wrong.
        tools=pieces.get("tools", []) if "toolAliases" in pieces else [],
        tool_aliases=pieces.get("toolAliases", []),
        events=_events(pieces),
        triggers=pieces.get("triggers", {}),
        hook_types=pieces.get("hookTypes", []),
        keys_read=pieces.get("keysRead", {}),
        unset_variables=pieces.get("unsetVariables", {}),
        claims=claims,
    )


def _events(pieces: dict[str, Any]) -> list[str]:
    """Those that the hook registry knows, and those that the settings schema names."""
    events = list(pieces.get("events", []))
    named = pieces.get("settings", {}).get("hooks", {}).get("properties", {})
    for name, setting in named.items():
        if setting.get("ref") == _EVENT_DEFINITION and name not in events:
            events.append(name)
    return events


def _settings_schemas(pieces: dict[str, Any]) -> dict[str, Schema]:
    if not pieces.get("settings"):
        return {}
    shared = _shared_schemas(pieces)
    settings = _setting({"type": "object", "properties": pieces["settings"]}, shared)
    migrated = pieces.get("migratedSettings")
    if migrated is None:
        migrated = [key.split(".") for key in rule_table("hints")["migrated"]]
    for key in [*migrated, *pieces.get("settingsRead", [])]:
        _allow(settings, key)
    group = shared.get(_EVENT_DEFINITION, {}).get("items", {})
    hook = group.get("properties", {}).get("hooks", {}).get("items", {})
    return {"settings": settings, "hook group": group, "hook": hook}


def _shared_schemas(pieces: dict[str, Any]) -> dict[str, Schema]:
    """The definitions that settings refer to by name."""
    shared = {}
    for name, definition in pieces.get("definitions", {}).items():
        shared[name] = _with_merged_forms(_definition(definition))
    telemetry = shared.get(_TELEMETRY_DEFINITION, {})
    if telemetry.get("type") == "object":
        telemetry["type"] = ["object", "boolean"]  # as the CLI's validator has it
    target = telemetry.get("properties", {}).get("target")
    if target and pieces.get("telemetryTargets"):
        target.setdefault("enum", pieces["telemetryTargets"])
    return shared


def _allow(schema: Schema, key: list[str]) -> None:
    """Let a key pass that the CLI reads outside its schema. Below a known value it is no key."""
    for name in key:
        if schema.get("additionalProperties") is not False or "unknownKeys" not in schema:
            return
        schema = schema["properties"].setdefault(name, UNLISTED)


def _setting(setting: dict[str, Any], shared: dict[str, Schema]) -> Schema:
    """One entry of the CLI's own schema format as JSON Schema, read as its validator reads it."""
    if "ref" in setting:
        schema = shared.get(setting["ref"], {}) | {"title": setting["ref"]}
    elif setting.get("type") == "enum" and setting.get("options"):
        schema = {"enum": [option["value"] for option in setting["options"]]}
    elif setting.get("type") in _TYPES:
        schema = _typed_setting(setting, shared)
    else:
        schema = {}
    if isinstance(setting.get("default"), int | float | str):
        schema["default"] = setting["default"]
    if "mergeStrategy" in setting:
        schema["merge"] = setting["mergeStrategy"]
    return schema


def _typed_setting(setting: dict[str, Any], shared: dict[str, Schema]) -> Schema:
    schema: Schema = {key: setting[key] for key in ("type", "minimum") if key in setting}
    if "properties" in setting:
        children = setting["properties"].items()
        schema["properties"] = {key: _setting(child, shared) for key, child in children}
        schema |= {"additionalProperties": False, "unknownKeys": "ignored"}
    for part in ("items", "additionalProperties"):
        if setting.get(part):
            schema[part] = _setting(as_dict(setting[part]), shared)
    return schema


def _definition(definition: dict[str, Any]) -> Schema:
    """The part of a shared definition that the CLI's validator enforces."""
    if "anyOf" in definition:
        return {"anyOf": [_definition(form) for form in definition["anyOf"]]}
    if definition.get("type") not in _TYPES:
        return {}
    schema: Schema = {key: definition[key] for key in ("type", "required") if key in definition}
    if definition["type"] == "string" and "enum" in definition:
        schema["enum"] = definition["enum"]
    return schema | _with_parts(definition, _definition)


def _with_merged_forms(schema: Schema) -> Schema:
    """Forms that differ in type become one schema, whose messages can name all of them.

    That is the same test, as each keyword but `enum` applies to one type only.
    """
    schema = schema | _with_parts(schema, _with_merged_forms)
    if "anyOf" not in schema:
        return schema
    forms = [_with_merged_forms(form) for form in schema["anyOf"]]
    if len(schema) > 1 or not _differ_in_type(forms):
        return schema | {"anyOf": forms}
    merged: Schema = {}
    for form in forms:
        merged |= form
    return merged | {"type": [form["type"] for form in forms]}


def _differ_in_type(forms: list[Schema]) -> bool:
    types = set()
    for form in forms:
        if isinstance(form.get("type"), str) and "enum" not in form and "anyOf" not in form:
            types.add(form["type"].replace("integer", "number"))
    return len(types) == len(forms)


def _with_parts(schema: Schema, convert: Callable[[Schema], Schema]) -> Schema:
    """The keywords that hold other schemas, with each of those converted."""
    parts: Schema = {}
    if "properties" in schema:
        parts["properties"] = {key: convert(child) for key, child in schema["properties"].items()}
    for keyword in ("items", "additionalProperties"):
        if keyword in schema:
            inner = schema[keyword]
            parts[keyword] = convert(inner) if isinstance(inner, dict) else inner
    return parts
