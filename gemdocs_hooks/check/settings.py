"""`settings.json`."""

from collections.abc import Iterator

from gemdocs_hooks.check.document import Document, members
from gemdocs_hooks.check.hooks import check_events
from gemdocs_hooks.check.json_syntax import parse_json
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Rules, Schema, table
from gemdocs_hooks.check.shape import Reading, check_shape

_READING = Reading("Gemini CLI reports invalid configuration at each start", converts=True)


def parse(path: str, text: str, rules: Rules) -> Document:
    return parse_json(path, text, "settings.json", "Gemini CLI does not start", comments=True)


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    if not isinstance(document.data, dict):
        cause = "The top level must be a JSON object; otherwise Gemini CLI does not start."
        yield document.mistake((), "type:settings", cause, 'Write `{"section": {"key": ...}}`.')
        return
    if rules.settings:
        schema = _overlaid(rules.settings, table("settings"))
        schema["properties"]["hooks"] = {}  # `check_events` has these: the schema is too lax
        yield from check_shape(document, schema, _READING)
    yield from check_events(document, rules)
    if members(document.data.get("admin")):
        cause = "`admin` settings come from the remote admin console, and are ignored in a file."
        fix = "Remove them. Use a policy, or a key such as `security.disableYoloMode`."
        yield document.mistake(("admin",), "ignored:admin", cause, fix, "admin controls")


def _overlaid(schema: Schema, overlay: Schema) -> Schema:
    """The schema with our additions, such as the old keys that the host migrates."""
    children = dict(schema.get("properties", {}))
    for key, extra in overlay.get("properties", {}).items():
        children[key] = _overlaid(children.get(key, {}), extra)
    return schema | overlay | ({"properties": children} if children else {})
