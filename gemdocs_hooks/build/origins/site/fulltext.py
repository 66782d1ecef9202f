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
        rf"{_TITLE}\n++(?:Source: .*+\n++)?URL: {_URL} *$(?:\nSource: .*+)?",
        rf"{_TITLE} \({_URL}\) *$",
        # Mintlify
        rf"{_TITLE}\n++Source: {_URL} *$",
    )
] + [_LINK_HEADING]
_DOC_TAG = re.compile(r"<doc title=\"(?P<title>[^\"\n]{1,300})\"(?: \w+=\"[^\"]{0,999}\")*+>")
_FILE_RULE = re.compile(r"^={3,}+ (?P<path>\S++) ={3,} *$", re.MULTILINE)
_RULED_H2 = re.compile(r"^---\n\n## (?P<title>.+)", re.MULTILINE)
_H2 = re.compile(r"^## (?P<title>.+)", re.MULTILINE)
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
    fence = ""
    offset = 0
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


def leaves_code_open(text: str) -> bool:
    offsets = {offset for offset, _ in lines_outside_code(f"{text}\n")}
    return len(text) + 1 not in offsets


def split_addressed(text: str, on_site: Callable[[str], bool]) -> list[Part]:
    """The pages of a file whose markers give their URLs; otherwise none."""
    forms = [list(pattern.finditer(text)) for pattern in _ADDRESSED]
    # The site's own address marks a page even within a fence that the last page left open.
    own = [[mark for mark in form if on_site(mark["url"])] for form in forms]
    marks = max(own, key=len)
    if marks:
        return _cut(text, marks)
    # A mirror, or a site whose pages are on another host. One such heading is just a link.
    marks = max((_outside_code(text, form) for form in forms), key=len)
    return _cut(text, marks) if len(marks) > 1 else []


def split_unaddressed(text: str) -> list[Part]:
    """The pages of a file that gives no URLs. With no marker, the file is one page."""
    text = re.sub(r"\A\s*+<SYSTEM>.*", "", text)
    marks = list(_DOC_TAG.finditer(text))
    if "</doc>" in text and _outside_code(text, marks[:1]):
        return _cut(text, marks)
    marks = _marks(text, _FILE_RULE) or _page_headings(text)
    opening = text[: marks[0].start()] if marks else text
    parts = [Part("", opening)] if _has_prose(opening) else []
    group = ""
    for part in _cut(text, marks):
        if part.text.strip() == f"# {part.title}":
            group = part.title
        else:
            parts.append(part._replace(group=group))
    return parts


def _has_prose(text: str) -> bool:
    return any(line.strip() and line[0] not in "#>" for line in text.split("\n"))


def _page_headings(text: str) -> list[re.Match[str]]:
    first_level = _marks(text, _H1)
    ruled = _marks(text, _RULED_H2)
    if not ruled or len(ruled) < len(first_level):
        return first_level
    # The first page has no rule above it.
    first = _marks(text, _H2)[0]
    return ruled if first.start() > ruled[0].start() else [first, *ruled]


def _marks(text: str, marker: re.Pattern[str]) -> list[re.Match[str]]:
    return _outside_code(text, list(marker.finditer(text)))


def _outside_code(text: str, marks: list[re.Match[str]]) -> list[re.Match[str]]:
    if not marks:
        return []
    outside = {offset for offset, _ in lines_outside_code(text)}
    return [mark for mark in marks if text.rfind("\n", 0, mark.start()) + 1 in outside]


def _cut(text: str, marks: list[re.Match[str]]) -> list[Part]:
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    return [_part(mark, text[mark.end() : end]) for mark, end in zip(marks, ends, strict=False)]


def _part(mark: re.Match[str], body: str) -> Part:
    fields = mark.groupdict("")
    is_tag = mark.re is _DOC_TAG
    if is_tag:
        body = body.partition("</doc>")[0]
    body = re.sub(r"(?:</page>|\n---)\Z", "", body.rstrip()).rstrip().lstrip("\n")
    title = fields.get("title", "").strip()
    if title and not (is_tag and body.startswith("# ")):
        body = f"# {title}\n\n{body}"
    url = fields.get("url", "")
    return Part(title, f"{body}\n", url, fields.get("path", ""), linked=mark.re is _LINK_HEADING)
