"""What the readers of Go and Rust share: sparing the parser, and summing up a doc comment."""

import re

from tree_sitter import Node

from gemdocs_hooks.core.shortening import shortened

LONGEST_SUMMARY = 300
LONGEST_SIGNATURE = 2000
_FIRST_PARAGRAPH = re.compile(
    r"^(?![#|<!]|\[!|\*\*[^*\n]++\*\*$)\S.*+(?:\n(?!```|[-*] )\S.*+)*+", re.M
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?](?= [^a-z])")


def without_bodies(code: bytes, function: re.Pattern[bytes], quote: bytes) -> bytes:
    """The code with its functions emptied, which halves the time to parse it.

    `function` finds a `head` and a `body` by the standard formatter's indents. A body is kept if
    its braces, comments or multi-line strings suggest that it does not end where the indent does.
    """

    def emptied(found: re.Match[bytes]) -> bytes:
        body = found["body"]
        is_whole = body.count(b"{") == body.count(b"}") and body.count(b"/*") == body.count(b"*/")
        return found["head"] if is_whole and body.count(quote) % 2 == 0 else found[0]

    return function.sub(emptied, code)


def node_text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def one_line(code: str) -> str:
    """A declaration that was spread over several lines."""
    if "\n" in code:
        code = " ".join(re.sub(r"(?<!\S)//.*", "", code).split())
        code = re.sub(r"(?<=[(<\[]) |,? (?=[)\]])|, (?=>)|,$", "", code)
    return shortened(code.strip(), LONGEST_SIGNATURE)


def summary_of(markdown: str) -> str:
    paragraph = _FIRST_PARAGRAPH.search(markdown.partition("```")[0])
    text = " ".join(paragraph[0].split()) if paragraph else ""
    end = _SENTENCE_END.search(text)
    return shortened(text[: end.end()] if end else text, LONGEST_SUMMARY)
