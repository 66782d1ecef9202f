"""The comments in a code block that speak to the site's highlighter, and that no reader sees."""

import re

_HIGHLIGHT_LINE = re.compile(
    r"[ \t>]*+(?://|#|\{?/\*|<!--) ?highlight-(?:start|end|next-line) ?(?:\*/\}?|-->)?[ \t]*+"
)
_NOTE = re.compile(r"(?://|#|/\*|<!--) ?\[!code (?P<kind>[^\]]{1,100}+)\] ?(?:\*/|-->)?[ \t]*+$")
_MARKDOWN_FENCE = re.compile(r"[`~]{3} ?(?:mdx?|markdown)\b")
_CHANGE_MARKS = {"--": "- ", "++": "+ "}


def as_shown(block: str) -> str:
    """`block` has its fences. One of Markdown shows how to write such comments, and stays."""
    if "highlight-" not in block and "[!code " not in block:
        return block
    opening, *lines = block.split("\n")
    if _MARKDOWN_FENCE.search(opening):
        return block
    margin = re.match(r"[ \t>]*+", lines[-1])
    assert margin
    shown = [_line(line, margin.end()) for line in lines if not _HIGHLIGHT_LINE.fullmatch(line)]
    return "\n".join([opening, *shown])


def _line(line: str, margin: int) -> str:
    """A line that an example removes must not read as one to write."""
    note = _NOTE.search(line)
    if not note or note["kind"].startswith(("--:", "++:", "error", "warning")):
        return line  # it says something that no mark can
    code = line[: note.start()].rstrip()
    return code[:margin] + _CHANGE_MARKS.get(note["kind"], "") + code[margin:]
