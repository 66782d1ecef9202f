"""Takes the settings schema, tool names and hook events from an installed Gemini CLI."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from gemdocs_hooks.build import json_bytes
from gemdocs_hooks.check.rules import SCHEMA_FORMAT, Schema
from gemdocs_hooks.core.errors import GemdocsError
from gemdocs_hooks.core.paths import command
from gemdocs_hooks.core.safety import child_environment

TIMEOUT_SECONDS = 60
_SCRIPT = Path(__file__).with_suffix(".mjs")


def extract_schema(package: Path) -> bytes:
    """The JSON that `load_rules` reads, for the CLI whose package.json is in this folder."""
    try:
        manifest = json_bytes.loads((package / "package.json").read_bytes())
        host = _ask_node(package.resolve() / manifest["bin"]["gemini"])
        shared = {name: _definition(value) for name, value in host.pop("definitions").items()}
        host["settings"] = _setting({"type": "object", "properties": host["settings"]}, shared)
        return json_bytes.dumps({"format": SCHEMA_FORMAT, "version": manifest["version"], **host})
    except (OSError, ValueError, LookupError, TypeError, subprocess.SubprocessError) as error:
        timed_out = isinstance(error, subprocess.TimeoutExpired)
        reason = (
            f"it took over {TIMEOUT_SECONDS} seconds" if timed_out else "its bundle did not load"
        )
        raise GemdocsError(
            f"No settings schema could be read from the Gemini CLI in {package}: {reason}.",
            f"Install Gemini CLI 0.36.0 or later from npm, then run {command('sync')}.",
        ) from error


def _ask_node(entry: Path) -> dict[str, Any]:
    if not (node := shutil.which("node")):
        raise GemdocsError(
            "Node.js is not on PATH, so Gemini CLI's settings schema cannot be read.",
            f"Put `node` on PATH, then run {command('sync')}.",
        )
    # Importing the CLI may read or create files in its home and in the working folder.
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "schema.json")
        environment = child_environment() | {"GEMINI_CLI_HOME": scratch, "NODE_OPTIONS": ""}
        subprocess.run(
            [_real_node(node, environment), _SCRIPT, entry, output],
            cwd=scratch,
            env=environment | {"HOME": scratch, "USERPROFILE": scratch},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
        return dict(json_bytes.loads(output.read_bytes()))


def _real_node(node: str, environment: dict[str, str]) -> str:
    """The binary behind a version manager's shim, which itself needs the user's real home."""
    return subprocess.check_output(
        [node, "--print", "process.execPath"],
        cwd=environment["GEMINI_CLI_HOME"],
        env=environment,
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    ).strip()


def _setting(setting: dict[str, Any], shared: dict[str, Schema]) -> Schema:
    """One entry of the CLI's own schema format as JSON Schema, read as its validator reads it."""
    merge = {"merge": setting["mergeStrategy"]} if "mergeStrategy" in setting else {}
    if (name := setting.get("ref")) in shared:
        either = {"type": ["object", "boolean"]} if name == "TelemetrySettings" else {}
        return shared[name] | either | merge | {"title": name}
    if setting["type"] == "enum":
        return {"enum": [option["value"] for option in setting["options"]]}
    schema: Schema = {key: setting[key] for key in ("type", "minimum") if key in setting}
    if isinstance(setting.get("default"), int | float | str):
        schema["default"] = setting["default"]
    if "properties" in setting:
        children = setting["properties"].items()
        schema["properties"] = {key: _setting(child, shared) for key, child in children}
        schema |= {"additionalProperties": False, "unknownKeys": "ignored"}
    for part in ("items", "additionalProperties"):
        if part in setting:
            schema[part] = _setting(setting[part], shared)
    return schema | merge


def _definition(definition: dict[str, Any]) -> Schema:
    """The part of a shared definition that the CLI's validator enforces."""
    if "anyOf" in definition:
        # The branches differ in type, and a keyword applies to one type only, so they can merge.
        branches = [_definition(branch) for branch in definition["anyOf"]]
        keywords = {key: value for branch in branches for key, value in branch.items()}
        return keywords | {"type": [branch["type"] for branch in branches]}
    if not isinstance(definition.get("type"), str):
        return {}
    schema: Schema = {
        key: definition[key] for key in ("type", "enum", "required") if key in definition
    }
    if "properties" in definition:
        children = definition["properties"].items()
        schema["properties"] = {key: _definition(child) for key, child in children}
    for part in ("items", "additionalProperties"):
        if (inner := definition.get(part)) is not None:
            schema[part] = _definition(inner) if isinstance(inner, dict) else inner
    return schema
