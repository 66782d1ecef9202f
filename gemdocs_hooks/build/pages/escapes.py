"""Keeps text that looks like markup from being read as markup.

`escaped` adds backslashes when a page is stored, and the clean-up takes them off. Where a later
step could still misread a character, the clean-up leaves a `GUARD` before it.
"""

import re
from sys import intern

from gemdocs_hooks.build.pages.code_blocks import MARGIN

GUARD = "\x04"
_SLICE = 100_000
_LIKE_MARKUP = re.compile(
    r"(?=[`\[\]{\\*_<&~$])(?:[`\[\]{]|\\(?![^\W_])|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])"
    r"|<(?! )|&(?=#?\w*+(?:;|$))|~(?![\w/ ])|(?<=~)~|\$(?=\$|$))"
)
_LIKE_A_BLOCK = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[#>=]|[-+*](?:[- ]|$)|:::|!!!|\?\?\?|///)")
_LIKE_A_SCRIPT = re.compile(r"import .*['\"];?$|export (?:const|default|function)")
_BEFORE_A_BLOCK = re.compile(rf"{MARGIN.pattern}\d{{0,9}}")


def escaped(text: str) -> str:
    # In slices, since `sub` holds a string for each match until it is done.
    slices = (text[start : start + _SLICE] for start in range(0, len(text), _SLICE))
    return "".join(_LIKE_MARKUP.sub(r"\\\g<0>", part) for part in slices)


def escaped_start(line: str) -> str:
    """A line of escaped text, such that it opens a paragraph and no other kind of block."""
    if opening := _LIKE_A_BLOCK.match(line):
        return f"{opening[0]}\\{line[opening.end() :]}"
    if _LIKE_A_SCRIPT.match(line):
        return f"&#{ord(line[0])};{line[1:]}"
    return line


def unescaped(character: str, line_before: str, following: str) -> str:
    """What takes the place of a backslash and the `character` after it."""
    if character == "]" and following == "(":
        return character + GUARD
    if _could_be_misread(character, line_before, following):
        return intern(GUARD + character)  # a page may have millions
    return character


def _could_be_misread(character: str, line_before: str, following: str) -> bool:
    if character == "`" or (character == "(" and line_before.endswith("]")):
        return True
    if line_before.startswith("#"):
        return character + following in ("*\\", "[#", "{#", "{:", "#", "#\n")
    if character != ">" and following.isalnum():
        return False
    return character in "#>-+*=_~.)" and bool(_BEFORE_A_BLOCK.fullmatch(line_before))
