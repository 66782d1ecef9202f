"""A page of reStructuredText, converted."""

from gemdocs_hooks.build.formats.base import Converted, Original
from gemdocs_hooks.build.formats.decoding import text_of
from gemdocs_hooks.build.formats.rst.blocks import read_rst
from gemdocs_hooks.build.formats.rst.inline import finished
from gemdocs_hooks.build.formats.rst.scope import RstPage, RstScope, rst_lines


def convert(original: Original) -> Converted:
    lines = rst_lines(text_of(original))
    page = RstPage(original, "\n".join(lines))
    scope = RstScope(page, read_rst, read_rst, (original.path,))
    try:
        # These two are for substitutions, roles and links. What they show is on every page.
        scope.blocks(rst_lines(page.project.setting("rst_prolog")))
        blocks = scope.blocks(lines)
        scope.blocks(rst_lines(page.project.setting("rst_epilog")))
    except RecursionError:
        raise ValueError("it, or code that it documents, is nested too deeply") from None
    return Converted("", "", finished(page, "\n\n".join(blocks)) + "\n")
