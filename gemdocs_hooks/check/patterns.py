"""Finds what makes the host refuse a regular expression, without compiling or running it."""

import re

MAX_PATTERN_CHARS = 2048  # the host's own limit
_ATOM = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]?|\(\?|.", re.DOTALL)


def syntax_problem(pattern: str) -> str | None:
    """An error in both JavaScript's dialect and RE2's."""
    if any(rare in pattern for rare in ("\\Q", "[]", "[^]", "[:")):  # the two read these apart
        return None
    depth = 0
    previous = "("
    for atom in _ATOM.findall(pattern):
        if atom.startswith("("):
            depth += 1
        elif atom == ")":
            depth -= 1
        if depth < 0:
            break
        if problem := _atom_problem(atom, previous):
            return problem
        previous = atom
    return "its parentheses are unbalanced" if depth else None


def _atom_problem(atom: str, previous: str) -> str | None:
    if atom.startswith("[") and not re.fullmatch(r"\[(?:\\.|[^\\\]])*+\]", atom, re.DOTALL):
        return "a `[` bracket is unclosed"
    if atom in "*+?" and previous in ("(", "|"):
        return f"a `{atom}` has nothing to repeat (for any text, write `.*`)"
    if atom == "\\":
        return "it ends with a lone backslash"
    return None


def re2_problem(pattern: str) -> str | None:
    """A JavaScript feature that RE2 lacks."""
    if "\\Q" in pattern:
        return None
    for atom in _ATOM.finditer(pattern):
        if atom[0] == "(?" and pattern.startswith(("=", "!", "<=", "<!"), atom.end()):
            return "RE2 has no lookahead or lookbehind"
        following = pattern[atom.end() : atom.end() + 1]
        if re.fullmatch(r"\\[1-9]", atom[0]) and not following.isdigit():
            return "RE2 has no backreferences"
    return None


def safety_problem(pattern: str) -> str | None:
    """The host's crude test for slow patterns, which takes no account of escapes."""
    if len(pattern) > MAX_PATTERN_CHARS:
        return f"it is longer than {MAX_PATTERN_CHARS} characters"
    for line in pattern.splitlines():
        inner = re.search(r"\([^()*+?{]*+[*+?{]", line)
        if inner and re.search(r"\)[*+?{]", line[inner.end() :]):
            return "a repeated group holds a nested quantifier, which is unsafe (ReDoS)"
    return None
