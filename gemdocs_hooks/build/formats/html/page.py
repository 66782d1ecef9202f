"""The steps from a page's bytes to its Markdown. All but the last change its tree in place."""

from gemdocs_hooks.build.formats.base import Converted, Original
from gemdocs_hooks.build.formats.decoding import text_of
from gemdocs_hooks.build.formats.html import (
    box_labels,
    chrome,
    code,
    elements,
    formulas,
    grids,
    headings,
    signatures,
    tabs,
    unseen,
)
from gemdocs_hooks.build.formats.html.links import Links
from gemdocs_hooks.build.formats.html.writer import markdown_of
from gemdocs_hooks.build.pages.limits import Growth, refuse_if_too_long

_DATES = {"article:published_time", "date", "datePublished", "dcterms.date"}


def convert(original: Original) -> Converted:
    """Raises ValueError, naming the cause, if the page is no text or is past a limit."""
    document = elements.parse(text_of(original))
    published = _published(document)
    growth = Growth()
    links = Links(document, original.url, growth)
    try:
        body, title = _own_text(document)
        markdown = markdown_of(body, links, growth)
    except RecursionError:
        raise ValueError(elements.TOO_DEEP) from None
    refuse_if_too_long(markdown)
    return Converted(title, published, markdown)


def _own_text(document: elements.Element) -> tuple[elements.Element, str]:
    """The element that holds the page's own text, made ready to write, and the page's title."""
    window_title = headings.window_title(document)
    main = chrome.main_part(document)
    # These read marks that a reader does not see, so they come before those are removed.
    formulas.rewrite(main)
    tabs.label_panels(main)
    code.prepare_numbered(main)
    headings.mark_title(main)
    headings.find_anchors(main)
    unseen.remove_from(main)
    chrome.remove_from(main)
    outer_title = headings.first_title(document)
    body = chrome.own_part(main)
    signatures.rewrite(body)
    code.flatten(body)
    grids.rewrite(body)
    box_labels.add_to(body)
    return body, headings.settle_title(body, window_title, outer_title)


def _published(document: elements.Element) -> str:
    for meta in document.iter("meta"):
        if any(meta.get(key) in _DATES for key in ("property", "name", "itemprop")):
            return meta.get("content", "")
    return ""
