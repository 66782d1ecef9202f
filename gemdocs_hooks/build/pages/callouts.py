"""Takes out the markers of call-outs, tabs and shortcodes, and leaves the labels that they show."""

import re

from gemdocs_hooks.build.pages.notation import PROSE_DIRECTIVE, WARNING_KINDS, caption

# These change nothing in what their text means.
_SILENT_KINDS = frozenset(
    {"", "abstract", "admonition", "alert", "callout", "caption", "default", "details", "example"}
    | {"hint", "html", "info", "note", "notice", "quote", "raw", "summary", "tab", "tabs", "tip"}
)
_LAYOUT_SHORTCODE = re.compile(r"(?:step|column|card|row|grid|tabpane|toc|center|accordion)s?")
_UNREADABLE_SHORTCODES = ("include", "readfile", "partial", "figure", "img", "image", "youtube")
_MARKERS = (":::", "!!!", "???", "===", "///")
_CALLOUT = re.compile(
    r"^(?P<margin>[ \t]*+(?:>[ \t]*+)*+)"
    r"(?:(?:(?P<colons>:::++) ?|(?:!!!|\?\?\?\+?) ?(?=[^\W\d]))(?P<kind>[\w-]*+)(?![^\s\[{])"
    r"|===[+!]?(?= \"))"
    r"(?P<title>.*)"
    r"|^(?P<block_margin>[ \t]*+)///++ *+(?P<block_kind>[\w-]*+) *+(?:\|(?P<block_title>.*))?$"
    r"(?P<options>(?:\n(?P=block_margin) {4}(?:type|attrs|open|new|select|markdown): .*)*+)",
    re.M,
)
# Some generators take reStructuredText's directives and roles in Markdown.
_DIRECTIVE = re.compile(
    rf"^(?P<margin>[ \t]*+){PROSE_DIRECTIVE}(?P<title>.*)(?:\n[ \t]*+:[\w-]++:(?: .*+)?$)*+", re.M
)
_ROLE = re.compile(
    r"(?<![`\w])(?<!`` ):(?:py:)?(?:class|func|meth|mod|attr|exc|data|obj):`~?([\w.]++)`(?!`)"
)
_BARE_TITLE = re.compile(r"\w[^\"*:]{0,60}(?<![.!?])")
_ALERT = re.compile(r"^([ \t]*+>) ?\[!([A-Za-z]++)\][+-]?", re.M)
_SHORTCODE = re.compile(r"\s*+(?P<closing>/?)\s*+(?P<name>[\w./-]*+)(?P<arguments>.*)", re.S)
_LIQUID_TAG = re.compile(r"^([ \t]*+)\{% ?([\w/-]++)(?![^\s\[{])(.*?)%\}(.*)", re.M)
_ARGUMENT = re.compile(r"""(?:([\w-]++)=)?(?:"([^"]*+)"|`([^`]*+)`|([^\s"`=]++))""")
_KIND_ARGUMENTS = ("", "type", "style", "color", "level", "kind")
_TITLE_ARGUMENTS = ("title", "label", "name", "header", "caption", "text", "url")


def without_markers(prose: str) -> str:
    if any(marker in prose for marker in _MARKERS):
        prose = _CALLOUT.sub(_callout_label, prose)
    if ".. " in prose:
        prose = _DIRECTIVE.sub(_directive_label, prose)
    if ":`" in prose:
        prose = _ROLE.sub(r"`\1`", prose)
    if "{%" in prose:
        prose = _LIQUID_TAG.sub(_liquid_label, prose)
    if "[!" in prose:
        prose = _ALERT.sub(_alert_label, prose)
    return prose


def callout_label(kind: str, title: str = "") -> str:
    """As in `**Warning:**`, or `**Warning: Mind the gap**`."""
    kind = kind.lower()
    title = title.replace("**", "")
    if kind in _SILENT_KINDS or kind in title.lower():
        return f"**{title}**" if title else ""
    heading = f"{kind.capitalize()}: {title}"
    return f"**{heading.strip()}**"


def shortcode_text(shortcode: str) -> str:
    """What is shown for a shortcode of Hugo's, given the text between its brackets."""
    parts = _SHORTCODE.match(shortcode)
    if not parts or parts["closing"]:
        return ""
    name = parts["name"].lower()
    written = parts["arguments"].strip().removesuffix("/")
    arguments = _arguments(written)
    if name in ("ref", "relref"):
        return arguments.get("", "")
    if name in _UNREADABLE_SHORTCODES:
        return caption(arguments.get("caption") or arguments.get("alt", ""))
    return arguments.get("text") or _label_from(name, arguments) or _plain_call(name, written)


def _plain_call(name: str, written: str) -> str:
    if name in ("tab", "details"):
        return callout_label(name, _arguments(written).get("", ""))
    if name in _SILENT_KINDS or (not written and _LAYOUT_SHORTCODE.fullmatch(name)):
        return ""
    # Only its template knows what it shows, but `new-in 0.120` says enough.
    return f"({' '.join([name, *written.split()])})"


def _callout_label(callout: re.Match[str]) -> str:
    if callout["margin"] is None:
        return callout["block_margin"] + _block_label(callout)
    kind = callout["kind"] or ""
    if kind == "code-group" or kind.startswith("v-"):
        kind = ""
    title = callout["title"].strip()
    if callout["colons"] and kind and _BARE_TITLE.fullmatch(title):
        return callout["margin"] + callout_label(kind, title)
    return callout["margin"] + _titled_label(kind, title)


def _directive_label(directive: re.Match[str]) -> str:
    """One with no title that warns of nothing, such as `column`, only lays the page out."""
    kind = directive["directive"]
    title = directive["title"].strip()
    if title or kind.lower() in WARNING_KINDS:
        return directive["margin"] + _titled_label(kind, title)
    return ""


def _titled_label(kind: str, title: str) -> str:
    if quoted := re.fullmatch(r'[\w -]*+"(.*)"|\[(.*)\](?:\{[^{}]*\})?', title):
        return callout_label(kind, quoted[1] or quoted[2] or "")
    if title.startswith("{") and title.endswith("}"):
        arguments = _arguments(re.sub(r"(?<![^ ])\.(?:callout-)?", "", title[1:-1]))
        return _label_from(kind, arguments) or callout_label(kind)
    return f"{callout_label(kind)} {title}".strip()


def _block_label(block: re.Match[str]) -> str:
    kind = block["block_kind"]
    if given := re.search(r"type: (\w+)", block["options"]):
        kind = given[1]
    title = "" if kind == "html" else block["block_title"] or ""
    return callout_label(kind, title.strip())


def _alert_label(alert: re.Match[str]) -> str:
    return f"{alert[1]} {callout_label(alert[2])}".rstrip()


def _liquid_label(tag: re.Match[str]) -> str:
    margin, name, arguments, rest = tag.groups()
    return margin + f"{_label_from(name, _arguments(arguments))} {rest.strip()}".strip()


def _arguments(written: str) -> dict[str, str]:
    """By name. The first that has no name is under the empty one."""
    arguments: dict[str, str] = {}
    for name, *values in _ARGUMENT.findall(written):
        arguments.setdefault(name, "".join(values))
    return arguments


def _label_from(name: str, arguments: dict[str, str]) -> str:
    kinds = [name, *(arguments.get(argument, "") for argument in _KIND_ARGUMENTS)]
    warning = next((kind for kind in kinds if kind.lower() in WARNING_KINDS), "")
    title = next(
        (arguments[argument] for argument in _TITLE_ARGUMENTS if argument in arguments), ""
    )
    return callout_label(warning, title)
