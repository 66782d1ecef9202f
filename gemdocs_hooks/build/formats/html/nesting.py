"""Undoes the kinds of nesting that HTML allows and Markdown does not."""

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.elements import Element

_STRUCK = ("del", "s", "strike")
_LAYOUT = frozenset({"ul", "li", "dl", "dt", "dd", "td", *elements.TABLE_PARTS})


def untangle(body: Element) -> None:
    for block in list(body.iterdescendants(*elements.BLOCKS)):
        _make_holders_blocks(block)
    freed = {body}
    for heading in list(body.iterdescendants(*elements.HEADINGS)):
        _free(heading, freed)


def _make_holders_blocks(block: Element) -> None:
    for holder in block.iterancestors():
        if holder.tag in elements.BLOCKS:
            break
        if holder.tag in _STRUCK:
            holder.tag = "blockquote"
            elements.prepend(holder, elements.new("p", "Struck out:"))
        else:
            holder.tag = "div"


def _free(heading: Element, freed: set[Element]) -> None:
    """A list or table that holds headings only lays out the page, and would hide its sections."""
    holders = []
    for holder in heading.iterancestors():
        if holder in freed:
            break
        if holder.tag in ("ol", "th") or (holder.tag == "table" and elements.names_columns(holder)):
            return
        holders.append(holder)
    for holder in holders:
        if holder.tag in _LAYOUT:
            holder.tag = "div"
        freed.add(holder)
