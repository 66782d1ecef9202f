"""A policy: `policies/*.toml`."""

import os
from collections.abc import Iterator
from typing import Any

from gemdocs_hooks.check import patterns
from gemdocs_hooks.check.document import Document, Where, members
from gemdocs_hooks.check.mistake import SUSPICION, Mistake
from gemdocs_hooks.check.rules import Rules, table
from gemdocs_hooks.check.shape import Reading, check_shape
from gemdocs_hooks.check.toml_syntax import parse_toml
from gemdocs_hooks.check.tools import foreign_tool, is_tool_name, tool_fix
from gemdocs_hooks.check.wording import digest, listed, subject
from gemdocs_hooks.core.owned import is_extension, is_named_policy

TYPO_DISTANCE = 3  # the host warns about a tool name this close to a real one
_CONSEQUENCE = "the whole policy file is rejected"
Rule = dict[str, Any]


def parse(path: str, text: str, rules: Rules) -> Document:
    return parse_toml(path, text, "policy TOML rule", _CONSEQUENCE)


def check(document: Document, rules: Rules) -> Iterator[Mistake]:
    yield from check_shape(document, table("policy"), Reading(_CONSEQUENCE))
    root = os.path.dirname(os.path.dirname(document.path))
    in_extension = is_extension(root) and not is_named_policy(document.path)
    for index, rule in enumerate(members(document.data.get("rule"), list)):
        where, rule = ("rule", index), members(rule)
        yield from _check_tool_names(document, where, rule, rules)
        yield from _check_shell_keys(document, where, rule)
        yield from _check_patterns(document, where, rule, rules)
        if in_extension:
            yield from _check_extension_rule(document, where, rule)


def _check_tool_names(
    document: Document, where: Where, rule: Rule, rules: Rules
) -> Iterator[Mistake]:
    at, names = (*where, "toolName"), rule.get("toolName")
    for name in names if isinstance(names, list) else [names]:
        if name == "":
            cause = f"{subject(at)} cannot be an empty string."
            yield document.mistake(at, "tool:empty", cause, 'Write `"*"` to match every tool.')
        elif isinstance(name, str) and not rule.get("mcpName") and _is_wrong_tool(name, rules):
            cause = f"{subject(at)} holds an unknown tool name, so the rule never matches it."
            fix = tool_fix(name, rules) + " Or name the server with `mcpName`." * ("__" in name)
            yield document.mistake(at, f"tool:{digest(name)}", cause, fix, "policy toolName")


def _is_wrong_tool(name: str, rules: Rules) -> bool:
    """A name far from every built-in tool may be a subagent's, so it proves nothing."""
    if "__" in name:
        return True
    if is_tool_name(name, rules):
        return False
    from rapidfuzz.distance import Levenshtein

    distances = (Levenshtein.distance(name, t, score_cutoff=TYPO_DISTANCE) for t in rules.tools)
    return bool(foreign_tool(name, rules)) or min(distances) <= TYPO_DISTANCE


def _check_shell_keys(document: Document, where: Where, rule: Rule) -> Iterator[Mistake]:
    used = [key for key in ("commandPrefix", "commandRegex", "argsPattern") if key in rule]
    if not used or used[0] == "argsPattern":
        return
    at = (*where, used[0])
    if rule.get("toolName", "run_shell_command") != "run_shell_command":
        cause = f"{subject(at)} works only with the shell tool, named alone."
        fix = 'Write `toolName = "run_shell_command"` (not a list), or use `argsPattern`.'
        yield document.mistake(at, f"conflict:{used[0]}:toolName", cause, fix, "commandPrefix")
    if len(used) > 1:
        cause = f"{listed(used, 'and')} are mutually exclusive in one rule."
        fix = "Keep one of them, or write two rules."
        yield document.mistake(at, f"conflict:{':'.join(used)}", cause, fix, "commandPrefix")


def _check_patterns(
    document: Document, where: Where, rule: Rule, rules: Rules
) -> Iterator[Mistake]:
    for key in ("argsPattern", "commandRegex"):
        if not isinstance(pattern := rule.get(key), str):
            continue
        at, is_re2 = (*where, key), rules.has("re2_patterns")
        # The host puts a command's regex after `"command":"`, and in a group since RE2.
        whole = pattern if key == "argsPattern" else f"({pattern})" if is_re2 else f'"{pattern}'
        problem = (
            patterns.safety_problem(pattern)
            or patterns.syntax_problem(whole)
            or (is_re2 and patterns.re2_problem(pattern))
        )
        if problem:
            cause = f"{subject(at)} is an invalid regular expression (regex): {problem}."
            fix = "Simplify the pattern, or escape the character. Until then the rule is dropped."
            yield document.mistake(at, f"regex:{key}:{digest(pattern)}", cause, fix, key)
        elif key == "commandRegex" and pattern.startswith("^"):
            cause = f"{subject(at)} is matched inside JSON text, where `^` never matches."
            fix = "Remove the `^`: the pattern already starts at the command's first character."
            yield document.mistake(at, f"{SUSPICION}:anchor", cause, fix, key)


def _check_extension_rule(document: Document, where: Where, rule: Rule) -> Iterator[Mistake]:
    topic = "extension policies allow yolo"
    if rule.get("decision") == "allow":
        cause = "An extension's policy cannot `allow` a tool, so this rule is ignored."
        fix = "Use `ask_user` or `deny`, or move the rule to `~/.gemini/policies/`."
        yield document.mistake((*where, "decision"), "extension:allow", cause, fix, topic)
    elif "yolo" in members(rule.get("modes"), list):
        cause = "An extension's policy cannot name the `yolo` mode, so this rule is ignored."
        fix = "Remove `yolo` from `modes`."
        yield document.mistake((*where, "modes"), "extension:yolo", cause, fix, topic)
