"""An extension's `hooks/hooks.json`, and the `hooks` object that it shares with settings."""

from collections.abc import Iterator

from gemdocs_hooks.check import wording
from gemdocs_hooks.check.config_file import ConfigFile, as_dict
from gemdocs_hooks.check.hook_groups import check_groups
from gemdocs_hooks.check.json_syntax import parse_json
from gemdocs_hooks.check.meant_key import is_note
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.rules import HostRules, Schema, rule_table

_SWITCHES = ("enabled", "disabled", "notifications")


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    consequence = "all of the extension's hooks are dropped"
    file = ConfigFile(path, text, "hooks", rules, consequence, "extension hooks.json")
    parse_json(file)
    return file


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    top = as_dict(file.data)
    if file.is_refused("events at the top level"):
        yield from _check_top_level(file, rules)
    if "hooks" in top:
        yield from check_events(file, rules)


def _check_top_level(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    top = as_dict(file.data)
    if "hooks" not in top:
        cause = "The file has no top-level `hooks` object, so none of its hooks is loaded."
        fix = 'Wrap the events in it: `{"hooks": {"BeforeTool": [...]}}`.'
        yield file.mistake((), "required:hooks", cause, fix)
        return
    for key in top:
        if key in rules.events:
            cause = f"`{key}` is outside the `hooks` object, so its hooks never run."
            yield file.mistake((key,), f"unknown:{key}", cause, "Move it inside `hooks`.")


def knows_hooks(rules: HostRules) -> bool:
    """Whether hooks still have the form that these checks take for granted."""
    return rules.refuses("hooks", "no inner list")


def check_events(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    events = file.data.get("hooks", {})
    if not isinstance(events, dict) and knows_hooks(rules):
        cause = "`hooks` must be an object with a key for each event; otherwise no hook runs."
        groups = wording.example(rule_table("hooks"))
        fix = f"Write {wording.snippet('JSON', ('hooks',), {'BeforeTool': groups})}."
        yield file.mistake(("hooks",), "type:hooks", cause, fix, "hooks configuration")
    for event in as_dict(events):
        if event in _keys_of("hooks", rules) and event not in rules.events:
            continue  # a setting that this release keeps among the events
        if event in _SWITCHES:
            yield from _check_switch(file, event, rules)
        else:
            yield from _check_event(file, event, rules)


def _keys_of(section: str, rules: HostRules) -> Schema:
    sections = rules.schemas.get("settings", {}).get("properties", {})
    return as_dict(sections.get(section, {}).get("properties"))


def _check_switch(file: ConfigFile, name: str, rules: HostRules) -> Iterator[Mistake]:
    """Older releases had these among the events."""
    if name not in _keys_of("hooksConfig", rules):
        return
    cause = f"`hooks.{name}` is not an event, and switches nothing."
    fix = f"The key is `hooksConfig.{name}`, in settings.json."
    rule = "unknown" if file.kind == "settings" else SUSPICION
    yield file.mistake(("hooks", name), f"{rule}:{name}", cause, fix, "hooksConfig")


def _check_event(file: ConfigFile, event: str, rules: HostRules) -> Iterator[Mistake]:
    is_known = not rules.events or event in rules.events
    if not is_known and rules.refuses("hooks", "another tool's event"):
        yield _unknown_event(file, event, rules)
    holds_groups = isinstance(file.data["hooks"][event], list) and not is_note(event)
    if knows_hooks(rules) and (is_known or holds_groups):
        yield from check_groups(file, event, rules)


def _unknown_event(file: ConfigFile, event: str, rules: HostRules) -> Mistake:
    meant = rule_table("hints")["events"].get(wording.squashed(event))
    if meant not in rules.events:
        meant = wording.nearest_name(event, rules.events)
    name = wording.safe_name(event)
    cause = f"`{name}` is not a Gemini CLI hook event, so it is skipped with a warning."
    if meant:
        fix = f"Use `{meant}`."
    else:
        fix = f"The events are {wording.quoted_list(rules.events, 'and')}."
    rule = SUSPICION if is_note(event) and file.kind != "settings" else "unknown"
    identity = f"{rule}:event:{wording.digest(event)}"
    return file.mistake(("hooks", event), identity, cause, fix, f"hook events {meant or ''}")
