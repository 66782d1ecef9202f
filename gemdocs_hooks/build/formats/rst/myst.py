"""MyST, the Markdown that Sphinx reads. Its directives and roles are converted; the rest stays."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.markdown_text import CODE_SPAN
from gemdocs_hooks.build.formats.rst import directives
from gemdocs_hooks.build.formats.rst.blocks import read_rst
from gemdocs_hooks.build.formats.rst.inline import finished, inline
from gemdocs_hooks.build.formats.rst.scope import (
    Directive,
    RstPage,
    RstScope,
    rst_lines,
    split_options,
)
from gemdocs_hooks.build.pages.code_blocks import MARGIN, Fence, fence_of, fenced_code

_COLON_FENCE = re.compile(rf"({MARGIN.pattern})(:{{3,}}+) ?(\{{[\w:-]++\}}.*+)")
_DIRECTIVE = re.compile(r" ?\{([\w:-]++)\}(.*+)")
_ROLE = re.compile(
    rf"{CODE_SPAN.pattern}|(?<![\\$])\{{(?P<role>[\w:+-]++)\}}`(?P<text>[^`]{{1,500}}+)`"
)
_LABEL = re.compile(r"^ *+\([^\s()]++\)= *+$\n?", re.M)
_HEADING = re.compile(r"^(#{1,6}) ", re.M)


def to_markdown(original: Original, text: str) -> str:
    page = RstPage(original, text)
    scope = RstScope(page, _read_myst, read_rst, (original.path,))
    return finished(page, "\n".join(_parts(scope, text.split("\n"))))


def _read_myst(scope: RstScope, lines: list[str]) -> list[str]:
    text = "\n".join(_parts(scope, lines)).strip("\n")
    return [text] if text else []


def _parts(scope: RstScope, lines: list[str]) -> Iterator[str]:
    start = 0
    at = 0
    while at < len(lines):
        colons = _COLON_FENCE.fullmatch(lines[at])
        fence = Fence(*colons.groups()) if colons else fence_of(lines[at])
        if fence is None:
            at += 1
            continue
        if start < at:
            yield _prose(scope.page, "\n".join(lines[start:at]))
        closed, start = fenced_code(lines, at, fence)
        named = _DIRECTIVE.fullmatch(fence.info)
        yield _directive(scope, named, fence, closed[1:-1]) if named else "\n".join(lines[at:start])
        at = start
    if start < len(lines):
        yield _prose(scope.page, "\n".join(lines[start:]))


def _prose(page: RstPage, text: str) -> str:
    if headings := _HEADING.findall(text):
        page.level = len(headings[-1])
    return _ROLE.sub(lambda found: _role(page, found), _LABEL.sub("", text))


def _role(page: RstPage, found: re.Match[str]) -> str:
    return inline(page, f":{found['role']}:`{found['text']}`") if found["role"] else found[0]


def _directive(scope: RstScope, named: re.Match[str], fence: Fence, inside: list[str]) -> str:
    text = "\n".join(line.removeprefix(fence.inner_margin) for line in inside)
    lines = rst_lines(textwrap.dedent(text))
    has_headings = scope.has_headings and not fence.margin
    if named[1] == "eval-rst":
        level = scope.page.level
        blocks = scope.blocks(lines, syntax=read_rst, has_headings=has_headings, base_level=level)
    else:
        options, body = _options(lines)
        argument = named[2].strip()
        directive = Directive(named[1].lower(), [argument] if argument else [], options, body)
        blocks = directives.write(replace(scope, has_headings=has_headings), directive)
    blocks += [block for target in scope.page.targets for block in target.text]
    scope.page.targets = []
    markdown = "\n\n".join(filter(None, blocks))
    inside_margin = markdown.replace("\n", "\n" + fence.inner_margin)
    return markdown and f"\n{fence.margin}{inside_margin}\n"


def _options(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    """They are written as in reStructuredText, or as YAML between two `---`."""
    if lines[0] != "---" or "---" not in lines[1:]:
        options, body = split_options(lines)
    else:
        end = lines.index("---", 1)
        options, _ = split_options([re.sub(r"^(?=\w)", ":", line) for line in lines[1:end]])
        body = lines[end + 1 :]
    return {
        name: re.sub(r"""^(["'])(.*)\1$""", r"\2", text) for name, text in options.items()
    }, body
