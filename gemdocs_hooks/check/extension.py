"""`gemini-extension.json`. The CLI has no schema for it, so ours is cut to what the CLI shows."""

from collections.abc import Iterator
from typing import Any

from gemdocs_hooks.check.config_file import ConfigFile, Where, as_dict
from gemdocs_hooks.check.json_syntax import parse_json
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import HostRules, Schema, rule_table
from gemdocs_hooks.check.schemas import limited_to
from gemdocs_hooks.check.shape import Handling, check_shape
from gemdocs_hooks.check.variables import check_server_variables
from gemdocs_hooks.check.wording import subject

_HANDLING = Handling("the extension does not load as written", converts=True, unvalidated=True)
# No key of these says where a server is. Any other key that the CLI knows may.
_NO_TRANSPORTS = {
    *("args", "env", "cwd", "headers", "type", "timeout", "trust", "description", "oauth"),
    *("includeTools", "excludeTools", "authProviderType", "targetAudience", "targetServiceAccount"),
}


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    consequence = "the extension is skipped"
    file = ConfigFile(path, text, "extension", rules, consequence, "gemini-extension.json")
    parse_json(file)
    return file


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    yield from check_shape(file, _manifest_schema(file, rules), _HANDLING)
    yield from check_server_variables(file)
    schema = _server_schema(rules)
    for name, server in as_dict(as_dict(file.data).get("mcpServers")).items():
        if schema and isinstance(server, dict):
            yield from _check_server(file, ("mcpServers", name), server, schema)


def _manifest_schema(file: ConfigFile, rules: HostRules) -> Schema:
    ours = rule_table("extension")
    keys_read = rules.keys_read.get("extension", [])
    required = [key for key in ours["required"] if file.is_refused(f"no {key}")]
    properties = {}
    for key, child in ours["properties"].items():
        properties[key] = child if key in keys_read or rules.assumes else {}
    if not file.is_refused("name that is no slug"):
        properties["name"] = {"examples": ours["properties"]["name"]["examples"]}
    if "version" not in required:
        properties["version"] = {}
    return limited_to(ours | {"required": required, "properties": properties}, keys_read)


def _server_schema(rules: HostRules) -> Schema:
    """A server as in settings, but unvalidated: an unknown `type` falls back to a default."""
    servers = rules.schemas.get("settings", {}).get("properties", {}).get("mcpServers", {})
    server = as_dict(servers.get("additionalProperties"))
    if "properties" not in server:
        return {}
    return server | {"unknownKeys": "ignored", "properties": server["properties"] | {"type": {}}}


def _check_server(
    file: ConfigFile, where: Where, server: dict[str, Any], schema: Schema
) -> Iterator[Mistake]:
    yield from check_shape(file, schema, _HANDLING, where)
    if not any(server.get(key) for key in schema["properties"].keys() - _NO_TRANSPORTS):
        cause = f"{subject(where)} is missing a transport, so the server cannot start."
        fix = "Add `command` for a local server, or `url` or `httpUrl` for a remote one."
        yield file.mistake(where, "required:transport", cause, fix, "mcpServers")
    if server.get("trust") is True and file.is_refused("trusted server"):
        cause = "An extension cannot trust its own server: `trust` is ignored in a manifest."
        fix = "Remove `trust`. Users can allow the server's tools with a policy."
        yield file.mistake((*where, "trust"), "unknown:trust", cause, fix)
