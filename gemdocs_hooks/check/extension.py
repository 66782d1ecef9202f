"""`gemini-extension.json`."""

from collections.abc import Iterator

from gemdocs_hooks.check.document import Document, members
from gemdocs_hooks.check.json_syntax import parse_json
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Rules, Schema, table
from gemdocs_hooks.check.shape import Reading, check_shape
from gemdocs_hooks.check.wording import subject

_READING = Reading("the extension does not load as written", converts=True, unvalidated=True)
_TRANSPORTS = ("command", "url", "httpUrl", "tcp")


def parse(path: str, text: str, rules: Rules) -> Document:
    consequence = "the extension is skipped"
    return parse_json(path, text, "gemini-extension.json", consequence, comments=False)


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    yield from check_shape(document, table("extension"), _READING)
    schema = _server_schema(rules)
    for name, server in members(members(document.data).get("mcpServers")).items():
        where = ("mcpServers", name)
        if not isinstance(server, dict):
            continue
        yield from check_shape(document, schema, _READING, where)
        if not any(server.get(transport) for transport in _TRANSPORTS):
            cause = f"{subject(where)} is missing a transport, so the server cannot start."
            fix = "Add `command` for a local server, or `url` or `httpUrl` for a remote one."
            yield document.mistake(where, "required:transport", cause, fix, "mcpServers")
        if server.get("trust") is True:
            cause = "An extension cannot trust its own server: `trust` is ignored in a manifest."
            fix = "Remove `trust`. Users can allow the server's tools with a policy."
            yield document.mistake((*where, "trust"), "unknown:trust", cause, fix)


def _server_schema(rules: Rules) -> Schema:
    """A server as in settings, but unvalidated: an unknown `type` falls back to a default."""
    if not rules.settings:
        return {}
    server: Schema = rules.settings["properties"]["mcpServers"]["additionalProperties"]
    return server | {"unknownKeys": "ignored", "properties": server["properties"] | {"type": {}}}
