"""What the tests of this folder ask of a page, and the promises that hold for any page."""

import re

from gemdocs_hooks.build.pages.outline import outline
from gemdocs_hooks.build.pages.passages import LARGEST_SIZE, cut


def passages(markdown):
    return cut(outline(markdown, "file-name"))


def texts(markdown):
    return [passage.text for passage in passages(markdown)]


def has_open_fence(text):
    opened, quotes = "", 0
    for line in text.split("\n"):
        if opened:
            bare = line.lstrip(" \t>").rstrip()
            if bare.startswith(opened) and not bare.strip(opened[0]) and line.count(">") == quotes:
                opened = ""
        elif ("```" in line or "~~~" in line) and (
            fence := re.match(
                r"(?:[ \t>]|(?:[-*+]|\d+[.)])[ \t])*+(`{3,40}+(?!.*`)|~{3,40}+(?!~))", line
            )
        ):
            opened, quotes = fence[1], fence[0].count(">")
    return bool(opened)


def checked_text(markdown):
    """All that a search can give of the page, once every passage has proved sound."""
    page = outline(markdown, "file-name")
    found = cut(page)
    anchors = [section.anchor for section in page.sections]
    assert len(set(anchors)) == len(anchors)
    for passage in found:
        assert passage.text.strip()
        assert len(passage.text) <= LARGEST_SIZE
        assert len(passage.lead) <= LARGEST_SIZE
        assert not has_open_fence(passage.text), passage.text
        assert not has_open_fence(passage.lead), passage.lead
        assert not re.search("[\x00-\x08]", passage.lead + passage.text)
    headings = [section.trail[-1] for section in page.sections]
    return "\n".join([*headings, *(f"{passage.lead}\n{passage.text}" for passage in found)])
