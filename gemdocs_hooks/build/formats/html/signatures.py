"""Gives each member of an API reference a heading, and its signature as code."""

import re
from itertools import islice

from gemdocs_hooks.build.formats.html import elements
from gemdocs_hooks.build.formats.html.code import text_of_code
from gemdocs_hooks.build.formats.html.elements import Element
from gemdocs_hooks.build.formats.html.headings import ANCHOR

_SIGNATURE_CLASSES = frozenset({"tsd-signature", "member-signature", "type-signature"})
_MOST_SIDE_NOTES = 4
_NAME_CLASSES = frozenset({"descclassname", "descname"})


def rewrite(body: Element) -> None:
    _rewrite_sphinx(body)
    _rewrite_rustdoc(body)
    _rewrite_doxygen(body)
    for element in list(body.iter("div", "li", "p")):
        if elements.classes(element) & _SIGNATURE_CLASSES:
            elements.replace(element, "pre", text_of_code(element, keeps_spaces=False))


def _rewrite_sphinx(body: Element) -> None:
    level = 1
    member_levels: dict[Element | None, int] = {}
    """By the `dl` that holds a member."""
    for element in list(body.iter("dt", *elements.HEADINGS)):
        if element.tag != "dt":
            level = int(elements.tag_of(element)[1])
        elif "sig" in elements.classes(element) or _written_name(element):
            outer = [member_levels.get(holder, 0) for holder in element.iterancestors("dl")]
            own_level = min(max([level, *outer[1:]]) + 1, len(elements.HEADINGS))
            member_levels[element.getparent()] = own_level
            _rewrite_member(element, own_level)


def _rewrite_member(term: Element, level: int) -> None:
    signature = _one_line(term) + _take_spilt_parameters(term)
    previous = term.getprevious()
    # Overloads and aliases share the description that follows the last of them.
    if previous is None or previous.tag != "pre":
        heading = elements.new(f"h{level}", "")
        heading.append(elements.new("code", _member_name(term, signature)))
        heading.set(ANCHOR, elements.storable(term.get("id", "")))
        term.addprevious(heading)
    elements.replace(term, "pre", signature)


def _take_spilt_parameters(term: Element) -> str:
    """A long signature lists its parameters in a `dl`, at which libxml2 ends the `dt`."""
    parameters = term.getnext()
    if parameters is None or parameters.tag != "dl":
        return ""
    rest = elements.new("span", "")
    for sibling in _siblings_before_description(term):
        rest.append(sibling)
    return re.sub(r",? \)", ")", _one_line(rest))


def _siblings_before_description(term: Element) -> list[Element]:
    siblings = []
    for sibling in term.itersiblings():
        if sibling.tag in ("dd", "dt"):
            break
        siblings.append(sibling)
    return siblings


def _written_name(term: Element) -> str:
    name = ""
    for part in term.iterdescendants("span", "code", "tt"):
        if elements.classes(part) & _NAME_CLASSES:
            name += elements.words_in(part)
        if "descname" in elements.classes(part):
            return name
    return ""


def _member_name(term: Element, signature: str) -> str:
    """In full, if its id has that: a method is written without its class."""
    name = _written_name(term) or signature.partition("(")[0]
    anchor = term.get("id", "")
    return anchor if anchor.endswith(f".{name}") and not anchor.startswith("c.") else name


def _rewrite_rustdoc(body: Element) -> None:
    for version in elements.with_class(body, "since", "span"):
        if elements.words_in(version)[:1].isdigit():
            elements.replace(version, "span", f"Since {elements.words_in(version)}")
    for field in elements.with_class(body, "structfield", "span"):
        field.tag = "h3"
        field.set(ANCHOR, elements.storable(field.get("id", "")))
    for heading in elements.with_class(body, "code-header", *elements.HEADINGS):
        _rewrite_code_header(heading)


def _rewrite_code_header(heading: Element) -> None:
    """What is drawn to the right of a member comes before it, and would join the member above."""
    anchor = heading.get(ANCHOR, "")
    signature = elements.new("code", _one_line(heading))
    elements.replace(heading, elements.tag_of(heading), "")
    heading.append(signature)
    heading.set(ANCHOR, anchor)
    member = heading.getparent()
    if member is not None and member.get("id") and member.tag in ("section", "div"):
        heading.set(ANCHOR, elements.storable(member.get("id", "")))
        for side in islice(heading.itersiblings(preceding=True), _MOST_SIDE_NOTES):
            elements.replace(side, "p", elements.words_in(side).strip(" ·"))
        member.insert(0, heading)


def _rewrite_doxygen(body: Element) -> None:
    for table in elements.with_class(body, "memname", "table"):
        cells = " ".join(elements.words_in(cell) for cell in table.iter("td"))
        signature = " ".join(cells.split())
        elements.replace(
            table, "pre", re.sub(r" (?=[(),])|(?<=\() |(?<= [*&]) |(?<=\*\*) ", "", signature)
        )
    for table in elements.with_class(body, "memberdecls", "table"):
        for row in table.findall(".//tr"):
            _join_cells(row)


def _join_cells(row: Element) -> None:
    """A row of a summary has a member's type in one cell, and the rest of it in the next."""
    cells = row.findall("td")
    if elements.holds(row, *elements.HEADINGS) or not cells:
        return
    is_signature = any(name.endswith(("ItemLeft", "Params")) for name in elements.classes(cells[0]))
    words = " ".join(map(_one_line, cells))
    elements.replace(row, "p", "")
    row.append(elements.new("code" if is_signature else "span", words))


def _one_line(element: Element) -> str:
    for block in element.iter("dd"):
        block.tag = "div"
    return " ".join(text_of_code(element).split())
