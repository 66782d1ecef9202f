"""Small pieces of Markdown, for the formats that write it or look inside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gemdocs_hooks.build.pages import notation
from gemdocs_hooks.build.pages.code_blocks import LONGEST_FENCE, Fence, fence_of, fenced_code

CODE_SPAN = re.compile(r"(?<!`)(`{1,3}+)(?!`)(?:[^`\n]++|(?!\1(?!`))`++){1,40}+\1")
_DROPPED = re.compile(
    r"`|\\(?=[!-/:-@\[-`{-~]|$)|<(?=[A-Za-z/!?])|&(?=#?\w++;)|\](?=\()|\{(?=/\*|%)"
)
_BLOCK_START = re.compile(
    r"\d{1,9}+(?=[.)] )|(?=#{1,6} |>|[-+*] |~~~|:::|[-*_=]{3,}+$|\[[^\[\]^]++\]:)"
)


class Stretch(NamedTuple):
    """Lines of prose, or one fenced block."""

    lines: list[str]
    fence: Fence | None = None
    code: list[str] = []  # noqa: RUF012
    """What the fence holds."""

    @property
    def language(self) -> str:
        words = re.findall(r"[\w+#-]+", self.fence.info if self.fence else "")
        return words[0] if words else ""


def split_runs(lines: list[str]) -> Iterator[Stretch]:
    start = 0
    at = 0
    while at < len(lines):
        fence = fence_of(lines[at])
        if fence is None:
            at += 1
            continue
        if start < at:
            yield Stretch(lines[start:at])
        closed, start = fenced_code(lines, at, fence)
        yield Stretch(lines[at:start], fence, closed[1:-1])
        at = start
    if start < len(lines):
        yield Stretch(lines[start:])


def fence_for(code: str, shortest: str = "```") -> str:
    """A fence that nothing in the code closes."""
    marker = shortest
    while marker in code and len(marker) < LONGEST_FENCE:
        marker += marker[0]
    return marker


def code_block(code: str, language: str = "") -> str:
    marker = fence_for(code)
    name = language if re.fullmatch(r"[\w+#.-]+", language) else ""
    return "\n".join([marker + name, code.strip("\n").rstrip(), marker])


def inline_code(code: str) -> str:
    """On one line, and nothing for no code."""
    code = " ".join(code.split())
    return notation.code_span(code) if code else ""


def list_item(marker: str, text: str) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)


def escaped_inline(text: str) -> str:
    """Plain text, with a backslash before what Markdown would drop. Stars are left as they are."""
    return _DROPPED.sub(r"\\\g<0>", text)


def paragraph(text: str) -> str:
    """Inline Markdown, kept from being read as a heading, list or other block."""
    start = _BLOCK_START.match(text)
    return f"{text[: start.end()]}\\{text[start.end() :]}" if start else text
