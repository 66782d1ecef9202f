"""Cuts text and code that are too long for one passage."""

import re
import textwrap
from collections.abc import Iterator

from gemdocs_hooks.build.pages.code_blocks import Fence, fence_of, is_closing

_LONGEST_INFO = 60


def unfenced(prose: str) -> str:
    """Joining or cutting lines can leave one that would open a code block."""
    fence = fence_of(prose)
    return f"{fence.margin}\\{fence.marker}{fence.info}" if fence else prose


def split_text(text: str, size: int) -> Iterator[str]:
    """Parts of at most `size`, cut at a line or word where there is one; a cut line shows `…`."""
    at = 0
    mark = ""
    while len(text) - at > size - len(mark):
        window = text[at : at + size - 2]
        line_end = window.rfind("\n")
        if line_end > size // 4:
            yield mark + window[:line_end]
            at += line_end + 1
            mark = ""
            continue
        space = window.rfind(" ")
        end = space if space > size // 4 else len(window)
        yield f"{mark}{window[:end]}…"
        at += end
        mark = "…"
    yield mark + text[at:]


def split_code(text: str, size: int) -> Iterator[str]:
    """Parts of a fenced block, each with a fence of its own."""
    opening, *lines, _closing = text.split("\n")
    fence = fence_of(opening)
    assert fence
    lines = _unquoted(lines, fence)
    info = fence.info
    if len(info) > _LONGEST_INFO or not lines:
        lines.insert(0, f"…{info}")
        info = "".join(info.split()[:1])[:_LONGEST_INFO]
    room = size - 2 * len(fence.marker) - len(info) - 4
    mark = ""
    for part in split_text(textwrap.dedent("\n".join(lines)), room):
        yield f"{mark}{fence.marker}{info}\n{part}\n{fence.marker}"
        mark = "…\n"


def _unquoted(lines: list[str], fence: Fence) -> list[str]:
    quotes = fence.margin.count(">")
    if not quotes:
        return lines
    marks = re.compile(rf"\A(?:[ \t]*+>){{1,{quotes}}}")
    lines = [marks.sub("", line) for line in lines]
    # Without its quote marks, a line of the code might read as the closing fence.
    return [f"\\{line}" if is_closing(line, fence) else line for line in lines]
