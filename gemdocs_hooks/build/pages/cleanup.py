"""Markdown and MDX as sites publish it, reduced to plain Markdown."""

import re

from gemdocs_hooks.build.pages.code_blocks import runs
from gemdocs_hooks.build.pages.markup import Markup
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
_CALLOUT = re.compile(
    r"^([ \t]*+)(?::::++(?: ?[\w-]++)?|(?:!!!|\?\?\?\+?) [\w-]++|===(?= \")|\{% ?[\w/-]++(?=.*%\}))"
    r"(?![^\s\[{])(.*)",
    re.M,
)
_ALERT = re.compile(r"^([ \t]*+>) ?\[![A-Za-z]++\][+-]?", re.M)
_OPENING_NOTES = re.compile(r"\s*+(# .*+\n\s*+)?((?:>.*+\n\s*+)++)")
_BANNER = re.compile(r"\A\s*+<h1[^<>]*+>[^<>]*+</h1>\s*+(?=#)")
_LONGEST_CLOSING_NOTE = 3000


def split_front_matter(markdown: str) -> tuple[dict[str, str], str]:
    """The few fields that we index, and the rest of the page.

    Front matter is often not valid YAML, and a page with a bad one must still be read.
    """
    text = visible(markdown.replace("\r\n", "\n").replace("\r", "\n"))
    if not (match := _FRONT_MATTER.match(text)) or not _is_front_matter(match[2]):
        return {}, text
    fields = {name.lower(): _unquoted(value) for name, value in _FIELD.findall(match[2])}
    return fields, text[match.end() :]


def clean(body: str) -> str:
    """Drop components, comments and notes to agents; leave code as it is, with fences closed."""
    lines = _BANNER.sub("", _without_opening_note(body)).rstrip().split("\n")
    parts = _without_closing_note([(is_code, "\n".join(run)) for is_code, run in runs(lines)])
    markup = Markup("\n".join(text for is_code, text in parts if not is_code))
    cleaned = (text if is_code else _prose(text, markup) for is_code, text in parts)
    return "\n".join(cleaned).strip("\n") + "\n"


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
    if any(mark in text for mark in (":::", "!!!", "???", "===", "{%")):
        text = _CALLOUT.sub(_callout_title, text)
    if "[!" in text:
        text = _ALERT.sub(r"\1", text)
    return re.sub(r"\n(?:[ \t]*+\n){2,}", "\n\n", markup.plain(text))


def _callout_title(match: re.Match[str]) -> str:
    title = match[2].strip()
    if "%}" in title:
        attributes, _, rest = title.partition("%}")
        named = re.findall(r'\b(?:title|label|url)="([^"]++)"', attributes)
        return match[1] + " ".join([*(f"**{name}**" for name in named), rest.strip()]).strip()
    if title[:1] + title[-1:] in ('""', "[]"):
        title = title[1:-1] and f"**{title[1:-1]}**"
    return match[1] + title


def _without_opening_note(body: str) -> str:
    if not (match := _OPENING_NOTES.match(body)):
        return body
    quotes = re.split(r"(?<=\n\n)(?=>)", match[2])
    kept = [quote for quote in quotes if not re.search(r"[/\[]llms(?:-full)?\.txt", quote)]
    return body if kept == quotes else "".join([match[1] or "", *kept, body[match.end() :]])


def _without_closing_note(parts: list[tuple[bool, str]]) -> list[tuple[bool, str]]:
    """Some sites end each page with a title of its own that tells agents to send questions."""
    tail = ""
    for at in reversed(range(len(parts))):
        is_code, text = parts[at]
        title = -1 if is_code else text.rfind("\n# ")
        tail = text[max(title, 0) :] + tail
        if len(tail) > _LONGEST_CLOSING_NOTE:
            break
        if title >= 0:
            is_note = "?ask=" in tail and "agent" in tail.lower() and (at or text[:title].strip())
            return [*parts[:at], (False, text[:title])] if is_note else parts
    return parts
