"""The names of Gemini CLI's tools."""

import re

from gemdocs_hooks.check.rules import HostRules, rule_table
from gemdocs_hooks.check.wording import nearest_name, safe_name, squashed

MCP_FORM = "An MCP tool is `mcp_SERVER_TOOL`, with single underscores, or `mcp_SERVER_*`."
_OPEN_NAMES = re.compile(
    r"\*|discovered_tool_.*|mcp_\*|mcp_[a-zA-Z0-9.:-]+_(?:\*|_*+[\w.:-]+)", re.ASCII | re.DOTALL
)


def is_tool_name(name: str, rules: HostRules) -> bool:
    """The host's own test. Without a list of its tools, any name may be one."""
    known = name in rules.tools or name in rules.tool_aliases
    return known or not rules.tools or bool(_OPEN_NAMES.fullmatch(name))


def foreign_tool(name: str, rules: HostRules) -> str | None:
    """Our tool for a capitalised name: Claude Code's, or a class or display name."""
    if not name[:1].isupper() or is_tool_name(name, rules):
        return None
    return _synonym(name, rules)


def tool_fix(name: str, rules: HostRules) -> str:
    if name.startswith("mcp__") and safe_name(name) == name:
        return f"Use `{name.replace('__', '_')}`. {MCP_FORM}"
    if name.startswith("mcp") or "__" in name:
        return MCP_FORM
    if meant := _synonym(name, rules) or nearest_name(name.partition("(")[0], rules.tools, 0.6):
        return f"Use `{meant}`."
    return f"The built-in tools are {', '.join(rules.tools)}. {MCP_FORM}"


def _synonym(name: str, rules: HostRules) -> str | None:
    plain = squashed(name.partition("(")[0]).removesuffix("tool")
    meant = rule_table("hints")["tools"].get(plain)
    for tool in rules.tools:
        if tool == meant or squashed(tool) == plain:
            return tool
    return None
