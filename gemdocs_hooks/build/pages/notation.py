"""How we write, in Markdown, what HTML shows by position, colour or picture."""

import re
from posixpath import basename, splitext

LONGEST_ADDRESS = 300
"""A longer one holds a program or a picture, as a link to a playground does."""
WARNING_KINDS = frozenset(
    {"attention", "caution", "danger", "deprecated", "error", "experimental", "important"}
    | {"warn", "warning"}
)
PROSE_DIRECTIVE = r"\.\. (?!code|sourcecode|math|mermaid|raw)(?P<directive>[\w-]++)::(?!\S)"
"""The pattern of a line such as `.. note::`, whose indented text is no code."""
_WORDS_OF_A_CAPTION = 5
_UNMARKED_WHEN_RAISED = re.compile(r"st|nd|rd|th|TM|\W*|\\?\[[^()]*")
_ONE_TERM = re.compile(r"[-−+]?\w+")


def code_span(code: str) -> str:
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    if not longest_run:
        return f"`{code}`"
    ticks = "`" * (longest_run + 1)
    return f"{ticks} {code} {ticks}"


def off_the_line(tag: str, text: str, follows_word: bool) -> str:
    """The text of a `sup` or `sub` element, as in `2^32` and `x_(i+1)`."""
    term = text.strip()
    is_small_print = not follows_word and (tag == "sub" or " " in term)
    if is_small_print or _UNMARKED_WHEN_RAISED.fullmatch(term):
        return text
    mark = "^" if tag == "sup" else "_"
    if _ONE_TERM.fullmatch(term):
        return text.replace(term, mark + term)
    return text.replace(term, f"{mark}({term})")


def footnote_mark(text: str) -> str:
    return f"[{text.strip()}]" if text.strip().isalnum() else text


def caption(description: str) -> str:
    """What stands for a picture on a line of its own. A logo or a badge leaves nothing."""
    words = description.split()
    if len(words) < _WORDS_OF_A_CAPTION:
        return ""
    return f"(Image: {' '.join(words)})"


def picture_name(address: str) -> str:
    """All that there is to say of a picture with no description: `yes`, for `icons/yes.png`."""
    if address.startswith("data:"):
        return ""
    path = re.split(r"[?#\s]", address, maxsplit=1)[0]
    return splitext(basename(path))[0][:40]


def is_worth_keeping(address: str) -> bool:
    holds_content = address.lower().lstrip("<").startswith(("data:", "javascript:", "blob:"))
    return 0 < len(address) <= LONGEST_ADDRESS and not holds_content
