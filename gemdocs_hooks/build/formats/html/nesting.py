"""Undoes the kinds of nesting that HTML allows and Markdown does not."""

from gemdocs_hooks.build.formats.html import tree
from gemdocs_hooks.build.formats.html.tree import Element

_STRUCK = ("del", "s", "strike")
_LAYOUT = frozenset({"ul", "li", "dl", "dt", "dd", "td", *tree.TABLE_PARTS})


def untangle(body: Element) -> None:
    for block in list(body.iterdescendants(*tree.BLOCKS)):
        _make_holders_blocks(block)
    freed = {body}
    for heading in list(body.iterdescendants(*tree.HEADINGS)):
        _free(heading, freed)


def _make_holders_blocks(block: Element) -> None:
    for holder in block.iterancestors():
        if holder.tag in tree.BLOCKS:
            break
        if holder.tag in _STRUCK:
            holder.tag = "blockquote"
            tree.prepend(holder, tree.new("p", "Struck out:"))
        else:
            holder.tag = "div"


def _free(heading: Element, freed: set[Element]) -> None:
    """A list or table that holds headings only lays out the page, and would hide its sections."""
    holders = []
    for holder in heading.iterancestors():
        if holder in freed:
            break
        if holder.tag in ("ol", "th") or (holder.tag == "table" and tree.names_columns(holder)):
            return
        holders.append(holder)
    for holder in holders:
        if holder.tag in _LAYOUT:
            holder.tag = "div"
        freed.add(holder)
