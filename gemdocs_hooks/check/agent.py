"""A subagent: `agents/*.md`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gemdocs_hooks.check.document import Document, Where, members
from gemdocs_hooks.check.front_matter import find_front_matter
from gemdocs_hooks.check.mistake import Mistake
from gemdocs_hooks.check.rules import Rules, table
from gemdocs_hooks.check.shape import Reading, check_shape
from gemdocs_hooks.check.tools import foreign_tool, is_tool_name, tool_fix
from gemdocs_hooks.check.wording import digest, subject
from gemdocs_hooks.check.yaml_syntax import parse_yaml

_READING = Reading("the agent is rejected")
_CARDS = ("agent_card_url", "agent_card_json")
_SCHEME_FIELDS = {"Bearer": ["token"], "Basic": ["username", "password"]}


def parse(path: str, text: str, rules: Rules) -> Document:
    document = Document(path, text, "YAML", "subagent definition frontmatter")
    if span := find_front_matter(document, rules, _READING.consequence):
        parse_yaml(document, span, _READING.consequence)
    else:
        last = document.syntax.pop()
        fix = f"{last.fix} If the file is no agent, start its name with an underscore (`_`)."
        document.syntax.append(replace(last, fix=fix))
    return document


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    data = document.data
    if isinstance(data, list):
        for index, agent in enumerate(data):
            yield from _check_remote(document, (index,), agent)
        return
    fields = members(data)
    kind = fields.get("kind")
    if kind == "remote" or (kind != "local" and any(card in fields for card in _CARDS)):
        yield from _check_remote(document, (), data)
        return
    yield from check_shape(document, table("agent"), _READING)
    yield from _check_tools(document, fields.get("tools"), rules)


def _check_tools(document: Document, tools: object, rules: Rules) -> Iterator[Mistake]:
    # A comma-separated string is a mistake already, but its names will be the next one.
    if isinstance(tools, str):
        tools = [name for part in tools.split(",") if foreign_tool(name := part.strip(), rules)]
    for index, name in enumerate(members(tools, list)):
        if isinstance(name, str) and not is_tool_name(name, rules):
            where = ("tools", index)
            cause = f"{subject(where)} is an invalid tool name, so {_READING.consequence}."
            fix = tool_fix(name, rules)
            yield document.mistake(where, f"tool:{digest(name)}", cause, fix, "subagent tools")


def _check_remote(document: Document, where: Where, agent: Any) -> Iterator[Mistake]:
    def mistake(at: Where, identity: str, problem: str, fix: str) -> Mistake:
        cause = f"{problem}; otherwise {_READING.consequence}."
        return document.mistake((*where, *at), identity, cause, fix, "remote subagent")

    yield from check_shape(document, table("remote-agent"), _READING, where)
    if not isinstance(agent, dict):
        return
    if sum(card in agent for card in _CARDS) != 1:
        problem = "A remote agent requires exactly one of `agent_card_url` and `agent_card_json`"
        fix = "Keep one, such as `agent_card_url: https://...`."
        yield mistake((), "required:card", problem, fix)
    if isinstance(card := agent.get("agent_card_json"), str) and not _is_json(card):
        problem = "`agent_card_json` must be valid JSON"
        yield mistake(("agent_card_json",), "syntax:card", problem, "Correct the card's JSON.")
    auth = members(agent.get("auth"))
    if auth.get("type") == "http" and "scheme" in auth and "value" not in auth:
        for key in _SCHEME_FIELDS.get(str(auth["scheme"]), ["value"]):
            if key not in auth:
                problem = f"This `auth` scheme requires `{key}`"
                yield mistake(
                    ("auth",), f"required:auth:{key}", problem, f"Add `{key}: $VARIABLE`."
                )


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        return isinstance(error, RecursionError)
    return True
