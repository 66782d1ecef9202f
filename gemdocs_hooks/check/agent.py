"""A subagent: `agents/*.md`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gemdocs_hooks.check.config_file import ConfigFile, Where, as_dict, as_list
from gemdocs_hooks.check.front_matter import find_front_matter
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import HostRules, rule_table
from gemdocs_hooks.check.schemas import check_by_schema
from gemdocs_hooks.check.shape import Handling
from gemdocs_hooks.check.tools import foreign_tool, is_tool_name, tool_fix
from gemdocs_hooks.check.wording import digest, subject
from gemdocs_hooks.check.yaml_syntax import parse_yaml

_CONSEQUENCE = "the agent is rejected"
_SCHEME_FIELDS = {"Bearer": ["token"], "Basic": ["username", "password"]}


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    file = ConfigFile(path, text, "agent", rules, _CONSEQUENCE, "subagent definition frontmatter")
    if span := find_front_matter(file):
        parse_yaml(file, span)
    else:
        last = file.syntax.pop()
        fix = f"{last.fix} If the file is no agent, start its name with an underscore (`_`)."
        file.syntax.append(replace(last, fix=fix))
    return file


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    if isinstance(file.data, list):
        ours = {"items": {"anyOf": rule_table("agent")["anyOf"][1:]}}
        yield from check_by_schema(file, "agent list", rules, Handling(_CONSEQUENCE), ours)
        for index, agent in enumerate(file.data):
            yield from _check_remote(file, (index,), as_dict(agent))
        return
    fields = as_dict(file.data)
    is_text_taken = isinstance(fields.get("tools"), str) and not file.is_refused("tools as text")
    for mistake in check_by_schema(file, "agent", rules, Handling(_CONSEQUENCE)):
        if not (is_text_taken and mistake.identity == "type:agent.tools:"):
            yield mistake
    if file.is_refused("unknown tool"):
        yield from _check_tools(file, fields.get("tools"), rules)
    yield from _check_remote(file, (), fields)


def _check_tools(file: ConfigFile, tools: object, rules: HostRules) -> Iterator[Mistake]:
    # A comma-separated string is a mistake already, but its names will be the next one.
    if isinstance(tools, str):
        names = map(str.strip, tools.split(","))
        tools = [name for name in names if foreign_tool(name, rules)]
    for index, name in enumerate(as_list(tools)):
        if isinstance(name, str) and not is_tool_name(name, rules):
            where = ("tools", index)
            cause = f"{subject(where)} is an invalid tool name, so {_CONSEQUENCE}."
            fix = tool_fix(name, rules)
            yield file.mistake(where, f"tool:{digest(name)}", cause, fix, "subagent tools")


def _check_remote(file: ConfigFile, where: Where, agent: dict[str, Any]) -> Iterator[Mistake]:
    """What the host checks of a remote agent in code, outside its schema."""
    topic = "remote subagent"
    card = agent.get("agent_card_json")
    if isinstance(card, str) and not _is_json(card) and file.is_refused("card that is no JSON"):
        cause = f"`agent_card_json` must be valid JSON; otherwise {_CONSEQUENCE}."
        at = (*where, "agent_card_json")
        yield file.mistake(at, "syntax:card", cause, "Correct the card's JSON.", topic)
    if not file.is_refused("scheme without its secret"):
        return
    for key in _missing_secrets(as_dict(agent.get("auth"))):
        cause = f"This `auth` scheme requires `{key}`; otherwise {_CONSEQUENCE}."
        fix = f"Add `{key}: $VARIABLE`."
        yield file.mistake((*where, "auth"), f"required:auth:{key}", cause, fix, topic)


def _missing_secrets(auth: dict[str, Any]) -> list[str]:
    if auth.get("type") != "http" or "scheme" not in auth or "value" in auth:
        return []
    needed = _SCHEME_FIELDS.get(str(auth["scheme"]), ["value"])
    return [key for key in needed if key not in auth]


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        return isinstance(error, RecursionError)
    return True
