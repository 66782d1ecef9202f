"""Removes what a reader does not see as text: scripts, hidden parts, controls and permalinks."""

import re

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.pages.notation import picture_name

DESCRIPTION = "data-gemdocs-description"
"""On a table's cell: what its icon means, for when it has no text."""
_NO_TEXT = frozenset(
    {"script", "style", "template", "noscript", "title", "dialog", "svg", "canvas", "iframe"}
    | {"video", "audio", "select", "datalist", "textarea", "input", "rp"}
)
_UNSEEN_CLASSES = frozenset(
    {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only"}
    | {"headerlink", "sl-anchor-link", "viewcode-link", "viewcode-back", "srclink", "hideme"}
    | {"ttc", "notable-traits", "tooltiptext", "material-icons", "material-symbols-outlined"}
)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "is-hidden"})
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-]")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_OPENED_BY_A_CLICK = frozenset({"tab", "tabs", "accordion", "collapse", "collapsible", "spoiler"})
_PERMALINK = re.compile(r"[\s¶#§🔗◆⚓\u200b\ue000-\uf8ff]*+|permalink", re.I)
_ICON_CLASS = re.compile(
    r"\b(?:fa|bi|mdi|[a-z]*icon|lucide|feather)-(?!solid|regular|fw|lg|sm)([a-z-]+)"
)
_EDITING = re.compile(r"(?:edit|improve) (?:this page(?: on \w+)?|on git(?:hub|lab))", re.I)
_TEXT_HOLDERS = ("p", "li", "td", "th", "dd", "dt", "summary", *elements.HEADINGS)


def remove_from(main: Element) -> None:
    controlled = {element.get("aria-controls") for element in main.iterfind(".//*[@aria-controls]")}
    for cell in main.iter("td", "th"):
        if len(cell):
            cell.set(DESCRIPTION, elements.storable(_icon_meaning(cell)))
    for element in elements.walk(main):
        if element.tag == "input" and _is_task_box(element):
            elements.replace(element, "span", "☑ " if "checked" in element.attrib else "☐ ")
        elif _is_unseen(element, controlled):
            elements.blank_out(element)


def _is_unseen(element: Element, controlled: set[str | None]) -> bool:
    tag = element.tag
    if tag in _NO_TEXT or (tag == "button" and _is_control(element)):
        return True
    if not element.keys():
        return False
    if tag == "a" and _is_aid(element):
        return True
    if elements.classes(element) & _UNSEEN_CLASSES:
        return True
    return _is_hidden(element) and not _can_be_opened(element, controlled)


def _is_hidden(element: Element) -> bool:
    if element.get("hidden") is not None or _HIDING_STYLE.search(element.get("style", "")):
        return True
    if elements.classes(element) & _HIDING_CLASSES:
        return not _SHOWN_WHEN_WIDE.search(element.get("class", ""))
    if element.get("aria-hidden") != "true" or elements.holds(element, "p", "pre", "li", "table"):
        return False
    # This hides it from screen readers alone. A tick is seen, but an icon's name is not.
    return not re.fullmatch(r"[^\w#\ue000-\uf8ff]+", elements.words_in(element))


def _can_be_opened(element: Element, controlled: set[str | None]) -> bool:
    if element.get("role") in ("tabpanel", "region") or element.get("hidden") == "until-found":
        return True
    if element.get("id", "") in controlled and element.get("role") not in ("menu", "listbox"):
        return True
    return bool(elements.class_words(element) & _OPENED_BY_A_CLICK)


def _is_aid(link: Element) -> bool:
    """A permalink, or a link to the source of a member or of the page."""
    if link.get("href", "").startswith("#"):
        return bool(_PERMALINK.fullmatch(elements.words_in(link))) and not elements.holds(
            link, "img"
        )
    if "src" in elements.classes(link):
        return True
    is_in_sentence = elements.text_before(link).strip() or (link.tail or "").strip()
    return not is_in_sentence and bool(_EDITING.fullmatch(elements.words_in(link)))


def _is_control(button: Element) -> bool:
    """As against a button that the text speaks of, or that is the title of a folded part."""
    names = " ".join(button.get(name, "") for name in ("class", "id", "title", "aria-label"))
    if re.search("copy|clipboard", names, re.I) or elements.has_ancestor(button, "pre"):
        return True
    if (button.tail or "").strip() or re.search(r"\w $", elements.text_before(button)[-2:]):
        return False
    if elements.words_in(button).lower().startswith("copy"):
        return True
    opens_a_part = "aria-expanded" in button.attrib and "aria-haspopup" not in button.attrib
    return not (opens_a_part or elements.has_ancestor(button, *_TEXT_HOLDERS))


def _is_task_box(box: Element) -> bool:
    is_fixed = box.get("type") == "checkbox" and "disabled" in box.attrib
    return is_fixed and elements.has_ancestor(box, "li", "td")


def _icon_meaning(cell: Element) -> str:
    if elements.holds(cell, "table"):
        return ""
    for element in cell.iter():
        if name := element.get("alt") or element.get("aria-label") or element.get("title"):
            return name
    if hidden_words := _words_for_screen_readers(cell):
        return hidden_words
    for element in cell.iterdescendants():
        if element.tag == "img":
            return picture_name(element.get("src", ""))
        if icon := _ICON_CLASS.search(element.get("class", "")):
            return icon[1]
    return ""


def _words_for_screen_readers(cell: Element) -> str:
    for element in cell.iterdescendants():
        if element.tag == "title" or elements.classes(element) & _UNSEEN_CLASSES:
            return elements.words_in(element)
    return ""
