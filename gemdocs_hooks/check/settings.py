"""`settings.json`."""

from collections.abc import Iterator

from gemdocs_hooks.check.config_file import ConfigFile, as_dict
from gemdocs_hooks.check.hooks import check_events, knows_hooks
from gemdocs_hooks.check.json_syntax import parse_json
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import HostRules, rule_table
from gemdocs_hooks.check.schemas import worded
from gemdocs_hooks.check.shape import Handling, check_shape
from gemdocs_hooks.check.variables import check_server_variables

_HANDLING = Handling("Gemini CLI reports invalid configuration at each start", converts=True)


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    file = ConfigFile(path, text, "settings", rules, "Gemini CLI does not start", "settings.json")
    parse_json(file)
    return file


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    if not isinstance(file.data, dict):
        cause = "The top level must be a JSON object; otherwise Gemini CLI does not start."
        yield file.mistake((), "type:settings", cause, 'Write `{"section": {"key": ...}}`.')
        return
    if "settings" in rules.schemas:
        schema = worded(rules.schemas["settings"], rule_table("settings"))
        if knows_hooks(rules):
            schema["properties"]["hooks"] = {}  # `check_events` has these: the schema is too lax
        yield from check_shape(file, schema, _HANDLING)
    yield from check_events(file, rules)
    yield from check_server_variables(file)
    if as_dict(file.data.get("admin")) and file.is_refused("admin section"):
        cause = "`admin` settings come from the remote admin console, and are ignored in a file."
        fix = "Remove them. Use a policy, or a key such as `security.disableYoloMode`."
        yield file.mistake(("admin",), "ignored:admin", cause, fix, "admin controls")
