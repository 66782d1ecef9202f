"""Markdown and MDX as sites publish it, reduced to plain Markdown."""

import re

from gemdocs_hooks.build.pages.callouts import without_markers
from gemdocs_hooks.build.pages.code_notes import as_shown
from gemdocs_hooks.build.pages.limits import lines_of
from gemdocs_hooks.build.pages.markup import Markup
from gemdocs_hooks.build.pages.notation import LONGEST_ADDRESS
from gemdocs_hooks.build.pages.runs import Run, runs
from gemdocs_hooks.core.safety import visible

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n((?:.*+\n){0,2000}?)(?:\1|\.\.\.)[ \t]*+(?:\n|\Z)"
)
_KEY = re.compile(r"""["']?[\w$][\w.:-]*["']?(?::(?:\s|$)| ?=)""")
_FIELD = re.compile(
    r"^(title|description|tags|keywords)(?::| ?=)[ \t]*+(?:[>|][+-]?$)?(.*+(?:\n[ \t-].*+)*+)",
    re.M | re.I,
)
_SCRIPT = re.compile(
    r"^import (?:(?:[\w$*, ]|\{[^{}]*+\}){1,200} from )?['\"][^'\"\n]++['\"];?[ \t]*+$"
    r"|(?<![^\n]\n)^export (?:const \w++ =|default \w++;?$|(?:default )?function ?\w*+\()"
    r".*+(?:\n.++)*+"
    r"|^\[Section titled .*|^<SYSTEM>.*",
    re.M,
)
_CONTENTS_MARK = re.compile(r"^(?:\[TOC\]|\[\[_?(?:toc|TOC)_?\]\]|\{:toc\})[ \t]*+$", re.M)
_BASE64 = re.compile(r";base64,(?:[\w+/=%-]{64}[\w+/=%-]*+(?:\n[\w+/=]{60,}+)*+)")
_ADDRESS_WITH_CONTENT = re.compile(
    rf"(://[^\s#?]{{1,200}}+[#?][^\s]{{0,20}}?)[\w+/=%$-]{{{LONGEST_ADDRESS},}}+"
)
_UNSPACED_HEADING = re.compile(r"^(#{1,6})\xa0", re.M)
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n){2,}+")
_OPENING_NOTES = re.compile(r"\s*+(# .*+\n\s*+)?((?:>.*+\n\s*+)++)")
_BANNER = re.compile(r"\A\s*+<h1[^<>]*+>[^<>]*+</h1>\s*+(?=#)")
_LONGEST_CLOSING_NOTE = 3000


def split_front_matter(markdown: str) -> tuple[dict[str, str], str]:
    """The few fields that we index, and the rest of the page.

    Front matter is often not valid YAML, and a page with a bad one must still be read.
    """
    text = visible(markdown.replace("\r\n", "\n").replace("\r", "\n"))
    match = _FRONT_MATTER.match(text)
    if not match or not _is_front_matter(match[2]):
        return {}, text
    fields = {name.lower(): _unquoted(value) for name, value in _FIELD.findall(match[2])}
    return fields, text[match.end() :]


def clean(body: str) -> str:
    """Drop components, comments and notes to agents; leave code as shown, with fences closed."""
    body = _BANNER.sub("", _without_opening_note(body)).rstrip()
    parts = _without_closing_note(runs(lines_of(body)))
    markup = Markup("\n".join(part.text for part in parts if not part.is_code))
    cleaned = (as_shown(part.text) if part.is_code else _prose(part.text, markup) for part in parts)
    return _without_encoded_content("\n".join(cleaned)).strip("\n") + "\n"


def _is_front_matter(text: str) -> bool:
    """As against the text between two rules."""
    lines = [line for line in text.split("\n") if line[:1] not in ("", "#")]
    if not lines or not _KEY.match(lines[0]):
        return not text.strip()
    return "\n\n" not in text or all(line[0] in " \t-[]{}" or _KEY.match(line) for line in lines)


def _unquoted(value: str) -> str:
    value = " ".join(value.split())
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace("''" if value[0] == "'" else '\\"', value[0])
    return value


def _prose(text: str, markup: Markup) -> str:
    if "port " in text or "[Section" in text or "<SYSTEM>" in text:
        text = _SCRIPT.sub("", text)
    if "toc" in text or "TOC" in text:
        text = _CONTENTS_MARK.sub("", text)
    if "#\xa0" in text:  # a Mac types a no-break space if Option is still held from the `#`
        text = _UNSPACED_HEADING.sub(r"\1 ", text)
    return _BLANK_LINES.sub("\n\n", markup.plain(without_markers(text)))


def _without_encoded_content(text: str) -> str:
    """Links and images have lost theirs by now. This is for code, and for bare addresses."""
    text = _BASE64.sub(";base64,…", text)
    return _ADDRESS_WITH_CONTENT.sub(r"\1…", text)


def _without_opening_note(body: str) -> str:
    match = _OPENING_NOTES.match(body)
    if not match or "llms" not in match[2]:
        return body
    quotes = re.split(r"(?<=\n\n)(?=>)", match[2])
    kept = [quote for quote in quotes if not re.search(r"[/\[]llms(?:-full)?\.txt", quote)]
    if kept == quotes:
        return body
    return "".join([match[1] or "", *kept, body[match.end() :]])


def _without_closing_note(parts: list[Run]) -> list[Run]:
    """Some sites end each page with a title of its own that tells agents to send questions."""
    tail = ""
    for at in reversed(range(len(parts))):
        text = parts[at].text
        title = -1 if parts[at].is_code else text.rfind("\n# ")
        tail = text[max(title, 0) :] + tail
        if len(tail) > _LONGEST_CLOSING_NOTE:
            break
        if title < 0:
            continue
        is_whole_page = at == 0 and not text[:title].strip()
        if "?ask=" in tail and "agent" in tail.lower() and not is_whole_page:
            return [*parts[:at], Run(text[:title], is_code=False)]
        break
    return parts
