"""What mkdocstrings shows for a `::: package.Class` block."""

import re
from typing import Any

from gemdocs_hooks.build.formats.docstrings.codebase import Codebase
from gemdocs_hooks.build.formats.docstrings.descriptions import (
    Found,
    MemberFilter,
    find_object,
    members_of,
    signature_of,
    text_of_object,
)
from gemdocs_hooks.build.formats.includes import Includes
from gemdocs_hooks.build.pages.code_blocks import fence_of, fenced, fenced_code

FIRST_LEVEL = 2
DEEPEST_LEVEL = 6
_REFERENCE = re.compile(r"`[^`\n]*+`|(?<![\w\]])\[((?:`[^`\n]*+`|[^\[\]`\n])++)\]\[[\w.-]*+\]")
_HEADING = re.compile(r"#{1,6} ++(.++)")


def describe(
    codebase: Codebase, includes: Includes, name: str, options: dict[str, Any]
) -> list[str]:
    """The lines that take the block's place. `options` are the block's own, as strings."""
    found = find_object(codebase, name)
    if found is None:
        return []
    asked = str(options.get("heading_level"))
    level = int(asked) if asked in tuple("123456") else FIRST_LEVEL
    return _MkdocstringsWriter(codebase, includes).section(
        found, name, name, level, _selection(options)
    )


def _selection(options: dict[str, Any]) -> MemberFilter:
    members = options.get("members", "true")
    if isinstance(members, list):
        return MemberFilter(named=tuple(name for name in members if isinstance(name, str)))
    return MemberFilter(
        all_public=members not in ("false", "False", "no"),
        undocumented=options.get("show_if_no_docstring") in ("true", "True", "yes"),
        inherited=options.get("inherited_members") in ("true", "True", "yes"),
    )


class _MkdocstringsWriter:
    def __init__(self, codebase: Codebase, includes: Includes) -> None:
        self._codebase = codebase
        self._includes = includes

    def section(
        self, found: Found, anchor: str, title: str, level: int, selection: MemberFilter
    ) -> list[str]:
        is_module = found.definition.kind == "module"
        lines = [f"{'#' * level} `{title}` [#{anchor}]", ""]
        if not is_module:
            lines += [*fenced([signature_of(self._codebase, found, title)]), ""]
        for text in text_of_object(self._codebase, found):
            lines += [*_docstring(text.split("\n")), ""]
        self._includes.take(lines)
        if level == DEEPEST_LEVEL:
            return lines
        prefix = "" if is_module else f"{found.name}."
        inner = MemberFilter(all_public=True)
        for member in members_of(self._codebase, found.definition, selection):
            name = member.name
            lines += self.section(member, f"{anchor}.{name}", prefix + name, level + 1, inner)
        return lines


def _docstring(lines: list[str]) -> list[str]:
    """Headings become labels, so that they stay in the object's section. Fences are closed."""
    result: list[str] = []
    at = 0
    while at < len(lines):
        if fence := fence_of(lines[at]):
            code, at = fenced_code(lines, at, fence)
            result += code
            continue
        line = _REFERENCE.sub(lambda reference: reference[1] or reference[0], lines[at])
        heading = _HEADING.fullmatch(line)
        result.append(f"**{heading[1].strip()}**" if heading else line)
        at += 1
    return result
