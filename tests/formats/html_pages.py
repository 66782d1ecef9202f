"""Takes an HTML page through both steps: what is stored, and what is made of that."""

from gemdocs_hooks.build.formats.base import Original
from gemdocs_hooks.build.formats.html import convert
from gemdocs_hooks.build.pages.outline import outline
from gemdocs_hooks.build.pages.passages import cut


def outline_of(html, url=""):
    converted = convert(Original(html.encode(), url=url))
    return outline(converted.markdown, converted.title)


def as_read(html, url=""):
    """Each heading with its anchor, and the passages below it. A lead is given once."""
    page = outline_of(html, url)
    passages = cut(page, url)
    lines = []
    for number, section in enumerate(page.sections):
        if number:
            lines.append(f"{'#' * section.level} {section.trail[-1]} @{section.anchor}")
        lead = ""
        for passage in passages:
            if passage.section == number:
                lines += [passage.lead, passage.text] if passage.lead != lead else [passage.text]
                lead = passage.lead
    return "\n".join(filter(None, lines))
