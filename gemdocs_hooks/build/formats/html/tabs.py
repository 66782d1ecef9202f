"""Puts each tab's label above its panel."""

from itertools import islice

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element

_BAR_WORDS = frozenset({"tab", "tabs", "tabbed", "tablist"})
_LABEL_TAGS = ("label", "button", "li", "a")
_PANEL_TAGS = ("div", "section", "pre", "figure")
_FARTHEST_PANEL = 4
"""How many levels above a bar of labels its panels may be."""


def label_panels(main: Element) -> None:
    bars = _bars(main)
    if not bars:
        return
    by_id = {element.get("id", ""): element for element in main.iterfind(".//*[@id]")}
    for bar, labels in bars.items():
        panels = _named_panels(labels, by_id) or _panels_after(bar, len(labels))
        if len(set(panels)) != len(labels):
            continue
        for label, panel in zip(labels, panels, strict=True):
            _move(label, panel)


def _bars(main: Element) -> dict[Element, list[Element]]:
    """Each row of labels."""
    bars: dict[Element, list[Element]] = {}
    for label in main.iterfind(".//*[@role='tab']"):
        bars.setdefault(_bar_of(label), []).append(label)
    for bar in main.iter("div", "ul", "nav"):
        if bar not in bars and elements.class_words(bar) & _BAR_WORDS:
            children = [child for child in bar if child.tag != "input"]
            if len(children) > 1 and all(map(_may_be_label, children)):
                bars[bar] = children
    return bars


def _may_be_label(element: Element) -> bool:
    return element.tag in _LABEL_TAGS and not elements.holds(element, "p", "pre")


def _bar_of(label: Element) -> Element:
    holders = list(islice(label.iterancestors(), 3))
    return next((holder for holder in holders if holder.get("role") == "tablist"), holders[0])


def _named_panels(labels: list[Element], by_id: dict[str, Element]) -> list[Element]:
    panels = []
    for label in labels:
        link = elements.first(label, "a")
        source = label if link is None or label.get("aria-controls") else link
        name = source.get("aria-controls") or source.get("href", "").removeprefix("#")
        if not name or name not in by_id:
            return []
        panels.append(by_id[name])
    return panels


def _panels_after(bar: Element, count: int) -> list[Element]:
    """As many blocks as there are labels: just after the bar, or in the one block after it."""
    for holder in [bar, *islice(bar.iterancestors(), _FARTHEST_PANEL)]:
        # A panel may come with a radio button and a script.
        nearby = islice(holder.itersiblings(), 3 * count + 3)
        following = [block for block in nearby if block.tag in _PANEL_TAGS]
        if following:
            return _panels_among(following, count)
    return []


def _panels_among(following: list[Element], count: int) -> list[Element]:
    inner = list(islice(following[0].iterchildren(*_PANEL_TAGS), count + 1))
    for blocks in (following, inner):
        marked = [block for block in blocks if block.get("role") == "tabpanel"]
        if len(marked) >= count:
            return marked[:count]
    return next((blocks for blocks in (following, inner) if len(blocks) == count), [])


def _move(label: Element, panel: Element) -> None:
    words = elements.words_in(label)
    is_filled = bool(len(panel) or (panel.text or "").strip())
    if not words or label is panel or panel in label.iterancestors():
        return
    elements.blank_out(label)
    panel.set("role", "tabpanel")
    if is_filled:  # some sites fill a panel only when it is clicked
        title = elements.new("p", "")
        title.append(elements.new("b", words))
        panel.addprevious(title)
