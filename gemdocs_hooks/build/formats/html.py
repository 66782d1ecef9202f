"""An HTML page as Markdown, without what its site puts around every page."""

import re
import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdownify import MarkdownConverter

from gemdocs_hooks.build.formats.base import Converted, Original

MAX_NUMBERED_ITEMS = 1000

_NOT_TEXT = {"script", "style", "template", "noscript", "svg", "iframe", "img", "head", "dialog"}
_CONTROLS = {"nav", "footer", "button", "select", "input", "textarea"}
_CHROME_ROLES = {"navigation", "banner", "contentinfo", "search"}
_CHROME_CLASSES = {
    *("sr-only", "visually-hidden", "headerlink", "header-anchor", "hash-link", "sl-anchor-link"),
    *("linenos", "line-numbers-wrapper", "md-source-file", "md-content__button", "breadcrumbs"),
    *("sidebar", "navbar", "footer", "theme-doc-toc-mobile"),
}
_BODY_CLASSES = {"sl-markdown-content", "vp-doc"}
_LINE_CLASSES = {"line", "ec-line", "token-line", "code-line"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_DATES = {"article:published_time", "date", "datePublished", "dcterms.date"}
_PERMALINK = " \n¶#§🔗\u200b"


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = el.get_text().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"\n\n{fence}{_language(el)}\n{code}\n{fence}\n\n" if code else ""


_CONVERTER = _Converter(
    heading_style="atx",
    bullets="-",
    escape_underscores=False,
    escape_asterisks=False,
    table_infer_header=True,
)


def convert(original: Original) -> Converted:
    """Raises ValueError if the page is nested too deeply to convert."""
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(original.data, "lxml", from_encoding=original.charset)
    tags = _tags(soup)
    title = next((tag.get_text() for tag in tags if tag.name == "title"), "")
    published = next((_attribute(tag, "content") for tag in tags if _gives_date(tag)), "")
    body = _body(tags) or soup
    first = next((tag for tag in tags if tag.name == "h1"), None)
    try:
        _tidy(body)
        heading = body.find("h1") or first
        if heading is not None and heading is first:
            _tidy(heading)
        title = " ".join((heading.get_text() if heading else title).split())
        has_heading = body.find("h1") is not None
        _write_anchors(body)
        text = _CONVERTER.convert_soup(body).strip()
    except RecursionError:
        raise ValueError("its HTML is nested too deeply") from None
    if text and title and not has_heading:
        text = f"# {title}\n\n{text}"
    return Converted(title, published, f"{text}\n" if text else "")


def _tags(root: Tag) -> list[Tag]:
    return [node for node in root.descendants if isinstance(node, Tag)]


def _attribute(tag: Tag, name: str) -> str:
    return str(tag.attrs.get(name, ""))


def _classes(tag: Tag) -> set[str]:
    return set(tag.attrs.get("class") or ())


def _gives_date(tag: Tag) -> bool:
    keys = ("property", "name", "itemprop")
    return tag.name == "meta" and any(_attribute(tag, key) in _DATES for key in keys)


def _body(tags: list[Tag]) -> Tag | None:
    """The innermost block that holds the page's own text. Several of a kind are mere cards."""
    for found in (
        [tag for tag in tags if "class" in tag.attrs and _classes(tag) & _BODY_CLASSES],
        [tag for tag in tags if tag.name == "article" and not tag.find_parent("article")],
        [tag for tag in tags if tag.name == "main" or tag.attrs.get("role") == "main"][:1],
    ):
        if len(found) == 1:
            return found[0]
    return next((tag for tag in tags if tag.name == "body"), None)


def _is_chrome(tag: Tag) -> bool:
    if tag.name in _NOT_TEXT or tag.name in _CONTROLS:
        return True
    if tag.name in ("header", "aside"):
        # Within the text, these hold the title and call-outs.
        inside = tag.find("h1") if tag.name == "header" else None
        if not (inside or tag.find_parent(("article", "main")) or not tag.find("a")):
            return True
    if not tag.attrs:
        return False
    if tag.name == "a" and _attribute(tag, "href").startswith("#"):
        # Some sites wrap the heading's own words in its link.
        wraps_heading = tag.parent is not None and tag.parent.name in _HEADINGS
        if wraps_heading and tag.get_text().strip(_PERMALINK) and not tag.previous_sibling:
            return False
        if not tag.get_text().strip(_PERMALINK):
            return True
    role = _attribute(tag, "role")
    hidden = (
        "hidden" in tag.attrs
        or tag.attrs.get("aria-hidden") == "true"
        or "display:none" in _attribute(tag, "style").replace(" ", "")
    )
    return (
        (hidden and role != "tabpanel")
        or role in _CHROME_ROLES
        or bool(_classes(tag) & _CHROME_CLASSES)
    )


def _tidy(parent: Tag, in_code: bool = False) -> None:
    """Empty what is not the page's text, and give code its line breaks."""
    for tag in [child for child in parent.contents if isinstance(child, Tag)]:
        if _is_chrome(tag):
            # Taking a tag out costs a search of its siblings; emptying it does not.
            tag.clear()
            tag.name, tag.attrs = "span", {}
            continue
        _tidy(tag, in_code or tag.name == "pre")
        if in_code and _needs_line_break(tag):
            tag.append("\n")
        elif tag.name == "a" and parent.name in _HEADINGS:
            tag.name = "span"
        elif tag.name in ("ol", "td", "th"):
            _spare_the_converter(tag)


def _spare_the_converter(tag: Tag) -> None:
    """markdownify fails on digits such as ², and counts a list anew for each of its items."""
    tag.attrs = {name: value for name, value in tag.attrs.items() if str(value).isascii()}
    if tag.name == "ol" and len(tag.contents) > MAX_NUMBERED_ITEMS:
        tag.name = "ul"


def _needs_line_break(tag: Tag) -> bool:
    if tag.name != "div" and not _classes(tag) & _LINE_CLASSES:
        return tag.name == "br"
    after = tag.next_sibling
    followed = after.name == "br" if isinstance(after, Tag) else str(after).startswith("\n")
    return not followed and not tag.get_text().endswith("\n")


def _write_anchors(body: Tag) -> None:
    for tag in _tags(body):
        if tag.name in _HEADINGS and tag.name != "h1" and tag.parent:
            section = tag.parent if tag.parent.name == "section" else tag
            anchor = _attribute(tag, "id") or _attribute(section, "id")
            if re.fullmatch(r"[\w.:-]+", anchor):
                tag.append(f" [#{anchor}]")


def _language(pre: Tag) -> str:
    wrapper = pre.parent
    for tag in (pre, pre.code, wrapper, wrapper and wrapper.parent):
        names = f"language-{_attribute(tag, 'data-language')} {tag.get('class')}" if tag else ""
        if found := re.search(r"(?:language|highlight)-([\w+#-]+)", names):
            return found[1]
    return ""
