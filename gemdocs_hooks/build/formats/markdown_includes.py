"""The include syntaxes of Markdown site generators, each read as its generator reads it."""

import posixpath
import re
import textwrap
from collections.abc import Callable
from typing import NamedTuple

from gemdocs_hooks.build.formats.includes import (
    File,
    Includes,
    folders_upwards,
    in_ranges,
)
from gemdocs_hooks.build.formats.mkdocs_settings import mkdocs_settings

_PATH = r"[\w.@/][\w./@\\+-]*+"
_SNIPPET_PARTS = re.compile(r"(.*?)(?::([-\d:,]{1,400})|:([A-Za-z][\w-]*+))?")
_SNIPPET_MARK = re.compile(
    r"(?<![;-])-++8<-++[ \t]++\[ *+(?P<edge>start|end) *+: *+(?P<name>[\w-]++)"
)
_ANCHOR_MARK = re.compile(r"ANCHOR(?:_(?P<edge>END))?:\s*+(?P<name>[\w-]++)")
_REGION_MARK = re.compile(
    r"^\s*+(?:(?://|<!--|#)\s*+#?|(?:/\*|\(\*|--|::|@?rem)\s*+#|#pragma )"
    r"(?P<edge>end ?)?region\b[ \"]*+(?P<name>\w[\w.-]*(?<!-)|)",
    re.I,
)
_TEMPLATE_OPTION = re.compile(r"""\b(start|end)=(["'])(.{1,500}?)\2""")
_HEADING = re.compile(r"(#{1,6}) ++(.*)")


class IncludeSpot(NamedTuple):
    """Where a directive stands."""

    includes: Includes
    chain: tuple[str, ...]

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.chain[-1])


class IncludeSyntax(NamedTuple):
    mark: re.Pattern[str]
    """How a use begins, and how a page that explains the syntax names it."""
    pattern: re.Pattern[str]
    """A group named `escape` holds what makes a use into an example."""
    resolve: Callable[[re.Match[str], IncludeSpot], list[File]]
    gives_code: bool = False
    """It makes a code block of its own, and means nothing inside one."""
    needs_own_line: bool = False


def _section(lines: list[str], mark: re.Pattern[str], name: str) -> list[str]:
    """The lines between the marks with this name, without any mark. With no name, all of them."""
    kept = []
    opened: list[str] = []
    for line in lines:
        found = mark.search(line)
        if not found:
            if not name or name in opened:
                kept.append(line)
        elif not (found["edge"] or "").lower().startswith("end"):
            opened = [*opened[-20:], found["name"]]
        elif found["name"] in opened:
            opened.remove(found["name"])
        elif not found["name"]:
            del opened[-1:]
    return kept


def _dedented(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(lines)).split("\n")


def _flat(parts: list[list[str]]) -> list[str]:
    return [line for part in parts for line in part]


def _snippets(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """PyMdown's `--8<-- "file:3:5"`, `"file:name"`, and its block of several files."""
    targets = [match["one"]] if match["one"] else match["many"].split("\n")
    files = [_snippet(target.strip(), place) for target in targets if target.strip()]
    return [file for file in files if file]


def _snippet(target: str, place: IncludeSpot) -> File | None:
    parts = _SNIPPET_PARTS.fullmatch(target[:1000])
    assert parts
    path, ranges, name = parts.groups()
    is_whole = path == parts[0]
    settings = mkdocs_settings(place.includes, place.chain[0])
    file = place.includes.find(path, settings.folders, place.chain if is_whole else ())
    if file is None:
        return None
    lines = file.lines
    if ranges:
        spans = [_snippet_range(span, len(lines)) for span in ranges.split(",")]
        lines = _flat(in_ranges(lines, spans))
    lines = _section(lines, _SNIPPET_MARK, name or "")
    return File(file.path, _dedented(lines) if settings.dedents and not is_whole else lines)


def _snippet_range(span: str, count: int) -> str:
    """A lone number is a start, and a negative one counts from the end."""
    span = re.sub(r"-\d+", lambda number: str(max(count + 1 + int(number[0]), 0)), span)
    return span if ":" in span else f"{span}:"


def _starred(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """markdown-include-variants' `{* file ln[1:3,9] hl[2] *}`."""
    file = place.includes.find(
        match["path"], mkdocs_settings(place.includes, place.chain[0]).folders
    )
    ranges = re.search(r"\bln\[([^\[\]]++)\]", match["options"])
    if file is None:
        return []
    parts = in_ranges(file.lines, ranges[1].split(",")) if ranges else []
    if not any(parts):
        return [file]
    lines = _flat([["", "# ...", "", *part] for part in parts])
    return [File(file.path, lines[3:])]


def _exclaimed(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """mdx_include's `{!> file [ln:1-3] !}` and markdown-include's `{!file!lines=1 3-5}`."""
    file = place.includes.find(
        match["path"], mkdocs_settings(place.includes, place.chain[0]).folders, place.chain
    )
    if file is None:
        return []
    if ranges := match["slice"] or match["lines"]:
        spans = re.sub(r"\.\d*", "", ranges).replace(",", " ").split()
        return [File(file.path, _flat(in_ranges(file.lines, spans)))]
    return [file]


def _templated(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """The plugin include-markdown's `{% include-markdown "file" start="a" end="b" %}`."""
    folders = [place.folder, *folders_upwards(place.chain[0])]
    options = {name: value for name, _, value in _TEMPLATE_OPTION.findall(match["options"])}
    file = place.includes.find(match["path"], folders, () if options else place.chain)
    if file is None:
        return []
    text = "\n".join(file.lines)
    if start := options.get("start"):
        text = text.partition(start)[2]
    if end := options.get("end"):
        text = text.partition(end)[0]
    return [File(file.path, text.strip("\n").split("\n"))]


def _mdbook(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """`{{#include file:3:5}}` and `file:name`. Lines that `rustdoc_include` hides are left out."""
    path, _, part = match["path"].partition(":")
    file = place.includes.find(path, [place.folder], () if part else place.chain)
    if file is None:
        return []
    if re.fullmatch(r"[\d:]+", part):
        lines = _flat(in_ranges(file.lines, [part]))
        return [File(file.path, _section(lines, _ANCHOR_MARK, ""))]
    return [File(file.path, _section(file.lines, _ANCHOR_MARK, part))]


def _vitepress_file(path: str, place: IncludeSpot) -> File | None:
    """`@` is the site's folder, which only a hidden folder marks: each one above is tried."""
    if path.startswith("@"):
        return place.includes.find(path[1:].lstrip("/"), folders_upwards(place.chain[0]))
    return place.includes.find(path, [place.folder])


def _vitepress_code(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """`<<< @/file#region{2}`. The numbers only highlight."""
    file = _vitepress_file(match["path"].strip(), place)
    if file and match["name"]:
        return [File(file.path, _dedented(_section(file.lines, _REGION_MARK, match["name"])))]
    return [file] if file else []


def _vitepress_text(match: re.Match[str], place: IncludeSpot) -> list[File]:
    """`<!--@include: file#name{3,5}-->`, where the name is a region's or a heading's."""
    file = _vitepress_file(match["path"], place)
    name = match["name"]
    if file is None or (file.path in place.chain and not name):
        return []
    lines = file.lines
    if name:
        lines = _section(lines, _REGION_MARK, name) or _below_heading(lines, name)
    if match["range"]:
        lines = _flat(in_ranges(lines, [match["range"].replace(",", "-")]))
    return [File(file.path, lines)]


def _below_heading(lines: list[str], anchor: str) -> list[str]:
    level = 0
    kept = []
    for line in lines:
        heading = _HEADING.match(line)
        if level and heading and len(heading[1]) <= level:
            break
        if level:
            kept.append(line)
        elif heading and _has_anchor(heading[2], anchor):
            level = len(heading[1])
    return kept


def _has_anchor(title: str, anchor: str) -> bool:
    return f"{{#{anchor}}}" in title or "-".join(re.findall(r"\w+", title.lower())) == anchor


SYNTAXES = [
    IncludeSyntax(
        re.compile("8<-"),
        re.compile(
            r"(?<![^\s>])(?P<escape>;?)-++8<-++"
            r"(?:[ \t]++(?P<quote>[\"'])(?P<one>[^\n]{1,1000}?)(?P=quote)"
            r"|\n(?P<many>(?:[ \t]*+(?:; ?)?[\w./@][^\s]*+\n|\n){1,200}+)[ \t]*+-++8<-++)[ \t]*+$",
            re.M,
        ),
        _snippets,
        needs_own_line=True,
    ),
    IncludeSyntax(
        re.compile(r"\{\*"),
        re.compile(
            r"\{\* *+(?P<path>[\w./-]+\.\w++)(?P<options>(?: ++\w++\[[^\[\]\n]*+\])*+) *\*\}"
        ),
        _starred,
        gives_code=True,
        needs_own_line=True,
    ),
    IncludeSyntax(
        re.compile(r"\{!"),
        re.compile(
            rf"(?P<escape>\\?)\{{![+-]?>? *+(?P<path>(?:https?:)?{_PATH}) *+"
            r"(?:\[ln:(?P<slice>[\d.,-]++)\] *+)?(?:\| *+[\w-]++ *+)?"
            r"!(?:lines=(?P<lines>[\d -]++))?\}"
        ),
        _exclaimed,
    ),
    IncludeSyntax(
        re.compile(r"\{\{ *+#"),
        re.compile(
            r"(?P<escape>\\?)\{\{ *+#(?:include|rustdoc_include|playground)\s++"
            r"(?P<path>[^\s{}]++)[^{}\n]*+\}\}"
        ),
        _mdbook,
    ),
    IncludeSyntax(
        re.compile("include-markdown"),
        re.compile(
            r"""\{%\s*+include-markdown\s++["'](?P<path>[^"'\n]{1,500}+)["']"""
            r"(?P<options>[^%]{0,1000}+)%\}"
        ),
        _templated,
    ),
    IncludeSyntax(
        re.compile("<<<"),
        re.compile(
            r"(?<![^\s>])<<< *+(?P<path>(?:@|\.\.?/)[^\n#{\[<]++|[\w/-]++\.[\w./-]++)"
            r"(?:#(?P<name>[\w.-]++))?(?: ?\{[^{}\n]*+\})?(?: *+\[[^\[\]\n]*+\])?[ \t]*+$",
            re.M,
        ),
        _vitepress_code,
        gives_code=True,
        needs_own_line=True,
    ),
    IncludeSyntax(
        re.compile("@include:"),
        re.compile(
            r"<!-- *+@include: *+(?P<path>[^\s#{>]{1,500}?)(?:#(?P<name>[^\s{>]{1,200}?))?"
            r"(?:\{(?P<range>\d*+,\d*+)\})? *+-->"
        ),
        _vitepress_text,
    ),
]
