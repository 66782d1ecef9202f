"""Markdown and MDX as sites publish it, reduced to plain Markdown."""

import html
import re
from collections.abc import Iterator

from gemdocs_hooks.core.safety import visible

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w\"'#-])(.{0,20000}?\n)---[ \t]*(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^(title|description|tags|keywords):[ \t]*(.*(?:\n[ \t-].*)*)", re.M | re.I)
FENCE = re.compile(r"([ \t>]*(?:(?:[-*+]|\d{1,9}\.)[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_CODE_SPAN = r"(?P<code>``[^\n]{1,300}?``|`[^`]{1,300}`)"
_ATTRIBUTES = r"""(?:\s(?:"[^"]{0,900}"|\{[^{}]{0,900}\}|[^<>"]){0,400}+)?"""
_LAYOUT_TAGS = "a|br|center|details|div|figure|h[1-6]|iframe|img|kbd|p|span|summary|sup|video"
_MARKUP = re.compile(
    rf"(?=[`<{{\\&!])(?:{_CODE_SPAN}"
    r"|<!--(?:(?!<!--).){0,5000}?-->|\{/\*(?:(?!\{/\*).){0,5000}?\*/\}|\{%[^%\n]{0,300}%\}"
    r"|!\[[^\[\]\n]{0,300}\]\([^()\n]{0,2000}\)"
    rf"|<(?P<closing>/?)(?P<tag>{_LAYOUT_TAGS}|[A-Z][a-z][\w.]*)(?P<attributes>{_ATTRIBUTES})/?>"
    r"|\\(?P<escaped>[_\[\]{}<>.()-])|(?P<entity>&(?:#x?[0-9a-fA-F]{1,6}|[a-z]{2,6});))",
    re.S,
)
_LABEL = re.compile(r'\b(?:label|title|path|body|name)="([^"]+)"')
_ANCHOR = re.compile(r'\b(?:id|name)="([^"\s]+)"')
_NOISE_LINE = re.compile(
    r"^(?:import\s(?:[^\n]{0,300}|\{[^{}]{0,900}\}\s*from\s*)['\"][^'\"\n]+['\"];?"
    r"|export (?:const|default|function) .*"
    r"|[ \t]*:::+[ \t]*\w*|[ \t]*> \[![A-Za-z]+\]|\[Section titled .*|<SYSTEM>.*)[ \t]*(?:\n|\Z)",
    re.M,
)
_ADMONITION = re.compile(r"^([ \t]*)(?::::+|!!!|\?\?\?\+?) ?\w+[ \[\"]*([^\]\"\n]*)[\]\"]?$", re.M)
_OPENING_NOTE = re.compile(r"\A\s*((?:#[^\n]*\n\s*)?)((?:>[^\n]*\n)+)")
_CLOSING_NOTE = re.compile(r"^# [^\n]*\n(?:(?!\n# ).){0,3000}\Z", re.M | re.S)
_BANNER = re.compile(r"<h1[^<>]{0,200}>[^<>]{0,200}</h1>\s*(?=#)")


def split_front_matter(markdown: str) -> tuple[dict[str, str], str]:
    """The few fields that we index, and the rest of the page.

    Front matter is often not valid YAML, and a page with a bad one must still be read.
    """
    text = visible(markdown if "\n" in markdown else markdown.replace("\r", "\n"))
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    fields = _FIELD.findall(match[1])
    plain = {name.lower(): " ".join(value.split()).strip("\"'>|- ") for name, value in fields}
    return plain, text[match.end() :]


def clean(body: str) -> str:
    """Drop components, comments and notes to agents; leave code as it is, with fences closed."""
    body = _BANNER.sub("", _without_agent_notes(body), count=1)
    components = set(re.findall(r"</([A-Z][\w.]*)>", body))
    lines: list[str] = []
    margin = _Margin()
    for is_code, run in fenced_runs(body.split("\n")):
        if is_code:
            lines += (line.removeprefix(margin.indent) for line in run)
            continue
        prose = "\n".join(map(margin.dedent, run) if components else run)
        prose = _ADMONITION.sub(r"\1\2", _NOISE_LINE.sub("", prose))
        prose = _MARKUP.sub(lambda match: _plain(match, components), prose)
        lines.append(re.sub(r"\n(?:[ \t]*+\n){2,}", "\n\n", prose))
    return "\n".join(lines).strip("\n") + "\n"


def fenced_runs(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """Alternate runs of prose and of fenced code. A fence left open is closed at the end."""
    start, opening = 0, None
    for at, line in enumerate(lines):
        if ("```" not in line and "~~~" not in line) or not (fence := FENCE.match(line)):
            continue
        if opening is None:
            if at > start:
                yield False, lines[start:at]
            start, opening = at, fence
        elif fence[2].startswith(opening[2]) and not (fence[1].strip(" \t>") + fence[3]).strip():
            yield True, lines[start : at + 1]
            start, opening = at + 1, None
    if opening:
        yield True, [*lines[start:], re.sub(r"[^\t>]", " ", opening[1]) + opening[2]]
    elif start < len(lines):
        yield False, lines[start:]


class _Margin:
    """Takes off the indent of a component's children, which Markdown would read as code."""

    def __init__(self) -> None:
        self.indent, self.just_opened = "", False

    def dedent(self, line: str) -> str:
        text = line.lstrip()
        is_tag = bool(re.match(r"</?[A-Z]", text))
        if text and (is_tag or self.just_opened or not line.startswith(self.indent)):
            self.indent = line[: len(line) - len(text)]
            self.just_opened = is_tag
        return line.removeprefix(self.indent)


def _plain(match: re.Match[str], components: set[str]) -> str:
    if kept := match["code"] or match["escaped"]:
        return kept
    if match["entity"]:
        return visible(html.unescape(match["entity"])).replace("\n", " ")
    tag, attributes = match["tag"], match["attributes"]
    if not tag or match["closing"]:
        return ""
    if tag == "a":
        anchor = _ANCHOR.search(attributes)
        return f"{{#{anchor[1]}}}" if anchor else ""
    if tag[0].isupper() and tag not in components and not attributes:
        return match[0]  # a placeholder or a type's parameter, as in Promise<Reply>
    if tag[0] == "h":
        return "#" * int(tag[1]) + " "
    label = _LABEL.search(attributes) if tag[0].isupper() else None
    return f"**{label[1]}** " if label else " " * (tag == "br")


def _without_agent_notes(body: str) -> str:
    if (note := _OPENING_NOTE.match(body)) and "llms" in note[2] and ".txt" in note[2]:
        body = note[1] + body[note.end() :]
    if "?ask=" in body[-3000:] and (note := _CLOSING_NOTE.search(body, max(1, len(body) - 3200))):
        body = body[: note.start()]
    return body
