"""The blocks of a docstring: where each ends, and how it is written in Markdown."""

import re
from collections.abc import Callable

from gemdocs_hooks.build.formats.python.inline_markup import plain_inline

DEPRECATED_SINCE = "Deprecated since version"
_CODE_DIRECTIVES = {
    **dict.fromkeys(("code", "code-block", "sourcecode"), ""),
    **dict.fromkeys(("ipython", "plot", "doctest", "testcode", "jupyter-execute"), "python"),
    **dict.fromkeys(("parsed-literal", "testoutput", "csv-table"), "text"),
    "math": "math",
}
_VERSION_DIRECTIVES = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": DEPRECATED_SINCE,
}
_LABELLED_DIRECTIVES = {
    *("note", "warning", "tip", "hint", "important", "caution", "danger", "attention", "todo")
}
_SILENT_DIRECTIVES = {
    *("autosummary", "toctree", "image", "figure", "currentmodule", "module", "index", "raw"),
    *("include", "literalinclude", "contents", "highlight", "testsetup", "testcleanup", "role"),
    *("automodule", "autoclass", "autofunction", "automethod", "autoattribute", "default-role"),
}
_BLOCK_STARTS = (
    *(".. ", ">>>", "```", "~~~", "!!! ", "Args:", "Returns:", "Raises:", "Attributes:"),
    *(":param ", ":return", ":raise", ":type ", ":rtype", ":arg ", ":key", ":ivar ", "@param "),
)
_MARKS_OF_BLOCKS = (*_BLOCK_STARTS, " ", "-", "*", "+", "=", "|", "#", ":", "1.")
_TABLE_BORDER = re.compile(r"=+( +=+)+|\+[-=+]+\+")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}(?=\w)")
_LINE_BREAK = re.compile(r"\n(?! *(?:[-*+] |\d+[.)] |\|)) *")
_CODE_START = re.compile(
    r"import \w|from \S+ import |(async )?def |class \w+[(:]|@\w|\$ |# |[\w.]+\(.*[(),]$"
    r"|[\w.\[\]'\", ]+ = \S|(async )?(with|for) .*:$|[\[{]$"
)
_NAMES = re.compile(r"[\\*`\w.\[\]|()]+(?:(?:, *| or | of | \| )[\\*`\w.\[\]|()]+)*")


class Lines:
    """A place in some lines, none of which ends in white space."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._at = 0

    @property
    def current(self) -> str:
        return self._lines[self._at]

    @property
    def following(self) -> str:
        return self._lines[self._at + 1] if self._at + 1 < len(self._lines) else ""

    def advance(self, count: int = 1) -> None:
        self._at += count

    def skip_blank(self) -> bool:
        """Says whether a line is left."""
        lines = self._lines
        while self._at < len(lines) and not lines[self._at]:
            self._at += 1
        return self._at < len(lines)

    def take_indented(self) -> list[str]:
        lines = self._lines
        end = self._at
        while end < len(lines) and lines[end][:1] in ("", " "):
            end += 1
        return dedented(self._take_to(end))

    def take_body(self, first: str) -> list[str]:
        """Passes the current line. Gives what is indented under it, after `first`."""
        self._at += 1
        body = self.take_indented()
        return [first, *body] if first else _without_leading_blanks(body)

    def take_bullets(self) -> list[str]:
        self.skip_blank()
        return self._take_to(self._end(lambda line: not line.startswith(("* ", "- ", " ")), 0))

    def take_paragraph(self) -> list[str]:
        lines = self._lines
        end = self._at + 1
        while end < len(lines) and lines[end] and not lines[end].lstrip().startswith(_BLOCK_STARTS):
            if lines[end - 1].endswith("::"):
                break
            end += 1
        return self._take_to(end)

    def take_until(self, is_last: Callable[[str], bool]) -> list[str]:
        return self._take_to(self._end(is_last, 1) + 1)

    def _end(self, stops: Callable[[str], bool], skipped: int) -> int:
        end = self._at + skipped
        while end < len(self._lines) and not stops(self._lines[end]):
            end += 1
        return end

    def _take_to(self, end: int) -> list[str]:
        taken = self._lines[self._at : end]
        self._at = end
        return taken


def dedented(lines: list[str]) -> list[str]:
    while lines and not lines[-1]:
        lines.pop()
    if len(lines) == 1:
        return [lines[0].lstrip()]
    margin = min([len(line) - len(line.lstrip()) for line in lines if line], default=0)
    return [line[margin:] for line in lines]


def _without_leading_blanks(lines: list[str]) -> list[str]:
    start = 0
    while start < len(lines) and not lines[start]:
        start += 1
    return lines[start:]


def without_options(body: list[str]) -> list[str]:
    start = 0
    while start < len(body) and re.match(r":[\w-]+:(?!`)", body[start]):
        start += 1
    return dedented(_without_leading_blanks(body[start:]))


def is_one_paragraph(lines: list[str]) -> bool:
    for line in lines:
        if not line or line.startswith(_MARKS_OF_BLOCKS) or line.endswith(":"):
            return False
    return True


def is_list_of_names(text: str) -> bool:
    return bool(_NAMES.fullmatch(text)) and not text.startswith("..")


def looks_like_code(lines: list[str]) -> bool:
    return bool(lines and _CODE_START.match(lines[0]))


def joined(lines: list[str]) -> str:
    """A paragraph on one line, or a list with one line for each item."""
    return lines[0] if len(lines) == 1 else _LINE_BREAK.sub(" ", "\n".join(lines))


def fenced(lines: list[str], language: str = "python") -> str:
    code = "\n".join(lines).strip("\n")
    fence = "```"
    while fence in code:
        fence += fence
    return f"{fence}{language}\n{code}\n{fence}"


def take_verbatim(lines: Lines) -> str:
    """The example, fenced code or drawn table that starts here, if one does."""
    line = lines.current
    if line.startswith(">>>"):
        return fenced(lines.take_until(lambda line: not line))
    if _TABLE_BORDER.fullmatch(line):
        return fenced(
            [plain_inline(row) for row in lines.take_until(lambda line: not line)], "text"
        )
    if fence := _FENCE.match(line):
        code = lines.take_until(lambda line: line.lstrip().startswith(fence[0]))[1:]
        if code and code[-1].lstrip().startswith(fence[0]):
            code.pop()
        return fenced(code, "".join(re.findall(r"\w+", line)[:1]))
    return ""


def add_verbatim(blocks: list[str], block: str) -> None:
    """Steps of one interactive session share a fence."""
    opening = "```python\n"
    session = opening + ">>>"
    if blocks and block.startswith(session) and blocks[-1].startswith(session):
        blocks[-1] = blocks[-1].removesuffix("```") + block.removeprefix(opening)
    else:
        blocks.append(block)


def list_item(names: list[str], kind: str, blocks: list[str]) -> str:
    item = "- `" + "`, `".join(names) + "`"
    if kind:
        item += f" ({kind})"
    if not blocks:
        return item
    text = "\n\n".join(blocks)
    opening = ":\n\n" if text.startswith(("```", "- ", "* ")) else ": "
    return item + (opening + text).replace("\n", "\n  ").replace("\n  \n", "\n\n")


def labelled(label: str, blocks: list[str]) -> list[str]:
    if blocks and not blocks[0].startswith(("```", "- ", "* ")):
        return [f"**{label}:** {blocks[0]}", *blocks[1:]]
    return [f"**{label}:**", *blocks] if blocks else []


def directive(
    name: str, argument: str, body: list[str], convert: Callable[[list[str]], list[str]]
) -> list[str]:
    if name in _SILENT_DIRECTIVES:
        return []
    if name in _CODE_DIRECTIVES:
        return _code_directive(name, argument, body)
    if name in _VERSION_DIRECTIVES:
        version, _, text = argument.partition(" ")
        return _version_note(f"{_VERSION_DIRECTIVES[name]} {version}", convert(_led(text, body)))
    if name in _LABELLED_DIRECTIVES or name == "seealso":
        label = "See also" if name == "seealso" else name.capitalize()
        return labelled(label, convert(_led(argument, body)))
    has_title = argument and name not in ("only", "container", "rst-class")
    return [f"**{plain_inline(argument)}**", *convert(body)] if has_title else convert(body)


def _led(first: str, body: list[str]) -> list[str]:
    return [first.strip(), *body] if first.strip() else body


def _code_directive(name: str, argument: str, body: list[str]) -> list[str]:
    if name == "math":
        body = _led(argument, body)
    language = _CODE_DIRECTIVES[name] or "".join(re.findall(r"\w+", argument)[:1])
    return [fenced(body, language)] if body else []


def _version_note(start: str, blocks: list[str]) -> list[str]:
    start = start.rstrip(".:, ")
    if blocks and not blocks[0].startswith("```"):
        return [f"{start}: {blocks[0]}", *blocks[1:]]
    return [f"{start}.", *blocks]
