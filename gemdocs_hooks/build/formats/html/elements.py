"""Parses HTML, and has the small questions and changes that every step needs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

from lxml import etree

from gemdocs_hooks.build.pages.limits import MOST_ELEMENTS
from gemdocs_hooks.core.safety import visible

Element: TypeAlias = etree._Element

TOO_DEEP = "its HTML is nested too deeply"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")
BLOCKS = frozenset(
    {*HEADINGS, *TABLE_PARTS, "td", "th", "caption", "html", "head", "body", "main", "article"}
    | {"section", "aside", "header", "footer", "nav", "div", "p", "pre", "blockquote", "hr"}
    | {"ul", "ol", "menu", "li", "dl", "dt", "dd", "figure", "figcaption", "details", "summary"}
    | {"address", "center", "form", "fieldset", "legend", "hgroup"}
)
# A browser goes on reading after these, and libxml2 does not.
_EARLY_END = re.compile(r"</(?:body|html)\s*+>", re.I)
# libxml2 compares each attribute of a tag with all those before it.
_MOST_ATTRIBUTES = 20_000
_CROWDED_TAG = re.compile(
    r"""<[a-zA-Z](?:(?:[^\s<>"']++|"[^"]*+"|'[^']*+')*+\s++)""" + f"{{{_MOST_ATTRIBUTES}}}"
)
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def parse(text: str) -> Element:
    if text.count("<") - text.count("</") > MOST_ELEMENTS:
        raise ValueError(f"it has more than {MOST_ELEMENTS:,} HTML elements")
    if _CROWDED_TAG.search(text):
        raise ValueError(f"one of its tags has more than {_MOST_ATTRIBUTES:,} attributes")
    text = visible(text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", " "))
    # Without `huge_tree`, libxml2 gives up at a depth that real pages reach.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    document = etree.fromstring(_EARLY_END.sub("", text).encode(), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise ValueError(TOO_DEEP)
    return etree.Element("html") if document is None else document


def walk(root: Element) -> Iterator[Element]:
    """The elements below `root`, in order. Each may be changed or emptied when it is reached."""
    waiting = root[::-1]
    while waiting:
        element = waiting.pop()
        yield element
        if len(element):
            waiting += element[::-1]


def tag_of(element: Element) -> str:
    return str(element.tag)


def classes(element: Element) -> frozenset[str]:
    return _split(element.get("class", ""))


@lru_cache(maxsize=2000)
def _split(names: str) -> frozenset[str]:
    return frozenset(names.split())


@lru_cache(maxsize=2000)
def name_parts(names: str) -> frozenset[str]:
    """The words in classes or an id: `topNav nav-bar` has top, nav and bar."""
    return frozenset(part.lower() for part in _NAME_PART.findall(names))


def class_words(element: Element) -> frozenset[str]:
    return name_parts(element.get("class", ""))


def with_class(root: Element, name: str, *tags: str) -> list[Element]:
    return [element for element in root.iter(*tags) if name in classes(element)]


def first(root: Element, *tags: str) -> Element | None:
    return next(root.iterdescendants(*tags), None)


def holds(root: Element, *tags: str) -> bool:
    return first(root, *tags) is not None


def has_ancestor(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def names_columns(table: Element) -> bool:
    """Whether it is a table of data, as against one that only lays out the page."""
    first_row = first(table, "tr")
    headers = () if first_row is None else first_row.iterchildren("th")
    return len(list(islice(headers, 2))) == 2


def words_in(element: Element) -> str:
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return " ".join(text.split())


def text_before(element: Element) -> str:
    """The bare text between the element and whatever tag is before it."""
    previous = element.getprevious()
    if previous is not None:
        return previous.tail or ""
    parent = element.getparent()
    return "" if parent is None else parent.text or ""


def replace(element: Element, tag: str, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag = tag
    element.text = storable(text) or None


def blank_out(element: Element) -> None:
    """Empties it. To take it out would mean joining the texts around it, which can be quadratic."""
    replace(element, "removed", "")


def new(tag: str, text: str) -> Element:
    element = etree.Element(tag)
    element.text = storable(text)
    return element


def prepend(parent: Element, child: Element) -> None:
    child.tail = storable(parent.text or "")
    parent.text = None
    parent.insert(0, child)


def storable(text: str) -> str:
    """lxml refuses these characters, though it reads them from references such as `&#1;`."""
    return re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", "", text)
