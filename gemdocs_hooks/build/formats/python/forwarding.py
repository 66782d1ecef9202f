"""Where a function's `**kwargs` go, if they only go on to one other function."""

import ast
import re
from typing import NamedTuple

from gemdocs_hooks.build.formats.python.analysis import Analysis
from gemdocs_hooks.build.formats.python.definitions import Class, Function, dotted_name

_CALLEE = re.compile(r"(?<![\w.)\]])(super\([\w, ]*\)\.\w+|[A-Za-z_][\w.]*)$")
_READ_KEY = re.compile(r"""\.(?:pop|get|setdefault)\(\s*["'](\w+)["']|\[["'](\w+)["']\]""")
_TESTED_KEY = re.compile(r"""["'](\w+)["'] (?:not )?in $""")
_LONGEST_CALLEE = 80


class Forwarding(NamedTuple):
    target: Function | Class
    keywords: list[str]
    """Those that the function reads for itself on the way."""


def forwarding_of(
    analysis: Analysis, function: Function, others: str, receiver: Class | None
) -> Forwarding | None:
    """`others` names the `**` parameter, and `receiver` is the class of `self`."""
    body = function.text.body
    if body.count(f"**{others}") != 1 or "locals()" in body:
        return None
    keywords = _keys_read(body, others)
    callee = _callee_around(body, body.index(f"**{others}"))
    if keywords is None or not callee:
        return None
    target = _target(analysis, function, callee, receiver)
    return Forwarding(target, keywords) if target and target is not function else None


def keywords_before_refusal(function: Function, others: str) -> list[str] | None:
    """For a function that takes some keywords out of `others`, and raises if any is left."""
    tree = function.tree() if f"if {others}:" in function.text.body else None
    before: list[ast.stmt] = []
    for statement in tree.body if tree else ():
        if isinstance(statement, ast.If) and dotted_name(statement.test) == others:
            is_refusal = isinstance(statement.body[-1], ast.Raise)
            code = "\n".join(map(ast.unparse, before))
            is_reached = not re.search(r"(?m)^\s*return\b", code + ast.unparse(statement))
            is_kept = f"**{others}" not in code
            return _keys_read(code, others) if is_refusal and is_reached and is_kept else None
        before.append(statement)
    return None


def _keys_read(body: str, others: str) -> list[str] | None:
    """None if the keywords are used in any way but by constant keys."""
    keys = []
    at = body.find(others)
    while at >= 0:
        end = at + len(others)
        before = body[max(at - _LONGEST_CALLEE, 0) : at]
        is_other_word = re.search(r"[\w*]$", before) or re.match(r"\w", body[end : end + 1])
        if not is_other_word:
            found = _READ_KEY.match(body, end) or _TESTED_KEY.search(before)
            if not found:
                return None
            keys.append(found[found.lastindex or 0])
        at = body.find(others, end)
    return keys


def _callee_around(body: str, at: int) -> str:
    depth = 1
    while depth and at > 0:
        at -= 1
        if body[at] in ")]}":
            depth += 1
        elif body[at] in "([{":
            depth -= 1
    found = _CALLEE.search(body[max(at - _LONGEST_CALLEE, 0) : at])
    is_definition = found and body.endswith("def ", 0, at - len(found[0]))
    return found[0] if found and body[at] == "(" and not is_definition else ""


def _target(
    analysis: Analysis, function: Function, callee: str, receiver: Class | None
) -> Function | Class | None:
    holder, _, name = callee.rpartition(".")
    resolver = analysis.resolver
    if holder.startswith("super(") and receiver:
        found = resolver.follow(analysis.classes.next_after(receiver, function.scope.owner, name))
    elif holder == "self" and receiver:
        found = resolver.follow(analysis.classes.inherited(receiver, name))
        found = None if isinstance(found, Class) else found  # a default, which users may replace
    elif _is_local(callee.partition(".")[0], function):
        return None
    else:
        found = resolver.find(callee, function.scope, in_module=True)
    return found if isinstance(found, Function | Class) else None


def _is_local(name: str, function: Function) -> bool:
    words = re.findall(r"\w+", function.text.parameters)
    bindings = (f"{name} =", f"as {name}", f"import {name}", f"def {name}", f"for {name}")
    return name in words or any(binding in function.text.body for binding in bindings)
