"""An extension's `hooks/hooks.json`, and the `hooks` object that it shares with settings."""

from collections.abc import Iterator

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.document import Document, Where, members
from gemdocs_hooks.check.json_syntax import parse_json
from gemdocs_hooks.check.keys import is_note
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.patterns import syntax_problem
from gemdocs_hooks.check.rules import Rules, table
from gemdocs_hooks.check.shape import Reading, as_number, check_shape
from gemdocs_hooks.check.tools import foreign_tool

# No interpreter starts in this time. A longer timeout may be meant as it is.
HOPELESS_TIMEOUT_MS = 10
_SWITCHES = ("enabled", "disabled", "notifications")


def parse(path: str, text: str, rules: Rules) -> Document:
    consequence = "all of the extension's hooks are dropped"
    return parse_json(path, text, "extension hooks.json", consequence, comments=False)


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    top = members(document.data)
    if "hooks" not in top:
        cause = "The file has no top-level `hooks` object, so none of its hooks is loaded."
        fix = 'Wrap the events in it: `{"hooks": {"BeforeTool": [...]}}`.'
        yield document.mistake((), "required:hooks", cause, fix)
        return
    for event in (key for key in top if key in rules.events):
        cause = f"`{event}` is outside the `hooks` object, so its hooks never run."
        yield document.mistake((event,), f"unknown:{event}", cause, "Move it inside `hooks`.")
    yield from check_events(document, rules, in_settings=False)


def check_events(
    document: Document, rules: Rules, *, in_settings: bool = True
) -> Iterator[Mistake]:
    events = document.data.get("hooks", {})
    if not isinstance(events, dict):
        cause = "`hooks` must be an object with a key for each event; otherwise no hook runs."
        group = wording.example(table("hooks"))
        fix = f"Write {wording.snippet('JSON', ('hooks',), {'BeforeTool': group})}."
        yield document.mistake(("hooks",), "type:hooks", cause, fix, "hooks configuration")
        return
    reading = Reading("the hook does not run as written", True, unvalidated=not in_settings)
    for event, groups in events.items():
        if event in _SWITCHES:
            cause = f"`hooks.{event}` is not an event, and switches nothing."
            fix = f"The key is `hooksConfig.{event}`, in settings.json."
            rule = "unknown" if in_settings else SUSPICION
            yield document.mistake(("hooks", event), f"{rule}:{event}", cause, fix, "hooksConfig")
            continue
        if rules.events and event not in rules.events:
            yield _unknown_event(document, event, rules, in_settings)
            if not isinstance(groups, list) or is_note(event):
                continue
        yield from _check_groups(document, event, rules, reading)


def _unknown_event(document: Document, event: str, rules: Rules, in_settings: bool) -> Mistake:
    meant = table("hints")["events"].get(wording.squashed(event))
    meant = meant if meant in rules.events else wording.nearest(event, rules.events)
    cause = (
        f"`{wording.shown(event)}` is not a Gemini CLI hook event, so it is skipped with a warning."
    )
    fix = f"Use `{meant}`." if meant else f"The events are {wording.listed(rules.events, 'and')}."
    rule = SUSPICION if is_note(event) and not in_settings else "unknown"
    identity = f"{rule}:event:{wording.digest(event)}"
    return document.mistake(("hooks", event), identity, cause, fix, f"hook events {meant or ''}")


def _check_groups(
    document: Document, event: str, rules: Rules, reading: Reading
) -> Iterator[Mistake]:
    schema, where = table("hooks"), ("hooks", event)
    groups = document.data["hooks"][event]
    if not isinstance(groups, list):
        yield from check_shape(document, schema, reading, where)
        return
    for index, group in enumerate(groups):
        at = (*where, index)
        if "command" in members(group) and "hooks" not in group:
            cause = f"{wording.subject(at)} has no inner `hooks` list (array), so it never runs."
            fix = f"Nest the command: {wording.snippet('JSON', (), schema['examples'][0][0])}."
            yield document.mistake(at, "required:hook group:hooks", cause, fix, "hook definition")
            continue
        yield from check_shape(document, schema["items"], reading, at)
        if isinstance(matcher := members(group).get("matcher"), str):
            yield from _check_matcher(document, (*at, "matcher"), matcher.strip(), rules)
        for position, hook in enumerate(members(members(group).get("hooks"), list)):
            yield from _check_timeout(document, (*at, "hooks", position, "timeout"), hook)


def _check_timeout(document: Document, where: Where, hook: object) -> Iterator[Mistake]:
    timeout = as_number(members(hook).get("timeout"))
    if timeout is not None and timeout <= HOPELESS_TIMEOUT_MS:
        cause = (
            f"{wording.subject(where)} is in milliseconds (ms), not seconds, "
            "so the hook is stopped before it can start."
        )
        fix = f'Write `"timeout": {timeout * 1000 if timeout > 0 else 60000:.0f}`.'
        yield document.mistake(where, "range:hook timeout", cause, fix, "hook timeout milliseconds")


def _check_matcher(
    document: Document, where: Where, matcher: str, rules: Rules
) -> Iterator[Mistake]:
    event, name = str(where[1]), wording.subject(where)
    identity, topic = f"matcher:{wording.digest(matcher)}", f"hook matcher {event}"
    if matcher in ("", "*") or "${" in matcher or matcher.startswith("$"):
        return
    if (triggers := rules.triggers.get(event)) and matcher not in triggers:
        cause = f"{name} is an exact string for {event}, not a regex, and this one never matches."
        fix = f"Use one of {wording.listed(triggers)} in each group, or `*` for all."
        yield document.mistake(where, identity, cause, fix, topic)
    if event not in ("BeforeTool", "AfterTool"):
        return
    if problem := syntax_problem(matcher):
        cause = f"{name} is an invalid regular expression (regex) that never matches: {problem}."
        fix = "Write a regex over tool names, such as `write_file|replace` or `mcp_.*`."
        yield document.mistake(where, identity, cause, fix, topic)
    elif all(meant := [foreign_tool(part, rules) for part in matcher.split("|")]):
        cause = f"{name} uses tool names that no built-in Gemini CLI tool has."
        fix = f"Write `{'|'.join(dict.fromkeys(map(str, meant)))}`."
        yield document.mistake(where, f"{SUSPICION}:{identity}", cause, fix, topic)
