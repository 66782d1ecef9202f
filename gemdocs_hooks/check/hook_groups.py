"""The hooks of one event: a list of groups, each with a matcher and a list of hooks."""

from collections.abc import Iterator

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.config_file import ConfigFile, Where, as_dict, as_list
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.patterns import syntax_problem
from gemdocs_hooks.check.rules import HostRules, Schema, rule_table
from gemdocs_hooks.check.schemas import limited_to, worded
from gemdocs_hooks.check.shape import Handling, check_shape
from gemdocs_hooks.check.tools import foreign_tool
from gemdocs_hooks.check.values import as_number
from gemdocs_hooks.check.variables import check_hook_variables

# No interpreter starts in this time. A longer timeout may be meant as it is.
HOPELESS_TIMEOUT_MS = 10


def check_groups(file: ConfigFile, event: str, rules: HostRules) -> Iterator[Mistake]:
    where = ("hooks", event)
    groups = file.data["hooks"][event]
    if not isinstance(groups, list):
        yield from check_shape(file, rule_table("hooks"), _handling(file), where)
    for index, group in enumerate(as_list(groups)):
        yield from _check_group(file, (*where, index), group, rules)


def _handling(file: ConfigFile) -> Handling:
    consequence = "the hook does not run as written"
    return Handling(consequence, converts=True, unvalidated=file.kind != "settings")


def _check_group(
    file: ConfigFile, where: Where, group: object, rules: HostRules
) -> Iterator[Mistake]:
    fields = as_dict(group)
    if "command" in fields and "hooks" not in fields:
        cause = f"{wording.subject(where)} has no inner `hooks` list (array), so it never runs."
        sample = rule_table("hooks")["examples"][0][0]
        fix = f"Nest the command: {wording.snippet('JSON', (), sample)}."
        yield file.mistake(where, "required:hook group:hooks", cause, fix, "hook definition")
        return
    yield from check_shape(file, _group_schema(rules), _handling(file), where)
    if isinstance(fields.get("matcher"), str):
        yield from _check_matcher(file, (*where, "matcher"), fields["matcher"].strip(), rules)
    for index, hook in enumerate(as_list(fields.get("hooks"))):
        yield from _check_hook(file, (*where, "hooks", index), hook, rules)


def _check_hook(
    file: ConfigFile, where: Where, hook: object, rules: HostRules
) -> Iterator[Mistake]:
    kind = as_dict(hook).get("type")
    if kind != "command" and isinstance(kind, str) and kind in (rules.hook_types or [kind]):
        return  # we know the keys of no other type
    yield from check_shape(file, _hook_schema(rules), _handling(file), where)
    yield from check_hook_variables(file, where, hook)
    timeout = as_number(as_dict(hook).get("timeout"))
    if timeout is not None and timeout <= HOPELESS_TIMEOUT_MS:
        yield _timeout_in_seconds(file, (*where, "timeout"), timeout)


def _group_schema(rules: HostRules) -> Schema:
    ours = rule_table("hooks")["items"]
    schema = _with_installed_keys(ours, rules.schemas.get("hook group", {}), rules)
    hooks = ours["properties"]["hooks"]
    # Each hook is checked by itself, as its type decides its keys.
    schema["properties"]["hooks"] = hooks | {"items": {}, "examples": [wording.example(hooks)]}
    return schema


def _hook_schema(rules: HostRules) -> Schema:
    ours = rule_table("hooks")["items"]["properties"]["hooks"]["items"]
    schema = _with_installed_keys(ours, rules.schemas.get("hook", {}), rules)
    schema["required"] = [key for key in ours["required"] if rules.refuses("hooks", f"no {key}")]
    for key in schema["required"]:
        schema["properties"][key] = ours["properties"][key]
    return schema


def _with_installed_keys(ours: Schema, installed: Schema, rules: HostRules) -> Schema:
    """The install's schema lists only some of the keys that its code reads, and requires none."""
    properties = ours["properties"] | worded(installed, ours).get("properties", {})
    return limited_to(ours | {"properties": properties}, rules.keys_read.get(ours["title"], []))


def _timeout_in_seconds(file: ConfigFile, where: Where, timeout: float) -> Mistake:
    cause = (
        f"{wording.subject(where)} is in milliseconds (ms), not seconds, "
        "so the hook is stopped before it can start."
    )
    fix = f'Write `"timeout": {timeout * 1000 if timeout > 0 else 60000:.0f}`.'
    return file.mistake(where, "range:hook timeout", cause, fix, "hook timeout milliseconds")


def _check_matcher(
    file: ConfigFile, where: Where, matcher: str, rules: HostRules
) -> Iterator[Mistake]:
    if matcher in ("", "*") or "${" in matcher or matcher.startswith("$"):
        return
    event = str(where[1])
    if event in ("BeforeTool", "AfterTool"):
        found = _tool_matcher_problem(matcher, rules)
    else:
        found = _trigger_problem(event, matcher, rules)
    if found:
        rule, problem, fix = found
        cause = f"{wording.subject(where)} {problem}."
        identity = f"{rule}:{wording.digest(matcher)}"
        yield file.mistake(where, identity, cause, fix, f"hook matcher {event}")


def _trigger_problem(event: str, matcher: str, rules: HostRules) -> tuple[str, str, str] | None:
    triggers = rules.triggers.get(event)
    if not triggers or matcher in triggers or not rules.refuses("hooks", "regex for a trigger"):
        return None
    problem = f"is an exact string for {event}, not a regex, and this one never matches"
    fix = f"Use one of {wording.quoted_list(triggers)} in each group, or `*` for all."
    return "matcher", problem, fix


def _tool_matcher_problem(matcher: str, rules: HostRules) -> tuple[str, str, str] | None:
    flaw = syntax_problem(matcher)
    if flaw and rules.refuses("hooks", "matcher that is no regex"):
        problem = f"is an invalid regular expression (regex) that never matches: {flaw}"
        fix = "Write a regex over tool names, such as `write_file|replace` or `mcp_.*`."
        return "matcher", problem, fix
    meant = [foreign_tool(name, rules) or "" for name in matcher.split("|")]
    if not all(meant):
        return None
    problem = "uses tool names that no built-in Gemini CLI tool has"
    return f"{SUSPICION}:matcher", problem, f"Write `{'|'.join(dict.fromkeys(meant))}`."
