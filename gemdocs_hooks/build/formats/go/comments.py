"""A Go doc comment (https://go.dev/doc/comment) as Markdown."""

import re
import textwrap

from gemdocs_hooks.build.formats.markdown_text import code_block, paragraph

_DIRECTIVE = re.compile(
    r"//(?:[a-z0-9]++:[a-z0-9]|line |export |extern |nolint| ?\+[a-z][\w-]*+[:= ])"
)
_SPAN = re.compile(r"(?P<indented>^[ \t].*+(?:\n++[ \t].*+)*+)|^\S.*+(?:\n\S.*+)*+", re.M)
_ITEM = re.compile(r"^[ \t]++(?:[-*+•]|(\d{1,9})[.)])[ \t]++", re.M)
_INLINE = re.compile(
    r"`[^`\n]*+`|(?<![\w\]])\[(\*?(?:[\w./-]+\.)?[A-Z]\w*+)\](?![\w(:])|<(?=[A-Za-z/!])"
)
_LINK_DEFINITION = re.compile(r"\[[^\[\]]++\]: \S++$", re.M)
_DEPRECATION = re.compile(r"(?:^|(?<=[.!] ))Deprecated: *+(.*+(?:\n.++)*+)", re.M)


def comment_text(comments: list[str]) -> str:
    """The text without its comment marks, and without lines that are meant for tools."""
    lines = []
    for comment in comments:
        if comment.startswith("/*"):
            lines += textwrap.dedent(comment[2:-2].removeprefix(" ")).split("\n")
        elif not _DIRECTIVE.match(comment):
            lines.append(comment[2:].removeprefix(" "))
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def deprecation_in(text: str) -> str:
    found = _DEPRECATION.search(text) if "Deprecated:" in text else None
    return (_inline(found[1]) or "Deprecated.") if found else ""


def to_markdown(text: str, has_sections: bool) -> str:
    blocks = []
    for span in _SPAN.finditer(text):
        if span["indented"]:
            blocks.append(_list(span[0]) if _ITEM.match(span[0]) else _code(span[0]))
        elif span[0].startswith("# ") and "\n" not in span[0]:
            blocks.append(f"#{span[0]}" if has_sections else f"**{span[0][2:]}**")
        elif _LINK_DEFINITION.match(span[0]):
            blocks.append(span[0])
        else:
            blocks.append(paragraph(_inline(span[0])))
    return "\n\n".join(blocks)


def _code(text: str) -> str:
    return code_block(textwrap.dedent(text))


def _list(text: str) -> str:
    _, *parts = _ITEM.split(text)
    items = []
    for number, words in zip(parts[::2], parts[1::2], strict=True):
        marker = f"{number}." if number else "-"
        items.append(f"{marker} {_inline(words)}")
    return "\n".join(items)


def _inline(text: str) -> str:
    return _INLINE.sub(_inline_piece, " ".join(text.split()))


def _inline_piece(found: re.Match[str]) -> str:
    if found[1]:
        return f"`{found[1]}`"
    return "\\<" if found[0] == "<" else found[0]
