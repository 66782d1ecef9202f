"""Puts in words what a style sheet says: that a box is a warning, or a line is a box's title."""

from itertools import islice

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.pages.notation import WARNING_KINDS

_TITLE_WORDS = frozenset({"title", "heading", "caption", "rubric"})
_BADGE_WORDS = frozenset({"badge", "label", "stab", "pill", "mlabel", "tag"})
_LONGEST_TITLE = 100


def add_to(body: Element) -> None:
    for box in list(body.iter("div", "aside", "blockquote", "p", "details")):
        if kind := _unspoken_warning(box):
            label = elements.new("p", "")
            label.append(elements.new("b", f"{kind.capitalize()}:"))
            elements.prepend(box, label)
    for element in list(
        body.iter("p", "div", "summary", "label", "span", "small", "code", "button")
    ):
        if _is_title(element):
            _make_bold(element)
        elif "classifier" in elements.classes(element):
            _surround(element, " : ", "")
        elif _is_badge(element):
            _surround(element, " ", " ")


def _unspoken_warning(box: Element) -> str:
    kinds = elements.class_words(box) & WARNING_KINDS
    if not kinds or elements.holds(box, *elements.HEADINGS):
        return ""
    if any(elements.class_words(holder) & kinds for holder in islice(box.iterancestors(), 2)):
        return ""
    opening = elements.words_in(box)[:_LONGEST_TITLE].lower()
    if not opening or opening.startswith(tuple(WARNING_KINDS)):
        return ""
    return "" if any(kind in opening for kind in kinds) else min(kinds)


def _is_title(element: Element) -> bool:
    if element.tag == "label":
        return bool(element.get("for")) and not (element.tail or "").strip()
    if element.tag != "summary" and not elements.class_words(element) & _TITLE_WORDS:
        return False
    if element.tag not in elements.BLOCKS or elements.holds(element, *elements.BLOCKS):
        return False
    return len(elements.words_in(element)) <= _LONGEST_TITLE


def _is_badge(element: Element) -> bool:
    if element.get("role") == "tab":
        return True
    return bool(elements.class_words(element) & _BADGE_WORDS) and not elements.has_ancestor(
        element, "code"
    )


def _make_bold(element: Element) -> None:
    bold = elements.new("b", element.text or "")
    bold.extend(list(element))
    element.text = None
    element.append(bold)


def _surround(element: Element, before: str, after: str) -> None:
    """A margin keeps a badge apart from its neighbours, where the text has no space."""
    element.text = before + elements.storable(element.text or "")
    element.append(elements.new("span", after))
