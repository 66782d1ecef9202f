"""A policy: `policies/*.toml`."""

import os
from collections.abc import Iterator
from typing import Any

from gemdocs_hooks.check import patterns
from gemdocs_hooks.check.config_file import ConfigFile, Where, as_dict, as_list
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.rules import HostRules
from gemdocs_hooks.check.schemas import check_by_schema
from gemdocs_hooks.check.shape import Handling
from gemdocs_hooks.check.toml_syntax import parse_toml
from gemdocs_hooks.check.tools import foreign_tool, is_tool_name, tool_fix
from gemdocs_hooks.check.wording import digest, quoted_list, subject
from gemdocs_hooks.core.owned import is_extension, is_named_policy

TYPO_DISTANCE = 3  # the host warns about a tool name this close to a real one
_CONSEQUENCE = "the whole policy file is rejected"
_SHELL_TOOL = "run_shell_command"
PolicyRule = dict[str, Any]


def parse(path: str, text: str, rules: HostRules) -> ConfigFile:
    file = ConfigFile(path, text, "policy", rules, _CONSEQUENCE, "policy TOML rule")
    parse_toml(file)
    return file


def check(file: ConfigFile, rules: HostRules) -> Iterator[Mistake]:
    yield from check_by_schema(file, "policy", rules, Handling(_CONSEQUENCE))
    root = os.path.dirname(os.path.dirname(file.path))
    is_in_extension = is_extension(root) and not is_named_policy(file.path)
    for index, written in enumerate(as_list(file.data.get("rule"))):
        where = ("rule", index)
        rule = as_dict(written)
        yield from _check_tool_names(file, (*where, "toolName"), rule)
        yield from _check_conditions(file, where, rule)
        for key in ("argsPattern", "commandRegex"):
            if isinstance(rule.get(key), str):
                yield from _check_pattern(file, where, key, rule[key])
        if is_in_extension:
            yield from _check_extension_rule(file, where, rule)


def _check_tool_names(file: ConfigFile, where: Where, rule: PolicyRule) -> Iterator[Mistake]:
    names = rule.get("toolName")
    for name in names if isinstance(names, list) else [names]:
        if name == "" and file.is_refused("empty tool name"):
            cause = f"{subject(where)} cannot be an empty string."
            yield file.mistake(where, "tool:empty", cause, 'Write `"*"` to match every tool.')
        elif isinstance(name, str) and not rule.get("mcpName") and _is_wrong_tool(file, name):
            cause = f"{subject(where)} holds an unknown tool name, so the rule never matches it."
            fix = tool_fix(name, file.rules)
            if "__" in name:
                fix += " Or name the server with `mcpName`."
            yield file.mistake(where, f"tool:{digest(name)}", cause, fix, "policy toolName")


def _is_wrong_tool(file: ConfigFile, name: str) -> bool:
    """A name far from every built-in tool may be a subagent's, so it proves nothing."""
    if "__" in name:
        return file.is_refused("double underscore")
    if not name or is_tool_name(name, file.rules):
        return False
    if foreign_tool(name, file.rules):
        return True
    from rapidfuzz.distance import Levenshtein

    distance = min(Levenshtein.distance(name[:100], tool) for tool in file.rules.tools)
    return distance <= TYPO_DISTANCE and file.is_refused("misspelt tool")


def _check_conditions(file: ConfigFile, where: Where, rule: PolicyRule) -> Iterator[Mistake]:
    used = [key for key in ("commandPrefix", "commandRegex", "argsPattern") if key in rule]
    if not used or used[0] == "argsPattern":
        return
    at = (*where, used[0])
    is_for_shell = rule.get("toolName", _SHELL_TOOL) == _SHELL_TOOL
    if not is_for_shell and file.is_refused("shell key for another tool"):
        cause = f"{subject(at)} works only with the shell tool, named alone."
        fix = f'Write `toolName = "{_SHELL_TOOL}"` (not a list), or use `argsPattern`.'
        yield file.mistake(at, f"conflict:{used[0]}:toolName", cause, fix, "commandPrefix")
    if len(used) > 1 and file.is_refused("two conditions"):
        cause = f"{quoted_list(used, 'and')} are mutually exclusive in one rule."
        fix = "Keep one of them, or write two rules."
        yield file.mistake(at, f"conflict:{':'.join(used)}", cause, fix, "commandPrefix")


def _check_pattern(file: ConfigFile, where: Where, key: str, pattern: str) -> Iterator[Mistake]:
    at = (*where, key)
    if problem := _pattern_problem(file, key, pattern):
        cause = f"{subject(at)} is an invalid regular expression (regex): {problem}."
        fix = "Simplify the pattern, or escape the character. Until then the rule is dropped."
        yield file.mistake(at, f"regex:{key}:{digest(pattern)}", cause, fix, key)
    elif key == "commandRegex" and pattern.startswith("^"):
        cause = f"{subject(at)} is matched inside JSON text, where `^` never matches."
        fix = "Remove the `^`: the pattern already starts at the command's first character."
        yield file.mistake(at, f"{SUSPICION}:anchor", cause, fix, key)


def _pattern_problem(file: ConfigFile, key: str, pattern: str) -> str | None:
    whole = pattern
    if key == "commandRegex":
        # The host puts it after `"command":"`, and in a group since it took up RE2.
        whole = f"({pattern})" if file.is_refused("regex beyond RE2") else f'"{pattern}'
    problems = {
        "nested quantifier": patterns.safety_problem(pattern),
        "invalid regex": patterns.syntax_problem(whole),
        "regex beyond RE2": patterns.re2_problem(pattern),
    }
    for claim, problem in problems.items():
        if problem and file.is_refused(claim):
            return problem
    return None


def _check_extension_rule(file: ConfigFile, where: Where, rule: PolicyRule) -> Iterator[Mistake]:
    topic = "extension policies allow yolo"
    if rule.get("decision") == "allow" and file.rules.refuses("extensionPolicy", "allow"):
        cause = "An extension's policy cannot `allow` a tool, so this rule is ignored."
        fix = "Use `ask_user` or `deny`, or move the rule to `~/.gemini/policies/`."
        yield file.mistake((*where, "decision"), "extension:allow", cause, fix, topic)
    elif "yolo" in as_list(rule.get("modes")) and file.rules.refuses("extensionPolicy", "yolo"):
        cause = "An extension's policy cannot name the `yolo` mode, so this rule is ignored."
        fix = "Remove `yolo` from `modes`."
        yield file.mistake((*where, "modes"), "extension:yolo", cause, fix, topic)
