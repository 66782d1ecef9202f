"""A page's title, and the anchor by which each of its headings is cited."""

from urllib.parse import unquote

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element

ANCHOR = "data-gemdocs-anchor"


def window_title(document: Element) -> str:
    for title in document.iter("title"):
        if not elements.has_ancestor(title, "svg"):
            return elements.words_in(title)
    return ""


def first_title(document: Element) -> str:
    heading = elements.first(document, "h1")
    return "" if heading is None else elements.words_in(heading).strip(" ¶#")


def mark_title(main: Element) -> None:
    """Doxygen's is no heading."""
    for title in elements.with_class(main, "title", "div"):
        if any(elements.classes(holder) == {"header"} for holder in title.iterancestors("div")):
            title.tag = "h1"


def find_anchors(main: Element) -> None:
    for heading in main.iter(*elements.HEADINGS):
        anchor = heading.get("id") or _anchor_within(heading) or _anchor_around(heading)
        if anchor:
            heading.set(ANCHOR, elements.storable(anchor))


def settle_title(body: Element, window: str, outer: str) -> str:
    """Sees that the body's first H1 is the page's title, and gives that.

    `window` is the text of `<title>`, and `outer` that of the first H1, in the body or outside it.
    """
    own = _own_title(body, window)
    if own is not None:
        own.tag = "h1"
        own.set(ANCHOR, "")
        return elements.words_in(own)
    title = window or outer
    if outer and window.startswith(outer) and not elements.holds(body, "h1"):
        title = outer
    if title and elements.words_in(body):
        elements.prepend(body, elements.new("h1", title))
    return title


def _own_title(body: Element, window: str) -> Element | None:
    tops = list(filter(elements.words_in, body.iter("h1")))
    if len(tops) > 1 and (_is_link_away(tops[0]) or _is_banner(tops[0], tops[1], window)):
        elements.blank_out(tops.pop(0))  # the site's name
    if len(tops) == 1 or (tops and not window):
        return tops[0]
    # Some pages have an H1 for each section, and some have none.
    opening = tops[0] if tops else elements.first(body, *elements.HEADINGS)
    if opening is not None and _agree(elements.words_in(opening), window):
        return opening
    return None


def _agree(heading: str, window: str) -> bool:
    page_name = window.partition(" (")[0]
    return bool(window and heading) and (heading in window or heading.endswith(f" {page_name}"))


def _is_banner(heading: Element, following: Element, window: str) -> bool:
    """The window's title names both the site and the page, and the site's name is in a header."""
    is_above = elements.has_ancestor(heading, "header")
    names = {elements.words_in(heading), elements.words_in(following)}
    return is_above and len(names) == 2 and all(name in window for name in names)


def _is_link_away(heading: Element) -> bool:
    link = elements.first(heading, "a")
    if link is None or "#" in link.get("href", "#"):
        return False
    return elements.words_in(link) == elements.words_in(heading)


def _anchor_within(heading: Element) -> str:
    for inner in heading.iterdescendants("a", "span"):
        if anchor := inner.get("id") or inner.get("name"):
            return anchor
        is_permalink = not any(map(str.isalnum, elements.words_in(inner)))
        if is_permalink and inner.get("href", "").startswith("#"):
            return unquote(inner.get("href", "")[1:])
    return ""


def _anchor_around(heading: Element) -> str:
    """That of an empty link just before the heading, or of the section that it opens."""
    previous = heading.getprevious()
    if previous is not None:
        is_mark = previous.tag in ("a", "span") and not len(previous) and not previous.text
        return previous.get("id") or previous.get("name", "") if is_mark else ""
    section = heading.getparent()
    if section is None or not (section.tag == "section" or "section" in elements.classes(section)):
        return ""
    return section.get("id", "")
