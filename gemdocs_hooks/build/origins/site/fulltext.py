"""Where the pages of a full-text file start. Each producer marks that in its own way."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,}+)(.*)")
_URL = r"(?P<url>(?:https?://|/)[^\s()]*+)"
_TITLE = r"^# (?P<title>.{1,300}?)"
_FIELDS = r"(?:(?!---\n|<page>).*+\n){0,40}?"

_LINK_HEADING = re.compile(rf"^# \[(?P<title>.{{1,300}}?)\]\({_URL}\) *$", re.MULTILINE)
_ADDRESSED = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        # Cloudflare, Shopify
        rf"^<page>\s*+(?=---\n{_FIELDS} +html: *['\"]?(?P<url>[^\s'\"]++))",
        # VitePress
        rf"^(?=---\n(?:\w++:.*+\n(?: .*+\n){{0,9}}){{0,9}}?url: *(?:[>|]-?\s++)?['\"]?"
        rf"(?P<url>[^\s'\"]++).*+\n{_FIELDS}---\n)",
        # Fumadocs, whose `Source:` is the file in the repository
        rf"{_TITLE}\n\n?(?:Source: .*+\n\n?)?URL: {_URL} *$(?:\nSource: .*+)?",
        rf"{_TITLE} \({_URL}\) *$",
        # Mintlify
        rf"{_TITLE}\nSource: {_URL} *$",
    )
] + [_LINK_HEADING]
_DOC_TAG = re.compile(r"<doc title=\"(?P<title>[^\"\n]{1,300})\"(?: \w+=\"[^\"]{0,999}\")*+>")
_FILE_RULE = re.compile(r"^={3,}+ (?P<path>\S++) ={3,} *$", re.MULTILINE)
_RULED_H2 = re.compile(r"^---\n\n## (?P<title>.+)", re.MULTILINE)
_H1 = re.compile(r"^# (?P<title>.+)", re.MULTILINE)


class Part(NamedTuple):
    title: str
    text: str
    url: str = ""
    path: str = ""
    group: str = ""
    linked: bool = False  # its marker is a heading that is a link


def lines_outside_code(text: str) -> Iterator[tuple[int, str]]:
    """Each such line, with its offset."""
    fence, offset = "", 0
    for line in text.split("\n"):
        mark = _FENCE.match(line)
        if fence:
            if mark and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
        elif mark:
            fence = mark[1]
        else:
            yield offset, line
        offset += len(line) + 1


def split_addressed(text: str, on_site: Callable[[str], bool]) -> list[Part]:
    """The pages of a file whose markers give their URLs; otherwise none."""
    forms = [list(pattern.finditer(text)) for pattern in _ADDRESSED]
    # The site's own address marks a page even within a fence that the last page left open.
    marks = max(([m for m in form if on_site(m["url"])] for form in forms), key=len)
    if not marks:
        # A mirror, or a site whose pages are on another host. One such heading is just a link.
        marks = max((_outside_code(text, form) for form in forms), key=len)
        marks = marks if len(marks) > 1 else []
    return _cut(text, marks)


def split_unaddressed(text: str) -> list[Part]:
    """The pages of a file that gives no URLs. With no marker, the file is one page."""
    text = re.sub(r"\A\s*+<SYSTEM>.*", "", text)
    marks = list(_DOC_TAG.finditer(text))
    if "</doc>" in text and _outside_code(text, marks[:1]):
        return _cut(text, marks)
    marks = _outside_code(text, list(_FILE_RULE.finditer(text)))
    if not marks:
        marks = _outside_code(text, list(_H1.finditer(text)))
        ruled = _outside_code(text, list(_RULED_H2.finditer(text)))
        if ruled and len(ruled) >= len(marks):
            second = _outside_code(text, list(re.finditer(r"(?m)^## (?P<title>.+)", text)))[0]
            # The first page has no rule above it.
            marks = ruled if second.start() > ruled[0].start() else [second, *ruled]
    opening = text[: marks[0].start()] if marks else text
    said = any(line.strip() and line[0] not in "#>" for line in opening.split("\n"))
    parts, group = [Part("", opening)] if said else [], ""
    for part in _cut(text, marks):
        if part.text.strip() == f"# {part.title}":
            group = part.title
        else:
            parts.append(part._replace(group=group))
    return parts


def _outside_code(text: str, marks: list[re.Match[str]]) -> list[re.Match[str]]:
    if not marks:
        return []
    outside = {offset for offset, _ in lines_outside_code(text)}
    return [mark for mark in marks if text.rfind("\n", 0, mark.start()) + 1 in outside]


def _cut(text: str, marks: list[re.Match[str]]) -> list[Part]:
    parts = []
    for mark, end in zip(marks, [*(m.start() for m in marks[1:]), len(text)], strict=False):
        fields, body = mark.groupdict(""), text[mark.end() : end]
        if mark.re is _DOC_TAG:
            body = body.partition("</doc>")[0]
        body = re.sub(r"(?:</page>|\n---)\Z", "", body.rstrip()).rstrip().lstrip("\n")
        title = fields.get("title", "").strip()
        if title and not (mark.re is _DOC_TAG and body.startswith("# ")):
            body = f"# {title}\n\n{body}"
        url, path = fields.get("url", ""), fields.get("path", "")
        parts.append(Part(title, f"{body}\n", url, path, linked=mark.re is _LINK_HEADING))
    return parts
